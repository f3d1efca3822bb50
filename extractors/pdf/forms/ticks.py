"""Writes a PDF page's check boxes, of whatever make, as ☒ and ☐ before their labels."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...layout.direction import is_right_to_left
from ...layout.model import Box, Word
from ..annotations import Field
from ..boxes import grown, has_centre, height, middle, overlaps, width
from ..drawing.graphics import Shape
from ..text.word_map import WordMap, on_line_of, part_of, phrases
from .box_glyphs import Glyph
from .drawn_boxes import MAX_SIDE, DrawnBox, Look

TICKED, EMPTY = "☒", "☐"
_MARK = re.compile("[xX×✓✔✕✖✗✘√•●]")
_MAX_LABEL_WORDS = 6
_MAX_STROKE_POINTS = 8
# In ems.
_MAX_LABEL_GAP, _MIN_BOX = 3, 0.6


class Tick(NamedTuple):
    """A check box or a radio button."""

    box: Box
    is_ticked: bool


def is_mark(text: str) -> bool:
    return bool(_MARK.fullmatch(text))


def pen_strokes(shapes: list[Shape]) -> list[Box]:
    """The small slanting lines, of which ticks and crosses are made."""
    return [
        box
        for kind, box, fill, _, _, points, _ in shapes
        if kind == "polygon"
        and fill is None
        and points <= _MAX_STROKE_POINTS
        and width(box) < 2 * MAX_SIDE
    ]


def glyph_ticks(words: WordMap, glyphs: list[Glyph], marks: list[Box]) -> list[Tick]:
    """Take the boxes that are characters out of `words`. Squares that are bullets stay."""
    found = [
        (glyph, glyph.meaning == "ticked" or _is_marked(words, glyph, marks))
        for glyph in glyphs
        if glyph.meaning != "mark"
    ]
    is_form = any(is_ticked for _, is_ticked in found)
    ticks = [
        (glyph, is_ticked)
        for glyph, is_ticked in found
        if is_form or glyph.meaning == "empty" or _follows_a_word(words, glyph.box)
    ]
    # The first of "☐ Yes ☐ No" follows nothing.
    rows = {round(glyph.box.bottom) for glyph, _ in ticks}
    ticks += (each for each in found if each not in ticks and round(each[0].box.bottom) in rows)
    for glyph, _ in ticks:
        _take_out(words, glyph)
    return [Tick(glyph.box, is_ticked) for glyph, is_ticked in ticks]


def drawn_ticks(
    words: WordMap,
    boxes: list[DrawnBox],
    marks: list[Box],
    look_at: Callable[[list[Box]], list[Look]],
) -> Iterator[Tick]:
    """Bullets, icons and legends are shaped like boxes, but have no empty box of their size."""
    boxes = [each for each in boxes if _may_be_check_box(words, each.box)]
    if not any(each.is_outlined or _has_mark(each.box, marks) for each in boxes):
        return
    seen = [
        (each, _corrected(look, each))
        for each, look in zip(boxes, look_at([each.box for each in boxes]), strict=True)
    ]
    for each, look in seen:
        peers = {
            other_look
            for other, other_look in seen
            if other.is_round == each.is_round and abs(width(other.box) - width(each.box)) < 1.5
        }
        has_mark = _has_mark(each.box, marks) or any(
            is_mark(w.text) for w in words.inside(each.box)
        )
        if has_mark and (not each.is_round or "empty" in peers):
            yield Tick(each.box, True)
        elif "other" in peers or "empty" not in peers:  # "other" is a legend's colour
            continue
        elif not each.is_round or len(peers) > 1:
            yield Tick(each.box, look != "empty")


def _corrected(look: Look, box: DrawnBox) -> Look:
    if box.has_dot and look != "empty":
        return "marked"
    return "other" if look == "solid" and box.is_coloured else look


def place_ticks(words: WordMap, ticks: list[Tick], fields: list[Field]) -> list[Field]:
    """Add the boxes to `words`, and return the `fields` among them that have no printed label."""
    placed: list[Word] = []
    unlabelled = []
    # A field lies over the box that is printed for it.
    printed = [t for t in ticks if not any(has_centre(grown(f.box, 1, 1), t.box) for f in fields)]
    boxes: list[Field | Tick] = [*fields, *printed]
    for each in boxes:
        for word in words.inside(each.box):
            if len(word.text) == 1 and word not in placed:
                words.replace(word)
        text = TICKED if each.is_ticked else EMPTY
        if neighbour := _neighbour(words, each.box):
            placed.append(on_line_of(neighbour, text, each.box))
        elif isinstance(each, Field):
            unlabelled.append(each)
            continue
        else:
            placed.append(Word(text, *each.box, height(each.box)))
        words.add(placed[-1], neighbour)
    for word in {round(word.bottom): word for word in placed}.values():
        line = words.line_of(word)
        if [each.text for each in line[1:2]] == ["No"]:  # "Yes" may end the line before
            above = words.between(word.top - 1.2 * word.size, word.top)
            line = [each for each in above[-1:] if each.text == "Yes"] + line
        _put_before_labels(words, line)
    return unlabelled


def _put_before_labels(words: WordMap, line: list[Word]) -> None:
    """Turn "Yes ☐ No ☒" into "☐ Yes ☒ No", since the first reads as if No were not ticked."""
    at = [n for n, word in enumerate(line) if word.text in (TICKED, EMPTY)]
    labels = [line[start + 1 : end] for start, end in pairwise([-1, *at])]
    if not at or not all(labels) or is_right_to_left(labels[0][-1].text):
        return
    labels = [_last_clause(phrases(label)[-1]) for label in labels]
    if labels[0] and labels[0][-1].text.casefold() == "yes":
        labels[0] = labels[0][-1:]  # the question may lack its question mark
    elif _is_followed_by_label(line, at[-1]):
        return
    if not all(0 < len(label) <= _MAX_LABEL_WORDS for label in labels):
        return
    for index, label in zip(at, labels, strict=True):
        words.replace(line[index])
        words.replace(label[0], label[0]._replace(text=f"{line[index].text} {label[0].text}"))


def _is_followed_by_label(line: list[Word], index: int) -> bool:
    if index + 1 == len(line):
        return False
    before, box, after = line[index - 1 : index + 2]
    gap = after.left - box.right
    is_short = len(phrases(line[index + 1 :])[0]) < 3
    return gap < box.size or (
        gap < 5 * box.size and (is_short or gap < 2 * (box.left - before.right))
    )


def _last_clause(phrase: list[Word]) -> list[Word]:
    ends = [n for n, word in enumerate(phrase[:-1]) if word.text.endswith((".", ":", "?"))]
    clause = phrase[ends[-1] + 1 :] if ends else phrase
    return [] if clause[-1].text.endswith((".", "?")) and len(clause) > 1 else clause


def _neighbour(words: WordMap, box: Box) -> Word | None:
    """The nearest word that is level with the box."""
    level = [w for w in words.between(box.top - 3, box.bottom + 3) if not has_centre(box, w)]

    def distance(word: Word) -> float:
        return max(word.left - box.right, box.left - word.right) + 4 * abs(
            middle(word) - middle(box)
        )

    return min(level, key=distance, default=None)


def _may_be_check_box(words: WordMap, box: Box) -> bool:
    neighbour = _neighbour(words, box)
    if not neighbour or width(box) < _MIN_BOX * neighbour.size:
        return False
    inner = grown(box, -2, 0)
    return all(is_mark(w.text) for w in words.between(box.top, box.bottom) if overlaps(w, inner))


def _follows_a_word(words: WordMap, box: Box) -> bool:
    """A bullet begins its line, or its column's."""
    before = [w for w in words.between(box.top - 2, box.bottom + 2) if w.right <= box.left + 1]
    if not before:
        return False
    last = before[-1]
    is_near = box.left - last.right < _MAX_LABEL_GAP * last.size
    return last.text.endswith(("?", ":")) or (is_near and len(words.phrase_of(last)) < 4)


def _is_marked(words: WordMap, glyph: Glyph, marks: list[Box]) -> bool:
    typed = (word.text for word in words.inside(glyph.box))
    return _has_mark(glyph.box, marks) or any(map(is_mark, typed))


def _has_mark(box: Box, marks: list[Box]) -> bool:
    near = grown(box, 1, 2)
    return any(
        has_centre(near, mark) and max(width(mark), height(mark)) < 4 * width(box) for mark in marks
    )


def _take_out(words: WordMap, glyph: Glyph) -> None:
    box = glyph.box
    for word in words.between(box.top - 4, box.bottom + 4):
        if has_centre(grown(word, 1, 2), box) and (at := word.text.find(glyph.character)) >= 0:
            before, after = part_of(word, 0, at), part_of(word, at + 1, len(word.text))
            parts = before._replace(right=box.left), after._replace(left=box.right)
            words.replace(word, *(part for part in parts if part.text))
