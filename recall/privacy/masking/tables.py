"""Finds the cells that a column's heading, or a label in their row, gives away as secrets.

A row names columns only if it reads as a header: a payee called "Secret" or a ticket called "Reset
password" does not. That holds for the first row too, since a text may begin in mid-table.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from .labels import Kind, Label, follows_an_action, labels_in
from .rows import (
    BARS,
    GAPS,
    PROSE_SEPARATORS,
    Row,
    Span,
    column_at,
    is_rule,
    line_end,
    row_above,
    row_and_next,
    row_at,
    rows_below,
)
from .running_text import RunningText
from .values import is_participle, is_remark_word, is_secret, looks_like_a_password

_MAX_PROSE_ROW_CHARS = 150
_MAX_HEADING_CHARS = 50
_MAX_LINES_BETWEEN_ROWS = 8
_ROWS_SAMPLED = 8

_LOGIN_HEADING = re.compile(
    r"user|log-?in|site|url|ssid|wi-?fi|benutzer|identifiant|utilisateur|usu[aá]rio|utente"
    r"|gebruiker|логин|сайт|用户|账号|ユーザー",
    re.IGNORECASE,
)
# The headings that stand beside a column of passwords, and some that other tables have.
_USUAL_HEADING = re.compile(
    rf"""{_LOGIN_HEADING.pattern}|account|e-?mail|konto|\b(?:name|service|system|app|application
    |device|host|server|id|network|provider|company|platform|portal|address|link|title|notes?
    |comments?|description|where|what|who|item|shop|location|owner|role|type|category|date|card
    |hint|person|member|student|pupil|employee|dienst|anbieter|nom|compte|nombre|servicio|cuenta
    |nome|naam)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_OTHER_HEADING = re.compile(
    r"amount|cost|price|total|due|day|month|year|status|task|phone|number|supplier|contact|value",
    re.IGNORECASE,
)
_POSTAL_HEADING = re.compile(r"\b(?:city|state|district|address)\b", re.IGNORECASE)
_AFTER_A_LABEL = re.compile(
    r"s?(?:[ ^]?\d| ?\(\D*\)| ?/[ \w]*| (?:for|to|or) .*| wi-?fi)?[*_~:： ]*", re.IGNORECASE
)
_AMOUNT = re.compile(r"\D?[\d,.]*[.,]\d\d")
_WORD = re.compile(r"\S+")
_YEAR_BEFORE_WORDS = re.compile(r"\b20\d\d (?=[A-Z])")
_DATA = re.compile(r"\d{3}|^\W*\d+\W*$|\d[.,/:-]\d|\w@\w|://")


class _Table(NamedTuple):
    header: Row
    named: dict[int, Kind]  # the columns that are headed by a label
    separator: re.Pattern[str]


def secrets_in_tables(text: str, labels: list[Label]) -> Iterator[Span]:
    table: _Table | None = None
    listed = joined = 0
    for start, end, on_line in _lines_with(text, labels):
        line = text[start:end]
        if all(label.kind is Kind.KEY for label in on_line) and not ("|" in line or "\t" in line):
            continue  # most labels are the ordinary word "key" in prose
        separator = _separator(line)
        row = row_at(text, start, end, separator)
        if start >= joined and (column := _joined_heading(text, row, on_line)) is not None:
            spans, joined = _passwords_in_column(text, row, column)
            yield from spans
        if not (named := _named_cells(text, row, on_line)) or start < listed:
            continue
        if _is_header(text, row, named, separator):
            if table:
                yield from _columns(text, table, start)
            table = _Table(row, named, separator)
        elif len(row.cells) > 1 and separator not in PROSE_SEPARATORS:
            yield from _values_beside(text, row, named, separator)
        elif kind := named.get(len(row.cells) - 1):
            spans, listed = _list_below(text, row, kind)
            yield from spans
    if table:
        yield from _columns(text, table, len(text))


def labels_of_torn_headers(text: str, running: RunningText, labels: list[Label]) -> list[Label]:
    """Those of `running` that a bar cuts in `text`, or whose line has fewer cells than the next."""

    def is_torn(label: Label) -> bool:
        start, end = running.place(label.start), running.place(label.end - 1)
        row, below = row_and_next(text, start)
        return "|" in text[start:end] or len(row.cells) < len(below.cells)

    return [label for label in labels if label.kind is not Kind.KEY and is_torn(label)]


def is_one_of_a_series(text: str, cell: Span) -> bool:
    """Whether its column is one of ticket numbers or amounts, whatever the cell before it says."""
    row, below = row_and_next(text, cell[0])
    column = column_at(row, cell[1])
    if not column or row.spans[column] != cell or not row.cells[column - 1][-1:].isalpha():
        return False
    above, _ = row_and_next(text, max(row.start - 1, 0))
    value = row.cells[column]
    return any(
        (value[0].isupper() and _are_alike(value, other, ""))
        or (column > 1 and value.isdigit() and _AMOUNT.fullmatch(other))
        for other in (
            each.cells[column]
            for each in (above, below)
            if each.start != row.start and len(each.cells) == len(row.cells)
        )
    )


def _joined_heading(text: str, row: Row, labels: list[Label]) -> int | None:
    """The column of passwords, where a header was joined with the row under it."""
    cells = {start: column for column, (start, _) in enumerate(row.spans)}
    for label in labels:
        if label.kind is Kind.PASSWORD and label.start in cells:
            column = cells[label.start]
            first_value = text[label.end : row.spans[column][1]].split()[:1]
            is_joined = text.startswith(" ", label.end) and any(map(_is_data, first_value))
            return column if is_joined and any(map(_LOGIN_HEADING.match, row.cells)) else None
    return None


def _passwords_in_column(text: str, first: Row, column: int) -> tuple[list[Span], int]:
    """The words in it that look like passwords, and where the column ends."""
    below = rows_below(text, first, BARS[0])
    rows = [first, *takewhile(lambda row: len(row.cells) > max(column, 1), below)]
    words = (word for row in rows for word in _WORD.finditer(text, *row.spans[column]))
    return [word.span() for word in words if looks_like_a_password(word[0])], rows[-1].end


def _lines_with(text: str, labels: list[Label]) -> list[tuple[int, int, list[Label]]]:
    lines: list[tuple[int, int, list[Label]]] = []
    for label in labels:
        if label.kind is Kind.LOGIN:
            continue
        if not lines or label.start > lines[-1][1]:
            lines.append((text.rfind("\n", 0, label.start) + 1, line_end(text, label.end), []))
        lines[-1][2].append(label)
    return lines


def _separator(line: str) -> re.Pattern[str]:
    for separator in BARS + GAPS:
        if separator.search(line.strip()):
            return separator
    if len(line) <= _MAX_PROSE_ROW_CHARS and _USUAL_HEADING.search(line):
        for separator in PROSE_SEPARATORS:
            cells = separator.split(line.strip())
            usual = sum(map(_is_usual_heading, cells))
            if 2 * usual >= len(cells) - 1 > 0 and not is_remark_word(cells[0]):
                return separator
    return BARS[0]


def _named_cells(text: str, row: Row, labels: list[Label]) -> dict[int, Kind]:
    """The cells that are a name for a secret and nothing more, by column."""
    named: dict[int, Kind] = {}
    column = 0
    for label in labels:
        while column < len(row.spans) - 1 and row.spans[column][1] < label.end:
            column += 1
        start, end = row.spans[column]
        if (
            end - start <= _MAX_HEADING_CHARS
            and text.count(" ", start, label.start) <= 3
            and _AFTER_A_LABEL.fullmatch(text, label.end, end)
            and not follows_an_action(text, label)
        ):
            named.setdefault(column, label.kind)
    return named


def _is_header(text: str, row: Row, named: dict[int, Kind], separator: re.Pattern[str]) -> bool:
    others = {column: cell for column, cell in enumerate(row.cells) if cell and column not in named}
    if not others and len(named) == 1:
        return False
    if any(_is_answered(row, column) for column in named):
        return False
    below = list(islice(rows_below(text, row, separator), _ROWS_SAMPLED))
    usual = sum(map(_is_usual_heading, others.values()))
    # A title with a year may be joined to the headings under it.
    data = sum(_is_data(_YEAR_BEFORE_WORDS.sub("", cell)) for cell in others.values())
    if not below or (data and 2 * data >= usual):
        return False
    if separator.pattern == " " and not (below[0].cells[1:] and any(map(_is_data, below[0].cells))):
        return False  # "Email account password" is more often a title
    if is_rule(text, below[0]):
        return True
    below = [each for each in below if len(each.cells) > 1 and each.cells != row.cells]
    recurs = any(others.get(c) == cell for each in below for c, cell in enumerate(each.cells))
    if recurs and usual < 2 and usual < len(others):
        return False  # a status or a name that other rows have too
    values = [cell for each in below for c, cell in enumerate(each.cells) if c in named and cell]
    above = row_above(text, row, separator).cells
    if len(above) == len(row.cells):
        # Right below another row, only a second table or a title as wide makes this a header.
        is_evident = usual > 0 and _mostly(_is_unlike_a_word, values)
        is_familiar = usual == len(others) > 1
        return (is_evident or is_familiar) and not _mostly(_is_usual_heading, above)
    names_a_login = any(_is_usual_heading(c) and _LOGIN_HEADING.search(c) for c in others.values())
    if 2 * usual > len(others) or names_a_login or not others:
        return True
    has_status = any(len(cell) > 1 and is_remark_word(cell) for cell in others.values())
    if has_status and not usual and len(named) == 1:
        return False
    # With few familiar headings, the cells below must look like secrets.
    may_be_words = usual > 0 or (separator in BARS and 0 not in named)
    return _mostly(
        lambda cell: _is_unlike_a_word(cell) or (may_be_words and cell.islower()), values
    )


def _is_answered(row: Row, column: int) -> bool:
    """As in "User: | ann | Password: | hunter2", where labels and their values take turns."""
    label, beside, *_ = *row.cells[column : column + 2], ""
    return label.endswith(":") and not beside.endswith(":") and _is_data(beside)


def _is_usual_heading(cell: str) -> bool:
    words = cell.split(maxsplit=3)
    is_name = len(words) < 3 or (len(words) == 3 and not any(map(is_participle, words)))
    return is_name and bool(_USUAL_HEADING.search(cell)) and not re.search(r"\S\d|@|://", cell)


def _is_data(cell: str) -> bool:
    return bool(_DATA.search(cell)) or looks_like_a_password(cell)


def _is_unlike_a_word(cell: str) -> bool:
    return cell.isdigit() or looks_like_a_password(cell)


def _mostly(test: Callable[[str], bool], cells: list[str]) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)


def _columns(text: str, table: _Table, limit: int) -> Iterator[Span]:
    """The secrets in the named columns, down to the table's end or to `limit`."""
    header, named = table.header, table.named
    headings = text[header.start : header.end]
    # Beside user names, "Pass" is a password; beside a city, "PIN" is India's postal code.
    if _LOGIN_HEADING.search(headings):
        named = {c: Kind.PASSWORD if kind is Kind.CREDENTIAL else kind for c, kind in named.items()}
    elif _POSTAL_HEADING.search(headings):
        named = {c: kind for c, kind in named.items() if kind is not Kind.CODE}
    headed = [column for column, cell in enumerate(header.cells) if cell]
    has_passwords = Kind.PASSWORD in named.values()
    for row, is_under_subheading in _body(text, table, limit):
        cells = list(zip(row.cells, row.spans, strict=True))
        present = [(*cell, named[column]) for column, cell in enumerate(cells) if column in named]
        filled = [cell for cell in cells if cell[0]]
        if table.separator in BARS and len(filled) == len(headed) != len(header.cells):
            # Blank cells may stand in other places than the header's.
            present += [(*c, named[n]) for n, c in zip(headed, filled, strict=True) if n in named]
        if is_under_subheading and not len(cells) == len(header.cells) > 2:
            # These rows may be another table that has no header, so phrases are spared.
            yield from (s for cell, s, kind in present if " " not in cell and is_secret(cell, kind))
        elif table.separator in PROSE_SEPARATORS and len(cells) != len(header.cells):
            # Where cells hold the separator too, the columns cannot be counted.
            yield from (span for cell, span in cells[1:] if looks_like_a_password(cell))
        elif present:
            yield from (span for cell, span, kind in present if _is_secret_cell(cell, kind))
            if has_passwords:
                yield from _moved_right(row, header, named)
        elif has_passwords and looks_like_a_password(row.cells[-1]):
            yield row.spans[-1]  # a sparse sheet loses its empty cells


def _moved_right(row: Row, header: Row, named: dict[int, Kind]) -> Iterator[Span]:
    """The passwords of a row in which a wide gap has cut a cell in two."""
    first = min(named)
    is_longer = len(row.cells) > len(header.cells)
    in_its_place = "".join(row.cells[first : first + 1])
    if is_longer or (re.fullmatch("[a-z]{2,3}", in_its_place) and not is_remark_word(in_its_place)):
        cells = list(zip(row.cells, row.spans, strict=True))[first:]
        yield from (span for cell, span in cells if looks_like_a_password(cell))
    kind = named.get(len(header.cells) - 1)
    if is_longer and kind and " " not in row.cells[-1] and is_secret(row.cells[-1], kind):
        yield row.spans[-1]


def _is_secret_cell(cell: str, kind: Kind) -> bool:
    if cell.endswith(":") and not looks_like_a_password(cell):
        return False  # a form's label
    if kind is Kind.PASSWORD and looks_like_a_password(first := cell.partition(" ")[0]):
        return not first[0].isdigit() or is_secret(cell, Kind.PHRASE)  # a note may follow it
    return is_secret(cell, Kind.PHRASE if kind is Kind.PASSWORD else kind)


def _body(text: str, table: _Table, limit: int) -> Iterator[tuple[Row, bool]]:
    """Each row up to a new header or much prose, and whether a subheading has come before it."""
    lines_between, is_after_gap, is_under_subheading = 0, False, False
    for row in rows_below(text, table.header, table.separator):
        if row.start >= limit or lines_between > _MAX_LINES_BETWEEN_ROWS:
            return
        if len(row.cells) == 1:
            lines_between, is_after_gap = lines_between + bool(row.cells[0]), True
        elif not is_rule(text, row):
            is_sure = table.separator in BARS or (
                table.separator in GAPS and len(row.cells) == len(table.header.cells)
            )
            if not (is_sure or _is_row_of_values(row, table.header, is_after_gap)):
                return
            is_form = row.cells[0].endswith(":") and len(row.cells) > len(table.header.cells)
            if lines_between and is_form:
                return
            if is_after_gap and _begins_another_table(text, row, table):
                return
            is_under_subheading |= lines_between > 0
            lines_between, is_after_gap = 0, False
            yield row, is_under_subheading


def _is_row_of_values(row: Row, header: Row, is_after_gap: bool) -> bool:
    """Whether a line is a row of the table, and not prose, which has spaces and commas too."""
    if any(map(looks_like_a_password, row.cells)):
        return len(row.cells) <= len(header.cells) + (0 if is_after_gap else 3)
    words = (word for word in " ".join(row.cells).split() if word != "A.")  # an initial
    is_prose = is_after_gap or any(map(is_remark_word, words))
    return len(row.cells) <= len(header.cells) and not is_prose


def _begins_another_table(text: str, row: Row, table: _Table) -> bool:
    filled = [cell for cell in row.cells if cell]
    below = next(rows_below(text, row, table.separator), None)
    if not below or len(below.cells) == 1:
        return False
    if is_rule(text, below):
        return True
    if len(filled) < 2 or any(_is_data(cell) or cell[:1].islower() for cell in filled):
        return False
    usual = sum(bool(_is_usual_heading(cell) or _OTHER_HEADING.search(cell)) for cell in filled)
    return usual > 1 or len(row.cells) > len(table.header.cells) or 2 * usual >= len(filled)


def _values_beside(
    text: str, row: Row, named: dict[int, Kind], separator: re.Pattern[str]
) -> Iterator[Span]:
    """As in "Password | hunter2", or a row of passwords under a row of user names."""
    neighbours = [row_above(text, row, separator), *islice(rows_below(text, row, separator), 1)]
    is_a_login = any(_LOGIN_HEADING.search(each.cells[0]) for each in neighbours)
    filled = [column for column, cell in enumerate(row.cells) if cell]
    for column, kind in named.items():
        label, opens_row = row.cells[column], column == filled[0]
        is_field = label.endswith(":") or (opens_row and len(filled) == 2)
        after = [each for each in filled if each > column] if opens_row else [column + 1]
        # Wide gaps may have cut up a remark.
        are_fields = is_a_login or is_secret(" ".join(row.cells[column + 1 : column + 9]), kind)
        for beside in after if column + 1 < len(row.cells) else ():
            value = row.cells[beside]
            if value.endswith(":") and not looks_like_a_password(value):
                break  # the next label
            if value.startswith(("= ", ": ")):
                break  # the line is read as a sentence
            if not is_secret(value, kind) or (" " in value and separator not in BARS):
                continue
            around = [each.cells[beside] for each in neighbours if beside < len(each.cells)]
            if not is_a_login and any(_are_alike(value, other, label) for other in around):
                continue
            is_evident = looks_like_a_password(value) and not value.isdigit()
            is_value = is_field and (are_fields or beside == after[0])
            if is_value or (is_evident and (opens_row or not value.isupper())):
                yield row.spans[beside]


def _are_alike(value: str, other: str, label: str) -> bool:
    """Whether two values are of one kind, as in a list with "Password" among its topics."""
    if value.isupper() and value[-1].isdigit():
        return value[:3] == other[:3]
    are_names = value.isalpha() and value.istitle() and other.isalpha() and other[0].isupper()
    return label.isalpha() and (are_names or (value.isdigit() and other.isdigit()))


def _list_below(text: str, heading: Row, kind: Kind) -> tuple[list[Span], int]:
    """The secrets on the lines under a lone label, and where those lines end."""
    if kind is Kind.CREDENTIAL and re.search(r"\w[,;]\w", text[heading.start : heading.end]):
        return [], heading.end  # "Name,Score,Pass" stands over whole rows
    rows = rows_below(text, heading, BARS[0])
    words = list(takewhile(lambda row: _is_secret_word(row, kind), rows))
    end = words[-1].end if words else heading.end
    while words and not (kind is Kind.CODE or looks_like_a_password(words[-1].cells[0])):
        words.pop()
    return [row.spans[0] for row in words], end


def _is_secret_word(row: Row, kind: Kind) -> bool:
    word, *others = row.cells
    is_heading = word.isalpha() and (_USUAL_HEADING.fullmatch(word) or labels_in(word))
    return not (others or " " in word or is_heading) and is_secret(word, kind)
