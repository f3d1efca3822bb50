"""Reads the inverted index: which passages and file names have a phrase, and how often.

A phrase is terms joined by spaces, with a final `*` for a prefix. It reaches FTS5 as one quoted
string, so nothing that a user types is ever query syntax. Several phrases mean any of them.

Lists of ids come back as one string, which is several times quicker than a row for each.
"""

import json
import sqlite3
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence, Set

from .schema import PASSAGE_BITS

Phrases = Collection[str]

_LAST_CHARACTER = "\U0010ffff"


class Postings:
    """Queries on the full-text tables. Passages and files are returned as ids."""

    _passages = "FROM passage_terms WHERE passage_terms MATCH ?"
    _occurrences = "FROM mentions WHERE 1"
    _names = "FROM name_terms WHERE name_terms MATCH ?"

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def passage_freqs(self, phrases: Phrases) -> dict[str, int]:
        """Return how many passages have each phrase."""
        query = f"SELECT count(*) {self._passages}"
        return {each: self._db.execute(query, [_quoted(each)]).fetchone()[0] for each in phrases}

    def estimate_share(self, phrase: str, matches: int) -> float | None:
        """Estimate the share of passages with a phrase from its first `matches`. None if fewer."""
        last = f"SELECT rowid >> {PASSAGE_BITS} {self._passages} ORDER BY rowid LIMIT 1 OFFSET ?"
        query = f"SELECT sum(passages) FROM documents WHERE id <= ({last})"
        [(passed,)] = self._db.execute(query, [_quoted(phrase), matches - 1])
        return matches / passed if passed else None

    def occurrences(self, phrase: str) -> list[int]:
        """Return a passage's id for each occurrence; only once for a phrase of several terms."""
        if " " in phrase:
            return self.matching([phrase])
        query = f"SELECT group_concat(doc) {self._occurrences} AND term "
        if phrase.endswith("*"):
            return sorted(self._ids(f"{query} BETWEEN ? AND ?", *_range(phrase[:-1])))
        return self._ids(f"{query} = ?", phrase)

    def matching(self, *groups: Phrases) -> list[int]:
        """Return the passages that have a phrase from every group, in rising order."""
        return self._ids(f"SELECT group_concat(rowid) {self._passages}", _all_of(groups))

    def matching_documents(self, phrases: Phrases) -> list[int]:
        query = f"SELECT group_concat(DISTINCT rowid >> {PASSAGE_BITS}) {self._passages}"
        return self._ids(query, _any_of(phrases))

    def first_matching(self, phrases: Phrases, limit: int) -> list[int]:
        some = f"SELECT rowid AS id {self._passages} ORDER BY rowid LIMIT {limit}"
        return self._ids(f"SELECT group_concat(id) FROM ({some})", _any_of(phrases))

    def last_matching(
        self, groups: Sequence[Phrases], limit: int, allowed: Set[int] | None, excluded: Set[int]
    ) -> Iterator[list[int]]:
        """Yield pages of matching passages, the last indexed first. `allowed` None allows all.

        Each page starts at the document before the one in which the previous page ended.
        """
        if allowed is None:
            documents, test, first, end = excluded, "NOT IN", 0, sys.maxsize >> PASSAGE_BITS
        else:
            documents, test = allowed - excluded, "IN"
            first, end = min(documents, default=0), max(documents, default=0) + 1
        query = (
            f"SELECT group_concat(id) FROM (SELECT rowid AS id {self._passages}"
            f" AND rowid >> {PASSAGE_BITS} {test} (SELECT value FROM json_each(?))"
            f" AND rowid >= ? AND rowid < ? ORDER BY rowid DESC LIMIT {limit})"
        )
        values = _all_of(groups), json.dumps(list(documents)), first << PASSAGE_BITS
        while True:
            yield (found := self._ids(query, *values, end << PASSAGE_BITS))
            if len(found) < limit:
                return
            end = min(found) >> PASSAGE_BITS

    def matching_in(
        self, phrases: Phrases, documents: Iterable[int], column: str = ""
    ) -> list[int]:
        """Return these documents' passages that have a phrase, in `column` if one is given."""
        return self._ids(
            "SELECT group_concat(passage_terms.rowid) FROM json_each(?) CROSS JOIN passage_terms"
            f" WHERE passage_terms MATCH ? AND passage_terms.rowid >= value << {PASSAGE_BITS}"
            f" AND passage_terms.rowid < (value + 1) << {PASSAGE_BITS}",
            json.dumps(list(documents)),
            f"{column}: ({_any_of(phrases)})" if column else _any_of(phrases),
        )

    def matching_among(self, phrases: Phrases, unless: Phrases, documents: Set[int]) -> list[int]:
        """Return these documents' passages that have a phrase, and none of `unless` beside it.

        With hundreds of documents, one pass over their range is quicker than `matching_in`.
        """
        first, end = min(documents, default=0), max(documents, default=0) + 1
        found = self._ids(
            f"SELECT group_concat(rowid) {self._passages} AND rowid >= ? AND rowid < ?",
            f"({_any_of(phrases)}) NOT beside: ({_any_of(unless)})",
            first << PASSAGE_BITS,
            end << PASSAGE_BITS,
        )
        return [passage for passage in found if passage >> PASSAGE_BITS in documents]

    def near(self, pairs: Iterable[tuple[str, str]], slop: int) -> list[int]:
        """Return the passages where the two of any pair have at most `slop` words between them."""
        groups = (f"NEAR({_quoted(one)} {_quoted(other)}, {slop})" for one, other in pairs)
        return self._ids(f"SELECT group_concat(rowid) {self._passages}", " OR ".join(groups))

    def matching_files(self, phrases: Phrases, column: str = "{name folder}") -> list[int]:
        """Return the files with a phrase in their `name`, their `folder` or, by default, either."""
        query = f"SELECT group_concat(rowid) {self._names}"
        return self._ids(query, f"{column}: ({_any_of(phrases)})")

    def known_terms(self, terms: Iterable[str]) -> dict[str, int]:
        """Return those that are indexed, with how many passages (or else names) have each."""
        listed = json.dumps(list(set(terms)))
        return self._vocabulary("json_each(?) CROSS JOIN {} WHERE term = value", listed)

    def terms_with_prefix(self, prefix: str) -> dict[str, int]:
        """Return the terms with this prefix, with how many passages (or else names) have each."""
        return self._vocabulary("{} WHERE term BETWEEN ? AND ?", *_range(prefix))

    def _vocabulary(self, source: str, *values: str) -> dict[str, int]:
        freqs: dict[str, int] = {}
        for table in ("name_vocabulary", "vocabulary"):
            freqs.update(self._db.execute(f"SELECT term, doc FROM {source.format(table)}", values))
        return freqs

    def _ids(self, query: str, *values: str | int) -> list[int]:
        listed = self._db.execute(query, values).fetchone()[0]
        return json.loads(f"[{listed}]") if listed else []


class VisiblePostings(Postings):
    """The postings of a `View`. The vocabulary tables include hidden rows, so it counts matches."""

    _passages = f"{Postings._passages} AND rowid >> {PASSAGE_BITS} NOT IN hidden_documents"
    _occurrences = f"FROM mentions WHERE doc >> {PASSAGE_BITS} NOT IN hidden_documents"
    _names = f"{Postings._names} AND +rowid NOT IN hidden_files"

    def _vocabulary(self, source: str, *values: str) -> dict[str, int]:
        freqs: dict[str, int] = {}
        for table, is_visible in (
            ("name_mentions", "doc NOT IN hidden_files"),
            ("mentions", f"doc >> {PASSAGE_BITS} NOT IN hidden_documents"),
        ):
            query = f"SELECT term, count(DISTINCT doc) FROM {source.format(table)} AND {is_visible}"
            freqs.update(self._db.execute(f"{query} GROUP BY term", values))
        return freqs


def _range(prefix: str) -> tuple[str, str]:
    return prefix, prefix + _LAST_CHARACTER


def _all_of(groups: Iterable[Phrases]) -> str:
    return " AND ".join(f"({_any_of(phrases)})" for phrases in groups)


def _any_of(phrases: Phrases) -> str:
    return " OR ".join(map(_quoted, phrases)) or '""'


def _quoted(phrase: str) -> str:
    text = phrase.removesuffix("*").replace('"', "")
    return f'"{text}"*' if phrase.endswith("*") else f'"{text}"'
