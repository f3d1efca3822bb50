"""Could this picture hold text? A glance that spares the engine most photographs.

Print is many thin, sharp strokes on a plain ground. Foliage has the strokes and no plain ground;
sky has the ground and no strokes.
"""

from PIL import Image, ImageChops, ImageFilter

_TILE = 16
# Small print shows at the largest size, a headline at the smallest.
_SIDES = (125, 250, 500, 1000, 2000)


def may_hold_text(grey: Image.Image) -> bool:
    sides = sorted({min(side, max(grey.size)) for side in _SIDES})
    return any(_has_print(_shrunk(grey, side)) for side in sides)


def _shrunk(grey: Image.Image, side: int) -> Image.Image:
    scale = side / max(grey.size)
    size = max(round(grey.width * scale), 1), max(round(grey.height * scale), 1)
    return grey.resize(size, Image.Resampling.BOX)


def _has_print(grey: Image.Image) -> bool:
    ground = grey.reduce(4).filter(ImageFilter.MedianFilter(5))
    contrast = ImageChops.difference(grey, ground.resize(grey.size, Image.Resampling.BILINEAR))
    ink = _where(contrast, 40, 255)
    tiles = _tiles_with(_where(contrast, 0, 12), share=0.62)
    # Letters have edges both ways. A horizon or a mast has them one way only.
    for step in ((1, 0), (0, 1)):
        edges = ImageChops.difference(ink, ImageChops.offset(ink, *step))
        tiles = ImageChops.darker(tiles, _tiles_with(edges, share=0.025))
    # A line of print is several such tiles in a row, whichever way up the picture is.
    turned = tiles.transpose(Image.Transpose.TRANSPOSE)
    rows = (each.crop((0, 0, each.width + 1, each.height)).tobytes() for each in (tiles, turned))
    return any(b"\xff" * 4 in each for each in rows)


def _tiles_with(mask: Image.Image, share: float) -> Image.Image:
    return _where(mask.reduce(_TILE), share * 255, 255)


def _where(image: Image.Image, least: float, most: float) -> Image.Image:
    return image.point([255 * (least <= value <= most) for value in range(256)])
