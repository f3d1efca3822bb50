"""The index's tables, and the records that are read from and written to them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.document_date import ContentDates

# A change to the tables needs a step in migrations.py too.
FORMAT_VERSION = 2

# A passage's id is its document's id followed by its own number in these bits, so a full-text
# match names its document without a lookup.
PASSAGE_BITS = 20

# The recipe of text that a password gave. It serves for any other recipe.
UNLOCKED = "unlocked"

# Values of `files.pending`: the work that a file still needs.
NOTHING_PENDING = 0
NEEDS_EXTRACTION = 1  # it is new or changed
NEEDS_RETRY = 2  # its last extraction failed
NEEDS_OCR = 3  # it has pictures whose text has not been recognised

# Paths are blobs of the system's own bytes, because a name need not be valid text.
TABLES = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID",
    # Counts of searchable documents, passages, characters, and documents in each language.
    "CREATE TABLE totals (name TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID",
    """CREATE TABLE folders (
        id INTEGER PRIMARY KEY,
        path BLOB NOT NULL UNIQUE,
        label TEXT NOT NULL,       -- the part of the path whose words are searched
        subfolders TEXT NOT NULL,  -- JSON names
        omitted TEXT NOT NULL,     -- JSON [name, why] of what the walk left out
        signature BLOB             -- the folder's hash when the index last matched it
    )""",
    "CREATE TABLE unwalked (path BLOB PRIMARY KEY) WITHOUT ROWID",
    # A mailbox has a row, and so has each of its messages, with the same path. A message's size is
    # its own, and its time is when it was sent.
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        folder INTEGER NOT NULL,
        path BLOB NOT NULL,
        folded TEXT NOT NULL,      -- the path as filters compare it
        target BLOB NOT NULL,      -- where a link leads; empty for any other file
        size INTEGER NOT NULL,
        mtime_ns INTEGER NOT NULL,
        recipe TEXT NOT NULL,      -- see workers/recipes.py; a change has it extracted again
        pending INTEGER NOT NULL,
        document INTEGER,          -- its content when last extracted
        reason TEXT NOT NULL,      -- why it has no text, if it has none
        detail TEXT NOT NULL,
        ocr_failures INTEGER NOT NULL DEFAULT 0,
        ocr_failed_at REAL NOT NULL DEFAULT 0,
        date TEXT NOT NULL,        -- its own, as 2026-03-14, 2026-03 or 2026; empty if unknown
        other_date TEXT NOT NULL,  -- the other meaning of a date such as 03/04/2026
        name_date TEXT NOT NULL,
        family TEXT NOT NULL,      -- the words of its name that other versions would share
        marks TEXT NOT NULL,       -- its version tags: draft, signed, v2
        inode INTEGER NOT NULL DEFAULT 0,       -- as the walk last saw it; 0 if unknown
        ctime_ns INTEGER NOT NULL DEFAULT 0,    -- likewise
        read_failure TEXT NOT NULL DEFAULT '',  -- why the last extraction failed
        read_failures INTEGER NOT NULL DEFAULT 0,  -- how many in a row ended their worker
        read_failed_at REAL NOT NULL DEFAULT 0,
        is_mailbox INTEGER NOT NULL DEFAULT 0,  -- whether its messages have rows
        message INTEGER NOT NULL DEFAULT 0,     -- its number in its mailbox; 0 for a whole file
        message_key BLOB NOT NULL DEFAULT x'',  -- these three are from `Listed` in mail/stores.py
        message_location INTEGER NOT NULL DEFAULT 0,
        message_checksum INTEGER NOT NULL DEFAULT 0
    )""",
    "CREATE UNIQUE INDEX files_by_path ON files (path, message)",
    "CREATE INDEX messages ON files (message) WHERE message > 0",
    "CREATE INDEX files_by_family ON files (family, mtime_ns)",
    "CREATE INDEX files_by_folder ON files (folder)",
    """CREATE TRIGGER file_removed AFTER DELETE ON files BEGIN
        UPDATE folders SET signature = NULL WHERE id = old.folder;
    END""",
    # The folders whose guesses at dates such as 03/04/2026 must be made again.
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
    "CREATE INDEX files_by_document ON files (document)",
    "CREATE INDEX files_pending ON files (pending, mtime_ns DESC) WHERE pending > 0",
    """CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        digest BLOB NOT NULL,      -- of the file's bytes
        recipe TEXT,               -- null once the document must not be reused
        readers TEXT NOT NULL,     -- each reader that had a part in it, with its version
        pictures INTEGER NOT NULL, -- how many still need OCR
        scans INTEGER NOT NULL,    -- how many of those are whole pages
        characters INTEGER NOT NULL,
        passages INTEGER NOT NULL,
        checksum INTEGER,          -- of its terms in passage_terms; null while they are not there
        reason TEXT NOT NULL,
        detail TEXT NOT NULL,
        gaps TEXT NOT NULL,        -- JSON phrases for what was not extracted
        dating TEXT NOT NULL,      -- JSON of what its content says of its date
        likeness BLOB NOT NULL,    -- its packed near-duplicate key
        embedded INTEGER NOT NULL, -- how many of its passages have vectors, from the first
        masking INTEGER NOT NULL DEFAULT 1,  -- the version of the rules that masked its text
        pages INTEGER NOT NULL DEFAULT 0,    -- or slides; 0 if it has none, or if unknown
        tracked TEXT NOT NULL DEFAULT '[]',  -- JSON places with tracked changes; "" is its own text
        UNIQUE (digest, recipe)
    )""",
    "CREATE INDEX documents_unposted ON documents (id) WHERE checksum IS NULL",
    "CREATE INDEX documents_by_masking ON documents (masking)",
    "CREATE INDEX documents_by_readers ON documents (readers) WHERE recipe NOT NULL",
    """CREATE TABLE pictures (
        identity BLOB NOT NULL,
        digest BLOB NOT NULL,      -- of a file that holds it
        engine TEXT NOT NULL,
        text TEXT,                 -- null if OCR failed on it
        PRIMARY KEY (identity, digest)
    )""",
    "CREATE INDEX pictures_by_digest ON pictures (digest)",
    # The links, front matter and notes of each page of the notes. wiki/facts.py has the kinds.
    # The kind "day" has the day and the number of each passage of a chat.
    """CREATE TABLE facts (
        document INTEGER NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL
    )""",
    "CREATE INDEX facts_by_document ON facts (document, kind)",
    "CREATE INDEX facts_by_key ON facts (kind, key)",
    # A row for each document whose fields have been made. `StoredFields` describes the columns.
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
    # The id of each message, and of each earlier one that it refers to.
    """CREATE TABLE threads (
        document INTEGER NOT NULL, message_id TEXT NOT NULL, PRIMARY KEY (document, message_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX threads_by_message ON threads (message_id)",
    # Each block has the id of its first passage.
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE vectors (passage INTEGER PRIMARY KEY, data BLOB NOT NULL)",
    # Terms are made in Python, so the tokenizer only splits at spaces, alike in every SQLite.
    # `beside` has the passage's context, other forms of its words, and special terms.
    """CREATE VIRTUAL TABLE passage_terms USING fts5 (
        body, beside, content='', columnsize=0, tokenize="ascii tokenchars '._'"
    )""",
    # Fewer and larger segments while indexing. A run merges them when it is done.
    "INSERT INTO passage_terms (passage_terms, rank) VALUES ('hashsize', 16000000)",
    "INSERT INTO passage_terms (passage_terms, rank) VALUES ('automerge', 16)",
    "INSERT INTO passage_terms (passage_terms, rank) VALUES ('crisismerge', 64)",
    "CREATE VIRTUAL TABLE mentions USING fts5vocab (passage_terms, instance)",
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab (passage_terms, row)",
    """CREATE VIRTUAL TABLE name_terms USING fts5 (
        name, folder, columnsize=0, tokenize="ascii tokenchars '._'"
    )""",
    "CREATE VIRTUAL TABLE name_vocabulary USING fts5vocab (name_terms, row)",
)


class File(NamedTuple):
    """A row of `files`. The columns are described above."""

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
    ocr_failures: int
    ocr_failed_at: float
    date: str
    other_date: str
    name_date: str
    family: str
    version_tags: str  # the column `marks`
    inode: int
    ctime_ns: int
    read_failure: str
    read_failures: int
    read_failed_at: float
    digest: bytes | None  # of the bytes that its document was extracted from
    is_mailbox: bool = False
    message: int = 0
    message_key: bytes = b""
    message_location: int = 0
    message_checksum: int = 0
    mailbox_mtime_ns: int | None = None  # of a message's mailbox, unless that waits to be listed

    @property
    def label(self) -> str:
        """Its path, with a message's number."""
        return f"{self.path} (message {self.message})" if self.message else self.path


class Entry(NamedTuple):
    """A file as the walk saw it."""

    path: str
    target: str
    size: int
    mtime_ns: int
    recipe: str
    reason: str  # why it has no text, where that is known without opening it
    detail: str
    pending: int
    inode: int
    ctime_ns: int


class Folder(NamedTuple):
    """A row of `folders`."""

    path: str
    label: str
    subfolders: list[str]
    omitted: list[tuple[str, str]]


class UnchangedFolder(NamedTuple):
    """A folder that the index matched when it had the hash `signature`."""

    signature: bytes
    subfolders: str  # JSON, as is `omitted`
    omitted: str
    files: int
    unextracted: int  # how many of its files wait to be extracted


class StoredFields(NamedTuple):
    """A row of `fields`: what a document says of itself, masked. What it does not say is empty."""

    title: str = ""
    author: str = ""
    sender: str = ""
    recipients: str = ""  # To, Cc and Bcc
    subject: str = ""
    message_id: str = ""  # only compared, never shown
    amount: str = ""  # a decimal, such as "1284.50"
    currency: str = ""
    amount_line: str = ""
    amount_where: str = ""


# A passage's terms, as the columns `body` and `beside` of passage_terms.
TermRow = tuple[str, str]
# The kind, key and value of a link, a front matter field or a note in a page of the notes.
Fact = tuple[str, str, str]


class Content(NamedTuple):
    """What a worker extracted from a file's bytes. Most fields are columns of `documents`."""

    readers: str = ""
    characters: int = 0
    blocks: Sequence[tuple[int, bytes]] = ()  # each with the number of its first passage
    terms: Sequence[TermRow] = ()  # one for each passage
    gaps: Sequence[str] = ()
    reason: str = ""
    detail: str = ""
    pictures: int = 0
    scans: int = 0
    languages: Sequence[str] = ()  # of its passages
    dating: str = ContentDates().pack()
    likeness: bytes = b""
    facts: Sequence[Fact] = ()
    pages: int = 0
    tracked: Sequence[str] = ()
    fields: Sequence[str] = tuple(StoredFields())  # plain, as all that leaves a worker
    references: Sequence[str] = ()  # the ids of the messages that it answers
