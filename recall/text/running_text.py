"""Takes out of a document's text what page breaks put in: headers, footers and footnotes."""

import re
from collections.abc import Iterable
from itertools import groupby

from .link_addresses import without_addresses
from .passages import Passage
from .tables import Line, lines_of

FOOTNOTE = "footnote"  # the role of a footnote's first line, which begins with its number
PART_NAME = "part name"  # the role of a line that is added to name a sheet or an attachment

_PART = re.compile(r"(?:^|, )(attachment [^,]+|sheet .+?(?=(?:, (?:comments|drawings))?$))")
_MARGINS = ("running", "repeat", "note")
_FOOTNOTE_MARK = re.compile(r"\^(\d{1,3})\b")
_LINK = re.compile(r"\[Link(?:: .*)?\](?: <\S+>)?")


def body_and_margins(
    passages: Iterable[Passage], keeps_links: bool
) -> tuple[list[Line], list[str]]:
    """The lines of the text, and apart from them those of its running headers and footers.

    A PDF's footnotes come last, as a Word file's do.
    """
    body: list[Line] = []
    footnotes: list[Line] = []
    margins: list[str] = []
    has_text: set[str] = set()  # a message's header comes before its text, a Word file's after it
    for where, group in groupby(lines_of(passages), lambda line: line.passage.where):
        owner, _, own = where.rpartition(", ")
        lines = list(group)
        if not keeps_links:
            lines = [line._replace(text=without_addresses(line.text)) for line in lines]
        if own in ("header", "footer") and owner in has_text:
            margins += [line.text for line in lines]
            continue
        has_text |= {owner, where}
        if own.startswith("page "):
            margins += [line.text for line in lines if _is_unnumbered_margin(line, own)]
            lines = _without_margins(lines, own.removeprefix("page "))
            lines = [line for line in lines if keeps_links or not _LINK.fullmatch(line.text)]
            # A table that runs on repeats its column headings at the top of the page.
            if lines and body and body[-1].columns and lines[0].text == body[-1].columns:
                del lines[0]
            lines, at_foot = _split_footnotes(lines)
            footnotes += at_foot
        body += lines
    return body + footnotes, margins


def with_part_names(lines: Iterable[Line]) -> list[Line]:
    """The lines, with the name of each sheet and attachment before its first."""
    named: list[Line] = []
    for names, group in groupby(lines, lambda line: _PART.findall(line.passage.where)):
        part = list(group)
        if names:
            named.append(Line(part[0].passage, part[0].start, ", ".join(names), PART_NAME))
        named += part
    return named


def _is_unnumbered_margin(line: Line, place: str) -> bool:
    """Whether it is a header or footer without the page's number, which reflow changes."""
    numbers = {place.removeprefix("page "), line.passage.printed_page}
    return line.role in ("running", "repeat") and numbers.isdisjoint(re.findall(r"\w+", line.text))


def _without_margins(page: list[Line], number: str) -> list[Line]:
    """A document of a page or two has too few to tell its page numbers by repetition."""
    page_number = re.compile(rf"(?i)[\W_]*(page )?{re.escape(number)}( ?(of|/) ?\d+)?[\W_]*")
    lines = [line for line in page if line.role not in _MARGINS]
    edges = [*lines[:1], *lines[-1:]]
    return [line for line in lines if not (line in edges and page_number.fullmatch(line.text))]


def _split_footnotes(page: list[Line]) -> tuple[list[Line], list[Line]]:
    """They begin at the last line that opens with the number of the page's first mark."""
    marks = [f"{mark} " for line in page for mark in _FOOTNOTE_MARK.findall(line.text)]
    openings = [n for n, line in enumerate(page) if marks and line.text.startswith(marks[0])]
    if not openings or page[openings[-1]].role:
        return page, []
    return page[: openings[-1]], [
        line._replace(role=FOOTNOTE) if line.text.startswith(tuple(marks)) else line
        for line in page[openings[-1] :]
    ]
