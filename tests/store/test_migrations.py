"""An older index is brought up to date by whoever opens it, whatever happens meanwhile."""

import itertools
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from helpers import ROOT, names, posix_only, write
from hermes_recall.recall import RecallError
from hermes_recall.recall.store import migrations
from hermes_recall.recall.store.database import database_path
from hermes_recall.recall.store.index import open_for_read, open_for_write
from hermes_recall.recall.store.schema import FORMAT_VERSION, NEEDS_EXTRACTION, NEEDS_RETRY
from hermes_recall.recall.store.writer import Writer

# Opens the index to read, and is killed before the nth statement that changes it.
VICTIM = """
import os, pathlib, signal, sqlite3, sys
from hermes_recall.recall.store.index import open_for_read

connect, left = sqlite3.connect, int(sys.argv[2])

def tick(statement):
    global left
    left -= statement.startswith(("ALTER", "UPDATE", "CREATE", "COMMIT", "PRAGMA user_version ="))
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(tick)
    return db

sqlite3.connect = traced
with open_for_read(pathlib.Path(sys.argv[1])) as index:
    print(index.catalog.count_files())
"""
# Adds a future format, whose step would do harm if it were taken twice.
ONE_MORE_STEP = """
from hermes_recall.recall.store import database, migrations

migrations.STEPS += (lambda db: db.execute("UPDATE files SET size = size + 1"),)
migrations.FORMAT_VERSION = database.FORMAT_VERSION = len(migrations.STEPS) + 1
"""


@pytest.fixture
def old(data):
    write(data / "recall-folders.json", (ROOT / "tests/released/format_1.json").read_bytes())
    with closing(sqlite3.connect(database_path(data))) as db:
        db.executescript((ROOT / "tests/released/format_1.sql").read_text("utf-8"))
    return data


def shape(data):
    """The format, and every table, column, index and trigger."""
    with closing(sqlite3.connect(database_path(data))) as db:
        parts = db.execute(
            "SELECT part.type, part.name, field.* FROM sqlite_master AS part"
            " LEFT JOIN pragma_table_info(part.name) AS field ORDER BY part.name, cid"
        ).fetchall()
        return migrations.format_of(db), parts


def test_an_outlook_store_that_had_no_reader_is_queued(old):
    with closing(sqlite3.connect(database_path(old))) as db, db:
        db.execute("UPDATE files SET path = ? WHERE id = 1", [b"/Mail/Archive.PST"])
    with open_for_read(old) as index:
        pending = {file.id: file.pending for file in index.catalog.all_files()}
    assert (pending[1], pending[2]) == (NEEDS_EXTRACTION, 0)


def test_a_migrated_index_has_the_shape_of_a_new_one(old, tmp_path):
    with open_for_read(old), open_for_write(tmp_path):
        pass
    assert shape(old) == shape(tmp_path)
    assert shape(old)[0] == FORMAT_VERSION == len(migrations.STEPS) + 1


def contents(data):
    with closing(sqlite3.connect(database_path(data))) as db:
        tables = ("files", "documents", "blocks")
        return shape(data), [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


@posix_only
@pytest.mark.slow
def test_a_kill_at_any_statement_leaves_a_whole_format_and_the_next_opener_goes_on(old, tmp_path):
    def open_copy(source, name, moment):
        copy = shutil.copytree(source, tmp_path / name)
        victim = [sys.executable, "-c", ONE_MORE_STEP + VICTIM, copy, str(moment)]
        return copy, subprocess.run(victim).returncode

    with open_for_read(current := shutil.copytree(old, tmp_path / "current")):
        pass
    whole = {1: contents(old), FORMAT_VERSION: contents(current)}
    finished, _ = open_copy(old, "finished", -1)
    killed_in = {}
    for moment in itertools.count(1):
        killed, status = open_copy(old, str(moment), moment)
        if status != -signal.SIGKILL:
            break
        version, _ = shape(killed)
        assert contents(killed) == whole[version]
        killed_in[version] = killed
    assert status == 0 and killed_in.keys() == whole.keys()
    for version, killed in killed_in.items():
        resumed, _ = open_copy(killed, f"resumed from {version}", -1)
        assert contents(resumed) == contents(finished) != whole[FORMAT_VERSION]


def test_openers_that_all_saw_the_older_format_take_each_step_once(old, monkeypatch):
    transaction, together = Writer.transaction, threading.Barrier(4, timeout=60)

    def once_all_are_here(writer):
        together.wait()
        return transaction(writer)

    def count(opener):
        with opener(old) as index:
            return len(list(index.catalog.all_files()))

    monkeypatch.setattr(Writer, "transaction", once_all_are_here)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(count, [open_for_read, open_for_write] * 2)) == [5] * 4


def test_processes_may_open_an_older_index_at_once(old):
    words = [sys.executable, "-c", VICTIM, old, "-1"]
    openers = [subprocess.Popen(words, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [opener.communicate()[0] for opener in openers] == ["5\n"] * 3


@posix_only
def test_an_older_index_that_cannot_be_written_is_left_as_it_is(old, library):
    before, connect = shape(old), sqlite3.connect
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            sqlite3, "connect", lambda path, **o: connect(f"file:{path}?mode=ro", uri=True, **o)
        )
        with pytest.raises(RecallError, match="Check its permissions"):
            library.search("notice")
    assert shape(old) == before and names(library, "notice") == ["lease.pdf"]


def test_a_file_that_format_1_gave_up_on_is_tried_again(old):
    with closing(sqlite3.connect(database_path(old))) as db, db:
        db.execute("UPDATE files SET document = NULL, reason = 'timeout' WHERE id = 4")
    with open_for_read(old) as index:
        assert [(file.id, file.pending) for file in index.catalog.pending_files()] == [
            (4, NEEDS_RETRY)
        ]
