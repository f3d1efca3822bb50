"""Reads what a PDF says of its own structure: bookmarks, heading tags and page labels."""

import ctypes
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..frame import Frame

_MAX_BOOKMARKS = 20_000
# What scanners, converters and merging tools write in place of a title.
_NO_TITLE = re.compile(
    r"(?i)[\W\d_]*|(blank )?(page|slide|sheet|seite|folie|scan|image|img|untitled|bookmark)[\W\d_]*"
    r"|.*\.(pdf|docx?|xlsx?|pptx?|tiff?|jpe?g|png|html?)|_\w+|(?=\w*_)(?=\w*\d)\w+"
)
# Loading a page's tags takes time in proportion to the whole document's length.
_MAX_TAGGED_PAGES = 300
_PAGES_TRIED = 8  # a document with no heading tag by then has none
_MAX_DEPTH = 12
_HOLD_NO_HEADINGS = frozenset({"P", "L", "Table", "Figure", "TOC", "Link", "Span"})


class Bookmark(NamedTuple):
    """An entry of the PDF's own outline."""

    title: str
    level: int
    page: int  # its index
    top: float  # how far down that page it points, or 0


class Tag(NamedTuple):
    """Text that is tagged as a heading, H1 to H6."""

    level: int
    page: int
    points: list[tuple[float, float]]  # the middle of each piece of it


def bookmarks_of(pdf: pdfium.PdfDocument) -> list[Bookmark]:
    """The bookmarks that have a page and a real title. None, unless most of them do."""
    entries = list(islice(pdf.get_toc(), _MAX_BOOKMARKS))
    found: list[Bookmark] = []
    above: list[int] = []
    for entry in entries:
        title, target = _title_of(entry), entry.get_dest()
        page = target.get_index() if target else None
        above = [level for level in above if level < entry.level]
        if target and page is not None and page < len(pdf) and not _NO_TITLE.fullmatch(title):
            above.append(entry.level)
            mode, position = target.get_view()
            y = position[1] if mode == raw.PDFDEST_VIEW_XYZ and len(position) > 1 else 0
            found.append(Bookmark(title, len(above), page, y and _height(pdf, page) - y))
    are_real = 2 * len(found) > len(entries) and len({each.title for each in found}) > 1
    return found if are_real else []


def _height(pdf: pdfium.PdfDocument, page: int) -> float:
    size = raw.FS_SIZEF()
    raw.FPDF_GetPageSizeByIndexF(pdf, page, size)
    return float(size.height)


def _title_of(entry: pdfium.PdfBookmark) -> str:
    return " ".join(_text(raw.FPDFBookmark_GetTitle, entry).split())


def page_labels(pdf: pdfium.PdfDocument) -> list[str]:
    """Each page's label. There are none if they only count the pages, or do not tell them apart."""
    labels = [_text(raw.FPDF_GetPageLabel, pdf, index).strip() for index in range(len(pdf))]
    only_count = all(label == str(number) for number, label in enumerate(labels, 1))
    return [] if only_count or 2 * len(set(labels) - {""}) <= len(labels) else labels


def _text(getter: Callable[..., int], *arguments: object) -> str:
    """A string from PDFium, which may be badly encoded. One that does not fit is empty."""
    buffer = ctypes.create_string_buffer(1024)
    size = getter(*arguments, buffer, len(buffer))
    return buffer.raw[: size - 2].decode("utf-16-le", "ignore") if 2 < size <= len(buffer) else ""


class HeadingTags:
    """Collects the heading tags of a document's pages while each is open."""

    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self.tags: list[Tag] = []
        self._is_tagged = len(pdf) <= _MAX_TAGGED_PAGES and raw.FPDFCatalog_IsTagged(pdf)
        # An element lists its children on every page, so the search resumes where it last hit.
        self._resume: dict[tuple[int, int], int] = {}

    def read(self, page: pdfium.PdfPage, index: int) -> None:
        if not self._is_tagged or (index >= _PAGES_TRIED and not self.tags):
            return
        tree = raw.FPDF_StructTree_GetForPage(page)
        try:
            count = raw.FPDF_StructTree_CountChildren(tree)
            roots = (raw.FPDF_StructTree_GetChildAtIndex(tree, n) for n in range(count))
            headings = [each for root in roots if root for each in self._headings(root, 0)]
        finally:
            raw.FPDF_StructTree_Close(tree)
        middles = list(_middles(page, {n for _, ids in headings for n in ids})) if headings else []
        for level, ids in headings:
            self.tags.append(Tag(level, index, [point for n, point in middles if n in ids]))

    def _headings(self, element: object, depth: int) -> Iterator[tuple[int, set[int]]]:
        """The level of each heading in an element, with the ids of its marked content."""
        kind = _text(raw.FPDF_StructElement_GetType, element)
        if re.fullmatch("H[1-6]", kind):
            yield int(kind[1]), set(_content_ids(element, depth))
        elif kind not in _HOLD_NO_HEADINGS and depth < _MAX_DEPTH:
            count = raw.FPDF_StructElement_CountChildren(element)
            key, last = (depth, count), None
            for number in range(self._resume.get(key, 0) if count > 100 else 0, count):
                if child := raw.FPDF_StructElement_GetChildAtIndex(element, number):
                    self._resume[key] = last = number
                    yield from self._headings(child, depth + 1)
                elif last is not None and number - last > 30:
                    break


def _content_ids(element: object, depth: int) -> Iterator[int]:
    for number in range(raw.FPDF_StructElement_CountChildren(element)):
        if not (child := raw.FPDF_StructElement_GetChildAtIndex(element, number)):
            yield raw.FPDF_StructElement_GetChildMarkedContentID(element, number)
        elif depth < _MAX_DEPTH:
            yield from _content_ids(child, depth + 1)


def _middles(page: pdfium.PdfPage, ids: set[int]) -> Iterator[tuple[int, tuple[float, float]]]:
    """The middle of each object that has one of these marked content ids."""
    frame, edges = Frame(0, page.get_bbox()), [ctypes.c_float() for _ in range(4)]
    for number in range(raw.FPDFPage_CountObjects(page.raw)):
        item = raw.FPDFPage_GetObject(page.raw, number)
        if (found := raw.FPDFPageObj_GetMarkedContentID(item)) in ids and found >= 0:
            raw.FPDFPageObj_GetBounds(item, *edges)
            left, top, right, bottom = frame.box(*(edge.value for edge in edges))
            yield found, ((left + right) / 2, (top + bottom) / 2)
