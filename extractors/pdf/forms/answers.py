"""Puts the answers on a PDF form beside the printed labels that they belong to."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...layout.direction import is_right_to_left
from ...layout.model import Box, Word
from ..annotations import Field
from ..boxes import grown, has_centre, height, middle, overlaps, width
from ..text.word_map import WordMap, on_line_of, part_of

_BLANK = re.compile(r"_{3,}[_/]*|\.{5,}|…{2,}[.…]*")
_NUMBER = re.compile(r"\(?(?:\d+[a-z]?|[a-z])[.)]?")  # of a question, set apart from its words
_MACHINE_WORDS = re.compile(
    r"check ?box|radio ?button|(?:combo|list|text) ?box|drop ?down|(?:text|form) ?field"
    r"|\b(?:text|field|group|button|choice|check|fill|toggle|untitled|undefined|row|yes|on)\b",
    re.IGNORECASE,
)
# In points: how far a label may be from its field.
_MAX_ABOVE, _MAX_BELOW, _MAX_INDENT, _MAX_RIGHT = 16, 7, 12, 30
_MAX_LABEL_WORDS = 6
_LETTER_WIDTH = 0.5  # in ems


class _Labels(NamedTuple):
    """The last word of the printed text next to a field, on each side that has some."""

    beside: Word | None
    above: Word | None
    below: Word | None


def clear_blanks(words: WordMap, fields: list[Field]) -> list[Box]:
    """Remove each run of underscores or dots that has an answer on it. Returns their places."""
    text = " ".join([word.text for word in words.all()])
    if not any(each in text for each in ("___", ".....", "……")):
        return []
    cleared = []
    answered = [each.box for each in fields if each.value]
    for word in [word for word in words.all() if _BLANK.search(word.text)]:
        edges = [0]
        for match in _BLANK.finditer(word.text):
            blank = part_of(word, *match.span())
            place = Box(blank.left, blank.top - word.size / 3, blank.right, blank.bottom)
            typed = [each for each in words.inside(place) if not _BLANK.search(each.text)]
            if typed or any(overlaps(box, grown(blank, -3, -word.size / 3)) for box in answered):
                edges += match.span()
                cleared.append(place)
            for each in typed:
                words.replace(each, on_line_of(word, each.text, each))
        if len(edges) > 1:
            kept = list(pairwise([*edges, len(word.text)]))[::2]
            words.replace(word, *(part_of(word, start, end) for start, end in kept if start < end))
    return cleared


def place_answers(
    words: WordMap, fields: list[Field], typed: list[Field], lines: list[Box]
) -> list[str]:
    """Add the answers to `words`, and return those with no printed label as "name: value".

    `typed` text is an answer only at a label or on one of the `lines`, and a comment elsewhere.
    """
    boxes = [each.box for each in fields + typed]
    labels = {each: _labels(words, each.box, boxes) for each in fields + typed}
    # Between two fields, a label is the lower one's unless the form has captions under its lines.
    captions = sum(bool(b) - bool(a) for beside, a, b in labels.values() if not beside) > 0
    unplaced = []
    additions: list[tuple[Word, Field, bool]] = []
    for each, (beside, above, below) in labels.items():
        printed = "".join(word.text for word in words.inside(each.box))
        if not each.value or printed == "".join(each.value.split()):
            continue
        heading = _column_heading(words, each.box, boxes)
        label = beside or heading or (below if captions and below else above or below)
        label = label or _label_after(words, each.box)
        if label and (each not in typed or _is_answer(words, each.box, label, lines)):
            additions.append((label, each, not (beside or heading) and label in (above, below)))
        else:
            unplaced.append(named(each))
    joined: dict[Word, list[str]] = {}
    for label, each, is_joined in sorted(additions, key=lambda one: one[1].box.left):
        value = " ".join(each.value.split())
        if is_joined:
            joined.setdefault(label, []).append(value)
        else:
            words.add(_value_word(value, each.box, label), label)
    # On a line of its own, an answer could be taken for that of the label next to its own.
    for label, values in joined.items():
        colon = "" if label.text.endswith((":", "?")) else ":"
        words.replace(label, label._replace(text=f"{label.text}{colon} {' '.join(values)}"))
    return unplaced


def named(field: Field) -> str:
    """An answer under its field's name, if that means something to a person."""
    name = _meaningful(field.name)
    if field.is_ticked is None:
        return f"{name}: {field.value}" if name and field.value else field.value
    answer = ": ".join(filter(None, [name, _meaningful(field.value)]))
    return f"☒ {answer}" if field.is_ticked and answer else ""


def _meaningful(name: str) -> str:
    name = re.sub(r"_\d+$", "", name)  # a copy's number
    if " " not in name or name.endswith("]"):  # a path such as form1[0].Page1[0].f1_07[0]
        name = re.sub(r"\[\d+\]", "", name).rpartition(".")[2]
        name = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", re.sub(r"^(?:txt|chk|fld|cb)", "", name))
    rest = _MACHINE_WORDS.sub("", re.sub(r"[\d_]", " ", name))
    is_meaningful = re.search(r"[^\W\d]{3}|[^\x00-\x7f]", rest)
    return " ".join(name.split()).rstrip(":") if is_meaningful else ""


def _labels(words: WordMap, box: Box, fields: list[Box]) -> _Labels:
    others = [each for each in fields if each != box and overlaps(each, grown(box, 1000, 30))]
    above = _label_across(words, box, box.top - _MAX_ABOVE, box.top + height(box) / 3, others)
    below = _label_across(words, box, box.bottom + _MAX_BELOW + 4, box.bottom, others)
    level = words.between(box.top - 1, box.bottom + 1)
    before = [word for word in level if word.right <= box.left + word.size / 2]
    if not before:
        return _Labels(None, above, below)
    # Of the lines that end nearest, a tall field goes with the first and a low one with its own.
    nearest = max(word.right for word in before)
    y = box.top + min(height(box) / 2, 10)
    last = min((w for w in before if w.right > nearest - 40), key=lambda w: abs(middle(w) - y))
    beside = next(word for word in reversed(words.line_of(last)) if word in before)
    gap = Box(beside.right, middle(beside), box.left - 1, middle(beside))
    is_taken = any(overlaps(each, gap) or has_centre(each, beside) for each in others)
    is_one_of_a_row = above and abs(above.bottom - beside.bottom) < 2
    if (above or below) and (is_taken or is_one_of_a_row):
        return _Labels(None, above, below)
    return _Labels(beside, above, below)


def _label_across(
    words: WordMap, box: Box, far: float, near: float, others: list[Box]
) -> Word | None:
    """The end of the text over or under a field, between the heights `far` and `near`."""
    level = words.between(min(far, near), max(far, near))
    across = [w for w in level if box.left - _MAX_INDENT <= w.left < box.right - 2]
    if not across:
        return None
    y = box.top if far < near else box.bottom
    nearest = min(across, key=lambda word: (round(abs(middle(word) - y) / 2), word.left))
    phrase = words.phrase_of(nearest)
    following = [w for w in words.line_of(nearest) if w in across and w.left > phrase[-1].left]
    if following and len(phrase) == 1 and _NUMBER.fullmatch(nearest.text):
        phrase = words.phrase_of(following[0])
    path = Box(nearest.left + 1, min(middle(nearest), y), nearest.left + 1, max(middle(nearest), y))
    if any(overlaps(each, grown(path, 0, -1)) for each in others):
        return None
    # The labels of narrow boxes may run together.
    level_with = (each for each in others if abs(each.top - box.top) < 3 and each.left > box.left)
    end = min((each.left for each in level_with), default=float("inf"))
    own = [word for word in phrase if word.left < end - 3]
    is_shared = phrase[0].left < box.left - _MAX_INDENT or len(own) < len(phrase)
    starts_next = any(abs(word.left - end) < 5 for word in phrase)
    return own[-1] if own and (starts_next or not is_shared) else phrase[-1]


def _column_heading(words: WordMap, box: Box, fields: list[Box]) -> Word | None:
    """The text over a column of fields, which are a table's cells and keep their places."""
    column = sorted(
        (f for f in fields if abs(f.left - box.left) < 3 and abs(f.right - box.right) < 3),
        key=lambda each: each.top,
    )
    runs = [[column[0]]]
    for upper, lower in pairwise(column):
        gap = Box(box.left, upper.bottom - 1, box.right, lower.top + height(lower) / 3)
        if -2 < lower.top - upper.bottom < _MAX_ABOVE and not words.inside(gap):
            runs[-1].append(lower)
        else:
            runs.append([lower])
    run = next(each for each in runs if box in each)
    over = words.inside(Box(box.left, run[0].top - 2 * _MAX_ABOVE, box.right, run[0].top))
    return max(over, key=middle) if len(run) > 1 and over else None


def _label_after(words: WordMap, box: Box) -> Word | None:
    after = [word for word in words.between(box.top, box.bottom) if word.left > box.right - 2]
    if after and (after[0].left < box.right + _MAX_RIGHT or is_right_to_left(after[0].text)):
        return after[0]
    return None


def _is_answer(words: WordMap, box: Box, label: Word, lines: list[Box]) -> bool:
    if len(words.inside(box)) > 1 and not has_centre(box, label):
        return False
    is_on_line = any(overlaps(line, grown(box, -2, 4)) and width(line) > 20 for line in lines)
    phrase = words.phrase_of(label)
    is_label = len(phrase) <= _MAX_LABEL_WORDS and not label.text.endswith(".")
    return is_on_line or is_label or label.text.endswith((":", "?"))


def _value_word(value: str, box: Box, label: Word) -> Word:
    size = label.size
    left = max(box.left + 2, label.right + size / 3 if overlaps(label, box) else 0)
    right = max(left + 1, min(left + _LETTER_WIDTH * size * len(value), box.right - size))
    if box.top - 1 <= middle(label) <= box.bottom + 1:
        return on_line_of(label, value, Box(left, box.top, right, box.bottom))
    top = box.top + min(height(box) - size, size) / 2
    return Word(value, left, top, right, top + size, size)
