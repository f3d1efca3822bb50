"""A PDF's table that runs over several passages and pages."""

import pytest
from helpers import first, names, write
from hermes_recall.recall import Library, Settings
from typeset_pdf import PROSE, Text, footer, header, typeset

COLUMNS = "Date | Payee | Withdrawn | Deposited"


def statement(headings, row):
    rows = [row(n) for n in range(150)]
    pages = [[PROSE, Text(headings, is_bold=True), *rows[:50]], rows[50:100], rows[100:]]
    return typeset(
        [[header("Zenith Bank"), *page, footer(f"Page {n}")] for n, page in enumerate(pages, 1)]
    )


def payment(n):
    amount = f"{n + 100}.50"
    return f"{n % 28 + 1} May", f"Shop {n}x Ltd. Leeds", *(("", amount) if n % 3 else (amount, ""))


@pytest.fixture
def bank(indexed):
    return indexed({"a.pdf": statement(tuple(COLUMNS.split(" | ")), payment)})


def test_column_headings_are_searched_with_every_row(bank):
    hit = first(bank, "withdrawn 141x", explain=True)
    assert hit["where"] == "page 3" and "word withdrawn" in hit["explain"]


def test_whoever_begins_inside_the_table_is_given_its_headings(bank, docs):
    whole = bank.open(path := docs / "a.pdf")
    assert "note" not in whole and whole["text"].count(COLUMNS) == 1
    assert bank.open(path, where="pages 2-2")["note"] == f"Columns: {COLUMNS}."
    assert bank.open(path, offset=whole["text"].index("Shop 3x"))["note"].startswith(
        f"Columns: {COLUMNS}."
    )
    assert bank.open(path, find="141x")["text"].startswith(f"[page 3]\nColumns: {COLUMNS}\n")
    assert "Columns" not in bank.open(path, find="3x")["text"]


def test_no_passage_splits_a_row(home, docs):
    library = Library(home, Settings(ocr=False, chunk_chars=200))
    library.index(write(docs / "a.pdf", statement(tuple(COLUMNS.split(" | ")), payment)))
    for n in range(0, 150, 7):
        row = " | ".join(payment(n)).removesuffix(" | ").replace("  ", " ")
        assert row in library.open(docs / "a.pdf", find=f"{n}x")["text"].split("\n")


def test_a_column_of_secrets_is_masked_on_the_pages_that_do_not_print_its_heading(indexed, docs):
    pdf = statement(("Site", "User", "Password"), lambda n: (f"s{n}.example", "ann", f"Kq{n}zebra"))
    library = indexed({"a.pdf": pdf})
    text = library.open(docs / "a.pdf")["text"]
    assert "s141.example" in text and "zebra" not in text
    assert names(library, "Kq141zebra") == []
