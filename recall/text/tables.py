"""Gives a document's text line by line, with the column headings of each table row."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import NamedTuple

from .link_addresses import without_addresses
from .passages import Passage

COLUMNS = "columns"  # the role of a sheet's row of column headings

# With more columns, nobody can tell a value's heading by counting.
_MAX_NARROW_COLUMNS = 6
# A sheet's column headings are among its first rows.
_TOP_ROWS = 300
# A sheet's reader leaves out the blank cells of a row that is this many times narrower.
_SPARSE = 8
_BAR = re.compile(r"(?:^| )\|(?= |$)")
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[\W\d]*\d[\W\d]*")


class Line(NamedTuple):
    """A whole line, though it may run on through several passages."""

    passage: Passage  # the one that it begins in
    start: int  # in the document
    text: str
    role: str = ""  # that of its span in a PDF, or COLUMNS
    columns: str = ""  # the line of column headings, if this is a row under one

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def place(self) -> str:
        return self.passage.cite(self.start - self.passage.start)

    @property
    def is_row(self) -> bool:
        return self.passage.unit == "row" or " | " in self.text

    @property
    def is_wide(self) -> bool:
        return self.columns.count("|") >= _MAX_NARROW_COLUMNS

    def labelled_cells(self) -> list[str]:
        """A wide row's filled cells as "Heading: value". Empty if they may not line up."""
        if not self.is_wide:
            return []
        headings, values = cells(without_addresses(self.columns)), cells(self.text)
        if self.passage.unit != "row":  # merged cells may have shifted the rest
            fits = len(values) == len(headings)
        else:
            is_sparse = all(values) and _SPARSE * len(values) < len(headings)
            is_labelled = all(value.partition(": ")[0] in headings for value in values)
            fits = 1 < len(values) <= len(headings) and not (is_sparse or is_labelled)
        pairs = zip(headings, values, strict=False) if fits else ()
        return [f"{heading}: {value}" if heading else value for heading, value in pairs if value]


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in _BAR.split(row)]


def lines_of(passages: Iterable[Passage]) -> Iterator[Line]:
    """The lines of whole places. A place's first passages are needed for its column headings."""
    for _, place in groupby(passages, lambda passage: passage.where):
        first = next(place)
        lines = _whole_lines(chain([first], place))  # noqa: B031 - the rest of the group
        if first.unit == "row":
            yield from _under_sheet_headings(lines, first.heading)
        else:
            yield from lines if first.unit == "line" else _under_first_rows(lines)


def _whole_lines(passages: Iterable[Passage]) -> Iterator[Line]:
    begun: Line | None = None
    rest: list[str] = []
    for passage in passages:
        spans = {at: span for span in passage.spans for at in range(span.first, span.end)}
        start = passage.start
        for number, text in enumerate(passage.text.split("\n")):
            if begun and begun.text and not (number or passage.lead):
                rest.append(text)
            else:
                # An empty line at a passage's end is only the start of the next one's first.
                if begun and (begun.text or number or passage.lead):
                    yield begun._replace(text=begun.text + "".join(rest)) if rest else begun
                role, _, _, label, _ = spans.get(number, ("", 0, 0, "", 0))
                columns = (
                    label if role in ("table", "rows") and label != without_addresses(text) else ""
                )
                begun, rest = Line(passage, start, text, role, columns), []
            start += len(text) + 1
    if begun:
        yield begun._replace(text=begun.text + "".join(rest))


def _under_sheet_headings(lines: Iterator[Line], stored: str) -> Iterator[Line]:
    """`stored` has only the start of a long row of headings, so the row itself is looked for."""
    top = list(islice(lines, _TOP_ROWS))
    fitting = (line for line in top if line.text and _is_stored_as(line.text, stored))
    heading_row = max(fitting, key=lambda line: len(line.text), default=None)
    columns, above, follows_gap = "", "", False
    is_under_headings = False
    for line in chain(top, lines):
        is_table_row = " | " in line.text
        begins_table = follows_gap and is_table_row and _has_figure(above)
        if line is heading_row or (begins_table and not _has_figure(line.text)):
            columns = (not follows_gap and _two_levels(above, line.text)) or line.text
            is_under_headings = columns == line.text
            yield line._replace(role=COLUMNS)
        else:
            joined = _two_levels(columns, line.text) if is_under_headings else ""
            columns, is_under_headings = joined or columns, False
            own = (COLUMNS, "") if joined else ("", columns)
            yield Line(line.passage, line.start, line.text, *own)
        if is_table_row:
            above, follows_gap = line.text, False
        elif not line.text:
            follows_gap = True


def _two_levels(upper: str, lower: str) -> str:
    """One row such as "Plan Q1 | Actual Q1", if `upper` names each group that `lower` repeats."""
    titles, headings = cells(upper), cells(lower)
    counts = Counter(filter(None, headings))
    repeated = [column for column, heading in enumerate(headings) if counts[heading] > 1]
    if not repeated or _has_figure(lower):
        return ""
    starts = [column for column in repeated if headings[column] == headings[repeated[0]]]
    if len(titles) > len(starts):  # else the row is so sparse that it has lost its blank cells
        titles = titles[repeated[0] : repeated[-1] + 1]
    titles = [title for title, _ in groupby(filter(None, titles))]
    if len(titles) != len(starts) or len({headings[column] for column in repeated}) < 2:
        return ""
    for column in repeated:
        headings[column] = f"{titles[bisect_right(starts, column) - 1]} {headings[column]}"
    # A heading that spans both rows is in the upper one.
    for column, title in enumerate(cells(upper)[: repeated[0]]):
        headings[column] = headings[column] or (title if title not in titles else "")
    return " | ".join(headings).strip()


def _is_stored_as(row: str, stored: str) -> bool:
    row, stored = without_addresses(row), without_addresses(stored)
    return stored.endswith(row) or (len(row) > 200 and row[:200] in stored)


def _under_first_rows(lines: Iterable[Line]) -> Iterator[Line]:
    """Outside sheets and PDFs, a table's first row is its headings, unless it has figures."""
    columns, lines_since_row = "", 2
    for line in lines:
        if line.role or line.passage.spans or not line.is_row:
            lines_since_row += 1
            yield line
            continue
        count, width = len(cells(line.text)), len(cells(columns))
        # A row of one cell, such as a subheading, looks like the end of the table.
        resumes = lines_since_row == 1 and count == width > 2 and _has_figure(line.text)
        if (lines_since_row and not resumes) or (columns and count > width):
            columns = "" if _has_figure(line.text) else line.text
            yield line
        else:
            yield line._replace(columns=columns)
        lines_since_row = 0


def _has_figure(row: str) -> bool:
    return any(map(_FIGURE.fullmatch, cells(without_addresses(row))))
