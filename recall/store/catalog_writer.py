"""Changes the index's records of files and folders."""

import json
import os
import sqlite3
from collections.abc import Iterable
from typing import Any

from ..support.paths import display_path, folded, to_stored
from ..text.document_date import ContentDates, file_dates
from ..text.near_duplicates import parse_file_name
from ..text.tokenizer import name_terms
from .catalog import Catalog
from .database import UNDER, under
from .schema import NEEDS_EXTRACTION, UNLOCKED, Entry, File, Folder

_NO_FAILURES = "ocr_failures = 0, read_failure = '', read_failures = 0"

# What a password gave cannot be extracted again.
_STOP_REUSING = f"UPDATE documents SET recipe = NULL WHERE recipe != '{UNLOCKED}' AND"


class CatalogWriter:
    """The changes that go with `Catalog`'s queries. Call every method inside a transaction."""

    def __init__(self, db: sqlite3.Connection, catalog: Catalog) -> None:
        self._db, self._catalog = db, catalog

    def set_unwalked(self, paths: Iterable[str]) -> None:
        self._db.execute("DELETE FROM unwalked")
        rows = [[os.fsencode(path)] for path in set(paths)]
        self._db.executemany("INSERT INTO unwalked VALUES (?)", rows)

    def save_folder(self, folder: Folder, entries: Iterable[Entry]) -> None:
        """Record a folder, and those of its files that are new or changed."""
        known = self._catalog.folder(folder.path)
        subfolders = json.dumps(list(map(to_stored, folder.subfolders)))
        omitted = json.dumps([(to_stored(name), why) for name, why in folder.omitted])
        row = os.fsencode(folder.path), folder.label, subfolders, omitted
        [(folder_id,)] = self._db.execute(
            "INSERT INTO folders VALUES (NULL, ?, ?, ?, ?, NULL) ON CONFLICT (path) DO UPDATE SET"
            " label = excluded.label, subfolders = excluded.subfolders, omitted = excluded.omitted,"
            " signature = NULL RETURNING id",
            row,
        )
        if known and known.label != folder.label:
            self.index_names(known._replace(label=folder.label))
        added = {self._save_file(folder_id, entry): entry.path for entry in entries}
        self._add_names({file: path for file, path in added.items() if file}, folder.label)

    def save_folder_hash(self, path: str, signature: bytes) -> None:
        update = "UPDATE folders SET signature = ? WHERE path = ?"
        self._db.execute(update, [signature, os.fsencode(path)])

    def index_names(self, folder: Folder) -> None:
        """Make the terms of the names of a folder's files again."""
        paths = {file.id: file.path for file in self._catalog.files_in(folder.path)}
        self._db.executemany("DELETE FROM name_terms WHERE rowid = ?", [[file] for file in paths])
        self._add_names(paths, folder.label)

    def save_extraction(self, file: File, dates: ContentDates | None) -> None:
        """Save a file's state after an extraction. Without `dates`, its dates are kept."""
        if dates is not None:
            name = "" if file.message else _name(file.path)
            file = file._replace(**file_dates(name, file.mtime_ns, dates)._asdict())
        self._db.execute(
            "UPDATE files SET size = :size, mtime_ns = :mtime_ns, pending = :pending,"
            " document = :document, reason = :reason, detail = :detail,"
            " ocr_failures = :ocr_failures, ocr_failed_at = :ocr_failed_at, date = :date,"
            " other_date = :other_date, read_failure = :read_failure,"
            " read_failures = :read_failures, read_failed_at = :read_failed_at WHERE id = :id",
            file._asdict(),
        )

    def restamp(self, entries: Iterable[Entry]) -> None:
        """Save the new inode and change time of files whose content is the same."""
        self._db.executemany(
            "UPDATE files SET inode = ?, ctime_ns = ? WHERE path = ? AND message = 0",
            [(entry.inode, entry.ctime_ns, os.fsencode(entry.path)) for entry in entries],
        )

    def update_all_dates(self) -> None:
        """Work out each file's dates and family again, from its name and its stored content."""
        rows = self._db.execute(
            "SELECT files.id, iif(message, x'', path), mtime_ns, dating FROM files"
            " LEFT JOIN documents ON documents.id = document"
        ).fetchall()
        for file_id, path, mtime_ns, packed in rows:
            content_dates = ContentDates.unpack(packed) if packed else ContentDates()
            self._db.execute(
                "UPDATE files SET date = :date, other_date = :other_date, name_date = :name_date,"
                " family = :family, marks = :marks WHERE id = :id",
                _derived_columns(os.fsdecode(path), mtime_ns, content_dates) | {"id": file_id},
            )

    def requeue_under(self, root: str) -> None:
        """Queue every file under `root` to be extracted again. Its old text is used until then.

        A rebuild that is under way is not restarted, or repeated requests might never end it.
        """
        is_stale = "(SELECT recipe IS NULL FROM documents WHERE id = document)"
        query = f"SELECT 1 FROM files WHERE pending = ? AND {is_stale} AND {UNDER}"
        if self._db.execute(query, [NEEDS_EXTRACTION, *under(root)]).fetchone():
            return
        self._db.execute(
            f"{_STOP_REUSING} id IN (SELECT document FROM files WHERE {UNDER})", under(root)
        )
        self._requeue(UNDER, *under(root))

    def requeue_made_by(self, readers: str) -> None:
        made_by = "readers = ? AND recipe NOT NULL"
        self._requeue(f"document IN (SELECT id FROM documents WHERE {made_by})", readers)
        self._db.execute(f"UPDATE documents SET recipe = NULL WHERE {made_by}", [readers])

    def requeue_document(self, document: int) -> None:
        self._requeue("document = ?", document)
        self._db.execute(f"{_STOP_REUSING} id = ?", [document])

    def remove_files(self, files: Iterable[File]) -> None:
        """A mailbox goes with its messages."""
        files = list(files)
        for mailbox in [file for file in files if file.is_mailbox]:
            self.remove_messages(mailbox.path)
        rows = [[file.id] for file in files]
        self._db.executemany("DELETE FROM files WHERE id = ?", rows)
        self._db.executemany("DELETE FROM name_terms WHERE rowid = ?", rows)

    def remove_messages(self, path: str) -> None:
        """Make a plain file of what was a mailbox."""
        self._db.execute("DELETE FROM files WHERE path = ? AND message > 0", [os.fsencode(path)])
        self._db.execute("UPDATE files SET is_mailbox = 0 WHERE path = ?", [os.fsencode(path)])

    def remove_folders(self, folders: Iterable[Folder]) -> None:
        """A folder that still has a file in the index is kept."""
        self._db.executemany(
            "DELETE FROM folders WHERE path = ?"
            " AND NOT EXISTS (SELECT 1 FROM files WHERE folder = folders.id)",
            [[os.fsencode(folder.path)] for folder in folders],
        )

    def _requeue(self, condition: str, *values: object) -> None:
        self._db.execute(
            f"UPDATE files SET pending = {NEEDS_EXTRACTION}, {_NO_FAILURES}"
            f" WHERE recipe != '' AND {condition}",
            values,
        )

    def _save_file(self, folder_id: int, entry: Entry) -> int | None:
        """Insert or update a file. Returns its id if it is new."""
        row = entry._asdict() | _derived_columns(entry.path, entry.mtime_ns, ContentDates())
        row |= {"path": os.fsencode(entry.path), "target": os.fsencode(entry.target)}
        # A changed file keeps its old text, and that text's date, until it is extracted again.
        updated = self._db.execute(
            "UPDATE files SET target = :target, size = :size, mtime_ns = :mtime_ns,"
            " recipe = :recipe, reason = :reason, detail = :detail, pending = :pending,"
            f" inode = :inode, ctime_ns = :ctime_ns, {_NO_FAILURES}, name_date = :name_date,"
            " document = iif(reason = '', document, NULL) WHERE path = :path AND message = 0",
            row,
        )
        if not updated.rowcount:
            row |= {"folder": folder_id, "folded": folded(entry.path)}
            insert = f"INSERT INTO files ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
            return self._db.execute(insert, list(row.values())).lastrowid
        if entry.reason:
            self.remove_messages(entry.path)
            self._db.execute(
                "UPDATE files SET document = NULL, date = :date, other_date = :other_date"
                " WHERE path = :path",
                row,
            )
        return None

    def _add_names(self, paths: dict[int, str], label: str) -> None:
        label_terms = name_terms(label) if paths else ""
        rows = [(file, name_terms(_name(paths[file])), label_terms) for file in sorted(paths)]
        self._db.executemany("INSERT INTO name_terms (rowid, name, folder) VALUES (?, ?, ?)", rows)


def _derived_columns(path: str, mtime_ns: int, content_dates: ContentDates) -> dict[str, Any]:
    """The columns for a file's dates, and for what its name says of its version."""
    dates = file_dates(_name(path), mtime_ns, content_dates)
    name = parse_file_name(display_path(path))
    return dates._asdict() | {"family": name.family, "marks": name.version_tags}


def _name(path: str) -> str:
    return display_path(os.path.basename(path))
