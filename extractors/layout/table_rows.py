"""Joins the lines of a table into its rows, since a cell may run over several lines."""

from bisect import bisect_left
from itertools import accumulate, groupby, pairwise
from statistics import median

from .cell_kinds import runs_on
from .phrases import Phrase
from .rules import Rules
from .table_cells import Cells, merged
from .table_columns import Span, columns_between

# Between the lines of one cell, as a multiple of the type size.
MAX_LINE_GAP = 0.9


def rows_from(lines: list[Cells], columns: list[Span], rules: Rules, is_grid: bool) -> list[Cells]:
    """The rows: those between the rules where each row is ruled, else by spacing and wording."""
    if not lines:
        return []
    heights = dividers(lines[0].top, lines[-1].bottom, columns, rules)
    grouped = groupby(lines, lambda line: bisect_left(heights, (line.top + line.bottom) / 2))
    bands, pitch = [list(band) for _, band in grouped], _row_pitch(lines)
    guessed = [_unwrapped([*map(merged, drawn_rows(band))], columns, pitch) for band in bands]
    are_several = [
        _are_several_rows(rows, may_wrap_all=is_grid and 2 * len(band) <= max(len(lines), 4))
        for rows, band in zip(guessed, bands, strict=True)
    ]
    is_ruled = is_grid or (len(bands) > 2 and sum(are_several) <= 0.15 * len(bands))
    return [
        row
        for rows, is_several in zip(guessed, are_several, strict=True)
        for row in ([merged(rows)] if is_ruled and not is_several else rows)
    ]


def dividers(top: float, bottom: float, columns: list[Span], rules: Rules) -> list[float]:
    """The heights of the lines that cross most of the table's columns."""
    return [
        at
        for at, pieces in groupby(rules.across(top, bottom), lambda rule: rule.at)
        if 2 * sum(len(columns_between(start, end, columns)) for _, start, end in pieces)
        > len(columns)
    ]


def _are_several_rows(rows: list[Cells], may_wrap_all: bool) -> bool:
    """Whether what lies between two rules is more than one row.

    With `may_wrap_all`, the rules are so close that even complete lines may be those of one row.
    """
    if len(rows) == 1:
        return False
    for a, b in pairwise(row for row in rows if row.has_values):
        shared = a.figures & b.figures
        is_labelled = min(b.by_column) <= min(a.by_column) and len(b.by_column) > 1
        is_aside = all(b.by_column[column][0].text[0] == "(" for column in shared)
        if shared and (is_labelled or (len(shared) > 1 and not is_aside)):
            return True
    is_spaced = any(b.top - a.bottom > MAX_LINE_GAP * a.size for a, b in pairwise(rows))
    if is_spaced and not may_wrap_all:
        return True
    labelled = [row for row in rows if 0 in row.by_column]
    if len(labelled) > 1 and len(labelled[0].by_column) == 1:
        title, label = labelled[0].by_column[0][-1], labelled[1].by_column[0][0]
        if title.text.endswith(":") or title.is_bold != label.is_bold:
            return True
    return not may_wrap_all and sum(len(row.by_column) > 1 for row in labelled) > 1


def _row_pitch(lines: list[Cells]) -> float:
    """The usual distance between two rows of figures that each take one line."""
    pitches = [b.top - a.top for a, b in pairwise(lines) if a.figures & b.figures]
    return median(pitches) if pitches else 0


def drawn_rows(lines: list[Cells]) -> list[list[Cells]]:
    """The lines in groups. Those of a row that was drawn cell by cell make one group."""
    if len(lines) == 1:
        return [lines]
    orders = [[phrase.order for phrase in line.phrases] for line in lines]
    latest = list(accumulate(map(max, orders), max))
    earliest = list(accumulate(map(min, orders[::-1]), min))[::-1]
    groups = [[lines[0]]]
    for number, line in enumerate(lines[1:], 1):
        if latest[number - 1] < earliest[number]:
            groups.append([])
        groups[-1].append(line)
    is_by_rows = len(groups) > 1  # and not column by column
    return [
        part
        for group in groups
        for part in ([group] if is_by_rows and _is_row(group) else [[line] for line in group])
    ]


def _is_row(lines: list[Cells]) -> bool:
    """Whether no column has two figures, and each cell's lines are set close."""
    if len(lines) == 1:
        return True
    cells = merged(lines).by_column.values()
    is_even = len(lines) > 2 and all(len(cell) == len(lines) for cell in cells)
    return not is_even and not any(
        (a.is_value and b.is_value) or b.top - a.bottom > MAX_LINE_GAP * a.size or a.text[-1] == ":"
        for cell in cells
        for a, b in pairwise(cell)
    )


def _unwrapped(lines: list[Cells], columns: list[Span], pitch: float) -> list[Cells]:
    rows, opens_next = lines[:1], False
    for number, (last, line) in enumerate(pairwise(lines), 1):
        following = lines[number + 1] if number + 1 < len(lines) else None
        is_opened = opens_next or (number == 1 and leans_down(None, last, line))
        opens_next = following is not None and leans_down(last, line, following)
        if is_opened or (not opens_next and _continues(rows[-1], last, line, columns, pitch)):
            rows[-1] = merged([rows[-1], line])
        else:
            rows.append(line)
    return rows


def leans_down(above: Cells | None, line: Cells, below: Cells) -> bool:
    """Whether a lone piece of text begins a cell of the row below it, to which it is nearer."""
    if len(line.by_column) > 1 or 0 in line.by_column or line.figures or line.spans:
        return False
    gap = below.top - line.bottom
    is_nearer = above is None or gap < line.top - above.bottom - 0.12 * line.size
    is_text_below = line.by_column.keys().isdisjoint(below.figures)
    return is_nearer and is_text_below and gap < MAX_LINE_GAP * line.size / 2


def _continues(row: Cells, last: Cells, line: Cells, columns: list[Span], pitch: float) -> bool:
    """Whether `line` belongs to the row above it, whose last line is `last`."""
    figures, above_figures = line.figures, row.figures
    gap = (line.top - last.bottom) / line.size
    if figures & above_figures or gap > MAX_LINE_GAP:
        return False
    if _runs_under(line, row) or _runs_under(row, line):
        return False
    if any(phrase.text[-1] == ":" for phrase in line.phrases) and len(line.by_column) > 1:
        return False  # a label with its value
    if gap < -0.2 and last.by_column.keys().isdisjoint(line.by_column):
        return True  # a cell that is centred beside a taller one
    shared = row.by_column.keys() & line.by_column.keys()
    if not shared:  # figures set a line below their label
        return bool(figures) and not row.has_values and min(line.by_column) > max(row.by_column)
    pairs = [(row.by_column[n][-1], line.by_column[n][0], columns[n]) for n in shared]
    is_narrower = min(line.by_column) > min(row.by_column) and len(shared) == len(line.by_column)
    if shared & above_figures or any(above.text[-1] == ":" for above, _, _ in pairs):
        return False
    if is_narrower:  # such as the reference under a payee
        return len(line.by_column) == 1 or not figures
    if shared & figures or any(above.is_bold != below.is_bold for above, below, _ in pairs):
        return False
    if line.top - last.top < 0.85 * pitch:
        return True
    are_full = all(_is_full(*pair) for pair in pairs)
    # Where the first column has text in both, only that can tell.
    first = min(row.by_column)
    if any(
        _runs_on(row.by_column[n], line.by_column[n][0], columns[n])
        for n in ({first} & shared or shared)
    ):
        # A whole column may be in lower case, so that alone does not join two complete lines.
        is_complete = len(shared) > 1 and len(line.by_column) >= len(row.by_column)
        return are_full or not is_complete
    is_long = all(above.length > 4 for above, _, _ in pairs)
    return bool(figures) and not row.has_values and are_full and is_long


def _runs_on(cell: list[Phrase], below: Phrase, column: Span) -> bool:
    """A small letter shows nothing after a short cell that began with one."""
    is_small = cell[0].text[0].islower() and not _is_full(cell[-1], below, column)
    return runs_on(cell[-1].text, below.text.upper() if is_small else below.text)


def _runs_under(line: Cells, other: Cells) -> bool:
    """Whether text of one line crosses text cells of the other. Joining them would shuffle it."""
    texts = other.by_column.keys() - other.figures
    return not other.has_values and any(
        not texts.isdisjoint(span[1:]) for span in line.spans.values()
    )


def _is_full(above: Phrase, below: Phrase, column: Span) -> bool:
    """Whether the first word of the lower line would not have fitted on the upper."""
    first = below.words[0].split()[0]
    needed = first.right - first.left
    return above.right + needed > column[1] and above.length > 2 and above.text[-1] != "."
