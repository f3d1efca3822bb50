"""Judges the text layer that a scanner's own OCR has put on a page.

It goes by the shapes of words, and so needs no dictionary of the page's language.
"""

import re
import unicodedata
from collections import Counter

# Typical OCR errors: l for 1 and O for 0 or the reverse, vv for w, a capital I that ends a
# lower-case word, and specks read as punctuation.
_MISREADING = re.compile(
    r"[a-z][01][a-z]|\b[lI][\d,]\d*\w?\b|\d[OlI][\d.,O]|\b[^\W\daeiou]?vv|[a-z]{3}I\b"
    r"|(?<!\S)(?!\.+(?!\S))[.,'`~^\\;]{2,}(?!\S)|(?<!\S)[,'`~^\\](?!\S)|[a-z][~^\\|][a-z]"
)
_CHARACTERS_PER_MISREADING = 60
_AROUND_WORDS = ".,:;!?()[]\"'*-"
# Capitals amid small letters, signs or digits amid letters, or small letters with no vowel.
_MISSHAPEN = re.compile(
    r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[a-z][\d!$%*<>?\[\]^{|}~]+[a-z]|^\d[a-z]{3}"
    r"|^.?[b-df-hj-np-tv-xz]{4,}$"
)
# What is misshapen by those rules, and yet written on purpose: McDonald, iPhone, kWh, GmbH.
_DELIBERATE = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]{2,})(?:[A-Z][a-z]{3,})+|[kmMG][WABH][hz]?|GmbH")
_MIN_WORDS = 8
# Shares of the words.
_MAX_MISSHAPEN, _MAX_FRAGMENTS = 0.2, 0.6


def is_poor_ocr(text: str) -> bool:
    """Whether a scan's hidden OCR text has too many errors to be trusted."""
    if len(_MISREADING.findall(text)) > max(3, len(text) / _CHARACTERS_PER_MISREADING):
        return True
    tokens = [token.strip(_AROUND_WORDS) for token in _without_accents(text).split()]
    # A word that is repeated, such as a unit or the Y and N of a checklist, counts once or twice.
    counts = Counter(token for token in tokens if any(map(str.isalpha, token)))
    words = [word for word, count in counts.items() for _ in range(min(count, 2))]
    if len(words) < _MIN_WORDS:
        return False
    misshapen = sum(map(_is_misshapen, words))
    fragments = sum(len(word) < 3 and word.isascii() for word in words)
    numbers = sum(len(token) > 2 and token[0].isdigit() and token[-1].isdigit() for token in tokens)
    return misshapen > max(
        3, _MAX_MISSHAPEN * (len(words) + numbers / 2)
    ) or misshapen + fragments > _MAX_FRAGMENTS * (len(words) + numbers)


def _without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _is_misshapen(word: str) -> bool:
    return bool(_MISSHAPEN.search(word)) and not _DELIBERATE.fullmatch(word)
