"""Cuts a stretch of text into pieces that are each set in one way: marked, struck or linked."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...text.passages import Passage
from ...text.snippets import HighlightTerms, find_matches
from ...text.struck_text import MARK, struck_spans

Piece = dict[str, object]

_ADDRESS = re.compile(
    r"https?://(?:(?<=<https://)|(?<=<http://))[^\s<>]+(?=>)|https?://[^\s<>\"]*[\w/=]"
)
_MARKDOWN = {"`": "code", "**": "bold"}
_EMPHASIS = re.compile(r"(`|\*\*)(?=[^\s`*])[^\n`*]+?(?<=\S)\1")


class _Style(NamedTuple):
    """A way to set the text between two offsets of the document."""

    start: int
    end: int
    name: str
    value: object = True


def matches_in(text: str, highlights: HighlightTerms, language: str) -> list[tuple[int, int]]:
    """The spans that a snippet would mark. Words that follow each other on a line are one."""
    spans: list[tuple[int, int]] = []
    for start, end, _ in find_matches(text, highlights, language) if highlights.keys else ():
        if spans and text[spans[-1][1] : start] in ("", " "):
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    return spans


class Styles:
    """How the text of some passages is set."""

    def __init__(
        self, passages: Iterable[Passage], highlights: HighlightTerms, *, is_markdown: bool
    ) -> None:
        self._styles = sorted(
            (
                style._replace(start=passage.start + style.start, end=passage.start + style.end)
                for passage in passages
                for style in _styles_in(passage, highlights, is_markdown)
            ),
            key=lambda style: style.start,
        )
        self._starts = [style.start for style in self._styles]
        self._reach = list(accumulate((style.end for style in self._styles), max))

    def pieces(self, text: str, start: int) -> list[Piece]:
        """`text` begins at `start` in the document. A match has its own offset as `match`."""
        end = start + len(text)
        styles = self._styles[bisect_left(self._reach, start) : bisect_left(self._starts, end)]
        cuts = {start, end, *(at for each in styles for at in each[:2] if start < at < end)}
        pieces: list[Piece] = []
        for first, last in pairwise(sorted(cuts)):
            own = {each.name: each.value for each in styles if each.start <= first < each.end}
            if "sign" not in own:
                pieces.append({"text": text[first - start : last - start], **own})
        return pieces


def _styles_in(passage: Passage, highlights: HighlightTerms, is_markdown: bool) -> Iterator[_Style]:
    text = passage.text
    for start, end in matches_in(text, highlights, passage.language):
        yield _Style(start, end, "match", passage.start + start)
    for start, end in struck_spans(text):
        yield from _between_signs(start, end, MARK, "struck")
    for found in _ADDRESS.finditer(text):
        yield _Style(*found.span(), "link", found[0])
    for found in _EMPHASIS.finditer(text) if is_markdown else ():
        yield from _between_signs(*found.span(), found[1], _MARKDOWN[found[1]])


def _between_signs(start: int, end: int, sign: str, name: str) -> Iterator[_Style]:
    yield _Style(start, start + len(sign), "sign")
    yield _Style(start, end, name)
    yield _Style(end - len(sign), end, "sign")
