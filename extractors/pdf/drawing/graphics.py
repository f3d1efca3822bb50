"""Collects what is drawn on a PDF page besides its text, in one pass over its objects."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, pairwise, repeat
from typing import Any, Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ...layout.model import Box
from ..frame import Frame
from ..text.characters import unchecked

WHITE, UNKNOWN_COLOUR = 0xFFFFFF, -1
MAX_LINE_THICKNESS = 3  # in points
# A map has more. The largest tables have fewer.
_MAX_PATHS, _MAX_SEGMENTS = 12_000, 40_000
_MIN_OPACITY = 8  # of 255
_MAX_CLIP_POINTS = 64
_MAX_CORNERS = 30

_Edges = tuple[float, float, float, float]  # left, bottom, right and top, as in PDF
_Point = tuple[float, float]


class Shape(NamedTuple):
    """An image, or one connected part of a path. Colours are RGB, and None where not painted."""

    # An outline has only horizontal and vertical sides, and a polygon has a slanting one.
    kind: Literal["line", "rectangle", "outline", "polygon", "curve", "image"]
    box: Box
    fill: int | None
    stroke: int | None = None
    sides: tuple[Box, ...] = ()  # those of an outline, polygon or curve that are level or upright
    points: int = 0
    corners: tuple[Box, ...] = ()  # the points of a short line that is not filled


@dataclass(slots=True)
class Graphics:
    """A page's shapes in drawing order, cut to what their clipping paths let through."""

    shapes: list[Shape] = field(default_factory=list)
    groups: list[Box] = field(default_factory=list)  # embedded drawings: PDF's form XObjects
    has_images: bool = False
    is_partial: bool = False  # there were too many shapes to read them all


def page_graphics(page: pdfium.PdfPage, frame: Frame) -> Graphics:
    reader = _Reader(frame)
    address, count = ctypes.cast(page.raw, ctypes.c_void_p), raw.FPDFPage_CountObjects(page)
    reader.read(list(map(_page_object, repeat(address), range(count))), None, frame.page)
    return reader.graphics


def _untyped(function: Any) -> Callable[..., int]:
    """A PDFium function that takes and returns plain addresses, which halves the cost of a call."""
    result, *arguments = (
        ctypes.c_void_p if hasattr(each, "contents") else ctypes.c_int
        for each in (function.restype, *function.argtypes)
    )
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


_page_object = unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p)
_form_object = _untyped(raw.FPDFFormObj_GetObject)
_count_form_objects = _untyped(raw.FPDFFormObj_CountObjects)
_object_type = _untyped(raw.FPDFPageObj_GetType)
_get_bounds = _untyped(raw.FPDFPageObj_GetBounds)
_get_matrix = _untyped(raw.FPDFPageObj_GetMatrix)
_get_fill = _untyped(raw.FPDFPageObj_GetFillColor)
_get_stroke = _untyped(raw.FPDFPageObj_GetStrokeColor)
_get_draw_mode = _untyped(raw.FPDFPath_GetDrawMode)
_count_segments = _untyped(raw.FPDFPath_CountSegments)
_segment = _untyped(raw.FPDFPath_GetPathSegment)
_segment_type = _untyped(raw.FPDFPathSegment_GetType)
_get_point = _untyped(raw.FPDFPathSegment_GetPoint)
_clip_of = _untyped(raw.FPDFPageObj_GetClipPath)
_count_clip_paths = _untyped(raw.FPDFClipPath_CountPaths)
_count_clip_segments = _untyped(raw.FPDFClipPath_CountPathSegments)
_clip_segment = _untyped(raw.FPDFClipPath_GetPathSegment)


class _Reader:
    def __init__(self, frame: Frame) -> None:
        self.graphics = Graphics()
        self._frame = frame
        self._paths_left, self._segments_left = _MAX_PATHS, _MAX_SEGMENTS
        self._clips: dict[int, _Edges] = {}
        # PDFium writes its results to `_slots`, which are read as numbers of either kind.
        self._buffer = ctypes.create_string_buffer(24)
        self._slots = [ctypes.addressof(self._buffer) + 4 * n for n in range(4)]
        memory = memoryview(self._buffer).cast("B")
        self._floats, self._integers = memory.cast("f"), memory.cast("I")

    def read(self, objects: list[int], outer: pdfium.PdfMatrix | None, window: _Edges) -> None:
        """`outer` maps the objects to the page, where they show only within `window`."""
        types = list(map(_object_type, objects))
        self.graphics.has_images |= raw.FPDF_PAGEOBJ_IMAGE in types
        is_graphic = map(raw.FPDF_PAGEOBJ_TEXT.__ne__, types)
        for each, kind in compress(zip(objects, types, strict=True), is_graphic):
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._paths_left -= 1
                if self._paths_left < 0:
                    self.graphics.is_partial = True
                    continue
            _get_bounds(each, *self._slots)
            left, bottom, right, top = self._floats[:4]
            edges = outer.on_rect(left, bottom, right, top) if outer else (left, bottom, right, top)
            clip = self._clip(each, outer, window)
            if not (shown := _cut(edges, clip)):
                continue
            box = self._frame.box(*shown)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(each, box, outer, clip)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                self.graphics.groups.append(box)
                inner = [_form_object(each, n) for n in range(_count_form_objects(each))]
                self.read(inner, self._matrix(each, outer), clip)
            elif _is_thin(box):
                self.graphics.shapes.append(Shape("line", box, UNKNOWN_COLOUR))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.graphics.shapes.append(Shape("image", box, UNKNOWN_COLOUR))
            else:  # a gradient
                self.graphics.shapes.append(Shape("rectangle", box, UNKNOWN_COLOUR))

    def _path(self, path: int, box: Box, outer: pdfium.PdfMatrix | None, clip: _Edges) -> None:
        _get_draw_mode(path, self._slots[0], self._slots[1])
        is_filled, is_stroked = self._integers[:2]
        fill = self._colour(_get_fill, path) if is_filled else None
        stroke = self._colour(_get_stroke, path) if is_stroked else None
        if fill is None and stroke is None:
            return
        count = _count_segments(path)
        if count <= 5 and _is_thin(box):
            self.graphics.shapes.append(Shape("line", box, fill, stroke))
        elif count == 5 and stroke is None and self._is_upright_rectangle(path, outer):
            self.graphics.shapes.append(Shape("rectangle", box, fill))
        elif count > self._segments_left:
            self.graphics.is_partial = True
            self.graphics.shapes.append(Shape("curve", box, fill, stroke, (), count))
        else:
            self._segments_left -= count
            parts: list[Shape] = []
            for points, is_curved in self._parts(path, count, self._matrix(path, outer)):
                if shown := _cut(_around(points), clip):
                    part = self._frame.box(*shown)
                    kind, sides = self._classify(part, points, is_curved, clip)
                    is_plot = kind == "polygon" and fill is None and len(points) <= _MAX_CORNERS
                    corners = tuple(self._frame.box(*p, *p) for p in points) if is_plot else ()
                    parts.append(Shape(kind, part, fill, stroke, sides, len(points), corners))
            self.graphics.shapes += _as_frame(parts) or parts

    def _is_upright_rectangle(self, path: int, outer: pdfium.PdfMatrix | None) -> bool:
        """A short cut for the shaded cell, which is the commonest shape."""
        _get_matrix(path, self._slots[0])
        if self._floats[1] or self._floats[2] or (outer and (outer.b or outer.c)):
            return False
        corners = map(self._point, map(_segment, repeat(path), range(4)))
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = corners
        return (x0, y1, x2, y3) == (x1, y2, x3, y0) or (y0, x1, y2, x3) == (y1, x2, y3, x0)

    def _parts(
        self, path: int, count: int, matrix: pdfium.PdfMatrix
    ) -> Iterator[tuple[list[_Point], list[bool]]]:
        """The points of each connected part, and whether a curve leads to each."""
        points: list[_Point] = []
        is_curved: list[bool] = []
        for segment in map(partial(_segment, path), range(count)):
            kind = _segment_type(segment)
            if kind == raw.FPDF_SEGMENT_MOVETO:
                if len(points) > 1:
                    yield points, is_curved
                points, is_curved = [], []
            points.append(matrix.on_point(*self._point(segment)))
            is_curved.append(kind == raw.FPDF_SEGMENT_BEZIERTO)
        if len(points) > 1:
            yield points, is_curved

    def _classify(
        self, box: Box, points: list[_Point], is_curved: list[bool], clip: _Edges
    ) -> tuple[Literal["line", "rectangle", "outline", "polygon", "curve"], tuple[Box, ...]]:
        if _is_thin(box):
            return "line", ()
        straight = [
            ends
            for ends, curves in zip(pairwise(points), is_curved[1:], strict=True)
            if not curves and min(abs(ends[0][0] - ends[1][0]), abs(ends[0][1] - ends[1][1])) < 0.7
        ]
        cut = (_cut(_around(list(ends)), clip) for ends in straight if ends[0] != ends[1])
        sides = tuple(self._frame.box(*each) for each in cut if each)
        if any(is_curved):
            return "curve", sides
        if len(straight) < len(points) - 1:
            return "polygon", sides
        return ("rectangle", ()) if len(sides) == 4 and len(points) <= 6 else ("outline", sides)

    def _clip(self, each: int, outer: pdfium.PdfMatrix | None, window: _Edges) -> _Edges:
        clip = _clip_of(each)
        for path in range(_count_clip_paths(clip)):
            # Objects under one clipping path share its points.
            key = _clip_segment(clip, path, 0)
            if key not in self._clips:
                count = _count_clip_segments(clip, path)
                if not 0 < count <= _MAX_CLIP_POINTS:
                    continue
                points = [self._point(_clip_segment(clip, path, n)) for n in range(count)]
                self._clips[key] = _around(points)
            edges = outer.on_rect(*self._clips[key]) if outer else self._clips[key]
            window = _cut(edges, window) or (0, 0, -1, -1)
        return window

    def _point(self, segment: int) -> _Point:
        _get_point(segment, self._slots[0], self._slots[1])
        return self._floats[0], self._floats[1]

    def _matrix(self, each: int, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
        _get_matrix(each, self._slots[0])
        matrix = pdfium.PdfMatrix(*self._floats)
        return matrix.multiply(outer) if outer else matrix

    def _colour(self, getter: Callable[..., int], path: int) -> int | None:
        if not getter(path, *self._slots):
            return UNKNOWN_COLOUR
        red, green, blue, opacity = self._integers[:4]
        return red << 16 | green << 8 | blue if opacity >= _MIN_OPACITY else None


def _as_frame(parts: list[Shape]) -> list[Shape]:
    """A filled shape with a hole of nearly its own size, as the outline that it looks like."""
    if len(parts) != 2 or parts[0].fill is None or parts[0].kind == "line":
        return []
    if any(abs(a - b) > MAX_LINE_THICKNESS for a, b in zip(*(p.box for p in parts), strict=True)):
        return []
    outer = min(parts, key=lambda part: part.box.left)
    return [outer._replace(fill=None, stroke=outer.fill)]


def _is_thin(box: Box) -> bool:
    return box.bottom - box.top <= MAX_LINE_THICKNESS or box.right - box.left <= MAX_LINE_THICKNESS


def _around(points: list[_Point]) -> _Edges:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _cut(edges: _Edges, window: _Edges) -> _Edges | None:
    left, bottom, right, top = edges
    x0, y0, x1, y1 = window
    if x0 <= left <= right <= x1 and y0 <= bottom <= top <= y1:
        return edges
    left, bottom, right, top = max(left, x0), max(bottom, y0), min(right, x1), min(top, y1)
    return (left, bottom, right, top) if left <= right and bottom <= top else None
