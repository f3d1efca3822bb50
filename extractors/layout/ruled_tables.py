"""Reads a table whose cells are drawn as a grid."""

from itertools import pairwise

from .cell_kinds import runs_on
from .model import Line, Table
from .phrases import Phrase, Phraser, Row, rows_of
from .rules import Rules
from .table_cells import Cells, placed
from .table_columns import Span, columns_by_rules
from .table_headings import could_be_headings, looks_like_headings
from .table_lines import form_lines, table_lines, table_with
from .table_rows import rows_from

# A cell with more lines than this is a part of the page, in a frame.
_MAX_CELL_LINES = 30
_MAX_HEADING_ROWS = 4
_MAX_REPEATED = 60  # characters


def ruled_table(
    phrases: list[Phrase], grid: Rules, phraser: Phraser, previous: Table | None
) -> list[Line]:
    """The table's lines, or none if the grid turns out to be something else."""
    lines, columns = rows_of(phrases), columns_by_rules(phrases, grid)
    if len(columns) < 2 or not _has_walls_between_cells(lines, grid):
        return []
    cells = [placed(line, columns, phraser, grid) for line in lines]
    rows = rows_from(cells, columns, grid, is_grid=True)
    tallest = max(len(cell) for row in rows for cell in row.by_column.values())
    if sum(len(row.by_column) > 1 for row in rows) < 2 or tallest > _MAX_CELL_LINES:
        return []
    rows = _with_tall_cells_whole(rows, len(columns), grid)
    if _are_boxes_of_a_form(rows, columns, grid):
        return form_lines(rows, len(columns))
    if previous and _are_same(columns, previous.columns) and not looks_like_headings(rows):
        return table_lines([], rows, previous)
    count = _count_heading_rows(rows, len(columns))
    for row in rows[count:]:
        for first, span in row.spans.items():
            is_words = first and len(row.by_column) > 1 and not row.by_column[first][0].is_figure
            row.by_column |= {
                n: row.by_column[first] for n in span if is_words and n not in row.by_column
            }
    return table_lines(rows[:count], rows[count:], table_with(rows[:count], columns, previous))


def _has_walls_between_cells(lines: list[Row], grid: Rules) -> bool:
    """One shaded column makes a grid too, though the other cells have no walls."""
    walls = [grid.has_wall(a.right, b.left, a.middle) for line in lines for a, b in pairwise(line)]
    return sum(walls) >= 0.7 * len(walls)


def _are_boxes_of_a_form(rows: list[Cells], columns: list[Span], grid: Rules) -> bool:
    """Whether most rows have their walls in places of their own."""
    counts = [
        sum(wall.start < (row.top + row.bottom) / 2 < wall.end for wall in grid.vertical)
        for row in rows
        if len(row.by_column) > 1
    ]
    return max(counts, default=0) - 1 < 0.6 * len(columns) and len(columns) > 5


def _are_same(columns: list[Span], others: list[Span]) -> bool:
    pairs = zip(columns, others, strict=False)
    are_as_wide = all(abs((b - a) - (d - c)) < 0.05 * (b - a) for (a, b), (c, d) in pairs)
    return len(columns) == len(others) and are_as_wide


def _count_heading_rows(rows: list[Cells], width: int) -> int:
    titles = 1 if len(rows) > 2 and len(rows[0].by_column) == 1 and 0 in rows[0].by_column else 0
    first, *others = rows[titles:]
    is_over_values = len(others) > 1 and all(row.has_values for row in others)
    if not could_be_headings(first) or not (width > 2 or first.is_bold or is_over_values):
        return 0
    count = titles + 1
    while count < min(_MAX_HEADING_ROWS, len(rows) - 1) and could_be_headings(rows[count]):
        if not rows[count - 1].spans and 0 in rows[count].by_column:
            break
        if not rows[count - 1].spans and not rows[count + 1].has_values:
            break
        count += 1
    return count


def _with_tall_cells_whole(rows: list[Cells], width: int, grid: Rules) -> list[Cells]:
    """Move the text of a cell that covers several rows into the first of them."""
    borders = [grid.across(_middle(above), _middle(below)) for above, below in pairwise(rows)]
    for column in range(width):
        x = next((row.by_column[column][0].centre for row in rows if column in row.by_column), 0)
        groups = [rows[:1]]
        for row, border in zip(rows[1:], borders, strict=True):
            if not border or any(rule.start < x < rule.end for rule in border):
                groups.append([])
            groups[-1].append(row)
        for group in groups:
            if len(group) > 1 and _is_one_cell(group, column):
                cell = [phrase for row in group for phrase in row.by_column.pop(column, [])]
                group[0].by_column[column] = cell
                span = [row.spans.pop(column) for row in group if column in row.spans]
                group[0].spans |= {column: span[0]} if span else {}
                if column and sum(len(phrase.text) for phrase in cell) <= _MAX_REPEATED:
                    # Or the later rows would seem to have nothing there.
                    for row in (
                        each
                        for each in group[1:]
                        if 0 in each.by_column and group[0] is not rows[0]
                    ):
                        row.by_column[column] = list(cell)
    return [row for row in rows if row.by_column]


def _middle(row: Cells) -> float:
    middles = sorted(phrase.middle for phrase in row.phrases)
    return middles[len(middles) // 2]


def _is_one_cell(rows: list[Cells], column: int) -> bool:
    """Whether a column has one text beside these rows, rather than one in each."""
    cells = [row.by_column[column] for row in rows if column in row.by_column]
    if any(cell[0].is_value for cell in cells):
        return False
    is_in_each = len(cells) == len(rows) and all(row.has_values for row in rows)
    return bool(cells) and all(
        below[0].top - above[-1].bottom < 0.5 * above[0].size
        and (not is_in_each or runs_on(above[-1].text, below[0].text))
        for above, below in pairwise(cells)
    )
