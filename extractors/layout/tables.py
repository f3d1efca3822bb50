"""Writes a table as lines, a row a line, with its blank cells kept."""

from dataclasses import replace
from itertools import pairwise

from ..common.hyphens import LINE_END_HYPHEN
from ..common.tables import row_text, table_row
from .model import Box, Line, Table
from .phrases import Phrase, Phraser, Row, rows_of
from .rules import Rules
from .table_columns import (
    Span,
    columns_by_alignment,
    columns_by_rules,
    columns_under,
    split_at_columns,
)
from .table_headings import heading_lines, heading_rows
from .table_rows import Cells, dividers, rows_from

UNSURE = "[The columns of this table are uncertain: check its figures in the page's image.]"
_MAX_HEADINGS = 400  # characters
# A cell with more lines than this is a part of the page, in a frame.
_MAX_CELL_LINES = 30


def aligned_table(rows: list[Row], phraser: Phraser, previous: Table | None) -> list[Line]:
    """A table that is known by its alignment. It may continue the `previous` one."""
    columns = columns_by_alignment(rows)
    if len(columns) < 2:
        return []
    lines = [_placed(row, columns, phraser) for row in rows]
    count = heading_lines(lines, columns, phraser.rules)
    if not count and previous and fits(rows, previous.columns):
        lines = [_placed(row, previous.columns, phraser) for row in rows]
        return _written(rows_from(lines, previous.columns, phraser.rules, False), previous)
    headings = heading_rows(lines[:count], columns, phraser.rules)
    body = rows_from(lines[count:], columns, phraser.rules, is_grid=False)
    if not headings and _is_set_apart(body, columns, phraser.rules):
        headings, body = body[:1], body[1:]
    return _written(headings + body, _table(headings, columns, previous), len(headings))


def ruled_table(
    phrases: list[Phrase], grid: Rules, phraser: Phraser, previous: Table | None
) -> list[Line]:
    """A table whose cells are drawn. No lines if the grid turns out to be something else."""
    columns = columns_by_rules(phrases, grid)
    if len(columns) < 2:
        return []
    lines = [_placed(row, columns, phraser, grid) for row in rows_of(phrases)]
    rows = rows_from(lines, columns, grid, is_grid=True)
    if sum(len(row.by_column) > 1 for row in rows) < 2 or any(
        len(cell) > _MAX_CELL_LINES for row in rows for cell in row.by_column.values()
    ):
        return []
    rows = _with_tall_cells_whole(rows, grid)
    if sum(bool(row.spans) for row in rows) > max(3, 0.7 * len(rows)):
        # The boxes of a form, which make no columns.
        return [_line(row, row_text(map(_cell_text, _in_order(row))), None) for row in rows]
    count = 0 if rows[0].has_values or (len(columns) == 2 and not _is_bold(rows[0])) else 1
    if (
        len(columns) == 2
        and len(rows) > 2
        and not rows[0].has_values
        and all(r.has_values for r in rows[1:])
    ):
        count = 1
    while (
        0 < count < min(4, len(rows) - 1) and rows[count - 1].spans and not rows[count].has_values
    ):
        count += 1
    if (
        previous
        and _same_columns(columns, previous.columns)
        and not (count and _is_set_apart(rows, columns, None))
    ):
        return _written(rows, previous)
    return _written(rows, _table(rows[:count], columns, previous), count)


def fits(rows: list[Row], columns: list[Span]) -> bool:
    """Whether the phrases stand in these columns, in line with an edge or the centre of each."""
    tests = []
    for row in (row for row in rows if len(row) > 1):
        places = [columns_under(phrase.left, phrase.right, columns) for phrase in row]
        if any(a[0] >= b[0] for a, b in pairwise(places)):
            return False
        for phrase, place in zip(row[1:], places[1:], strict=True):
            left, right = columns[place[0]]
            offsets = phrase.left - left, phrase.right - right, phrase.centre - (left + right) / 2
            is_inside = left <= phrase.left and phrase.right <= right
            tests.append(len(place) == 1 and (is_inside or min(map(abs, offsets)) < phrase.size))
    return bool(tests) and sum(tests) >= 0.9 * len(tests)


def _same_columns(columns: list[Span], others: list[Span]) -> bool:
    return len(columns) == len(others) and all(
        abs((b - a) - (d - c)) < 0.05 * (b - a)
        for (a, b), (c, d) in zip(columns, others, strict=True)
    )


def _placed(row: Row, columns: list[Span], phraser: Phraser, grid: Rules | None = None) -> Cells:
    line = Cells()
    for whole in row:
        span = _between_walls(whole, columns, grid) if grid else None
        for phrase in [whole] if span else split_at_columns(whole, columns, phraser):
            under = span or columns_under(phrase.left, phrase.right, columns)
            if not span and len(under) > 1 and (phrase.is_figure or under[0] in line.by_column):
                column = max(
                    under,
                    key=lambda n: (
                        min(phrase.right, columns[n][1]) - max(phrase.left, columns[n][0])
                    ),
                )
                under = range(column, column + 1)
            line.by_column.setdefault(under[0], []).append(phrase)
            if len(under) > 1:
                line.spans[under[0]] = under
    return line


def _between_walls(phrase: Phrase, columns: list[Span], grid: Rules) -> range | None:
    """The columns of the drawn cell that the phrase is in, unless that cell holds several."""
    left, right = grid.walls_around(phrase.centre, phrase.middle)
    inside = [n for n, (a, b) in enumerate(columns) if left < (a + b) / 2 < right]
    if len(inside) == 1:
        return range(inside[0], inside[0] + 1)
    if not inside or (
        phrase.is_figure and len(columns_under(phrase.left, phrase.right, columns)) == 1
    ):
        return None
    left, right = max(left, columns[0][0]), min(right, columns[-1][1])
    is_centred = abs(phrase.centre - (left + right) / 2) < 1.5 * phrase.size
    return range(inside[0], inside[-1] + 1) if is_centred else None


def _with_tall_cells_whole(rows: list[Cells], grid: Rules) -> list[Cells]:
    """Move the text of a cell that covers several rows into the first of them."""
    for column in {column for row in rows for column in row.by_column}:
        x = next(row.by_column[column][0].centre for row in rows[::-1] if column in row.by_column)
        groups = [[rows[0]]]
        for (above, row), y in zip(pairwise(rows), _row_borders(rows, grid), strict=True):
            is_open = y is not None and not any(
                r.start < x < r.end for r in grid.across(y - grid.tolerance, y + grid.tolerance)
            )
            if is_open:
                groups[-1].append(row)
            else:
                groups.append([row])
        for first, *others in groups:
            cells = [row.by_column[column] for row in (first, *others) if column in row.by_column]
            is_one_cell = len(cells) == 1 or (
                not any(cell[0].is_figure for cell in cells)
                and all(b[0].top - a[-1].bottom < 0.4 * a[0].size for a, b in pairwise(cells))
                and (len(cells) <= len(others) or len(others) < 2)
            )
            if others and cells and is_one_cell:
                for row in others:
                    if column in row.by_column and len(row.by_column) > 0:
                        first.by_column.setdefault(column, []).extend(row.by_column.pop(column))
        rows = [row for row in rows if row.by_column]
    return rows


def _row_borders(rows: list[Cells], grid: Rules) -> list[float | None]:
    def middle(row: Cells) -> float:
        return sorted(phrase.middle for phrase in row.phrases)[len(row.phrases) // 2]

    return [
        next((rule.at for rule in grid.across(middle(a), middle(b))), None)
        for a, b in pairwise(rows)
    ]


def _is_set_apart(rows: list[Cells], columns: list[Span], rules: Rules | None) -> bool:
    """Whether the first row differs from the rest as headings do."""
    if len(rows) < 2 or rows[0].has_values or len(rows[0].by_column) < 2:
        return False
    if (_is_bold(rows[0]) and not _is_bold(rows[1])) or len(rows[1].figures) > len(rows[0].figures):
        return len(columns) > 2 or _is_bold(rows[0])
    return (
        rules is not None
        and len(columns) > 2
        and bool(dividers(rows[0].bottom - 1, rows[1].top + 1, columns, rules))
    )


def _is_bold(row: Cells) -> bool:
    return all(phrase.is_bold for phrase in row.phrases)


def _table(headings: list[Cells], columns: list[Span], previous: Table | None) -> Table:
    levels = [
        _texts(row, len(columns), True)
        for row in headings
        if len(row.by_column) > 1 or min(row.by_column)
    ]
    text = table_row(" ".join(filter(None, cells)) for cells in zip(*levels, strict=True))
    text = text.replace(LINE_END_HYPHEN, "")[:_MAX_HEADINGS]
    if previous and text and text == previous.headings:
        previous.columns = columns
        return previous
    return Table(columns, text)


def _written(rows: list[Cells], table: Table, heading_count: int = 0) -> list[Line]:
    lines = []
    for number, row in enumerate(rows):
        is_heading = number < heading_count
        cells = _texts(
            row,
            len(table.columns),
            is_heading and (len(row.by_column) > 1 or min(row.by_column) > 0),
        )
        text = table_row(cells)
        if (
            len(row.by_column) == 1
            and (column := min(row.by_column))
            and (row.figures or is_heading)
            and "|" not in text
        ):
            text = "| " * column + text  # a lone figure is still in its column
        lines.append(_line(row, text, table))
    if any(_has_collision(row) for row in rows[heading_count:]):
        lines.insert(0, replace(lines[0], text=UNSURE, table=None, is_note=True, is_bold=False))
    return lines


def _has_collision(row: Cells) -> bool:
    """Whether two figures that stand apart have been put in one cell."""
    return any(
        a.is_figure and b.is_figure and b.left > a.right + a.size and b.top < a.middle
        for cell in row.by_column.values()
        for a, b in pairwise(cell)
    )


def _texts(row: Cells, width: int, repeats_spans: bool) -> list[str]:
    """The text of each column. A heading over several columns may be given for each of them."""
    texts = [""] * width
    for column, cell in sorted(row.by_column.items()):
        for each in row.spans.get(column, [column]) if repeats_spans and column else [column]:
            texts[each] = _cell_text(cell)
    return texts


def _in_order(row: Cells) -> list[list[Phrase]]:
    return [cell for _, cell in sorted(row.by_column.items())]


def _cell_text(cell: list[Phrase]) -> str:
    text = cell[0].text
    for phrase in cell[1:]:
        if text.endswith("-") and text[-2:-1].isalpha() and phrase.text[0].isalnum():
            text = text[:-1] + LINE_END_HYPHEN + phrase.text
        else:
            text += " " + phrase.text
    return text


def _line(row: Cells, text: str, table: Table | None) -> Line:
    phrases = row.phrases
    box = Box(min(p.left for p in phrases), row.top, max(p.right for p in phrases), row.bottom)
    return Line(text, box, row.size, _is_bold(row), table)
