"""Finds the words of a PDF page, and where each stands."""

import ctypes
import math
import re
from collections import Counter

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..common.hyphens import LINE_END_HYPHEN
from ..layout.model import Word
from .frame import Frame
from .text_layer import clean_page_text

_WORD = re.compile(f"[^\\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
_ASCENT, _DESCENT = 0.8, 0.2


def page_words(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> tuple[Frame, list[Word]]:
    """The words in drawing order, on the page turned upright."""
    handle, count = layer.raw, layer.count_chars()
    text: str = layer.get_text_range()
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(
            chr(c) if 0 < c < 0xD800 or 0xDFFF < c < 0x110000 else "\ufffd" for c in codes
        )
        text = text.replace("\x02", LINE_END_HYPHEN)
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    x, y, name = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    found, turns, previous = [], Counter[int | None](), None
    for match in _WORD.finditer(text):
        start, end = match.span()
        raw.FPDFText_GetLooseCharBox(handle, start, first)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
        if (first.top, first.bottom) != previous:
            previous = first.top, first.bottom
            raw.FPDFText_GetMatrix(handle, start, matrix)
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            raw.FPDFText_GetFontInfo(handle, start, name, 128, None)
            size = abs(raw.FPDFText_GetFontSize(handle, start)) * math.hypot(matrix.c, matrix.d)
            quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else None
            style = size or 1, b"bold" in name.value.lower(), turn, x.value, y.value
        turns[style[2]] += end - start
        edges = (
            min(first.left, last.left),
            min(first.bottom, last.bottom),
            max(first.right, last.right),
            max(first.top, last.top),
        )
        found.append((match[0], edges, style))
    turns.pop(None, 0)
    frame = Frame(max(turns, key=turns.__getitem__, default=0) or 0, page.get_bbox())
    words = []
    for letters, edges, (size, is_bold, turn, x0, y0) in found:
        if not letters.isascii() or not letters.isprintable():
            letters = clean_page_text(letters.replace(LINE_END_HYPHEN, "-"))
        left, top, right, bottom = frame.box(*edges)
        if turn == frame.turns:
            baseline = frame.box(x0, y0, x0, y0).top
            top, bottom = baseline - _ASCENT * size, baseline + _DESCENT * size
        if letters:
            words.append(
                Word(letters, left, top, right, bottom, size, is_bold, turn != frame.turns)
            )
    return frame, words
