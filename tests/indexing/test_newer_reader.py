"""An index whose PDFs were read by an older reader, and the notes that cite them."""

import datetime
import io
import re
import sqlite3
from contextlib import closing

import pytest
from container_files import message, zipped
from helpers import first, names, page_of, stored_documents, to_the_end, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.wiki.bullets import Note
from hermes_recall.recall.wiki.fingerprints import fingerprint
from simple_pdf import pdf_bytes

LEASE = pdf_bytes(["Rent\nThe monthly rent is 950"])


def as_read_by_the_first_reader(library):
    with closing(sqlite3.connect(library.stats()["db"])) as db, db:
        for table in ("files", "documents"):
            db.execute(f"UPDATE {table} SET recipe = 'pdf 1 1200' WHERE recipe LIKE 'pdf %'")
        db.execute("UPDATE documents SET readers = replace(readers, 'pdf:', 'pdf:0.')")
        db.execute("UPDATE folders SET signature = NULL")


def test_pdfs_are_read_again_wherever_they_lie_and_answer_meanwhile(indexed):
    files = {
        "a.pdf": LEASE,
        "b.zip": zipped({"lease.pdf": LEASE}),
        "c.eml": message("See this", files={"lease.pdf": LEASE}).as_bytes(),
    }
    library = indexed(files | {"d.txt": "words", "e.zip": zipped({"d.txt": "words"})})
    before = set(stored_documents(library))
    as_read_by_the_first_reader(library)
    assert library.index(max_files=1)["partial"]
    hits = library.search("monthly rent")["results"]
    assert {hit["name"]: hit.get("state") for hit in hits} == dict.fromkeys(files)
    to_the_end(library)
    assert len(before - set(stored_documents(library))) == 3
    assert sorted(names(library, "monthly rent")) == list(files)


def test_an_offline_pdf_keeps_its_text_and_is_read_again_when_it_is_back(indexed, docs, user):
    library = indexed({"a.pdf": LEASE})
    before = stored_documents(library)
    as_read_by_the_first_reader(library)
    docs.rename(user / "away")
    to_the_end(library)
    assert first(library, "monthly rent")["state"] == "offline"
    (user / "away").rename(docs)
    to_the_end(library)
    assert stored_documents(library) != before and "state" not in first(library, "monthly rent")


@pytest.mark.slow
def test_a_scan_keeps_its_text_until_ocr_has_read_it_again(home, library, docs):
    page_of("The monthly rent is 950").save(scan := io.BytesIO(), "PDF")
    with_ocr = Library(home, Settings())
    with_ocr.index(write(docs / "a.pdf", scan.getvalue()).parent)
    to_the_end(with_ocr)
    before = stored_documents(library)
    as_read_by_the_first_reader(library)
    library.index()
    assert names(library, "monthly") == ["a.pdf"]
    to_the_end(with_ocr)
    assert names(library, "monthly") == ["a.pdf"] and stored_documents(library) != before


@pytest.fixture
def is_stale(agent):
    return lambda: bool(agent.call("stats", lint=True)["stale_notes"])


def write_old_note(vault, source, cited):
    made = fingerprint(cited, source.stat().st_size)
    note = Note(datetime.date.today().isoformat(), "Rent is 950.", str(source), "page 1", made)
    write(vault / "home.md", note.line())


def test_an_old_note_outlives_a_new_layout_but_not_a_change(vault, docs, is_stale):
    source = write(docs / "a.pdf", LEASE, age_days=1)
    write_old_note(vault, source, "\n950 The monthly rent is\n")
    assert not is_stale()
    write(source, LEASE.replace(b"950", b"975"), age_days=-0.001)
    assert is_stale()


def test_an_old_note_on_a_row_outlives_its_bars_in_a_file_that_was_touched(vault, docs, is_stale):
    source = write(docs / "a.pdf", pdf_bytes(["Costs\nRent | | 950"]), age_days=-2)
    write_old_note(vault, source, "\nRent 950\n")
    assert not is_stale()


def test_a_new_note_knows_its_pdf_by_its_bytes(agent, vault, docs, is_stale):
    source = write(docs / "a.pdf", LEASE, age_days=1)
    agent.call("note", text="The monthly rent is 950.", cite=str(source))
    # As if another reader had given the cited text: its hash is not that of today's.
    page = vault / "memory/inbox.md"
    write(page, re.sub(r"\.[0-9a-f]{12}\.", ".000000000000.", page.read_text()))
    assert ".000000000000." in page.read_text() and not is_stale()
    write(source, LEASE.replace(b"950", b"975"), age_days=2)
    assert is_stale()
