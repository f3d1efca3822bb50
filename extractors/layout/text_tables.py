"""Finds the tables in text that has been laid out already, such as what OCR read earlier."""

from collections.abc import Iterator
from itertools import groupby

from ..model import Span
from .cell_kinds import has_label, is_figure, is_period


def table_spans(lines: list[str], first: int) -> Iterator[Span]:
    """The runs of rows that open with column headings. `first` is the number of the first line."""
    for is_table, group in groupby(lines, lambda line: "| " in line):
        rows = list(group)
        if is_table and len(rows) > 2 and _are_headings(rows[0]) and not _are_headings(rows[1]):
            yield Span("table", first, first + len(rows), rows[0])
        first += len(rows)


def _are_headings(row: str) -> bool:
    cells = [cell.strip() for cell in row.split("|")]
    has_values = any(is_figure(cell) and not is_period(cell) for cell in cells)
    return len(cells) > 2 and not has_values and not any(map(has_label, cells))
