"""Writes and parses the agent's notes, each of which is one bullet on a page.

    - 2026-03-14: The rent is 950. ([lease.pdf, page 2](file:///…)) <!-- recall 1a2b3c4d … -->

The comment holds a checksum of the text, which shows whether the person has edited the note, and
then the fingerprint of any cited passage.
"""

import json
import re
import unicodedata
import zlib
from pathlib import Path
from typing import NamedTuple

from ..text.passages import printable
from .escaping import unescaped

_NOTE = re.compile(
    r"[-*+] (?P<day>\d{4}-\d\d-\d\d): (?P<text>.*?)"
    r"(?: \(\[(?P<label>[^][]*)\]\((?P<uri>file:[^\s()]*)\)\))?"
    r" <!-- recall (?P<check>[0-9a-f]{8})(?: (?P<fingerprint>[0-9a-f.]+))? -->"
    r"(?P<tail> .*)?"
)
DATED_BULLET = r"- \d{4}-\d\d-\d\d: "
_MAX_LINE = 8000
_NOT_IN_A_LABEL = re.compile(r"(?:[][<>`\\\s]|%%)+")
_NOTE_AFFIXES = re.compile(r"^\s*(?:[-*+] +)?(?:\d{4}-\d\d-\d\d: )?| \(source: .*\)\s*$")


class Note(NamedTuple):
    """A dated note by the agent, with the source that it cites."""

    day: str
    text: str
    source: str = ""  # the cited file's path
    place: str = ""
    fingerprint: str = ""
    is_edited: bool = False
    tail: str = ""  # what the person put after it, such as a tag or a block's id
    page_mtime_ns: int = 0  # when its page was last saved, if that is known

    @classmethod
    def unpack(cls, packed: str) -> "Note":
        return cls(*json.loads(packed))

    def line(self) -> str:
        """The bullet as it is written on the page."""
        link = ""
        if self.source:
            parts = Path(self.source).name.replace(",", " "), self.place
            label = ", ".join(_NOT_IN_A_LABEL.sub(" ", printable(part)) for part in parts if part)
            link = f" ([{label}]({Path(self.source).as_uri()}))"
        metadata = " ".join(filter(None, [_checksum(self.text), self.fingerprint]))
        return f"- {self.day}: {self.text}{link} <!-- recall {metadata} -->{self.tail}"

    def display_line(self) -> str:
        """The bullet as it is indexed and shown: without the comment, with the source's path."""
        source = ", ".join(filter(None, [" ".join(self.source.splitlines()), self.place]))
        return f"- {self.day}: {self.text}" + (f" (source: {source})" if source else "") + self.tail


def note_in(line: str) -> Note | None:
    """The note on this line of a page, or None if the line is not one of the agent's bullets."""
    is_marked = "<!-- recall " in line and len(line) < _MAX_LINE
    if not (found := is_marked and _NOTE.fullmatch(line.strip())):
        return None
    source, place = "", (found["label"] or "").partition(", ")[2]
    if found["uri"]:
        from urllib.request import url2pathname  # slow to import

        source = url2pathname(re.sub("^file:(//(?=/))?", "", found["uri"]))
    is_edited = found["check"] != _checksum(found["text"])
    fingerprint, tail = found["fingerprint"] or "", found["tail"] or ""
    return Note(found["day"], found["text"], source, place, fingerprint, is_edited, tail)


def note_key(text: str) -> str:
    """The key by which notes are compared. It ignores case, spacing and a final full stop."""
    folded = unicodedata.normalize("NFKC", unescaped(text)).casefold().replace("’", "'")
    return " ".join(folded.split()).rstrip(".!。")


def note_keys(line: str) -> set[str]:
    """The keys that a line may have. A quoted note may or may not include its date and source."""
    if note := note_in(line):
        return {note_key(note.text)}
    return {note_key(re.sub(r"^\s*[-*+] +", "", line)), note_key(_NOTE_AFFIXES.sub("", line))}


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"
