"""Finds the check boxes that are drawn on a PDF page, and looks whether each is ticked."""

from collections.abc import Iterator
from statistics import median
from typing import Literal, NamedTuple

import pypdfium2 as pdfium

from ...layout.model import Box
from ..boxes import area, grown, has_centre, height, middle, overlaps, union, width
from ..drawing.graphics import WHITE, Shape
from ..frame import Frame

MIN_SIDE, MAX_SIDE = 5.5, 22  # in points
_MAX_BOXES, _MAX_POINTS = 600, 100
_PIXELS_PER_POINT, _MAX_PIXELS = 3, 6_000_000
# Grey levels, from 0 for black to 255.
_CONTRAST, _DARK, _LIGHT = 50, 90, 200

Look = Literal["empty", "marked", "solid", "other"]


class DrawnBox(NamedTuple):
    """A small square or circle."""

    box: Box
    is_round: bool
    is_outlined: bool
    fill: int | None = None
    has_dot: bool = False

    @property
    def is_coloured(self) -> bool:
        channels = max(self.fill or 0, 0).to_bytes(3)
        return max(channels) - min(channels) > _CONTRAST


def small_boxes(shapes: list[Shape], rules: list[Box]) -> list[DrawnBox]:
    """Those that stand free, unlike the cells of a table. Of two nested ones, the outer."""
    found = [
        DrawnBox(box, kind == "curve" and len(sides) < 4, stroke is not None, fill)
        for kind, box, fill, stroke, sides, points, _ in shapes
        if _is_small_square(box)
        and kind in ("rectangle", "outline", "curve")
        and points <= _MAX_POINTS
    ]
    found += (DrawnBox(box, False, True) for box in _four_line_squares(shapes))
    if len(found) > _MAX_BOXES:
        return []
    outer: list[DrawnBox] = []
    for each in sorted(found, key=lambda each: -area(each.box)):
        at = next((n for n, other in enumerate(outer) if has_centre(other.box, each.box)), None)
        if at is None:
            outer.append(each)
        elif outer[at].is_outlined and each.fill not in (None, WHITE):
            is_dot = width(each.box) < 0.8 * width(outer[at].box)
            outer[at] = outer[at]._replace(has_dot=is_dot or outer[at].has_dot)
        else:  # a light shape on a slightly larger dark one looks like an outline
            outer[at] = outer[at]._replace(is_outlined=True)
    if not any(each.is_outlined for each in outer) and all(s.kind != "polygon" for s in shapes):
        return []  # shaded cells or bullets
    return [each for each in outer if not _is_cell(each.box, rules)]


def looks(page: pdfium.PdfPage, frame: Frame, boxes: list[Box]) -> list[Look]:
    """How each box looks when drawn, which covers ticks of every make."""
    bounds, around = frame.bounds, grown(union(boxes), 4, 4)
    left, top = max(around.left, 0), max(around.top, 0)
    crop = left, max(bounds.bottom - around.bottom, 0), max(bounds.right - around.right, 0), top
    scale = min(_PIXELS_PER_POINT, (_MAX_PIXELS / area(around)) ** 0.5)
    rotation = (90 * frame.turns - page.get_rotation()) % 360
    bitmap = page.render(scale, rotation, crop, may_draw_forms=False, grayscale=True)
    pixels = bytes(bitmap.buffer)

    def greys(box: Box) -> bytes:
        x0, x1 = (min(max(round((x - left) * scale), 0), bitmap.width) for x in box[::2])
        y0, y1 = (min(max(round((y - top) * scale), 0), bitmap.height) for y in box[1::2])
        rows = (y * bitmap.stride for y in range(y0, y1))
        return b"".join(pixels[row + x0 : row + x1] for row in rows) or b"\xff"

    margins = [max(0.24 * width(box), 1.8) for box in boxes]
    return [
        _look(greys(grown(box, -margin, -margin)), greys(grown(box, 1, 1)))
        for box, margin in zip(boxes, margins, strict=True)
    ]


def _look(inside: bytes, whole: bytes) -> Look:
    usual = median(inside)
    if sum(abs(grey - usual) > _CONTRAST for grey in inside) > 0.06 * len(inside):
        return "marked"
    if usual > _LIGHT:
        return "empty" if min(whole) < usual - _CONTRAST / 2 else "other"
    return "solid" if usual < _DARK else "other"


def _is_small_square(box: Box) -> bool:
    across, down = box.right - box.left, box.bottom - box.top
    return MIN_SIDE <= across <= MAX_SIDE and abs(across - down) <= 0.2 * across


def _four_line_squares(shapes: list[Shape]) -> Iterator[Box]:
    lines = [s.box for s in shapes if s.kind == "line" and width(s.box) <= MAX_SIDE]
    uprights = [line for line in lines if MIN_SIDE - 1 <= height(line) <= MAX_SIDE]
    levels = [line for line in lines if width(line) >= MIN_SIDE - 1]
    if min(len(uprights), len(levels)) < 2 or len(uprights) + len(levels) > 2 * _MAX_BOXES:
        return
    for top in levels:
        below = Box(top.left - 1.5, top.top - 1, top.right + 1.5, top.top + 1.2 * width(top) + 1)
        sides = [line for line in uprights if has_centre(below, line)]
        if len(sides) == 2 and _is_small_square(box := union([top, *sides])):
            ends = (line for line in levels if abs(middle(line) - box.bottom) < 2)
            if any(has_centre(grown(box, 0, 2), line) for line in ends):
                yield box


def _is_cell(box: Box, rules: list[Box]) -> bool:
    """Whether its top and bottom edges both run on."""
    near = grown(box, 1, 1.5)
    longer = [
        middle(rule)
        for rule in rules
        if overlaps(rule, near) and (rule.left < box.left - 3 or rule.right > box.right + 3)
    ]
    return all(any(abs(y - edge) < 1.5 for y in longer) for edge in (box.top, box.bottom))
