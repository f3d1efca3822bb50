"""Reads the text of a picture: finds its orientation and script, runs an engine and drops noise."""

import re
from collections.abc import Callable, Iterable, Iterator

from PIL import Image, ImageOps

from ..layout.model import PlacedWord
from ..model import Picture, Unreadable
from . import other_scripts, scripts
from .engines import Engines
from .lines import Line, Reading, laid_out, placed_words
from .preprocessing import enhance_contrast
from .rules import find_rules
from .tables import Recognised, Rows
from .text_detection import detect_text

_MAX_SIDE = 3000
# In pixels. Anything smaller is an icon.
_MIN_SIDE, _MIN_AREA = 16, 130 * 130 // 2
_CONFIDENT, _VERY_CONFIDENT = 0.75, 0.93
_MIN_CONFIDENCE = 0.4


def recognise(picture: Picture, engines: Callable[[], Engines]) -> Recognised:
    """`engines` is slow, and is called only if the picture seems to have text."""
    grey = _grey(picture)
    if min(grey.size) < _MIN_SIDE or grey.width * grey.height < _MIN_AREA:
        return Recognised()
    found = detect_text(grey)
    if not (picture.is_scan or found):
        return Recognised()
    # Engines shrink what they are given, and a long screenshot would become illegible.
    strips = _strips(enhance_contrast(grey, found) if found else grey)
    readings, causes = zip(
        *(_read(each, engines(), picture.is_scan) for each in strips), strict=True
    )
    unread = next(filter(None, causes), "")
    if not _is_text([line for reading in readings for line in reading.lines], picture.is_scan):
        return Recognised("", unread)
    lines: list[str] = []
    tables: list[Rows] = []
    for strip in map(_laid_out, readings):
        above = len(lines)
        tables += [t._replace(first=t.first + above, end=t.end + above) for t in strip.tables]
        lines += strip.text.split("\n") if strip.text else []
    return Recognised("\n".join(lines), unread, tables, list(_words(readings, strips)))


def _words(readings: Iterable[Reading], strips: list[Image.Image]) -> Iterator[PlacedWord]:
    above, height = 0, sum(strip.height for strip in strips)
    for reading, strip in zip(readings, strips, strict=True):
        for word in placed_words(reading, strip.size):
            top, bottom = ((above + y * strip.height) / height for y in (word.top, word.bottom))
            yield word._replace(top=top, bottom=bottom)
        above += strip.height


def _read(grey: Image.Image, engines: Engines, is_scan: bool) -> tuple[Reading, str]:
    """The best reading in any orientation and script, and why some print is missing from it."""
    best = engines.read(grey)
    if _is_upright(best) and not other_scripts.has_unread_print(best.lines, is_scan):
        return best, ""
    guess = engines.guess(grey)
    script = scripts.named(guess.script)
    likely = _read_turned(grey, guess.rotation, engines) if guess.rotation else best
    best = max(best, likely, key=_confident_length)
    if other_scripts.has_unread_print(likely.lines, is_scan):
        other = other_scripts.read_in_its_script(likely, script, engines)
        if other and _confident_length(other) > _confident_length(best):
            return other._replace(turn=likely.turn + other.turn), ""
    for rotation in (90, 270, 180):
        if rotation != guess.rotation and not _is_upright(best):
            best = max(best, _read_turned(grey, rotation, engines), key=_confident_length)
    if not other_scripts.has_unread_print(best.lines, is_scan):
        return best, ""
    if guess.script != "Latin" and other_scripts.is_all_foreign(best.lines):
        sure = list(filter(other_scripts.is_sure, best.lines))
        return best._replace(lines=sure), other_scripts.why_unread(script, engines)
    if engines.is_accurate:
        kept = [line for line in best.lines if line.is_legible]
        return best._replace(lines=kept), other_scripts.why_unread("", engines)
    return best, "" if guess.script == "Latin" else other_scripts.why_unread("", engines)


def _read_turned(grey: Image.Image, degrees: int, engines: Engines) -> Reading:
    reading = engines.read(grey.rotate(degrees, expand=True))
    return reading._replace(turn=reading.turn + degrees)


def _is_upright(reading: Reading) -> bool:
    """Whether turning the picture would be of no use."""
    seen = _length(reading.lines, 0)
    return seen < 8 or _confident_length(reading) > 0.5 * seen


def _laid_out(reading: Reading) -> Recognised:
    lines = [line for line in reading.lines if line.confidence >= _MIN_CONFIDENCE]
    return laid_out(lines, find_rules(reading), reading.image.width)


def _is_text(lines: list[Line], is_scan: bool) -> bool:
    """Whether the lines are real text. An engine finds a few confident letters even in foliage."""
    has_word = re.search(r"\w{3}|[^\W\x00-\u2e7f]{2}", " ".join(_texts(lines, _CONFIDENT)))
    needed = 3 if is_scan else 8
    is_enough = _length(lines, _CONFIDENT) >= needed or _length(lines, _VERY_CONFIDENT) >= 4
    return bool(has_word) and is_enough


def _grey(picture: Picture) -> Image.Image:
    try:
        image = picture.load()
        # JPEG can skip the colour, and halve a camera's size, as it decodes.
        image.draft("L", (_target_size(image)[0] * 2 // 3, _target_size(image)[1] * 2 // 3))
        ImageOps.exif_transpose(image, in_place=True)
        if image.has_transparency_data:
            image = _flattened(image)
        elif image.mode.startswith("I;16"):
            image = image.point(lambda value: value / 256)
        image = image if image.mode == "L" else image.convert("L")
        return image.resize(_target_size(image), Image.Resampling.BOX)
    except (Unreadable, ImportError, MemoryError):
        raise
    except Exception as error:
        raise Unreadable("damaged", type(error).__name__) from error


def _flattened(image: Image.Image) -> Image.Image:
    """A transparent image on a contrasting background. It is made grey first, to save memory."""
    image = image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    grey, opacity = image.convert("L"), image.getchannel("A")
    shades = grey.histogram(opacity)
    is_light = sum(shades[:160]) < 0.02 * sum(shades)
    background = Image.new("L", image.size, 0 if is_light else 255)
    background.paste(grey, mask=opacity)
    return background


def _target_size(image: Image.Image) -> tuple[int, int]:
    """The size to scale the image down to. A long screenshot is limited only by its width."""
    scale = min(_MAX_SIDE / max(image.width, min(image.height, 1.5 * image.width)), 1)
    return max(round(image.width * scale), 1), max(round(image.height * scale), 1)


def _strips(grey: Image.Image) -> list[Image.Image]:
    strips, top = [], 0
    height = max(2 * grey.width, 2000)
    while grey.height - top > 1.5 * height:
        # Cut at the most uniform row nearby, so as not to cut through a line of text.
        rows = range(top + height - 100, top + height)
        cut = min(rows, key=lambda y: grey.crop((0, y, grey.width, y + 1)).entropy())
        strips.append(grey.crop((0, top, grey.width, cut)))
        top = cut
    return [*strips, grey.crop((0, top, grey.width, grey.height))]


def _confident_length(reading: Reading) -> int:
    return _length(reading.lines, _CONFIDENT)


def _texts(lines: list[Line], confidence: float) -> list[str]:
    return [line.text for line in lines if line.confidence >= confidence]


def _length(lines: list[Line], confidence: float) -> int:
    """The number of letters and digits in the lines that have at least this confidence."""
    return sum(character.isalnum() for text in _texts(lines, confidence) for character in text)
