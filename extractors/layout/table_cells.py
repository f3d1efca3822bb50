"""Puts each phrase of a table's line into its column."""

from dataclasses import dataclass, field
from itertools import pairwise

from .cell_kinds import is_figure
from .phrases import Phrase, Phraser, Row
from .rules import Rules
from .table_columns import Span, columns_between, columns_under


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
    def is_bold(self) -> bool:
        return all(phrase.is_bold for phrase in self.phrases)

    @property
    def figures(self) -> set[int]:
        """The columns that hold a figure."""
        return {column for column, cell in self.by_column.items() if cell[0].is_figure}

    @property
    def has_values(self) -> bool:
        return self.by_column.keys() != {0} and any(c[0].is_value for c in self.by_column.values())

    def add(self, phrase: Phrase, columns: range) -> None:
        self.by_column.setdefault(columns[0], []).append(phrase)
        if len(columns) > 1:
            self.spans[columns[0]] = columns


def merged(lines: list[Cells]) -> Cells:
    """One row from its lines."""
    if len(lines) == 1:
        return lines[0]
    row = Cells()
    for line in lines:
        row.spans |= line.spans
        for column, cell in line.by_column.items():
            row.by_column.setdefault(column, []).extend(cell)
    return row


def placed(row: Row, columns: list[Span], phraser: Phraser, grid: Rules | None = None) -> Cells:
    """The phrases by column. The walls of a `grid` come before their alignment."""
    line = Cells()
    for whole in row:
        if grid and (span := _between_walls(whole, row, columns, grid)):
            line.add(whole, span)
            continue
        if len(under := columns_under(whole.left, whole.right, columns)) == 1:
            line.add(whole, under)
            continue
        for phrase in _split_at_columns(whole, columns, phraser):
            under = columns_under(phrase.left, phrase.right, columns)
            if len(under) > 1 and (phrase.is_figure or under[0] in line.by_column):
                under = _most_covered(phrase, under, columns)
            line.add(phrase, under)
    return line


def _most_covered(phrase: Phrase, under: range, columns: list[Span]) -> range:
    widths = [min(phrase.right, columns[n][1]) - max(phrase.left, columns[n][0]) for n in under]
    index = widths.index(max(widths))
    return under[index : index + 1]


def _between_walls(phrase: Phrase, row: Row, columns: list[Span], grid: Rules) -> range | None:
    """The columns of the drawn cell that the phrase is in, unless that cell holds several."""
    left, right = grid.walls_around(phrase.centre, phrase.middle)
    inside = columns_between(left, right, columns)
    if len(inside) < 2:
        return inside
    if phrase.is_value and len(columns_under(phrase.left, phrase.right, columns)) == 1:
        return None
    if all(columns[n][1] == columns[n + 1][0] for n in inside[:-1]) and 0 not in inside:
        is_alone = sum(left < each.centre < right for each in row) == 1
        return inside if is_alone else None  # other rows have walls here
    left, right = max(left, columns[0][0]), min(right, columns[-1][1])
    return inside if abs(phrase.centre - (left + right) / 2) < 1.5 * phrase.size else None


def _split_at_columns(phrase: Phrase, columns: list[Span], phraser: Phraser) -> list[Phrase]:
    """The cells in a phrase. Where columns are tight, they are no further apart than words."""
    words = phrase.single_words
    spaces = sorted(b.left - a.right for a, b in pairwise(words) if a.text[-1].isalpha())
    space = spaces[len(spaces) // 3] if len(spaces) > 2 else phraser.space * phrase.size
    parts = [words[:1]]
    for a, b in pairwise(words):
        before = columns_under(a.left, a.right, columns)[-1]
        after = columns_under(b.left, b.right, columns)[0]
        left, right = columns[after]
        starts_column = abs(b.left - left) < a.size / 20 and not b.text[0].islower()
        ends_column = is_figure(b.text) and abs(b.right - right) < a.size / 3
        if before < after and (b.left - a.right > 1.3 * space or starts_column or ends_column):
            parts.append([])
        parts[-1].append(b)
    return [phraser.phrase(part, phrase.order) for part in parts]
