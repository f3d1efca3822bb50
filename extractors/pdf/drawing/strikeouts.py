"""Marks the words of a PDF page that are struck out, as ~~450~~."""

from bisect import bisect

from ...layout.model import Box, Word
from ..boxes import height, middle, width
from ..text.word_map import WordMap, phrases
from .graphics import WHITE, Shape

# Shares of a word's height, from its top: under the tops of small letters, and over the baseline.
_HIGHEST, _LOWEST = 0.38, 0.66
_MIN_COVERED = 0.6


def strike_out(words: WordMap, annotated: list[Box], shapes: list[Shape]) -> list[Shape]:
    """Returns the shapes without the lines that strike words out, which are no rules."""
    struck = [
        word for box in annotated for word in _covered(words.between(box.top, box.bottom), box)
    ]
    used = set()
    lines = [s for s in shapes if s.kind == "line" and width(s.box) > max(3, 2 * height(s.box))]
    middles = sorted({(w.top + w.bottom) / 2 for w in words.all()}) if lines else []
    for line in lines:
        y = middle(line.box)
        if bisect(middles, y - 3) == bisect(middles, y + 3) or line.fill == WHITE:
            continue
        if crossed := _crossed(words.between(y - 3, y + 3), line.box):
            struck += crossed
            used.add(line)
    for run in phrases(sorted(set(struck), key=lambda word: (round(word.bottom), word.left))):
        for word in run:
            text = "~~" * (word is run[0]) + word.text + "~~" * (word is run[-1])
            words.replace(word, word._replace(text=text))
    return [shape for shape in shapes if shape not in used] if used else shapes


def _crossed(near: list[Word], line: Box) -> list[Word]:
    """A line that strikes words out is as long as they are, unlike a chart's grid line."""
    run = [
        word
        for word in _covered(near, line)
        if _HIGHEST < (middle(line) - word.top) / (height(word) or 1) < _LOWEST
    ]
    if not any(character.isalnum() for word in run for character in word.text):
        return []
    overhang = max(run[0].left - line.left, line.right - run[-1].right)
    is_filled = sum(map(width, run)) > width(line) / 2
    return run if is_filled and overhang < 0.7 * run[0].size else []


def _covered(near: list[Word], box: Box) -> list[Word]:
    return [
        word
        for word in near
        if min(word.right, box.right) - max(word.left, box.left) > _MIN_COVERED * width(word)
    ]
