"""Keeps the rows of a mailbox's messages in step with its listing."""

import os
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

from .schema import NEEDS_EXTRACTION, File


class MessageEntry(NamedTuple):
    """A message as a listing saw it. The fields are columns of `files`."""

    message: int
    message_key: bytes
    message_location: int
    size: int
    mtime_ns: int
    message_checksum: int
    recipe: str  # empty if it is not to be read
    reason: str
    detail: str


class Mailboxes:
    """The rows of `files` that are messages. Call the methods that write inside a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def listing(self, path: str) -> list[tuple[int, bytes, int, int, int, int]]:
        """The fields of a `Listed` for each message of this mailbox."""
        return self._db.execute(
            "SELECT message, message_key, message_location, size, mtime_ns / 1000000000,"
            " message_checksum FROM files WHERE path = ? AND message > 0 ORDER BY message",
            [os.fsencode(path)],
        ).fetchall()

    def save(self, mailbox: File, entries: Iterable[MessageEntry]) -> int:
        """Returns how many messages are gone. One that has only moved keeps its row and text."""
        db, path = self._db, os.fsencode(mailbox.path)
        known: dict[tuple[bytes, bool], deque[tuple[object, ...]]] = defaultdict(deque)
        for key, recipe, *row in db.execute(
            "SELECT message_key, recipe, id, message, message_location, size, message_checksum"
            " FROM files WHERE path = ? AND message > 0 ORDER BY message",
            [path],
        ):
            known[key, bool(recipe)].append((recipe, *row))
        new, changed = [], []
        for entry in entries:
            if not (same := known.get((entry.message_key, bool(entry.recipe)))):
                new.append(entry)
                continue
            recipe, file, *place = same.popleft()
            now = [entry.message, entry.message_location, entry.size, entry.message_checksum]
            if (recipe, place) != (entry.recipe, now):
                changed.append((*now, entry.recipe, file))
        gone = [[row[1]] for rows in known.values() for row in rows]
        db.executemany("DELETE FROM files WHERE id = ?", gone)
        # No two may have one number at any moment, so the new numbers are negative at first.
        db.executemany(
            "UPDATE files SET message = -?1, message_location = ?2, size = ?3,"
            f" message_checksum = ?4, pending = iif(recipe = ?5, pending, {NEEDS_EXTRACTION}),"
            " recipe = ?5 WHERE id = ?6",
            changed,
        )
        db.execute("UPDATE files SET message = -message WHERE path = ? AND message < 0", [path])
        self._add(mailbox, new)
        db.execute("UPDATE files SET is_mailbox = 1 WHERE id = ?", [mailbox.id])
        target = os.fsencode(mailbox.target)
        db.execute("UPDATE files SET target = ?1 WHERE path = ?2 AND target != ?1", [target, path])
        return len(gone)

    def list_again(self, message: File) -> None:
        """Queue the mailbox of a message that was not where its row says."""
        self._db.execute("UPDATE files SET message_checksum = 0 WHERE id = ?", [message.id])
        self._requeue("path = ? AND message = 0", os.fsencode(message.path))

    def list_all_again(self) -> None:
        self._requeue("is_mailbox")

    def drop_whole_texts(self) -> None:
        """A mailbox that was indexed as one document keeps it until its messages have been read."""
        self._db.execute(
            "UPDATE files AS box SET document = NULL, date = '', other_date = ''"
            " WHERE path IN (SELECT path FROM files WHERE message > 0) AND message = 0"
            " AND document NOT NULL AND NOT EXISTS"
            f" (SELECT 1 FROM files WHERE path = box.path AND pending = {NEEDS_EXTRACTION})"
        )

    def _requeue(self, condition: str, *values: object) -> None:
        self._db.execute(f"UPDATE files SET pending = {NEEDS_EXTRACTION} WHERE {condition}", values)

    def _add(self, mailbox: File, entries: list[MessageEntry]) -> None:
        # A message has no name, so nothing that a name gives: no date, no family and no tags.
        self._db.executemany(
            f"INSERT INTO files ({', '.join(MessageEntry._fields)}, pending, folder, path, folded,"
            " target, date, other_date, name_date, family, marks)"
            f" SELECT {'?, ' * len(MessageEntry._fields)} ?, folder, path, folded,"
            " target, '', '', '', '', '' FROM files WHERE id = ?",
            ((*entry, NEEDS_EXTRACTION * bool(entry.recipe), mailbox.id) for entry in entries),
        )
