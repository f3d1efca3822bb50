"""Moves, turns and scales points on a page."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..layout.model import Box

Point = tuple[float, float]


class Matrix(NamedTuple):
    """An affine transform, written as in PDF, SVG and XPS."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    x: float = 0
    y: float = 0

    @classmethod
    def turning(cls, radians: float) -> "Matrix":
        cos, sin = math.cos(radians), math.sin(radians)
        return cls(cos, sin, -sin, cos)

    def point(self, x: float, y: float) -> Point:
        return self.a * x + self.c * y + self.x, self.b * x + self.d * y + self.y

    def box(self, box: Box) -> Box:
        return around(
            self.point(x, y) for x in (box.left, box.right) for y in (box.top, box.bottom)
        )

    def then(self, outer: "Matrix") -> "Matrix":
        linear = outer._replace(x=0, y=0)
        across, down = linear.point(self.a, self.b), linear.point(self.c, self.d)
        return Matrix(*across, *down, *outer.point(self.x, self.y))

    @property
    def area(self) -> float:
        """What a square of side 1 comes to cover. It is negative if mirrored."""
        return self.a * self.d - self.b * self.c

    def inverse(self) -> "Matrix":
        linear = Matrix(*(each / self.area for each in (self.d, -self.b, -self.c, self.a)))
        return Matrix(x=-self.x, y=-self.y).then(linear)


def around(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
