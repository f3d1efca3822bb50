"""Stores the passages' embedding vectors, and finds the passages that still need one."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator

from .documents import HAS_A_FILE
from .schema import PASSAGE_BITS


class Vectors:
    """The `vectors` table. Call the methods that write inside a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> Iterator[tuple[int, bytes]]:
        return self._db.execute("SELECT passage, data FROM vectors ORDER BY passage")

    def of_document(self, document: int) -> dict[int, bytes]:
        """Its vectors by their passages' numbers. Empty while any are still to be made."""
        first = document << PASSAGE_BITS
        rows = self._db.execute(
            "SELECT passage - ?1, data FROM vectors WHERE passage >= ?1 AND passage < ?2"
            " AND (SELECT embedded = passages FROM documents WHERE id = ?3)",
            [first, first + 2**PASSAGE_BITS, document],
        )
        return dict(rows)

    def embedded_among(self, documents: Collection[int]) -> set[int]:
        rows = self._db.execute(
            "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM vectors WHERE"
            f" passage >= value << {PASSAGE_BITS} AND passage < (value + 1) << {PASSAGE_BITS})",
            [json.dumps(list(documents))],
        )
        return {document for (document,) in rows}

    def waiting(self, limit: int) -> list[tuple[int, int]]:
        """The id and vector count of each document that needs more, and has under `limit`."""
        return self._db.execute(
            f"SELECT id, embedded FROM documents WHERE embedded < min(passages, ?) AND {HAS_A_FILE}"
            " ORDER BY (SELECT max(mtime_ns) FROM files WHERE document = documents.id) DESC",
            [limit],
        ).fetchall()

    def count_waiting(self) -> int:
        query = "SELECT total(passages - embedded) FROM documents WHERE embedded < passages"
        return int(self._db.execute(f"{query} AND {HAS_A_FILE}").fetchone()[0])

    def add(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        """Passages must come in their document's order. An empty vector marks one as skipped."""
        for passage, vector in vectors:
            document, number = divmod(passage, 2**PASSAGE_BITS)
            update = "UPDATE documents SET embedded = embedded + 1 WHERE id = ? AND embedded = ?"
            # No row changes if the document was forgotten meanwhile.
            if self._db.execute(update, [document, number]).rowcount and vector:
                self._db.execute("INSERT INTO vectors VALUES (?, ?)", [passage, vector])
        # Workers cache the vectors until this value changes.
        self._db.execute("INSERT OR REPLACE INTO meta VALUES ('vectors', ?)", [time.time()])

    def clear(self) -> None:
        self._db.execute("DELETE FROM vectors")
        self._db.execute("UPDATE documents SET embedded = 0 WHERE embedded")
        self._db.execute("DELETE FROM meta WHERE key IN ('vectors', 'vector_model')")
