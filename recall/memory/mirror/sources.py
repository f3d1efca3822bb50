"""Reads MEMORY.md, USER.md and the holographic provider's facts, as the texts of notes."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from time import sleep, time
from typing import NamedTuple
from urllib.parse import quote

from ...errors import BadArgument, Busy
from ...privacy.masking.mask import mask
from ...support.wording import local_time
from ...text.passages import printable, split_text
from ...wiki.escaping import escaped_outside_code
from ..turns.keep_out import kept_out_by
from .folder import FACTS_FOLDER, FOLDER

FILES = "MEMORY.md", "USER.md"
FACTS = "holographic"
_CATEGORIES = {"user_pref": "preferences", "project": "projects", "tool": "tools"}
_DELIMITER = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)
_MAX_FILE_BYTES = 1_000_000
# Hermes's own limit for a whole file. A longer entry is a pasted document, and is cut into pieces.
_MAX_ENTRY_CHARS, _PIECE_CHARS = 2200, 600
SETTLE_SECONDS = 0.2  # an editor may empty a file before it writes it


class Entry(NamedTuple):
    text: str  # on one line, masked and escaped
    day: str
    page: str


class Source(NamedTuple):
    """All that one of Hermes's stores holds now."""

    name: str
    entries: list[Entry]
    distrusted: int = 0  # the entries left out, which Hermes would not use either


def file_path(home: Path, name: str) -> Path:
    return home / "memories" / name


def stamp_of(path: Path) -> str:
    """Text that changes whenever the file does. Empty if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def read_file(path: Path, is_blocked: Callable[[str], bool]) -> Source:
    """The entries of MEMORY.md or USER.md. They have no dates, so each gets the file's."""
    try:
        stamp, status = stamp_of(path), path.stat()
        if status.st_size > _MAX_FILE_BYTES or not path.is_file():
            raise BadArgument(f"{path} is not a file of at most 1 MB.")
        data = path.read_bytes()
    except OSError as error:
        raise BadArgument(f"{path} cannot be read: {error.strerror}.") from error
    if abs(time() - status.st_mtime) < SETTLE_SECONDS:
        sleep(SETTLE_SECONDS)
    if stamp_of(path) != stamp:
        raise Busy(f"{path} is being changed. Try again.")
    day = local_time(min(status.st_mtime, time())).partition(" ")[0]
    written = list(filter(None, map(str.strip, _DELIMITER.split(_decoded(path, data)))))
    trusted = [entry for entry in written if not is_blocked(entry)]
    entries = [Entry(t, day, f"{FOLDER}/{path.stem}") for each in trusted for t in _texts(each)]
    return Source(path.name, entries, len(written) - len(trusted))


def read_facts(database: Path, least_trust: float) -> Source:
    """The provider's facts, oldest first. A rating moves `updated_at`, so that is no date."""
    query = (
        "SELECT content, category, tags, trust_score >= ?, "
        "coalesce(date(created_at, 'localtime'), date('now', 'localtime')) "
        "FROM facts ORDER BY fact_id"
    )
    # Not `as_uri`, which for a Windows share names a host, and SQLite takes none.
    address = f"file:{quote(bytes(database), safe='')}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            rows = connection.execute(query, [least_trust]).fetchall()
    except sqlite3.Error as error:
        raise BadArgument(f"The facts in {database} cannot be read: {error}.") from error
    entries = [
        Entry(text, day, f"{FACTS_FOLDER}/{_CATEGORIES.get(category, 'general')}")
        for content, category, tags, is_trusted, day in rows
        # The provider can take a person's whole message for a fact.
        if is_trusted and not kept_out_by(str(content))
        for text in _texts(f"{content} (tags: {tags})" if tags else str(content))
    ]
    return Source(FACTS, entries, sum(not row[3] for row in rows))


def _decoded(path: Path, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig", errors="replace" if "\n§".encode() in data else "strict")
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        pass
    from ....extractors.common.decoding import decode  # slow to import
    from ....extractors.model import Unreadable

    try:
        return decode(data)
    except Unreadable as error:
        raise BadArgument(f"{path} is not text.") from error


def _texts(entry: str) -> Iterator[str]:
    """The entry as a note's text, or as several if it is very long."""
    entry = mask(entry)
    for piece in split_text(entry, _PIECE_CHARS) if len(entry) > _MAX_ENTRY_CHARS else [entry]:
        lines = (" ".join(printable(line).split()) for line in piece.splitlines())
        line = re.sub(r"^[-*+] +", "", " ↵ ".join(filter(None, lines)))
        line = escaped_outside_code(line if line == entry else mask(line))
        # Each of these would be read as a part of the note's own form.
        line = line.replace("<!--", "&lt;!--").replace(" (source: ", " (Source: ")
        if line := line.replace("](file:", "] (file:"):
            yield line
