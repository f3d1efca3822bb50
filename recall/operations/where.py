"""Finds what `where` names in a text: a place as a result cites it, a range, or a heading."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import BadArgument
from ..support.wording import listed, shortened
from ..text.normalisation import fold
from ..text.passages import Passage
from .headings import headings_like
from .live_text import Text
from .outline import headings_of

_UNITS = "page|slide|row|line|paragraph|message|cell|footnote|endnote|comment|event|contact"
_SHORT_UNITS = {"p": "page", "pp": "page", "pg": "page", "para": "paragraph", "ll": "line"}
_UNIT = rf"(?:{_UNITS}|{'|'.join(_SHORT_UNITS)})"
_NUMBERED = re.compile(
    rf"(?:(?P<scope>.+?)[,:]? )??(?:from )?(?:(?P<unit>{_UNIT})s?\.? ?)?(?P<first>\d{{1,9}})"
    rf"(?: ?(?:[-\u2010-\u2015\u2212]+|\.\.|to|through) ?(?:{_UNIT}\.? ?)?(?P<last>\d{{1,9}}|end))?"
    r"(?: (?:of|in) (?P<scope_after>.+))?"
)
_NUMBERED_PLACE = re.compile(rf"(?:^|, )({_UNITS}) (\d+)(?=, |$)")
_TIME = re.compile(r"\d{1,3}(:\d\d){1,2}")
_DAY_AND_TIME = re.compile(r"(?P<place>.*\d-\d\d-\d\d(?: \(\d+\))?)(?:,? (?P<time>\d\d?:\d\d))?")
_PICTURE = re.compile(r"(?:.*, )?(?:picture|tile) \d+")


class Extent(NamedTuple):
    """Where to read from, and for a range where to stop."""

    start: int
    stop: int | None = None
    note: str = ""


class _Numbers(NamedTuple):
    """Such as "sheet Costs, rows 10-40". A single number has no `last`."""

    scope: str
    unit: str
    first: int
    last: int | None


def extent_of(text: Text, where: str) -> Extent:
    """What a place such as "page 3", "rows 10-40", "12:30" or "Item 7" stands for."""
    wanted = _normalised(where).removesuffix(", properties")  # as the hint cites front matter
    for find in (_at_time, _cited, _at_message):
        if (start := find(text, wanted)) is not None:
            return Extent(start)
    numbers = _numbers(wanted)
    if numbers and (extent := _numbered(text, numbers)):
        return extent
    if not _PICTURE.fullmatch(wanted) and (extent := _at_heading(text, wanted, numbers)):
        return extent
    raise BadArgument(_no_such_place(text, where, numbers))


def first_place(where: str) -> str:
    """The page or slide that a range begins at, as it is cited. Any other place is unchanged."""
    numbers = _numbers(" ".join(where.lower().split()))
    if not numbers or numbers.unit not in ("page", "slide"):
        return where
    return ", ".join(filter(None, [numbers.scope, f"{numbers.unit} {numbers.first}"]))


def places_summary(passages: Iterable[Passage]) -> str:
    """Such as "run from “page 1” to “page 9”"."""
    first = last = ""
    for passage in passages:
        first, last = first or passage.cite(), passage.cite(len(passage.text.rstrip()))
    return f"run from “{first}” to “{last}”" if first != last else f"begin at “{first}”"


def _at_time(text: Text, wanted: str) -> int | None:
    if not _TIME.fullmatch(wanted):
        return None
    moments = [p for p in text.passages() if _TIME.fullmatch(p.where)]
    earlier = [p for p in moments if _seconds(p.where) <= _seconds(wanted)] or moments[:1]
    return next((p.start for p in earlier if p.where == earlier[-1].where), None)


def _at_message(text: Text, wanted: str) -> int | None:
    """A chat's first message at or after a time, on the day that is named."""
    if not (found := _DAY_AND_TIME.fullmatch(wanted)):
        return None
    starts = (
        passage.start + position
        for passage in text.passages()
        if passage.days
        and (_is_in(passage.where, found["place"]) or found["place"] in passage.days)
        for position, time in passage.message_times()
        if time >= (found["time"] or "").zfill(5)
    )
    return next(starts, None)


def _cited(text: Text, wanted: str) -> int | None:
    for passage in text.passages():
        # A long line begins in a passage before the one that is cited by its number alone.
        is_whole = not passage.unit or passage.part > 1
        if _is_in(passage.where, wanted) or (is_whole and _normalised(passage.cite()) == wanted):
            return passage.start
    return None


def _is_in(place: str, wanted: str) -> bool:
    """Whether the place is the wanted one or a part of it. Its first word may be left out."""
    place = _normalised(place)
    return any(f"{name}, ".startswith(f"{wanted}, ") for name in (place, place.partition(" ")[2]))


def _numbers(wanted: str) -> _Numbers | None:
    found = _NUMBERED.fullmatch(wanted)
    if not found or not (found["unit"] or (found["last"] and not found["scope"])):
        return None
    unit, last = found["unit"] or "", found["last"]
    return _Numbers(
        found["scope"] or found["scope_after"] or "",
        _SHORT_UNITS.get(unit, unit),
        int(found["first"]),
        None if not last else 10**9 if last == "end" else int(last),
    )


class _Run(NamedTuple):
    """A passage, and the numbers of the pages, rows or the like that it holds."""

    owner: str  # the sheet or attachment that they are counted in
    unit: str
    numbers: range
    passage: Passage

    def offset_of(self, number: int) -> int:
        """Where a number's text begins. One past the last gives the end of the last."""
        if self.unit != self.passage.unit:
            return self.passage.start if number < self.numbers.stop else self.passage.end
        lines = self.passage.text.split("\n")[: max(number - self.numbers.start, 0)]
        return min(self.passage.start + sum(len(line) + 1 for line in lines), self.passage.end)


def _runs(text: Text, scope: str) -> Iterator[_Run]:
    for passage in text.passages():
        where = passage.where
        if scope and not _is_in(where, scope):
            continue
        for found in _NUMBERED_PLACE.finditer(where.partition("section ")[0]):
            number = int(found[2])
            yield _Run(where[: found.start()], found[1], range(number, number + 1), passage)
        if passage.unit:
            count = passage.text.removesuffix("\n").count("\n") + 1
            yield _Run(where, passage.unit, range(passage.number, passage.number + count), passage)


def _numbered(text: Text, numbers: _Numbers) -> Extent | None:
    scope, unit, first, last = numbers
    if last is not None and last < first:
        if not unit:
            return None
        raise BadArgument(f"The range runs backwards. Give “{unit}s {last}-{first}”.")
    opening = closing = None
    has_own = False  # the document's own pages come before those of its attachments
    for run in _runs(text, scope):
        if run.unit != (unit := unit or run.unit):
            continue
        has_own = has_own or not run.owner
        is_wanted = run.numbers.stop > first and run.numbers.start <= (last or first)
        if is_wanted and (run.owner == opening.owner if opening else not (has_own and run.owner)):
            opening, closing = opening or run, run
            if last is None:
                return Extent(run.offset_of(first))
    if not (opening and closing and last):
        return None
    start, stop = opening.offset_of(first), closing.offset_of(last + 1)
    reached = closing.numbers[-1]
    note = f"The range has no text after {unit} {reached}." if reached < last < 10**9 else ""
    return Extent(start, stop, note)


def _at_heading(text: Text, wanted: str, numbers: _Numbers | None) -> Extent | None:
    if numbers and numbers.unit and not numbers.scope:
        return None  # a footer that reads "Page 9" is not that page
    passages = list(text.passages())
    for comma in reversed(list(re.finditer(", ", wanted))):
        if inside := [p for p in passages if _is_in(p.where, wanted[: comma.start()])]:
            if numbers and numbers.unit:
                return None
            passages, wanted = inside, wanted[comma.end() :]
            break
    found = headings_like(passages, wanted) or headings_like(
        passages, re.sub(r"^(section|heading|chapter) ", "", wanted)
    )
    if not found:
        return None
    others = [f"“{shortened(each.title, 60)}” ({each.where})" for each in found[1:]]
    return Extent(found[0].start, note=f"It also fits {listed(others, 5)}." if others else "")


def _no_such_place(text: Text, where: str, numbers: _Numbers | None) -> str:
    passages = list(text.passages())
    cause = f"This document has no text at “{shortened(where, 200)}”"
    if numbers and numbers.unit:
        inside = [p for p in passages if _is_in(p.where, numbers.scope)] if numbers.scope else []
        passages = inside or passages
        if not any(run.unit == numbers.unit for run in _runs(text, "")):
            cause += f", as it is not cited by {numbers.unit}"
    titles = [f"“{shortened(h.title, 50)}”" for h in headings_of(passages) if h.level <= 2]
    headings = f" Its outline has {listed(titles, 6)}." if titles and not numbers else ""
    return (
        f"{cause}; its places {places_summary(passages)}.{headings} Give a place as a search "
        "result or `outline` does, a range of them or a heading's words, or use `find`."
    )


def _normalised(place: str) -> str:
    return " ".join(re.sub(r"\w+", lambda word: fold(word[0]), place).split())


def _seconds(time: str) -> int:
    return sum(int(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))
