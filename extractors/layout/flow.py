"""Reads one region from top to bottom, and tells its tables from its running text."""

import re
from itertools import pairwise, takewhile

from .aligned_tables import aligned_table, fits
from .model import Box, Line, Table
from .phrases import CELL_GAP, Phrase, Phraser, Row
from .table_bounds import TITLE_SIZE, has_values, is_table, table_bounds
from .table_columns import columns_by_alignment

# A table may be taken up again after this many other lines, such as a running footer and header.
_MAX_INTERRUPTION = 6
_MAX_HEADER_LINES = 3
_FOOT = 0.75  # of the page's height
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
        previous = resumable(lines, continues, rows[start:end])
        if (
            previous
            and previous is continues
            and (count := _lines_above(rows[start:end], previous))
        ):
            lines += running_text(rows[start : (start := start + count)])
        is_lone_row = previous and has_values(row) and fits([row], previous.columns)
        is_in_table = is_lone_row or start > number or is_table(rows[start:end])
        table = aligned_table(rows[start:end], phraser, previous) if is_in_table else []
        done = end if table else max(start, number + 1)
        lines += table or running_text(rows[start:done])
    lines += running_text(rows[done:])


def _lines_above(rows: list[Row], table: Table) -> int:
    """How many lines, such as a running header, come before more rows of this table."""
    for count in range(min(_MAX_HEADER_LINES + 1, len(rows))):
        above, rest = rows[:count], rows[count:]
        if has_values(rest[0]) and fits(rest[:1], table.columns) and fits(rest, table.columns):
            # Headings of its own would have a cell for nearly every column.
            widest = max(map(len, above), default=0)
            return count if widest < max(*map(len, rest), len(table.columns) - 1) else 0
    return 0


def resumable(lines: list[Line], continues: Table | None, rows: list[Row]) -> Table | None:
    """The table that these rows may belong to, unless a title has begun something else."""
    table = open_table(lines, continues)
    if not table:
        return None
    since = takewhile(lambda line: line.table is not table, reversed(lines))
    size = max(phrase.size for phrase in rows[-1])
    if not any(not line.is_note and _is_title(line, size) for line in since):
        return table
    # A running header may be set like a title.
    # With one column blank, the rows are of little use without the table's own columns.
    width = len(columns_by_alignment(rows))
    blank = len(table.columns) - width
    is_same = width > 2 and (blank == 1 or (blank < 1 and table.is_cut))
    return table if table is continues and is_same else None


def _is_title(line: Line, size: float) -> bool:
    return line.size > TITLE_SIZE * size or (line.is_bold and line.text[-1] != ":")


def table_to_continue(lines: list[Line], page_height: float) -> Table | None:
    """The table that the next page may go on with."""
    if table := open_table(lines):
        bottom = max(line.box.bottom for line in lines if line.table is table)
        table.is_cut = bottom > _FOOT * page_height
    return table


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
