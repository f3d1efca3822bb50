"""Lists a document's headings, sheets, slides and attachments, from its stored passages."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ..results import OutlineEntry
from ..support.wording import shortened
from ..text.passages import Passage

_MAX_TITLE_CHARS = 120
_ATTACHMENT = re.compile(r"(?:^|, )attachment (.+?\.\w{1,8}(?: \(\d+\))?|[^,]+)(?=, |$)")
_PLACE = re.compile(
    r"(?:^|, )(section .*|slide \d+|sheet .*?|cell \d+)(, (?:notes|comments|drawings|output))?$"
)


def outline_of(passages: Iterable[Passage], room: int) -> tuple[list[OutlineEntry], int]:
    """The entries that fit in `room` characters, and how many do not. The deepest go first."""
    entries = list(_entries(passages))
    sizes = [len(json.dumps(entry, ensure_ascii=False)) + 2 for entry in entries]
    by_level = Counter[int]()
    for entry, size in zip(entries, sizes, strict=True):
        by_level[entry["level"]] += size
    # Whole levels while they fit, and then the first entries of the next.
    allowed = {}
    for level in sorted(by_level):
        allowed[level], room = room, room - by_level[level]
    kept = []
    for entry, size in zip(entries, sizes, strict=True):
        allowed[entry["level"]] -= size
        kept += [entry] if allowed[entry["level"]] >= 0 else []
    return kept, len(entries) - len(kept)


def _entries(passages: Iterable[Passage]) -> Iterator[OutlineEntry]:
    previous, attachments = "", list[str]()
    trail: list[str] = []
    for passage in passages:
        where = passage.where
        if where != previous:
            inside = list(_ATTACHMENT.finditer(where.partition("section ")[0]))
            places = [where[: found.end()] for found in inside]
            for level, (found, place) in enumerate(zip(inside, places, strict=True), 1):
                if place not in attachments:
                    yield _entry(found[1], level, place)
            trail, attachments, previous = trail if places == attachments else [], places, where
            above, trail = trail, _trail(passage, trail)
            for level, title in enumerate(trail, 1):
                is_own = level == len(trail) and "cell " not in where
                if above[:level] != trail[:level] or (is_own and _begins_a_part(where)):
                    yield _entry(title, len(attachments) + level, where)
        for span in passage.spans:
            if span.role == "heading" and span.label:
                yield _entry(span.label, len(attachments) + span.level, where)


def _begins_a_part(where: str) -> bool:
    """Whether this is a section, slide or sheet itself, and not its notes or comments."""
    place = _PLACE.search(where)
    return bool(place and not place[2])


def _trail(passage: Passage, above: list[str]) -> list[str]:
    """The titles over the first passage of a place. `above` has those of the place before."""
    if not (place := _PLACE.search(passage.where)) or place[2]:
        return above
    kind, _, name = place[1].partition(" ")
    if kind == "sheet":
        return [name]
    # The stored headings may begin with the document's title or an attachment's name, which
    # the text does not have.
    *outer, own = passage.heading.split(" > ")
    text = " ".join(passage.text.split())
    if kind == "slide":
        return [own if own and text.startswith(own) else place[1].capitalize()]
    if kind == "cell":
        return [own] if own and f"# {own}" in text else above
    if " > " in name and passage.heading.endswith(name):
        outer, own = outer[: -name.count(" > ")], name
    return [*(title for title in outer if title in above or title in text), own or name]


def _entry(title: str, level: int, where: str) -> OutlineEntry:
    return OutlineEntry(title=shortened(title, _MAX_TITLE_CHARS), level=level, where=where)
