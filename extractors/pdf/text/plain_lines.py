"""Finds the lines of a PDF page that are plain prose, so that each can be handled as one word.

They hold most of a document's words, and none of the faults that words are examined for.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from operator import sub

from ...common.hyphens import LINE_END_HYPHEN
from .characters import Characters

_LINE = re.compile(
    f"(?<![^\\s{LINE_END_HYPHEN}])[^\\s•·●{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]{{30,}}{LINE_END_HYPHEN}?"
)
_PROSE = re.compile(r" [a-z]{2,}+ [a-z]")
# What may be a raised mark, a tick, a blank to fill in, a leader, a loose accent or a cell.
_DOUBTFUL = re.compile(
    "[^ a-zA-Z,](?:"  # to begin with one class of characters is three times as fast
    rf"(?<=[^ -~À-ÖØ-öø-ž‘’“”–—§€£{LINE_END_HYPHEN}])|(?<=[_^`~\[])|(?<=\.)\.|(?<= \.) |(?<=\$) "
    r"|(?<=[a-z)”]\d)|(?<=[a-z)][.,]\d)|(?<=\d)[%)]* [$(]*\d)"
)
_SPACED_OUT = re.compile(r" (?: |\w \w )")
# In multiples of the font's height.
_MIN_SPACE, _MAX_SPACE, _MAX_STRETCHED_SPACE, _MAX_RISE = 0.1, 0.5, 1.0, 0.1
_MIN_LETTER, _MAX_LETTER = 0.25, 0.62

# Where a line starts and ends in the page's text, and the left and right edges of its words.
PlainLine = tuple[int, int, tuple[float, ...], tuple[float, ...]]


def plain_lines(characters: Characters) -> Iterator[PlainLine]:
    """Those that are level, evenly spaced and in one size of type. The page must be upright."""
    for found in _LINE.finditer(characters.text):
        line, start = found[0].rstrip(), found.start()
        if not _PROSE.search(line) or _DOUBTFUL.search(line) or _SPACED_OUT.search(line):
            continue
        lengths = list(map(len, line.split(" ")))
        firsts = list(accumulate(map((1).__add__, lengths), initial=start))
        lasts = list(map((-2).__add__, firsts[1:]))
        count, numbers = len(lasts), characters.edges(firsts[:-1] + lasts)
        lefts, rights = numbers[: 4 * count : 4], numbers[4 * count + 2 :: 4]
        bottoms, height = numbers[3::4], numbers[1] - numbers[3]
        gaps = list(map(sub, lefts[1:], rights))
        narrowest, widest = min(gaps), max(gaps)
        is_even = widest < min(1.15 * narrowest, _MAX_STRETCHED_SPACE * height)
        letter = (rights[-1] - lefts[0] - sum(gaps)) / sum(lengths)
        if (
            narrowest > _MIN_SPACE * height
            and (is_even or widest < _MAX_SPACE * height)
            and max(bottoms) - min(bottoms) < _MAX_RISE * height
            and _MIN_LETTER * height < letter < _MAX_LETTER * height
        ):
            yield start, start + len(line), tuple(lefts), tuple(rights)
