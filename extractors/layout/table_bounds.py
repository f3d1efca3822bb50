"""Finds where a table without a grid begins and ends."""

from collections import Counter
from itertools import pairwise

from .cell_kinds import has_label, is_period, runs_on
from .phrases import CELL_GAP, Phrase, Row
from .table_rows import MAX_LINE_GAP

# Distances, as multiples of the type size.
_MAX_ROW_GAP = 3.5
_MAX_LABEL_LINES, _MAX_LINES_ABOVE = 12, 4
_ROWS_COMPARED = 6
TITLE_SIZE = 1.12  # type that is so much larger than the table's is not part of it


def table_bounds(rows: list[Row], number: int, earliest: int) -> tuple[int, int]:
    """The first line of a table and its end, given its first line that has several cells."""
    divided = [rows[number]]
    last = number
    for index in range(number + 1, len(rows)):
        if index - last > _MAX_LABEL_LINES or _ends_table(rows[index], rows[index - 1], divided):
            break
        if len(rows[index]) > 1:
            divided.append(rows[last := index])
    return _start(rows, number, earliest, divided), _end_of_row(rows, last)


def is_table(rows: list[Row]) -> bool:
    """Whether the gaps are those of cells. The wide spaces of justified text seldom line up."""
    divided = [row for row in rows if len(row) > 1]
    lefts = Counter(round(4 * each.left / each.size) for row in divided for each in row[1:])
    cells = [
        b.is_figure
        or b.left - a.right > CELL_GAP * a.size
        or (len(divided) > 2 and lefts[round(4 * b.left / b.size)] > 1)
        for row in divided
        for a, b in pairwise(row)
    ]
    return len(divided) > 1 and 2 * sum(cells) >= len(cells)


def has_values(row: Row) -> bool:
    return any(phrase.is_value for phrase in row[1:])


def _gap(above: Row, below: Row) -> float:
    return (below[0].top - above[0].bottom) / min(above[0].size, below[0].size)


def _ends_table(row: Row, above: Row, divided: list[Row]) -> bool:
    """`divided` are the table's lines so far that have several cells."""
    recent, first = divided[-_ROWS_COMPARED:], row[0]
    values = next((each for each in reversed(recent) if has_values(each)), None)
    gap, is_apart = _gap(above, row), _gap(divided[-1], row) > MAX_LINE_GAP
    if first.lines or gap > _MAX_ROW_GAP or _ends_form(row, divided[-1]):
        return True
    if is_apart and (
        _heads_new_table(row, divided) or (values and _heads_new_columns(row, values))
    ):
        return True
    if len(row) == 1:
        is_title = gap > 0.4 and first.size > TITLE_SIZE * max(each.size for each in divided[-1])
        is_at_margin = first.left < min(each[0].left for each in recent) + 2 * first.size
        is_text = is_at_margin or (gap > MAX_LINE_GAP / 2 if values else first.length > 9)
        return is_title or (is_text and _covers_a_gap(row, divided[-1]))
    if not is_apart:
        return bool(values) and not any(_shares_a_gap(row, each) for each in recent)
    earlier = [phrase for each in divided[:3] + recent for phrase in each]
    if not values:  # the lines so far are its headings, or something else above it
        headed = sum(any(_is_under(phrase, other) for other in earlier) for phrase in row[1:])
        return headed < 0.7 * (len(row) - 1) or _covers_a_gap(divided[-1][:1], row[:2])
    fitting = sum(any(_is_in_column(phrase, other) for other in earlier) for phrase in row[1:])
    is_straddling = _covers_a_gap(row, divided[-1]) or _covers_a_gap(divided[-1], row)
    return 2 * fitting < len(row) - 1 or (is_straddling and fitting < len(row) - 1)


def _is_under(phrase: Phrase, heading: Phrase) -> bool:
    """A centred heading may stand a little beside its figures."""
    reach = 2 * phrase.size if phrase.is_figure else 0
    return phrase.left - reach < heading.right and heading.left < phrase.right + reach


def _ends_form(row: Row, above: Row) -> bool:
    """Whether column headings follow labelled values, as on a receipt."""
    is_headings = len(row) > 2 and not any(each.is_figure or has_label(each.text) for each in row)
    return is_headings and any(has_label(each.text) for each in above)


def _is_in_column(phrase: Phrase, other: Phrase) -> bool:
    return phrase.lines_up_with(other) or (phrase.is_figure and phrase.overlaps(other))


def _heads_new_table(row: Row, divided: list[Row]) -> bool:
    """Whether a line of words is bolder than the lines above, or has many more cells."""
    if len(row) < 3 or any(each.is_figure and not is_period(each.text) for each in row):
        return False
    is_bolder = all(each.is_bold for each in row) and not divided[-1][-1].is_bold
    is_labelled = divided[-1][0].left < row[0].right
    return is_labelled and (is_bolder or len(row) > max(map(len, divided)) + 1)


def _heads_new_columns(row: Row, values: Row) -> bool:
    """Whether a line has words or years where an earlier one had figures."""
    if any(phrase.is_figure and not is_period(phrase.text) for phrase in row):
        return False
    figures = [phrase for phrase in values[1:] if phrase.is_value]
    beyond = [phrase for phrase in row if phrase.left > values[0].right]
    is_over = any(phrase.overlaps(figure) for phrase in beyond for figure in figures)
    return is_over or any(figures[0].left < phrase.left < figures[-1].right for phrase in beyond)


def _shares_a_gap(row: Row, other: Row) -> bool:
    gaps = [(a.right, b.left) for a, b in pairwise(other)]
    return any(a.right < right and left < b.left for a, b in pairwise(row) for left, right in gaps)


def _covers_a_gap(row: Row, other: Row) -> bool:
    return any(
        each.left < a.right and b.left < each.right for each in row for a, b in pairwise(other)
    )


def _start(rows: list[Row], number: int, earliest: int, divided: list[Row]) -> int:
    """Lines of one phrase above the table are part of it if they head columns or begin a cell."""
    margin = min(row[0].left for row in divided)
    second = min(
        (p.left for row in divided for p in row if p.left > margin + 3 * p.size), default=0
    )
    size = max(phrase.size for phrase in rows[number])
    start = number
    while start > max(earliest, number - _MAX_LINES_ABOVE) and (above := rows[start - 1][0]).words:
        gap, below = _gap(rows[start - 1], rows[start]), rows[start][0]
        is_heading = above.left > second - 6 * size and above.left > margin + 3 * size
        is_heading = is_heading and not (above.length > 6 and above.text[0].islower())
        is_label = above.right < second and runs_on(above.text, below.text)
        is_label = is_label and abs(above.left - below.left) < 2 * size
        if (
            gap > MAX_LINE_GAP
            or above.size > 1.2 * size
            or not (is_heading or is_label or gap < -0.2)
        ):
            break
        start -= 1
    return start


def _end_of_row(rows: list[Row], last: int) -> int:
    """The end of the table's last row, whose cells may go on in the lines below."""
    end = last + 1
    while end < len(rows) and len(rows[end]) == 1 and (phrase := rows[end][0]).words:
        gap, label = _gap(rows[end - 1], rows[end]), rows[last][0]
        is_new_label = phrase.left < label.right and not runs_on(label.text, phrase.text)
        if gap > MAX_LINE_GAP or sum(map(phrase.overlaps, rows[last])) > 1:
            break
        was_drawn_within = label.order < phrase.order < rows[last][-1].order
        if is_new_label and gap > -0.2 and not was_drawn_within:
            break
        end += 1
    return end
