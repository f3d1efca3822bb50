"""Which passages and names hold a phrase, and how prominently?

A phrase is terms joined by spaces, with a final `*` for a prefix. It reaches FTS5 as one quoted
string, so nothing that a user types is ever query syntax.
"""

import json
import math
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .schema import PASSAGE_BITS

_HEADING_WEIGHT = 1.0


@dataclass(frozen=True, slots=True)
class Filter:
    """Which files a search may return."""

    path: str = ""  # a substring of the folded path
    extensions: tuple[str, ...] = ()  # folded, without the dot
    from_ns: int | None = None
    until_ns: int | None = None


class NameMatch(NamedTuple):
    file: int
    document: int | None


class Postings:
    def __init__(self, db: sqlite3.Connection, passages: int, only: Filter) -> None:
        self._db = db
        self.passages = passages
        self.allowed_files: set[int] | None = None
        self._only_passages = ""
        if only != Filter():
            self._apply(only)

    def count(self, phrase: str) -> int:
        """How many passages hold the phrase, whatever the filter."""
        query = "SELECT count(*) FROM passage_terms WHERE passage_terms MATCH ?"
        return int(self._db.execute(query, [_quoted(phrase)]).fetchone()[0])

    def strengths(
        self,
        phrase: str,
        count: int,
        among: tuple[Collection[int], Collection[int]] | None = None,
    ) -> dict[int, float]:
        """BM25 without its rarity factor: about 1 for one mention in a passage of usual length.

        `count` is the phrase's `count`. `among` keeps to some passages and whole documents.
        """
        condition, values = self._only_passages, []
        if among is not None:
            listed = "IN (SELECT value FROM json_each(?))"
            # The plus keeps SQLite from running the whole match once for each listed row.
            condition = f"AND (+rowid {listed} OR rowid >> {PASSAGE_BITS} {listed})"
            values = [json.dumps(list(ids)) for ids in among]
        # FTS5's own rarity is nil for a word in half the passages, which in a small index is
        # every word. It is divided out here, and ranking applies its own.
        rarity = math.log((max(self.passages - count, 0) + 0.5) / (count + 0.5))
        rows = self._db.execute(
            f"SELECT rowid, bm25(passage_terms, {_HEADING_WEIGHT}, 1) * ? FROM passage_terms"
            f" WHERE passage_terms MATCH ? {condition}",
            [-1 / (rarity if rarity > 0 else 1e-6), _quoted(phrase), *values],
        )
        return dict(rows)

    def names(self, phrase: str, column: str) -> list[NameMatch]:
        """The files with the phrase in their `name` or their `folder`, whatever the filter."""
        rows = self._db.execute(
            "SELECT id, document FROM files"
            " WHERE id IN (SELECT rowid FROM name_terms WHERE name_terms MATCH ?)",
            [f"{column}: {_quoted(phrase)}"],
        )
        return [NameMatch(*row) for row in rows]

    def _apply(self, only: Filter) -> None:
        conditions, values = zip(*_conditions(only), strict=True)
        query = f"SELECT id, document FROM files WHERE {' AND '.join(conditions)}"
        rows = self._db.execute(query, [value for group in values for value in group]).fetchall()
        self.allowed_files = {file for file, _ in rows}
        self._db.execute("CREATE TEMP TABLE IF NOT EXISTS allowed (document INTEGER PRIMARY KEY)")
        self._db.execute("DELETE FROM allowed")
        documents = json.dumps(sorted({document for _, document in rows if document}))
        self._db.execute("INSERT INTO allowed SELECT value FROM json_each(?)", [documents])
        self._only_passages = f"AND rowid >> {PASSAGE_BITS} IN allowed"


def _conditions(only: Filter) -> Iterator[tuple[str, list[object]]]:
    if only.path:
        yield "instr(folded, ?)", [only.path]
    if only.extensions:
        ends_with_one = "(SELECT 1 FROM json_each(?) WHERE substr(folded, -length(value)) = value)"
        yield f"EXISTS {ends_with_one}", [json.dumps([f".{each}" for each in only.extensions])]
    # As floats, because a far date overflows an integer of nanoseconds.
    if only.from_ns is not None:
        yield "mtime_ns >= ?", [float(only.from_ns)]
    if only.until_ns is not None:
        yield "mtime_ns < ?", [float(only.until_ns)]


def _quoted(phrase: str) -> str:
    text = phrase.removesuffix("*").replace('"', "")
    return f'"{text}"*' if phrase.endswith("*") else f'"{text}"'
