"""Measures and compares rectangles on the upright page."""

from collections.abc import Iterable

from ..layout.model import Box, Word

Placed = Box | Word

_MAX_CLUSTERS = 200


def width(box: Placed) -> float:
    return box.right - box.left


def height(box: Placed) -> float:
    return box.bottom - box.top


def area(box: Placed) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def middle(box: Placed) -> float:
    """Halfway down."""
    return (box.top + box.bottom) / 2


def grown(box: Placed, across: float, down: float) -> Box:
    return Box(box.left - across, box.top - down, box.right + across, box.bottom + down)


def union(boxes: Iterable[Placed]) -> Box:
    left, top, right, bottom = zip(
        *((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True
    )
    return Box(min(left), min(top), max(right), max(bottom))


def transposed(box: Box) -> Box:
    """Mirrored, so that what holds for rows can be used for columns."""
    return Box(box.top, box.left, box.bottom, box.right)


def clusters(boxes: Iterable[Box], gap: float) -> list[Box]:
    """The areas that the boxes make, where each is joined with any within `gap` of it."""
    found: list[Box] = []
    for box in boxes:
        joined = box
        while True:
            reach = grown(joined, gap, gap)
            if not (near := [each for each in found if overlaps(each, reach)]):
                break
            found = [each for each in found if each not in near]
            joined = union([joined, *near])
        found.append(joined)
        if len(found) > _MAX_CLUSTERS:
            found = [union(found)]
    return found


def overlaps(a: Placed, b: Placed) -> bool:
    return a.top <= b.bottom and b.top <= a.bottom and a.left <= b.right and b.left <= a.right


def contains(outer: Placed, inner: Placed, slack: float = 1) -> bool:
    return (
        outer.top - slack <= inner.top
        and inner.bottom <= outer.bottom + slack
        and outer.left - slack <= inner.left
        and inner.right <= outer.right + slack
    )


def has_centre(outer: Placed, inner: Placed) -> bool:
    return (
        outer.top <= (inner.top + inner.bottom) / 2 <= outer.bottom
        and outer.left <= (inner.left + inner.right) / 2 <= outer.right
    )
