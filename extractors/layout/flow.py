"""Reads one region from top to bottom, and tells its tables from its running text."""

from itertools import pairwise

from .cell_kinds import is_period, runs_on
from .model import Box, Line, Table
from .phrases import Phraser, Row
from .tables import aligned_table, fits

# Distances, as multiples of the type size.
_MAX_ROW_GAP, _MAX_LINE_GAP, _CELL_GAP = 3.5, 0.9, 1.8
# A table goes on past this many lines of labels, and is taken up again after this many others.
_MAX_LABEL_LINES, _MAX_INTERRUPTION = 12, 4


def read_region(
    rows: list[Row], phraser: Phraser, lines: list[Line], continues: Table | None
) -> None:
    """Add the region's lines to those that the page has so far."""
    rows = [phraser.mended(row) for row in rows]
    done = 0
    for number, row in enumerate(rows):
        if number < done or len(row) < 2:
            continue
        start, end = _first_row(rows, number, done), _end_of_table(rows, number)
        lines += _running_text(rows[done:start])
        previous = open_table(lines, continues)
        is_table = _is_table(rows[start:end]) or (
            previous and _has_values(row) and fits([row], previous.columns)
        )
        table = aligned_table(rows[start:end], phraser, previous) if is_table else []
        done = end if table else number + 1
        lines += table or _running_text(rows[start:done])
    lines += _running_text(rows[done:])


def open_table(lines: list[Line], before: Table | None = None) -> Table | None:
    """The table that more rows may be added to: one with at most a few lines after it.

    `before` is the table that was open before the first of these lines.
    """
    last = lines[-_MAX_INTERRUPTION - 1 :]
    tables = [line.table for line in last if line.table and (line.table.headings or not before)]
    return tables[-1] if tables else before if len(lines) <= _MAX_INTERRUPTION else None


def _is_table(rows: list[Row]) -> bool:
    """Whether the gaps are those of cells. The wide spaces of justified text seldom line up."""
    divided = [row for row in rows if len(row) > 1]
    return len(divided) > 2 or (
        len(divided) == 2
        and any(
            b.is_figure or b.left - a.right > _CELL_GAP * a.size
            for row in divided
            for a, b in pairwise(row)
        )
    )


def _first_row(rows: list[Row], number: int, limit: int) -> int:
    """Where a table begins, given its first row of several cells. Headings may stand above that."""
    first, second = rows[number][:2]
    start = number
    while start > max(limit, number - 3) and (above := rows[start - 1][0]).words:
        below = rows[start][0]
        gap = (below.top - above.bottom) / above.size
        is_heading = above.left > min(first.right, first.left + 4 * first.size) or (
            above.left > first.left - 3 * first.size and first.left > rows[number + 1 :][0][0].right
            if rows[number + 1 :]
            else False
        )
        is_heading = (
            is_heading
            and above.right > second.left - 6 * first.size
            and above.size < 1.15 * second.size
        )
        is_label = (
            above.right < second.left
            and abs(above.left - below.left) < 2 * above.size
            and runs_on(above.text, below.text)
        )
        if gap > _MAX_LINE_GAP or not (is_heading or is_label or gap < -0.2):
            break
        start -= 1
    return start


def _end_of_table(rows: list[Row], start: int) -> int:
    last = start  # the last row of several cells
    seen_values = _has_values(rows[start])
    gaps = _gaps(rows[start])
    for number in range(start + 1, len(rows)):
        row, above = rows[number], rows[number - 1]
        distance = (row[0].top - above[0].bottom) / row[0].size
        if not row[0].words or distance > _MAX_ROW_GAP or number - last > _MAX_LABEL_LINES:
            break
        if seen_values and distance > _MAX_LINE_GAP and _is_heading(row, rows[last]):
            break
        if len(row) == 1:
            if _covers_a_gap(row, rows[last]) and (
                seen_values
                or (
                    row[0].left < rows[last][0].right - 1
                    and row[0].left
                    <= min(r[0].left for r in rows[start : last + 1]) + 2 * row[0].size
                )
            ):
                break
            continue
        own = _gaps(row)
        if (
            not any(a < d and c < b for a, b in gaps for c, d in own)
            and (seen_values or row[0].right > rows[last][0].left)
            and row[0].left < rows[last][-1].right
        ):
            break
        if seen_values and distance > _MAX_LINE_GAP and _straddles(row, rows[last]):
            break
        last, gaps, seen_values = number, own + gaps[:20], seen_values or _has_values(row)
    return _after_wrapped_lines(rows, last)


def _after_wrapped_lines(rows: list[Row], last: int) -> int:
    """The end of the table's last row, whose cells may go on in the lines below."""
    end = last + 1
    while end < len(rows) and len(rows[end]) == 1 and (phrase := rows[end][0]).words:
        gap = (phrase.top - rows[end - 1][0].bottom) / phrase.size
        over = [
            each for each in rows[last] if each.left < phrase.right and phrase.left < each.right
        ]
        is_first = phrase.left < rows[last][0].right
        if (
            gap > _MAX_LINE_GAP
            or len(over) > 1
            or (is_first and gap > -0.2 and not runs_on(rows[last][0].text, phrase.text))
        ):
            break
        end += 1
    return end


def _gaps(row: Row) -> list[tuple[float, float]]:
    return [(a.right, b.left) for a, b in pairwise(row)]


def _covers_a_gap(row: Row, other: Row) -> bool:
    return any(
        each.left < left and right < each.right for each in row for left, right in _gaps(other)
    )


def _straddles(row: Row, other: Row) -> bool:
    return _covers_a_gap(row, other) or _covers_a_gap(other, row)


def _has_values(row: Row) -> bool:
    return any(each.is_figure and not is_period(each.text) for each in row[1:])


def _is_heading(row: Row, values: Row) -> bool:
    """Whether a row has words or years where the row before it had figures."""
    figures = [each for each in values[1:] if each.is_figure and not is_period(each.text)]
    if not figures or any(each.is_figure and not is_period(each.text) for each in row):
        return False
    return any(
        each.right > figures[0].left
        and each.left > values[0].right
        and any(each.left < f.right and f.left - 2 * f.size < each.right for f in figures)
        for each in row
    ) or (len(row) == 1 and row[0].left > figures[0].left)


def _running_text(rows: list[Row]) -> list[Line]:
    lines: list[Line] = []
    for row in rows:
        first = row[0]
        if not first.words:
            lines += first.lines
            continue
        text = first.text
        for a, b in pairwise(row):
            text += (" | " if b.left - a.right > _CELL_GAP * a.size else " ") + b.text
        box = Box(first.left, first.top, row[-1].right, first.bottom)
        lines.append(Line(text, box, first.size, all(each.is_bold for each in row)))
    return lines
