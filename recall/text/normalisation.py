"""Defines what a letter is, and normalises case, accents and character width.

Two versions of Python may share one index and must give the same terms. So the rules use explicit
ranges and the tables of Unicode 3.2, which every Python ships unchanged.
"""

import re
import unicodedata
from unicodedata import ucd_3_2_0 as unicode_3_2

from .memo import Memo

# Scripts written without spaces, such as Chinese and Thai. They are indexed as character bigrams.
UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1100-\u11ff\u2e80-\u2fdf\u3005-\u3007\u3041-\u309a"
    "\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3131-\u318e\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
    "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
_PUNCTUATION = (
    "\x00-/:-@\\[-`{-\xa9\xab\xac\xae-\xb4\xb6-\xb9\xbb-\xbf\xd7\xf7\u02bc\u037e\u0387\u055a-\u055f"
    "\u0589\u05be\u05c3\u05f3\u05f4\u060c\u061b\u061f\u066a-\u066d\u06d4\u0964\u0965\u0e3f\u0e4f"
    "\u0e5a\u0e5b\u0f0b-\u0f14\u1361-\u1368\u1680\u2000-\u200b\u200e-\u205f\u2061-\u207f"
    "\u20a0-\u214f\u2190-\u2bff\u2e00-\u2e7f\u3000-\u3004\u3008-\u3040\u309b\u309c\u30a0\u30fb"
    "\ud800-\uf8ff\ufd3e\ufd3f\ufe00-\ufe6f\ufeff-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65"
    "\uffe0-\uffff\U0001f000-\U0001ffff"
)
LETTER = f"[^{_PUNCTUATION}{UNSPACED}]"
LETTER_NOT_DIGIT = f"[^0-9{_PUNCTUATION}{UNSPACED}]"
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
# NFKC expands some characters to several words or to punctuation, which no term may contain.
_NOT_IN_A_TERM = re.compile(r"[^a-z0-9.\x80-\U0010ffff]")

# Accents, Hebrew and Arabic vowel signs, and zero-width characters.
_IGNORED = re.compile("[\xad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d\u2060]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "ẞ": "ss"}
)
# How people write these letters on a keyboard that lacks them.
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def lower(word: str) -> str:
    """The word case-folded and in NFKC form. It keeps its accents."""
    if word.isascii():
        return word.lower()
    return "".join(map(_LOWER.__getitem__, unicode_3_2.normalize("NFKC", word)))


def _lower(letter: str) -> str:
    caseless = letter if unicode_3_2.category(letter) == "Cn" else letter.casefold()
    return _NOT_IN_A_TERM.sub("", _IGNORED.sub("", caseless))


_LOWER: Memo[str, str] = Memo(_lower)


def normalised(text: str) -> str:
    """The form in which the names of pages, and front matter's keys and values, are compared."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def fold(word: str) -> str:
    """The word without case or accents."""
    if word.isascii():
        return word.lower()
    return "".join(map(_FOLDED.__getitem__, unicode_3_2.normalize("NFKC", word)))


def _fold(letter: str) -> str:
    return _IGNORED.sub("", unicode_3_2.normalize("NFD", _lower(letter))).translate(_PLAIN_LETTERS)


_FOLDED: Memo[str, str] = Memo(_fold)


def spelled_out(word: str) -> str:
    """The word folded, with its umlauts spelled out: "mueller" for Müller."""
    return fold(lower(word).translate(_SPELLED_OUT))


def normalise_width(characters: str) -> str:
    """Replaces full-width and half-width characters by their ordinary forms."""
    return unicode_3_2.normalize("NFKC", characters)


def is_unspaced(word: str) -> bool:
    """Whether the word begins in a script that is written without spaces."""
    return bool(_IS_UNSPACED.match(word))
