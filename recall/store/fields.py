"""Stores what each document says of itself, and reads it back."""

import json
import sqlite3
from collections.abc import Iterable

from ..text.normalisation import fold
from .schema import StoredFields

_COLUMNS = ", ".join(StoredFields._fields)
_MISSING = """FROM documents WHERE passages > 0 AND id NOT IN (SELECT document FROM fields)
    AND EXISTS (SELECT 1 FROM files WHERE document = documents.id)"""


class FieldTable:
    """The `fields` and `threads` tables. Call the methods that write inside a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, documents: Iterable[int]) -> dict[int, StoredFields]:
        """A document whose fields have not been made yet is left out."""
        rows = self._db.execute(
            f"SELECT document, {_COLUMNS} FROM json_each(?) JOIN fields ON document = value",
            [json.dumps(list(documents))],
        )
        return {row[0]: StoredFields._make(row[1:]) for row in rows}

    def missing(self) -> list[int]:
        """The documents with text that wait for their fields, as all do after a migration."""
        return [document for (document,) in self._db.execute(f"SELECT id {_MISSING}")]

    def count_missing(self) -> int:
        return int(self._db.execute(f"SELECT count(*) {_MISSING}").fetchone()[0])

    def add(self, document: int, fields: StoredFields, references: Iterable[str] = ()) -> None:
        """`references` are the ids of the earlier messages that this one answers."""
        row = (document, *fields, fold(fields.sender), fold(fields.recipients))
        self._db.execute(f"INSERT INTO fields VALUES ({', '.join('?' * len(row))})", row)
        links = [(document, each) for each in {fields.message_id, *references} if each]
        self._db.executemany("INSERT INTO threads VALUES (?, ?)", links)

    def remove(self, document: int) -> None:
        self._db.execute("DELETE FROM fields WHERE document = ?", [document])
        self._db.execute("DELETE FROM threads WHERE document = ?", [document])
