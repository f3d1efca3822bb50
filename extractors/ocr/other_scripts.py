"""Deals with print that the first engine could not read, which may be in a script that it lacks."""

from collections.abc import Sequence

from PIL import Image, ImageStat

from . import scripts, tesseract
from .engines import Engines
from .lines import Line, Reading

# Lengths of print are in heights of its lines. A shorter line may be a logo or a signature.
_MIN_LENGTH = 4
# This much illegible print matters, and on a page with little print this share of it does.
_NOTABLE_LENGTH, _NOTABLE_SHARE = 20, 0.2
# Tesseract is fairly confident in a wrong script too, so the right one has to stand out.
_CONFIDENT, _CONFIDENT_AS_GUESSED = 0.87, 0.7
_SURE = 0.9
# A page in the engine's own script has more than this share of sure lines, however poor it is.
_MIN_SURE_SHARE = 0.05
_SAMPLE_LINES = 4


def has_unread_print(lines: Sequence[Line], is_scan: bool) -> bool:
    """Whether much of the print is illegible. A photograph has more that only looks like print."""
    least = min(_NOTABLE_SHARE * _length(lines), _NOTABLE_LENGTH) if is_scan else _NOTABLE_LENGTH
    return _length(_unread(lines)) > least


def read_in_its_script(failed: Reading, guessed: str, engines: Engines) -> Reading | None:
    """The picture as Tesseract reads it, if one of its languages fits the illegible lines."""
    if not (installed := scripts.installed(engines.languages)):
        return None
    sample, fits = _sample(failed), {}
    for script in sorted(installed, key=lambda script: script != guessed):
        fit = tesseract.confidence_in(engines.tesseract, installed[script][0], sample)
        if fit >= (_CONFIDENT_AS_GUESSED if script == guessed else _CONFIDENT):
            fits[script] = fit
            if fit >= _SURE:
                break
    if not fits:
        return None
    languages = installed[max(fits, key=fits.__getitem__)] + ["eng"] * ("eng" in engines.languages)
    reading = tesseract.read(engines.tesseract, languages, failed.image)
    if _confidence(reading) < max(fits.values()) - 0.05:  # its search for columns went wrong
        plain = tesseract.read(engines.tesseract, languages, failed.image, as_one_block=True)
        reading = max(reading, plain, key=_confidence)
    return reading if any(scripts.is_beyond_latin(line.text) for line in reading.lines) else None


def is_all_foreign(lines: Sequence[Line]) -> bool:
    """Whether next to none of the print is in a script that the engine has."""
    return _length([line for line in lines if is_sure(line)]) < _MIN_SURE_SHARE * _length(lines)


def is_sure(line: Line) -> bool:
    """Whether a line can be trusted although print around it could not be read."""
    return line.confidence >= _SURE and not scripts.may_be_look_alike(line.text)


def why_unread(script: str, engines: Engines) -> str:
    """The cause and the cure. `script` is empty if it is not known."""
    cure = (
        "add its language to Tesseract"
        if engines.tesseract
        else "install Tesseract with its language"
    )
    if script and script not in scripts.installed(engines.languages):
        example = scripts.usual_language(script)
        return f"it seems to be in {script} script; {cure}, such as {example}"
    return f"it is unclear, or in a script that OCR lacks; for another script, {cure}"


def _confidence(reading: Reading) -> float:
    total = sum(line.confidence * len(line.text) for line in reading.lines)
    return total / (sum(len(line.text) for line in reading.lines) or 1)


def _sample(reading: Reading) -> Image.Image:
    """The longest of the illegible lines, one below the other."""
    straight = reading.image.rotate(reading.skew, Image.Resampling.BILINEAR, fillcolor=255)
    longest = sorted(_unread(reading.lines), key=lambda line: -_length([line]))[:_SAMPLE_LINES]
    crops = []
    for left, top, right, bottom in (line.box for line in longest):
        margin = min(bottom - top, right - left) / 8
        right, bottom = min(right + margin, straight.width), min(bottom + margin, straight.height)
        crops.append(straight.crop((max(left - margin, 0), max(top - margin, 0), right, bottom)))
    pitch = 3 * max(crop.height for crop in crops) // 2
    paper = ImageStat.Stat(crops[0]).median[0]
    sample = Image.new("L", (max(crop.width for crop in crops), pitch * len(crops)), paper)
    for number, crop in enumerate(crops):
        sample.paste(crop, (0, number * pitch))
    return sample


def _unread(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if not line.is_legible and _length([line]) >= _MIN_LENGTH]


def _length(lines: Sequence[Line]) -> float:
    sides = (sorted((box.right - box.left, box.bottom - box.top)) for _, box, *_ in lines)
    return sum(long / max(short, 1) for short, long in sides)
