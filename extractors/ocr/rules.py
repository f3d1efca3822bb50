"""Finds the ruled lines of a scanned table or form."""

import re
from statistics import median

from PIL import Image, ImageDraw

from ..layout.model import Box
from .lines import Reading
from .text_detection import local_contrast

_MIN_CONTRAST = 40
# The picture is searched in squares of this many pixels, which hides a line's wobble.
_GRAIN = 4
# In sizes of the type. No stroke of a letter is this long, and no rule this thick.
_MIN_LENGTH, _MAX_THICKNESS = 1.5, 0.7


def find_rules(reading: Reading) -> list[Box]:
    """The horizontal and vertical lines, in the same positions as the reading's words."""
    if not (words := [word for line in reading.lines for word in line.words]):
        return []
    ink = local_contrast(reading.image, 2 * _GRAIN)
    ink = ink.point([255 * (n > _MIN_CONTRAST) for n in range(256)]).rotate(reading.skew)
    draw = ImageDraw.Draw(ink)
    for word in words:
        draw.rectangle((word.left, word.top, max(word.left, word.right), word.bottom), fill=0)
    grains = ink.reduce(_GRAIN).point([255 * (n > 40) for n in range(256)])
    size = median(word.size for word in words)
    upright = _horizontal(grains.transpose(Image.Transpose.TRANSPOSE), size)
    return _horizontal(grains, size) + [Box(b.top, b.left, b.bottom, b.right) for b in upright]


def _horizontal(grains: Image.Image, size: float) -> list[Box]:
    long_run = re.compile(b"\xff{%d,}" % max(_MIN_LENGTH * size / _GRAIN, 4))
    pixels, width = grains.tobytes(), grains.width
    found: list[Box] = []
    growing: list[Box] = []
    for y in range(grains.height + 1):
        above, growing = growing, []
        for run in long_run.finditer(pixels[y * width : (y + 1) * width]):
            box = Box(run.start(), y, run.end(), y + 1)
            for each in [b for b in above + growing if b.left < box.right and box.left < b.right]:
                (above if each in above else growing).remove(each)
                top = min(each.top, box.top)
                box = Box(min(each.left, box.left), top, max(each.right, box.right), y + 1)
            growing.append(box)
        found += above
    thin = (box for box in found if (box.bottom - box.top) * _GRAIN <= _MAX_THICKNESS * size)
    middles = ((box, (box.top + box.bottom) * _GRAIN / 2) for box in thin)
    return [Box(box.left * _GRAIN, y - 0.5, box.right * _GRAIN, y + 0.5) for box, y in middles]
