"""Puts the values of a bar chart with the categories that they belong to.

Read line by line, a column chart gives its values from the highest down, whatever their categories.
"""

import re
from itertools import pairwise

from ...layout.model import Box, Word
from ..boxes import clusters, has_centre, height, middle, overlaps, union, width
from ..text.word_map import WordMap, on_line_of
from .bars import BarChart

VALUE = re.compile(r"[(+\-−–]?[$€£¥]?\d[\d.,]*[%kKmMbBx]?\)?")
_TOUCHING = 1.5  # in points: bars this near each other are of one category
_MAX_LABEL_LINES = 3


def label_bars(words: WordMap, chart: BarChart, figure: Box) -> None:
    if chart.is_upright:
        _label_columns(words, chart.bars, figure)
    else:
        _label_rows(words, chart.bars, figure)


def _label_rows(words: WordMap, bars: list[Box], figure: Box) -> None:
    """Set each category's whole label, which may have several lines, on the line of each bar."""
    start = min(bar.left for bar in bars)
    groups = clusters((Box(start, b.top, figure.right, b.bottom) for b in bars), _TOUCHING)
    rows = [words.inside(group) for group in groups]
    margin = words.inside(figure._replace(right=start))
    # A value may stand to the left of its bar, and a number may be part of a label.
    end = max((word.right for word in margin if not VALUE.fullmatch(word.text)), default=0)
    for group, row in zip(groups, rows, strict=True):
        label = [
            word
            for word in margin
            if word.left < end
            and abs(middle(word) - middle(group)) < height(group) / 2 + 1.5 * word.size
            and min(groups, key=lambda other: abs(middle(other) - middle(word))) is group
        ]
        values = _first_of_each_line([word for word in row if VALUE.fullmatch(word.text)])
        lines = _first_of_each_line(label)
        # With a line for each bar, the label is in place already, or is several labels.
        is_wrapped = any(line.text[0].islower() for line in lines[1:])
        if not lines or not values or (len(lines) == len(values) and not is_wrapped):
            continue
        box = union(label)
        if abs(middle(box) - middle(group)) < label[0].size / 2:
            for word in label:
                words.replace(word)
            for value in values:
                words.add(on_line_of(value, label_text(label), box), value)


def _first_of_each_line(words: list[Word]) -> list[Word]:
    found: list[Word] = []
    for word in sorted(words, key=lambda word: (round(word.bottom), word.left)):
        if not found or middle(word) > found[-1].bottom:
            found.append(word)
    return found


def _label_columns(words: WordMap, bars: list[Box], figure: Box) -> None:
    """Replace the categories under the columns with "2019: 40; 2020: 55"."""
    base = max(bar.bottom for bar in bars)
    spans = [Box(bar.left, figure.top, bar.right, base) for bar in bars]
    groups, columns = sorted(clusters(spans, _TOUCHING)), sorted(clusters(spans, -1))
    if len(groups) < 2:
        return
    reach = min(b.left - a.left for a, b in pairwise(groups)) / 2
    axis = axis_labels(words, Box(groups[0].left - reach, base, groups[-1].right + reach, base))
    entries, used = [], list(axis)
    for group in groups:
        label = [word for word in axis if min(groups, key=lambda g: apart(g, word)) is group]
        values = [
            word
            for column in columns
            if has_centre(group, column)
            for word in sorted(words.inside(column), key=middle)
            if VALUE.fullmatch(word.text)
            if not any(each.text.isalpha() for each in words.phrase_of(word))
        ]
        if not label or not values or apart(group, union(label)) > width(group) / 2:
            return
        entries.append(f"{label_text(label)}: {', '.join(word.text for word in values)}")
        used += values
    words.add(on_line_of(axis[0], "; ".join(entries), union(axis)), axis[0])
    for word in used:
        words.replace(word)


def axis_labels(words: WordMap, axis: Box, depth: float = 20) -> list[Word]:
    """The first line under the axis, and those that follow it closely."""
    found: list[Word] = []
    top = axis.bottom
    for _ in range(_MAX_LABEL_LINES):
        if not (under := words.inside(axis._replace(top=top, bottom=top + depth))):
            break
        first = min(under, key=middle)
        found += (word for word in under if middle(word) < first.bottom)
        top, depth = first.bottom, 0.8 * first.size
    return found


def apart(group: Box, label: Box | Word) -> float:
    return abs(group.left + group.right - label.left - label.right) / 2


def label_text(label: list[Word]) -> str:
    """Office programs may print a chart's labels twice in one place."""
    kept: list[Word] = []
    for word in sorted(label, key=lambda word: (round(word.bottom), word.left)):
        if not any(each.text == word.text and overlaps(each, word) for each in kept):
            kept.append(word)
    return " ".join(word.text for word in kept)
