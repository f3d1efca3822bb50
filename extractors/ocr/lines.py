"""The lines that an engine recognises, and their text as the page lays it out."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from PIL.Image import Image

from ..common.hyphens import LINE_END_HYPHEN, rejoin_hyphens
from ..layout import model, page
from ..layout.model import Box, PlacedWord, Table, Word
from .tables import Recognised, Rows, cells_of, is_amount

Point = tuple[float, float]

# A table with no more lines than this above it, such as a running header, opens its page.
_MAX_HEADER_LINES = 6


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
    turn: float = 0  # `image` is the picture turned anticlockwise by so many degrees


def straightened(point: Point, skew: float, size: tuple[int, int]) -> Point:
    """Where a point comes to lie when a picture of this size is turned about its centre."""
    cos, sin = math.cos(math.radians(skew)), math.sin(math.radians(skew))
    x, y = point[0] - size[0] / 2, point[1] - size[1] / 2
    return x * cos + y * sin + size[0] / 2, y * cos - x * sin + size[1] / 2


def placed_words(reading: Reading, size: tuple[int, int]) -> Iterator[PlacedWord]:
    """Where the words lie on the picture of this size, before it was enlarged or turned."""
    (width, height), seen = size, reading.image.size
    angle = math.radians(reading.turn)
    scale = seen[0] / (width * abs(math.cos(angle)) + height * abs(math.sin(angle)))
    for word in (word for line in reading.lines for word in line.words):
        corners = product((word.left, word.right), (word.top, word.bottom))
        points = [straightened(each, -reading.skew - reading.turn, seen) for each in corners]
        across = [(x - seen[0] / 2) / scale / width + 0.5 for x, _ in points]
        down = [(y - seen[1] / 2) / scale / height + 0.5 for _, y in points]
        yield PlacedWord(f"{word.text} ", min(across), min(down), max(across), max(down))


def laid_out(lines: Iterable[Line], rules: Sequence[Box], width: int) -> Recognised:
    """The text and tables of a picture of this width."""
    words = [word for line in lines for word in line.words]
    blocks: list[str] = []
    tables, first = [], 0
    for table, group in groupby(page.lay_out(words, rules), lambda line: _table_of(line, words)):
        text = page.text_of(group)
        blocks.append(text[:-1] + "-" if text.endswith(LINE_END_HYPHEN) else text)
        end = first + text.count("\n") + 1
        if table:
            columns = [(round(a / width, 4), round(b / width, 4)) for a, b in table.columns]
            tables.append(Rows(first, end, columns, table.headings, first <= _MAX_HEADER_LINES))
        first = end
    return Recognised(rejoin_hyphens(["\n".join(blocks)])[0], "", tables)


def _table_of(line: model.Line, words: list[Word]) -> Table | None:
    """A row of amounts that stands alone counts as a table: it may be the last of a long one."""
    cells, box = cells_of(line.text), line.box
    if line.table or not any(map(is_amount, cells[1:])):
        return line.table
    edges = sorted(
        (word.left, word.right)
        for word in words
        if box.top < (word.top + word.bottom) / 2 < box.bottom and box.left <= word.left < box.right
    )
    gaps = sorted(((a[1], b[0]) for a, b in pairwise(edges)), key=lambda gap: gap[0] - gap[1])
    sides = [box.left, *(x for gap in sorted(gaps[: len(cells) - 1]) for x in gap), box.right]
    return Table(list(zip(sides[::2], sides[1::2], strict=True)))
