"""Turns the positioned words of a page into lines, in reading order."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ..common.hyphens import LINE_END_HYPHEN
from .direction import is_right_to_left, joined
from .flow import read_region, resumable, running_text
from .model import Box, Line, Table, Word
from .phrases import Joiner, Phrase, Phraser, box_around, rows_of
from .reading_order import regions
from .ruled_tables import ruled_table
from .rules import Rules
from .runs import share_line

_TYPED_RULE = re.compile(r"[-=─━═]{8,}")


def lay_out(
    words: Sequence[Word],
    rules: Sequence[Box] = (),
    figures: Sequence[Box] = (),
    continues: Table | None = None,
) -> list[Line]:
    """The page's lines. Every word is in one of them, except leader dots and typed rules.

    `words` are in the order in which they were drawn, `rules` are the horizontal and vertical lines
    on the page, `figures` its charts and diagrams, and `continues` the table that ended the page
    before.
    """
    if not words:
        return []
    if not is_right_to_left(" ".join([word.text for word in words])):
        return _lines(words, rules, figures, continues, joined)
    # In a mirror, such a page is laid out like any other.
    lines = _lines(
        [word._replace(left=-word.right, right=-word.left) for word in words],
        [*map(_mirrored, rules)],
        [*map(_mirrored, figures)],
        continues,
        lambda texts: joined(texts[::-1]),
    )
    for line in lines:
        line.box = _mirrored(line.box)
    return lines


def text_of(lines: Iterable[Line]) -> str:
    """The lines as one text, for `rejoin_hyphens` to mend the words that are split between them."""
    return "\n".join(line.text for line in lines).replace(f"{LINE_END_HYPHEN}\n", LINE_END_HYPHEN)


def _mirrored(box: Box) -> Box:
    return Box(-box.right, box.top, -box.left, box.bottom)


def _lines(
    words: Sequence[Word],
    drawn: Sequence[Box],
    figures: Sequence[Box],
    continues: Table | None,
    join: Joiner,
) -> list[Line]:
    size = median(word.size for word in words[:: len(words) // 50 + 1])
    if typed := {
        word for word in words if word.text[0] in "-=─━═" and _TYPED_RULE.fullmatch(word.text)
    }:
        words = [word for word in words if word not in typed]
        drawn = [*drawn, *(Box(w.left, w.top, w.right, w.bottom) for w in typed)]
    rules = Rules.of(drawn, size)
    phraser = Phraser(words, rules, join)
    phrases = phraser.phrases([word for word in words if not word.is_sideways])
    sideways = [phraser.phrase([word], len(phrases)) for word in words if word.is_sideways]
    for box in figures:
        if inside := _within(phrases, box):
            # A legend or an axis over a chart's values is no row of headings.
            rows = [phraser.mended(row) for region in regions(inside) for row in region]
            phrases = _replaced(phrases, inside, running_text(rows), box)
    for grid in sorted(rules.grids(), key=lambda grid: grid.box.bottom - grid.box.top):
        box = grid.box
        inside, turned = _within(phrases, box), _within(sideways, box)
        if not inside or any(phrase.lines for phrase in inside):
            continue
        above = running_text(rows_of(each for each in phrases if each.bottom < box.top))
        cells = inside + [_levelled(phrase) for phrase in turned]
        previous = resumable(above, continues, rows_of(inside)) if continues else None
        if _is_whole(inside, phrases, box) and (
            table := ruled_table(cells, grid, phraser, previous)
        ):
            phrases = _replaced(phrases, inside, table, box)
            sideways = [phrase for phrase in sideways if phrase not in turned]
    lines = _flow(phrases, phraser, continues) if phrases else []
    _mark_split_words(lines)
    return lines + [Line(each.text, box_around([each]), each.size) for each in sideways]


def _flow(phrases: list[Phrase], phraser: Phraser, continues: Table | None) -> list[Line]:
    lines: list[Line] = []
    for rows in regions(phrases):
        read_region(rows, phraser, lines, continues)
    return lines


def _within(phrases: list[Phrase], box: Box) -> list[Phrase]:
    return [
        p for p in phrases if box.top < p.middle < box.bottom and box.left < p.centre < box.right
    ]


def _is_whole(inside: list[Phrase], phrases: list[Phrase], box: Box) -> bool:
    """Whether a grid holds all of its table, with no headings above it or labels beside it."""
    size, own = inside[0].size, set(inside)
    above = _within(phrases, box._replace(top=box.top - 1.5 * size, bottom=box.top))
    beside = sum(
        (a in own) != (b in own) and share_line(a, b) for a, b in pairwise(phrases) if b.words
    )
    has_headings = any(
        len(row) > 2 or (len(row) == 2 and row[1].is_figure) for row in rows_of(above)
    )
    return not has_headings and beside < max(2, len(rows_of(inside)) / 2)


def _levelled(phrase: Phrase) -> Phrase:
    """A heading that is set on its side, as one line in the middle of its cell."""
    top = phrase.middle - phrase.size / 2
    return replace(phrase, top=top, bottom=top + phrase.size)


def _replaced(
    phrases: list[Phrase], taken: list[Phrase], lines: list[Line], box: Box
) -> list[Phrase]:
    """The phrases, with one for the finished lines in place of those that went into them."""
    gone = set(taken)
    block = Phrase([], "", *box, taken[0].size, taken[0].order, lines=lines)
    return [*(phrase for phrase in phrases if phrase not in gone), block]


def _mark_split_words(lines: list[Line]) -> None:
    for line, after in pairwise(lines):
        is_split = (
            line.text.endswith("-") and line.text[-2:-1].isalnum() and after.text[0].isalnum()
        )
        if is_split and not (line.table or after.table or " | " in line.text):
            line.text = line.text[:-1] + LINE_END_HYPHEN
