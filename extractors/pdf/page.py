"""Reads one page of a PDF."""

from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium

from ..layout.model import Box, Line, Table
from ..layout.page import lay_out
from ..model import Picture
from .annotations import notes_of, page_attachments
from .graphics import page_graphics
from .images import PdfPictures
from .rules import page_rules, visible_shapes
from .text_layer import clean_page_text, layer_text, usable_text
from .words import page_words


@dataclass(slots=True)
class Page:
    """What one page shows."""

    lines: list[Line] = field(default_factory=list)
    bounds: Box = field(default=Box(0, 0, 0, 0))
    notes: str = ""  # its comments, and whatever else has no place among the lines
    pictures: tuple[Picture, ...] = ()
    is_damaged: bool = False
    attachments: list[pdfium.PdfAttachment] = field(default_factory=list)


def read_page(
    page: pdfium.PdfPage, index: int, pictures: PdfPictures, continues: Table | None
) -> Page:
    """`continues` is the last table of the page before."""
    with closing(page.get_textpage()) as layer:
        text, is_garbled = usable_text(layer_text(layer))
        frame, words = page_words(page, layer)
        if is_garbled:
            shown = [pictures.whole(index)]
        else:
            shown = pictures.on_page(page, index, layer, text)
    rules = page_rules(visible_shapes(page_graphics(page, frame).shapes), frame.bounds)
    lines = lay_out(words, rules, (), continues) if text else []
    notes = "\n".join(filter(None, map(clean_page_text, notes_of(page, page.pdf.formenv))))
    return Page(lines, frame.bounds, notes, tuple(shown), attachments=page_attachments(page))
