"""Stores the guess for each file whose date may have its day or its month first."""

import sqlite3
from typing import NamedTuple

from ..text.dates import Order


class Guess(NamedTuple):
    """A file whose date has two interpretations."""

    file: int
    mtime_ns: int
    date: str
    other_date: str
    day_first: str  # the one of those two that has the day first
    has_dollars: bool
    likeness: bytes  # a packed `NearDuplicateKey`


class DateGuesses:
    """Swaps `date` and `other_date` in `files`. Triggers note the folders in `unsettled`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def unsettled_folders(self) -> list[int]:
        return [folder for (folder,) in self._db.execute("SELECT folder FROM unsettled")]

    def unsettle_all(self) -> None:
        self._db.execute("INSERT OR IGNORE INTO unsettled SELECT id FROM folders")

    def in_folder(self, folder: int) -> list[Guess]:
        # `dating` is a packed `ContentDates`. If the date is not from there, it is from the name.
        in_text = "json_extract(dating, '$[1][0]')"
        rows = self._db.execute(
            "SELECT files.id, mtime_ns, date, other_date,"
            f" iif({in_text} IN (date, other_date), {in_text}, name_date),"
            " json_extract(dating, '$[4]') IS 1, ifnull(likeness, x'')"
            " FROM files LEFT JOIN documents ON documents.id = document"
            " WHERE folder = ? AND other_date != ''",
            [folder],
        )
        return list(map(Guess._make, rows))

    def orders_in(self, folder: int) -> list[tuple[Order, bool, bytes]]:
        """The order, `has_dollars` and likeness of each document there that shows its order."""
        return self._db.execute(
            "SELECT json_extract(dating, '$[3]') AS shown, json_extract(dating, '$[4]'), likeness"
            " FROM documents WHERE shown != ''"
            " AND id IN (SELECT document FROM files WHERE folder = ?)",
            [folder],
        ).fetchall()

    def settle(self, folder: int, swapped: list[int]) -> None:
        """Give these files their other date, and mark the folder as done."""
        update = "UPDATE files SET date = other_date, other_date = date WHERE id = ?"
        self._db.executemany(update, [[file] for file in swapped])
        self._db.execute("DELETE FROM unsettled WHERE folder = ?", [folder])
