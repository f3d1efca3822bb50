"""Chooses the OCR engine: rapidocr if it is installed, else Tesseract."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PIL.Image import Image

from . import rapid, tesseract
from .lines import EngineError, Reading
from .tesseract import Guess

# Each language slows Tesseract down, and some installers add all hundred.
_MAX_LANGUAGES = 4


class Engines(NamedTuple):
    """The engine that reads every picture first, and Tesseract for the scripts that it lacks."""

    read: Callable[[Image], Reading]  # the picture must be upright
    tesseract: str  # the program's path; empty if it is absent
    languages: Sequence[str]  # those that Tesseract has
    # Whether a line that `read` finds illegible is junk. Tesseract doubts many that it has right.
    is_accurate: bool

    def guess(self, image: Image) -> Guess:
        can_guess = "osd" in self.languages
        return tesseract.guess(self.tesseract, image) if can_guess else Guess()


def choose(program: str, languages: Sequence[str]) -> Engines:
    importlib.invalidate_caches()  # rapidocr may have been installed since this process began
    try:
        return Engines(partial(rapid.read, rapid.load()), program, languages, is_accurate=True)
    except ImportError as error:
        if not program:
            raise EngineError(f"rapidocr does not load: {error}") from error
    names = sorted((name for name in languages if name != "osd"), key=lambda name: name != "eng")
    usual = (names if len(names) <= _MAX_LANGUAGES else names[:1]) or ["eng"]
    return Engines(partial(tesseract.read, program, usual), program, languages, is_accurate=False)
