"""Finds the scanned pages of a PDF, and the pictures on other pages that may hold text."""

import ctypes
import hashlib
import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..model import Picture
from .ocr_layer import is_poor_ocr

if TYPE_CHECKING:
    from PIL.Image import Image

# A scanner's stamp or a page number is shorter than this, and does not make a scan a typed page.
_STAMP_CHARACTERS = 100
# Frames and rules have fewer segments than a few words drawn as outlines.
_OUTLINE_SEGMENTS = 150
# In points. Anything smaller is a logo, a signature or an icon, unless it is shaped like a line.
_MIN_AREA = 100 * 72
_LINE_WIDTH, _LINE_HEIGHT = 100, 8
# Shares of a page.
_PAGE_SIZED, _MARGIN, _WELL_FILLED = 0.6, 0.1, 0.2
_LETTERS_SAMPLED = 40
_PIXELS_PER_POINT = 300 / 72
_MAX_SIDE = 3500
# An image that compresses to less is one colour, drawn through a mask that PDFium does not expose.
_MIN_IMAGE_BYTES = 500


class Box(NamedTuple):
    """A rectangle on a page, in points."""

    left: float
    bottom: float
    right: float
    top: float


class _Letter(NamedTuple):
    x: float
    y: float
    area: float  # multiplied by the number of characters that this sample stands for
    is_hidden: bool


class _View(NamedTuple):
    """What is drawn for OCR: one image, or a page with or without its typed text."""

    page: int
    image: int | None = None
    with_text: bool = False


class PdfPictures:
    """Makes a PDF's `Picture`s. Each is rendered from the bytes later, when OCR asks for it."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def whole(self, index: int) -> Picture:
        return self._picture(_View(index, with_text=True))

    def on_page(
        self,
        page: pdfium.PdfPage,
        index: int,
        layer: pdfium.PdfTextPage,
        text: str,
        has_images: bool,
    ) -> list[Picture]:
        """The pictures that OCR should read on a page whose text layer is usable or empty."""
        is_short = len(text) < _STAMP_CHARACTERS
        images = _images(page) if has_images else []
        boxes = [_box(image) for image in images]
        legible = [n for n, box in enumerate(boxes) if _may_be_legible(images[n], box)]
        page_box = Box(*page.get_bbox())
        covers_page = sum(map(_area, boxes)) > _PAGE_SIZED * _area(page_box)
        covered = _covered_text(page, page_box) if covers_page else set()
        letters = _letters(layer, covered) if legible else []
        if 2 * sum(letter.is_hidden for letter in letters) > len(letters) and is_poor_ocr(text):
            return [self._picture(_View(index, with_text=True), replaces_text=True)]
        if is_short and _is_scan(page, boxes, stamped=bool(text)):
            return [self._picture(_View(index, with_text=not text))]
        if not legible:
            return []
        if covers_page and _are_stamps(letters, page_box):
            return [self._picture(_View(index))]
        unread = (n for n in legible if not _has_its_text(boxes[n], letters, page_box))
        return [self._picture(_View(index, number)) for number in unread]

    def _picture(self, view: _View, replaces_text: bool = False) -> Picture:
        load, identity = partial(self._draw, view), partial(self._identity, view)
        return Picture(load, identity, view.image is None, replaces_text)

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(self._data).digest()

    @cached_property
    def _pdf(self) -> pdfium.PdfDocument:
        return pdfium.PdfDocument(self._data)

    def _identity(self, view: _View) -> bytes:
        with closing(self._pdf[view.page]) as page:
            is_annotated = view.image is None and raw.FPDFPage_GetAnnotCount(page)
            content = b"" if is_annotated else _fingerprint(_shown(page, view))
        if content:
            return hashlib.sha256(content + bytes([view.image is None])).digest()
        return hashlib.sha256(self._digest + repr(tuple(view)).encode()).digest()

    def _draw(self, view: _View) -> "Image":
        with closing(pdfium.PdfDocument(self._data)) as pdf:
            page = pdf[view.page]
            if view.image is not None:
                page.set_cropbox(*_box(_images(page)[view.image]))
                page = pdf[view.page]  # a page's size is fixed as it is loaded
            shown = _shown(page, view)
            for each in page.get_objects():
                raw.FPDFPageObj_SetIsActive(each, each.type == raw.FPDF_PAGEOBJ_FORM)
            for each in shown:
                raw.FPDFPageObj_SetIsActive(each, True)
            scale = min(_PIXELS_PER_POINT, _MAX_SIDE / max(page.get_size()))
            bitmap = page.render(scale=scale, grayscale=True, draw_annots=view.image is None)
            image: Image = bitmap.to_pil().copy()
            return image


def _shown(page: pdfium.PdfPage, view: _View) -> list[pdfium.PdfObject]:
    if view.image is not None:
        return [_images(page)[view.image]]
    return [o for o in page.get_objects() if view.with_text or o.type != raw.FPDF_PAGEOBJ_TEXT]


def _is_scan(page: pdfium.PdfPage, images: list[Box], stamped: bool) -> bool:
    """Whether a page with next to no text shows a picture, or text drawn as outlines."""
    covered = sum(map(_area, images))
    paths = page.get_objects([raw.FPDF_PAGEOBJ_PATH])
    segments = sum(raw.FPDFPath_CountSegments(path) for path in paths)
    if not stamped:
        return bool(covered > 0 or segments > _OUTLINE_SEGMENTS)
    # A logo beside a title is no scan.
    width, height = page.get_size()
    return bool(covered > 0.25 * width * height or segments > 20 * _OUTLINE_SEGMENTS)


def _may_be_legible(image: pdfium.PdfImage, box: Box) -> bool:
    width, height = box.right - box.left, box.top - box.bottom
    is_line = height >= _LINE_HEIGHT and width >= max(_LINE_WIDTH, 4 * height)
    return _area(box) > _MIN_AREA or (is_line and min(image.get_px_size()) >= 2 * _LINE_HEIGHT)


def _covered_text(page: pdfium.PdfPage, page_box: Box) -> set[int]:
    """The addresses of the text objects under a page-sized image, where some scanners put them."""
    objects = [raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page))]
    edges = [ctypes.c_float() for _ in Box._fields]
    for index in reversed(range(len(objects))):
        if raw.FPDFPageObj_GetType(objects[index]) == raw.FPDF_PAGEOBJ_IMAGE:
            raw.FPDFPageObj_GetBounds(objects[index], *edges)
            if _area(Box(*(edge.value for edge in edges))) > _PAGE_SIZED * _area(page_box):
                return {ctypes.addressof(each.contents) for each in objects[:index]}
    return set()


def _is_invisible(text: object) -> bool:
    *colour, alpha = (ctypes.c_uint() for _ in range(4))
    is_clear = raw.FPDFPageObj_GetFillColor(text, *colour, alpha) and not alpha.value
    return bool(
        is_clear or raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    )


def _letters(layer: pdfium.PdfTextPage, covered: set[int]) -> list[_Letter]:
    """A sample of the page's typed characters."""
    letters = []
    step = layer.count_chars() // _LETTERS_SAMPLED + 1
    for index in range(0, layer.count_chars(), step):
        if owner := raw.FPDFText_GetTextObject(layer, index):
            box = Box(*layer.get_charbox(index, loose=True))
            is_hidden = ctypes.addressof(owner.contents) in covered or _is_invisible(owner)
            letters.append(_Letter(box.left, box.bottom, step * _area(box), is_hidden))
    return letters


def _are_stamps(letters: list[_Letter], page_box: Box) -> bool:
    """Whether all the text is in the margins, where courts and signing services stamp a scan."""
    left, bottom, right, top = page_box
    x, y = _MARGIN * (right - left), _MARGIN * (top - bottom)
    return not _within(letters, Box(left + x, bottom + y, right - x, top - y))


def _has_its_text(image: Box, letters: list[_Letter], page_box: Box) -> bool:
    """Whether the image is a scan with an OCR layer, or the background of a typed page."""
    over = _within(letters, image)
    is_filled = sum(letter.area for letter in over) > _WELL_FILLED * _area(image)
    is_page = _area(image) > _PAGE_SIZED * _area(page_box)
    return any(letter.is_hidden for letter in over) or (is_page and is_filled)


def _within(letters: list[_Letter], box: Box) -> list[_Letter]:
    return [c for c in letters if box.left <= c.x <= box.right and box.bottom <= c.y <= box.top]


def _images(page: pdfium.PdfPage) -> list[pdfium.PdfImage]:
    return list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _box(image: pdfium.PdfImage) -> Box:
    box, form = image.get_bounds(), image.container
    while form is not None:  # inside a form, positions are the form's own
        box, form = form.get_matrix().on_rect(*box), form.container
    return Box(*box)


def _area(box: Box) -> float:
    return (box.right - box.left) * (box.top - box.bottom)


def _fingerprint(objects: list[pdfium.PdfObject]) -> bytes:
    """A hash of the images and their cropping. Empty if the objects show anything else.

    It recognises a picture that OCR has read before. Hashing the rendered page would be simpler,
    but too slow to repeat whenever a long scan resumes.
    """
    digest = hashlib.sha256()
    has_image = False
    for each in objects:
        if each.type == raw.FPDF_PAGEOBJ_FORM:
            continue
        if each.type != raw.FPDF_PAGEOBJ_IMAGE:
            return b""
        data = bytes(each.get_data(decode_simple=False))
        if len(zlib.compress(data[:50_000], 1)) < _MIN_IMAGE_BYTES:
            return b""
        digest.update(data + repr(sorted(set(_crop(each)))).encode())
        has_image = True
    return digest.digest() if has_image else b""


def _crop(image: pdfium.PdfObject) -> Iterator[tuple[int, int]]:
    """The corners of what is shown, in hundredths of the image."""
    left, bottom, right, top = image.get_bounds()
    clip, x, y = raw.FPDFPageObj_GetClipPath(image), ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        for index in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            yield _percent(x.value, left, right), _percent(y.value, bottom, top)


def _percent(value: float, low: float, high: float) -> int:
    return min(max(round(100 * (value - low) / (high - low or 1)), 0), 100)
