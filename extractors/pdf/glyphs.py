"""Reads the glyphs of a page one by one, for the text whose words PDFium gets wrong."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ..layout.direction import RIGHT_TO_LEFT, UNSPACED
from .actual_text import Drawn
from .characters import Characters, Edges
from .frame import Axes, Frame

SAME_ANGLE = 5  # degrees

_RIGHT_LETTER = re.compile(f"[{RIGHT_TO_LEFT}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
# An accent as a character of its own, and the combining mark that it stands for.
ACCENTS = dict(
    zip(
        "`´^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328",
        strict=True,
    )
)
_OVERHANG = 0.12  # how far the ink of an f reaches into the space after it, in ems
_SHADOW = 0.15  # how far a copy can be from its original, in ems


@dataclass(slots=True)
class Glyph:
    """A glyph, or several that have been joined, on the axes of its own direction."""

    text: str  # from left to right as it stands, so Arabic is backwards
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    angle: float
    index: int  # PDFium's, of its first character
    owner: int = 0  # the text object that draws it
    before_space: bool = False  # the file has a space on its right
    before_gap: bool = False  # PDFium sees a gap there


class GlyphReader:
    """Reads the glyphs of one page, most of whose text runs at `angle`."""

    def __init__(self, characters: Characters, frame: Frame, angle: float) -> None:
        self._characters = characters
        self._angle = angle
        self._axes = cache(frame.axes)

    def at(self, indexes: Sequence[int]) -> list[Glyph]:
        """The glyphs of these characters, in PDFium's order."""
        characters, text = self._characters, self._characters.text
        glyphs = self._read([index for index in indexes if not text[index].isspace()])
        for glyph in glyphs:
            end = glyph.index + len(glyph.text)
            if text[end : end + 1].isspace():
                glyph.before_gap, glyph.before_space = True, characters.is_drawn_space(end)
                glyph.right -= _OVERHANG * glyph.size if glyph.text[-1] in "fﬀ" else 0
        return _printed_once(_with_marks_attached(glyphs))

    def as_drawn(self, drawn: list[Drawn]) -> list[Glyph]:
        """All the glyphs, without the spaces and the order that PDFium has guessed."""
        characters, text = self._characters, self._characters.text
        real = [n for n, c in enumerate(text) if not c.isspace() or characters.is_drawn_space(n)]
        owned = defaultdict(list)
        for glyph in self._read(real):
            owned[glyph.owner].append(glyph)
        glyphs: list[Glyph] = []
        for each in drawn:
            own = [glyph for owner in each.owners for glyph in owned[owner]]
            if each.text is not None and own and each.inks:
                own = self._span(own[0], each.text, each.inks)
            elif each.text and each.text.isspace() and glyphs:
                own = [replace(glyphs[-1], text=" ", left=glyphs[-1].right)]
            elif any(_RIGHT_LETTER.search(glyph.text) for glyph in own):
                own.sort(key=lambda glyph: glyph.left + glyph.right)
                for glyph in own:
                    glyph.text = _ligature_as_it_stands(glyph.text)
            glyphs += own
        kept: list[Glyph] = []
        for glyph in _with_marks_attached(glyphs):
            if not glyph.text.isspace():
                glyph.before_gap = True
                kept.append(glyph)
            elif kept and glyph.left + glyph.right >= kept[-1].left + kept[-1].right:
                kept[-1].before_space = True
        return _printed_once(kept)

    def _read(self, indexes: list[int]) -> list[Glyph]:
        characters, text = self._characters, self._characters.text
        boxes, origins = characters.boxes(indexes), characters.origins(indexes)
        styles, owners = characters.styles(indexes, boxes), characters.owners(indexes)
        stacked = stacked_characters(text, indexes, origins, [style.size for style in styles])
        glyphs: list[Glyph] = []
        previous = None
        for index, box, origin, style, owner in zip(
            indexes, boxes, origins, styles, owners, strict=True
        ):
            size, is_bold, angle = style
            angle = (angle + 270) % 360 if index in stacked else angle
            angle = self._angle if is_parallel(angle, self._angle) else round(angle)
            axes = self._axes(angle)
            left, baseline = axes.point(*origin)
            x, y = axes.point((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
            start, right = _extent(box, axes)
            if index in stacked:
                left, right, baseline = x - size / 2, x + size / 2, y + 0.3 * size
            elif is_mark(text[index]):
                left = start
            elif axes.cos and axes.sin:  # the box is upright, and too wide for a slanted glyph
                right = 2 * x - left
            # The letters of a ligature have one origin.
            if previous == (owner, origin, index) and not text[index].isspace():
                glyphs[-1].text += text[index]
                glyphs[-1].right = max(glyphs[-1].right, right)
            else:
                glyphs.append(
                    Glyph(text[index], left, right, baseline, size, is_bold, angle, index, owner)
                )
            previous = None if text[index].isspace() else (owner, origin, index + 1)
        return glyphs

    def _span(self, first: Glyph, text: str, inks: list[Edges]) -> list[Glyph]:
        """The text of a span, spread evenly over its glyphs."""
        extents = [_extent(ink, self._axes(first.angle)) for ink in inks]
        left = min(first.left, *(start for start, _ in extents))
        step = (max(end for _, end in extents) - left) / (len(text) or 1)
        text = text[::-1] if _RIGHT_LETTER.search(text) else text
        return [
            replace(
                first, text=part[0], left=left + step * part.start(), right=left + step * part.end()
            )
            for part in re.finditer(r"\S+|\s+", text)
        ]


def is_parallel(angle: float, other: float) -> bool:
    return abs((angle - other + 180) % 360 - 180) < SAME_ANGLE


def _extent(box: Edges, axes: Axes) -> tuple[float, float]:
    left, top, right, bottom = box
    middle = axes.point((left + right) / 2, (top + bottom) / 2)[0]
    half = (abs((right - left) * axes.cos) + abs((top - bottom) * axes.sin)) / 2
    return middle - half, middle + half


def stacked_characters(
    text: str, indexes: Sequence[int], origins: Sequence[tuple[float, float]], sizes: list[float]
) -> set[int]:
    """The characters of Chinese or Japanese that is written downwards."""
    runs: list[set[int]] = []
    if text.isascii():
        return set()
    for (a, (x0, y0), size), (b, (x1, y1), _) in pairwise(
        zip(indexes, origins, sizes, strict=True)
    ):
        if abs(x1 - x0) < 0.1 * size and 0.4 * size < y0 - y1 < 1.15 * size:
            if runs and a in runs[-1]:
                runs[-1].add(b)
            elif _UNSPACED.match(text[a]):
                runs.append({a, b})
    return set().union(*(run for run in runs if len(run) > 2))


@cache
def _arabic_ligatures() -> frozenset[str]:
    codes = (*range(0xFC00, 0xFD3E), 0xFDF2, *range(0xFEF5, 0xFEFD))
    return frozenset(unicodedata.normalize("NFKC", chr(code)) for code in codes)


def _ligature_as_it_stands(letters: str) -> str:
    """PDFium turns a ligature's letters round, unless the file gave them as one character."""
    if len(letters) == 1:
        return letters
    known = _arabic_ligatures()
    is_forwards = letters in known and letters[::-1] not in known
    ends_in_mark = is_mark(letters[-1]) and not is_mark(letters[0])
    return letters[::-1] if is_forwards or ends_in_mark else letters


@cache
def is_mark(character: str) -> bool:
    """Whether it is an accent or a vowel sign that takes no room of its own."""
    return unicodedata.category(character) == "Mn"


def _with_marks_attached(glyphs: list[Glyph]) -> list[Glyph]:
    """Make each accent and vowel mark part of the letter that it stands over."""
    kept: list[Glyph] = []
    for number, glyph in enumerate(glyphs):
        is_loose = glyph.text in ACCENTS
        if not is_loose and not (is_mark(glyph.text[0]) and is_mark(glyph.text[-1])):
            kept.append(glyph)
            continue
        middle = (glyph.left + glyph.right) / 2
        is_right = bool(_RIGHT_LETTER.match(glyph.text))
        # Thai and Indic marks are drawn after their letter, even where they lean over the next.
        ahead = glyphs[number + 1 : number + 4] if is_loose or is_right else []
        bases = [
            each
            for each in (*kept[-8 if is_loose else -1 :], *ahead)
            if any(c.isalpha() and c not in ACCENTS for c in each.text) or each.text > "\u0900"
            if abs(each.baseline - glyph.baseline) < glyph.size
        ]
        base = min(bases, key=lambda b: max(b.left - middle, middle - b.right), default=None)
        reach = -0.05 if is_loose else 0.6
        if not base or max(base.left - middle, middle - base.right) > reach * glyph.size:
            kept.append(glyph)
            continue
        if is_right:
            base.text = glyph.text + base.text
        else:
            letter = base.text.replace("\u0131", "i") if is_loose else base.text
            base.text = unicodedata.normalize("NFC", letter + ACCENTS.get(glyph.text, glyph.text))
        if kept and base is kept[-1]:
            base.before_space |= glyph.before_space
            base.before_gap |= glyph.before_gap
    return kept


def _printed_once(glyphs: list[Glyph]) -> list[Glyph]:
    """Drop the copies that make a shadow or bold type."""
    printed: dict[tuple[str, float], list[Glyph]] = defaultdict(list)
    kept = []
    for glyph in glyphs:
        # The letters of "ll" are a whole width apart.
        reach = min(_SHADOW * glyph.size, 0.6 * (glyph.right - glyph.left))
        columns = {(glyph.left - reach) // 8, glyph.left // 8, (glyph.left + reach) // 8}
        for other in (each for column in columns for each in printed[glyph.text, column][-50:]):
            across, down = abs(other.left - glyph.left), abs(other.baseline - glyph.baseline)
            if across <= reach and down < _SHADOW * glyph.size and other.angle == glyph.angle:
                other.is_bold |= across + down > 0.01
                other.before_space |= glyph.before_space
                break
        else:
            printed[glyph.text, glyph.left // 8].append(glyph)
            kept.append(glyph)
    return kept
