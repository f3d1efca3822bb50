"""Puts the images of an XPS page together for OCR. A printer driver cuts a scan into strips."""

import hashlib
import math
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ..common.transforms import Matrix
from ..images import picture
from ..layout.model import Box
from ..model import Limits, Picture
from ..pdf.boxes import area, height, union, width
from .package import Package

if TYPE_CHECKING:
    from PIL.Image import Image

_PIXELS_PER_POINT = 300 / 72
_MAX_PIXELS = 16_000_000


class Placed(NamedTuple):
    """An image on the upright page."""

    part: str
    matrix: Matrix  # from a square of side 1

    @property
    def box(self) -> Box:
        return self.matrix.box(Box(0, 0, 1, 1))


def page_picture(images: list[Placed], is_scan: bool, package: Package, limits: Limits) -> Picture:
    def identity() -> bytes:
        digest = hashlib.sha256()
        for part, matrix in images:
            digest.update(package.read(part) + repr(matrix).encode())
        return digest.digest()

    return Picture(partial(_drawn, images, package, limits), identity, is_scan)


def _drawn(images: list[Placed], package: Package, limits: Limits) -> "Image":
    from PIL import Image

    bounds = union(each.box for each in images)
    scale = min(_PIXELS_PER_POINT, math.sqrt(min(_MAX_PIXELS, limits.pixels) / area(bounds)))
    to_pixels = Matrix(x=-bounds.left, y=-bounds.top).then(Matrix(scale, d=scale))
    page = Image.new("L", _size(to_pixels.box(bounds)), "white")
    for part, matrix in images:
        image = picture(partial(package.read, part), limits).load().convert("RGBA").convert("LA")
        matrix = matrix.then(to_pixels)
        box = matrix.box(Box(0, 0, 1, 1))
        # Resizing comes first, as turning alone would lose the thin strokes of a fine scan.
        across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
        image = image.resize(_size(Box(0, 0, across, down)))
        corner = math.floor(box.left), math.floor(box.top)
        back = Matrix(x=corner[0], y=corner[1]).then(matrix.inverse())
        a, b, c, d, x, y = back.then(Matrix(image.width, d=image.height))
        size = _size(Box(*corner, box.right, box.bottom))
        image = image.transform(size, Image.Transform.AFFINE, (a, c, x, b, d, y))
        page.paste(image.getchannel("L"), corner, image.getchannel("A"))
    return page


def _size(box: Box) -> tuple[int, int]:
    return max(1, math.ceil(width(box))), max(1, math.ceil(height(box)))
