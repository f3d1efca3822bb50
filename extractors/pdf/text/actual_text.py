"""Reads what PDFium's characters leave out: drawing order, lone spaces and whole ActualText spans.

A span says which text its glyphs stand for, in scripts where glyphs and letters differ. PDFium
gives it the box of one glyph only, and repeats it when another glyph comes between two of its own.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .characters import Edges

_MAX_DEPTH = 15  # of forms within forms


@dataclass(slots=True)
class Drawn:
    """A text object, or all those of one span."""

    owners: list[int] = field(default_factory=list)  # their addresses
    text: str | None = None  # if it is a span
    inks: list[Edges] = field(default_factory=list)
    is_blank: bool = True  # it draws nothing, and its one box is where it starts


def drawn_text(page: pdfium.PdfPage) -> list[Drawn]:
    """The page's text objects, in the order in which they are drawn."""
    found: list[Drawn] = []
    edges = [ctypes.c_float() for _ in range(4)]
    last_mark = None
    count = raw.FPDFPage_CountObjects(page)
    on_page = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for each, matrix in _text_objects(on_page, pdfium.PdfMatrix(), 0):
        raw.FPDFPageObj_GetBounds(each, *edges)
        left, bottom, right, top = matrix.on_rect(*(edge.value for edge in edges))
        mark, text = _span_of(each)
        has_ink = right - left > 0.01 and top - bottom > 0.01
        if mark is None or mark != last_mark:
            found.append(Drawn(text=text))
        drawn = found[-1]
        drawn.owners.append(ctypes.addressof(each.contents))
        if has_ink and drawn.is_blank:
            drawn.inks, drawn.is_blank = [], False
        if has_ink or not drawn.inks:
            drawn.inks.append((left, top, right, bottom))
        last_mark = mark
    return found


def _text_objects(
    objects: Iterator[Any], matrix: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[Any, pdfium.PdfMatrix]]:
    for each in objects:
        kind = raw.FPDFPageObj_GetType(each)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            yield each, matrix
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
            own = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(each, own)
            count = raw.FPDFFormObj_CountObjects(each)
            inner = iter([raw.FPDFFormObj_GetObject(each, index) for index in range(count)])
            placed = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
            yield from _text_objects(inner, placed, depth + 1)


def _span_of(text_object: Any) -> tuple[int | None, str | None]:
    """The address and the text of the span that an object belongs to."""
    length = ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(text_object)):
        mark = raw.FPDFPageObj_GetMark(text_object, index)
        # As bytes, because PDFium's function for strings takes UTF-16 for UTF-8 in some versions.
        if raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", None, 0, length):
            buffer = (ctypes.c_ubyte * length.value)()
            raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", buffer, len(buffer), length)
            return ctypes.addressof(mark.contents), _decoded(bytes(buffer))
    return None, None


def _decoded(string: bytes) -> str:
    if string.startswith((b"\xfe\xff", b"\xff\xfe")):
        return string.decode("utf-16", "replace")
    return string.decode(
        "utf-8-sig" if string.startswith(b"\xef\xbb\xbf") else "latin-1", "replace"
    )
