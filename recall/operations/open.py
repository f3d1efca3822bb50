"""Gives part of a document: from an offset, from a place such as a page, or where words match."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from typing import NamedTuple

from ..errors import BadArgument
from ..profile import Profile
from ..results import OpenResult, OutlineEntry
from ..support.paths import display_path
from ..support.wording import add_note, listed, plural, shortened
from ..text.normalisation import fold
from ..text.passages import Passage
from ..text.snippets import snippet
from .find import best_passages
from .live_text import Text, current_text, offline_text
from .outline import outline_of

# Hermes cuts a result of over 38,000 characters down to a preview, and JSON doubles some.
MOST_CHARS = 34_000
_MAX_OUTLINE_CHARS = 16_000
_ESCAPED = re.compile(r'["\\\n\t]')
_NUMBERED = re.compile(r"(?:(?P<section>.*), )?(?P<unit>line|row|paragraph) (?P<number>\d{1,9})")
_TIME = re.compile(r"\d{1,3}(:\d\d){1,2}")


class Selection(NamedTuple):
    """The part of a document that a caller asks for, as the arguments of `recall_open`."""

    offset: int
    max_chars: int
    where: str
    find: str
    outline: bool = False
    also: tuple[str, ...] = ()


class Excerpt(NamedTuple):
    """The part of a text that was selected, and where it lies."""

    text: str
    start: int
    end: int | None = None  # where the next page of text begins; None for matches
    where: str = ""
    note: str = ""
    printed_page: str = ""


def open_document(profile: Profile, typed_path: str, selection: Selection) -> OpenResult:
    if selection.outline and (offline := offline_text(profile, typed_path)):
        result = part_of(*offline, selection._replace(where="", find="", offset=0))
        add_note(result, "The file is offline. This is its outline as last indexed.")
        return result
    return part_of(*current_text(profile, typed_path, selection.where), selection)


def part_of(path: str, text: Text, selection: Selection) -> OpenResult:
    """The result of `recall_open` for a text that has been read."""
    offset, where, find = selection.offset, selection.where, selection.find
    if offset > text.characters:
        raise BadArgument(f"offset {offset} is past the end: the text has {text.characters}.")
    if where and not offset:
        offset = offset_of(text, where)
    rest = dropwhile(lambda passage: passage.start + len(passage.text) <= offset, text.passages())
    size = min(selection.max_chars, MOST_CHARS)
    if selection.outline:
        outline, note = _outline(rest, min(size, _MAX_OUTLINE_CHARS))
        excerpt = Excerpt("", offset, note=note)
    elif find:
        excerpt = _matching(rest, find, selection.also, size, offset)
    else:
        excerpt = _from_offset(rest, offset, size)
    result = result_for(path, excerpt, text.characters)
    if selection.outline:
        result["outline"] = outline
    if excerpt.printed_page:
        result["printed_page"] = excerpt.printed_page
    if pages := text.pages:
        result["pages"] = pages
    gaps = f"Not read: {listed(text.gaps)}." if text.gaps else ""
    add_note(result, shortened(f"{excerpt.note} {gaps}".strip(), 2500))
    return result


def result_for(path: str, excerpt: Excerpt, chars_total: int) -> OpenResult:
    """The fields that every result of `recall_open` has."""
    is_truncated = excerpt.end is not None and excerpt.end < chars_total
    return OpenResult(
        path=display_path(path),
        text=excerpt.text,
        offset=excerpt.start,
        returned=len(excerpt.text),
        chars_total=chars_total,
        truncated=is_truncated,
        next_offset=excerpt.end if is_truncated else None,
        where=excerpt.where,
    )


def _outline(passages: Iterable[Passage], room: int) -> tuple[list[OutlineEntry], str]:
    entries, left_out = outline_of(passages, room)
    if left_out:
        more = plural(left_out, "heading")
        return entries, f"Left out: {more}, the lowest first. `where` starts the outline later."
    return entries, "" if entries else "No headings were found. Use `find`, or read from the start."


def _from_offset(passages: Iterable[Passage], offset: int, size: int) -> Excerpt:
    taken = list(takewhile(lambda p: p.start - len(p.lead) < offset + size, passages))
    if not taken:
        return Excerpt("", offset)
    first = taken[0]
    joined = "".join(passage.lead + passage.text for passage in taken)
    body = _fitted(joined[offset - first.start + len(first.lead) :][:size])
    position = max(offset - first.start, 0)
    note = f"Columns: {columns}." if (columns := first.columns(position)) else ""
    return Excerpt(body, offset, offset + len(body), first.cite(position), note, first.printed_page)


def _matching(
    passages: Iterable[Passage], find: str, also: tuple[str, ...], size: int, offset: int
) -> Excerpt:
    """The passages that match best, as many as fit, in the document's order."""
    ranked, highlights = best_passages(passages, find, also)
    if not ranked:
        scope = "from there on" if offset else "of this document"
        return Excerpt("", offset, note=f"No part {scope} matches: {shortened(find, 200)}.")
    parts: list[Excerpt] = []
    room = size
    for passage in ranked:
        place = passage.cite(snippet(passage.text, highlights, passage.language).position)
        columns = f"Columns: {names}\n" if passage.spans and (names := passage.columns()) else ""
        part = f"[{passage.cite()}]\n{columns}{passage.text.strip()}"
        room -= len(part) + len(_ESCAPED.findall(part)) + 4
        if parts and room < 0:
            break
        parts.append(Excerpt(part[:size], passage.start, None, place, "", passage.printed_page))
    parts.sort(key=lambda part: part.start)
    note = f"{plural(len(ranked), 'passage')} of this document matched"
    note += f"; these are the best {len(parts)}." if len(parts) < len(ranked) else "."
    return parts[0]._replace(text=_fitted("\n\n".join(part.text for part in parts)), note=note)


def _fitted(body: str) -> str:
    """The text, cut so that it is within the limit once JSON has escaped it."""
    while (over := len(body) + len(_ESCAPED.findall(body)) - MOST_CHARS) > 0:
        body = body[: -(over + 1) // 2]
    return body


def offset_of(text: Text, where: str) -> int:
    """Where a place such as "page 3", "row 120" or "12:30" begins in the text."""
    wanted = _normalised(where)
    if _TIME.fullmatch(wanted):
        moments = [p for p in text.passages() if _TIME.fullmatch(p.where)]
        earlier = [p for p in moments if _seconds(p.where) <= _seconds(wanted)] or moments[:1]
        if earlier:
            return next(p.start for p in earlier if p.where == earlier[-1].where)
    if (offset := next(_offsets_of(text, wanted), None)) is not None:
        return offset
    first, *others = dict.fromkeys(passage.cite() for passage in text.passages())
    span = f"run from “{first}” to “{others[-1]}”" if others else f"begin at “{first}”"
    raise BadArgument(
        f"This document has no text at “{shortened(where, 200)}”; its places {span}. "
        "Give a place as a search result does, or use `find`."
    )


def _offsets_of(text: Text, wanted: str) -> Iterator[int]:
    numbered = _NUMBERED.fullmatch(wanted)
    for passage in text.passages():
        section = _normalised(passage.where)
        names = _normalised(passage.cite()), section, section.partition(" ")[2] or None
        if wanted in names or section.startswith(f"{wanted}, "):
            yield passage.start
        elif (
            numbered and passage.unit == numbered["unit"] and numbered["section"] in (None, section)
        ):
            lines = passage.text.rstrip("\n").split("\n")
            if 0 <= (skipped := int(numbered["number"]) - passage.number) < len(lines):
                yield passage.start + sum(len(line) + 1 for line in lines[:skipped])


def _normalised(place: str) -> str:
    return " ".join(re.sub(r"\w+", lambda word: fold(word[0]), place).split())


def _seconds(time: str) -> int:
    return sum(int(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
