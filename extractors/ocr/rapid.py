"""Reads a picture with rapidocr, which has Latin letters, Chinese and Japanese."""

import functools
import math
import os
import re
from statistics import median
from typing import Any

from PIL import Image

from ..layout.model import Box, Word
from .lines import Line, Point, Reading, straightened
from .preprocessing import skew_of
from .word_gaps import Character, LineInk

# A legible line has at least this confidence, and at most this share of ink that gave no character.
_LEGIBLE, _MAX_UNREAD = 0.8, 0.25
# The recogniser has the Greek letters of mathematics, but none with an accent.
_GREEK_WORD = re.compile("[\u03b1-\u03c9]{3}")
# What it makes of the dots that lead from a label to its amount.
_LEADER = re.compile(r"^\.+(?=$|\d+[.,]\d)")
# The size of type, for each unit of the height of the box that the detector draws around it.
_TYPE_SIZE = 0.8
_LONG_LINE = 8  # in its own heights


@functools.cache
def load() -> Any:
    """The engine. Raises `ImportError` if it is not installed."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # heeded only if set before the import
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    # rapidocr downloads any model that it is not handed the path of.
    folder = os.path.join(os.path.dirname(rapidocr.__file__), "models")
    models = {
        f"{step}.model_path": os.path.join(folder, name)
        for step in ("Det", "Rec")
        for name in os.listdir(folder)
        if f"_{step.lower()}_" in name and name.endswith(".onnx")
    }
    if len(models) < 2:
        raise ImportError("its models are missing")
    # `reader` rotates whole pictures, so the classifier that rotates lines is off. Small pictures
    # are not enlarged.
    options = {"Global.use_cls": False, "Global.return_word_box": True, "Det.limit_side_len": 320}
    return rapidocr.RapidOCR(params={**models, **options, "Global.log_level": "critical"})


def read(engine: Any, image: Image.Image) -> Reading:
    # Run as one step, the engine would drop the lines in which it knows no letter.
    pixels = engine.load_img(image.convert("RGB"))
    found = engine(pixels, use_rec=False)
    if getattr(found, "boxes", None) is None:
        return Reading([], image)
    crops = engine.crop_text_regions(pixels, found.boxes.astype("f"))
    recognised = engine.recognize_txt(crops)
    boxes = found.boxes.tolist()
    skew = _skew(boxes, image)
    lines = []
    for corners, crop, text, places in zip(
        boxes, crops, recognised.txts, recognised.word_results, strict=True
    ):
        ink = LineInk(Image.fromarray(crop[:, :, 0]))
        characters, confidence = _characters(text, places, crop.shape[1])
        level = [straightened(corner, skew, image.size) for corner in corners]
        lines.append(_line(characters, confidence, ink, level))
    return Reading(lines, image, skew)


def _skew(boxes: list[list[Point]], image: Image.Image) -> float:
    """The slope of the long lines. The boxes of single words are too rough to show it."""
    slopes = [
        math.atan2(b[1] - a[1], b[0] - a[0])
        for a, b, _, d in boxes
        if math.dist(a, b) > _LONG_LINE * math.dist(a, d)
    ]
    return math.degrees(median(slopes)) if len(slopes) > 2 else skew_of(image)


def _characters(text: str, places: Any, width: int) -> tuple[list[Character], float]:
    """A line's characters, and the mean confidence in them."""
    printed = [index for index, character in enumerate(text) if not character.isspace()]
    if not printed:
        return [], 0
    columns = [column for word in places.word_cols for column in word]
    characters = [
        Character(text[n], (column + 0.5) * width / places.line_txt_len, text[n - 1 : n].isspace())
        for n, column in zip(printed, columns, strict=True)
    ]
    return characters, sum(places.confs[index] for index in printed) / len(printed)


def _line(
    characters: list[Character], confidence: float, ink: LineInk, corners: list[Point]
) -> Line:
    """`corners` go clockwise from the top left."""
    xs, ys = zip(*corners, strict=True)
    box = Box(min(xs), min(ys), max(xs), max(ys))
    width, height = math.dist(*corners[:2]), math.dist(corners[0], corners[3])
    text = "".join(character.text for character in characters)
    if height > 1.5 * width and len(text) != 1:  # a sign that the picture is on its side
        words = [Word(text, *box, width, is_sideways=True)] if text else []
        return Line(words, box, 0, is_legible=False)
    left, middle, size = (xs[0] + xs[3]) / 2, sum(ys) / 4, _TYPE_SIZE * height
    spans = ink.words(characters) if height < 1.5 * width else [(text, 0, width)]
    words = [
        Word(bare, left + start, middle - size / 2, left + end, middle + size / 2, size)
        for word, start, end in spans
        if (bare := _LEADER.sub("", word))
    ]
    if _GREEK_WORD.search(text):
        confidence /= 2
    if (unread := ink.unread_share(characters)) > _MAX_UNREAD:
        confidence *= 1 - unread
    is_dashes = ink.height < height / 4
    return Line(words, box, confidence, is_legible=confidence >= _LEGIBLE or is_dashes)
