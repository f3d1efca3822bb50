"""Makes a picture upright, cuts a large one into tiles, and encodes it within fixed bounds."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PIL import Image, ImageOps

from ..layout.model import PlacedWord
from ..model import Picture, Unreadable

# Vision models shrink or refuse much more, and a conversation sends every image again each turn.
MAX_SIDE = 1600
MAX_BYTES = 1_000_000
MAX_DRAWN_PIXELS = 60_000_000
# Print stays legible when this many pixels are shrunk to `MAX_SIDE`.
TILE_SIDE = 2100
THUMBNAIL_SIDE = 96  # at which a page's ordinary print cannot be read
_OVERLAP = 60
_MIN_SIDE, _MAX_ENLARGEMENT = 800, 4
_MAX_PNG_BYTES = 600_000
_LONG_RATIO = 3


class Drawing(NamedTuple):
    """A page or a picture in full detail, upright and in RGB."""

    image: Image.Image
    oversampling: float = 1  # how much larger it is than a reader needs, for the sake of OCR
    typed_text: str = ""
    is_all_typed: bool = False  # whether it can show no words but those of `typed_text`
    words: Sequence[PlacedWord] = ()  # the typed ones, on request

    @property
    def grid(self) -> tuple[int, int]:
        """How many columns and rows of tiles show all of its detail."""
        columns, rows = (math.ceil(n / self.oversampling / TILE_SIDE) for n in self.image.size)
        return columns, rows

    @property
    def is_long(self) -> bool:
        """Whether it would shrink to an illegible strip, as a scrolling screenshot does."""
        return max(self.grid) > 1 and max(self.image.size) > _LONG_RATIO * min(self.image.size)

    def tile(self, number: int, margin: int = _OVERLAP) -> Image.Image:
        """Tiles are numbered from 1, row by row. Number 0 is the whole."""
        return self.image.crop(self._edges(number, margin)) if number else self.image

    def on_tile(
        self, number: int, words: Iterable[PlacedWord], margin: int | None = None
    ) -> Iterator[PlacedWord]:
        """The words that a tile shows, from their places on the whole or on it with a `margin`."""
        left, top, right, bottom = self._edges(number, _OVERLAP)
        x0, y0, x1, y1 = self._edges(0, 0) if margin is None else self._edges(number, margin)
        for text, *box in words:
            a, c = ((x0 + x * (x1 - x0) - left) / (right - left) for x in box[::2])
            b, d = ((y0 + y * (y1 - y0) - top) / (bottom - top) for y in box[1::2])
            if 0 < a + c < 2 and 0 < b + d < 2:
                yield PlacedWord(text, a, b, c, d)

    def _edges(self, number: int, margin: int) -> tuple[int, int, int, int]:
        if not number:
            return 0, 0, *self.image.size
        (width, height), (columns, rows) = self.image.size, self.grid
        (row, column), extra = divmod(number - 1, columns), round(margin * self.oversampling)
        left, right = width * column // columns - extra, width * (column + 1) // columns + extra
        top, bottom = height * row // rows - extra, height * (row + 1) // rows + extra
        return max(left, 0), max(top, 0), min(right, width), min(bottom, height)


class Encoded(NamedTuple):
    """A picture file that holds only pixels."""

    data: bytes
    mime_type: str
    width: int
    height: int


def draw_picture(picture: Picture) -> Drawing:
    try:
        (image := picture.load()).load()
    except (OSError, SyntaxError, ValueError) as error:
        raise Unreadable("damaged", type(error).__name__) from error
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which a conversion would clip
        image = image.convert("F")
        brightest = float(str(image.getextrema()[1])) or 1
        image = image.point(lambda value: value * (255 / brightest)).convert("L")
    across, down = image.info.get("dpi", (0, 0))
    if across and down and 1.5 < across / down < 2.5:  # a fax's pixels are twice as high as wide
        image = image.resize((image.width, round(image.height * across / down)))
    image = _flattened(image) if image.has_transparency_data else image.convert("RGB")
    return Drawing(image.reduce(math.ceil(math.sqrt(math.prod(image.size) / MAX_DRAWN_PIXELS))))


def _flattened(image: Image.Image) -> Image.Image:
    """A transparent picture on white, or on black if all that it shows is light."""
    image = image.convert("RGBA")
    shades = image.convert("L").histogram(image.getchannel("A"))
    is_light = sum(shades[:200]) < 0.02 * sum(shades)
    background = Image.new("RGB", image.size, "black" if is_light else "white")
    background.paste(image, mask=image)
    return background


def encode(image: Image.Image) -> Encoded:
    """As PNG, which keeps small print sharp, unless that is large."""
    longest = max(image.size)
    scale = min(max(longest, _MIN_SIDE), MAX_SIDE, longest * _MAX_ENLARGEMENT) / longest
    width, height = (max(round(side * scale), 1) for side in image.size)
    image = image.resize((width, height), Image.Resampling.LANCZOS)
    image.info = {}  # or Pillow would write the source's comment and colour profile
    if len(data := _saved(image, "PNG")) <= _MAX_PNG_BYTES:
        return Encoded(data, "image/png", width, height)
    attempts = (_saved(image, "JPEG", quality=quality) for quality in (88, 75, 50, 25, 5))
    data = next(each for each in attempts if len(each) <= MAX_BYTES)
    return Encoded(data, "image/jpeg", width, height)


def encode_thumbnail(image: Image.Image) -> Encoded:
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    image.info = {}
    return Encoded(_saved(image, "JPEG", quality=88), "image/jpeg", *image.size)


def _saved(image: Image.Image, kind: str, **options: int) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
