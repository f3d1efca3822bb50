"""The types that layout analysis takes and returns.

Positions are on the upright page, in any unit, with y growing downwards.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle."""

    left: float
    top: float
    right: float
    bottom: float


class PlacedWord(NamedTuple):
    """A word on a picture. Its edges are shares of the picture's width and height."""

    text: str  # with the space after it, unless it goes on in the next line
    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    """A word, or several that must stay together. Its letters are in reading order.

    Words of one size on one baseline have the same `top` and `bottom`, whatever their letters.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float  # of its type
    is_bold: bool = False
    # It runs in another direction than the page, as a watermark or an axis title does.
    is_sideways: bool = False
    # A line of plain prose may come as one, for speed. These are the edges of its own words.
    lefts: tuple[float, ...] = ()
    rights: tuple[float, ...] = ()

    def split(self) -> list["Word"]:
        """The single words, if this is such a line."""
        if not self.lefts:
            return [self]
        shift, top, bottom = self.left - self.lefts[0], self.top, self.bottom
        return [
            Word(text, left + shift, top, right + shift, bottom, self.size, self.is_bold)
            for text, left, right in zip(self.text.split(), self.lefts, self.rights, strict=True)
        ]


@dataclass(eq=False, slots=True)
class Table:
    """What the rows of one table share. A table that runs over several pages is one object."""

    columns: list[tuple[float, float]]  # the left and right edge of each
    headings: str = ""  # the column headings as one row, if it has any
    is_cut: bool = False  # it reaches the foot of its page


@dataclass(slots=True)
class Line:
    """A line of text, or a row of a table."""

    text: str
    box: Box
    size: float  # of most of its type
    is_bold: bool = False  # all of it
    table: Table | None = None
    is_note: bool = False  # recall's remark about the page, which is not printed there
