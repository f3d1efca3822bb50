"""Joins the lines drawn on a page, and finds the grids that they form."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .model import Box

# More lines than this make a drawing, and crossing them all would take quadratic time.
_MAX_RULES = 1500


class Rule(NamedTuple):
    """A horizontal line at a height, or a vertical one at a distance from the left."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Rules:
    """The lines of a page or of one grid, each kind in the order of `at`."""

    horizontal: list[Rule]
    vertical: list[Rule]
    tolerance: float  # lines closer than this touch

    @classmethod
    def of(cls, boxes: Sequence[Box], type_size: float) -> "Rules":
        tolerance = 0.36 * type_size  # enough to bridge a double border
        flat = [box for box in boxes if box.right - box.left > box.bottom - box.top]
        tall = [box for box in boxes if box.right - box.left <= box.bottom - box.top]
        horizontal = (Rule((b.top + b.bottom) / 2, b.left, b.right) for b in flat)
        vertical = (Rule((b.left + b.right) / 2, b.top, b.bottom) for b in tall)
        return cls(_joined(horizontal, tolerance), _joined(vertical, tolerance), tolerance)

    def has_wall(self, left: float, right: float, y: float) -> bool:
        """Whether a vertical line passes between `left` and `right` at this height."""
        reach = self.tolerance / 4
        walls = _between(self.vertical, left - reach, right + reach)
        return any(wall.start < y < wall.end for wall in walls)

    def across(self, top: float, bottom: float) -> list[Rule]:
        """The horizontal lines between two heights."""
        return _between(self.horizontal, top, bottom)

    def walls_around(self, x: float, y: float) -> tuple[float, float]:
        """The nearest vertical line on each side of a point, or infinity."""
        walls = [wall.at for wall in self.vertical if wall.start < y < wall.end]
        index = bisect_left(walls, x)
        return [-float("inf"), *walls][index], [*walls, float("inf")][index]

    @property
    def box(self) -> Box:
        xs = [x for rule in self.horizontal for x in rule[1:]] + [v.at for v in self.vertical]
        ys = [y for rule in self.vertical for y in rule[1:]] + [h.at for h in self.horizontal]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def grids(self) -> Iterator["Rules"]:
        """Each set of crossing lines that makes at least two rows and two columns."""
        if len(self.horizontal) + len(self.vertical) > _MAX_RULES:
            return
        reach = self.tolerance
        groups: list[tuple[set[Rule], list[Rule]]] = []
        for wall in self.vertical:
            near = self.across(wall.start - reach, wall.end + reach)
            crossed = {rule for rule in near if rule.start - reach <= wall.at <= rule.end + reach}
            walls = [wall]
            for group in [each for each in groups if not crossed.isdisjoint(each[0])]:
                groups.remove(group)
                crossed, walls = crossed | group[0], walls + group[1]
            if crossed:
                groups.append((crossed, walls))
        for crossed, walls in groups:
            grid = Rules(sorted(crossed), sorted(walls), self.tolerance)
            if grid._has_rows_and_columns():
                yield grid

    def _has_rows_and_columns(self) -> bool:
        box, margin = self.box, 3 * self.tolerance
        inner = [w for w in self.vertical if box.left + margin < w.at < box.right - margin]
        return any(self.across(wall.start + margin, wall.end - margin) for wall in inner)


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_right(rules, (high,))]


def _joined(pieces: Iterable[Rule], tolerance: float) -> list[Rule]:
    """Whole lines from their pieces. Many programs draw the border of each cell by itself."""
    aligned, at = [], -float("inf")
    for piece in sorted(pieces):
        at = piece.at if piece.at - at > tolerance else at
        aligned.append((at, piece.start, piece.end))
    rules: list[Rule] = []
    for at, start, end in sorted(aligned):
        if rules and rules[-1].at == at and start <= rules[-1].end + tolerance:
            if end > rules[-1].end:
                rules[-1] = Rule(at, rules[-1].start, end)
        else:
            rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start > 2 * tolerance]
