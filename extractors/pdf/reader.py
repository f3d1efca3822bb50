"""Reads a PDF page by page, and reports the pages that could not be read.

PDFium is not thread-safe: call `read` from one thread at a time.
"""

import hashlib
from contextlib import closing, suppress
from functools import partial
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..attachments import attach
from ..common.properties import day_of, real_fields, real_title
from ..layout.flow import table_to_continue
from ..layout.model import Box, Line
from ..model import Document, Limits, Section, Unreadable
from .annotations import property_of
from .images import PdfPictures
from .page import Page, read_page
from .structure.navigation import HeadingTags, bookmarks_of, page_labels
from .structure.sections import page_sections
from .text.text_layer import usable_text

# A page whose geometry defeats the layout is read as plain text, and costs no other page.
_PAGE_ERRORS = (pdfium.PdfiumError, ArithmeticError, LookupError, ValueError)


def read(data: bytes, limits: Limits) -> Document:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted") from error
        pages = list(_pdfminer_pages(data).values())
        return _document(pages, page_sections(pages))
    with closing(pdf):
        is_xfa = pdf.get_formtype() == raw.FORMTYPE_XFA_FULL
        if not is_xfa:
            pdf.init_forms()
        headings = HeadingTags(pdf)
        pages = _pages(pdf, data, headings)
        sections = page_sections(pages, bookmarks_of(pdf), headings.tags, page_labels(pdf))
        document = _document(pages, sections)
        document.title = real_title(property_of(pdf, b"Title"))
        document.fields = real_fields(property_of(pdf, b"Author"), property_of(pdf, b"Subject"))
        document.created = day_of(property_of(pdf, b"CreationDate"))
        document.gaps += ["the contents of an XFA form"] if is_xfa else []
        files = [pdf.get_attachment(index) for index in range(pdf.count_attachments())]
        _attach(document, files + [each for page in pages for each in page.attachments], limits)
    return document


def _attach(document: Document, files: list[pdfium.PdfAttachment], limits: Limits) -> None:
    seen = set()  # one file may be both listed and pinned to a page
    for file in files:
        name = file.get_name()
        try:
            data = bytes(file.get_data())
        except pdfium.PdfiumError:
            document.gaps.append(f"attachment {name} (damaged)")
            continue
        if (key := (name, hashlib.sha256(data).digest())) not in seen:
            seen.add(key)
            attach(document, name, len(data), partial(bytes, data), limits)


def _document(pages: list[Page], sections: list[Section]) -> Document:
    damaged = [number for number, page in enumerate(pages, 1) if page.is_damaged]
    if not sections and (damaged or not pages):
        raise Unreadable("damaged", "no page could be read")
    gap = f"damaged {page_ranges(damaged)}"
    return Document(sections, gaps=[gap] if damaged else [], pages=len(pages))


def page_ranges(numbers: list[int]) -> str:
    """[1, 2, 3, 7] as "pages 1-3, 7"."""
    grouped = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in grouped]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {ranges}" if len(numbers) > 1 else f"page {ranges}"


def _pages(pdf: pdfium.PdfDocument, data: bytes, headings: HeadingTags) -> list[Page]:
    pictures = PdfPictures(data)
    pages: dict[int, Page] = {}
    table = None
    for index in range(len(pdf)):
        with suppress(*_PAGE_ERRORS), closing(pdf[index]) as page:
            pages[index] = read_page(page, index, pictures, table)
            table = table_to_continue(pages[index].lines, pages[index].bounds.bottom)
            headings.read(page, index)
    if failed := set(range(len(pdf))) - pages.keys():
        pages |= _pdfminer_pages(data, failed)
    return [pages.get(index, Page(is_damaged=True)) for index in range(len(pdf))]


def _pdfminer_pages(data: bytes, indexes: set[int] | None = None) -> dict[int, Page]:
    from .pdfminer_fallback import page_texts  # slow to import, and seldom needed

    # What PDFium cannot open it cannot draw for OCR either, so garbled text counts as damage.
    usable = {index: usable_text(text) for index, text in page_texts(data, indexes).items()}
    return {
        index: Page([Line(text, Box(0, 0, 0, 0), 0)], is_damaged=is_garbled or not text)
        for index, (text, is_garbled) in usable.items()
    }
