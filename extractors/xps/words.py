"""Turns the glyph runs of an XPS page into words with their places."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..common.numerals import mark_exponent
from ..common.transforms import Matrix
from ..layout.direction import RIGHT_TO_LEFT, turned_round
from ..layout.model import Box, Word
from .fonts import Font
from .markup import Drawn, Node

# "(characters:glyphs)glyph,advance,offset,offset", in which every part may be left out.
_INDEX = re.compile(r"\s*(?:\((\d+)(?::(\d+))?\))?\s*(\d*)\s*(?:,([^,]*))?(?:,([^,]*))?")
_RIGHT_LETTER = re.compile(f"[{RIGHT_TO_LEFT}]")
# In ems.
_ASCENT, _DESCENT, _WORD_GAP, _SAME_LINE = 0.8, 0.2, 0.17, 0.2
_USUAL_WIDTH, _WIDEST, _LETTER_SPACING = 0.5, 1.0, 0.22
_SCRIPT_SIZE, _RAISED = 0.85, 0.55  # of a superscript or subscript
_SLANT = 0.1  # in radians


class Run(NamedTuple):
    """A Glyphs element, placed on the upright page."""

    node: Node
    matrix: Matrix
    font: Font


def direction(glyphs: Drawn | Run) -> float:
    return math.atan2(glyphs.matrix.b, glyphs.matrix.a)


def words_of(runs: Iterable[Run]) -> list[Word]:
    """A word may be drawn in several runs, and one run may cross the columns of a table."""
    words: list[list[Word]] = []
    last = None
    seen: set[tuple[str, int, int]] = set()
    for piece in (piece for run in runs for piece in pieces_of(run)):
        # Bold type and shadows can be the same text, drawn again close by.
        near = [
            (piece.text, round(piece.left) + across, round(piece.top) + down)
            for across in (0, -1, 1)
            for down in (0, -1, 1)
        ]
        if piece.text.isspace():
            last = None
        elif piece.right - piece.left < 2 or seen.isdisjoint(near):
            seen.add(near[0])
            if last and _touches(last, piece):
                words[-1].append(piece)
            else:
                words.append([piece])
            last = piece
    return [*map(_joined, words)]


def pieces_of(run: Run) -> Iterator[Word]:
    """The run's clusters of glyphs. A run that is not level is one piece."""
    node, matrix, font = run
    em, x, y = (float(node.get(name)) for name in ("FontRenderingEmSize", "OriginX", "OriginY"))
    size = em * abs(matrix.area) / (math.hypot(matrix.a, matrix.b) or 1)
    if not 0 < size < math.inf:
        return
    is_bold = font.is_bold or "Bold" in node.get("StyleSimulations")
    step = -em if int(node.get("BidiLevel") or 0) % 2 else em
    clusters = list(_clusters(node, font))
    is_sideways = abs(direction(run)) > _SLANT
    if is_sideways and clusters:
        clusters = [("".join(c[0] for c in clusters).strip(), 0, max(c[2] for c in clusters))]
    for text, start, end in clusters:
        own = Box(x + start * step, y - _ASCENT * em, x + end * step, y + _DESCENT * em)
        if text:
            yield Word(text, *matrix.box(own), size, is_bold, is_sideways)


def _clusters(node: Node, font: Font) -> Iterator[tuple[str, float, float]]:
    """The text of each, with where it starts and ends along the run, in ems."""
    units = node.get("UnicodeString").removeprefix("{}").encode("utf-16-le")
    entries = [_INDEX.match(each) for each in node.get("Indices").split(";")]
    indexes = [entry.groups("") for entry in entries if entry] if node.get("Indices") else []
    at, used, pen = 0, 0, 0.0
    while at < len(units) or used < len(indexes):
        characters, glyphs = indexes[used][:2] if used < len(indexes) else ("", "")
        is_pair = not characters and 0xD8 <= sum(units[at + 1 : at + 2]) <= 0xDB
        end, count = at + 2 * (int(characters or 1 + is_pair) or 1), int(glyphs or 1) or 1
        text = units[at:end].decode("utf-16-le", "ignore")
        start, right = math.inf, -math.inf
        for _, _, index, advance, offset in indexes[used : used + count] or [("",) * 5]:
            glyph = int(index) if index else font.glyphs.get(text[:1])
            if not units:
                text += font.characters.get(glyph or 0, "\ufffd")
            width = font.width(glyph)
            if width is None:
                width = _WIDEST if advance.strip() else _USUAL_WIDTH
            step = float(advance) / 100 if advance.strip() else width
            left = pen + float(offset.strip() or 0) / 100
            start = min(start, left)
            # An advance may hold a tab's worth of space, or only spread the letters out.
            right = max(right, left + (width if step > width + _LETTER_SPACING else step))
            pen += step
        yield text, start, max(start, right)
        at, used = end, used + count


def _touches(last: Word, piece: Word) -> bool:
    gap = max(last.left, piece.left) - min(last.right, piece.right)
    smaller, larger = sorted((last.size, piece.size))
    reach = _RAISED if smaller < _SCRIPT_SIZE * larger else _SAME_LINE
    return (
        not (last.is_sideways or piece.is_sideways)
        and gap < _WORD_GAP * piece.size
        and abs(last.bottom - piece.bottom) < reach * larger
    )


def _joined(pieces: list[Word]) -> Word:
    text = pieces[0].text
    for last, piece in pairwise(pieces):
        is_raised = piece.size < last.size and last.bottom - piece.bottom > _SAME_LINE * last.size
        text += mark_exponent(text, piece.text) if is_raised else piece.text
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    # Some programs draw Arabic and Hebrew from the left, last letter first.
    if _RIGHT_LETTER.search(text) and pieces[0].left < pieces[-1].left:
        text = turned_round("".join(piece.text[::-1] for piece in pieces))
    return max(pieces, key=lambda piece: piece.size)._replace(text=text, left=left, right=right)
