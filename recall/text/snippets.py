"""Which part of a passage shows why it matched?"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .words import Word, joined_words, words

Span = tuple[int, int]


class Snippet(NamedTuple):
    text: str  # one line in the document's own spelling, with matches in [brackets]
    position: int  # where in the passage the line that matches best begins
    is_marked: bool


class _Match(NamedTuple):
    start: int
    end: int
    phrase: str


def snippet(text: str, weights: Mapping[str, float], width: int = 280) -> Snippet:
    """`weights` maps each phrase sought (terms joined by spaces) to how much it says."""
    matches = _matches(text, weights)
    shown = _densest(matches, weights, width * 2 // 3)
    start, end = _window(text, (shown[0].start, shown[-1].end) if shown else (0, 0), width)
    pieces, done = ["…" if text[:start].strip() else ""], start
    for first, last in _merged([(m.start, m.end) for m in matches if start <= m.start < end]):
        pieces += [text[done:first], "[", text[first:last], "]"]
        done = last
    pieces += [text[done:end], "…" if text[max(done, end) :].strip() else ""]
    line = " ".join("".join(pieces).split())
    return Snippet(line, _best_line(text, shown, weights), bool(shown))


def _matches(text: str, weights: Mapping[str, float]) -> list[_Match]:
    by_first: dict[str, list[str]] = {}
    for phrase in weights:
        by_first.setdefault(phrase.partition(" ")[0], []).append(phrase)
    found: list[Word] = list(words(text))
    matches = []
    for index, word in enumerate(found):
        for phrase in by_first.get(word.term, ()):
            run = found[index : index + phrase.count(" ") + 1]
            if " ".join(each.term for each in run) == phrase:
                matches.append(_Match(word.start, run[-1].end, phrase))
        if (initial := word.term[0] + "*") in weights:
            matches.append(_Match(word.start, word.start + 1, initial))
    matches += [_Match(w.start, w.end, w.term) for w in joined_words(text) if w.term in weights]
    return sorted(matches)


def _worth(matches: list[_Match], weights: Mapping[str, float]) -> float:
    return sum(weights[phrase] for phrase in sorted({match.phrase for match in matches}))


def _densest(matches: list[_Match], weights: Mapping[str, float], width: int) -> list[_Match]:
    runs = [
        [first, *(m for m in matches[index + 1 : index + 40] if m.end - first.start <= width)]
        for index, first in enumerate(matches)
    ]
    return max(runs, key=lambda run: (_worth(run, weights), run[0].start - run[-1].end), default=[])


def _best_line(text: str, matches: list[_Match], weights: Mapping[str, float]) -> int:
    lines: dict[int, list[_Match]] = {}
    for match in matches:
        lines.setdefault(text.rfind("\n", 0, match.start) + 1, []).append(match)
    return max(lines, key=lambda start: _worth(lines[start], weights), default=0)


def _window(text: str, core: Span, width: int) -> Span:
    """About `width` characters around `core`, from a nearby start of a line or sentence."""
    room = max(width - (core[1] - core[0]), 0)
    start = max(core[0] - room // 2, 0)
    if start:
        before = text[start : core[0]]
        edges = [*re.finditer(r"\n|[.!?] |。", before)][-1:] or [*re.finditer(" ", before)][:1]
        start += edges[0].end() if edges else 0
    end = max(start + width, core[1])
    if end < len(text):
        end = max(text.rfind(" ", core[1], end), text.rfind("\n", core[1], end), end - 30, core[1])
    return start, end


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
