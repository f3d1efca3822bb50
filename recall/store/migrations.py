"""Brings an index in an older format up to the current one.

A step is one transaction, which also sets the format, so a kill leaves the format before or after
it. Whoever opens the index first takes the steps, a search included, so they must be quick: slow
work is only marked here, and left to an index run. A released step never changes. A step must not
call `executescript`, which commits.
"""

import sqlite3
from collections.abc import Callable

from .schema import FORMAT_VERSION
from .writer import Writer

_FIELD_TABLES = (
    """CREATE TABLE fields (
        document INTEGER PRIMARY KEY,
        title TEXT NOT NULL,
        author TEXT NOT NULL,
        sender TEXT NOT NULL,
        recipients TEXT NOT NULL,
        subject TEXT NOT NULL,
        message_id TEXT NOT NULL,
        amount TEXT NOT NULL,
        currency TEXT NOT NULL,
        amount_line TEXT NOT NULL,
        amount_where TEXT NOT NULL,
        folded_sender TEXT NOT NULL,
        folded_recipients TEXT NOT NULL
    )""",
    """CREATE TABLE threads (
        document INTEGER NOT NULL, message_id TEXT NOT NULL, PRIMARY KEY (document, message_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX threads_by_message ON threads (message_id)",
)

_UNSETTLED_FOLDERS = (
    "CREATE TABLE unsettled (folder INTEGER PRIMARY KEY)",
    """CREATE TRIGGER file_dated AFTER UPDATE OF document, date ON files
    WHEN new.message = 0 AND (new.document IS NOT old.document OR new.date != old.date) BEGIN
        INSERT OR IGNORE INTO unsettled VALUES (new.folder);
    END""",
    """CREATE TRIGGER guess_added AFTER INSERT ON files WHEN new.other_date != '' BEGIN
        INSERT OR IGNORE INTO unsettled VALUES (new.folder);
    END""",
    """CREATE TRIGGER neighbour_removed AFTER DELETE ON files WHEN old.message = 0 BEGIN
        INSERT OR IGNORE INTO unsettled VALUES (old.folder);
    END""",
)


def _to_format_2(db: sqlite3.Connection) -> None:
    for column in (
        "inode INTEGER NOT NULL DEFAULT 0",
        "ctime_ns INTEGER NOT NULL DEFAULT 0",
        "read_failure TEXT NOT NULL DEFAULT ''",
        "read_failures INTEGER NOT NULL DEFAULT 0",
        "read_failed_at REAL NOT NULL DEFAULT 0",
        "is_mailbox INTEGER NOT NULL DEFAULT 0",
        "message INTEGER NOT NULL DEFAULT 0",
        "message_key BLOB NOT NULL DEFAULT x''",
        "message_location INTEGER NOT NULL DEFAULT 0",
        "message_checksum INTEGER NOT NULL DEFAULT 0",
    ):
        db.execute(f"ALTER TABLE files ADD COLUMN {column}")
    _let_messages_share_a_path(db)
    # The masking version moves out of the recipe, so that new rules need not re-extract a file.
    db.execute("ALTER TABLE documents ADD COLUMN masking INTEGER NOT NULL DEFAULT 1")
    db.execute("CREATE INDEX documents_by_masking ON documents (masking)")
    db.execute("ALTER TABLE documents ADD COLUMN pages INTEGER NOT NULL DEFAULT 0")
    db.execute("ALTER TABLE documents ADD COLUMN tracked TEXT NOT NULL DEFAULT '[]'")
    db.execute("CREATE INDEX pictures_by_digest ON pictures (digest)")
    # They start empty, and index runs fill them.
    for statement in (*_FIELD_TABLES, *_UNSETTLED_FOLDERS):
        db.execute(statement)
    for table in ("files", "documents"):
        db.execute(f"UPDATE {table} SET recipe = replace(recipe, ' 1 1 ', ' 1 ')")
    # Format 1 took Outlook's stores for files that no reader knows.
    db.execute(
        "UPDATE files SET pending = 1"
        " WHERE recipe != '' AND lower(CAST(path AS TEXT)) GLOB '*.[op]st'"
    )
    # Format 1 gave up on these. They wait for another try.
    db.execute(
        "UPDATE files SET pending = 2, read_failure = reason, read_failures = 1"
        " WHERE pending = 0 AND reason IN ('timeout', 'memory', 'crashed')"
    )


def _let_messages_share_a_path(db: sqlite3.Connection) -> None:
    """SQLite cannot drop a column's UNIQUE, so the table is made again without it."""
    query = "SELECT sql FROM sqlite_master WHERE tbl_name = 'files' AND sql NOT NULL"
    table, *others = [sql for (sql,) in db.execute(f"{query} ORDER BY type != 'table'")]
    db.execute("ALTER TABLE files RENAME TO old_files")
    db.execute(table.replace("path BLOB NOT NULL UNIQUE", "path BLOB NOT NULL"))
    db.execute("UPDATE sqlite_sequence SET name = 'files' WHERE name = 'old_files'")
    db.execute("INSERT INTO files SELECT * FROM old_files")
    db.execute("DROP TABLE old_files")
    for statement in others:
        db.execute(statement)
    db.execute("CREATE UNIQUE INDEX files_by_path ON files (path, message)")
    db.execute("CREATE INDEX messages ON files (message) WHERE message > 0")


# In order. The first starts from format 1, and the last ends at the tables in schema.py.
STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_to_format_2,)


def format_of(db: sqlite3.Connection) -> int:
    """0 for a database that has no tables yet."""
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(writer: Writer) -> None:
    while format_of(writer.db) < FORMAT_VERSION:
        with writer.transaction():
            # Another process may have taken the step while we waited for the lock.
            if (version := format_of(writer.db)) < FORMAT_VERSION:
                STEPS[version - 1](writer.db)
                writer.db.execute(f"PRAGMA user_version = {version + 1}")
