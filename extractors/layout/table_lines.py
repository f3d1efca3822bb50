"""Writes a table as lines, a row a line, with its blank cells kept."""

from dataclasses import replace
from itertools import pairwise

from ..common.hyphens import LINE_END_HYPHEN
from ..common.tables import row_text, table_row
from .cell_kinds import is_figure
from .model import Line, Table
from .phrases import Phrase, box_around
from .table_cells import Cells
from .table_columns import Span

UNCERTAIN = "[The columns of this table are uncertain: check its figures in the page's image.]"
_MAX_HEADINGS = 600  # characters


def table_with(headings: list[Cells], columns: list[Span], previous: Table | None) -> Table:
    """A table with these headings. It is the `previous` one if that has the same."""
    levels = [_heading_texts(row, len(columns)) for row in headings if row.by_column.keys() != {0}]
    cells = (" ".join(dict.fromkeys(filter(None, each))) for each in zip(*levels, strict=True))
    text = _row(list(cells)).replace(LINE_END_HYPHEN, "")[:_MAX_HEADINGS]
    if previous and text and text == previous.headings:
        previous.columns = columns
        return previous
    return Table(columns, text)


def table_lines(headings: list[Cells], rows: list[Cells], table: Table) -> list[Line]:
    width = len(table.columns)
    lines = [_line(row, _row(_heading_texts(row, width)), table) for row in headings]
    for row in rows:
        texts = _texts(row, width)
        is_remark = len(row.by_column) == 1 and not row.figures
        lines.append(_line(row, row_text(texts) if is_remark else _row(texts), table))
    has_collision = any(_has_collision(row) for row in rows if len(row.by_column) > 1)
    if has_collision or (headings and _are_out_of_step(headings, rows)):
        lines.insert(0, replace(lines[0], text=UNCERTAIN, table=None, is_note=True, is_bold=False))
    return lines


def form_lines(rows: list[Cells], width: int) -> list[Line]:
    """The rows of boxes that make no columns, so that blank cells would mean nothing."""
    return [_line(row, row_text(_texts(row, width)), None) for row in rows]


def _row(texts: list[str]) -> str:
    filled = [column for column, text in enumerate(texts) if text]
    return "| " * filled[0] + texts[filled[0]] if len(filled) == 1 else table_row(texts)


def _are_out_of_step(headings: list[Cells], rows: list[Cells]) -> bool:
    """Whether a column of figures has no heading, while one beside it has a heading alone."""
    headed = {
        column
        for row in headings
        for first in row.by_column
        for column in row.spans.get(first, [first])
    }
    filled = {column for row in rows for column in row.by_column}
    bare = {column for row in rows for column in row.figures} - headed - {0}
    return any({column - 1, column + 1} & (headed - filled) for column in bare)


def _has_collision(row: Cells) -> bool:
    """Whether figures that stand apart, or in several columns, have been put in one cell."""
    for column, cell in row.by_column.items():
        if column in row.spans and sum(is_figure(word.text) for word in cell[0].words[-2:]) == 2:
            return True
        beside = [
            (a, b) for a, b in pairwise(cell) if b.left > a.right + a.size and b.top < a.middle
        ]
        if any(a.is_figure and b.is_figure for a, b in beside):
            return True
    return False


def _texts(row: Cells, width: int) -> list[str]:
    return [_cell_text(row.by_column[n]) if n in row.by_column else "" for n in range(width)]


def _heading_texts(row: Cells, width: int) -> list[str]:
    """A heading over several columns is given for each of them."""
    texts = _texts(row, width)
    for first, span in row.spans.items():
        for column in span if first else ():
            texts[column] = texts[column] or texts[first]
    return texts


def _cell_text(cell: list[Phrase]) -> str:
    text = cell[0].text
    for phrase in cell[1:]:
        if text[-1] != "-" or not text[-2:-1].isalpha():
            text += " " + phrase.text
        elif phrase.text[0].islower():
            text = text[:-1] + LINE_END_HYPHEN + phrase.text
        else:
            text += phrase.text
    return text


def _line(row: Cells, text: str, table: Table | None) -> Line:
    return Line(text, box_around(row.phrases), row.size, row.is_bold, table)
