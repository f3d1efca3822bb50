"""Reads one region from top to bottom, and tells its tables from its running text."""

import re
from itertools import pairwise

from .aligned_tables import aligned_table, fits
from .model import Box, Line, Table
from .phrases import CELL_GAP, Phrase, Phraser, Row
from .table_bounds import has_values, is_table, table_bounds

# A table may be taken up again after this many other lines, such as a running footer and header.
_MAX_INTERRUPTION = 6
_NUMBER_OF_HEADING = re.compile(r"\w+ \d+([A-Z]?\.|(\.\d+)+\.?)")


def read_region(
    rows: list[Row], phraser: Phraser, lines: list[Line], continues: Table | None
) -> None:
    """Add the region's lines to those that the page has so far."""
    rows = [phraser.mended(row) for row in rows]
    done = 0
    for number, row in enumerate(rows):
        if number < done or len(row) < 2:
            continue
        start, end = table_bounds(rows, number, done)
        lines += running_text(rows[done:start])
        previous = open_table(lines, continues)
        is_lone_row = previous and has_values(row) and fits([row], previous.columns)
        is_in_table = is_lone_row or is_table(rows[start:end])
        table = aligned_table(rows[start:end], phraser, previous) if is_in_table else []
        done = end if table else number + 1
        lines += table or running_text(rows[start:done])
    lines += running_text(rows[done:])


def open_table(lines: list[Line], before: Table | None = None) -> Table | None:
    """The table that more rows may be added to: one with at most a few lines after it.

    `before` is the table that was open before the first of these lines.
    """
    tables = [line.table for line in lines[-_MAX_INTERRUPTION - 1 :] if line.table]
    if before and len(lines) <= _MAX_INTERRUPTION:
        tables.insert(0, before)
    # A running header or footer may be set as a table, but it has no headings.
    return max(reversed(tables), key=lambda table: bool(table.headings), default=None)


def _are_cells(a: Phrase, b: Phrase) -> bool:
    """Whether a wide gap is more than the tab after a heading's number, or room for an icon."""
    is_text = _NUMBER_OF_HEADING.fullmatch(a.text) or (a.length > 3 and b.text[0].islower())
    return b.left - a.right > CELL_GAP * a.size and (b.is_figure or not is_text)


def running_text(rows: list[Row]) -> list[Line]:
    """A line for each row, with no claim that its phrases stand in columns."""
    lines: list[Line] = []
    for row in rows:
        first = row[0]
        if first.lines:
            lines += first.lines
            continue
        text = first.text
        for a, b in pairwise(row):
            text += (" | " if _are_cells(a, b) else " ") + b.text
        box = Box(first.left, first.top, row[-1].right, first.bottom)
        lines.append(Line(text, box, first.size, all(each.is_bold for each in row)))
    return lines
