"""Gives the words of a PDF page the ticks and answers of its form."""

from collections.abc import Callable

from ...layout.model import Box
from ..annotations import Annotations
from ..boxes import contains, grown, has_centre
from ..drawing.graphics import Shape
from ..text.word_map import WordMap
from .answers import clear_blanks, named, place_answers
from .box_glyphs import Glyph
from .drawn_boxes import Look, small_boxes
from .ticks import drawn_ticks, glyph_ticks, is_mark, pen_strokes, place_ticks

# No form has more on a page. Comparing them with each other would take too long.
_MAX_ITEMS = 1000


def fill_in(
    words: WordMap,
    annotations: Annotations,
    glyphs: list[Glyph],
    shapes: list[Shape],
    rules: list[Box],
    look_at: Callable[[list[Box]], list[Look]],
) -> tuple[list[Box], list[str]]:
    """Edits `words`. Returns the rules without check boxes, and the answers that have no place."""
    fields, typed = annotations.fields, annotations.typed
    if len(fields) + len(typed) + len(glyphs) + len(annotations.marks) > _MAX_ITEMS:
        return rules, [named(each) for each in fields + typed]
    marks = annotations.marks + [each.box for each in typed if is_mark(each.value)]
    marks += pen_strokes(shapes)[:_MAX_ITEMS]
    marks += (glyph.box for glyph in glyphs if glyph.meaning == "mark")
    ticks = glyph_ticks(words, glyphs, marks)
    ticks += drawn_ticks(words, small_boxes(shapes, rules), marks, look_at)
    buttons = [each for each in fields if each.is_ticked is not None]
    texts = [each for each in fields if each.is_ticked is None]
    boxes = [grown(tick.box, 2, 2) for tick in ticks] + [grown(b.box, 2, 2) for b in buttons]
    if boxes:
        rules = [rule for rule in rules if not any(contains(box, rule) for box in boxes)]
        typed = [
            t for t in typed if not (is_mark(t.value) and any(has_centre(b, t.box) for b in boxes))
        ]
    blanks = clear_blanks(words, texts + typed)
    unplaced = place_answers(words, texts, typed, rules + blanks)
    unplaced += map(named, place_ticks(words, ticks, buttons))
    return rules, unplaced
