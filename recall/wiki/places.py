"""Finds the heading or block that a link names in a page's text."""

import re
from typing import NamedTuple

from ...extractors.common.markdown_blocks import ParsedMarkdown, parse_markdown
from ..text.normalisation import normalised
from .links import heading_key

# An id ends a line. It needs a space before it, unless it follows an embed or a link.
BLOCK_ID = re.compile(r"(?:(?<!\S)|(?<=\]\])|\]\([^()\n]*\))(\^[A-Za-z0-9-]+)[ \t]*$", re.MULTILINE)
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d+[.)]) ")
# A heading, a rule, or the label that recall puts before a section.
_BOUNDARY = re.compile(r"#{1,6} |-{3,}$|\[section .*\]$")


class Place(NamedTuple):
    """The offsets of a section or a block."""

    start: int
    end: int


def place_of(text: str, anchor: str) -> Place | None:
    """Where "^block" or "heading#subheading" is in the text, if it is there."""
    lines, parsed = text.split("\n"), parse_markdown(text)
    last = anchor.rpartition("#")[2]
    found = _block(lines, parsed, last) if last.startswith("^") else _section(parsed, anchor)
    if not found:
        return None
    start, end = (sum(len(line) + 1 for line in lines[:number]) for number in found)
    return Place(start, end - 1)


def _section(parsed: ParsedMarkdown, anchor: str) -> tuple[int, int] | None:
    """The range of lines of a heading with its subsections."""
    later = parsed.headings
    for name in anchor.split("#"):
        matching = (
            number
            for form in (normalised, heading_key)
            for number, heading in enumerate(later)
            if form(name) in (form(heading.source), form(heading.title))
        )
        if (number := next(matching, None)) is None:
            return None
        heading, *later = later[number:]
    ends = (each.start for each in later if each.level <= heading.level)
    return heading.start, next(ends, len(parsed.prose_lines))


def _block(lines: list[str], parsed: ParsedMarkdown, anchor: str) -> tuple[int, int] | None:
    """The range of lines of the paragraph or item that ends in the id, or of the block above it."""
    ids = (BLOCK_ID.search(line) if "^" in line else None for line in parsed.prose_lines)
    at = next(
        (n for n, found in enumerate(ids) if found and found[1].lower() == anchor.lower()), -1
    )
    if at < 0:
        return None
    start, end = at, at + 1
    if stands_alone := lines[at].strip().lower() == anchor.lower():
        start = next((n for n in reversed(range(at)) if lines[n].strip()), at)
    if lines[start].strip() in ("```", "~~~"):
        openings = (n for n in reversed(range(start)) if lines[n].startswith(lines[start].strip()))
        return next(openings, start), end
    while start and (stands_alone or not _LIST_ITEM.match(lines[start])):
        if not lines[start - 1].strip() or any(map(_BOUNDARY.match, lines[start - 1 : start + 1])):
            break
        start -= 1
    if not stands_alone and _LIST_ITEM.match(lines[start]):
        while end < len(lines) and _indent(lines[end]) > _indent(lines[start]):
            end += 1
    return start, end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
