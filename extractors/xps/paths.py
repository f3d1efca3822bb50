"""Turns the paths of an XPS page into the shapes that a PDF page would have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..common.transforms import Matrix, Point, around
from ..layout.model import Box
from ..pdf.boxes import height, width
from ..pdf.drawing.graphics import MAX_LINE_THICKNESS, UNKNOWN_COLOUR, Shape
from .markup import Node, numbers

_COMMAND = re.compile(r"([MLHVCQSAZ])([^MLHVCQSAZ]*)", re.IGNORECASE)
_ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "Q": 4, "S": 4, "A": 7}
_COLOUR = re.compile(r"#([0-9a-f]{2})?([0-9a-f]{6})", re.IGNORECASE)
_LEVEL = 0.5  # in points


@dataclass(slots=True)
class _Figure:
    points: list[Point]
    straight: list[tuple[Point, Point]] = field(default_factory=list)
    is_curved: bool = False


def shapes_of(path: Node, matrix: Matrix) -> Iterator[Shape]:
    """One for each of its figures. Those that are not painted have no colours."""
    fill, stroke = _colour(path, "Fill"), _colour(path, "Stroke")
    data = path.get("Data")
    if geometry := path.value("Data"):
        data, matrix = _abbreviated(geometry), geometry.matrix("Transform").then(matrix)
    for figure in _figures(data):
        box = around(matrix.point(*point) for point in figure.points)
        ends = figure.straight + [(figure.points[-1], figure.points[0])] * (fill is not None)
        edges = (around([matrix.point(*a), matrix.point(*b)]) for a, b in ends)
        edges_shown = [edge for edge in edges if max(width(edge), height(edge)) > _LEVEL]
        sides = tuple(edge for edge in edges_shown if min(width(edge), height(edge)) <= _LEVEL)
        shape = Shape("curve", box, fill, stroke, sides, len(figure.points))
        if not figure.is_curved:
            shape = _straight(shape, len(edges_shown))
        yield shape


def _straight(shape: Shape, edges: int) -> Shape:
    box: Box = shape.box
    if min(width(box), height(box)) <= MAX_LINE_THICKNESS:
        return shape._replace(kind="line", sides=())
    if len(shape.sides) < edges:
        return shape._replace(kind="polygon")
    return shape._replace(kind="rectangle" if edges == 4 else "outline")


def _colour(path: Node, name: str) -> int | None:
    brush = path.value(name)
    if brush and brush.tag != "SolidColorBrush":
        return UNKNOWN_COLOUR
    colour = brush.get("Color") if brush else path.get(name)
    if found := _COLOUR.match(colour):
        return None if found[1] == "00" else int(found[2], 16)
    return UNKNOWN_COLOUR if colour else None


def _abbreviated(geometry: Node) -> str:
    """A PathGeometry element in the short syntax, with only the end of each curve."""
    commands = [geometry.get("Figures")]
    for figure in geometry.element.iterfind("{*}PathFigure"):
        commands.append(f"M {figure.get('StartPoint')}")
        for segment in figure.iterchildren("{*}*"):
            points = segment.get("Points") or segment.get("Point", "")
            if str(segment.tag).endswith("PolyLineSegment"):
                commands.append(f"L {points}")
            else:
                commands.append("Q 0 0 " + " ".join(map(str, numbers(points)[-2:])))
        commands.append("Z" if figure.get("IsClosed") in ("true", "1") else "")
    return " ".join(commands)


def _figures(data: str) -> list[_Figure]:
    figures: list[_Figure] = []
    x = y = 0.0
    for letter, arguments in _COMMAND.findall(data):
        command, values = letter.upper(), numbers(arguments)
        if command == "Z":
            if figures:
                figures[-1].straight.append(((x, y), figures[-1].points[0]))
                x, y = figures[-1].points[0]
            continue
        for start, end in pairwise(range(0, len(values) + 1, _ARGUMENTS[command])):
            before, (from_x, from_y) = (x, y), (x, y) if letter.islower() else (0, 0)
            if command != "V":
                x = from_x + values[start if command == "H" else end - 2]
            if command != "H":
                y = from_y + values[end - 1]
            if (command == "M" and not start) or not figures:
                figures.append(_Figure([]))
            elif command in "MLHV":
                figures[-1].straight.append((before, (x, y)))
            else:
                figures[-1].is_curved = True
            figures[-1].points.append((x, y))
    return figures
