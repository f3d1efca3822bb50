"""Finds the neighbouring words of a query that a document may write as one: child care."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...text.joined_words import joined
from ...text.languages import ENGLISH, stem
from ...text.normalisation import fold

# A word with no punctuation before it, so it is neither excluded nor the first of a quoted phrase.
_FIRST = re.compile(r"\(?([^\W\d_]+)")
_SECOND = re.compile(r"([^\W\d_]+)(?:['’]s)?[.,;:!?)]*")
_MAX_WORDS = 100


class Halves(NamedTuple):
    """Two words that were typed apart."""

    stems: tuple[str, str]  # in English
    joined: str


def halves_in(text: str) -> tuple[Halves, ...]:
    found = []
    for one, other in pairwise(text.split()[:_MAX_WORDS]):
        if (before := _FIRST.fullmatch(one)) and (after := _SECOND.fullmatch(other)):
            first, second = fold(before[1]), fold(after[1])
            if word := joined(first, second):
                found.append(Halves((stem(first, ENGLISH), stem(second, ENGLISH)), word))
    return tuple(dict.fromkeys(found))
