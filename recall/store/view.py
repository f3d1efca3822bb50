"""The index as it would be without some of its files.

Temporary views take the names of the tables, so every query leaves the hidden rows out without
knowing of them. They last as long as the connection.
"""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from .database import UNDER, under
from .index import Index
from .list_catalog import ListCatalog
from .postings import VisiblePostings
from .term_writer import totals_of

_HIDING_STATEMENTS = (
    "CREATE TEMP VIEW files AS SELECT * FROM main.files WHERE +id NOT IN hidden_files",
    "CREATE TEMP VIEW documents AS SELECT * FROM main.documents WHERE +id NOT IN hidden_documents",
    "CREATE TEMP TABLE totals (name TEXT PRIMARY KEY, count INTEGER NOT NULL)",
    "CREATE VIRTUAL TABLE temp.name_mentions USING fts5vocab (main, name_terms, instance)",
)
_MAX_CACHED_DOCUMENTS = 100_000

# The languages of each document, by its id and digest. They are stored only with its text.
_languages: dict[tuple[int, bytes], frozenset[str]] = {}


class View(Index):
    """What one requester may see of an index that is open for reading."""

    def __init__(self, index: Index) -> None:
        super().__init__(index._writer)
        self.list_catalog = ListCatalog(self._db)
        self.hidden_documents: set[int] = set()

    def hide(self, files: Collection[int], unused: Collection[int]) -> None:
        """Hide these files, the text that only they have, and unused documents. Call it once."""
        if not (files or unused):
            return
        db = self._db
        for table, ids in (("hidden_files", files), ("hidden_documents", unused)):
            db.execute(f"CREATE TEMP TABLE {table} (id INTEGER PRIMARY KEY)")
            db.execute(f"INSERT INTO {table} SELECT value FROM json_each(?)", [json.dumps([*ids])])
        db.execute(
            "INSERT OR IGNORE INTO hidden_documents SELECT document FROM files AS one"
            " WHERE id IN hidden_files AND document NOT NULL AND NOT EXISTS"
            " (SELECT 1 FROM files WHERE document = one.document AND +id NOT IN hidden_files)"
        )
        self.hidden_documents = {each for (each,) in db.execute("SELECT id FROM hidden_documents")}
        totals = self._visible_totals()
        for statement in _HIDING_STATEMENTS:
            db.execute(statement)
        db.executemany("INSERT INTO temp.totals VALUES (?, ?)", totals.items())
        self.postings = VisiblePostings(db)

    def by_folder(self, top: str) -> Iterator[tuple[str, list[int]]]:
        """For each folder at or under `top`, the path of one of its files and the ids of all."""
        query = f"SELECT min(path), json_group_array(id) FROM files WHERE {UNDER} GROUP BY folder"
        for path, files in self._db.execute(query, under(top)):
            yield os.fsdecode(path), json.loads(files)

    def outside(self, folders: Iterable[str]) -> Iterator[int]:
        """The files that are in none of these folders, without their messages."""
        between, start = "SELECT id FROM files WHERE path >= ? AND path < ? AND NOT message", b""
        for first, end in sorted((first, end) for _, first, end in map(under, folders)):
            yield from (file for (file,) in self._db.execute(between, [start, first]))
            start = max(start, end)
        rest = self._db.execute("SELECT id FROM files WHERE path >= ? AND NOT message", [start])
        yield from (file for (file,) in rest)

    def links_and_those_with(self, reason: str) -> list[int]:
        """The ids of the files that are links, or have no text for this reason."""
        query = "SELECT id FROM files WHERE target != x'' AND NOT message OR reason = ?"
        return [file for (file,) in self._db.execute(query, [reason])]

    def paths_with(self, reason: str, among: list[int] | None) -> list[str]:
        """The paths of the files without text for this reason, optionally `among` some ids."""
        some = "?2 IS NULL" if among is None else "id IN (SELECT value FROM json_each(?2))"
        query = f"SELECT path FROM files WHERE reason = ?1 AND {some} ORDER BY +path"
        rows = self._db.execute(query, [reason, None if among is None else json.dumps(among)])
        return [os.fsdecode(path) for (path,) in rows]

    def unused_documents(self) -> list[int]:
        # Counting takes a fifth of the time of listing, and there are seldom any.
        used = "SELECT count(*) FROM (SELECT DISTINCT document FROM files WHERE document NOT NULL)"
        [(count,)] = self._db.execute(f"SELECT (SELECT count(*) FROM documents) - ({used})")
        return self.documents.unused(reusable_too=True) if count else []

    def _visible_totals(self) -> Counter[str]:
        whole = Counter(dict(self._db.execute("SELECT name, count FROM totals")))
        if 2 * len(self.hidden_documents) > whole["documents"]:
            return self._totals("+id NOT IN hidden_documents")
        return whole - self._totals("id IN hidden_documents")

    def _totals(self, condition: str) -> Counter[str]:
        """What some documents add to the table of totals."""
        if len(_languages) > _MAX_CACHED_DOCUMENTS:
            _languages.clear()
        totals: Counter[str] = Counter()
        rows = self._db.execute(
            "SELECT id, digest, passages, characters FROM documents"
            f" WHERE checksum NOT NULL AND passages AND {condition}"
        )
        for document, digest, passages, characters in rows:
            if (languages := _languages.get((document, digest))) is None:
                languages = frozenset(each.language for each in self.documents.as_stored(document))
                _languages[document, digest] = languages
            totals.update(totals_of(passages, characters, languages))
        return totals
