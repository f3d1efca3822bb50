"""Splits the lines of a table into cells, and keeps where each cell stands in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

Span = tuple[int, int]

# The readers put bars between cells. Tables in plain text and in PDFs come with the others.
BARS = [re.compile(r"(?<!\S)\|(?!\S)"), re.compile(r"\|")]
GAPS = [re.compile(r"\t"), re.compile(r"(?<=[^\s.])  +")]
PROSE_SEPARATORS = [re.compile(";"), re.compile(","), re.compile(" ")]
MAX_ROW_CHARS = 500
_WRAPPED = re.compile(r'(`|"|\*\*|~~)(.+)\1')
_RULE = re.compile(r"(?=.*--|.*-[|])[-=+:| ]++")


class Row(NamedTuple):
    """One line: its place in the text, its cells without padding or quotes, and their places."""

    start: int
    end: int
    cells: list[str]
    spans: list[Span]


def line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def row_at(text: str, start: int, end: int, separator: re.Pattern[str]) -> Row:
    edges = [start, *(e for gap in separator.finditer(text, start, end) for e in gap.span()), end]
    cells, spans = [], []
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        cell = text[left:right].strip()
        if wrapped := _WRAPPED.fullmatch(cell):
            cell = wrapped[2]
        cells.append(cell)
        spans.append((left := text.find(cell, left), left + len(cell)))
    return Row(start, end, cells, spans)


def row_and_next(text: str, position: int) -> tuple[Row, Row]:
    """The cells of a place's line and of the next. A line too long for a row has none."""
    first, last = max(position - MAX_ROW_CHARS, 0), min(position + MAX_ROW_CHARS, len(text))
    start = text.rfind("\n", first, position) + 1
    line, _, rest = text[position:last].partition("\n")
    if start < first or len(line) == MAX_ROW_CHARS:
        return Row(position, position, [], []), Row(position, position, [], [])
    end = position + len(line)
    below = min(end + 1, last)
    return (
        row_at(text, start, end, BARS[0]),
        row_at(text, below, below + len(rest.partition("\n")[0]), BARS[0]),
    )


def column_at(row: Row, position: int) -> int:
    return sum(end < position for _, end in row.spans[:-1])


def rows_below(text: str, row: Row, separator: re.Pattern[str]) -> Iterator[Row]:
    while row.end < len(text):
        row = row_at(text, row.end + 1, line_end(text, row.end + 1), separator)
        yield row


def row_above(text: str, row: Row, separator: re.Pattern[str]) -> Row:
    end = max(row.start - 1, 0)
    return row_at(text, text.rfind("\n", 0, end) + 1, end, separator)


def is_rule(text: str, row: Row) -> bool:
    """The line of dashes under a Markdown table's header."""
    return bool(_RULE.fullmatch(text, row.start, row.end))
