"""Reads the glyphs of a page one by one, for the text whose words PDFium gets wrong."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ...layout.direction import RIGHT_TO_LEFT, UNSPACED, turned_round
from ..frame import Axes, Frame
from .actual_text import Drawn
from .characters import Characters, Edges

INDIC_OR_THAI = "\u0900-\u109f\u1780-\u17ff"  # with Lao, Tibetan, Burmese and Khmer

_SAME_ANGLE = 5  # degrees
_INDIC_OR_THAI = re.compile(f"[{INDIC_OR_THAI}]")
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
_MARGIN = 0.05  # beside the ink of an Arabic or Hebrew glyph, in ems
_LINE_LENGTH = 120  # glyphs
SHADOW = 0.15  # how far a copy can be from its original, in ems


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
        glyphs = _printed_once(_with_marks_attached(glyphs))
        for glyph in glyphs:
            if glyph.before_gap and glyph.text[-1] in "fﬀ":
                glyph.right -= _OVERHANG * glyph.size
        return glyphs

    def as_drawn(self, drawn: list[Drawn]) -> list[Glyph]:
        """All the glyphs, without the spaces and the order that PDFium has guessed."""
        owned = defaultdict(list)
        text = self._characters.text
        for glyph in self._read([n for n, each in enumerate(text) if each not in "\r\n"]):
            # A space that PDFium has made up has no width.
            if not glyph.text.isspace() or glyph.right - glyph.left > 0.05 * glyph.size:
                glyph.before_gap = True
                owned[glyph.owner].append(glyph)
        glyphs: list[Glyph] = []
        for each in drawn:
            own = [glyph for owner in each.owners for glyph in owned[owner]]
            if own and each.text is not None and not each.is_blank:
                glyphs += self._span(own[0], each.text, each.inks)
            elif own:
                glyphs += _from_left_to_right(own)
            elif glyphs and each.is_blank:
                left = _extent(each.inks[0], self._axes(glyphs[-1].angle))[0]
                glyphs.append(replace(glyphs[-1], text=each.text or " ", left=left, right=left))
        return _printed_once(_without_spaces(_with_marks_attached(glyphs)))

    def _read(self, indexes: list[int]) -> list[Glyph]:
        characters, text = self._characters, self._characters.text
        boxes, origins = characters.boxes(indexes), characters.origins(indexes)
        owners = characters.owners(indexes)
        styles = characters.styles(indexes, owners)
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
        margin = _MARGIN * first.size if _RIGHT_LETTER.search(text) else 0
        step = (max(end for _, end in extents) + margin - left) / (len(text) or 1)
        glyphs = []
        for part in re.finditer(r"\S+|\s+", turned_round(text)):
            start, end = (left + step * offset for offset in part.span())
            glyphs.append(replace(first, text=part[0], left=start, right=end))
        return glyphs


def _from_left_to_right(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs of one text object, which PDFium has partly turned round."""
    if any(_INDIC_OR_THAI.match(glyph.text) for glyph in glyphs):
        return glyphs
    for glyph in glyphs:
        if glyph.text[1:] and _RIGHT_LETTER.search(glyph.text):
            glyph.text = _ligature_as_it_stands(glyph.text)
    return sorted(glyphs, key=lambda glyph: glyph.left + glyph.right)


def _without_spaces(glyphs: list[Glyph]) -> list[Glyph]:
    """Note each space on the glyph to its left."""
    kept: list[Glyph] = []
    for glyph, following in zip(glyphs, glyphs[1:] + glyphs[-1:], strict=True):
        if not glyph.text.isspace():
            kept.append(glyph)
        elif kept and following.left - glyph.left > 0.05 * glyph.size:
            last = kept[-1]
            is_beside = last.left < glyph.left < last.right + 0.3 * last.size
            last.before_space |= is_beside and abs(last.baseline - glyph.baseline) < last.size
    return kept


def is_parallel(angle: float, other: float) -> bool:
    return abs((angle - other + 180) % 360 - 180) < _SAME_ANGLE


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
    known = _arabic_ligatures()
    is_forwards = letters in known and letters[::-1] not in known
    ends_in_mark = is_mark(letters[-1]) and not is_mark(letters[0])
    return letters[::-1] if is_forwards or ends_in_mark else letters


@cache
def is_mark(character: str) -> bool:
    """Whether it is an accent, a vowel sign or a joiner, which takes no room of its own."""
    return unicodedata.category(character) == "Mn" or character in "\u200c\u200d"


def _with_marks_attached(glyphs: list[Glyph]) -> list[Glyph]:
    """Make each accent and vowel mark part of the letter that it stands over."""
    kept: list[Glyph] = []
    for number, glyph in enumerate(glyphs):
        text = glyph.text
        if text in ACCENTS:
            # TeX draws an accent first, and some programs add them all at the end of the line.
            near = glyphs[number + 1 : number + 4] + kept[-_LINE_LENGTH:]
            base = _letter_under(glyph, near, -0.05)
        elif not (is_mark(text[0]) and is_mark(text[-1])) or text in "\u200c\u200d":
            base = None
        else:
            # Thai and Indic marks are drawn after their letter, even where they lean over the next.
            ahead = glyphs[number + 1 : number + 4] if _RIGHT_LETTER.match(text) else []
            base = _letter_under(glyph, kept[-1:] + ahead, 0.6)
        if base is None:
            kept.append(glyph)
            continue
        if _RIGHT_LETTER.match(text):
            base.text = text + base.text
        elif _INDIC_OR_THAI.match(text):
            base.text, base.right = base.text + text, max(base.right, glyph.right)
        else:
            letter = base.text.replace("\u0131", "i")
            base.text = unicodedata.normalize("NFC", letter + ACCENTS.get(text, text))
        if kept and base is kept[-1]:
            base.before_space |= glyph.before_space
            base.before_gap |= glyph.before_gap
    return kept


def _letter_under(mark: Glyph, near: list[Glyph], reach: float) -> Glyph | None:
    """The letter nearest to the mark, if it is within `reach` ems."""
    middle = (mark.left + mark.right) / 2
    distances = [
        (max(each.left - middle, middle - each.right), number)
        for number, each in enumerate(near)
        if abs(each.baseline - mark.baseline) < 0.8 * mark.size
        and any(unicodedata.category(c) in ("Ll", "Lu", "Lo", "Mc") for c in each.text)
    ]
    distance, number = min(distances, default=(math.inf, 0))
    return near[number] if distance <= reach * mark.size else None


def _printed_once(glyphs: list[Glyph]) -> list[Glyph]:
    """Drop the copies that make a shadow or bold type."""
    originals = [None, *_originals(glyphs), None]
    kept: list[Glyph] = []
    for number, glyph in enumerate(glyphs):
        before, original, after = originals[number : number + 3]
        # Where two different texts lie over each other, a letter may coincide by chance.
        neighbours = glyphs[max(number - 1, 0) : number + 2] if original else []
        is_alone = sum(each.owner == glyph.owner for each in neighbours) == 1
        if original and (before or after or is_alone or original is kept[-1]):
            original.is_bold |= (original.left, original.baseline) != (glyph.left, glyph.baseline)
        else:
            kept.append(glyph)
    return kept


def _originals(glyphs: list[Glyph]) -> Iterator[Glyph | None]:
    """For each glyph, the same one that was drawn in its place before, if there is one."""
    printed: dict[tuple[str, float, float], list[Glyph]] = {}
    for glyph in glyphs:
        text, x, y, down = glyph.text, glyph.left, glyph.baseline, SHADOW * glyph.size
        across = min(down, 0.6 * (glyph.right - x))  # the letters of "ll" are a whole width apart
        side = 4 * glyph.size
        for other in printed.get((text, x // side, y // side), ()):
            is_near = abs(other.left - x) <= across and abs(other.baseline - y) < down
            if is_near and other.angle == glyph.angle:
                yield other
                break
        else:
            yield None
            for column in {(x - across) // side, (x + across) // side}:
                for row in {(y - down) // side, (y + down) // side}:
                    printed.setdefault((text, column, row), []).append(glyph)
