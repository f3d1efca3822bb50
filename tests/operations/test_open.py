import json
import os

import openpyxl
import pytest
from helpers import first, pick, write
from hermes_recall.recall import RecallError
from simple_pdf import pdf_bytes

FILLER = "Nothing of note is said in this sentence. "


def workbook(path):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    for number in range(1, 301):
        book.active.append(["Item", "Price"] if number == 1 else [f"thing {number}", number])
    book.active["A120"] = "quagga"
    book.save(path)


@pytest.mark.parametrize(
    ("name", "content", "where"),
    [
        ("a.pdf", pdf_bytes(["one", "two", "the quagga"]), "page 3"),
        ("a.txt", "filler line\n" * 500 + "the quagga\n", "line 501"),
        ("a.csv", "Item;Price\n" + "thing;1\n" * 400 + "quagga;2\n", "row 402"),
        ("a.md", "# Rules\n\nx\n\n## Parking\n\nthe quagga", "section Parking"),
        ("a.md", f"# Notes\n\n{FILLER * 900}\n\n# Notes\n\nquagga", "section Notes (2)"),
        ("a.md", f"# Notes\n\n{FILLER * 900} quagga", "section Notes, part 4"),
        ("a.txt", f"x\n{FILLER * 900} quagga", "line 2, part 4"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHi.\n\n"
         "2\n00:12:05,000 --> 00:12:06,000\nquagga\n", "00:12:05"),
        ("a.xlsx", workbook, "sheet Costs, row 120"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)  # fmt: skip
def test_a_results_place_and_offset_both_open_at_the_match(library, docs, name, content, where):
    content(docs / name) if callable(content) else write(docs / name, content)
    library.index(docs)
    hit = first(library, "quagga")
    assert hit["where"] == where
    by_place = library.open(hit["path"], where=where.upper())
    assert by_place["where"] == where and "quagga" in by_place["text"]
    assert "quagga" in library.open(hit["path"], offset=hit["offset"], max_chars=1200)["text"]


def test_the_text_shows_where_each_page_begins(library, docs):
    path = write(docs / "a.pdf", pdf_bytes(["one", "two", "three"]))
    assert library.open(path) == {
        "path": str(path),
        "text": "one\n\n[page 2]\ntwo\n\n[page 3]\nthree",
        "offset": 0,
        "returned": 33,
        "chars_total": 33,
        "truncated": False,
        "next_offset": None,
        "where": "page 1",
        "pages": 3,
    }
    assert library.open(path, where="page 3")["text"] == "three"


def test_the_middle_of_a_sheet_comes_with_its_column_headings(library, docs):
    workbook(docs / "a.xlsx")
    assert pick(library.open(docs / "a.xlsx", where="row 120", max_chars=12), "text note") == {
        "text": "quagga | 120",
        "note": "Columns: Costs: Item | Price.",
    }


@pytest.mark.parametrize("is_indexed", [False, True])
def test_paging_gives_the_whole_text_once(library, docs, is_indexed):
    path = write(docs / "a.pdf", pdf_bytes([f"Page {n}.\n{FILLER}" for n in range(40)]))
    if is_indexed:
        library.index(docs)
    pages, offset = [], 0
    while offset is not None:
        page = library.open(path, offset=offset, max_chars=97)
        pages.append(page["text"])
        offset = page["next_offset"]
    assert "".join(pages) == library.open(path)["text"]
    assert len("".join(pages)) == page["chars_total"]


def test_an_edit_that_keeps_the_size_and_time_is_still_seen(library, docs):
    path = write(docs / "a.txt", "before")
    library.index(docs)
    times = path.stat()
    os.utime(write(path, "after!"), ns=(times.st_atime_ns, times.st_mtime_ns))
    assert library.open(path)["text"] == "after!"


def test_find_returns_only_the_parts_that_match(library, docs):
    path = write(docs / "a.pdf", pdf_bytes(["rent is due", "nothing", "late rents cost more"]))
    found = library.open(path, find="the rent")
    assert found["text"] == "[page 1]\nrent is due\n\n[page 3]\nlate rents cost more"
    assert library.open(path, find="late rent", max_chars=35)["where"] == "page 3"
    assert library.open(path, find="quagga")["note"] == "No part of this document matches: quagga."


def test_a_result_always_fits_what_hermes_passes_on(library, docs):
    path = write(docs / "a.txt", '"\\"\n' * 30_000)
    result = library.open(path, max_chars=10**6)
    assert len(json.dumps(result)) < 38_000
    assert result["next_offset"] == result["returned"] > 10_000


def test_what_was_not_read_is_said_everywhere(library, docs):
    book = openpyxl.Workbook()
    book.active.append(["quagga", "=1+1"])
    book.save(docs / "a.xlsx")
    library.index(docs)
    assert "Not read: " in library.open(docs / "a.xlsx")["note"]
    assert "Not read: " in first(library, "quagga")["note"]
    assert library.status(docs / "a.xlsx")["status"] == "partly_read"
    assert library.stats()["partly_read"] == {"count": 1, "samples": [str(docs / "a.xlsx")]}


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("none.txt", {}, "There is no file at"),
        (".", {"image": True}, "is a folder"),
        ("broken.docx", {}, "it is damaged"),
        ("a.pdf", {"where": "page 9"}, "its places run from “page 1” to “page 2”"),
        ("a.pdf", {"offset": 999}, "past the end"),
        ("a\0.pdf", {}, "is not a path"),
    ],
)
def test_a_failure_names_its_cause(library, docs, name, options, message):
    write(docs / "a.pdf", pdf_bytes(["one", "two"]))
    write(docs / "broken.docx", b"PK\x03\x04 broken")
    with pytest.raises(RecallError, match=message):
        library.open(docs / name, **options)
