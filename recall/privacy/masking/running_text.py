"""Reads laid-out text as running text, without the bars, marks and addresses that the readers add.

A reader writes a wide gap as " | ", and so may part a label from its value or cut up either.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from ...text.link_addresses import ADDRESS, without_addresses
from .rows import Span

_MARKS = ("| ", "~~", "☒ ", "☐ ")
# One character in each box of a form.
_COMB = r"(?<!\S)[^\s|](?: \| [^\s|](?!\S)){3,}"
_ADDED = re.compile(rf"({_COMB})|(?<!\S)[|☒☐] | \|$|~~|{ADDRESS.pattern}", re.MULTILINE)
_CELL = re.compile(rf"{_COMB}|(?!\|(?!\S))\S+(?:[^\S\n]+(?!\|(?!\S))\S+)*")


def without_marks(text: str) -> str:
    """Nearly `RunningText.text`, and much quicker to make."""
    text = without_addresses(text)
    for mark in _MARKS:
        if mark[0] in text:
            text = text.replace(mark, "")
    return text


class RunningText:
    """A text with spaces for its bars, and the way back to the places in the original."""

    def __init__(self, original: str) -> None:
        self._original = original
        self._kept = list(_kept(original))
        self._starts = [0, *accumulate(end - start for start, end in self._kept)]
        self.text = "".join(original[start:end] for start, end in self._kept)

    def cells(self, span: Span) -> Iterator[Span]:
        """Where a span of `text` is in the original, cell by cell, so that the columns stay."""
        start, end = self.place(span[0]), self.place(span[1] - 1) + 1
        return (cell.span() for cell in _CELL.finditer(self._original, start, end))

    def place(self, offset: int) -> int:
        piece = bisect_right(self._starts, offset) - 1
        return self._kept[piece][0] + offset - self._starts[piece]


def _kept(text: str) -> Iterator[Span]:
    done = 0
    for added in _ADDED.finditer(text):
        yield done, added.start()
        if added[1]:
            yield from ((box, box + 1) for box in range(*added.span(), len("x | ")))
        done = added.end()
    yield done, len(text)
