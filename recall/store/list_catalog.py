"""The queries of a list, which need every file that passes and not only the best."""

import json
import os
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from ..support.skip_reasons import SECRET_CONTENT
from .catalog import Catalog
from .filters import Filter, conditions_of
from .schema import NEEDS_OCR, File

Kind = Literal[
    "any",
    "undated",
    "vaguely dated",
    "chat",
    "pending",
    "scanned",
    "unreadable",
    "partly scanned",
    "mailbox or empty",
    "unsplit mailbox",
    "archive",
]
# Some documents and some files. A file is among them if it or its document is.
Among = tuple[Collection[int], Collection[int]]

# A mailbox is no document: its messages are.
_KINDS: dict[Kind, str] = {
    "any": "NOT is_mailbox",
    "undated": "date = '' AND NOT is_mailbox",
    "vaguely dated": "(other_date != '' OR length(date) IN (4, 7))",
    "chat": "EXISTS (SELECT 1 FROM facts WHERE facts.document = files.document AND kind = 'day')",
    "pending": "pending > 0 AND document IS NULL AND reason = ''",
    "scanned": "reason IN ('scan', 'picture')",
    "unreadable": "reason != ''"
    f" AND reason NOT IN ('scan', 'picture', 'empty', '{SECRET_CONTENT}')",
    "partly scanned": f"pending > 0 AND pending = {NEEDS_OCR} AND reason = ''"
    " AND (SELECT scans FROM documents WHERE id = document)",
    "mailbox or empty": "(is_mailbox OR size = 0)",
    # Format 1 stored a mailbox as one document.
    "unsplit mailbox": "pending > 0 AND NOT is_mailbox"
    " AND (SELECT instr(readers, 'mailbox:1') FROM documents WHERE id = document)",
    "archive": "document NOT NULL AND reason = '' AND (folded LIKE '%.zip' OR folded LIKE '%.7z'"
    " OR folded LIKE '%.tar' OR folded LIKE '%.tar.%' OR folded GLOB '*.t[gbx]z*')",
}
_LISTED = "SELECT value FROM json_each(?)"


class ListFile(NamedTuple):
    """What a list needs of every file, which takes a third of the time to read that all would."""

    id: int
    path: str
    document: int  # 0 if it has none
    message: int
    size: int
    mtime_ns: int
    inode: int
    ctime_ns: int
    is_link: bool
    reason: str
    pending: int
    date: str
    other_date: str
    family: str
    version_tags: str
    identity: int | bytes | str  # what its copies share, though a few others may too
    numbers: bytes  # the start of its document's `likeness`
    amount: str
    currency: str
    is_mail: bool

    @property
    def is_empty_mailbox(self) -> bool:
        """Only its name can tell. Thunderbird's mailboxes have no extension."""
        return not self.size and os.path.splitext(self.path)[1].lower() in ("", ".mbox")

    @property
    def label(self) -> str:
        """Its path, with a message's number."""
        return f"{self.path} (message {self.message})" if self.message else self.path


# A message that is kept twice may differ in all but its id and date.
_COLUMNS = """file.id, path, ifnull(file.document, 0), message, size, mtime_ns, inode, ctime_ns,
    target != x'', file.reason, pending, date, other_date, family, marks,
    CASE WHEN message_id != '' THEN json_array(message_id, date)
        WHEN digest NOT NULL AND file.reason != 'empty' THEN digest ELSE file.id END,
    ifnull(substr(likeness, 1, 8), x''), ifnull(amount, ''), ifnull(currency, ''),
    ifnull(sender, '') != ''"""
_JOINS = """LEFT JOIN documents ON documents.id = file.document
    LEFT JOIN fields ON fields.document = file.document AND file.reason = ''"""


class ListCatalog(Catalog):
    """Reads the `files` table by a filter."""

    def files_passing(self, filters: Filter, kind: Kind, among: Among | None) -> Iterator[ListFile]:
        conditions = [(_KINDS[kind], []), *conditions_of(filters)]
        if among:
            ids = f"SELECT id FROM files WHERE document IN ({_LISTED}) UNION ALL {_LISTED}"
            conditions.append((f"id IN ({ids})", [json.dumps(list(each)) for each in among]))
        passing = f"SELECT * FROM files WHERE {' AND '.join(sql for sql, _ in conditions)}"
        rows = self._db.execute(
            f"SELECT {_COLUMNS} FROM ({passing}) AS file {_JOINS}",
            [value for _, group in conditions for value in group],
        )
        return (ListFile._make((row[0], os.fsdecode(row[1]), *row[2:])) for row in rows)

    def whole(self, file: ListFile) -> File:
        return next(self._files("id = ?", file.id))

    def has_unread(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM files WHERE reason != ''").fetchone())

    def with_copies(self, documents: Collection[int]) -> list[int]:
        """Those of the documents that more than one file has."""
        shared = f"SELECT document FROM files WHERE document IN ({_LISTED}) GROUP BY 1"
        rows = self._db.execute(f"{shared} HAVING count(*) > 1", [json.dumps(list(documents))])
        return [document for (document,) in rows]
