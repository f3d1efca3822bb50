"""Finds the horizontal and vertical lines that a person sees on a PDF page."""

from collections import defaultdict
from collections.abc import Iterator

from ...layout.model import Box
from ..boxes import area, contains, transposed, union
from .graphics import UNKNOWN_COLOUR, WHITE, Shape

# In points.
_MIN_LENGTH, _MAX_DASH, _MAX_DASH_GAP, _BAND = 4, 6.5, 5, 16
_MIN_DASHES = 4
_PAGE_SIZED = 0.8
_BACKGROUNDS_SEARCHED = 100


def visible_shapes(shapes: list[Shape]) -> list[Shape]:
    """Without those of their background's colour, such as Word's box behind each line of a cell."""
    visible = []
    bands: dict[int, list[Shape]] = defaultdict(list)  # the filled shapes at each height
    backgrounds = {WHITE}
    for shape in shapes:
        kind, box, fill, stroke = shape[:4]
        colour = fill if stroke is None else stroke
        if colour in backgrounds and fill in (None, colour):
            behind = bands[int((box.top + box.bottom) / 2 // _BAND)][:-_BACKGROUNDS_SEARCHED:-1]
            # A white line between two shaded cells lies on neither, and shows.
            slack = 2 if kind == "line" and colour == WHITE else 0.5
            under = next((each.fill for each in behind if contains(each.box, box, slack)), WHITE)
            if colour == under != UNKNOWN_COLOUR:
                continue
        visible.append(shape)
        if fill is not None and kind != "line":
            if fill:  # black is no sure background: a frame may be a black shape with a hole
                backgrounds.add(fill)
            for band in range(int(box.top // _BAND), min(int(box.bottom // _BAND), 1000) + 1):
                bands[band].append(shape)
    return visible


def page_rules(shapes: list[Shape], page: Box) -> list[Box]:
    """The lines, solid or dotted, and the edges of frames and shaded cells."""
    rules: list[Box] = []
    dashes: list[Box] = []
    largest = _PAGE_SIZED * area(page)
    for kind, box, _, stroke, sides, _, _ in shapes:
        left, top, right, bottom = box
        if kind == "line":
            is_dash = right - left <= _MAX_DASH and bottom - top <= _MAX_DASH
            (dashes if is_dash else rules).append(box)
        elif kind == "rectangle" and (stroke is not None or area(box) < largest):
            rules += (
                Box(left, top, right, top),
                Box(left, bottom, right, bottom),
                Box(left, top, left, bottom),
                Box(right, top, right, bottom),
            )
        elif sides:
            shortest = _MIN_LENGTH if kind == "outline" else 3 * _MIN_LENGTH
            rules += (side for side in sides if _length(side) >= shortest)
    if dashes:
        rules += _dotted(dashes)
        rules += map(transposed, _dotted(list(map(transposed, dashes))))
    return list(dict.fromkeys(rules))


def _dotted(dashes: list[Box]) -> Iterator[Box]:
    """The horizontal lines that the dashes make up."""
    rows: dict[int, list[list[Box]]] = defaultdict(list)
    for dash in sorted(dashes):
        runs = rows[round(dash.top + dash.bottom)]
        if runs and dash.left - runs[-1][-1].right <= _MAX_DASH_GAP:
            runs[-1].append(dash)
        else:
            runs.append([dash])
    for run in (run for runs in rows.values() for run in runs):
        for line in [union(run)] if len(run) >= _MIN_DASHES else run:
            if line.right - line.left >= _MIN_LENGTH:
                yield line


def _length(line: Box) -> float:
    return max(line.right - line.left, line.bottom - line.top)
