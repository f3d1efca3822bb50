"""Compares the characters that rapidocr recognised in a line with the ink of that line.

Its recogniser drops some spaces, mostly between capitals, and is silent on letters that it lacks.
"""

import re
import unicodedata
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from PIL import Image, ImageStat

# In heights of the ink. A word gap is this much wider than the gaps between letters.
_WORD_GAP = 0.25
# Letters that are usually this far apart have been spaced out.
_SPACED = 0.45
# Any two characters that are this far apart belong to different cells.
_CELL_GAP = 1.5
# No part of a character is further than this from where the recogniser placed it.
_REACH = 0.9


class Character(NamedTuple):
    """A recognised character, other than a space."""

    text: str
    x: float  # somewhere on it, in pixels from the start of the line
    follows_space: bool


class Span(NamedTuple):
    """A word or a letter-spaced phrase, and where its ink begins and ends along the line."""

    text: str
    left: float
    right: float


class LineInk:
    """Where there is ink in the grey picture of one line."""

    def __init__(self, line: Image.Image) -> None:
        ink = _ink(line)
        # Rows that are nearly all ink hold an underline or the border of a cell.
        shares = ink.resize((1, ink.height), Image.Resampling.BOX).tobytes()
        least = 0.2 * median([share for share in shares if share] or [0])
        rows = bytes(least < share < 230 for share in shares)
        top, bottom = max(_runs(rows, b"\1"), key=_width, default=(0, ink.height))
        self.height = bottom - top
        band = ink.crop((0, top, ink.width, bottom))
        self._columns = bytes(band.getprojection()[0])
        # Without the dots and dashes that lead from a label to its value.
        self._letters = bytes(
            band.crop((0, 0, band.width, self.height // 3 + 1)).getprojection()[0]
        )

    def words(self, characters: list[Character]) -> list[Span]:
        """The characters as words, which end at each space and at each gap as wide as one."""
        if not characters:
            return []
        gaps = [self._widest_gap(a.x, b.x) for a, b in pairwise(characters)]
        widths = [_width(gap) / self.height for gap in gaps]
        usual, is_spaced = median(widths or [0]), _is_spaced(characters, widths)
        breaks = _word_breaks(characters, widths)
        first, last, reach = characters[0], characters[-1], _REACH * self.height
        words, text, left = [], first.text, self._ink_between(first.x - reach, first.x)[0]
        for character, gap, is_break in zip(characters[1:], gaps, breaks, strict=True):
            if is_break and is_spaced and _width(gap) / self.height < usual + _CELL_GAP:
                text += " "  # as words of their own, they would look like the cells of a table
            elif is_break:
                words.append(Span(text, left, gap[0]))
                text, left = "", gap[1]
            text += character.text
        return [*words, Span(text, left, self._ink_between(last.x, last.x + reach)[1])]

    def unread_share(self, characters: list[Character]) -> float:
        """How much of the ink is far from every recognised character."""
        unread = bytearray(self._letters)
        for character in characters:
            left = max(round(character.x - _REACH * self.height), 0)
            covered = slice(left, round(character.x + _REACH * self.height))
            unread[covered] = bytes(len(unread[covered]))
        return sum(unread) / (sum(self._letters) or 1)

    def _widest_gap(self, left: float, right: float) -> tuple[int, int]:
        """The widest blank whose middle lies between two positions."""
        start, middle = max(round(left) - self.height, 0), round((left + right) / 2)
        nearby = _runs(self._columns[start : round(right) + self.height], b"\0")
        gaps = [(start + a, start + b) for a, b in nearby if left <= start + (a + b) / 2 < right]
        return max(gaps, key=_width, default=(middle, middle))

    def _ink_between(self, left: float, right: float) -> tuple[float, float]:
        start = max(round(left), 0)
        runs = _runs(self._columns[start : round(right)], b"\1")
        return (start + runs[0][0], start + runs[-1][1]) if runs else (left, right)


def _is_spaced(characters: list[Character], gaps: list[float]) -> bool:
    """Whether the line is words whose letters are spaced out, and not a row of single letters."""
    letters = sum(each.text.isupper() or each.text.islower() for each in characters)
    return letters >= 6 and _SPACED < median(gaps) < max(gaps) - _WORD_GAP


def _word_breaks(characters: list[Character], gaps: list[float]) -> list[bool]:
    """Whether a word ends at each gap. Gaps are in heights of the ink."""
    usual, is_spaced = median(gaps or [0]), _is_spaced(characters, gaps)
    # In a letter-spaced heading the recogniser also puts spaces inside words.
    return [
        gap > usual + _WORD_GAP
        if is_spaced and after.follows_space
        else after.follows_space or gap > usual + _least_gap(before.text + after.text)
        for gap, (before, after) in zip(gaps, pairwise(characters), strict=True)
    ]


def _least_gap(pair: str) -> float:
    """How much wider than usual a gap must be to part two characters that were read as one word."""
    if any(unicodedata.east_asian_width(each) in "WF" for each in pair):
        return _CELL_GAP  # Chinese and Japanese have no spaces
    if pair.isalpha() and pair.isupper():
        return _WORD_GAP
    # A typewriter leaves room beside an i or a 1, and more beside a comma.
    return 2 * _WORD_GAP if pair.isalnum() and not pair.isdigit() else _CELL_GAP


def _ink(line: Image.Image) -> Image.Image:
    """A mask of the print, whether it is darker or lighter than its background."""
    edges = [line.crop((0, y, line.width, y + 1)).tobytes() for y in (0, line.height - 1)]
    paper = median([*b"".join(edges), *[ImageStat.Stat(line).median[0]] * line.width])
    shades = [shade for shade, count in enumerate(line.histogram()) if count]
    furthest = max(shades, key=lambda shade: abs(shade - paper))
    tolerance = 0.55 * abs(paper - furthest)
    return line.point([255 * (abs(shade - furthest) < tolerance) for shade in range(256)])


def _runs(flags: bytes, flag: bytes) -> list[tuple[int, int]]:
    return [run.span() for run in re.finditer(re.escape(flag) + b"+", flags)]


def _width(span: tuple[int, int]) -> int:
    return span[1] - span[0]
