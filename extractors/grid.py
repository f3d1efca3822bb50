"""How do the rows of a sheet become sections?"""

from collections.abc import Iterable

from .model import Section

# Empty rows stay as empty lines so that row numbers hold; a longer gap starts a new section.
_LONGEST_GAP = 20
_ROWS_THAT_MAY_HEAD = 12
_LONGEST_HEADING = 400


def row_text(cells: Iterable[str]) -> str:
    """One table row on one line."""
    return " | ".join(text for cell in cells if (text := " ".join(cell.split())))


def sheet_sections(rows: Iterable[tuple[int, list[str]]], name: str = "") -> list[Section]:
    """Sections for `(row number, cells as displayed)` in rising order; empty rows may be absent."""
    runs: list[tuple[int, list[str]]] = []
    top: list[list[str]] = []
    last = 0
    for number, cells in rows:
        line = row_text(cells)
        if not line:
            continue
        if len(top) < _ROWS_THAT_MAY_HEAD:
            top.append([cell for cell in cells if cell.strip()])
        if runs and number - last <= _LONGEST_GAP:
            runs[-1][1].extend([""] * (number - last - 1) + [line])
        else:
            runs.append((number, [line]))
        last = number
    where = f"sheet {name}" if name else ""
    heading = ": ".join(filter(None, [name, _column_headings(top)]))[:_LONGEST_HEADING]
    return [Section("\n".join(lines), where, "row", first, heading) for first, lines in runs]


def _column_headings(top: list[list[str]]) -> str:
    """The first row that is nearly as wide as the table and mostly words: titles are narrower."""
    widest = max(map(len, top), default=0)
    for cells in top:
        worded = sum(any(map(str.isalpha, cell)) for cell in cells)
        if len(cells) > 0.6 * widest and 2 * worded >= len(cells):
            return row_text(cells)
    return ""
