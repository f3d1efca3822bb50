"""Finds running headers and footers, and the page numbers that are printed in them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...model import Role
from ..page import Page

_MAX_LINES = 4  # at each edge of a page
_MAX_CHARS = 250
_MARGIN = 0.14  # of the page's height
_REACH = 2  # how many pages away a line may be repeated: left and right pages often differ
_MIN_PAGES = 3
# A number beside other words is taken for a page's only if it is at most this much too high.
_MAX_LEAD = 30

_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]gina|p[aá]g\.|sida|side|strona|стр\.|страница|第)"
_NUMBER = r"(?P<number>(?:[A-Z]{1,2}[-–])?\d{1,5}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))"
_OF = r"(?: ?(?:/|of|von|de|sur|di|van|av|af|z|из) ?\d{1,5})"
_CERTAIN = (
    re.compile(rf"(?i)(?<!\w){_PAGE_WORD}[ :|]*{_NUMBER}{_OF}?(?![a-z\d]|[.,]\d)"),
    re.compile(rf"(?i)^[-–—\[ ]*{_NUMBER}{_OF}?[-–—\]. ]*$"),
)
_LIKELY = (
    re.compile(rf"^{_NUMBER}(?= [|·•]? ?[^\W\d])"),
    # After one word, or after "no.", a number is that of a chapter or an invoice.
    re.compile(rf"(?:\S \S+|[|·•])(?<![:#])(?<![Nn][or]\.)(?<![Nn]umber) {_NUMBER}{_OF}?$"),
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


class Margins(NamedTuple):
    """The running lines of one page, by their indexes, and its printed number."""

    roles: dict[int, Role]
    number: str


class _Number(NamedTuple):
    text: str
    line: int
    rest: str  # of its line
    # Its prefix or kind of numeral, and its distance from the physical number.
    series: tuple[str, int]


def find_margins(pages: list[Page]) -> list[Margins]:
    edges = [_edges(page) for page in pages]
    numbers = _page_numbers(pages, edges)
    keys = [
        {
            index: (
                side,
                number.rest if number and number.line == index else page.lines[index].text,
            )
            for side, indexes in enumerate(both)
            for index in indexes
        }
        for page, both, number in zip(pages, edges, numbers, strict=True)
    ]
    present = [set(each.values()) for each in keys]
    counts = Counter(key for each in present for key in each)
    found = []
    for at, (page, number) in enumerate(zip(pages, numbers, strict=True)):
        before = set().union(*present[max(at - _REACH, 0) : at])
        nearby = before.union(*present[at + 1 : at + 1 + _REACH])
        roles: dict[int, Role] = {}
        for indexes in edges[at]:
            for index in indexes:
                key = keys[at][index]
                is_everywhere = 2 * counts[key] > len(pages) and index == indexes[0]
                is_repeated = key in nearby and counts[key] >= min(_MIN_PAGES, len(pages))
                if (number and number.line == index) or (
                    is_repeated and (is_everywhere or _is_in_margin(page, index))
                ):
                    roles[index] = "repeat" if key in before or not key[1] else "running"
                elif not any(_is_level(page, index, other) for other in indexes):
                    break
        found.append(Margins(roles, number.text if number else ""))
    return found


def _edges(page: Page) -> tuple[list[int], list[int]]:
    """The indexes of the highest lines and of the lowest, from the outside inwards."""
    lines = page.lines
    rows = Counter(line.table for line in lines if line.table)
    printed = [index for index, line in enumerate(lines) if line.size and not line.is_note]
    printed.sort(key=lambda index: lines[index].box.top)

    def outermost(indexes: list[int]) -> Iterator[int]:
        for index in indexes[:_MAX_LINES]:
            line = lines[index]
            is_row = line.table and rows[line.table] > 2
            if len(line.text) > _MAX_CHARS or (is_row and not _CERTAIN[0].search(line.text)):
                return
            yield index

    upper = sum(2 * lines[index].box.top < page.bounds.bottom for index in printed)
    # On a short page, the last line is the footer wherever it stands.
    upper = min(upper, len(printed) - 1) if len(printed) > 1 else upper
    return list(outermost(printed[:upper])), list(outermost(printed[upper:][::-1]))


def _is_in_margin(page: Page, index: int) -> bool:
    box, height = page.lines[index].box, page.bounds.bottom
    return box.top < _MARGIN * height or box.bottom > (1 - _MARGIN) * height


def _is_level(page: Page, one: int, other: int) -> bool:
    return one != other and abs(page.lines[one].box.top - page.lines[other].box.top) < 3


def _page_numbers(
    pages: list[Page], edges: list[tuple[list[int], list[int]]]
) -> list[_Number | None]:
    """Each page's number, where it is in sequence with those of the pages around it."""
    candidates = [
        [
            number
            for index in bottom + top
            if index in top[:1] + bottom[:1] or _is_in_margin(page, index)
            for number in _numbers_in(page.lines[index].text, index, at + 1)
        ]
        for at, (page, (top, bottom)) in enumerate(zip(pages, edges, strict=True))
    ]
    series = [{number.series for number in each} for each in candidates]
    needed = max(min(_MIN_PAGES, len(pages)), 2)
    chosen = []
    for at, numbers in enumerate(candidates):
        around = series[max(at - 2 * _REACH, 0) : at + 2 * _REACH + 1]
        votes = {number: sum(number.series in each for each in around) for number in numbers}
        best = max(votes, key=votes.__getitem__, default=None)
        chosen.append(best if best and votes[best] >= needed else None)
    return chosen


def _numbers_in(text: str, line: int, physical: int) -> Iterator[_Number]:
    for pattern in (*_CERTAIN, *_LIKELY):
        if found := pattern.search(text):
            number = found["number"]
            prefix = number.rstrip("0123456789")
            value = _roman(number) if prefix == number else int(number[len(prefix) :])
            rest = text[: found.start("number")] + text[found.end() :]
            if pattern in _CERTAIN:
                rest = text[: found.start()] + text[found.end() :]
            elif value > physical + _MAX_LEAD:
                continue
            kind = "roman" if prefix == number else prefix
            yield _Number(number, line, rest.strip(" |·•-–—"), (kind, value - physical))


def _roman(numeral: str) -> int:
    values = [_ROMAN.get(letter, 1) for letter in numeral.lower()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=False))
