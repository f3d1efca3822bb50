"""The lines that an engine recognises, and their text as the page lays it out."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PIL.Image import Image

from ..common.hyphens import rejoin_hyphens
from ..layout import page
from ..layout.model import Box, Word

Point = tuple[float, float]


class EngineError(Exception):
    """The engine failed. The picture itself may be fine, so it can be tried again."""


class Line(NamedTuple):
    """A line of print, in the positions that it has once the picture is straightened."""

    words: list[Word]  # empty if the engine saw print, and knew none of its letters
    box: Box
    confidence: float  # from 0 to 1
    is_legible: bool  # whether the engine could read all of it

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Reading(NamedTuple):
    """What an engine made of a picture."""

    lines: list[Line]
    image: Image  # as the engine saw it
    skew: float = 0  # turning `image` anticlockwise by so many degrees straightens it


def straightened(point: Point, skew: float, size: tuple[int, int]) -> Point:
    """Where a point comes to lie when a picture of this size is turned about its centre."""
    cos, sin = math.cos(math.radians(skew)), math.sin(math.radians(skew))
    x, y = point[0] - size[0] / 2, point[1] - size[1] / 2
    return x * cos + y * sin + size[0] / 2, y * cos - x * sin + size[1] / 2


def laid_out(lines: Iterable[Line], rules: Sequence[Box] = ()) -> str:
    words = [word for line in lines for word in line.words]
    return rejoin_hyphens([page.text_of(page.lay_out(words, rules))])[0]
