"""Finds the lines that head a table's columns, and which columns each heading covers."""

from itertools import combinations, pairwise
from math import inf

from .cell_kinds import has_label, runs_on
from .model import Word
from .phrases import Phrase, Phraser, Row
from .rules import Rules
from .table_cells import Cells, merged, placed
from .table_columns import Span, columns_between, columns_under
from .table_rows import dividers, drawn_rows, leans_down

_MAX_LINES = 10
_MAX_GROUP = 30  # columns
_MAX_HEADING = 70  # characters


def count_heading_lines(lines: list[Cells], columns: list[Span], rules: Rules) -> int:
    """How many of the first lines of an unruled table are headings over its figures."""
    count = next((n for n, line in enumerate(lines[: _MAX_LINES + 1]) if line.has_values), 0)
    if not count:
        return 0
    drawn = {line: row[0] for row in drawn_rows(lines[: 2 * _MAX_LINES]) for line in row}
    count = lines.index(drawn[lines[count]]) or count
    if count > 1 and leans_down(*lines[count - 2 : count + 1]):
        count -= 1
    # A line with only a label opens a group of rows.
    while count and lines[count - 1].by_column.keys() == {0}:
        count -= 1
    if any(has_label(line.phrases[0].text) and not line.figures for line in lines[:count]):
        return 0
    labelled = [n for n in range(count) if 0 in lines[n].by_column and len(lines[n].by_column) > 1]
    for first, second in pairwise(labelled):
        is_one_row = drawn[lines[first]] is drawn[lines[second]]
        if not is_one_row and not _are_wrapped(lines, second, count, columns, rules):
            return second if _is_set_off(lines[second - 1], lines[second], columns, rules) else 0
    return count


def _are_wrapped(lines: list[Cells], at: int, end: int, columns: list[Span], rules: Rules) -> bool:
    """Whether a complete line is more of the headings above it, and not a row without figures."""
    above, line = lines[at - 1 : at + 1]
    if _is_set_off(above, line, columns, rules):
        return False
    cells = [cell[0] for column, cell in line.by_column.items() if column]
    are_units = all(each.is_figure or each.text[0] == "(" for each in cells)
    is_tighter = line.top - above.top < 0.85 * (lines[end].top - lines[end - 1].top)
    return are_units or is_tighter or _is_set_off(lines[end - 1], lines[end], columns, rules)


def _is_set_off(above: Cells, below: Cells, columns: list[Span], rules: Rules) -> bool:
    """Whether a rule or the end of bold type parts two lines."""
    is_plainer = above.is_bold and not all(phrase.is_bold for phrase in below.phrases)
    top, bottom = above.bottom - above.size / 2, below.top + below.size / 2
    return is_plainer or (not above.spans and bool(dividers(top, bottom, columns, rules)))


def looks_like_headings(rows: list[Cells]) -> bool:
    """Whether the first row is set differently from the second, or has words over its figures."""
    if len(rows) < 2 or not could_be_headings(rows[0]):
        return False
    first, second = rows[:2]
    words = second.by_column.keys() - second.figures
    figures = {column for row in rows[1:3] for column in row.figures} - words
    has_words_over_figures = len(first.by_column) > 2 and figures - first.figures
    return (first.is_bold and not second.is_bold) or bool(has_words_over_figures)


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
    stub = Cells()
    if upper and _ends_with_unit(last, upper[-1], columns):
        stub, last = Cells({0: last}), upper.pop()
    own = placed(
        [part for each in last for part in _split(each, columns, phraser)], columns, phraser
    )
    groups: list[Cells] = []
    highest = next((line[0].top for line in upper if len(line) > 1), 0)
    for line in reversed(upper):
        single, group = Cells(), Cells()
        line = [part for each in line for part in _halves(each, phraser)]
        # Lower down, such a heading may as well be the first line of one column's.
        repeating = _repeating_groups(line, own, columns) if line[0].top <= highest else {}
        for phrase in line:
            span = repeating.get(phrase) or _span(phrase, line, own, groups, columns, phraser.rules)
            (group if len(span) > 1 and span[0] else single).add(phrase, span)
        own = merged([single, own])
        if group.by_column and groups and group.spans.items() <= groups[0].spans.items():
            groups[0] = merged([group, groups[0]])
        elif group.by_column:
            groups.insert(0, group)
    return [*groups, merged([own, stub])]


def _ends_with_unit(line: Row, above: Row, columns: list[Span]) -> bool:
    """Whether the line's only heading is a remark on all the columns, such as "(in thousands)"."""
    *others, unit = line
    if unit.text[0] + unit.text[-1] != "()" or any(each.left > columns[0][1] for each in others):
        return False
    return not any(unit.lines_up_with(each) and not each.is_figure for each in above)


def _split(phrase: Phrase, columns: list[Span], phraser: Phraser) -> list[Phrase]:
    """The headings in a phrase that reaches over several columns."""
    under, words = columns_under(phrase.left, phrase.right, columns), phrase.single_words
    cuts = set()
    for (left, right), (start, end) in pairwise(columns[under.start : under.stop]):
        spaces = [
            (_begins_heading(a, b), -min(abs(a.right - right), abs(b.left - start)), number)
            for number, (a, b) in enumerate(pairwise(words), 1)
            if (left + right) / 2 < b.left and a.right < (start + end) / 2
        ]
        cuts |= {max(spaces)[-1]} if spaces else set()
    bounds = pairwise([0, *sorted(cuts), len(words)])
    return [phraser.phrase(words[first:end], phrase.order) for first, end in bounds]


def _halves(phrase: Phrase, phraser: Phraser) -> list[Phrase]:
    """Two headings that begin alike, and so close together that they make one phrase."""
    half = len(phrase.words) // 2
    parts = phrase.words[:half], phrase.words[half:]
    if [word.text for word in parts[0]] != [word.text for word in parts[1]]:
        return [phrase]
    return [phraser.phrase(part, phrase.order) for part in parts]


def _begins_heading(before: Word, word: Word) -> tuple[bool, int, bool]:
    """How likely a heading is to begin at this word, as a key to sort by."""
    space = round(4 * (word.left - before.right) / word.size)
    return not runs_on(before.text, word.text), space, word.text[0].isupper()


def _span(
    phrase: Phrase, line: Row, own: Cells, groups: list[Cells], columns: list[Span], rules: Rules
) -> range:
    """The columns that a heading covers, given the headings below it."""
    under = columns_under(phrase.left, phrase.right, columns)
    if len(under) == 1 and not under[0]:
        return under
    lower = [each for cells in (own, *groups) for each in cells.phrases if each.overlaps(phrase)]
    below = min(lower, key=lambda each: each.top, default=None)
    floor = below.middle if below else phrase.bottom + phrase.size
    if len(underlined := _underlined(phrase, line, floor, columns, rules)) > 1:
        return underlined
    for group in groups:  # the first line of a heading that takes two
        for column, span in group.spans.items():
            if group.by_column[column][0] is below and phrase.lines_up_with(below):
                return span
    centred = _centred(phrase, line, columns)
    if any(column not in own.by_column for column in centred):
        centred = range(0)
    if below and sum(each.top == below.top for each in lower) == 1:
        is_flush = abs(phrase.centre - below.centre) > 0.6 * phrase.size
        is_stacked = phrase.lines_up_with(below) or underlined
        if is_stacked and (is_flush or not _are_years(centred, own)):
            return columns_under(below.centre, below.centre, columns)
    return centred or under[under[0] == 0 :]


def _repeating_groups(line: Row, own: Cells, columns: list[Span]) -> dict[Phrase, range]:
    """The columns of each heading, where the headings below come again under each of them."""
    headings = [each for each in line if each.left > columns[0][1]]
    texts = [own.by_column[n][-1].text if n in own.by_column else "" for n in range(len(columns))]
    size, extra = divmod(len(columns) - 1, len(headings) or 1)
    if len(headings) < 2 or size < 2 or texts[1 + extra :] != texts[-size:] * len(headings):
        return {}
    spans = [range(start, start + size) for start in range(1 + extra, len(columns), size)]
    places = [columns_under(each.centre, each.centre, columns)[0] for each in headings]
    is_in_each = all(place in span for place, span in zip(places, spans, strict=True))
    return dict(zip(headings, spans, strict=True)) if is_in_each and all(texts[-size:]) else {}


def _underlined(
    phrase: Phrase, line: Row, floor: float, columns: list[Span], rules: Rules
) -> range:
    """The columns under a rule that underlines this heading alone."""
    for _, start, end in rules.across(phrase.middle, floor):
        offsets = phrase.left - start, phrase.right - end, phrase.centre - (start + end) / 2
        is_aligned = min(map(abs, offsets)) < max(1.5 * phrase.size, 0.06 * (end - start))
        if is_aligned and [each for each in line if start < each.centre < end] == [phrase]:
            covered = columns_between(start, end, columns)
            if covered and covered[0]:
                return covered
    return range(0)


def _centred(phrase: Phrase, line: Row, columns: list[Span]) -> range:
    """The most columns that the heading is centred over, of those that are nearest to it."""
    rivals = [each.centre for each in line if each.left > columns[0][1]]
    before = max((x for x in rivals if x < phrase.centre), default=-inf)
    after = min((x for x in rivals if x > phrase.centre), default=inf)
    near = columns_between((before + phrase.centre) / 2, (phrase.centre + after) / 2, columns)
    near = near[near[:1] == range(1) :][:_MAX_GROUP]
    spans = [range(first, last + 1) for first, last in combinations(near, 2)]

    def is_centred(span: range) -> bool:
        left, right = columns[span[0]][0], columns[span[-1]][1]
        return abs(phrase.centre - (left + right) / 2) < 0.25 * (right - left) / len(span)

    return max(filter(is_centred, spans), key=len, default=range(0))


def _are_years(span: range, own: Cells) -> bool:
    return bool(span) and all(own.by_column[column][-1].is_figure for column in span)
