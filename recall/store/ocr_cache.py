"""Caches OCR text by picture, so that an interrupted scan resumes at its next page."""

import sqlite3

from ..support.skip_reasons import SECRET_CONTENT


class OcrCache:
    """The `pictures` table. A picture's identity is a hash of its content."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def texts(self, identity: bytes) -> dict[bytes, str | None]:
        """A picture's text, by the digest of each file that holds it. None where OCR failed."""
        query = "SELECT digest, text FROM pictures WHERE identity = ?"
        return dict(self._db.execute(query, [identity]))

    def has_text_of(self, digest: bytes) -> bool:
        query = "SELECT 1 FROM pictures WHERE digest = ? AND text != ''"
        return bool(self._db.execute(query, [digest]).fetchone())

    def save(self, digest: bytes, identity: bytes, engine: str, text: str | None) -> None:
        row = identity, digest, engine, text
        self._db.execute("INSERT OR REPLACE INTO pictures VALUES (?, ?, ?, ?)", row)

    def drop_for_document(self, document: int) -> None:
        query = "DELETE FROM pictures WHERE digest = (SELECT digest FROM documents WHERE id = ?)"
        self._db.execute(query, [document])

    def drop_unused(self) -> None:
        self._db.execute(
            "DELETE FROM pictures WHERE digest NOT IN"
            " (SELECT digest FROM documents WHERE reason != ?)",
            [SECRET_CONTENT],
        )

    def drop_other_engines(self, engine: str) -> None:
        self._db.execute("DELETE FROM pictures WHERE engine != ?", [engine])
