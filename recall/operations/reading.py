"""Cuts out the text that follows an offset, and chooses where it ends."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile

from ..support.wording import shortened
from ..text.passages import Passage
from ..text.tables import Line, lines_of
from .excerpt import MOST_CHARS, READING_CHARS, Excerpt, escaped_length, fitted
from .live_text import Text

# For a cited place: enough for the passage and what follows it.
CITED_CHARS = 8000
_MAX_COLUMNS_CHARS = 1500
_PAGE = re.compile(r"((?:.*, )?(?:page|slide)) (\d+)")


def read(text: Text, start: int, stop: int | None, size: int | None, is_named: bool) -> Excerpt:
    """The text from `start`, to `stop` at most. `is_named` says that `where` led here.

    Without a `size`, a citation gets a short excerpt, and anything else a long one. An offset is a
    citation's if it lies between passages. Only short excerpts end there, so that reading goes on
    in steps of the size that it began with.
    """
    reach = start + MOST_CHARS if stop is None else min(start + MOST_CHARS, stop)
    ahead = dropwhile(lambda passage: passage.end <= start, text.passages())
    passages = list(takewhile(lambda passage: passage.start - len(passage.lead) < reach, ahead))
    if not passages:
        return Excerpt("", start)
    first, position = passages[0], max(start - passages[0].start, 0)
    is_cited = is_named or (size is None and start > 0 and _is_edge(passages, start))
    if size is not None:
        end = start + size
    elif not is_cited:
        ends = range(start + READING_CHARS, start, -1)
        end = next(end for end in ends if not _is_edge(passages, end))
    elif stop is not None:
        end = stop if stop - start <= READING_CHARS else _break(passages, start, READING_CHARS)
    else:
        end = _break(passages, start, CITED_CHARS)
        if is_named:  # the cited passage may be anywhere in its place
            own = takewhile(lambda p: p is first or p.cite() == first.cite(position), passages)
            end = max(end, min(max(p.end for p in own), start + READING_CHARS))
    end = min(end, reach)
    place = (passage for passage in text.passages() if passage.where == first.where)
    has_table = first.unit == "row" or " | " in first.text
    lines = dropwhile(lambda line: line.end <= start, lines_of(place if has_table else ()))
    own_lines = list(takewhile(lambda line: line.start < end, lines))
    if is_cited and first.unit == "row" and any(line.is_wide for line in own_lines):
        room = size or (CITED_CHARS if stop is None else READING_CHARS)
        rows = _labelled_rows(own_lines, room)
        # A row that is too long for one result can only be paged through as it is stored.
        if rows.text and len(rows.text) <= (size or MOST_CHARS) and rows.text == fitted(rows.text):
            return rows._replace(end=_unless_at(stop, rows.end))
    joined = "".join(passage.lead + passage.text for passage in passages)
    body = fitted(joined[start - first.start + len(first.lead) :][: end - start])
    is_one_asked = stop is None and is_named
    covered = _places_note(passages, start, start + len(body), is_one_asked) if is_cited else ""
    note = " ".join(filter(None, [_columns_note(first, position, own_lines), covered]))
    end_of_body = _unless_at(stop, start + len(body))
    return Excerpt(body, start, end_of_body, first.cite(position), note, first.printed_page)


def _is_edge(passages: list[Passage], offset: int) -> bool:
    """Whether a passage begins here, or a row of a sheet."""
    return any(
        offset in (p.start - len(p.lead), p.start)
        or (p.unit == "row" and p.start < offset < p.end and p.text[offset - p.start - 1] == "\n")
        for p in passages
    )


def _unless_at(stop: int | None, end: int | None) -> int | None:
    return None if stop is not None and end is not None and end >= stop else end


def _break(passages: list[Passage], start: int, size: int) -> int:
    """The last end of a page or section that makes about `size`, or else that of a passage."""
    if passages[-1].end - start <= size:
        return passages[-1].end
    fitting = [p for p in passages[1:] if p.start - len(p.lead) - start <= size]
    at_places = [p for p in fitting if p.lead and p.start - start >= size * 2 // 3]
    if not fitting:
        return passages[0].end
    following = (at_places or fitting)[-1]
    return following.start - len(following.lead)


def _places_note(passages: list[Passage], start: int, end: int, is_one_asked: bool) -> str:
    """Says so if the text runs through several places, since `where` names only the first."""
    shown = [p for p in passages if p.start < end and p.where]
    if len({passage.where for passage in shown}) < 2:
        return ""
    first, last = shown[0], shown[-1]
    note = (
        f"This text runs from “{first.cite(max(start - first.start, 0))}” to “{last.where}”. "
        "Cite a passage by the last [place] marked above it."
    )
    if is_one_asked and (page := _PAGE.fullmatch(first.where)):
        note += f" For the first alone, give where “{page[1]}s {page[2]}-{page[2]}”."
    return note


def _columns_note(first: Passage, position: int, lines: list[Line]) -> str:
    columns = first.columns(position)
    if lines and not first.spans and lines[0].columns not in columns:
        columns = lines[0].columns
    return f"Columns: {shortened(columns, _MAX_COLUMNS_CHARS)}." if columns else ""


def _labelled_rows(rows: list[Line], room: int) -> Excerpt:
    """Whole rows of a wide sheet, each under its place: the first, and more while they fit."""
    blocks: list[str] = []
    end = rows[-1].end + 1
    for row, block in _blocks(rows):
        room -= escaped_length(block) + 4
        if blocks and room < 0:
            end = row.start
            break
        blocks.append(block)
    return Excerpt("\n\n".join(blocks), rows[0].start, end, rows[0].place)


def _blocks(rows: Iterable[Line]) -> Iterator[tuple[Line, str]]:
    columns = ""
    for row in rows:
        if cells := row.labelled_cells():
            yield row, f"[{row.place}]\n{' | '.join(cells)}"
        elif row.text:
            is_new = row.columns not in ("", columns) and " | " in row.text
            above = f"Columns: {shortened(row.columns, _MAX_COLUMNS_CHARS)}\n" * is_new
            columns = row.columns if is_new else columns
            yield row, f"[{row.place}]\n{above}{row.text}"
