"""Groups words into runs: those that were drawn one after another along one baseline."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from .cell_kinds import is_figure
from .model import Word

_CURRENCY = frozenset(("$", "€", "£", "¥", "₹", "₩", "₽", "₪", "US$", "A$", "C$", "R$"))
_USUALLY_AFTER = frozenset("€₽₪")
_LEADER = re.compile(r"[.·]{5,}|…{2,}|(?<![.·])(?:[.·] ){4,}")
_DOTS = ".·…"


class Placed(Protocol):
    """Text at a height on the page."""

    @property
    def top(self) -> float: ...
    @property
    def bottom(self) -> float: ...
    @property
    def size(self) -> float: ...


def share_line(a: Placed, b: Placed) -> bool:
    """Whether the two are on one line. A superscript is on its line, and a drop capital is not."""
    smaller, larger = sorted((a.size, b.size))
    overlap = min(a.bottom, b.bottom) - max(a.top, b.top)
    needed = 0.4 if smaller < 0.85 * larger else 0.62
    return overlap > needed * smaller and larger < 2.6 * smaller


def runs_of(words: Sequence[Word]) -> Iterator[list[Word]]:
    """The runs of words that are in the order of drawing. Each is sorted from the left."""
    run: list[Word] = []
    for word in words:
        if run and word.bottom != run[-1].bottom and not share_line(run[-1], word):
            yield _tidied(run)
            run = []
        run.append(word)
    if run:
        yield _tidied(run)


def _tidied(run: list[Word]) -> list[Word]:
    run.sort(key=lambda word: word.left)
    texts = [word.text for word in run]
    if not _CURRENCY.isdisjoint(texts):
        run = _with_currencies_attached(run)
    line = " ".join(texts)
    if line.count(".") + line.count("·") + 3 * line.count("…") > 3 and _LEADER.search(line):
        run = [part for word in run for part in _without_leader(word)] or run
    return run


def _with_currencies_attached(run: list[Word]) -> list[Word]:
    """Accounts set a currency sign at the left of its cell, nearer to the amount before it."""
    last = max(index for index, word in enumerate(run) if word.text in _CURRENCY)
    has_amount_after = last + 1 < len(run) and is_figure(run[last + 1].text)
    before, sign = run[last - 1], run[last]
    has_amount_before = last and is_figure(before.text) and sign.left - before.right < sign.size
    if has_amount_before and (not has_amount_after or sign.text in _USUALLY_AFTER):
        return run
    attached = run[:1]
    for word in run[1:]:
        sign = attached[-1]
        if sign.text in _CURRENCY and (is_figure(word.text) or word.text == "("):
            attached[-1] = word._replace(text=f"{sign.text} {word.text}", left=sign.left)
        else:
            attached.append(word)
    return attached


def _without_leader(word: Word) -> Iterator[Word]:
    """What is left of a word without the dots that lead the eye across to a figure."""
    if not word.text.strip(_DOTS) and word.text not in ("..", "..."):  # these mean "no data"
        return
    before, *rest = _LEADER.split(word.text)
    if not rest:
        yield word
        return
    half = (word.right - word.left) / 2
    if before:
        yield word._replace(text=before, right=word.left + min(len(before) * word.size / 2, half))
    if after := " ".join(filter(None, rest)):
        yield word._replace(text=after, left=word.right - min(len(after) * word.size / 2, half))
