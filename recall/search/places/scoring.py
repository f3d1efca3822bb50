"""Scores one passage for one wording, by what its text and headings have."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...text.passages import Passage
from ...text.snippets import HighlightTerms, WordMatch, find_matches

_K1 = 1.2
_HEADING_FREQ = 2  # a word in the headings above counts as this many occurrences
# These are shares of a word's or a pair's weight.
_TITLE_BONUS, _PAIR_BONUS, _TITLE_PAIR_BONUS = 0.6, 0.6, 0.7
_OTHER_ENDING = 0.7  # "taxi" for "tax"
# These multiply the whole score.
_TABLE, _CONTENTS, _RUNNING_LINE = 1.12, 0.4, 0.3
_MIN_TABLE_BARS = 8
# At most two short words, such as "of the".
_BETWEEN_A_PAIR = re.compile(r"\W*(?:[^\W\d]{1,4}\W+){0,2}")

Pair = tuple[int, int]


class Weights(NamedTuple):
    """What the words of one wording are worth in one document, by their keys."""

    words: dict[int, float]
    pairs: dict[Pair, float]  # of words that are neighbours in the wording
    typed: dict[int, str]  # in lower case, where the ending may differ
    total: float  # with the words that the document lacks


class Evidence:
    """Where the words of all the wordings stand in one passage."""

    def __init__(self, passage: Passage, highlights: HighlightTerms) -> None:
        self.passage, self._text = passage, passage.searched
        self.matches = find_matches(self._text, highlights, passage.language)
        self._counts = Counter(match.key for match in self.matches)
        self._pairs = _pairs(self._text, self.matches)
        self._above = {m.key for m in find_matches(passage.context, highlights, passage.language)}
        title = _own_headings(passage)
        in_title = find_matches(title, highlights, passage.language) if title else []
        self._in_title, self._title_pairs = {m.key for m in in_title}, _pairs(title, in_title)
        self._running = Counter[int]()
        if any(span.role == "running" for span in passage.spans):
            body = find_matches(passage.body, highlights, passage.language)
            self._running = self._counts - Counter(match.key for match in body)

    @cached_property
    def _spellings(self) -> set[str]:
        return {self._text[match.start : match.end].lower() for match in self.matches}

    def coverage(self, weights: Weights) -> float:
        """The share of the wording that is here."""
        found = (w for key, w in weights.words.items() if key in self._counts or key in self._above)
        return sum(found) / weights.total if weights.total else 0

    def score(self, weights: Weights) -> float:
        score = 0.0
        for key, weight in weights.words.items():
            freq = self._counts[key] - (1 - _RUNNING_LINE) * self._running[key]
            typed = weights.typed.get(key)
            is_exact = not (freq and typed) or typed in self._spellings
            if freq := freq + _HEADING_FREQ * (key in self._above):
                gain = freq * (_K1 + 1) / (freq + _K1) + _TITLE_BONUS * (key in self._in_title)
                score += weight * gain * (1 if is_exact else _OTHER_ENDING)
        for pair in weights.pairs.keys() & (self._pairs | self._title_pairs):
            in_title = _TITLE_PAIR_BONUS * (pair in self._title_pairs)
            score += weights.pairs[pair] * (_PAIR_BONUS + in_title)
        return score * self.prior

    @cached_property
    def prior(self) -> float:
        if self.passage.spans and self.passage.is_contents:
            return _CONTENTS
        return _TABLE if self._text.count("|") >= _MIN_TABLE_BARS else 1


def _own_headings(passage: Passage) -> str:
    """The headings that stand in this very passage."""
    if passage.spans:
        return "\n".join(span.label for span in passage.spans if span.role == "heading")
    last = passage.heading.rpartition(" > ")[2]
    return last if last and last in passage.text[: len(last) + 200] else ""


def _pairs(text: str, matches: list[WordMatch]) -> set[Pair]:
    return {
        (a.key, b.key)
        for a, b in pairwise(matches)
        if b.start - a.end < 2 or _BETWEEN_A_PAIR.fullmatch(text, a.end, b.start)
    }
