"""Gives part of a document: from an offset, from a place such as a page, or where words match."""

import functools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import BadArgument
from ..profile import Profile
from ..results import OpenResult, OutlineEntry
from ..support.wording import add_note, plural, shortened
from ..text.passages import Passage
from ..text.snippets import HighlightTerms, matched_keys
from .excerpt import MOST_CHARS, Excerpt, result_for
from .exclusions import Exclusions
from .find import best_passages, stored_cosines
from .live_text import Text, current_text, offline_text
from .mailboxes import OFFSETS_PER_MESSAGE
from .matches import matches_excerpt
from .outline import outline_of
from .reading import read
from .threads import add_thread
from .where import Extent, extent_of, first_place, places_summary

_FIND_CHARS = 6000
_MAX_OUTLINE_CHARS = 16_000
_MAX_NOTE_CHARS = 2500


class Selection(NamedTuple):
    """The part of a document that a caller asks for, as the arguments of `recall_open`."""

    offset: int
    max_chars: int | None  # None for the size that suits what is asked
    where: str
    find: str
    outline: bool = False
    also: tuple[str, ...] = ()


def open_document(profile: Profile, typed_path: str, selection: Selection) -> OpenResult:
    if selection.outline and (offline := offline_text(profile, typed_path, selection.where)):
        result = part_of(profile, *offline, selection._replace(where="", find="", offset=0))
        add_note(result, "The file is offline. This is its outline as last indexed.")
        return result
    path, text = current_text(profile, typed_path, place_to_read(selection), selection.find)
    result = part_of(profile, path, text, within(text, selection))
    if not within(text, selection).offset:  # someone who reads on has had it
        add_thread(profile, text.document, result)
    if len(text.messages) == 1:
        start = text.messages[0].number * OFFSETS_PER_MESSAGE
        result["offset"] += start
        if result["next_offset"] is not None:
            result["next_offset"] += start
    return result


def place_to_read(selection: Selection) -> str:
    """The place that reading and OCR begin at. In a mailbox, an offset names a message."""
    message = selection.offset // OFFSETS_PER_MESSAGE
    return f"message {message}" if message else first_place(selection.where)


def within(text: Text, selection: Selection) -> Selection:
    """The selection, for a text that is one message of a mailbox."""
    if not (text.messages and selection.offset >= OFFSETS_PER_MESSAGE):
        return selection
    message, offset = divmod(selection.offset, OFFSETS_PER_MESSAGE)
    return selection._replace(
        offset=offset, where=selection.where if offset else f"message {message}"
    )


def part_of(profile: Profile, path: str, text: Text, selection: Selection) -> OpenResult:
    """The result of `recall_open` for a text that has been read."""
    extent = selected_extent(text, selection)
    if selection.where and extent.stop is None and profile.is_conversation(path):
        extent = extent._replace(stop=_end_of_turn(text, extent.start))
    size = selection.max_chars and min(selection.max_chars, MOST_CHARS)
    outline = None
    if selection.outline:
        outline, note = _outline(list(passages_in(text, extent)), size or _MAX_OUTLINE_CHARS)
        excerpt = Excerpt("", extent.start, note=note)
    elif selection.find:
        ranked, highlights = find_in(profile, path, text, extent, selection)
        excerpt = (
            _matching(text, ranked, highlights, size or _FIND_CHARS)
            if ranked
            else _no_match(extent, selection.find)
        )
    else:
        is_named = bool(selection.where) and (not selection.offset or extent.stop is not None)
        excerpt = read(text, extent.start, extent.stop, size, is_named)
    result = result_for(path, excerpt, text.characters)
    if outline is not None:
        result["outline"] = outline
    if pages := text.pages:
        result["pages"] = pages
    is_range_cut = extent.stop is not None and result["truncated"]
    read_on = "For the rest of the range, give the same `where` with next_offset." * is_range_cut
    notes = filter(None, [extent.note, read_on, excerpt.note, *text.caveats])
    add_note(result, shortened(" ".join(notes), _MAX_NOTE_CHARS))
    return result


def selected_extent(text: Text, selection: Selection) -> Extent:
    """An offset overrides `where`, but one inside a range still ends with it."""
    offset, where = selection.offset, selection.where
    if offset > text.characters:
        raise BadArgument(f"offset {offset} is past the end: the text has {text.characters}.")
    if where and not offset:
        return extent_of(text, where)
    with suppress(BadArgument):
        if where and (stop := extent_of(text, where).stop) and offset < stop:
            return Extent(offset, stop)
    return Extent(offset)


def _end_of_turn(text: Text, start: int) -> int | None:
    """Where the next turn of a transcript begins. No message can pose as its heading."""
    later = (passage for passage in text.passages() if passage.lead and passage.start > start)
    return next((p.start - len(p.lead) for p in later if p.text.startswith("## ")), None)


def passages_in(text: Text, extent: Extent) -> Iterator[Passage]:
    """The passages that the extent touches. Those of a range of rows or lines are cut to it."""
    start, stop, _ = extent
    for passage in text.passages():
        if stop is not None and passage.start >= stop:
            return
        if passage.end <= start:
            continue
        if stop is None or not passage.unit:
            yield passage
        else:
            skipped = max(start - passage.start, 0)
            yield passage._replace(
                start=passage.start + skipped,
                text=passage.text[skipped : stop - passage.start],
                number=passage.number + passage.text.count("\n", 0, skipped),
            )


def find_in(
    profile: Profile, path: str, text: Text, extent: Extent, selection: Selection
) -> tuple[list[Passage], HighlightTerms]:
    """The passages of the extent that match `find`, best first, and what to mark."""
    passages = list(map(Exclusions(selection.find).blanked, passages_in(text, extent)))
    cosines = functools.partial(stored_cosines, profile, text, passages)
    ranked, highlights = best_passages(passages, selection.find, selection.also, path, cosines)
    return [passage for passage in ranked if not passage.text.isspace()], highlights


def _outline(passages: list[Passage], room: int) -> tuple[list[OutlineEntry], str]:
    entries, left_out = outline_of(passages, min(room, _MAX_OUTLINE_CHARS))
    length = f"Its places {places_summary(passages)}."
    if left_out:
        more = plural(left_out, "heading")
        return entries, f"Left out: {more}, the lowest first. `where` starts the outline later."
    if not entries:
        return [], f"No headings were found. {length} Use `find`, or read from the start."
    return entries, length if any(passage.unit == "row" for passage in passages) else ""


def _matching(text: Text, ranked: list[Passage], highlights: HighlightTerms, size: int) -> Excerpt:
    excerpt = matches_excerpt(text.passages(), ranked, highlights, size)
    best = ranked[0]
    if matched_keys(f"{best.context}\n{best.searched}", highlights, best.language):
        return excerpt
    return excerpt._replace(note=f"{excerpt.note} The first has none of the words.")


def _no_match(extent: Extent, find: str) -> Excerpt:
    scope = (
        "of that range" if extent.stop else "from there on" if extent.start else "of this document"
    )
    note = f"No part {scope} matches: {shortened(find, 200)}."
    return Excerpt("", extent.start, note=note)
