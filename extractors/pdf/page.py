"""Reads one page of a PDF."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

import pypdfium2 as pdfium

from ..layout.model import Box, Line, Table
from ..layout.page import lay_out
from ..model import Picture
from .annotations import page_annotations
from .boxes import has_centre
from .drawing.figures import find_figures, has_large_picture
from .drawing.graphics import page_graphics
from .drawing.rules import page_rules, visible_shapes
from .drawing.strikeouts import strike_out
from .forms.box_glyphs import box_glyphs
from .forms.drawn_boxes import looks
from .forms.fill import fill_in
from .images import PdfPictures
from .links import Placed, place_links
from .text.text_layer import layer_text, usable_text
from .text.word_map import WordMap
from .text.words import page_words

_CHART_NOTE = "[Chart or diagram: its labels may be out of order. See it with recall_open's image.]"
_PICTURE_NOTE = "[Picture: see it with recall_open's image.]"


@dataclass(slots=True)
class Page:
    """What one page shows."""

    lines: list[Line] = field(default_factory=list)
    bounds: Box = field(default=Box(0, 0, 0, 0))
    notes: str = ""  # its comments, and whatever else has no place among the lines
    pictures: tuple[Picture, ...] = ()
    is_damaged: bool = False
    attachments: list[pdfium.PdfAttachment] = field(default_factory=list)
    links: list[Placed] = field(default_factory=list)  # added once the page's structure is known


def read_page(
    page: pdfium.PdfPage, index: int, pictures: PdfPictures, continues: Table | None
) -> Page:
    """`continues` is the last table of the page before."""
    with closing(page.get_textpage()) as layer:
        text, is_garbled = usable_text(layer_text(layer))
        frame, printed = page_words(page, layer)
        graphics = page_graphics(page, frame)
        shown = pictures.on_page(page, index, layer, text, graphics.has_images)
        if any(picture.replaces_text for picture in shown):
            text = ""
        elif is_garbled:
            shown = [pictures.whole(index)]
        glyphs = list(box_glyphs(layer, frame)) if text else []
    bounds, words = frame.bounds, WordMap(printed if text else [])
    annotations = page_annotations(page, frame)
    shapes = visible_shapes(graphics.shapes) if text else []
    figures = find_figures(shapes, graphics.groups, words, bounds)
    shapes = strike_out(words, annotations.struck, shapes)
    rules = page_rules(shapes, bounds)
    outside = [s for s in shapes if not any(has_centre(box, s.box) for box in figures)]
    look_at = partial(looks, page, frame)
    rules, unplaced = fill_in(words, annotations, glyphs, outside, rules, look_at)
    lines = lay_out(words.all(), rules, figures, continues)
    placed, links = place_links(annotations.links if text else [], words, lines, text)
    # A scan's text is still to come, and a note must not pass for it.
    if lines and not any(picture.is_scan for picture in shown):
        if figures or graphics.is_partial:
            lines.append(Line(_CHART_NOTE, bounds, 0, is_note=True))
        elif has_large_picture(shapes, words, bounds):
            lines.append(Line(_PICTURE_NOTE, bounds, 0, is_note=True))
    notes = "\n".join(filter(None, dict.fromkeys([*unplaced, *annotations.comments, *links])))
    return Page(
        lines, bounds, notes, tuple(shown), attachments=annotations.attachments, links=placed
    )
