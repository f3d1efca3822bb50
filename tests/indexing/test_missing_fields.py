"""The documents of a migrated index get their fields in index runs."""

import sqlite3
from contextlib import closing

import pytest
from helpers import ROOT, first, names, posix_only, stored_bytes, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.store.index import open_for_read
from messages import ANNA, BEN, CARA, message

FILES = {
    "quote.eml": message(BEN, ANNA, "Roof quote", "The slates are grey.", Cc=CARA),
    "invoice.txt": "Invoice 102\nOkafor Roofing\nSlates 1,000.00\nVAT 200.00\nTotal due £1,200.00",
    "guide.html": "<title>Roof guide</title><h2>Slates</h2><p>Nail each one twice.</p>",
    "plan.md": "# Roof plan\n\nBegin with the gutter.",
    "plain.html": "<h2>Gutters</h2><p>Clear them in autumn.</p>",
    "costs.csv": "Item,Cost\nSlate,4\nNail,1",
    "letter.txt": "From: Anna\nDear Ben, it leaks.",
}


def change(data, statement):
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db, db:
        db.execute(statement)


def fields_and_missing(data):
    with open_for_read(data) as index:
        return index.fields.of(range(100)), index.fields.count_missing()


@pytest.mark.parametrize("is_offline", [False, True])
def test_they_are_made_from_the_stored_text(indexed, docs, data, is_offline):
    library = indexed(FILES)
    extracted, _ = fields_and_missing(data)
    assert "1200.00" in [each.amount for each in extracted.values()]
    change(data, "DELETE FROM fields")
    if is_offline:
        docs.rename(docs.with_name("Unplugged"))
    assert fields_and_missing(data) == ({}, len(FILES))
    assert "7 documents" in library.search("slates", sender="ben")["note"]

    assert not library.index()["partial"]
    assert fields_and_missing(data) == (extracted, 0)
    assert names(library, "", sender="ben", recipient="cara") == ["quote.eml"]


@posix_only
def test_an_offline_index_in_format_1_gets_them(home, data):
    write(data / "recall-folders.json", (ROOT / "tests/released/format_1.json").read_bytes())
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db:
        db.executescript((ROOT / "tests/released/format_1.sql").read_text("utf-8"))
    library = Library(home, Settings(ocr=False, notes_path="/recall-format-1/notes"))
    _, missing = fields_and_missing(data)
    library.index()
    fields, still_missing = fields_and_missing(data)
    assert (len(fields), still_missing) == (missing, 0) and missing >= 3
    assert first(library, "notice month")["where"] == "page 2"


def test_newer_masking_rules_apply_to_them(indexed, docs, data):
    library = indexed({"quote.eml": FILES["quote.eml"]})
    change(data, "UPDATE fields SET title = 'Pass' || 'word: zyzzyva42x'")
    change(data, "UPDATE documents SET masking = 1")
    docs.rename(docs.with_name("Unplugged"))
    assert first(library, "slates")["title"] == "Password: [masked]"
    library.index()
    assert b"zyzzyva" not in stored_bytes(data)
