"""A document's outline and length, and the heading trail of a PDF's passages."""

import json
import shutil
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from container_files import notebook, zipped
from helpers import first, names, write
from hermes_recall.recall import RecallError
from hermes_recall.recall.cli.render import render
from typeset_pdf import PROSE, Text, heading, typeset

TERMS = [
    [heading("Payments"), PROSE, heading("Deposit", 12), PROSE],
    ["A quagga holds the money for as long as the tenant stays in the flat."],
    [heading("Repairs"), PROSE, heading("Boiler", 12), "An okapi calls once a year to service it."],
]
OUTLINE = [
    ("Payments", 1, "page 1"),
    ("Deposit", 2, "page 1"),
    ("Repairs", 1, "page 3"),
    ("Boiler", 2, "page 3"),
]


@pytest.fixture
def outline(library, docs):
    def of(content, name="a.pdf"):
        entries = library.open(write(docs / name, content), outline=True)["outline"]
        return [(each["title"], each["level"], each["where"]) for each in entries]

    return of


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_headings_are_found_by_the_size_of_their_type(outline):
    assert outline(typeset(TERMS)) == OUTLINE


def test_the_heading_trail_carries_on_over_pages_and_ends_at_the_next_heading(indexed):
    library = indexed({"a.pdf": typeset(TERMS)})
    assert first(library, "deposit quagga")["where"] == "page 2"
    assert "word deposit" in first(library, "deposit quagga", explain=True)["explain"]
    assert "word deposit" not in first(library, "deposit okapi service", explain=True)["explain"]


def test_a_lone_heading_over_prose_is_no_cover(outline):
    assert outline(typeset([[heading("Payments"), PROSE], [PROSE], [PROSE]])) == OUTLINE[:1]


def test_bookmarks_come_before_type(outline):
    bookmarks = [("Money", 1, ("Deposit", 1)), ("Upkeep", 3)]
    assert outline(typeset(TERMS, bookmarks)) == [
        ("Money", 1, "page 1"),
        ("Deposit", 2, "page 1"),
        ("Upkeep", 1, "page 3"),
    ]


@pytest.mark.parametrize("title", ["Page {}", "scan_000{}.pdf", "_Toc4471{}", "{}", "Same"])
def test_useless_bookmarks_are_passed_over(outline, title):
    assert outline(typeset(TERMS, [(title.format(n), n) for n in (1, 2, 3)])) == OUTLINE


def test_tags_give_headings_that_are_set_like_the_rest(outline):
    pages = [[Text("Payments", tag="H1"), PROSE], [PROSE, Text("Deposit", tag="H2"), PROSE]]
    assert outline(typeset(pages, is_tagged=True)) == [
        ("Payments", 1, "page 1"),
        ("Deposit", 2, "page 2"),
    ]


def test_a_cover_labels_and_bold_rows_are_no_headings(outline):
    cover = [heading("Acme Lettings", 30), heading("Your Tenancy", 22), "Printed for you in May."]
    chart = [PROSE, heading("North", 10), Text("12", 7), heading("South", 10), Text("19", 7)]
    chart += [heading("Rents rose", 10), Text("Share of flats", 7), PROSE]
    sums = [
        PROSE,
        heading("Total due 1,450 1,390", 10),
        PROSE,
        heading("Figure 2 Rents", 10),
        PROSE,
    ]
    assert outline(typeset([cover, TERMS[0], chart, sums, TERMS[2]])) == [
        ("Payments", 1, "page 2"),
        ("Deposit", 2, "page 2"),
        ("Repairs", 1, "page 5"),
        ("Boiler", 2, "page 5"),
    ]


def test_numbers_give_the_levels_of_headings_in_one_type(outline):
    titles = ["Part I", "1 Rent", "1.1 When", "2 Keys", "Part II"]
    page = [line for title in titles for line in (heading(title, 10), PROSE)]
    assert [level for _, level, _ in outline(typeset([page]))] == [1, 2, 3, 2, 1]


def test_a_part_ends_the_part_before_it_whatever_its_type(outline):
    page = [heading("PART II", 10), PROSE, heading("Part III", 10), PROSE]
    assert [level for _, level, _ in outline(typeset([page]))] == [1, 1]


def test_a_page_of_many_headings_has_few_passages_and_one_citation(indexed, docs):
    page = [line for n in range(20) for line in (heading(f"Clause {n}", 11), f"{PROSE} w{n}x.")]
    library = indexed({"a.pdf": typeset([page])})
    assert len(library.open(docs / "a.pdf", outline=True)["outline"]) == 20
    assert library.stats()["chunks"] <= 4
    assert {first(library, f"w{n}x")["where"] for n in range(20)} == {"page 1"}
    assert "[page" not in library.open(docs / "a.pdf")["text"]


def test_a_secret_in_large_type_is_in_no_outline_or_trail(indexed, docs):
    secret = "Tr0ub4dor" + "Zebra77"
    pages = [[heading("Network"), PROSE, "Password:", heading(secret), PROSE], [PROSE]]
    library = indexed({"a.pdf": typeset(pages)})
    assert secret not in library.open(docs / "a.pdf")["text"]
    assert secret not in json.dumps(library.open(docs / "a.pdf", outline=True))
    assert names(library, secret) == []


def test_markdown_and_word_give_their_headings_without_the_title(outline):
    text = "---\ntitle: Papers\n---\n# Lease\n## Rent\n950\n## a > b\nx\n# Keys\ntwo\n# Keys\nmore"
    assert outline(text, "a.md") == [
        ("Lease", 1, "section Rent"),
        ("Rent", 2, "section Rent"),
        ("a > b", 2, "section a > b"),
        ("Keys", 1, "section Keys"),
        ("Keys", 1, "section Keys (2)"),
    ]
    document = docx.Document()
    document.core_properties.title = "Papers"
    for title, level in ("Lease", 1), ("Rent, bills", 2), ("Keys", 2):
        document.add_heading(title, level)
        document.add_paragraph("Words")
    assert outline(saved(document), "a.docx") == [
        ("Lease", 1, "section Lease"),
        ("Rent, bills", 2, "section Rent, bills"),
        ("Keys", 2, "section Keys"),
    ]


def test_sheets_slides_and_notebooks_give_theirs(outline, library, docs):
    book, deck = openpyxl.Workbook(), pptx.Presentation()
    for name in ("Costs", "Sales, May"):
        sheet = book.create_sheet(name)
        sheet["A1"], sheet["A90"] = "Day", "End"
    assert outline(saved(book), "a.xlsx") == [
        ("Costs", 1, "sheet Costs"),
        ("Sales, May", 1, "sheet Sales, May"),
    ]
    for title in ("Plan", "Plan", ""):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = title
    assert outline(saved(deck), "a.pptx") == [("Plan", 1, "slide 1"), ("Plan", 1, "slide 2")]
    assert library.open(docs / "a.pptx")["pages"] == 3
    cells = [{"cell_type": "markdown", "source": text} for text in ("# Load", "words", "# Fit")]
    assert outline(notebook(*cells), "a.ipynb") == [("Load", 1, "cell 1"), ("Fit", 1, "cell 3")]


def test_an_attachment_has_its_own_headings_under_it(outline):
    members = {"a.pdf": typeset(TERMS), "b.md": "# Keys\ntwo"}
    assert outline(zipped(members), "a.zip") == [
        ("a.pdf", 1, "attachment a.pdf"),
        *((title, level + 1, f"attachment a.pdf, {where}") for title, level, where in OUTLINE),
        ("b.md", 1, "attachment b.md"),
        ("Keys", 2, "attachment b.md, section Keys"),
    ]


def test_a_long_outline_keeps_its_top_level_and_says_what_it_left_out(library, docs):
    parts = (
        f"# Part {n}\nx\n" + "".join(f"## Rule {n}.{m}\nx\n" for m in range(40)) for n in range(30)
    )
    result = library.open(path := write(docs / "a.md", "".join(parts)), outline=True)
    assert len(json.dumps(result)) < 17_000
    assert sum(entry["level"] == 1 for entry in result["outline"]) == 30
    assert f"Left out: {1230 - len(result['outline']):,} headings" in result["note"]
    assert len(library.open(path, outline=True, where="section Part 29")["outline"]) == 41


def test_a_file_without_headings_says_so_and_has_no_pages(library, docs):
    result = library.open(write(docs / "a.txt", "words"), outline=True)
    assert result["outline"] == [] and "No headings" in result["note"] and "pages" not in result


def test_blank_pages_count_and_the_command_line_indents(library, docs):
    result = library.open(write(docs / "a.pdf", typeset([*TERMS, []])), outline=True)
    assert result["pages"] == 4
    assert render("open", result).split("\n")[:2] == ["Payments (page 1)", "  Deposit (page 1)"]


def test_an_offline_file_has_its_outline_until_it_is_forgotten(indexed, docs):
    library = indexed({"a.pdf": typeset(TERMS)})
    online = library.open(docs / "a.pdf", outline=True)
    shutil.rmtree(docs)
    offline = library.open(docs / "a.pdf", outline=True)
    assert "offline" in offline.pop("note") and offline == online
    library.forget(docs / "a.pdf")
    with pytest.raises(RecallError):
        library.open(docs / "a.pdf", outline=True)
