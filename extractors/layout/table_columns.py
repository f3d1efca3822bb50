"""Finds the columns of a table."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from .phrases import Phrase, Row, rows_of
from .rules import Rules

Span = tuple[float, float]  # a left and a right edge


@dataclass(eq=False, slots=True)
class _Column:
    left: float
    right: float
    rows: set[int] = field(default_factory=set)  # those that have text in it
    figures: int = 0


def columns_by_alignment(rows: list[Row]) -> list[Span]:
    """The strips that the phrases stand in. A heading that crosses several is in none."""
    cells = [(phrase, number) for number, row in enumerate(rows) if len(row) > 1 for phrase in row]
    columns: list[_Column] = []
    for phrase, number in sorted(cells, key=lambda cell: cell[0].right - cell[0].left):
        first = bisect_right(columns, phrase.left, key=lambda column: column.right)
        end = bisect_left(columns, phrase.right, key=lambda column: column.left)
        met = columns[first:end]
        if len(met) > 1 and not _are_one_column(met):
            continue
        own = _Column(phrase.left, phrase.right, {number}, phrase.is_figure)
        if len(met) == 1:
            column = met[0]
            column.left, column.right = min(column.left, own.left), max(column.right, own.right)
            column.rows.add(number)
            column.figures += phrase.is_figure
        else:
            columns[first:end] = [_union([own, *met])]
    _join_bridged(columns, [phrase for row in rows for phrase in row if phrase.length > 3])
    _join_strays(columns)
    return [(column.left, column.right) for column in columns]


def _are_one_column(columns: list[_Column]) -> bool:
    """Whether no row has text in two of them. Debits and credits are two columns all the same."""
    rows = [number for column in columns for number in column.rows]
    return len(rows) == len(set(rows)) and sum(column.figures > 1 for column in columns) < 2


def _union(columns: list[_Column]) -> _Column:
    return _Column(
        min(column.left for column in columns),
        max(column.right for column in columns),
        set().union(*(column.rows for column in columns)),
        sum(column.figures for column in columns),
    )


def _join_bridged(columns: list[_Column], phrases: list[Phrase]) -> None:
    """Join columns that come of a wide space in one line, while more lines run across it."""
    for index in reversed(range(len(columns) - 1)):
        a, b = columns[index : index + 2]
        bridges = sum(phrase.left < a.right and b.left < phrase.right for phrase in phrases)
        is_numeric = any(2 * column.figures >= len(column.rows) for column in (a, b))
        if bridges > len(a.rows & b.rows) and not is_numeric:
            columns[index : index + 2] = [_union([a, b])]


def _join_strays(columns: list[_Column]) -> None:
    """Join a heading to the values that are set beside it rather than under it."""
    while True:
        pairs = [
            (b.left - a.right, index)
            for index, (a, b) in enumerate(pairwise(columns))
            if a.rows.isdisjoint(b.rows) and (_is_stray(a, b) or _is_stray(b, a))
        ]
        if not pairs:
            return
        index = min(pairs)[1]
        columns[index : index + 2] = [_union(columns[index : index + 2])]


def _is_stray(column: _Column, other: _Column) -> bool:
    gap = max(column.left - other.right, other.left - column.right)
    is_near = gap < max(column.right - column.left, other.right - other.left)
    is_heading = (
        max(column.rows) < min(other.rows) and len(column.rows) <= 3 and max(column.rows) < 4
    )
    return is_near and (
        is_heading or gap < min(column.right - column.left, other.right - other.left) / 2
    )


def columns_by_rules(phrases: list[Phrase], grid: Rules) -> list[Span]:
    """The strips between a grid's vertical lines. One that holds several columns is divided."""
    box, reach = grid.box, 1.5 * grid.tolerance
    edges = sorted({box.left, box.right, *(wall.at for wall in grid.vertical)})
    inside: dict[int, list[Phrase]] = {}
    for phrase in phrases:
        index = min(max(bisect_left(edges, phrase.centre), 1), len(edges) - 1)
        if edges[index - 1] - reach <= phrase.left and phrase.right <= edges[index] + reach:
            inside.setdefault(index - 1, []).append(phrase)
    columns: list[Span] = []
    for index, (left, right) in enumerate(pairwise(edges)):
        if index not in inside:
            is_blank = not any(each.left < right and left < each.right for each in phrases)
            is_blank = is_blank and right - left > 8 * grid.tolerance
            columns += [(left, right)] if is_blank else []
            continue
        rows = rows_of(inside[index])
        divided = [row for row in rows if len(row) > 1 and any(each.is_figure for each in row)]
        if len(divided) >= max(2, 0.4 * len(rows)):
            columns += columns_by_alignment(rows)
        else:
            columns.append((left, right))
    return columns


def columns_under(left: float, right: float, columns: list[Span]) -> range:
    """The columns that a stretch overlaps, or else the nearest."""
    first = bisect_right(columns, left, key=lambda column: column[1])
    end = bisect_left(columns, right, key=lambda column: column[0])
    if first < end:
        return range(first, end)
    before = left - columns[first - 1][1] if first else inf
    after = columns[first][0] - right if first < len(columns) else inf
    return range(first - 1, first) if before < after else range(first, first + 1)


def columns_between(left: float, right: float, columns: list[Span]) -> range:
    """The columns whose centres are within a stretch."""
    first = bisect_left(columns, 2 * left, key=sum)
    return range(first, bisect_left(columns, 2 * right, key=sum))
