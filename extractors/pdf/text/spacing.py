"""Joins glyphs into words by the gaps between them. All distances are in ems."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from string import ascii_lowercase

from ...layout.direction import UNSPACED
from .glyphs import Glyph

NARROW_SPACE = 0.2  # few fonts have a narrower space
WIDEST_TRACKING = 0.75  # letters that are further apart are a table's
_GAP = 0.12  # it parts two words if PDFium thinks so too
_CLEAR_GAP = 0.25
# With Chinese or Japanese on one side, where word processors add a quarter of an em, and on both.
_UNSPACED_GAPS = (0, 0.3, 0.45)
_TOUCHING = 0.08

_UNSPACED = re.compile(f"[{UNSPACED}]")
_ONLY_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]+")
# What a raised figure would change the meaning of. "m2" and "1st" are better left as they are.
_FIGURE_OR_WORD = re.compile(r"([\d.,;:?!%”]|[^\W\d]{3})$")


def words_of(glyphs: list[Glyph]) -> list[Glyph]:
    """The words, in the order in which their glyphs are given."""
    words = [word for run in _runs(glyphs) for word in _unspaced(_split(run))]
    return _with_pieces_joined(words)


def _gap(before: Glyph, after: Glyph) -> float:
    return (after.left - before.right) / max(before.size, after.size)


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """The stretches of glyphs that follow one another along a line."""
    start = 0
    for end, (before, after) in enumerate(pairwise(glyphs), 1):
        small, large = sorted((before.size, after.size))
        if (
            before.angle != after.angle
            or abs(before.baseline - after.baseline) > 0.6 * large
            or small < 0.4 * large
            or (after.left < before.left - 0.1 * large and after.right < before.left + 0.1 * large)
            or not -1.2 < _gap(before, after) < 2 * WIDEST_TRACKING
        ):
            yield glyphs[start:end]
            start = end
    if glyphs:
        yield glyphs[start:]


def _split(run: list[Glyph]) -> list[Glyph]:
    tracking = _tracking(run)
    words = [run[0]]
    last, baseline, size = run[0].text, run[0].baseline, run[0].size
    for glyph in run[1:]:
        word = words[-1]
        widest = tracking + (_GAP if word.before_gap else _CLEAR_GAP)
        if last[-1] > "\u2e7f" or glyph.text > "\u2e7f":
            sides = bool(_UNSPACED.match(last)) + bool(_UNSPACED.match(glyph.text))
            widest = max(widest, _UNSPACED_GAPS[sides])
        rise = (baseline - glyph.baseline) / max(size, glyph.size)
        follows_raised = rise < -0.2 and size < 0.9 * glyph.size and glyph.text[0].isalnum()
        last, baseline = glyph.text, glyph.baseline
        is_raised, size = rise > 0.12 and glyph.size < 0.9 * size, glyph.size
        if word.before_space or _gap(word, glyph) > widest or follows_raised:
            words.append(glyph)
            continue
        if is_raised and last[0].isalnum() and _FIGURE_OR_WORD.search(word.text):
            word.text += "^" if last[0].isdigit() or word.text[-1].isalpha() else ""
        elif last in ("/", "\u2044"):  # it was the top of a fraction
            word.text = re.sub(r"(?<=\d)\^(?=\d+$)", " ", word.text)
        _extend(word, glyph)
    return words


def _tracking(run: list[Glyph]) -> float:
    """The room that is added between all the letters, where it cannot be taken for spaces."""
    gaps = [_gap(before, after) for before, after in pairwise(run) if not before.before_space]
    if len(gaps) < 3:
        return 0
    is_one_word = not any(glyph.before_gap for glyph in run[:-1])
    usual = median_low(gaps)  # below zero in italics, whose letters lean over one another
    least = -0.1 if run[0].text.isascii() else 0
    return usual if least < usual < (0.5 if is_one_word else NARROW_SPACE) else 0


def _extend(word: Glyph, more: Glyph) -> None:
    if more.size > word.size and len(more.text) >= len(word.text):
        word.size, word.baseline = more.size, more.baseline
    if not any(map(str.isalnum, word.text)):
        word.is_bold = more.is_bold
    word.text += more.text
    word.left, word.right = min(word.left, more.left), max(word.right, more.right)
    word.before_space, word.before_gap = more.before_space, more.before_gap


def _unspaced(words: list[Glyph]) -> Iterator[Glyph]:
    """Join the letters of a heading that is spaced out."""
    for is_single, group in groupby(words, lambda word: len(word.text) == 1):
        letters = list(group)
        if not is_single or not _may_be_words("".join(each.text for each in letters).lower()):
            yield from letters
            continue
        gaps = [_gap(before, after) for before, after in pairwise(letters)]
        usual = median_low(gaps)
        word = letters[0]
        for letter, gap in zip(letters[1:], gaps, strict=True):
            if usual < WIDEST_TRACKING and gap < usual + _GAP:
                _extend(word, letter)
            else:
                yield word
                word = letter
        yield word


def _may_be_words(letters: str) -> bool:
    """Whether these can be more than a row of figures, of ticks or of the options a, b, c and d."""
    alphabetic = "".join(filter(str.isalpha, letters))
    return (
        len(set(alphabetic)) > 2
        and len(alphabetic) > max(3, 0.55 * len(letters))
        and alphabetic not in ascii_lowercase
        and not _ONLY_CONSONANTS.fullmatch(alphabetic)
    )


def _with_pieces_joined(words: list[Glyph]) -> list[Glyph]:
    """Join the parts of a word that were drawn at different times."""
    by_place = sorted(words, key=lambda word: (word.angle, round(word.baseline), word.left))
    for before, after in zip(by_place[-2::-1], by_place[::-1], strict=False):
        if (
            not before.before_space
            and -2 * _TOUCHING < _gap(before, after) < _TOUCHING
            and abs(before.baseline - after.baseline) < 0.05 * before.size
            and abs(before.size - after.size) < 0.1 * before.size
            and before.angle == after.angle
            # The figures of two narrow cells can touch.
            and not (before.text[-1].isdigit() and after.text[0].isdigit() and len(after.text) > 3)
        ):
            _extend(before, after)
            after.text = ""
    return [word for word in words if word.text]
