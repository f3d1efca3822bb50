"""Tells the bars of a chart from the shaded cells of a table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from ...layout.model import Box
from ..boxes import clusters, contains, height, overlaps, transposed, union, width
from ..text.word_map import WordMap
from .graphics import WHITE, Shape

_MIN_THICKNESS, _MAX_THICKNESS, _MIN_SPACING = 3, 90, 44  # in points
_SAME_THICKNESS = 1.6
_MIN_BARS, _MAX_RECTANGLES = 3, 2000
_UNEVEN = 0.6  # the share of the bars that end at a place of their own


class BarChart(NamedTuple):
    """Bars of one thickness that stand together."""

    bars: list[Box]
    is_upright: bool


def bar_charts(shapes: list[Shape], words: WordMap) -> Iterator[BarChart]:
    fills = {s.box: s.fill for s in shapes if s.kind == "rectangle" and s.fill not in (None, WHITE)}
    if not _MIN_BARS <= len(fills) <= _MAX_RECTANGLES:
        return
    for bars in _charts(fills):
        # Highlighting ends unevenly too, with its words.
        if sum(_is_full(bar, words) for bar in bars) <= len(bars) / 2:
            yield BarChart(bars, is_upright=False)
    for bars in _charts({transposed(box): fill for box, fill in fills.items()}):
        yield BarChart(list(map(transposed, bars)), is_upright=True)


def _charts(fills: Mapping[Box, int | None]) -> Iterator[list[Box]]:
    """The horizontal bars of each chart. They are equally thick, and end unevenly."""
    by_thickness: list[list[Box]] = []
    for box in sorted(fills, key=height):
        if by_thickness and height(box) - height(by_thickness[-1][0]) < _SAME_THICKNESS:
            by_thickness[-1].append(box)
        elif _MIN_THICKNESS < height(box) < _MAX_THICKNESS:
            by_thickness.append([box])
    for boxes in by_thickness:
        uneven = [bar for bars in _uneven(boxes, fills) for bar in bars]
        for area in clusters(uneven, max(3 * height(boxes[0]), _MIN_SPACING)):
            bars = [box for box in boxes if overlaps(area, box)]
            # Some programs shade each word, and then its whole row.
            is_shading = any(
                fill == fills[bar] and contains(other, bar) and width(other) > width(bar) + 2
                for bar in bars[:_MIN_BARS]
                for other, fill in fills.items()
            )
            if len({round(bar.top) for bar in bars}) > 1 and not is_shading:
                yield bars


def _uneven(boxes: list[Box], fills: Mapping[Box, int | None]) -> Iterator[list[Box]]:
    """Bars that start level, and stacked ones."""
    if len(boxes) < _MIN_BARS:
        return
    boxes.sort(key=lambda box: (round(box.top), box.left))
    joints = [
        (a, b) for a, b in pairwise(boxes) if abs(a.right - b.left) < 1.5 and abs(a.top - b.top) < 1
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


def _is_full(box: Box, words: WordMap) -> bool:
    return sum(map(width, words.inside(box))) > 0.65 * width(box)
