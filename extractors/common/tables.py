"""Turns table rows into lines, and the rows of a sheet into sections."""

import re
from collections.abc import Iterable

from ..model import Section
from .links import without_addresses
from .outline import Block

# Empty rows stay as empty lines so that row numbers hold; a longer gap starts a new section.
_MAX_GAP = 20
_MAX_HEADER_ROW = 12
_MAX_HEADING = 400
# A row with more columns than this for each filled cell is written without its empty cells,
# and with the heading before each of the others.
_MAX_COLUMNS_PER_CELL = 8
# A year, a span of years, a month or a day.
_PERIOD = re.compile(
    r"(19|20)\d\d([-/–]\d{1,4}){0,2}( 00:00(:00)?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[-/]\d{2,4}"
)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+|https?://\S+")
_LONE_BAR = re.compile(r"(?<!\S)\|(?!\S)")

Row = dict[int, str]  # cells as displayed, by column


def row_text(cells: Iterable[str]) -> str:
    """Some pieces of text on one line, without the empty ones."""
    return " | ".join(text for cell in cells if (text := " ".join(cell.split())))


def table_row(cells: Iterable[str]) -> str:
    """One row on one line. Empty cells before the last stay: they tell a debit from a credit."""
    texts = [cell.strip() for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    between = " | " if texts.count("") < len(texts) - 1 else ""
    return " ".join(between.join(texts).split())


def row_blocks(cells: list[list[Block]]) -> list[Block]:
    """A table row as one paragraph. A table of one column only frames ordinary paragraphs."""
    if len(cells) == 1:
        return cells[0]
    line = table_row(" ".join(text for text, _ in cell) for cell in cells)
    return [(line, 0)] if line else []


def sheet_sections(rows: Iterable[tuple[int, Row]], name: str = "") -> list[Section]:
    """Sections for `(row number, cells)` in rising order; empty rows may be absent."""
    filled = [
        (number, cells)
        for number, row in rows
        if (cells := {column: text for column, text in row.items() if text.strip()})
    ]
    # Columns that only a title or a stray note uses are no part of the table.
    columns = sorted({column for _, cells in filled if len(cells) > 1 for column in cells})

    headings = _column_headings([cells for _, cells in filled[:_MAX_HEADER_ROW]])

    def line(cells: Row, labels: Row) -> str:
        if len(cells) == 1:
            return row_text(cells.values())
        if len(columns) > _MAX_COLUMNS_PER_CELL * len(cells):
            return row_text(_labelled(cells[c], labels.get(c, "")) for c in sorted(cells))
        return _sheet_row([cells.get(column, "") for column in columns])

    runs: list[tuple[int, list[str]]] = []
    lines: list[str] = []
    last = 0
    labels: Row = {}
    for number, cells in filled:
        if number - last > 1:  # another table may begin after an empty row
            labels = {}
        if runs and number - last <= _MAX_GAP:
            lines += [""] * (number - last - 1) + [line(cells, labels)]
        else:
            lines = [line(cells, labels)]
            runs.append((number, lines))
        last, labels = number, headings if cells is headings else labels
    where = f"sheet {name}" if name else ""
    heading = without_addresses(": ".join(filter(None, [name, line(headings, {})])))[:_MAX_HEADING]
    return [Section("\n".join(lines), where, "row", first, heading) for first, lines in runs]


def _labelled(cell: str, heading: str) -> str:
    return f"{without_addresses(heading).strip()[:_MAX_HEADING]}: {cell}" if heading else cell


def _sheet_row(cells: list[str]) -> str:
    """A bar inside a cell becomes a broken one, as it would shift the columns after it."""
    if "|" in "".join(cells):
        cells = [_LONE_BAR.sub("¦", cell) for cell in cells]
    return table_row(cells)


def _column_headings(top: list[Row]) -> Row:
    """The first row that is nearly as wide as the table and holds labels. Titles are narrower."""
    widest = max(map(len, top), default=0)
    wide = [cells for cells in top if len(cells) > 0.6 * widest]
    kinds = [{column: _kind(text) for column, text in cells.items()} for cells in wide]
    for index, row in enumerate(kinds):
        figures = {column: kind for column, kind in row.items() if kind != "words"}
        below = [
            other[c] == figures[c] for other in kinds[index + 1 :] for c in figures if c in other
        ]
        is_like_the_rest = figures and sum(below) >= 0.8 * len(below)
        periods = list(figures.values()).count("period")
        numbers = len(figures) - (periods if periods > 1 else 0)
        if not is_like_the_rest and 2 * numbers <= len(row):
            has_figures = any(kind != "words" for other in kinds[index:] for kind in other.values())
            is_record = not has_figures and _is_record(wide[index], wide[index + 1 :])
            return {} if is_record else wide[index]
    return {}


def _is_record(row: Row, below: list[Row]) -> bool:
    """Whether the first row of a table of words is like the others, and so heads nothing."""
    if any(_ADDRESS.fullmatch(cell.strip()) for cell in row.values()):
        return True
    below = [other for other in below if other != row]
    recurring = sum(any(other.get(c) == cell for other in below) for c, cell in row.items())
    # Headings are written in one style. Records have names in capitals beside words without.
    capitals = {column: cell.strip()[0].isupper() for column, cell in row.items()}
    is_mixed = 2 <= sum(capitals.values()) <= len(row) - 2
    alike = [
        other[c].strip()[0].isupper() == capitals[c] for other in below for c in row if c in other
    ]
    return recurring >= max(2, len(row) / 5) or (is_mixed and sum(alike) > 0.9 * len(alike))


def _kind(cell: str) -> str:
    cell = without_addresses(cell).strip("~")
    if any(map(str.isalpha, cell)):
        return "words"
    return "period" if _PERIOD.fullmatch(cell.strip()) else "number"
