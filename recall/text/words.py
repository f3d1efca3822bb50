"""What counts as the same word? Indexing, searching and highlighting all ask here.

Two Pythons may share one index, so the rules use Unicode 3.2's tables, which every Python ships
unchanged, and spelled-out ranges, rather than the interpreter's own idea of a letter.
"""

import re
import threading
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import ucd_3_2_0 as unicode_3_2

import Stemmer

# Raise it with any change to the terms that a text gives. Stored text is then indexed again.
RULES_VERSION = 1

# Scripts written without spaces are indexed as overlapping pairs of characters.
_UNSPACED = (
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
_LETTER = f"[^{_PUNCTUATION}{_UNSPACED}]"
_WORD = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)"
    rf"|(?P<amount>[0-9]{{1,3}}(?:,[0-9]{{3}})+(?:\.[0-9]+)?(?![0-9]|,[0-9]))"
    rf"|(?P<word>[A-Za-z](?:\+\+|#)(?![A-Za-z])|{_LETTER}+(?:(?<=[0-9])\.[0-9]+)*)(?:['’ʼ][sS](?!{_LETTER}))?"
)
# Codes and names whose punctuation is part of them: INV-4471, 12/03/2026, O'Brien.
_JOINED = re.compile(
    rf"(?<!{_LETTER})(?:[OoDd]['’ʼ]{_LETTER}{{3,30}}+"
    r"|(?=[A-Za-z_/-]{0,30}[0-9])[A-Za-z0-9]{1,20}+(?:[-_/][A-Za-z0-9]{1,20}+){1,5})"
)
_DECORATED_NUMBER = re.compile(r"v(?=[0-9]+\.[0-9])|(?<=[0-9])\.00$")
_NAME_JOINT = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])"
)
_LONGEST_TERM = 64

# Accents, Hebrew and Arabic vowel signs, and characters that take no room on the page.
_IGNORED = re.compile("[\xad\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d\u2060]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "ẞ": "ss"}
)


class Word(NamedTuple):
    term: str
    start: int
    end: int


def words(text: str) -> Iterator[Word]:
    """Each term of the text, with the characters that gave it."""
    for found in _WORD.finditer(text):
        kind = found.lastgroup or ""
        start, end = found.span(kind)
        if kind == "unspaced":
            yield from _pairs(found[kind], start)
        elif term := _TERM_OF_WORD[found[kind]]:
            yield Word(term, start, end)


def joined_words(text: str) -> Iterator[Word]:
    """One more term for each code or name with punctuation inside, beside those of its parts."""
    for found in _JOINED.finditer(text):
        yield Word(_TERM_OF_WORD[re.sub("[-_/'’ʼ]", "", found[0])], *found.span())


def terms(text: str) -> str:
    """What is indexed: for each run between spaces, its `words` and then its `joined_words`."""
    return " ".join(filter(None, map(_TERMS_OF_TOKEN.__getitem__, text.split())))


def name_terms(name: str) -> str:
    """The terms of a file or folder name, which also breaks at changes of case and at digits."""
    whole, parts = terms(name), terms(_NAME_JOINT.sub(" ", name).replace(".", " "))
    return whole if whole == parts else f"{whole} {parts}"


def fold(word: str) -> str:
    """The word without case or accents."""
    if word.isascii():
        return word.lower()
    lower = "".join(
        letter if unicode_3_2.category(letter) == "Cn" else letter.casefold()
        for letter in unicode_3_2.normalize("NFKD", word)
    )
    # Some single characters unfold to several words, or to punctuation.
    return re.sub(r"[^a-z0-9.\x80-\U0010ffff]", "", _IGNORED.sub("", lower)).translate(
        _PLAIN_LETTERS
    )


def is_unspaced(term: str) -> bool:
    return bool(re.match(f"[{_UNSPACED}]", term))


def _pairs(run: str, start: int) -> Iterator[Word]:
    # The last character stands alone too, so that each character begins a term.
    for index in range(len(run)):
        pair = run[index : index + 2]
        yield Word(unicode_3_2.normalize("NFKC", pair), start + index, start + index + len(pair))


class _Stemmers(threading.local):
    def __init__(self) -> None:
        self.english = Stemmer.Stemmer("english", 0)


class _TermOfWord(dict[str, str]):
    def __missing__(self, word: str) -> str:
        term = fold(word.replace(",", "").replace("++", "plusplus").replace("#", "sharp"))[
            :_LONGEST_TERM
        ]
        if term.isascii() and term.isalpha():
            term = _STEMMERS.english.stemWord(term)
        elif "." in term:
            term = _DECORATED_NUMBER.sub("", term)
        return _remember(self, word, term)


class _TermsOfToken(dict[str, str]):
    def __missing__(self, token: str) -> str:
        found = [*words(token), *(() if token.isalpha() else joined_words(token))]
        return _remember(self, token, " ".join(word.term for word in found))


def _remember(cache: dict[str, str], key: str, value: str) -> str:
    if len(cache) > 200_000:
        cache.clear()
    if len(key) <= _LONGEST_TERM:
        cache[key] = value
    return value


_STEMMERS = _Stemmers()
_TERM_OF_WORD = _TermOfWord()
_TERMS_OF_TOKEN = _TermsOfToken()
