"""Finds the line of a document that best matches some words."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..store.index import Index
from ..text.passages import Passage
from ..text.snippets import HighlightTerms, find_matches
from ..text.struck_text import mark_at
from .all_words import AllWords

_MAX_PASSAGES_READ = 12
_MAX_LINE_CHARS = 200
_CHARS_BEFORE_MATCH = 40
_LINE = re.compile(r"[^\n]+")


class Line(NamedTuple):
    """A line of a document, and its place."""

    text: str
    where: str


class LineFinder:
    """Gives the line with most of the words. A figure, then starting with one, breaks a tie."""

    def __init__(self, index: Index, text: str) -> None:
        self._index = index
        self._forms = [word.forms for word in AllWords(index, text).required]
        self._highlights = HighlightTerms((forms, 1) for forms in self._forms)

    def line_in(self, document: int, favourite: str = "") -> Line | None:
        """`favourite` wins any tie, so that "total" gives the total and not a subtotal."""
        postings, documents = self._index.postings, self._index.documents
        words = Counter(
            at for forms in self._forms for at in postings.matching_in(forms, [document])
        )
        best = sorted(words, key=lambda at: (-words[at], at))[:_MAX_PASSAGES_READ]
        scored = (each for at in sorted(best) for each in self._lines(documents.passage(at)))
        favourite = " ".join(favourite.split())
        return max(
            scored,
            key=lambda each: (each[0][0], each[1].text == favourite, each[0]),
            default=(None, None),
        )[1]

    def _lines(self, passage: Passage) -> Iterator[tuple[tuple[int, bool, bool], Line]]:
        matches = find_matches(passage.text, self._highlights, passage.language)
        lines = list(_LINE.finditer(passage.text))
        for number, line in enumerate(lines):
            if not (
                inside := [each for each in matches if line.start() <= each.start < line.end()]
            ):
                continue
            start, end = line.span()
            is_long = end - start > _MAX_LINE_CHARS
            cut = max(inside[0].start - _CHARS_BEFORE_MATCH, start) if is_long else start
            text = "…" * (cut > start) + mark_at(passage.text, cut) + passage.text[cut:end]
            text += mark_at(passage.text, end)
            # A line with nothing but the words is a label, whose value stands on the next line.
            others = sum(map(str.isalnum, text)) - sum(
                sum(map(str.isalnum, passage.text[each.start : each.end])) for each in inside
            )
            if others <= 0:
                text = " ".join([text, *(each[0] for each in lines[number + 1 : number + 2])])
            is_first = not any(map(str.isalpha, passage.text[start : inside[0].start]))
            score = len({each.key for each in inside}), any(map(str.isdigit, text)), is_first
            yield score, Line(" ".join(text.split()), passage.cite(inside[0].start))
