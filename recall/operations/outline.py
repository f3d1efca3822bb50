"""Lists a document's headings, sheets, slides, messages and attachments."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..results import OutlineEntry
from ..support.wording import shortened
from ..text.passages import Passage

_MAX_TITLE_CHARS = 120
_OWNER = re.compile(
    r"(?:^|, )(?:(?P<message>message \d+)|attachment (?P<name>.+?\.\w{1,8}(?: \(\d+\))?|[^,]+))"
    r"(?=, |$)"
)
_FIELD = re.compile(r"^(Subject|From|Date): (.+)", re.MULTILINE)
_CARD = re.compile(r"(event|task|contact) \d+")
_CARD_TITLE = re.compile(r"^(?:Summary|Name): (.+)", re.MULTILINE)
_PLACE = re.compile(
    r"(?:^|, )(section .*|slide \d+|sheet .*?|cell \d+)"
    r"(, (?:notes|comments|drawings|output|header|footer))?$"
)


class Heading(NamedTuple):
    """An entry of the outline, and the offset of its text."""

    title: str
    level: int
    where: str
    start: int


def outline_of(passages: Iterable[Passage], room: int) -> tuple[list[OutlineEntry], int]:
    """The entries that fit in `room` characters, and how many do not. The deepest go first."""
    entries = [
        OutlineEntry(title=shortened(title, _MAX_TITLE_CHARS), level=level, where=where)
        for title, level, where, _ in headings_of(passages)
    ]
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


def headings_of(passages: Iterable[Passage]) -> Iterator[Heading]:
    """Headings, and the titles of sheets, slides, messages and attachments, in order."""
    previous, owners = None, list[str]()
    trail: list[str] = []
    for passage in passages:
        where = passage.where
        if where != previous:
            inside = list(_owners(passage))
            places = [place for _, place in inside]
            for level, (title, place) in enumerate(inside, 1):
                if place not in owners:
                    yield Heading(title, level, place, passage.start)
            trail, owners, previous = trail if places == owners else [], places, where
            above, trail = trail, _trail(passage, trail)
            for level, title in enumerate(trail, 1):
                is_own = level == len(trail) and "cell " not in where
                if above[:level] != trail[:level] or (is_own and _begins_a_part(where)):
                    yield Heading(title, len(owners) + level, where, passage.start)
            if title := _own_title(passage):
                yield Heading(title, len(owners) + 1, passage.cite(), passage.start)
        for span in passage.spans:
            if span.role == "heading" and span.label:
                before = passage.text.split("\n")[: span.first]
                start = min(passage.start + sum(len(line) + 1 for line in before), passage.end)
                yield Heading(span.label, len(owners) + span.level, where, start)


def _owners(passage: Passage) -> Iterator[tuple[str, str]]:
    """The title and place of each message or attachment that the passage is in, outermost first."""
    for found in _OWNER.finditer(passage.where.partition("section ")[0]):
        place = passage.where[: found.end()]
        yield found["name"] or _message_title(passage.text) or found["message"].capitalize(), place


def _message_title(header: str) -> str:
    fields = dict(_FIELD.findall(header))
    return " · ".join(fields[name] for name in ("Subject", "From", "Date") if name in fields)


def _own_title(passage: Passage) -> str:
    """The title of a place without headings: a message, a CSV file, an event or a contact."""
    *outer, own = passage.where.split(", ")
    if own == "header":  # a mailbox's messages are listed as owners
        is_mail = "Subject" in dict(_FIELD.findall(passage.text))
        is_listed = outer and outer[-1].startswith("message ")
        return _message_title(passage.text) if is_mail and not is_listed else ""
    if _CARD.fullmatch(own):
        title = _CARD_TITLE.search(passage.text)
        return title[1] if title else own.capitalize()
    if passage.unit == "row" and not _PLACE.search(passage.where):
        columns = passage.heading.rpartition(" > ")[2]
        return f"Columns: {columns}" if " | " in columns else ""
    return ""


def _begins_a_part(where: str) -> bool:
    """Whether this is a section, slide or sheet itself, and not its notes or comments."""
    place = _PLACE.search(where)
    return bool(place and not place[2])


def _trail(passage: Passage, above: list[str]) -> list[str]:
    """The titles over the first passage of a place. `above` has those of the place before."""
    if not (place := _PLACE.search(passage.where)):
        return above
    kind, _, name = place[1].partition(" ")
    if kind == "sheet":
        return [name]
    if place[2]:
        return above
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
