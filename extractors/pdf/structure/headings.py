"""Finds a PDF's headings: by its bookmarks, else by its tags, else by type size and weight."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import groupby
from typing import NamedTuple

from ...common.hyphens import LINE_END_HYPHEN
from ...layout.model import Line
from ..page import Page
from .navigation import Bookmark, Tag

_MAX_LINES, _MAX_CHARS = 3, 160
_MAX_BOLD_CHARS = 110  # of a heading that only its weight marks
_LARGER, _MUCH_LARGER = 1.08, 1.25  # than the body's type
_MIN_PROSE_CHARS = 45
# After this many pages without a heading, the last one has probably ended unnoticed.
_MAX_PAGES_UNDER_ONE = 10
_UNNUMBERED = 99

_NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? +[^\W\d]")
# Such as "Part II" and "Article 7."
_LABELLED = re.compile(
    r"[^\W\d]{3,12} (?:(?P<roman>[IVX]{1,5}|[A-Z])|\d{1,2}[A-Z]?)(?:$|[.:]| ?[-–—]| [A-Z])"
)
_CAPTION = re.compile(
    r"(?i)(fig(ure|ura|\.)?|tab(le|leau|elle|la|\.)|chart|abb(ildung|\.)) ?[A-Z]?\d"
)
_FIGURES = re.compile(r"(?:^| )[$€£(]*\d[\d.,]*[%)]*(?: [$€£( ]*\d[\d.,]*[%)]*)+$|[$€£] ?\d|\d%$")
_AMOUNT_AT_END = re.compile(r" (?!(19|20)\d\d$)\d[\d.,]*$")


class Heading(NamedTuple):
    """A heading on a page. One without a title ends those above it."""

    first: int  # the index of its first line
    end: int  # the same as `first`, if it is not printed
    title: str
    level: int


class _Style(NamedTuple):
    """How prominent a heading is. A lower one is above a higher."""

    minus_size: float
    numbering: int
    is_mixed_case: bool
    is_light: bool


def find_headings(
    pages: list[Page],
    skipped: list[Container[int]],
    bookmarks: list[Bookmark],
    tags: list[Tag],
    front: int,
) -> dict[int, list[Heading]]:
    """The headings of each page, by its index.

    `skipped` has the lines that cannot be any. `front` is the page of the table of contents, or -1.
    """
    return (
        _by_bookmarks(pages, skipped, bookmarks)
        or _by_tags(pages, skipped, tags)
        or _by_type(pages, skipped, front)
    )


def _by_bookmarks(
    pages: list[Page], skipped: list[Container[int]], bookmarks: list[Bookmark]
) -> dict[int, list[Heading]]:
    found = defaultdict(list)
    in_order = sorted(bookmarks, key=lambda bookmark: bookmark.page)
    for at, group in groupby(in_order, lambda bookmark: bookmark.page):
        lines, start = pages[at].lines, 0
        keys = ["" if n in skipped[at] else _letters(line.text) for n, line in enumerate(lines)]
        for title, level, _, top in group:
            first, end = _place_of(_letters(title), keys, start)
            if first == end and top:
                first = end = next(
                    (n for n, x in enumerate(lines) if keys[n] and x.box.bottom > top), first
                )
            keys[first:end] = [""] * (end - first)
            found[at].append(Heading(first, end, title, level))
            start = end
        found[at].sort(key=lambda heading: heading.first)
    # A few bookmarks that no page prints are the names of the files that were joined.
    is_sparse = len(found) < 3 and len(pages) > _MAX_PAGES_UNDER_ONE
    is_printed = any(h.end > h.first for each in found.values() for h in each)
    return {} if is_sparse and not is_printed else found


def _place_of(title: str, keys: list[str], start: int) -> tuple[int, int]:
    """The lines that print a bookmark's title, perhaps after a number. Else none, at `start`."""
    for first in (*range(start, len(keys)), *range(start)):
        if keys[first] and (keys[first][-6:] in title or title in keys[first]):
            for end in range(first + 1, first + _MAX_LINES + 1):
                printed = "".join(keys[first:end])
                if printed.endswith(title) and len(printed) - len(title) <= 10:
                    return (first, end) if all(keys[first:end]) else (start, start)
    return start, start


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _by_tags(
    pages: list[Page], skipped: list[Container[int]], tags: list[Tag]
) -> dict[int, list[Heading]]:
    found = defaultdict(list)
    for level, at, points in tags:
        lines = pages[at].lines
        indexes = [
            index
            for index, (left, top, right, bottom) in enumerate(line.box for line in lines)
            if index not in skipped[at]
            and not lines[index].table
            and any(left <= x <= right and top <= y <= bottom for x, y in points)
        ]
        if indexes and indexes[-1] - indexes[0] < _MAX_LINES:
            first, end = indexes[0], indexes[-1] + 1
            if len(title := _title_of(lines[first:end])) <= _MAX_CHARS:
                found[at].append(Heading(first, end, title, level))
    is_useful = sum(map(len, found.values())) > 1
    return {at: sorted(each) for at, each in found.items()} if is_useful else {}


def _title_of(lines: list[Line]) -> str:
    return " ".join(line.text for line in lines).replace(f"{LINE_END_HYPHEN} ", LINE_END_HYPHEN)


def _by_type(
    pages: list[Page], skipped: list[Container[int]], front: int
) -> dict[int, list[Heading]]:
    usual = _body_size([line for page in pages for line in page.lines]) or 0
    candidates = [list(_prominent(page.lines, skipped[at], usual)) for at, page in enumerate(pages)]
    later = candidates[max(front, 0) + 1 :]
    later_sizes = Counter(size for each in later for size in {s.minus_size for s, _ in each})
    found: dict[int, list[Heading]] = defaultdict(list)
    above: list[tuple[_Style, str]] = []  # each with its keyword
    last = -1
    for at, each in enumerate(candidates):
        if at <= max(front, 0) and len(pages) > 2:
            each, above = _without_cover(each, later_sizes, pages[at].lines), []
        # Type that a long document has on one page only is a poster's, and heads no other heading.
        if len(pages) > _MAX_PAGES_UNDER_ONE:
            above = [other for other in above if later_sizes[other[0].minus_size] > 1]
        for style, heading in each:
            # "Part III" ends "PART II", whatever their type.
            keyword = heading.title.split()[0].casefold() if _LABELLED.match(heading.title) else ""
            same = next((n for n, (_, its) in enumerate(above) if keyword and its == keyword), None)
            above = [other for other in above[:same] if _is_above(other[0], style, usual)]
            above.append((style, keyword))
            found[at].append(heading._replace(level=len(above)))
            last = at
        if last >= 0 and (at == front or at - last > _MAX_PAGES_UNDER_ONE):
            end = len(pages[at].lines) if found[at] else 0
            found[at].append(Heading(end, end, "", 1))
            above, last = [], -1
    return found


def _is_above(one: _Style, other: _Style, body: float) -> bool:
    # In the large type of "5 Conclusion", "References" is another chapter.
    is_chapter = one.numbering == 2 and -one.minus_size > _LARGER * body
    is_alike = one.minus_size == other.minus_size and other.numbering == _UNNUMBERED
    return one < other and not (is_chapter and is_alike)


def _without_cover(
    candidates: list[tuple[_Style, Heading]], later_sizes: Counter[float], lines: list[Line]
) -> list[tuple[_Style, Heading]]:
    """Of the first pages' headings, those that lead prose, are numbered or are like later ones."""
    has_prose = any(map(_is_prose, lines))
    return [
        (style, heading)
        for style, heading in candidates
        if style.numbering < _UNNUMBERED
        or any(map(_is_prose, lines[heading.end : heading.end + 2]))
        or (later_sizes[style.minus_size] and (len(candidates) < 3 or has_prose))
    ]


def _body_size(lines: list[Line]) -> float | None:
    """The size of most of the prose, or else of most of the text."""
    sizes: dict[float, int] = defaultdict(int)
    for line in [each for each in lines if _is_prose(each)] or lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=None)


def _is_prose(line: Line) -> bool:
    return len(line.text) >= _MIN_PROSE_CHARS and not (line.table or line.is_bold or line.is_note)


def _prominent(
    lines: list[Line], skipped: Container[int], usual: float
) -> Iterator[tuple[_Style, Heading]]:
    """The runs of large or bold lines that read as titles and have text under them."""
    # An appendix may be set in larger type than the rest.
    prose = [line for line in lines if _is_prose(line)]
    body = max(usual, _body_size(prose) or 0) if len(prose) > 2 * _MAX_LINES else usual
    runs: list[list[int]] = []
    for index, line in enumerate(lines):
        stands_out = line.size > _LARGER * body or (line.is_bold and line.size > 0.94 * body)
        if stands_out and not (line.table or line.is_note or index in skipped):
            if runs and runs[-1][-1] == index - 1 and _wraps(lines[index - 1], line):
                runs[-1].append(index)
            else:
                runs.append([index])
    accepted: list[tuple[_Style, Heading]] = []
    for run in reversed(runs):
        first, end = run[0], run[-1] + 1
        line, title = lines[first], _title_of(lines[first:end])
        is_large = line.size > _LARGER * body
        is_marked = is_large or _numbering(title) < _UNNUMBERED
        # Other bold lines begin a sentence, or are a total.
        runs_on = any(below.text[:1].islower() for below in lines[end : end + 1])
        if len(run) > _MAX_LINES or not _reads_as_title(title):
            continue
        is_text = len(title) > _MAX_BOLD_CHARS or _AMOUNT_AT_END.search(title)
        if (runs_on and not is_large) or (is_text and not is_marked):
            continue
        style = _style_of(line, title)
        heads_another = accepted and accepted[-1][1].first == end and style <= accepted[-1][0]
        if heads_another or _has_text_under(lines[end - 1], lines[end : end + 4], body, is_marked):
            accepted.append((style, Heading(first, end, title, 0)))
    return reversed(accepted)


def _style_of(line: Line, title: str) -> _Style:
    if _NUMBERED.match(title):  # its number alone gives its level among those of its size
        return _Style(-round(line.size), _numbering(title), True, False)
    return _Style(-round(line.size), _numbering(title), not title.isupper(), not line.is_bold)


def _wraps(line: Line, below: Line) -> bool:
    is_alike = abs(line.size - below.size) < 0.3 and line.is_bold == below.is_bold
    is_close = 0 < below.box.top - line.box.top < 1.5 * line.size
    return is_alike and is_close and _numbering(below.text) == _UNNUMBERED


def _reads_as_title(text: str) -> bool:
    letters = sum(map(str.isalpha, text))
    is_sentence = text[-1] in ",;" or (text[-1] == "." and _numbering(text) == _UNNUMBERED)
    return (
        len(text) <= _MAX_CHARS
        and letters >= max(3 if text.isascii() else 2, len(text) / 2)
        and not (text.split()[0].islower() or text[0] in "(•-" or is_sentence)
        and not (_CAPTION.match(text) or _FIGURES.search(text))
    )


def _has_text_under(heading: Line, following: list[Line], body: float, is_marked: bool) -> bool:
    """Whether prose or a table follows. A chart's label has only other labels under it."""
    under = [line for line in following if line.box.top > heading.box.top and not line.is_note]
    if any(line.table for line in under):
        return True
    is_small = any(line.size < 0.9 * body and line.text[:1] != "(" for line in under[:1])
    if is_small and heading.size < _MUCH_LARGER * body:
        return False  # the title of a chart, over its legend
    text = [line for line in under if line.size >= 0.9 * body]
    return any(
        _is_prose(line) or line.text[-1:] in ".:。" or (is_marked and line.text.count(" ") > 1)
        for line in text[: 4 if is_marked else 2]
    )


def _numbering(title: str) -> int:
    """Among headings in the same type, "Part II" is above "Article 7", "3", "3.1" and the rest."""
    if labelled := _LABELLED.match(title):
        return 0 if labelled["roman"] else 1
    numbered = _NUMBERED.match(title)
    return 2 + numbered[1].count(".") if numbered else _UNNUMBERED
