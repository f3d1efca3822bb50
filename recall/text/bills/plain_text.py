"""Puts a line in the form that the patterns of this package match."""

import re
import unicodedata

from ..digits import ascii_digits
from ..normalisation import fold

WORD = re.compile(r"[^\W\d_]+")
_MARKS = str.maketrans("\u2212\u2013\u2019", "--'")


def plain(text: str) -> str:
    """The text without case or accents, and with its digits and punctuation."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", ascii_digits(text)).translate(_MARKS)
    return WORD.sub(lambda word: fold(word[0]), text)
