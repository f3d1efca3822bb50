"""Caches OCR text by picture, so that an interrupted scan resumes at its next page."""

import sqlite3
from typing import NamedTuple

from ..support.skip_reasons import SECRET_CONTENT


class Cached(NamedTuple):
    """What OCR last made of a picture."""

    text: str | None  # None if it has only ever failed
    engine: str  # what made the text, as `OcrSetup.label` spells it; empty if OCR last failed


class OcrCache:
    """The `pictures` table. A picture's identity is a hash of its content."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def texts(self, identity: bytes) -> dict[bytes, Cached]:
        """A picture's text, by the digest of each file that holds it."""
        query = "SELECT digest, text, engine FROM pictures WHERE identity = ?"
        return {digest: Cached(*row) for digest, *row in self._db.execute(query, [identity])}

    def digests(self) -> set[bytes]:
        """The digest of each file in whose pictures OCR has found text."""
        query = "SELECT DISTINCT digest FROM pictures WHERE text != ''"
        return {digest for (digest,) in self._db.execute(query)}

    def engines(self) -> list[str]:
        query = "SELECT DISTINCT engine FROM pictures WHERE engine != ''"
        return [engine for (engine,) in self._db.execute(query)]

    def documents_read_by(self, engine: str) -> list[int]:
        query = (
            "SELECT id FROM documents WHERE recipe NOT NULL"
            " AND digest IN (SELECT digest FROM pictures WHERE engine = ?)"
        )
        return [document for (document,) in self._db.execute(query, [engine])]

    def save(self, digest: bytes, identity: bytes, cached: Cached) -> None:
        """A failure leaves any older text in place."""
        self._db.execute(
            "INSERT INTO pictures VALUES (?, ?, ?, ?) ON CONFLICT (identity, digest)"
            " DO UPDATE SET engine = excluded.engine, text = coalesce(excluded.text, text)",
            [identity, digest, cached.engine, cached.text],
        )

    def replace_text(self, identity: bytes, text: str) -> None:
        query = "UPDATE pictures SET text = ? WHERE identity = ? AND text NOT NULL"
        self._db.execute(query, [text, identity])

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
        self._db.execute("DELETE FROM pictures WHERE instr(engine, ?) != 1", [engine])
