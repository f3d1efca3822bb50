"""Lets a scanned table run on over pages, which OCR reads one by one and in any order.

A page's text is kept with the edges of its tables' columns. Once the page before is known too, the
rows of a table without headings are moved into the columns of the table that it continues.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from ..common.tables import table_row
from ..layout.cell_kinds import is_figure, is_period
from ..layout.model import PlacedWord
from ..layout.table_lines import UNCERTAIN
from ..model import Span

Column = tuple[float, float]  # its left and right edge, as shares of the picture's width

# How far a page may have moved and grown in the scanner, and how exactly its columns then line up.
_MAX_SHIFT, _TOLERANCE = 0.05, 0.008
_SCALES = [1 + step / 200 for step in range(-8, 9)]
_AMOUNT = re.compile(r"\d[.,]\d|[$€£¥₹₩₽₪]")
# Headings with such a number are a letterhead that stands close above the rows.
_ACCOUNT_NUMBER = re.compile(r"\d{6}")


class Rows(NamedTuple):
    """Consecutive lines of one table in a picture's text."""

    first: int  # counted from 0
    end: int
    columns: Sequence[Column]
    headings: str
    is_at_top: bool  # with no more above it than a running header


class Recognised(NamedTuple):
    """What OCR made of a picture."""

    text: str = ""
    unread: str = ""  # if some of its print could not be read, the cause and the cure
    tables: Sequence[Rows] = ()
    words: Sequence[PlacedWord] = ()  # not masked, and never stored


def is_amount(cell: str) -> bool:
    return is_figure(cell) and not is_period(cell) and bool(_AMOUNT.search(cell))


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in row.split("|")]


class OpenTable:
    """Follows the table that may run on to the next page. It must be given the pages in order."""

    def __init__(self) -> None:
        self._table: Rows | None = None
        self._is_unknown = False

    def restart(self, *, is_unknown: bool) -> None:
        """`is_unknown` if the next page may continue a table whose columns cannot be had."""
        self._table, self._is_unknown = None, is_unknown

    def read(self, page: Recognised) -> tuple[list[str], list[Span]]:
        """The page's lines, with the spans of its tables and notes."""
        own = page.text.split("\n")
        lines: list[str] = []
        spans: list[Span] = []
        table, is_unknown, done = self._table, self._is_unknown, 0
        is_inherited, has_own_figures = True, False
        self.restart(is_unknown=False)
        for rows in page.tables:
            lines += own[done : rows.first]
            texts, done = own[rows.first : rows.end], rows.end
            has_figures = any(map(_has_figures, texts))
            span = Span("table", 0, 0, rows.headings)
            may_continue = rows.is_at_top and is_inherited and (table or is_unknown)
            if rows.headings and not (may_continue and _ACCOUNT_NUMBER.search(rows.headings)):
                if table and table.headings == rows.headings:
                    span = span._replace(role="rows")
                # A running header or footer may be set as a table, but it has no figures.
                if has_figures or not has_own_figures:
                    self._table, has_own_figures = rows, has_figures
                if has_figures:
                    table, is_unknown, is_inherited = rows, False, False
            elif rows.is_at_top or (is_inherited and has_figures and len(rows.columns) > 2):
                if table and (moved := _moved(texts, rows.columns, table.columns)):
                    texts, span = moved, Span("rows", 0, 0, table.headings)
                    self._table, has_own_figures = table, has_figures
                elif has_figures and (is_unknown or (table and is_inherited)):
                    lines += [] if lines[-1:] == [UNCERTAIN] else [UNCERTAIN]
                    self._is_unknown = True
                elif has_figures and len(rows.columns) > 2 and not has_own_figures:
                    self._table = rows
            if span.label:
                spans.append(span._replace(first=len(lines), end=len(lines) + len(texts)))
            lines += texts
        lines += own[done:]
        spans += [Span("note", n, n + 1) for n, line in enumerate(lines) if line == UNCERTAIN]
        return lines, sorted(spans, key=lambda span: span.first)


def _has_figures(row: str) -> bool:
    return any(is_figure(cell) and not is_period(cell) for cell in cells_of(row)[1:])


def _moved(rows: list[str], own: Sequence[Column], known: Sequence[Column]) -> list[str]:
    """The rows in the known columns. None of them, unless they fit in exactly one way."""
    ways = set(_placements(own, known))
    if len(ways) != 1 or any(row.count("|") >= len(own) for row in rows):
        return []
    [places] = ways
    moved = []
    for row in rows:
        by_place = dict(zip(places, cells_of(row), strict=False))
        cells = [by_place.get(place, "") for place in range(len(known))]
        filled = [place for place, cell in enumerate(cells) if cell]
        lone = "| " * filled[0] + cells[filled[0]] if len(filled) == 1 else ""
        moved.append((lone or table_row(cells)) if "|" in row else row)
    return moved


def _placements(own: Sequence[Column], known: Sequence[Column]) -> Iterator[tuple[int, ...]]:
    """The known column for each of `own`, for each shift and scale at which all line up."""
    for scale, anchor in product(_SCALES, known):
        scaled = [(left * scale, right * scale) for left, right in own]
        for shift in _offsets(scaled[0], anchor):
            if abs(shift) <= _MAX_SHIFT:
                places = [_place((left + shift, right + shift), known) for left, right in scaled]
                if all(0 <= a < b for a, b in pairwise(places)):
                    yield tuple(places)


def _place(column: Column, known: Sequence[Column]) -> int:
    """The one known column that this lies under and lines up with, or else -1."""
    left, right = column
    met = [n for n, (a, b) in enumerate(known) if a + _TOLERANCE < right and left < b - _TOLERANCE]
    is_in_line = len(met) == 1 and min(map(abs, _offsets(column, known[met[0]]))) < _TOLERANCE
    return met[0] if is_in_line else -1


def _offsets(column: Column, other: Column) -> tuple[float, float, float]:
    """How far apart their left edges, their right edges and their centres are."""
    left, right = other[0] - column[0], other[1] - column[1]
    return left, right, (left + right) / 2
