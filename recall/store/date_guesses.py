"""Stores the guess for each file whose date may have its day, its month or its year first."""

import os
import sqlite3
from typing import NamedTuple

from ..support.paths import display_path
from ..text.dates import Order
from ..text.document_date import ContentDates

# `dating` is a packed `ContentDates`, whose sixth part is the reading with the year first.
_MAY_BE_OPEN = (
    "(other_date != '' OR ifnull(json_extract(dating, '$[5]'), '') != '' OR (name_date != ''"
    " AND CAST(path AS TEXT) GLOB '*[^0-9][0-9][0-9][-.][0-9]*[-.][0-9][0-9]*'))"
)
_FILES = "files LEFT JOIN documents ON documents.id = document WHERE folder = ?"


class Guess(NamedTuple):
    """A file whose date may have several interpretations."""

    file: int
    name: str
    mtime_ns: int
    date: str
    other_date: str
    content: ContentDates
    likeness: bytes  # a packed `NearDuplicateKey`


class DateGuesses:
    """Sets `date` and `other_date` in `files`. Triggers note the folders in `unsettled`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def unsettled_folders(self) -> list[int]:
        return [folder for (folder,) in self._db.execute("SELECT folder FROM unsettled")]

    def unsettle_all(self) -> None:
        self._db.execute("INSERT OR IGNORE INTO unsettled SELECT id FROM folders")

    def in_folder(self, folder: int) -> list[Guess]:
        rows = self._db.execute(
            "SELECT files.id, path, message, mtime_ns, date, other_date, dating,"
            f" ifnull(likeness, x'') FROM {_FILES} AND {_MAY_BE_OPEN}",
            [folder],
        )
        return [
            Guess(
                file,
                "" if message else display_path(os.path.basename(os.fsdecode(path))),
                mtime_ns,
                date,
                other,
                _unpacked(dating),
                likeness,
            )
            for file, path, message, mtime_ns, date, other, dating, likeness in rows
        ]

    def years_in(self, folder: int) -> set[str]:
        """The years of the other files there."""
        query = f"SELECT DISTINCT substr(date, 1, 4) FROM {_FILES} AND NOT {_MAY_BE_OPEN}"
        return {year for (year,) in self._db.execute(query, [folder])}

    def orders_in(self, folder: int) -> list[tuple[Order, bool, bytes]]:
        """The order, `has_dollars` and likeness of each document there that shows its order."""
        return self._db.execute(
            "SELECT json_extract(dating, '$[3]') AS shown, json_extract(dating, '$[4]'), likeness"
            " FROM documents WHERE shown != ''"
            " AND id IN (SELECT document FROM files WHERE folder = ?)",
            [folder],
        ).fetchall()

    def settle(self, folder: int, changed: list[tuple[str, str, int]]) -> None:
        """Store each date and other date for its file, and mark the folder as done."""
        self._db.executemany("UPDATE files SET date = ?, other_date = ? WHERE id = ?", changed)
        self._db.execute("DELETE FROM unsettled WHERE folder = ?", [folder])


def _unpacked(dating: str | None) -> ContentDates:
    return ContentDates.unpack(dating) if dating else ContentDates()
