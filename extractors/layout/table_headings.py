"""Finds the lines that head a table's columns, and which columns each heading covers."""

from .phrases import Phrase, Phraser, Row
from .rules import Rules
from .table_cells import Cells, merged, placed, split_at_columns
from .table_columns import Span, columns_between, columns_under
from .table_rows import dividers

_MAX_LINES = 10
_MAX_HEADING = 70  # characters


def count_heading_lines(lines: list[Cells], columns: list[Span], rules: Rules) -> int:
    """How many of the first lines of an unruled table are headings over its figures."""
    count = next((n for n, line in enumerate(lines[: _MAX_LINES + 1]) if line.has_values), 0)
    numeric = {column for line in lines[count : count + 3] for column in line.figures} - {0}
    for number in range(1, count):
        if _starts_body(lines[number], merged(lines[:number]), numeric, columns, rules):
            count = number
            break
    # A line with only a label opens a group of rows, and one with only a unit explains them all.
    while count and (lines[count - 1].by_column.keys() == {0} or _is_unit(lines[:count])):
        count -= 1
    labels = [line.by_column[0][0] for line in lines[:count] if 0 in line.by_column]
    is_form = any(
        line.phrases[0].text[-1] == ":" and len(line.phrases) > 1 for line in lines[:count]
    )
    is_list = len(columns) == 2 and len(labels) > 1 and not labels[0].is_bold
    return 0 if (is_form and not lines[count - 1].figures) or is_list else count


def _starts_body(
    line: Cells, above: Cells, numeric: set[int], columns: list[Span], rules: Rules
) -> bool:
    """Whether a line without values is a row of the table all the same."""
    if 0 not in line.by_column or len(above.by_column) < len(columns) - 1 or above.spans:
        return False
    is_ruled = dividers(above.bottom - above.size / 2, line.top + line.size / 2, columns, rules)
    is_plainer = above.is_bold and not any(phrase.is_bold for phrase in line.phrases)
    is_set_off = 0 in above.by_column and (bool(is_ruled) or is_plainer)
    return is_set_off or (len(line.by_column) > 1 and numeric.isdisjoint(line.by_column))


def _is_unit(lines: list[Cells]) -> bool:
    first, *others = lines[-1].phrases
    is_alone = len(lines) > 1 and not others and first.text[0] + first.text[-1] == "()"
    return is_alone and bool(lines[-1].spans or lines[-2].figures or len(first.words) > 1)


def looks_like_headings(rows: list[Cells]) -> bool:
    """Whether the first row is set differently from the second, or has words over its figures."""
    if len(rows) < 2 or not could_be_headings(rows[0]):
        return False
    figures = {column for row in rows[1:3] for column in row.figures}
    has_words_over_figures = len(rows[0].by_column) > 2 and figures - rows[0].figures
    return (rows[0].is_bold and not rows[1].is_bold) or bool(has_words_over_figures)


def could_be_headings(row: Cells) -> bool:
    lengths = [sum(len(phrase.text) for phrase in cell) for cell in row.by_column.values()]
    is_form = any(phrase.text[-1] == ":" for phrase in row.phrases)
    is_short = sorted(lengths)[len(lengths) // 2] < _MAX_HEADING and max(lengths) < 2 * _MAX_HEADING
    return is_short and not is_form and not row.has_values and row.by_column.keys() != {0}


def heading_rows(lines: list[Row], columns: list[Span], phraser: Phraser) -> list[Cells]:
    """The lines of headings as rows: one for each level of grouping, then one for the columns."""
    if not lines:
        return []
    *upper, last = lines
    if len(last) > 1 or upper:
        last = [part for each in last for part in split_at_columns(each, columns, phraser, True)]
    own = placed(last, columns, phraser)
    groups: list[Cells] = []
    for line in reversed(upper):
        single, group = Cells(), Cells()
        for phrase in line:
            span = _span(phrase, line, own, groups, columns, phraser.rules)
            (group if len(span) > 1 and span[0] else single).add(phrase, span)
        own = merged([single, own]) if single.by_column else own
        if group.by_column and groups and group.spans.items() <= groups[0].spans.items():
            groups[0] = merged([group, groups[0]])
        elif group.by_column:
            groups.insert(0, group)
    return [*groups, own]


def _span(
    phrase: Phrase, line: Row, own: Cells, groups: list[Cells], columns: list[Span], rules: Rules
) -> range:
    """The columns that a heading covers, given the headings below it."""
    under = columns_under(phrase.left, phrase.right, columns)
    if not under[0] and len(under) == 1:
        return under
    lower = [each for cells in (own, *groups) for each in cells.phrases if each.overlaps(phrase)]
    below = min(lower, key=lambda each: each.top, default=None)
    floor = below.middle if below else phrase.bottom + phrase.size
    if underlined := _underlined(phrase, line, floor, columns, rules):
        return underlined
    for group in groups:  # the first line of a heading that takes two
        for column, span in group.spans.items():
            if group.by_column[column][0] is below and phrase.lines_up_with(below):
                return span
    centred = _centred(phrase, line, columns)
    is_stacked = below and sum(each.top == below.top for each in lower) == 1
    if below and is_stacked and phrase.lines_up_with(below):
        is_flush = abs(phrase.centre - below.centre) > 0.6 * phrase.size
        if is_flush or not _are_alike(centred, own, len(line)):
            return columns_under(below.centre, below.centre, columns)
    return centred or under[under[0] == 0 :] or under


def _underlined(
    phrase: Phrase, line: Row, floor: float, columns: list[Span], rules: Rules
) -> range:
    """The columns under a rule that underlines this heading alone."""
    for rule in rules.across(phrase.middle, floor):
        if [each for each in line if rule.start < each.centre < rule.end] == [phrase]:
            covered = columns_between(rule.start, rule.end, columns)
            if covered and covered[0]:
                return covered
    return range(0)


def _centred(phrase: Phrase, line: Row, columns: list[Span]) -> range:
    """The most columns that the heading is centred over, of those that are nearest to it."""
    rivals = [each for each in line if each.left > columns[0][1] or each is phrase]
    nearest = [
        number
        for number, (left, right) in enumerate(columns)
        if number and min(rivals, key=lambda each: abs(2 * each.centre - left - right)) is phrase
    ]
    spans = [range(first, last + 1) for first in nearest for last in nearest if first < last]

    def is_centred(span: range) -> bool:
        left, right = columns[span[0]][0], columns[span[-1]][1]
        return abs(phrase.centre - (left + right) / 2) < 0.25 * (right - left) / len(span)

    return max(filter(is_centred, spans), key=len, default=range(0))


def _are_alike(span: range, own: Cells, headings_in_line: int) -> bool:
    """Whether the columns make a group: years under one heading, or headings that come again."""
    texts = {column: cell[-1].text for column, cell in own.by_column.items()}
    if not span or any(column not in texts for column in span):
        return False
    elsewhere = {text for column, text in texts.items() if column not in span}
    are_years = all(own.by_column[column][-1].is_figure for column in span)
    return are_years or (headings_in_line > 1 and all(texts[n] in elsewhere for n in span))
