"""Reads a table that is known only by the alignment of its cells."""

from itertools import pairwise

from .model import Line, Table
from .phrases import Phraser, Row
from .table_cells import placed
from .table_columns import Span, columns_by_alignment, columns_under
from .table_headings import (
    could_be_headings,
    count_heading_lines,
    heading_rows,
    looks_like_headings,
)
from .table_lines import table_lines, table_with
from .table_rows import dividers, rows_from


def aligned_table(rows: list[Row], phraser: Phraser, previous: Table | None) -> list[Line]:
    """The table's lines. One without headings may be more of the `previous` table."""
    rules, columns = phraser.rules, columns_by_alignment(rows)
    if len(columns) < 2:
        return []
    lines = [placed(row, columns, phraser) for row in rows]
    count = count_heading_lines(lines, columns, rules)
    headings = heading_rows(rows[:count], columns, phraser)
    body = rows_from(lines[count:], columns, rules, is_grid=False)
    if not headings and len(body) > 1 and could_be_headings(body[0]):
        underlines = dividers(body[0].bottom - body[0].size / 2, body[-1].top, columns, rules)
        is_underlined = len(columns) > 2 and len(underlines) == 1 and underlines[0] < body[1].bottom
        if is_underlined or looks_like_headings(body):
            headings, body = body[:1], body[1:]
    if not headings and previous and fits(rows, previous.columns):
        # Its columns show where a cell is blank in every one of these rows.
        lines = [placed(row, previous.columns, phraser) for row in rows]
        return table_lines([], rows_from(lines, previous.columns, rules, is_grid=False), previous)
    return table_lines(headings, body, table_with(headings, columns, previous))


def fits(rows: list[Row], columns: list[Span]) -> bool:
    """Whether the phrases stand in these columns, in line with an edge or the centre of each."""
    tests = []
    for row in (row for row in rows if len(row) > 1):
        places = [columns_under(phrase.left, phrase.right, columns) for phrase in row]
        if any(a[0] >= b[0] for a, b in pairwise(places)):
            return False
        for phrase, place in zip(row, places, strict=True):
            left, right = columns[place[0]]
            offsets = phrase.left - left, phrase.right - right, phrase.centre - (left + right) / 2
            is_inside = left <= phrase.left and phrase.right <= right
            tests.append(len(place) == 1 and (is_inside or min(map(abs, offsets)) < phrase.size))
    return bool(tests) and sum(tests) >= 0.9 * len(tests)
