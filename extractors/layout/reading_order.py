"""Divides a page into regions that are each read from top to bottom, such as its columns.

A gutter, a tall strip with no text, may separate two columns of the page or two columns of a table.
The text beside it tells which, and so does the order in which that text was drawn.
"""

from collections.abc import Iterator
from itertools import dropwhile, filterfalse, groupby, pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from .cell_kinds import is_prose
from .phrases import Phrase, Row, rows_of

_MIN_GUTTER = 0.6  # times the type size
# Columns that are this many lines tall are not the cells of one row of a table.
_TALL = 10
_MAX_ADDRESS_LINES = 7
_MAX_LABEL = 30  # characters
# These bound the time that a map or a wall chart can take.
_MAX_DEPTH, _MAX_PHRASES, _MAX_TRIED = 12, 1500, 40

_Sides = tuple[list[Phrase], list[Phrase]]


class _Gutter(NamedTuple):
    left: float
    right: float
    first: int  # the rows that it passes through
    end: int


def regions(phrases: list[Phrase], depth: int = 0) -> Iterator[list[Row]]:
    """The rows of each region, in reading order."""
    rows = rows_of(phrases)
    is_worth_trying = depth < _MAX_DEPTH and len(phrases) <= _MAX_PHRASES
    columns = _two_columns(rows) if is_worth_trying and _may_have_columns(rows) else None
    if not columns:
        yield rows
        return
    taken = {*columns[0], *columns[1]}
    top = min(phrase.top for phrase in taken)
    above = [each for each in phrases if each not in taken and each.top < top]
    below = [each for each in phrases if each not in taken and each.top >= top]
    for part in filter(None, (above, *columns, below)):
        yield from regions(part, depth + 1)


def _may_have_columns(rows: list[Row]) -> bool:
    """A quick test, which spares most pages the search for gutters."""
    last = -1
    for row in rows:
        orders = [phrase.order for phrase in row]
        if (
            min(orders) < last
            or sum(len(phrase.text) > 14 and not phrase.is_figure for phrase in row) > 1
        ):
            return True
        last = max(orders)
    return any(b[0].top < a[0].bottom and b[0].left != a[0].left for a, b in pairwise(rows))


def _two_columns(rows: list[Row]) -> _Sides | None:
    """The phrases on each side of the tallest gutter that separates independent text."""
    tried: list[_Gutter] = []
    for gutter in sorted(_gutters(rows), key=lambda each: (each.first - each.end, each.left)):
        if any(_contains(other, gutter) for other in tried):
            continue
        if len(tried) == _MAX_TRIED:
            break
        tried.append(gutter)
        if columns := _independent_sides(rows, gutter):
            return columns
    return None


def _contains(outer: _Gutter, inner: _Gutter) -> bool:
    overlaps = outer.left < inner.right and inner.left < outer.right
    return overlaps and outer.first <= inner.first and inner.end <= outer.end


def _gutters(rows: list[Row]) -> Iterator[_Gutter]:
    """The empty strips that have text on both sides, each as tall as it can be."""
    width = _MIN_GUTTER * median(row[0].size for row in rows)
    strips: dict[tuple[float, float], int] = {}  # those still open, each with its first row
    for number, row in enumerate([*rows, []]):
        gaps = list(_gaps(row, width)) if row else []
        narrowed = dict.fromkeys(gaps, number)
        for (left, right), first in strips.items():
            parts = [
                part
                for start, end in gaps
                if start < right
                and left < end
                and (part := (max(left, start), min(right, end)))[1] - part[0] >= width
            ]
            for part in parts:
                narrowed[part] = min(first, narrowed.get(part, first))
            if not parts and number - first > 1 and right - left < inf:
                yield _Gutter(left, right, first, number)
        strips = narrowed


def _gaps(row: Row, width: float) -> Iterator[tuple[float, float]]:
    reach = -inf
    for phrase in row:
        if phrase.left - reach >= width:
            yield reach, phrase.left
        reach = max(reach, phrase.right)
    yield reach, inf


def _independent_sides(page: list[Row], gutter: _Gutter) -> _Sides | None:
    def is_left(phrase: Phrase) -> bool:
        return phrase.left < gutter.left

    def sides(rows: list[Row]) -> _Sides:
        phrases = [phrase for row in rows for phrase in row]
        return list(filter(is_left, phrases)), list(filterfalse(is_left, phrases))

    def is_table_row(row: Row) -> bool:
        pairs = [(a, b) for a, b in pairwise(row) if is_left(a) and not is_left(b)]
        return any(b.order == a.order + 1 and b.is_figure for a, b in pairs)

    # The gutter may run on into a table above or below the columns.
    rows = list(dropwhile(is_table_row, page[gutter.first : gutter.end]))
    rows = list(dropwhile(is_table_row, rows[::-1]))[::-1]
    drawn = sorted((phrase for row in rows for phrase in row), key=lambda phrase: phrase.order)
    streaks = [list(streak) for _, streak in groupby(drawn, is_left)]
    bands = [band for a, b in pairwise(streaks) if (band := _side_by_side(a, b))]
    for top, bottom in sorted(bands, key=lambda band: band[0] - band[1])[:3]:
        inside = [row for row in rows if top <= row[0].top + row[0].size / 2 <= bottom]
        is_tall = len(inside) >= _TALL or 2 * len(inside) > len(rows)
        has_values = sum(any(each.is_value for each in row) for row in inside) > 1
        if not (is_tall or has_values) or not all(found := sides(inside)):
            continue
        left, right = map(rows_of, found)
        if _are_prose_columns(left, right, 2):
            return found
        above = [row for row in rows if top - 3 * row[0].size < row[0].top < inside[0][0].top]
        has_headings = bool(above) and all(sides(above[-1:]))
        is_headings = not has_values and _heads_a_table(bottom, page)
        if not is_headings and _are_independent(left, right, has_headings):
            return found
    # Text that was drawn straight across the page, or that OCR read so.
    found = sides(rows)
    left, right = map(rows_of, found)
    return found if len(bands) < 2 and _are_prose_columns(left, right, 3) else None


def _heads_a_table(bottom: float, page: list[Row]) -> bool:
    """Whether a row of figures follows closely. The headings over it may take many lines."""
    below = [row for row in page if bottom < row[0].middle < bottom + 7 * row[0].size]
    return any(phrase.is_figure for row in below for phrase in row[1:])


def _side_by_side(a: list[Phrase], b: list[Phrase]) -> tuple[float, float] | None:
    """The top and bottom of two blocks of text, if they stand beside each other for two lines."""
    tops = min(each.top for each in a), min(each.top for each in b)
    bottoms = max(each.bottom for each in a), max(each.bottom for each in b)
    is_beside = min(bottoms) - max(tops) > 1.6 * max(a[0].size, b[0].size)
    return (min(tops), max(bottoms)) if is_beside else None


def _are_prose_columns(left: list[Row], right: list[Row], min_lines: int) -> bool:
    if min(len(left), len(right)) < min_lines:
        return False
    prose = is_prose([row[-1].text for row in left]), is_prose([row[0].text for row in right])
    is_tall = min(len(left), len(right)) > 4
    return all(prose) or (any(prose) and is_tall and _aligned_share(left, right) < 0.3)


def _are_independent(left: list[Row], right: list[Row], has_headings: bool) -> bool:
    """Whether two blocks, drawn one after the other, are not the columns of one table or form."""
    if any(row[0].lines for row in left + right) or _aligned_share(left, right) < 0.6:
        return True
    ends, starts = [row[-1] for row in left], [row[0] for row in right]
    prose = is_prose([each.text for each in ends]), is_prose([each.text for each in starts])
    if all(prose):
        return True
    if _share([each.text.endswith((":", "?")) for each in ends]) > 0.5:
        return False
    is_wide = [_share([len(row) > 1 for row in side]) > 0.5 for side in (left, right)]
    is_numeric = [_share([each.is_figure for each in side]) > 0.5 for side in (ends, starts)]
    if any(prose):
        other = prose.index(False)
        return is_wide[other] or not is_numeric[other]
    if all(is_wide):  # two tables, unless they were drawn column by column
        return not is_numeric[1] and all(map(_is_drawn_by_rows, (left, right)))
    if is_wide[1] and not any(is_numeric):  # an address beside a summary
        return _is_drawn_by_rows(right) and len(left) != len(right) and not has_headings
    if any(is_wide) or any(is_numeric):
        return False
    return not has_headings and _are_lists(ends, starts)


def _are_lists(left: list[Phrase], right: list[Phrase]) -> bool:
    """Whether two blocks of short lines are lists or addresses, rather than labels and values."""
    if all(median(len(each.text) for each in side) > _MAX_LABEL for side in (left, right)):
        return True
    pitches = [b.top - a.top for side in (left, right) for a, b in pairwise(side)]
    if not pitches or median(pitches) > 1.6 * left[0].size:
        return False
    width = max(each.right - each.left for each in left)
    gutter = min(each.left for each in right) - max(each.right for each in left)
    is_address = len(left) <= _MAX_ADDRESS_LINES and gutter > width
    return is_address or abs(len(left) - len(right)) > 0.2 * len(left)


def _is_drawn_by_rows(rows: list[Row]) -> bool:
    return _share([a[-1].order < b[0].order for a, b in pairwise(rows)]) > 0.7


def _aligned_share(left: list[Row], right: list[Row]) -> float:
    """How many lines of the shorter side have a line of the other side level with them."""
    shorter, longer = sorted((left, right), key=len)
    step = shorter[0][0].size / 5
    levels = {round(row[0].bottom / step) + near for row in longer for near in (-1, 0, 1)}
    return _share([round(row[0].bottom / step) in levels for row in shorter])


def _share(tests: list[bool]) -> float:
    return sum(tests) / len(tests) if tests else 0
