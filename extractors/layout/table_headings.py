"""Finds the lines that head a table's columns, and which columns each heading covers."""

from .phrases import Phrase
from .rules import Rules
from .table_columns import Span, columns_under
from .table_rows import Cells, dividers, merged

_MAX_LINES = 8


def heading_lines(lines: list[Cells], columns: list[Span], rules: Rules) -> int:
    """How many of the first lines of an unruled table are headings over figures."""
    count = next((n for n, line in enumerate(lines[: _MAX_LINES + 1]) if line.has_values), 0)
    # A line with only a label opens the first group of rows.
    while count and lines[count - 1].by_column.keys() == {0}:
        count -= 1
    for number in range(1, count):
        above, line = lines[number - 1], lines[number]
        is_complete = 0 in above.by_column and len(above.by_column) > len(columns) / 2
        is_ruled = dividers(above.bottom - above.size / 2, line.top + line.size / 2, columns, rules)
        is_plainer = all(p.is_bold for p in above.phrases) and not any(
            p.is_bold for p in line.phrases
        )
        if (
            is_complete
            and 0 in line.by_column
            and (
                is_ruled
                or is_plainer
                or (
                    len(line.by_column) > 1
                    and line.by_column[0][0].text[0].isupper()
                    and len(above.by_column) == len(columns)
                )
            )
        ):
            return number
    # Labels with their values, some of them words, have no headings.
    labels = [line.by_column[0][0].text for line in lines[:count] if 0 in line.by_column]
    is_list = len(columns) == 2 and (len(labels) > 1 or any(each.endswith(":") for each in labels))
    return 0 if is_list else count


def heading_rows(lines: list[Cells], columns: list[Span], rules: Rules) -> list[Cells]:
    """The headings' lines as rows: one for each level of grouping, then one for the columns."""
    rows: list[Cells] = []
    own: list[Cells] = []
    for number, line in enumerate(lines):
        if number < len(lines) - 1:
            _widen(line, lines[number + 1], columns, rules)
        groups = {column: span for column, span in line.spans.items() if column}
        if groups and number < len(lines) - 1:
            row = Cells({column: line.by_column[column] for column in groups}, groups)
            if rows and rows[-1].spans == groups:
                rows[-1] = merged([rows[-1], row])
            else:
                rows.append(row)
            line = Cells({c: cell for c, cell in line.by_column.items() if c not in groups})
        own += [line] if line.by_column else []
    return rows + ([merged(own)] if own else [])


def _widen(line: Cells, below: Cells, columns: list[Span], rules: Rules) -> None:
    """Let each heading cover the columns that its underline does, or that it is centred over."""
    cells = {column: cell[0] for column, cell in line.by_column.items() if column}
    for column, phrase in cells.items():
        span = _underlined(phrase, line, below, columns, rules) or _centred(phrase, cells, columns)
        if (
            span
            and len(span) > 1
            and span[0]
            and not any(c in span for c in line.by_column if c != column)
        ):
            line.spans.pop(column, None)
            line.by_column[span[0]] = line.by_column.pop(column)
            line.spans[span[0]] = span


def _underlined(
    phrase: Phrase, line: Cells, below: Cells, columns: list[Span], rules: Rules
) -> range | None:
    for rule in rules.across(phrase.middle, below.top + below.size / 2):
        if (
            sum(rule.start < each.centre < rule.end for each in line.phrases) == 1
            and rule.start < phrase.centre < rule.end
        ):
            covered = [n for n, (a, b) in enumerate(columns) if rule.start < (a + b) / 2 < rule.end]
            if covered and covered[0]:
                return range(covered[0], covered[-1] + 1)
    return None


def _centred(phrase: Phrase, cells: dict[int, Phrase], columns: list[Span]) -> range | None:
    """The columns of a heading in a line of headings that share the table's columns equally."""
    if len(cells) == 1:
        under = columns_under(phrase.left, phrase.right, columns)
        is_between = not any(a < phrase.centre < b for a, b in columns)
        middle = (columns[1][0] + columns[-1][1]) / 2
        is_central = abs(phrase.centre - middle) < 2 * phrase.size
        return range(1, len(columns)) if is_central and (len(under) > 1 or is_between) else None
    each, extra = divmod(len(columns) - 1, len(cells))
    if each < 2:
        return None
    phrases = list(cells.values())
    for start in range(1, extra + 2):
        spans = [range(start + n * each, start + (n + 1) * each) for n in range(len(cells))]
        if all(
            abs(p.centre - (columns[s[0]][0] + columns[s[-1]][1]) / 2)
            < 0.2 * (columns[s[-1]][1] - columns[s[0]][0])
            for p, s in zip(phrases, spans, strict=True)
        ):
            return spans[phrases.index(phrase)]
    return None
