"""What are the index's tables, and the records read from them?"""

from typing import NamedTuple

FORMAT_VERSION = 1

# A passage's id is its document's id followed by its own number in these bits, so a full-text
# match names its document without a lookup.
PASSAGE_BITS = 20

# Values of `files.pending`.
READ, WAITING, RETRY = 0, 1, 2

# Paths are blobs of the system's own bytes, because a name need not be valid text.
TABLES = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID",
    """CREATE TABLE folders (
        id INTEGER PRIMARY KEY,
        path BLOB NOT NULL UNIQUE,
        label TEXT NOT NULL,       -- the part of the path whose words are searched
        subfolders TEXT NOT NULL,  -- JSON names
        omitted TEXT NOT NULL      -- JSON [name, why] of what the walk left out
    )""",
    "CREATE TABLE unwalked (path BLOB PRIMARY KEY) WITHOUT ROWID",
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        folder INTEGER NOT NULL,
        path BLOB NOT NULL UNIQUE,
        folded TEXT NOT NULL,      -- the path as filters compare it
        target BLOB NOT NULL,      -- where a link leads; empty for any other file
        size INTEGER NOT NULL,
        mtime_ns INTEGER NOT NULL,
        recipe TEXT NOT NULL,      -- how it is to be read; when that changes it is read again
        pending INTEGER NOT NULL,
        document INTEGER,          -- its content when last read
        reason TEXT NOT NULL,      -- why it has no text, if it has none
        detail TEXT NOT NULL
    )""",
    "CREATE INDEX files_by_folder ON files (folder)",
    "CREATE INDEX files_by_document ON files (document)",
    "CREATE INDEX files_pending ON files (pending, mtime_ns DESC) WHERE pending > 0",
    """CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        digest BLOB,               -- of the file's bytes; null once it must not be reused
        recipe TEXT NOT NULL,
        characters INTEGER NOT NULL,
        passages INTEGER NOT NULL,
        checksum INTEGER,          -- of its terms in passage_terms; null while they are not there
        reason TEXT NOT NULL,
        detail TEXT NOT NULL,
        gaps TEXT NOT NULL,        -- JSON phrases for what was not read
        UNIQUE (digest, recipe)
    )""",
    "CREATE INDEX documents_unposted ON documents (id) WHERE checksum IS NULL",
    # Each block has the id of its first passage.
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    # Terms arrive ready made, so the tokenizer only splits at spaces, alike in every SQLite.
    """CREATE VIRTUAL TABLE passage_terms USING fts5 (
        heading, body, content='', tokenize="ascii tokenchars '.'"
    )""",
    """CREATE VIRTUAL TABLE name_terms USING fts5 (
        name, folder, columnsize=0, tokenize="ascii tokenchars '.'"
    )""",
)


class File(NamedTuple):
    id: int
    path: str
    target: str
    size: int
    mtime_ns: int
    recipe: str
    pending: int
    document: int | None
    reason: str
    detail: str


class Entry(NamedTuple):
    """A file as the walk saw it."""

    path: str
    target: str
    size: int
    mtime_ns: int
    recipe: str
    reason: str = ""  # set when there is no point in opening it
    detail: str = ""


class Folder(NamedTuple):
    path: str
    label: str
    subfolders: list[str]
    omitted: list[tuple[str, str]]


class Content(NamedTuple):
    """A file's bytes, read and ready to store."""

    characters: int
    blocks: list[tuple[int, bytes]]  # by the number of each block's first passage
    terms: list[tuple[str, str]]  # of each passage's heading and text
    gaps: list[str]
    reason: str = ""
    detail: str = ""
