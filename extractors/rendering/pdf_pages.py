"""Draws a PDF's page as a viewer shows it, with its form values and annotations."""

import math
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .bitmaps import MAX_DRAWN_PIXELS, MAX_SIDE, THUMBNAIL_SIDE, TILE_SIDE, Drawing

_LEGIBLE_PIXELS_PER_POINT = 2
_OVERSAMPLING = 2
# A rule or a frame has fewer segments, and most letters that are drawn as outlines have more.
_PLAIN_SEGMENTS = 20


def draw_page(data: bytes, index: int, *, is_thumbnail: bool = False) -> Drawing:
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
    return Drawing(image, max(scale / legible, 1), text, is_all_typed)


def _may_show_words(item: pdfium.PdfObject) -> bool:
    if item.type == raw.FPDF_PAGEOBJ_PATH:
        return bool(raw.FPDFPath_CountSegments(item) > _PLAIN_SEGMENTS)
    return bool(item.type == raw.FPDF_PAGEOBJ_IMAGE)
