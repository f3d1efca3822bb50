"""What an earlier release had no reader for is read by the next refresh, and nothing else is."""

import sqlite3
from contextlib import closing

from container_files import message, zipped
from helpers import names, stored_documents
from hermes_recall.extractors import formats
from hermes_recall.extractors.formats import Format
from hermes_recall.recall.workers import recipes

BINARY = bytes(range(256)) * 4
UNREAD = {
    "a.dat": BINARY,
    "b.docx": b"PK\3\4" + BINARY,
    "c.zip": zipped({"note.txt": "okapi", "film.mp4": BINARY}),
    "d.eml": bytes(message("Hello", files={"e.zip": zipped({"b.docx": b"PK\3\4" + BINARY})})),
}
READ = {"f.txt": "quagga", "g.zip": zipped({"note.txt": "zebra", ".env": "A=1"})}


def test_a_new_row_has_only_the_unread_files_tried_again_and_once(indexed, monkeypatch):
    whole = set(stored_documents(indexed(READ)))
    library = indexed(UNREAD)
    before = set(stored_documents(library))
    monkeypatch.setattr(recipes, "FORMATS", (*formats.FORMATS, Format("new", "plain", 1, "new")))
    library.index()
    after = set(stored_documents(library))
    assert before & after == whole and len(after) == len(READ | UNREAD)
    library.index()
    assert set(stored_documents(library)) == after


def test_files_as_the_first_release_left_them_are_read(indexed):
    library = indexed({"never.txt": "quagga", "other.txt": "okapi", "kept.txt": "zebra"})
    with closing(sqlite3.connect(library.stats()["db"])) as db, db:
        query = "SELECT document FROM files WHERE folded LIKE ?"
        never, other, kept = (
            db.execute(query, [f"%/{name}.txt"]).fetchone()[0]
            for name in ("never", "other", "kept")
        )
        unread = "reason = 'unknown_type'"
        db.execute(f"UPDATE files SET {unread} WHERE document != ?", [kept])
        db.execute("UPDATE files SET recipe = '', document = NULL WHERE document = ?", [never])
        db.execute(f"UPDATE documents SET {unread} WHERE id = ?", [other])
        db.execute("DELETE FROM meta WHERE key = 'formats'")
        db.execute("UPDATE folders SET signature = x'00'")
    result = library.index()
    assert (result["indexed"], result["unchanged"], result["skipped"]) == (2, 1, 0)
    assert names(library, "quagga") + names(library, "okapi") == ["never.txt", "other.txt"]
