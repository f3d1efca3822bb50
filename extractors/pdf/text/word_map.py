"""Looks up a page's words by position, and edits them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ...layout.model import Word
from ..boxes import Placed, has_centre, middle

_BAND = 8  # in points
_FAR = 10_000
_PHRASE_GAP = 1.0  # in ems


class WordMap:
    """The words of one page. It is indexed when first asked, which most pages never need."""

    def __init__(self, words: list[Word]) -> None:
        self._drawn = words
        self._is_edited = False

    @cached_property
    def _order(self) -> dict[Word, int]:
        return {word: index for index, word in enumerate(self._drawn)}

    @cached_property
    def _bands(self) -> dict[int, list[Word]]:
        bands = defaultdict(list)
        for word in self._drawn:
            if not word.is_sideways:
                bands[int(middle(word) // _BAND)].append(word)
        return bands

    def all(self) -> list[Word]:
        """In drawing order."""
        return sorted(self._order, key=self._order.__getitem__) if self._is_edited else self._drawn

    def between(self, top: float, bottom: float) -> list[Word]:
        """The single words whose middle is at these heights, from left to right."""
        bands = range(int(max(top, -_FAR) // _BAND), int(min(bottom, _FAR) // _BAND) + 1)
        for line in [w for band in bands for w in self._bands.get(band, ()) if w.lefts]:
            self.replace(line, *line.split())
        near = (word for band in bands for word in self._bands.get(band, ()))
        return sorted((w for w in near if top <= middle(w) <= bottom), key=lambda w: w.left)

    def inside(self, box: Placed) -> list[Word]:
        return [word for word in self.between(box.top, box.bottom) if has_centre(box, word)]

    def line_of(self, word: Word) -> list[Word]:
        return self.between(middle(word) - word.size / 3, middle(word) + word.size / 3)

    def phrase_of(self, word: Word) -> list[Word]:
        """The word with its neighbours, up to the first wide gap on each side."""
        return next(each for each in phrases(self.line_of(word)) if word in each)

    def add(self, word: Word, after: Word | None = None) -> None:
        self._is_edited = True
        self._order[word] = self._order[after] if after else len(self._drawn)
        self._bands[int(middle(word) // _BAND)].append(word)

    def replace(self, old: Word, *new: Word) -> None:
        if old not in self._order or new == (old,):
            return
        for word in new:
            self.add(word, old)
        self._is_edited = True
        del self._order[old]
        band = self._bands[int(middle(old) // _BAND)]
        band[:] = (word for word in band if word != old)


def phrases(words: Iterable[Word]) -> list[list[Word]]:
    """Runs of words that follow each other along a line with no wide gap."""
    runs: list[list[Word]] = []
    last = None
    for word in words:
        if (
            last
            and -word.size < word.left - last.right <= _PHRASE_GAP * word.size
            and abs(word.bottom - last.bottom) < word.size / 2
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
        last = word
    return runs


def on_line_of(neighbour: Word, text: str, box: Placed) -> Word:
    """A new word across `box`, set on the baseline and in the type size of `neighbour`."""
    return Word(text, box.left, neighbour.top, box.right, neighbour.bottom, neighbour.size)


def part_of(word: Word, start: int, end: int) -> Word:
    """Some of a word's characters, at their likely place."""
    widths = [0.5 if character in ".,:;" else 1 for character in word.text]
    unit = (word.right - word.left) / sum(widths)
    left, right = (word.left + unit * sum(widths[:index]) for index in (start, end))
    return word._replace(text=word.text[start:end], left=left, right=right)
