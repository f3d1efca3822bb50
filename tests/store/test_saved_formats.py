"""What a released format stored must open whole. Add a case for each format, and change none."""

import sqlite3
from contextlib import closing

from helpers import ROOT, first, names, pick, posix_only, write
from hermes_recall.recall import Library, Settings

# Its folders are on a drive that is not connected, so nothing can be read again.
DRIVE = "/recall-format-1"


@posix_only
def test_an_index_in_format_1_opens_whole(home, data, docs):
    write(data / "recall-folders.json", (ROOT / "tests/released/format_1.json").read_bytes())
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db:
        db.executescript((ROOT / "tests/released/format_1.sql").read_text("utf-8"))
    library = Library(home, Settings(ocr=False, notes_path=f"{DRIVE}/notes"))

    def is_whole():
        assert pick(first(library, "notice month"), "path where date state snippet") == {
            "path": f"{DRIVE}/papers/lease.pdf",
            "where": "page 2",
            "date": "2026-03-14",
            "state": "offline",
            "snippet": "The tenant gives three [months] of [notice].",
        }
        assert names(library, "Haus") == ["Miete.txt"] and names(library, "film") == ["film.mp4"]
        assert names(library, "", meta={"tags": "home"}) == ["Boiler.md"]
        assert library.stats()["forgotten"] == [f"{DRIVE}/papers/private"]

    is_whole()
    library.index(write(docs / "new.txt", "quagga").parent)
    library.index()
    is_whole()
    assert names(library, "quagga") == ["new.txt"]
    assert library.forget(f"{DRIVE}/papers")["files_removed"] == 3
    assert names(library, "notice") == []


@posix_only
def test_an_index_in_format_2_opens_whole(library, data, docs):
    write(data / "recall-folders.json", (ROOT / "tests/released/format_2.json").read_bytes())
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db:
        db.executescript((ROOT / "tests/released/format_2.sql").read_text("utf-8"))

    def is_whole():
        assert pick(first(library, "notice month"), "path where state") == {
            "path": "/recall-format-2/papers/lease.pdf",
            "where": "page 2",
            "state": "offline",
        }
        outline = library.open("/recall-format-2/papers/lease.pdf", outline=True)["outline"]
        assert [entry["title"] for entry in outline] == ["Lease", "Notice"]
        mail = first(library, "gutter", sender="bob")
        assert (mail["date"], mail["where"].partition(",")[0]) == ("2026-02-09", "message 2")
        [row] = library.list("receipt", sum=True)["rows"]
        assert (row["date"], row["amount"], row["currency"]) == ("2025-05-14", "6.50", "GBP")
        assert library.stats()["forgotten"] == ["/recall-format-2/papers/private"]

    is_whole()
    library.index(write(docs / "new.txt", "quagga").parent)
    library.index()
    is_whole()
