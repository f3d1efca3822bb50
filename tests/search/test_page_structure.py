"""Running headers, contents pages, printed page numbers and recall's own notes in a PDF."""

import pytest
from helpers import first, write
from hermes_recall.extractors.layout.model import Box, Line
from hermes_recall.extractors.model import Document
from hermes_recall.extractors.pdf.page import Page
from hermes_recall.extractors.pdf.structure.sections import page_sections
from hermes_recall.recall.store.text_blocks import terms_of
from hermes_recall.recall.text.document_date import content_dates
from hermes_recall.recall.text.passages import split_text
from hermes_recall.recall.workers.splitting import masked_passages
from typeset_pdf import PROSE, footer, header, typeset

ANIMALS = ["aardvark", "buffalo", "chinchilla", "dormouse", "eland", "ferret"]


def report(number=lambda n: f"Page {n} of 6", **bodies):
    return typeset(
        [
            [
                header("Zenith Pension Review"),
                *bodies.get(f"page_{n}", [f"{PROSE} {animal}"]),
                footer(number(n)),
            ]
            for n, animal in enumerate(ANIMALS, 1)
        ]
    )


def test_a_running_header_stays_in_the_text_and_is_found_but_lifts_no_later_page(indexed, docs):
    library = indexed({"a.pdf": report(page_4=[PROSE, "Your pension is paid monthly."])})
    assert library.open(docs / "a.pdf")["text"].count("Zenith Pension Review") == 6
    assert first(library, '"zenith pension review"')["where"] == "page 1"
    assert "word zenith" not in first(library, 'zenith "ferret"', explain=True)["explain"]
    found = library.open(docs / "a.pdf", find="pension")
    assert found["note"] == "2 passages of this document matched."


def test_what_differs_from_page_to_page_is_no_running_line(indexed):
    library = indexed({"a.pdf": report(lambda n: f"Invoice {4470 + n}")})
    assert first(library, "invoice 4474")["where"] == "page 4"


def test_a_word_and_a_phrase_run_on_past_a_footer_and_a_header(indexed, docs):
    pages = {
        "page_1": [PROSE, "The tenant is not liable for the refurbish-"],
        "page_2": ["ment of the hall, which falls to the managing"],
        "page_3": ["agent and to nobody else."],
    }
    library = indexed({"a.pdf": report(**pages)})
    assert "the refurbishment\nPage 1 of 6" in library.open(docs / "a.pdf")["text"]
    assert first(library, '"to the managing agent"')["where"] == "page 2"


@pytest.mark.parametrize(
    "listing",
    [
        [
            "Issued May 3, 2026",
            "TABLE OF CONTE NTS",
            *(f"Feeding the {name} {n}" for n, name in enumerate(ANIMALS, 2)),
        ],
        [f"Feeding the {name} ........ {n}" for n, name in enumerate(ANIMALS, 2)],
        ["Sisalto", *(f"Feeding the {name} {n}" for n, name in enumerate(ANIMALS, 2))],
        ["Index", *(f"{name}, feeding the, {7 - n}, 7" for n, name in enumerate(ANIMALS))],
    ],
    ids=["titled", "leaders", "in any language", "index"],
)
def test_contents_and_indexes_lose_to_the_page_that_they_point_to(indexed, docs, listing):
    pages = [[PROSE, f"Feeding the {name}", PROSE] for name in ANIMALS]
    library = indexed({"a.pdf": typeset([[*listing[:-1], f"Quagga {listing[-1]}"], *pages])})
    assert first(library, "feeding the dormouse")["where"] == "page 5"
    assert library.open(docs / "a.pdf", find="feeding dormouse", max_chars=300)["where"] == "page 5"
    assert first(library, "quagga")["where"] == "page 1"


def test_a_list_of_amounts_is_no_table_of_contents(indexed):
    counts = [f"Keepers for the {name} {n}" for n, name in enumerate(ANIMALS, 1)]
    library = indexed(
        {
            "a.pdf": typeset(
                [counts, *[[PROSE, f"Keepers like an {x}."] for x in ["eland"] + ["ox"] * 5]]
            )
        }
    )
    assert first(library, "keepers eland")["where"] == "page 1"


@pytest.mark.parametrize(
    ("number", "printed"),
    [
        (lambda n: f"- {n + 40} -", "44"),
        (lambda n: f"Seite {n + 1} von 7", "5"),
        (lambda n: f"Annual Review 2026 {n - 2}" if n > 2 else "", "2"),
        (lambda n: f"F-{n}", "F-4"),
        (lambda n: "x i ii iii iv v vi".split()[n], "iv"),
        (str, None),
        (lambda n: str(n * n + 7), None),
        (lambda n: f"Week {n + 10}", None),
        (lambda n: f"Order no. {n + 10}", None),
    ],
)
def test_a_printed_number_is_given_if_it_differs_and_runs_in_sequence(
    indexed, docs, number, printed
):
    library = indexed({"a.pdf": report(number)})
    for result in (
        first(library, "dormouse"),
        library.open(docs / "a.pdf", where="page 4"),
        library.open(docs / "a.pdf", find="dormouse"),
    ):
        assert (result["where"], result.get("printed_page")) == ("page 4", printed)
    marker = f"[page 4]\n[printed page {printed}]\nZenith" if printed else "[page 4]\nZenith"
    assert marker in library.open(docs / "a.pdf")["text"]


def test_page_labels_give_the_printed_number(library, docs):
    labels = b"0 << /S /r >> 2 << /S /D >>"
    path = write(docs / "a.pdf", typeset([[name] for name in ANIMALS], labels=labels))
    assert [library.open(path, where=f"page {n}")["printed_page"] for n in (2, 5)] == ["ii", "3"]


def test_recalls_own_note_is_shown_but_is_no_term_title_or_date():
    note = Line("[Mostly a chart, 14 March 2026]", Box(0, 0, 90, 20), 20, True, is_note=True)
    page = Page([note, Line("sales by\nregion", Box(0, 300, 90, 310), 10)], Box(0, 0, 595, 842))
    [passage] = masked_passages(Document(page_sections([page])), 1200, split_text)
    assert passage.text.startswith(note.text) and passage.heading == "sales by"
    assert "chart" not in " ".join(*terms_of([passage]))
    assert content_dates([passage], "").interpretations == ()
