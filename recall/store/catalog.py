"""Queries about the files and folders that the index knows, and the state of each."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..support.paths import folded, from_stored
from ..support.skip_reasons import SECRET_CONTENT, UNREAD_PRINT
from .database import UNDER, under
from .schema import NEEDS_EXTRACTION, NEEDS_OCR, NEEDS_RETRY, File, Folder, UnchangedFolder

# The fields of `File` that are not columns of the same name.
_EXPRESSIONS = {
    "version_tags": "marks",
    "digest": "(SELECT digest FROM documents WHERE id = document)",
    "mailbox_mtime_ns": "iif(message, (SELECT iif(pending, NULL, mtime_ns) FROM files AS box"
    " WHERE box.path = files.path AND box.message = 0), NULL)",
}
_FILE_COLUMNS = ", ".join(_EXPRESSIONS.get(name, name) for name in File._fields)
# Queries repeat `pending > 0`, or SQLite would not use the partial index `files_pending`.
_UNEXTRACTED = f"pending > 0 AND pending < {NEEDS_OCR}"


class Counts(NamedTuple):
    """How many files and messages a folder has, and how many of them are in each state."""

    files: int
    messages: int
    name_only: int
    to_read: int
    for_ocr: int


class Catalog:
    """Reads the `files`, `folders` and `unwalked` tables, and reads and sets values in `meta`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def meta(self, key: str) -> float:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return row[0] if row else 0

    def set_meta(self, key: str, value: float) -> None:
        self._db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])

    def file(self, path: str, message: int = 0) -> File | None:
        return next(self._files("path = ? AND message = ?", os.fsencode(path), message), None)

    def messages_in(self, mailbox: str) -> Iterator[File]:
        return self._files("path = ? AND message > 0 ORDER BY message", os.fsencode(mailbox))

    def files_in(self, folder: str) -> Iterator[File]:
        """Without the messages of its mailboxes."""
        inside = "folder = (SELECT id FROM folders WHERE path = ?) AND NOT message"
        return self._files(inside, os.fsencode(folder))

    def files_under(self, path: str) -> Iterator[File]:
        return self._files(UNDER, *under(path))

    def files_of(self, documents: Iterable[int], files: Iterable[int]) -> Iterator[File]:
        """The given files, and every file that has one of their documents or of `documents`."""
        listed = "SELECT value FROM json_each(?)"
        their_documents = f"SELECT document FROM files WHERE id IN ({listed})"
        named = json.dumps(list(files))
        condition = f"document IN ({listed} UNION ALL {their_documents}) OR id IN ({listed})"
        return self._files(condition, json.dumps(list(documents)), named, named)

    def family(self, file: File, limit: int) -> Iterator[File]:
        """The newest other files whose names differ from this one's only by a version or date."""
        others = "family = ? AND document != ? ORDER BY mtime_ns DESC LIMIT ?"
        return self._files(others, file.family, file.document, limit)

    def all_files(self) -> Iterator[File]:
        return self._files("1")

    def newest_files(self, substrings: list[str]) -> Iterator[File]:
        """The files with every substring in their path. Those with all in their name come first."""
        name = "substr(folded, length(rtrim(folded, replace(folded, '/', ''))))"
        in_path = " AND ".join(["NOT message", *["instr(folded, ?)"] * len(substrings)])
        in_name = in_path.replace("folded", name)
        order = f"ORDER BY {in_name} AND 1 DESC, mtime_ns DESC"
        return self._files(f"{in_path} {order}", *substrings, *substrings)

    def newest_among(self, files: Iterable[int]) -> Iterator[File]:
        among = "id IN (SELECT value FROM json_each(?)) ORDER BY mtime_ns DESC, path DESC"
        return self._files(among, json.dumps(list(files)))

    def files_with_name_or_size(self, name: str, size: int) -> Iterator[File]:
        """Those that have both come first."""
        ending = f"/{folded(name)}"
        named = f"substr(folded, -{len(ending)}) = ?1"
        return self._files(
            f"({named} OR size = ?2) AND NOT message ORDER BY {named} AND size = ?2 DESC",
            ending,
            size,
        )

    def pending_files(self) -> Iterator[File]:
        """The files to extract, in order: the newest first, and retries last."""
        return self._files(f"{_UNEXTRACTED} ORDER BY pending, mtime_ns DESC")

    def files_for_ocr(self) -> Iterator[File]:
        """Scans first, then picture files, then typed documents that have pictures in them."""
        scans = "(SELECT scans > 0 FROM documents WHERE id = document)"
        order = f"ocr_failures, {scans} IS NOT 1, reason = '', mtime_ns DESC"
        return self._files(f"pending > 0 AND pending = {NEEDS_OCR} ORDER BY {order}")

    def count_files(self) -> int:
        """A mailbox counts as one."""
        [(rows,)] = self._db.execute("SELECT count(*) FROM files")
        return int(rows) - self.count_messages()

    def count_messages(self) -> int:
        """Those in mailboxes."""
        return int(self._db.execute("SELECT count(*) FROM files WHERE message > 0").fetchone()[0])

    def count_pending(self, state: int) -> int:
        query = "SELECT count(*) FROM files WHERE pending > 0 AND pending = ?"
        return int(self._db.execute(query, [state]).fetchone()[0])

    def count_under(self, path: str) -> Counts:
        tests = "NOT message", "message > 0", "reason != ''", f"pending = {NEEDS_EXTRACTION}"
        sums = ", ".join(f"count(nullif({test}, 0))" for test in (*tests, f"pending = {NEEDS_OCR}"))
        query = f"SELECT {sums} FROM files WHERE {UNDER} AND reason != ?"
        return Counts._make(self._db.execute(query, [*under(path), SECRET_CONTENT]).fetchone())

    def count_reasons(self) -> dict[str, int]:
        """How many files have no text, for each reason."""
        query = "SELECT reason, count(*) FROM files WHERE reason != '' GROUP BY 1 ORDER BY 2 DESC"
        return dict(self._db.execute(query))

    def files_with_reason(self, reason: str) -> Iterator[File]:
        return self._files("reason = ? ORDER BY path", reason)

    def files_with_outdated_text(self) -> Iterator[File]:
        """The files that keep their earlier text, because the last extraction failed."""
        return self._files(f"pending > 0 AND pending = {NEEDS_RETRY} AND reason = '' ORDER BY path")

    def shared_sizes_and_times(self) -> set[tuple[int, int]]:
        """The pairs of size and time that files with different contents have in common."""
        shared = "GROUP BY 1, 2 HAVING min(ifnull(document, 0)) != max(ifnull(document, 0))"
        return set(self._db.execute(f"SELECT size, mtime_ns FROM files WHERE NOT message {shared}"))

    def files_with_gaps(self) -> Iterator[File]:
        return self._files("document IN (SELECT id FROM documents WHERE gaps != '[]')")

    def files_with_unread_print(self) -> Iterator[File]:
        condition = "document IN (SELECT id FROM documents WHERE instr(detail || gaps, ?))"
        return self._files(condition, UNREAD_PRINT)

    def folder(self, path: str) -> Folder | None:
        return next(self._folders("path = ?", os.fsencode(path)), None)

    def folders_under(self, path: str) -> Iterator[Folder]:
        return self._folders(UNDER, *under(path))

    def all_folders(self) -> Iterator[Folder]:
        return self._folders("1")

    def folders_with_omissions(self) -> Iterator[Folder]:
        return self._folders("omitted != '[]' ORDER BY path")

    def unchanged_folders(self) -> dict[str, UnchangedFolder]:
        """The folders that have a hash, by path."""
        query = f"SELECT folder FROM files WHERE {_UNEXTRACTED} AND NOT message"
        unextracted = Counter(folder for (folder,) in self._db.execute(query))
        rows = self._db.execute(
            "SELECT id, path, signature, subfolders, omitted,"
            " (SELECT count(*) FROM files WHERE folder = folders.id) FROM folders"
            " WHERE signature NOT NULL"
        )
        query = "SELECT folder, count(*) FROM files WHERE message > 0 GROUP BY +folder"
        messages = Counter(dict(self._db.execute(query)))
        return {
            os.fsdecode(path): UnchangedFolder._make(
                [*columns, count - messages[folder_id], unextracted[folder_id]]
            )
            for folder_id, path, *columns, count in rows
        }

    def unwalked(self) -> list[str]:
        """The folders that a walk had still to list when its time ran out."""
        return [os.fsdecode(path) for (path,) in self._db.execute("SELECT path FROM unwalked")]

    def _files(self, condition: str, *values: Any) -> Iterator[File]:
        rows = self._db.execute(f"SELECT {_FILE_COLUMNS} FROM files WHERE {condition}", values)
        for file_id, path, target, *rest in rows:
            paths = os.fsdecode(path), os.fsdecode(target) if target else ""
            yield File._make([file_id, *paths, *rest])

    def _folders(self, condition: str, *values: Any) -> Iterator[Folder]:
        query = f"SELECT path, label, subfolders, omitted FROM folders WHERE {condition}"
        for path, label, subfolders, omitted in self._db.execute(query, values):
            left_out = [(from_stored(name), why) for name, why in json.loads(omitted)]
            inside = list(map(from_stored, json.loads(subfolders)))
            yield Folder(os.fsdecode(path), label, inside, left_out)
