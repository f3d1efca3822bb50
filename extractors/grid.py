"""How do the rows of a sheet become sections?"""

from collections.abc import Iterable

from .model import Section

# Empty rows stay as empty lines so that row numbers hold; a longer gap starts a new section.
_LONGEST_GAP = 20
_ROWS_THAT_MAY_HEAD = 12
_LONGEST_HEADING = 400
# With this many columns for each cell, the empty ones would drown a row.
_SPARSEST = 8

Row = dict[int, str]  # cells as displayed, by column


def row_text(cells: Iterable[str]) -> str:
    """Some pieces of text on one line, without the empty ones."""
    return " | ".join(text for cell in cells if (text := " ".join(cell.split())))


def table_row(cells: Iterable[str]) -> str:
    """One row on one line. Empty cells before the last stay: they tell a debit from a credit."""
    texts = [" ".join(cell.split()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    if texts.count("") >= len(texts) - 1:
        return "".join(texts)
    return " ".join(" | ".join(texts).split())


def sheet_sections(rows: Iterable[tuple[int, Row]], name: str = "") -> list[Section]:
    """Sections for `(row number, cells)` in rising order; empty rows may be absent."""
    filled = [
        (number, cells)
        for number, row in rows
        if (cells := {column: text for column, text in row.items() if text.strip()})
    ]
    # Columns that only a title or a stray note uses are no part of the table.
    columns = sorted({column for _, cells in filled if len(cells) > 1 for column in cells})

    def line(cells: Row) -> str:
        if len(cells) == 1 or len(columns) > _SPARSEST * len(cells):
            return row_text(cells[column] for column in sorted(cells))
        return table_row([cells.get(column, "") for column in columns])

    runs: list[tuple[int, list[str]]] = []
    last = 0
    for number, cells in filled:
        if runs and number - last <= _LONGEST_GAP:
            runs[-1][1].extend([""] * (number - last - 1) + [line(cells)])
        else:
            runs.append((number, [line(cells)]))
        last = number
    where = f"sheet {name}" if name else ""
    headings = _column_headings([cells for _, cells in filled[:_ROWS_THAT_MAY_HEAD]])
    heading = ": ".join(filter(None, [name, line(headings)]))[:_LONGEST_HEADING]
    return [Section("\n".join(lines), where, "row", first, heading) for first, lines in runs]


def _column_headings(top: list[Row]) -> Row:
    """The first row that is nearly as wide as the table and mostly words: titles are narrower."""
    widest = max(map(len, top), default=0)
    for cells in top:
        worded = sum(any(map(str.isalpha, cell)) for cell in cells.values())
        if len(cells) > 0.6 * widest and 2 * worded >= len(cells):
            return cells
    return {}
