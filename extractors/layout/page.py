"""Turns the positioned words of a page into lines, in reading order."""

from collections.abc import Iterable, Sequence

from ..common.hyphens import LINE_END_HYPHEN
from .direction import joined
from .model import Box, Line, Table, Word


def lay_out(
    words: Sequence[Word],
    rules: Sequence[Box] = (),
    figures: Sequence[Box] = (),
    continues: Table | None = None,
) -> list[Line]:
    """The page's lines. Every word is in exactly one of them.

    `words` are in the order in which they were drawn, `rules` are the horizontal and vertical lines
    on the page, `figures` its charts and diagrams, and `continues` the table that ended the page
    before.
    """
    runs: list[list[Word]] = []
    for word in words:
        if runs and abs(runs[-1][-1].bottom - word.bottom) < word.size / 2:
            runs[-1].append(word)
        else:
            runs.append([word])
    lines = []
    for run in runs:
        run.sort(key=lambda word: word.left)
        text = joined([word.text for word in run])
        text = text[:-1] + LINE_END_HYPHEN if text[-1] == "-" and text[-2:-1].isalnum() else text
        box = Box(run[0].left, run[0].top, run[-1].right, run[0].bottom)
        lines.append(Line(text, box, run[0].size, all(word.is_bold for word in run)))
    return lines


def text_of(lines: Iterable[Line]) -> str:
    """The lines as one text, for `rejoin_hyphens` to mend the words that are split between them."""
    return "\n".join(line.text for line in lines).replace(f"{LINE_END_HYPHEN}\n", LINE_END_HYPHEN)
