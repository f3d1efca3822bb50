"""Masks and splits laid-out pages, whose headings and tables carry on from one to the next."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from ...extractors.model import Section
from ..privacy.masking.mask import MASK, mask
from ..text.link_addresses import past_address
from ..text.passages import PART_CHARS, Passage, Span, printable, split_text
from .labels import masked_label

# The roles of lines that say nothing about where a passage is in the document.
_ASIDES = ("running", "repeat", "note")


class PageSplitter:
    """Splits the pages of one file, which it must be given in order."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._owner = ""  # the attachment that the pages belong to, if any
        self._trail: list[Span] = []  # the current heading and those above it
        self._secret_labels: set[str] = set()

    def split(self, page: Section, where: str) -> Iterator[Passage]:
        """The page's passages, still without their lead, start and language."""
        if (owner := where.rpartition("page ")[0]) != self._owner:
            self._owner, self._trail = owner, []
        text, spans = self._masked(page)
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        printed_page, start = masked_label(page.printed_page), 0
        for end in _cuts(text, starts, spans, self._size):
            first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1)
            own = tuple(_within(spans, first, last, start > starts[first], end == len(text)))
            heading = self._follow(own)
            yield Passage("", 0, text[start:end], where, "", 1, 1, heading, "", own, printed_page)
            start = end

    def _masked(self, page: Section) -> tuple[str, list[Span]]:
        """Masking keeps line breaks, so the spans still fit."""
        original = printable(page.text).rstrip()
        lines = mask(original).split("\n")
        for role, first, end, label, _ in page.spans or ():
            # A column's heading may be all that shows its values to be secrets.
            if role == "rows" and label:
                lines[first:end] = mask("\n".join([label, *lines[first:end]])).split("\n")[1:]
        text = "\n".join(lines)
        if text != original:
            # A line in bold may be a secret that only the line before it gives away.
            before, after = " ".join(original.split()), " ".join(text.split())
            for span in page.spans or ():
                if span.label in before and span.label not in after:
                    self._secret_labels.add(span.label)
        return text, [
            Span(role, first, end, MASK if label in self._secret_labels else masked_label(label), n)
            for role, first, end, label, n in page.spans or ()
        ]

    def _follow(self, spans: tuple[Span, ...]) -> str:
        """Move the trail past a passage, and return the one above its first ordinary line."""
        above, line = None, 0
        for span in spans:
            if above is None and (span.first > line or span.role not in ("heading", *_ASIDES)):
                above = self._trail
            if span.role == "heading":
                self._trail = [each for each in self._trail if each.level < span.level]
                self._trail += [span] if span.label else []
            line = span.end
        return " > ".join(span.label for span in (self._trail if above is None else above))


def _within(
    spans: list[Span], first: int, end: int, is_mid_line: bool, is_last: bool
) -> Iterator[Span]:
    """The spans of the lines from `first` to `end`, counted from the first of those."""
    for span in spans:
        begins_here = first + is_mid_line <= span.first and (span.first < end or is_last)
        goes_on = span.first < first + is_mid_line and first < span.end
        if begins_here or (goes_on and span.role != "heading"):
            role = "rows" if goes_on and span.role == "table" else span.role
            lines = max(span.first - first, 0), min(span.end, end) - first
            yield Span(role, *lines, span.label, span.level)


def _cuts(text: str, starts: list[int], spans: list[Span], size: int) -> Iterator[int]:
    """Where each passage ends: before a heading if it can, and never inside a row."""
    last = len(starts) - 1
    extents = [(s.role, starts[min(s.first, last)], starts[min(s.end, last)]) for s in spans]
    after_headings = {end for role, _, end in extents if role == "heading"}
    headings = [first for role, first, _ in extents if role == "heading"]
    breaks = [at for at in headings if at not in after_headings or headings.count(at) > 1]
    breaks += [end for role, _, end in extents if role == "contents"]
    whole_lines = [(first, end) for role, first, end in extents if role != "contents"]
    start, shortest = 0, size // 3
    while True:
        ahead = [at for at in breaks if start + shortest <= at <= len(text) - shortest]
        end = min(ahead, default=len(text))
        end = start + len(next(split_text(text[start : min(end, start + 2 * size)], size), ""))
        end = past_address(text, end)
        if any(first < end < after for first, after in whole_lines):
            line = bisect_right(starts, end - 1)
            end = starts[line] if starts[line] - start <= PART_CHARS else end
        if end >= len(text):
            yield len(text)
            return
        yield (start := end)
