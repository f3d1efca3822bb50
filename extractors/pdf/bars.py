"""Tells the bars of a chart from the shaded cells of a table."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ..layout.model import Box
from .boxes import clusters, contains, height, transposed, union, width
from .graphics import WHITE, Shape
from .word_map import WordMap

_MIN_THICKNESS, _MAX_THICKNESS, _MIN_SPACING = 3, 90, 44  # in points
_MIN_BARS = 3
_UNEVEN = 0.6  # the share of the bars that end at a place of their own


def bar_charts(shapes: list[Shape], words: WordMap) -> Iterator[Box]:
    """The area of each set of bars. They are equally thick, and end unevenly."""
    fills = {s.box: s.fill for s in shapes if s.kind == "rectangle" and s.fill not in (None, WHITE)}
    if len(fills) < _MIN_BARS:
        return
    for bars in _sets(fills):
        # Highlighting ends unevenly too, with its words.
        if sum(_is_full(bar, words) for bar in bars) <= len(bars) / 2:
            yield from _areas(bars, height(bars[0]))
    for bars in _sets({transposed(box): fill for box, fill in fills.items()}):
        yield from map(transposed, _areas(bars, height(bars[0])))


def _sets(fills: dict[Box, int | None]) -> Iterator[list[Box]]:
    """Horizontal bars that start level, and stacked ones."""
    by_thickness: dict[int, list[Box]] = defaultdict(list)
    for box in fills:
        if _MIN_THICKNESS < (thickness := box.bottom - box.top) < _MAX_THICKNESS:
            by_thickness[round(thickness / 2)].append(box)
    for boxes in by_thickness.values():
        if len(boxes) < _MIN_BARS:
            continue
        boxes.sort(key=lambda box: (round(box.top), box.left))
        joints = [
            (a, b)
            for a, b in pairwise(boxes)
            if abs(a.right - b.left) < 1.5 and abs(a.top - b.top) < 1
        ]
        # The cells of a shaded row meet others of their own colour.
        cells = {box for joint in joints if fills[joint[0]] == fills[joint[1]] for box in joint}
        stacked = [union(joint) for joint in joints if cells.isdisjoint(joint)]
        places = {round(a.right / 2) for a, b in joints if cells.isdisjoint((a, b))}
        rows = Counter(round(bar.top) for bar in stacked)
        if len(rows) > 1 and len(places) >= max(_MIN_BARS, _UNEVEN * len(stacked)):
            yield stacked
        level: dict[tuple[str, int], list[Box]] = defaultdict(list)
        for box in boxes:
            if box not in cells:
                level["left", round(box.left)].append(box)
                level["right", round(box.right)].append(box)
        for bars in level.values():
            if len({round(width(bar)) for bar in bars}) >= max(_MIN_BARS, _UNEVEN * len(bars)):
                yield bars


def _areas(bars: list[Box], thickness: float) -> Iterator[Box]:
    for box in clusters(bars, max(3 * thickness, _MIN_SPACING)):
        if len({round(bar.top) for bar in bars if contains(box, bar)}) > 1:
            yield box


def _is_full(box: Box, words: WordMap) -> bool:
    return sum(map(width, words.inside(box))) > 0.65 * width(box)
