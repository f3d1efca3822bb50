"""Joins the lines of a table into its rows, since a cell may run over several lines."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median

from .cell_kinds import is_period, runs_on
from .phrases import Phrase
from .rules import Rules
from .table_columns import Span


@dataclass(eq=False, slots=True)
class Cells:
    """A line or a row of a table: the phrases in each column, from the top."""

    by_column: dict[int, list[Phrase]] = field(default_factory=dict)
    spans: dict[int, range] = field(default_factory=dict)  # of the cells that cover several columns

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for cell in self.by_column.values() for phrase in cell]

    @property
    def top(self) -> float:
        return min(cell[0].top for cell in self.by_column.values())

    @property
    def bottom(self) -> float:
        return max(cell[-1].bottom for cell in self.by_column.values())

    @property
    def size(self) -> float:
        return next(iter(self.by_column.values()))[0].size

    @property
    def figures(self) -> set[int]:
        """The columns that hold a figure."""
        return {column for column, cell in self.by_column.items() if cell[0].is_figure}

    @property
    def has_values(self) -> bool:
        """Whether it has figures that could not be headings, as years could."""
        return any(
            cell[0].is_figure
            and not is_period(cell[0].text)
            and (column or len(self.by_column) > 1)
            for column, cell in self.by_column.items()
        )


def merged(lines: list[Cells]) -> Cells:
    if len(lines) == 1:
        return lines[0]
    row = Cells()
    for line in lines:
        row.spans |= line.spans
        for column, cell in line.by_column.items():
            row.by_column.setdefault(column, []).extend(cell)
    return row


def rows_from(lines: list[Cells], columns: list[Span], rules: Rules, is_grid: bool) -> list[Cells]:
    """The rows: those between the rules where each row is ruled, else by spacing and wording."""
    if not lines:
        return []
    bands = _bands(lines, columns, rules)
    pitch = _row_pitch(lines)
    guessed = [_unwrapped(band, columns, pitch) for band in bands]
    are_several = [_holds_rows(rows, len(lines)) for rows in guessed]
    if not is_grid and (len(bands) < 3 or sum(are_several) > 0.15 * len(bands)):
        return [row for rows in guessed for row in rows]
    return [
        row
        for rows, is_several in zip(guessed, are_several, strict=True)
        for row in (rows if is_several else [merged(rows)])
    ]


def dividers(top: float, bottom: float, columns: list[Span], rules: Rules) -> list[float]:
    """The heights of the lines that cross most of the table's columns."""
    centres = [(left + right) / 2 for left, right in columns]
    found = []
    for at, pieces in groupby(rules.across(top, bottom), lambda rule: rule.at):
        crossed = sum(
            bisect_left(centres, end) - bisect_left(centres, start) for _, start, end in pieces
        )
        if crossed > max(1, len(columns) / 2) or crossed == len(columns):
            found.append(at)
    return found


def _bands(lines: list[Cells], columns: list[Span], rules: Rules) -> list[list[Cells]]:
    heights = dividers(lines[0].top, lines[-1].bottom, columns, rules)
    grouped = groupby(lines, lambda line: bisect_left(heights, (line.top + line.bottom) / 2))
    return [list(band) for _, band in grouped]


def _holds_rows(rows: list[Cells], lines_in_table: int) -> bool:
    """Whether what lies between two rules is several rows."""
    labelled = [row for row in rows if row.has_values and len(row.by_column) > 1]
    first = min((min(row.by_column) for row in labelled), default=0)
    if (
        sum(
            min(row.by_column) <= max(first, 1)
            and len(row.by_column) >= 0.5 * len(labelled[0].by_column)
            and (first in row.by_column or len(labelled) > 2)
            for row in labelled
        )
        > 1
    ):
        return True
    full = sum(len(row.by_column) > 1 for row in rows)
    return full > 2 and 2 * len(rows) > lines_in_table


def _row_pitch(lines: list[Cells]) -> float:
    """The usual distance from the line before to a line that starts a row of figures."""
    pitches = [b.top - a.top for a, b in pairwise(lines) if a.figures & b.figures]
    return median(pitches) if pitches else 0


def _unwrapped(lines: list[Cells], columns: list[Span], pitch: float) -> list[Cells]:
    rows = lines[:1]
    for last, line in pairwise(lines):
        if _continues(rows[-1], last, line, columns, pitch):
            rows[-1] = merged([rows[-1], line])
        else:
            rows.append(line)
    return rows


def _continues(row: Cells, last: Cells, line: Cells, columns: list[Span], pitch: float) -> bool:
    """Whether `line` belongs to the row above it, whose last line is `last`."""
    shared = row.by_column.keys() & line.by_column.keys()
    figures, gap = line.figures, (line.top - last.bottom) / line.size
    if shared & figures & row.figures or gap > 0.9:
        return False
    if gap < -0.2 and last.by_column.keys().isdisjoint(line.by_column):
        return True  # a cell that is centred beside a taller one
    if shared & (figures | row.figures):
        return False
    pairs = [(row.by_column[column][-1], line.by_column[column][0], column) for column in shared]
    if any(above.is_bold != below.is_bold for above, below, _ in pairs):
        return False
    if not pairs:
        return bool(figures) and not row.has_values and min(line.by_column) > max(row.by_column)
    if line.top - last.top < 0.85 * pitch and not any(a.text.endswith(":") for a, _, _ in pairs):
        return True
    if any(runs_on(above.text, below.text) for above, below, _ in pairs):
        # Whole columns may be in lower case, so a full line counts only if every cell runs on.
        is_full = len(line.by_column) >= len(row.by_column) > 1 and not figures
        return not is_full or all(_is_wrapped(a, b, columns[c]) for a, b, c in pairs)
    if figures:
        return not row.figures and all(
            _is_wrapped(a, b, columns[c]) and len(a.words) > 4 for a, b, c in pairs
        )
    return min(line.by_column) > min(row.by_column) and len(shared) == len(line.by_column)


def _is_wrapped(above: Phrase, below: Phrase, column: Span) -> bool:
    """Whether the first word of the lower line would not have fitted on the upper."""
    needed = below.words[0].right - below.words[0].left
    is_full = above.right + needed > column[1] and len(above.words) > 1
    return is_full and not above.text.endswith((":", "."))
