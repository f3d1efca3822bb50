"""Opening at a range or a heading, and how much comes back."""

from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from container_files import mbox, message, zipped
from helpers import first, pick, write
from hermes_recall.recall import RecallError
from simple_pdf import pdf_bytes
from typeset_pdf import PROSE, heading, typeset

PAGES = pdf_bytes(["one rent", "two rent", "three rent", "four rent", "five rent"])
FILLER = "Nothing of note is said in this sentence. "
ITEMS = ("Item 6. Figures", "Item 7A. Risk", "Item 7. Results", "Item 70. Other")


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    for sheet in book.active, book.create_sheet("Sales, May"):
        sheet.append(["Item", "Price"])
        for number in range(2, 301):
            sheet.append([f"{sheet.title[:5]} {number}", number])
    return saved(book)


def deck(*titles):
    slides = pptx.Presentation()
    for title in titles:
        slides.slides.add_slide(slides.slide_layouts[1]).shapes.title.text = title
    return saved(slides)


def word(*paragraphs, styled=()):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text, "Heading 1" if text in styled else None)
    return saved(document)


@pytest.mark.parametrize(
    "where",
    ["pages 2-3", "Pages 2 \u2013 3", "pp. 2-3", "page 2 to 3", "page 2 to page 3", "2-3", "p2-3"],
)
def test_a_range_ends_where_it_says(library, docs, where):
    result = library.open(write(docs / "a.pdf", PAGES), where=where)
    assert pick(result, "text where truncated next_offset") == {
        "text": "two rent\n\n[page 3]\nthree rent",
        "where": "page 2",
        "truncated": False,
        "next_offset": None,
    }


@pytest.mark.parametrize(
    ("name", "content", "where", "text"),
    [
        ("a.xlsx", workbook, "rows 10-11", "Costs 10 | 10\nCosts 11 | 11"),
        ("a.xlsx", workbook, "sheet Sales, May, rows 299-400", "Sales 299 | 299\nSales 300 | 300"),
        ("a.xlsx", workbook, "rows 7-7 of sales, may", "Sales 7 | 7"),
        ("a.txt", lambda: "".join(f"l{n}\n" for n in range(1, 900)), "lines 700-701", "l700\nl701"),
        ("a.docx", lambda: word("a", "b", "c", "d"), "paragraphs 2-3", "b\nc"),
        ("a.pptx", lambda: deck("a", "b", "c", "d"), "slides 2-3", "b\n\n[slide 3]\nc"),
        ("a.zip", lambda: zipped({"a.pdf": pdf_bytes(["x"] * 5), "b.pdf": PAGES}),
         "attachment b.pdf, pages 4-4", "four rent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_every_kind_of_place_has_ranges(library, docs, name, content, where, text):
    assert library.open(write(docs / name, content()), where=where)["text"].strip() == text


def test_a_range_limits_find_and_paging(library, docs):
    path = write(docs / "a.pdf", PAGES)
    found = library.open(path, where="pages 2-3", find="rent")["text"]
    assert sorted(found.split("\n\n")) == ["[page 2]\ntwo rent", "[page 3]\nthree rent"]
    opening = library.open(path, where="pages 2-3", max_chars=10)
    rest = library.open(path, where="pages 2-3", offset=opening["next_offset"])
    assert opening["text"] + rest["text"] == "two rent\n\n[page 3]\nthree rent"
    sheet = write(docs / "a.xlsx", workbook())
    assert library.open(sheet, where="rows 10-40", find="41")["text"] == ""
    assert library.open(sheet, where="rows 10-40", find="40")["where"] == "sheet Costs, row 40"


BODY = [line for title in ITEMS for line in (title, f"About {title[-4:]}. {FILLER * 2}")]
CONTENTS = [f"{title} .......... {page}" for page, title in enumerate(ITEMS, 2)]
WITH_ITEMS = {
    "a.pdf": lambda: typeset([CONTENTS, *([heading(title), PROSE] for title in ITEMS)]),
    "plain.pdf": lambda: typeset([CONTENTS, *([title, PROSE] for title in ITEMS)]),
    "a.docx": lambda: word(*CONTENTS, *BODY, styled=ITEMS),
    "plain.docx": lambda: word(*ITEMS, *BODY),
    "a.md": lambda: "\n".join(f"# {line}" if line in ITEMS else line for line in CONTENTS + BODY),
    "a.html": lambda: "".join(f"<h2>{x}</h2>" if x in ITEMS else f"<p>{x}</p>" for x in BODY),
    "a.txt": lambda: "\n".join(CONTENTS + BODY),
    "a.pptx": lambda: deck(*ITEMS),
}


@pytest.mark.parametrize("name", WITH_ITEMS)
def test_a_headings_words_open_at_it_and_not_at_a_longer_number_or_the_contents(
    library, docs, name
):
    path = write(docs / name, WITH_ITEMS[name]())
    for where in ("item 7", "section Item 7", "RESULTS"):
        opening, following = library.open(path, where=where)["text"].split("\n")[:2]
        assert opening.lstrip("# ") == "Item 7. Results" and not following.startswith("Item")


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("pages 4-2", "runs backwards. Give “pages 2-4”"),
        ("pages 8-9", "run from “page 1” to “page 4”"),
        ("rows 1-2", "not cited by row"),
        ("Item 9", "Its outline has “Item 6. Figures”"),
    ],
)
def test_a_wrong_place_says_what_would_work(library, docs, where, message):
    path = write(docs / "a.pdf", typeset([[heading(title), PROSE] for title in ITEMS]))
    with pytest.raises(RecallError, match=message):
        library.open(path, where=where)


@pytest.mark.parametrize("where", ["Item 7", "pages 4-5"])
def test_an_image_is_of_the_page_that_a_heading_or_range_begins_on(library, docs, where):
    path = write(docs / "a.pdf", WITH_ITEMS["a.pdf"]())
    assert library.open(path, where=where, image=True)["where"] == "page 4"


def test_a_citation_gets_a_short_excerpt_and_a_plain_open_a_long_one(indexed, docs):
    pages = [f"{FILLER}\n" * 40 + ("quagga." if n == 4 else "End.") for n in range(50)]
    library, path = indexed({"a.pdf": pdf_bytes(pages)}), docs / "a.pdf"
    hit = first(library, "quagga")
    for cited in library.open(path, where=hit["where"]), library.open(path, offset=hit["offset"]):
        assert 5000 < cited["returned"] <= 8000
        assert "quagga" in cited["text"] and cited["text"].endswith("End.")
        following = library.open(path, offset=cited["next_offset"])
        assert following["text"].startswith("\n\n[page") and following["returned"] <= 8000
    plain = library.open(path)
    assert plain["returned"] == library.open(path, offset=24_000)["returned"] == 24_000
    assert library.open(path, where="page 5", max_chars=30_000)["returned"] == 30_000


def test_a_cited_place_is_given_whole_however_late_its_passage(indexed):
    library = indexed({"a.md": f"# Notes\n\n{FILLER * 260} quagga.\n\n# Other\n\n{FILLER * 99}"})
    hit = first(library, "quagga")
    assert library.open(hit["path"], where=hit["where"])["text"].endswith("quagga.")


def test_mail_and_tables_have_an_outline_whose_places_open(library, docs):
    attached = message("See it.", subject="Keys", files=[("b.md", b"# Door\nred")])
    files = {
        "a.mbox": (mbox(message("Hello."), attached), ["Rent", "Keys", "b.md", "Door"]),
        "a.eml": (bytes(attached), ["Keys", "b.md", "Door"]),
        "a.csv": ("Item,Price\nTea,2\n", ["Columns: Item | Price"]),
        "a.vcf": ("BEGIN:VCARD\nFN:Ada Quill\nEND:VCARD\n", ["Ada Quill"]),
    }
    for name, (content, titles) in files.items():
        outline = library.open(write(docs / name, content), outline=True)["outline"]
        assert [entry["title"].partition(" · ")[0] for entry in outline] == titles
        assert all(library.open(docs / name, where=entry["where"])["text"] for entry in outline)
    assert "“row 1” to “row 2”" in library.open(docs / "a.csv", outline=True)["note"]


@pytest.mark.parametrize(
    ("where", "title"),
    [
        ("balance sheet", "Consolidated Balance Sheets"),
        ("balance sheets", "Consolidated Balance Sheets"),
        ("off-balance sheet", "Off-Balance Sheet"),
        ("tax statement", "Statements of Taxes"),
        ("policies", "Policy"),
    ],
)
def test_the_closest_heading_is_opened_and_the_others_are_named(library, docs, where, title):
    wrapped = f"{FILLER}The rest is shown among the assets on the\nBalance Sheets.\n{FILLER * 2}"
    titles = ["Off-Balance Sheet", "Consolidated Balance Sheets", "Statements of Taxes", "Policy"]
    path = write(docs / "a.md", "".join(f"# {each}\n{wrapped}\n" for each in titles))
    result = library.open(path, where=where)
    assert result["text"].startswith(f"# {title}\n")
    assert ("also fits “Off-Balance" in result.get("note", "")) == where.startswith("balance")


def test_a_text_that_runs_on_says_how_far_and_how_to_get_one_page(library, docs):
    path = write(docs / "a.pdf", PAGES)
    note = library.open(path, where="page 2")["note"]
    assert "runs from “page 2” to “page 5”" in note and "“pages 2-2”" in note
    alone = library.open(path, where="pages 2-2")
    assert alone["text"] == "two rent" and "note" not in alone
