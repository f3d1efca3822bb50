"""Finds the ruled lines of a scanned table or form."""

import re
from statistics import median

from PIL import Image, ImageChops, ImageDraw, ImageStat

from ..layout.model import Box
from .lines import Reading
from .text_detection import local_contrast

_MIN_CONTRAST = 40
# The picture is searched in squares of this many pixels, which hides a line's wobble.
_GRAIN = 4
# In sizes of the type. No stroke of a letter is this long, and no rule this thick.
_MIN_LENGTH, _MAX_THICKNESS = 1.5, 0.7
# Before the type is known, in pixels: a grid's lines are longer and thinner than this.
_GRID_LENGTH, _GRID_THICKNESS = 90, 16
_SOLID = 0.98


def find_rules(reading: Reading) -> list[Box]:
    """The horizontal and vertical lines, in the same positions as the reading's words."""
    if not (words := [word for line in reading.lines for word in line.words]):
        return []
    ink = _ink(reading.image, reading.skew)
    draw = ImageDraw.Draw(ink)
    for word in words:
        draw.rectangle((word.left, word.top, max(word.left, word.right), word.bottom), fill=0)
    size = median(word.size for word in words)
    level, upright = _lines(ink, _MIN_LENGTH * size, _MAX_THICKNESS * size)
    return [*map(_thinned, level), *(_transposed(_thinned(_transposed(box))) for box in upright)]


def without_grids(grey: Image.Image, skew: float) -> Image.Image:
    """The picture with the lines that cross each other painted out. Tesseract trips over them."""
    level, upright = _lines(_ink(grey, skew), _GRID_LENGTH, _GRID_THICKNESS)
    level = [box for box in level if sum(_touch(box, other) for other in upright) > 1]
    crossing = level + [box for box in upright if any(_touch(box, other) for other in level)]
    if not crossing:
        return grey
    mask = Image.new("1", grey.size)
    for left, top, right, bottom in crossing:
        ImageDraw.Draw(mask).rectangle((left - 2, top - 2, right + 2, bottom + 2), fill=1)
    clean = grey.copy()
    clean.paste(ImageStat.Stat(grey).median[0], mask=mask.rotate(-skew))
    return clean


def _ink(grey: Image.Image, skew: float) -> Image.Image:
    # Amid dense print, the paper itself stands out from its surroundings.
    paper = ImageStat.Stat(grey).median[0]
    off_paper = grey.point([abs(shade - paper) for shade in range(256)])
    contrast = ImageChops.darker(local_contrast(grey, 2 * _GRAIN), off_paper)
    return contrast.point([255 * (n > _MIN_CONTRAST) for n in range(256)]).rotate(skew)


def _lines(ink: Image.Image, length: float, thickness: float) -> tuple[list[Box], list[Box]]:
    """The horizontal and the vertical lines that are at least so long, and at most so thick."""
    level, upright = (
        [
            b
            for b in _horizontal(each, length)
            if b.bottom - b.top <= thickness and _is_solid(each, b)
        ]
        for each in (ink, ink.transpose(Image.Transpose.TRANSPOSE))
    )
    return level, [*map(_transposed, upright)]


def _is_solid(ink: Image.Image, level: Box) -> bool:
    """Whether it has next to no gaps, as the feet of a line of letters have."""
    columns = ink.crop(level).getprojection()[0][_GRAIN:-_GRAIN]
    return sum(columns) >= _SOLID * len(columns)


def _horizontal(ink: Image.Image, length: float) -> list[Box]:
    """A box around each set of long runs that lie on top of one another."""
    grains = ink.reduce(_GRAIN).point([255 * (n > 40) for n in range(256)])
    long_run = re.compile(b"\xff{%d,}" % max(length / _GRAIN, 4))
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
    return [Box(*(_GRAIN * edge for edge in box)) for box in found]


def _touch(a: Box, b: Box) -> bool:
    return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom


def _transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _thinned(level: Box) -> Box:
    middle = (level.top + level.bottom) / 2
    return level._replace(top=middle - 0.5, bottom=middle + 0.5)
