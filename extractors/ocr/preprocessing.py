"""Prepares a poor photograph for OCR, by raising its contrast and straightening its lines."""

from itertools import pairwise

from PIL import Image, ImageFilter, ImageStat

from .text_detection import TextRegion, local_contrast

_GOOD_CONTRAST = 80
_MAX_SKEW_DEGREES = 20


def enhance_contrast(grey: Image.Image, found: TextRegion) -> Image.Image:
    """Faint text as black on white, cropped to the text and without shadows."""
    if found.ink >= _GOOD_CONTRAST:
        return grey
    contrast = local_contrast(grey.crop(found.box), found.stroke)
    return contrast.point([max(255 - 220 * n // found.ink, 0) for n in range(256)])


def skew_of(grey: Image.Image) -> float:
    """The degrees by which to turn the picture anticlockwise, so that its lines are horizontal."""
    small = grey.reduce(max(grey.size) // 600 + 1)
    if min(small.size) < 3:
        return 0
    # The filter leaves the outermost pixels as they were.
    edges = small.filter(ImageFilter.FIND_EDGES).crop((1, 1, small.width - 1, small.height - 1))
    # Turning blurs a picture, which would favour a sharp one as it lies.
    edges = edges.filter(ImageFilter.GaussianBlur(1))

    def profile_score(degrees: float, image: Image.Image = edges) -> float:
        """The projection profile's score, which is highest when the lines are horizontal."""
        tilted = image.rotate(degrees, Image.Resampling.BILINEAR).convert("F")
        rows = memoryview(tilted.resize((1, tilted.height), Image.Resampling.BOX).tobytes())
        return sum((a - b) ** 2 for a, b in pairwise(rows.cast("f")))

    coarse = edges.reduce(2)
    wholes = range(-_MAX_SKEW_DEGREES, _MAX_SKEW_DEGREES + 1)
    rough = max(wholes, key=lambda degrees: profile_score(degrees, coarse))
    degrees = max((rough + eighth / 8 for eighth in range(-6, 7)), key=profile_score)
    return (
        degrees
        if profile_score(degrees) > (1.3 if abs(degrees) >= 1 else 1) * profile_score(0)
        else 0
    )


def turned(grey: Image.Image, degrees: float) -> Image.Image:
    """The picture turned anticlockwise, on more of its paper."""
    paper = ImageStat.Stat(grey).median[0]
    return grey.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)
