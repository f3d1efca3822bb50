"""Reads a picture with the Tesseract program."""

import io
import os
import re
import subprocess
from collections.abc import Sequence
from itertools import groupby
from statistics import mean, median
from typing import NamedTuple

from PIL import Image

from ..layout.model import Box, Word
from .lines import EngineError, Line, Reading, straightened
from .preprocessing import skew_of, turned
from .rules import without_grids

_SECONDS = 100
_LEGIBLE = 0.75
_SETTINGS = (
    *("-c", "tessedit_create_tsv=1"),
    # That table has a row for each letter or syllable of Thai, Chinese, Japanese and Korean. Only
    # the plain text shows which of them belong together.
    *("-c", "tessedit_create_txt=1", "-c", "preserve_interword_spaces=1"),
)
_ONE_BLOCK, _SCRIPT_ONLY = ("--psm", "6"), ("--psm", "0")
_TABLE_COLUMNS = 12
_SPLIT_UP = re.compile("[\u0e00-\u11ff\u1780-\u17ff\u3000-\ud7ff\uff00-\uffef]")


class Guess(NamedTuple):
    """Tesseract's quick guess at a picture's script. It often takes Latin capitals for Cyrillic."""

    script: str = ""
    rotation: int = 0  # in degrees anticlockwise, to make the picture upright


class _Found(NamedTuple):
    line: tuple[str, ...]
    text: str
    box: Box
    confidence: float


def read(
    program: str, languages: Sequence[str], image: Image.Image, as_one_block: bool = False
) -> Reading:
    image = _enlarged(image)
    skew, turn = skew_of(image), 0.0
    if abs(skew) >= 1:  # less than that does not trouble Tesseract
        image, skew, turn = turned(image, skew), 0, skew
    arguments = ["-l", "+".join(languages), *_SETTINGS]
    clean = without_grids(image, skew)
    words = [] if as_one_block else _words(_run(program, clean, arguments))
    # Its search for columns can miss all the text of a sparse page.
    words = words or _words(_run(program, clean, [*_ONE_BLOCK, *arguments]))
    by_line = groupby(words, lambda word: word.line)
    lines = [_line(list(group), skew, image.size) for _, group in by_line]
    return Reading(lines, image, skew, turn)


def confidence_in(program: str, language: str, lines: Image.Image) -> float:
    """How well a language fits a picture of a few lines, from 0 to 1."""
    words = _words(_run(program, _enlarged(lines), ["-l", language, *_ONE_BLOCK, *_SETTINGS]))
    return _confidence(words) if words else 0


def guess(program: str, image: Image.Image) -> Guess:
    """It needs the language `osd`."""
    try:
        report = _run(program, _enlarged(image), [*_SCRIPT_ONLY, "-c", "min_characters_to_try=10"])
    except EngineError:  # which is also how it says that there is too little text
        return Guess()
    fields = dict(re.findall(r"(.+): (\S+)", report))
    script = fields["Script"] if float(fields.get("Script confidence", 0)) > 0.5 else ""
    is_sure = float(fields.get("Orientation confidence", 0)) > 1
    return Guess(script, -int(fields["Rotate"]) % 360 if is_sure else 0)


def _enlarged(image: Image.Image) -> Image.Image:
    """Tesseract needs letters about twenty pixels high."""
    return image.resize((image.width * 2, image.height * 2)) if max(image.size) < 1400 else image


def _words(output: str) -> list[_Found]:
    rows = [line.split("\t") for line in output.splitlines()]
    plain = "\n".join(row[0] for row in rows if len(row) == 1)
    words: list[_Found] = []
    end = 0
    for row in rows:
        if len(row) != _TABLE_COLUMNS or row[0] != "5" or not (text := row[11].strip()):
            continue
        left, top, width, height = map(int, row[6:10])
        box = Box(left, top, left + width, top + height)
        word = _Found(tuple(row[1:5]), text, box, float(row[10]) / 100)
        if words and plain.startswith(text, end) and _SPLIT_UP.search(words[-1].text + text):
            word = _joined(words.pop(), word)
        words.append(word)
        end = max(plain.find(text, end), end) + len(text)
    return words


def _joined(first: _Found, second: _Found) -> _Found:
    lefts, tops, rights, bottoms = zip(first.box, second.box, strict=True)
    box = Box(min(lefts), min(tops), max(rights), max(bottoms))
    return _Found(first.line, first.text + second.text, box, _confidence([first, second]))


def _confidence(words: list[_Found]) -> float:
    return sum(w.confidence * len(w.text) for w in words) / sum(len(w.text) for w in words)


def _line(found: list[_Found], skew: float, page: tuple[int, int]) -> Line:
    boxes = [
        Box(*straightened(word.box[:2], skew, page), *straightened(word.box[2:], skew, page))
        for word in found
    ]
    # A word's own box depends on its letters, and may take in a speck or a rule.
    heights = sorted(box.bottom - box.top for box in boxes)
    size = max(1.2 * heights[2 * len(heights) // 3], 1)
    middle = median(box.top + box.bottom for box in boxes) / 2
    top, bottom = middle - size / 2, middle + size / 2
    words = [
        Word(word.text, box.left, top, box.right, bottom, size)
        for word, box in zip(found, boxes, strict=True)
        if word.text.strip("|")  # the border of a cell
    ]
    whole = Box(min(box.left for box in boxes), top, max(box.right for box in boxes), bottom)
    # Tesseract also reads lines that run down the page: a sign that the picture is on its side.
    width = max(w.box.right for w in found) - min(w.box.left for w in found)
    height = max(w.box.bottom for w in found) - min(w.box.top for w in found)
    is_sideways = height > 1.5 * width and sum(len(word.text) for word in found) > 2
    if is_sideways:
        return Line(words, whole, 0, is_legible=False)
    # One long code that it doubts must not cost a line its amounts.
    confidence = mean(word.confidence for word in found)
    return Line(words, whole, confidence, is_legible=_confidence(found) >= _LEGIBLE)


def _run(program: str, image: Image.Image, arguments: list[str]) -> str:
    image.save(picture := io.BytesIO(), "PPM")
    try:
        return subprocess.run(
            [program, "stdin", "stdout", *arguments],
            input=picture.getvalue(),
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # its threads cost more than they save
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError) as error:
        raise EngineError(f"Tesseract failed ({type(error).__name__})") from error
