"""Which pages of a PDF are scans, and which pictures on the others may hold text?"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property, partial
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from .model import Picture
from .pictures import page_picture

if TYPE_CHECKING:
    from PIL.Image import Image

Box = tuple[float, float, float, float]  # left, bottom, right, top

# Frames and rules have fewer segments than a few words drawn as outlines.
_OUTLINE_SEGMENTS = 150
# In points. Anything smaller is a logo, a signature or an icon.
_SMALLEST_AREA = 100 * 72
_PIXELS_PER_POINT = 300 / 72
_LONGEST_SIDE = 3500


class PdfPictures:
    """Each picture is drawn from the file's bytes when asked, long after the file was closed."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        # Going through every object of every page takes as long as reading the text.
        self._has_images = b"/Image" in data

    def whole(self, index: int) -> Picture:
        return page_picture(lambda: self._digest, index, partial(self._draw, index))

    def insets(self, page: pdfium.PdfPage, index: int) -> Iterator[Picture]:
        """The pictures on a typed page, but for a scan that already has its text laid over it."""
        if not self._has_images:
            return
        width, height = page.get_size()
        for box in _image_boxes(page):
            if _SMALLEST_AREA < _area(box) < 0.8 * width * height:
                yield Picture(partial(self._draw, index, box), self._identity(index, box))

    @cached_property
    def _digest(self) -> bytes:
        return hashlib.sha256(self._data).digest()

    def _identity(self, index: int, box: Box) -> Callable[[], bytes]:
        return lambda: hashlib.sha256(self._digest + repr((index, box)).encode()).digest()

    def _draw(self, index: int, box: Box | None = None) -> "Image":
        with closing(pdfium.PdfDocument(self._data)) as pdf:
            page = pdf[index]
            if box:
                page.set_cropbox(*box)
                page = pdf[index]  # a page's size is fixed as it is loaded
            scale = min(_PIXELS_PER_POINT, _LONGEST_SIDE / max(page.get_size()))
            image: Image = page.render(scale=scale, grayscale=True).to_pil().copy()
            return image


def is_scan(page: pdfium.PdfPage, stamped: bool) -> bool:
    """Whether a page with next to no text shows a picture, or text drawn as outlines."""
    covered = sum(map(_area, _image_boxes(page)))
    paths = page.get_objects([raw.FPDF_PAGEOBJ_PATH])
    segments = sum(raw.FPDFPath_CountSegments(path) for path in paths)
    if not stamped:
        return bool(covered > 0 or segments > _OUTLINE_SEGMENTS)
    # A logo beside a title is no scan.
    width, height = page.get_size()
    return bool(covered > 0.25 * width * height or segments > 20 * _OUTLINE_SEGMENTS)


def _image_boxes(page: pdfium.PdfPage) -> Iterator[Box]:
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        box, form = image.get_bounds(), image.container
        while form is not None:  # inside a form, positions are the form's own
            box, form = form.get_matrix().on_rect(*box), form.container
        yield box


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
