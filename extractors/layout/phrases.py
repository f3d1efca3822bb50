"""Groups words into phrases, the stretches of a line between wide gaps, and phrases into rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from statistics import median

from .cell_kinds import is_figure, is_period
from .model import Box, Line, Word
from .rules import Rules
from .runs import runs_of, share_line

# Gaps, as multiples of the type size.
_USUAL_SPACE, _WIDE_GAP, _MAX_STRETCHED_SPACE = 0.28, 0.75, 2.5
CELL_GAP = 1.8  # wider than nearly all the spaces of justified text
_BULLETS = frozenset("•◦▪▫■□●○‣⁃∙·➢➤►▶✓✔❖◆♦§")
_BOXES = frozenset("☒☐")
_SUFFIXES = frozenset((")", "%", ")%", "%)", "pts", "bps"))
_ENUMERATOR = re.compile(
    r"\(?(\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\d+(\.\d+)+(\.|\(\w+\))?[*+†]*|\[\d+\]|[-–—*o]"
)
_MARK = re.compile(r"\(\d\)")

# Gives the text of a line from its words, which come in the order of the page's x axis.
Joiner = Callable[[Sequence[str]], str]


@dataclass(eq=False, slots=True)
class Phrase:
    """Words side by side with no wide gap: a line of one column, or of one cell.

    A table or a figure that has been laid out already takes part in the page as a phrase that has
    `lines` in place of words.
    """

    words: list[Word]
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    order: int  # its place in the order of drawing
    is_figure: bool = False
    lines: list[Line] = field(default_factory=list)

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def length(self) -> int:
        """How many words it has."""
        return self.text.count(" ") + 1

    @property
    def single_words(self) -> list[Word]:
        return [part for word in self.words for part in word.split()]

    @property
    def is_bold(self) -> bool:
        return all(word.is_bold for word in self.words)

    @property
    def is_value(self) -> bool:
        """Whether it is a figure that is no year or note's mark, which a heading may have."""
        return self.is_figure and not is_period(self.text) and not _MARK.fullmatch(self.text)

    def overlaps(self, other: "Phrase") -> bool:
        """Whether one is above the other, at least in part."""
        return self.left < other.right and other.left < self.right

    def lines_up_with(self, other: "Phrase") -> bool:
        """Whether their left edges, their right edges or their centres are one above the other."""
        offsets = self.left - other.left, self.right - other.right, self.centre - other.centre
        return min(map(abs, offsets)) < 0.6 * self.size


Row = list[Phrase]  # on one baseline, from the left


class Phraser:
    """Makes the phrases of one page, by the width of that page's spaces."""

    def __init__(self, words: Sequence[Word], rules: Rules, join: Joiner) -> None:
        self.rules, self._join = rules, join
        gaps = [
            gap
            for a, b in pairwise(words[:400])
            if a.text[-1].isalpha() and 0.1 < (gap := (b.left - a.right) / a.size) < 0.7
        ]
        self.space = median(gaps) if gaps else _USUAL_SPACE
        self._wide_gap = max(_WIDE_GAP, 1.35 * self.space)

    def phrase(self, words: list[Word], order: int) -> Phrase:
        main, text = words[0], words[0].text
        if len(words) > 1:  # the first may be a raised mark
            main = words[1] if len(text) < 4 and words[1].size > main.size else main
            text = self._join([word.text for word in words])
        elif not text.isascii():
            text = self._join([text])
        left, right = words[0].left, words[-1].right
        return Phrase(
            words, text, left, main.top, right, main.bottom, main.size, order, is_figure(text)
        )

    def phrases(self, words: Sequence[Word]) -> list[Phrase]:
        """The phrases of words that are in the order of drawing."""
        found: list[Phrase] = []
        for run in runs_of(words):
            for part in self._split(run) if len(run) > 1 else [run]:
                found.append(self.phrase(part, len(found)))
        return found

    def mended(self, row: Row) -> Row:
        """The row with the pieces of each phrase joined, though they were drawn apart."""
        if len(row) == 1:
            return row
        mended = row[:1]
        for phrase in row[1:]:
            last = mended[-1]
            if last.words and phrase.words and self._belong_together(last, phrase):
                mended[-1] = self.merged(last, phrase)
            else:
                mended.append(phrase)
        if len(mended) > 1 and _ENUMERATOR.fullmatch(mended[0].text) and _is_sentence(mended[1:]):
            return [reduce(self.merged, mended)]
        return mended

    def merged(self, first: Phrase, second: Phrase) -> Phrase:
        words = first.words + second.words
        is_over = any(word.left < second.centre < word.right for word in first.words)
        if second.right < first.right and not is_over:  # it fills a gap in the other
            words.sort(key=lambda word: word.left)
        return self.phrase(words, min(first.order, second.order))

    def _belong_together(self, a: Phrase, b: Phrase) -> bool:
        if b.left < a.right - a.size / 2:
            return b.right < a.right  # the end of one cell may run under the next
        return not self._are_apart(a.words[-1], b.words[0])

    def _split(self, run: list[Word]) -> Iterator[list[Word]]:
        start, has_walls = 0, bool(self.rules.vertical)
        narrow = 1.3 * self.space
        for index in range(1, len(run)):
            a, b = run[index - 1], run[index]
            gap = b.left - a.right
            is_space = -a.size / 2 < gap < narrow * a.size and " " not in b.text
            if is_space and not (has_walls and self._has_wall(a, b)):
                continue
            if self._are_apart(a, b) and not self._is_stretched_space(run, index):
                yield run[start:index]
                start = index
        yield run[start:]

    def _are_apart(self, a: Word, b: Word) -> bool:
        gap = (b.left - a.right) / max(a.size, b.size)
        is_suffix = b.text in _SUFFIXES and gap < (2.5 if is_figure(a.text) else _WIDE_GAP)
        if is_suffix or (a.text in _BULLETS and gap < 4):
            return False
        if a.text in _BOXES and b.text not in _BOXES:
            return gap > 2 or is_figure(b.text) or self._has_wall(a, b)
        if gap > self._wide_gap or gap < -0.5 or self._has_wall(a, b):
            return True
        is_apart = gap > 1.6 * self.space or " " in b.text  # an amount with its currency sign
        are_figures = (is_figure(a.text) or a.text in _SUFFIXES) and is_figure(b.text)
        return is_apart and (are_figures or b.text in _BOXES)

    def _has_wall(self, a: Word, b: Word) -> bool:
        # A stray line may run through a sentence.
        is_sentence = b.left - a.right < 0.6 * a.size and a.text.isalpha() and b.text[0].islower()
        return not is_sentence and self.rules.has_wall(a.right, b.left, (a.top + a.bottom) / 2)

    def _is_stretched_space(self, run: list[Word], index: int) -> bool:
        """Whether the gap is as wide as the one beside it, as those of a justified line are."""
        a, b = run[index - 1], run[index]
        gap = b.left - a.right
        if not 0 < gap < _MAX_STRETCHED_SPACE * a.size or len(run) < 3:
            return False
        near = run[max(index - 2, 0) : index + 2]
        if (
            not any(word.text.islower() for word in near)
            or sum(is_figure(w.text) for w in near) > 1
        ):
            return False
        gaps = [right.left - left.right for left, right in pairwise(near)]
        is_even = sum(abs(other - gap) < 0.06 * gap for other in gaps) > 1
        return is_even and not self._has_wall(a, b)


def box_around(phrases: Sequence[Phrase]) -> Box:
    lefts, tops, rights, bottoms = zip(
        *((p.left, p.top, p.right, p.bottom) for p in phrases), strict=True
    )
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _is_sentence(row: Row) -> bool:
    """Whether the phrases are the text of a list item or a numbered clause, rather than cells."""
    is_close = all(b.left - a.right < CELL_GAP * a.size for a, b in pairwise(row))
    is_long = len(row) == 1 or max(phrase.length for phrase in row) > 5
    return is_close and is_long and all(phrase.words and not phrase.is_figure for phrase in row)


def rows_of(phrases: Iterable[Phrase]) -> list[Row]:
    """The phrases by baseline, from the top."""
    rows: list[Row] = []
    anchor = None
    for phrase in sorted(phrases, key=lambda each: each.top + each.size / 2):
        if anchor and anchor.words and phrase.words and _fits(phrase, anchor, rows[-1]):
            rows[-1].append(phrase)
            anchor = phrase if phrase.size > 1.15 * anchor.size else anchor
        else:
            rows.append([anchor := phrase])
    for row in rows:
        row.sort(key=lambda each: each.left)
    return rows


def _fits(phrase: Phrase, anchor: Phrase, row: Row) -> bool:
    if phrase.bottom == anchor.bottom:
        return True
    return share_line(anchor, phrase) and not any(
        min(phrase.right, other.right) - max(phrase.left, other.left) > 2 * phrase.size
        and abs(phrase.bottom - other.bottom) > 0.3 * phrase.size
        and "_" not in other.text
        for other in row
    )
