"""Draws a PDF's page as a viewer shows it, with its form values and annotations."""

import math
import re
import sys
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..layout.model import PlacedWord
from .bitmaps import MAX_DRAWN_PIXELS, MAX_SIDE, THUMBNAIL_SIDE, TILE_SIDE, Drawing

_LEGIBLE_PIXELS_PER_POINT = 2
_OVERSAMPLING = 2
# A rule or a frame has fewer segments, and most letters that are drawn as outlines have more.
_PLAIN_SEGMENTS = 20
_STEPS = 10_000  # across and down the page, in which words are placed
# Control codes stand for the hyphen at a line's end. Chinese is placed sign by sign.
_WORD = re.compile(r"([\u2e80-\u9fff]|[^\s\x00-\x1f\u2e80-\u9fff\ufffe]+)(\s*)")


def draw_page(
    data: bytes, index: int, *, is_thumbnail: bool = False, with_words: bool = False
) -> Drawing:
    with closing(pdfium.PdfDocument(data)) as pdf:
        if pdf.get_formtype() != raw.FORMTYPE_XFA_FULL:
            pdf.init_forms()
        if pdf.formenv:
            raw.FPDF_RemoveFormFieldHighlight(pdf.formenv)
        with closing(pdf[index]) as page:
            width, height = page.get_size()
            legible: float = _LEGIBLE_PIXELS_PER_POINT
            if legible * max(width, height) <= TILE_SIDE:
                legible = MAX_SIDE / max(width, height)
            if is_thumbnail:
                legible = THUMBNAIL_SIDE / max(width, height)
            scale = min(legible * _OVERSAMPLING, math.sqrt(MAX_DRAWN_PIXELS / (width * height)))
            image = page.render(scale=scale).to_pil().convert("RGB")
            # An annotation may show words that none of its properties has. This makes them text.
            is_flat = raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) != raw.FLATTEN_FAIL
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            text = layer.get_text_range().replace("\r\n", "\n")
            is_all_typed = is_flat and not any(map(_may_show_words, page.get_objects()))
            words = list(_words(page, layer)) if with_words else []
    return Drawing(image, max(scale / legible, 1), text, is_all_typed, words)


def _words(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> Iterator[PlacedWord]:
    """PDFium places them, so that the page's rotation and cropping count."""
    to_picture = pdfium.PdfPosConv(page, (0, 0, _STEPS, _STEPS, 0)).to_bitmap
    codes = (raw.FPDFText_GetUnicode(layer, at) for at in range(layer.count_chars()))
    text = "".join(chr(code) if code <= sys.maxunicode else " " for code in codes)
    for word in _WORD.finditer(text):
        boxes = [layer.get_charbox(at, loose=True) for at in (word.start(), word.end(1) - 1)]
        corners = [to_picture(*corner) for box in boxes for corner in (box[:2], box[2:])]
        across, down = ([n / _STEPS for n in each] for each in zip(*corners, strict=True))
        letters = word[1] + " " * bool(word[2])
        yield PlacedWord(letters, min(across), min(down), max(across), max(down))


def _may_show_words(item: pdfium.PdfObject) -> bool:
    if item.type == raw.FPDF_PAGEOBJ_PATH:
        return bool(raw.FPDFPath_CountSegments(item) > _PLAIN_SEGMENTS)
    return bool(item.type == raw.FPDF_PAGEOBJ_IMAGE)
