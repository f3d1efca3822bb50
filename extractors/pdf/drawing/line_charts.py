"""Finds line charts that have few strokes, and puts their values with their categories."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ...layout.model import Box, Word
from ..boxes import clusters, contains, grown, height, middle, union, width
from ..text.word_map import WordMap, on_line_of
from .bar_labels import VALUE, apart, axis_labels, label_text
from .graphics import Shape

_MIN_WIDTH, _NEAR = 70, 22  # in points
_MIN_POINTS = _MIN_TICKS = 3
_MAX_SERIES, _MAX_STROKES = 8, 200


def line_charts(shapes: list[Shape], words: WordMap) -> Iterator[Box]:
    """Slanting lines that have a scale to their left, or a value at each point."""
    strokes = [s for s in shapes if s.kind in ("polygon", "curve") and s.fill is None]
    if len(strokes) > _MAX_STROKES:
        return
    for box in clusters((s.box for s in strokes if len(s.sides) < s.points / 2), _NEAR):
        if width(box) > _MIN_WIDTH and (scale := _scale(box, words)):
            yield union([box, *scale])
    for line in _series(strokes):
        if len(line.corners) >= _MIN_POINTS and _values([line], words):
            yield line.box


def label_lines(words: WordMap, shapes: list[Shape], figure: Box) -> None:
    """Replace a figure's categories with "North: 12, 27; South: 45, 18", a value for each line."""
    lines = _series([shape for shape in shapes if contains(figure, shape.box)])
    if not lines or not (values := _values(lines, words)):
        return
    points, plot = lines[0].corners, union(line.box for line in lines)
    if len({tuple(round(point.left) for point in line.corners) for line in lines}) > 1:
        return
    reach = min(b.left - a.left for a, b in pairwise(points)) / 2
    left, right = plot.left - reach, plot.right + reach
    below = Box(left - _NEAR, plot.bottom - 2, right + _NEAR, plot.bottom + width(plot))
    rules = [s.box for s in shapes if s.kind == "line" and contains(below, s.box)]
    for base in sorted({rule.bottom for rule in rules if width(rule) > width(plot) - 2}):
        under = axis_labels(words, Box(left, base, right, base), 2 * values[0].size)
        axis = [word for word in under if word not in values and word.right > plot.left - reach / 2]
        labels = [[word for word in axis if apart(point, word) < reach] for point in points]
        pairs = list(zip(points, labels, strict=True))
        if all(label and apart(point, union(label)) < reach / 4 for point, label in pairs):
            entries = (
                f"{label_text(label)}: {', '.join(v.text for v in values[n :: len(points)])}"
                for n, label in enumerate(labels)
            )
            words.add(on_line_of(axis[0], "; ".join(entries), union(axis)), axis[0])
            for word in [*values, *(word for label in labels for word in label)]:
                words.replace(word)
            return


def _series(shapes: list[Shape]) -> list[Shape]:
    """The lines that run from left to right."""
    lines = [
        shape
        for shape in shapes
        if shape.corners
        and width(shape.box) > _MIN_WIDTH
        and all(a.left < b.left for a, b in pairwise(shape.corners))
    ]
    return lines if len(lines) <= _MAX_SERIES else []


def _values(lines: list[Shape], words: WordMap) -> list[Word]:
    """The number at each point, line by line. None at all, if any is missing or in doubt."""
    found = []
    for point in (point for line in lines for point in line.corners):
        near = [w for w in words.inside(grown(point, 2 * _NEAR, _NEAR)) if VALUE.fullmatch(w.text)]
        near = [word for word in near if apart(point, word) < width(word) / 2 + word.size]
        if not near:
            return []
        found.append((point, min(near, key=lambda word: abs(middle(word) - point.top))))
    values = [word for _, word in found]
    if len(set(map(id, values))) < len(values):
        return []
    # Labels set over their points may each be nearer to another line's point.
    for n in range(count := len(lines[0].corners)):
        column = [_number(word) for _, word in sorted(found[n::count], key=lambda f: f[0].top)]
        if column != sorted(column, reverse=True):
            return []
    return values


def _scale(plot: Box, words: WordMap) -> list[Word]:
    """Numbers that fall in equal steps down the left side of the plot, and span its height."""
    side = grown(plot, 0, 4 * height(plot) + 4 * _NEAR)
    side = side._replace(left=plot.left - width(plot) / 2 - 2 * _NEAR, right=plot.left)
    columns: dict[int, list[Word]] = defaultdict(list)
    for word in sorted(words.inside(side), key=middle):
        if VALUE.fullmatch(word.text):
            edge = next((x for x in columns if abs(x - word.right) < 2), round(word.right))
            columns[edge].append(word)
    for column in columns.values():
        for ticks in _even_runs(column):
            step = middle(ticks[1]) - middle(ticks[0])
            if middle(ticks[0]) - step < plot.top and plot.bottom < middle(ticks[-1]) + step:
                return ticks
    return []


def _even_runs(column: list[Word]) -> Iterator[list[Word]]:
    steps = [(_number(a) - _number(b), middle(b) - middle(a)) for a, b in pairwise(column)]
    start = 0
    for end in range(1, len(steps) + 1):
        fall, gap = steps[start]
        if end == len(steps) or abs(steps[end][0] - fall) > 1e-6 or abs(steps[end][1] - gap) > 1.5:
            if fall > 0 and end - start + 1 >= _MIN_TICKS:
                yield column[start : end + 1]
            start = end


def _number(word: Word) -> float:
    """A comma or stop before three digits parts thousands, and any other is a decimal point."""
    digits = re.sub(r"[^\d.,]|[.,](?=\d{3}(?!\d))", "", word.text).replace(",", ".")
    value = float(".".join(digits.split(".")[:2]) or 0)
    return -value if word.text[0] in "(-−–" else value
