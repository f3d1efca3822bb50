"""Finds the lines that are drawn on a PDF page."""

import ctypes
from collections.abc import Iterator
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..layout.model import Box
from .frame import Frame

# In points.
_MAX_THICKNESS, _MIN_LENGTH = 3, 4
_MAX_SEGMENTS = 2000


def page_rules(page: pdfium.PdfPage, frame: Frame) -> list[Box]:
    """The horizontal and vertical lines, and the edges of shaded rectangles."""
    count = raw.FPDFPage_CountObjects(page)
    objects = list(map(partial(raw.FPDFPage_GetObject, page.raw), range(count)))
    return [frame.box(*edges) for edges in _rules(objects, None)]


def _rules(
    objects: list[object], outer: pdfium.PdfMatrix | None
) -> Iterator[tuple[float, float, float, float]]:
    a, b, c, d = (ctypes.c_float() for _ in range(4))
    own = raw.FS_MATRIX()
    for each, kind in zip(objects, map(raw.FPDFPageObj_GetType, objects), strict=True):
        if kind not in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_FORM):
            continue
        if kind == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(each, a, b, c, d)
            edges = a.value, b.value, c.value, d.value
            left, bottom, right, top = outer.on_rect(*edges) if outer else edges
            if min(right - left, top - bottom) <= _MAX_THICKNESS:
                if max(right - left, top - bottom) >= _MIN_LENGTH:
                    yield left, bottom, right, top
                continue
        raw.FPDFPageObj_GetMatrix(each, own)
        matrix = pdfium.PdfMatrix.from_raw(own)
        matrix = matrix.multiply(outer) if outer else matrix
        if kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(each)
            yield from _rules([raw.FPDFFormObj_GetObject(each, n) for n in range(count)], matrix)
            continue
        x0 = y0 = 0.0
        for index in range(min(raw.FPDFPath_CountSegments(each), _MAX_SEGMENTS)):
            segment = raw.FPDFPath_GetPathSegment(each, index)
            raw.FPDFPathSegment_GetPoint(segment, a, b)
            x, y = matrix.on_point(a.value, b.value)
            width, height = abs(x - x0), abs(y - y0)
            is_line = raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO
            if is_line and min(width, height) < 1 and max(width, height) >= _MIN_LENGTH:
                yield min(x, x0), min(y, y0), max(x, x0), max(y, y0)
            x0, y0 = x, y
