"""Stores what each document says of itself, and reads it back."""

import json
import sqlite3
from collections.abc import Iterable

from ..privacy.masking.mask import MASKING_VERSION, mask
from ..text.people import searched_form
from .schema import StoredFields

_COLUMNS = ", ".join(StoredFields._fields)
_WORDED = ("title", "author", "sender", "recipients", "subject", "amount_line", "amount_where")
_MISSING = """FROM documents WHERE passages > 0 AND id NOT IN (SELECT document FROM fields)
    AND EXISTS (SELECT 1 FROM files WHERE document = documents.id)"""


class FieldTable:
    """The `fields` and `threads` tables. Call the methods that write inside a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, documents: Iterable[int]) -> dict[int, StoredFields]:
        """A document whose fields have not been made yet is left out."""
        rows = self._db.execute(
            f"SELECT document, masking, {_COLUMNS} FROM json_each(?)"
            " JOIN fields ON document = value JOIN documents ON documents.id = document",
            [json.dumps(sorted(documents))],
        )
        return {
            document: _masked(StoredFields(*row))
            if masking < MASKING_VERSION
            else StoredFields(*row)
            for document, masking, *row in rows
        }

    def between(self, sender: Iterable[str], recipient: Iterable[str]) -> list[int]:
        """The messages with all these parts in those headers, the last added first."""
        parts = [("sender", each) for each in sender] + [("recipients", each) for each in recipient]
        tests = " AND ".join(f"instr(folded_{column}, ?)" for column, _ in parts)
        query = f"SELECT document FROM fields WHERE {tests} ORDER BY document DESC"
        return [document for (document,) in self._db.execute(query, [part for _, part in parts])]

    def answered_by(self, documents: Iterable[int]) -> list[int]:
        """The earlier messages that these messages refer to."""
        rows = self._db.execute(
            "SELECT DISTINCT fields.document FROM (SELECT DISTINCT message_id FROM json_each(?)"
            " JOIN threads ON document = value) AS wanted CROSS JOIN threads USING (message_id)"
            " CROSS JOIN fields ON fields.document = threads.document"
            " AND fields.message_id = wanted.message_id",
            [json.dumps(list(documents))],
        )
        return [document for (document,) in rows]

    def linked_to(self, message_ids: Iterable[str]) -> dict[int, list[str]]:
        """Each message that has or refers to one of these ids, with all the ids that it names."""
        rows = self._db.execute(
            "SELECT document, json_group_array(message_id) FROM threads WHERE document IN"
            " (SELECT document FROM json_each(?) JOIN threads ON message_id = value)"
            " GROUP BY document",
            [json.dumps(list(message_ids))],
        )
        return {document: json.loads(ids) for document, ids in rows}

    def message_ids(self, document: int) -> list[str]:
        """A message's own id, and those that it refers to."""
        rows = self._db.execute("SELECT message_id FROM threads WHERE document = ?", [document])
        return [message_id for (message_id,) in rows]

    def mask_again(self, document: int) -> bool:
        """Apply the current masking rules to a document's fields. True if that changed them."""
        query = f"SELECT {_COLUMNS} FROM fields WHERE document = ?"
        row = self._db.execute(query, [document]).fetchone()
        if not row or (masked := _masked(StoredFields(*row))) == row:
            return False
        self._put(document, masked)
        return True

    def missing(self) -> list[int]:
        """The documents with text that wait for their fields, as all do after a migration."""
        return [document for (document,) in self._db.execute(f"SELECT id {_MISSING}")]

    def count_missing(self) -> int:
        # Counting whole tables takes a tenth of the time, and seldom is any row missing.
        counts = "SELECT (SELECT count(*) FROM main.documents) = (SELECT count(*) FROM fields)"
        if self._db.execute(counts).fetchone()[0]:
            return 0
        return int(self._db.execute(f"SELECT count(*) {_MISSING}").fetchone()[0])

    def add(self, document: int, fields: StoredFields, references: Iterable[str] = ()) -> None:
        """`references` are the ids of the earlier messages that this one answers."""
        self._put(document, fields)
        links = [(document, each) for each in {fields.message_id, *references} if each]
        self._db.executemany("INSERT INTO threads VALUES (?, ?)", links)

    def remove(self, document: int) -> None:
        self._db.execute("DELETE FROM fields WHERE document = ?", [document])
        self._db.execute("DELETE FROM threads WHERE document = ?", [document])

    def _put(self, document: int, fields: StoredFields) -> None:
        row = (document, *fields, searched_form(fields.sender), searched_form(fields.recipients))
        self._db.execute(f"REPLACE INTO fields VALUES ({', '.join('?' * len(row))})", row)


def _masked(fields: StoredFields) -> StoredFields:
    return fields._replace(**{name: mask(getattr(fields, name)) for name in _WORDED})
