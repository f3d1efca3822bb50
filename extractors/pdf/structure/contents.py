"""Finds tables of contents and indexes: the lines that only point to other pages."""

import re
from collections.abc import Container
from itertools import pairwise

from ..page import Page

_MIN_ENTRIES, _MANY_ENTRIES = 4, 12
_MIN_ORDERED = 0.8
_ANY_PAGE = 1500
_MAX_ENTRY_GAP = 6  # lines between two entries: titles wrap, and parts have no page number
_PAGES = r"\d{1,4}(?: ?[-–] ?\d{1,4})?"
# What ends an entry, read backwards, so that matching starts in one place.
_REFERENCES = re.compile(rf"{_PAGES}(?: ,{_PAGES})*(?:-[A-Z])?(?P<gap>[ .·…_|,]+)")
# A title's letters alone, as its spaces cannot be relied on.
_TITLE = re.compile(
    r"contents|tableofcontents.{0,20}|index((to|of).{1,60})?|listof(figures|tables)|sommaire"
    r"|inhalt(sverzeichnis)?|(stichwort|sach)(verzeichnis|register)|tabledesmatières|[ií]ndice"
    r"|contenidos?|sum[aá]rio|sommario|inhoud(sopgave)?|innehåll|spistreści|содержание"
    r"|оглавление|目[录錄次]|索引"
)
_LEADERS = re.compile(r"(?:[.·_] ?){4}|……")
_FIGURE_AT_END = re.compile(r"(?:\| [-–—$€£( ]*[\d.,]+[ %)]*|\d[.,]\d+\W*|[$€£])$")


def find_contents(pages: list[Page], running: list[Container[int]], last_page: int) -> list[range]:
    """For each page, the indexes of the lines that are a table of contents or an index.

    Such lines end in page numbers. Either those rise or the entries are in alphabetical order.
    """
    found: list[range] = []
    for at, (page, skipped) in enumerate(zip(pages, running, strict=True)):
        # Under its title, a table of contents is believed even if the file is only an extract.
        top = (line for n, line in enumerate(page.lines[:_MAX_ENTRY_GAP]) if n not in skipped)
        is_titled = any(_is_title(line.text) for line in top)
        entries = {
            index: entry
            for index, line in enumerate(page.lines)
            if line.text[-1:].isdigit()
            and index not in skipped
            and (entry := _entry(line.text, _ANY_PAGE if is_titled else last_page))
        }
        indexes = _longest_run(list(entries))
        if len(indexes) < _MIN_ENTRIES:
            found.append(range(0))
            continue
        titles, numbers = zip(*(entries[index] for index in indexes), strict=True)
        is_ordered = len(set(numbers)) > 2 and any(
            sum(a <= b for a, b in pairwise(each)) >= _MIN_ORDERED * (len(each) - 1)
            for each in (numbers, titles)
        )
        above = range(max(indexes[0] - _MAX_ENTRY_GAP, 0), indexes[0])
        heads = [n for n in above if n not in skipped and _is_title(page.lines[n].text)]
        is_contents = is_ordered and (
            heads
            or (found and found[-1] and indexes[0] <= _MAX_ENTRY_GAP)
            or all(_LEADERS.search(page.lines[index].text) for index in indexes[1:-1])
            or _span_the_document(numbers, len(pages))
            or _are_printed(titles, pages[at + 1 :])
        )
        first = heads[-1] if heads else indexes[0]
        found.append(range(first, indexes[-1] + 1) if is_contents else range(0))
    return found


def _is_title(text: str) -> bool:
    return len(text) < 80 and bool(_TITLE.fullmatch(re.sub(r"[\W\d_]+", "", text).casefold()))


def _span_the_document(numbers: tuple[int, ...], pages: int) -> bool:
    """Whether many numbers rise as a long document's chapters do, and do not merely count."""
    steps = [after - before for before, after in pairwise(numbers)]
    rise = len(steps) >= _MANY_ENTRIES and sum(step < 0 for step in steps) <= 1
    return rise and max(steps) > 2 and numbers[0] < 10 and 4 * numbers[-1] > pages > 20


def _entry(text: str, last_page: int) -> tuple[str, int] | None:
    """The title and the first page number of a line that may be an entry."""
    if not (found := _REFERENCES.match(text[::-1])):
        return None
    title, numbers = text[: -found.end()], [*map(int, re.findall(r"\d+", text[-found.end() :]))]
    is_entry = 0 < max(numbers) <= last_page and any(map(str.isalpha, title))
    return (title.casefold(), numbers[0]) if is_entry and not _FIGURE_AT_END.search(title) else None


def _longest_run(indexes: list[int]) -> list[int]:
    runs: list[list[int]] = []
    for index in indexes:
        if not runs or index - runs[-1][-1] > _MAX_ENTRY_GAP:
            runs.append([])
        runs[-1].append(index)
    return max(runs, key=len, default=[])


def _are_printed(titles: tuple[str, ...], later: list[Page]) -> bool:
    """Whether many of the titles are lines of the next pages. This works in any language."""
    wanted = {title.replace(" | ", " ") for title in titles}
    lines = (line for page in later[:30] for line in page.lines if not line.table)
    return 2 * len(wanted.intersection(line.text.casefold() for line in lines)) > len(wanted)
