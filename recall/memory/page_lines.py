"""Sets out a page of memory for a person to read: each line, with where it came from."""

import re
from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

from ..notes.page_store import PAST_HEADING
from ..privacy.masking.mask import mask
from ..support.paths import display_path
from ..wiki.bullets import note_in
from ..wiki.escaping import unescaped
from .claims import claim_in, digest, is_heading
from .entries import is_struck, lines_in

_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)]) +")


class PageLine(NamedTuple):
    """A claim, a note, or something that the person typed."""

    id: str  # the line's digest
    text: str
    origin: Literal["turn", "tool", "note", "typed"]
    heading: str
    is_past: bool
    day: str = ""
    until: str = ""
    citations: tuple[tuple[str, str], ...] = ()
    replaced_by: tuple[str, str] | None = None
    source: str = ""  # the document that a note cites
    place: str = ""


def page_lines(page: str, written: Set[str]) -> Iterator[PageLine]:
    """`written` has the digests of the lines that dreams wrote."""
    heading, lines = "", filter(None, lines_in(mask(display_path(page))))
    for number, line in enumerate(lines):
        if is_heading(line):
            is_title = number == 0 and line.startswith("# ")
            heading = "" if is_title else line
        elif line.strip("-*_+ "):
            yield _page_line(line, heading, written)


def _page_line(line: str, heading: str, written: Set[str]) -> PageLine:
    is_past = heading == PAST_HEADING or is_struck(line)
    typed = PageLine(digest(line), _MARKER.sub("", line), "typed", heading.lstrip("# "), is_past)
    if note := note_in(line):
        return typed._replace(
            text=unescaped(note.text),
            origin="typed" if note.is_edited else "note",
            day=note.day,
            source=note.source,
            place=note.place,
        )
    if not (claim := claim_in(line)):
        return typed
    return typed._replace(
        text=unescaped(claim.fact),
        origin="typed" if typed.id not in written else "tool" if claim.cites_a_tool else "turn",
        is_past=is_past or not claim.is_current,
        day=claim.since,
        until=claim.until,
        citations=tuple(claim.citations),
        replaced_by=claim.replaced_by,
    )
