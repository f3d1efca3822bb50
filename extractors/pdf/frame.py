"""Converts PDF's coordinates to those of the upright page."""

import math
from typing import NamedTuple

from ..layout.model import Box


class Frame(NamedTuple):
    """A page, turned so that most of its text runs from left to right."""

    turns: int  # how many quarter turns anticlockwise that text is from PDF's x axis
    page: tuple[float, float, float, float]  # left, bottom, right and top, as in PDF

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """A rectangle of PDF's, measured from the top left corner of the upright page."""
        x0, y0, x1, y1 = self.page
        if self.turns == 0:
            return Box(left - x0, y1 - top, right - x0, y1 - bottom)
        if self.turns == 1:
            return Box(bottom - y0, left - x0, top - y0, right - x0)
        if self.turns == 2:
            return Box(x1 - right, bottom - y0, x1 - left, top - y0)
        return Box(y1 - top, x1 - right, y1 - bottom, x1 - left)

    @property
    def bounds(self) -> Box:
        return self.box(*self.page)

    def axes(self, angle: float) -> "Axes":
        """The coordinates in which text at this angle runs from left to right."""
        x0, y0, x1, y1 = self.page
        _, _, width, height = self.bounds
        cos, sin = round(math.cos(math.radians(angle)), 9), round(math.sin(math.radians(angle)), 9)
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        return Axes(cos, sin, width / 2 - x * cos - y * sin, height / 2 - x * sin + y * cos)


class Axes(NamedTuple):
    """A rotation about the middle of the page, after which y grows downwards."""

    cos: float
    sin: float
    right: float
    down: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        cos, sin, right, down = self
        return x * cos + y * sin + right, x * sin - y * cos + down

    def back(self, x: float, y: float) -> tuple[float, float]:
        """The point in PDF's coordinates."""
        cos, sin, right, down = self
        return (x - right) * cos + (y - down) * sin, (x - right) * sin - (y - down) * cos
