"""Judges the text layer that a scanner's own OCR has put on a page.

It goes by the shapes of words, and so needs no dictionary of the page's language.
"""

import re
import unicodedata
from collections import Counter

# What OCR leaves behind where it fails, and people seldom write.
_FLAW = re.compile(
    r"""
      [a-z][01][a-z] | \b[lI][\d,]\d*\w?\b | \d[OlI][\d.,O]      # l for 1 or O for 0, or back
    | \b[^\W\daeiou]?vv | [a-z]{3}I\b                            # vv for w, I for l
    | \b[a-z]{1,2}\d\b | \b[a-z][A-Z]\b | \b[A-Za-z]\d[A-Za-z]*[a-z]\b | \d[¢}{]
    | (?<!\S)[b-df-hjl-npqrt](?=[.,:;]?(?!\S))                   # what is left of a word
    | (?<![\w.])[a-z]+\.(?=\ +[a-z]) | (?<=[a-z]\ )(?:To|Of|And|In|Is|For|Be)(?=\ [a-z])
    | (?<!\S)[.,;'`~^\\\u2018\u2019“”_°®@¢!{}][,.;:]?(?=\ +[a-z]|\s*$)   # specks
    | (?<!\S)[+\-.,:;@®~=%>][a-z] | [.,:;][,:;]
    | [a-z][,;:!?@®$>)~^\\|][a-z]{1,3}\b(?![.@]) | [a-z][@®$¢{}~^](?!\w)  # signs in words
    """,
    re.VERBOSE | re.MULTILINE,
)
_AROUND_WORDS = ".,:;!?()[]\"'*-"
# Capitals amid small letters, signs or digits amid letters, or small letters with no vowel.
_MISSHAPEN = re.compile(
    r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[a-z][\d!$%*<>?\[\]^{|}~]+[a-z]|^\d[a-z]{3}"
    r"|^.?[b-df-hj-np-tv-xz]{4,}$"
)
# What is misshapen by those rules, and yet written on purpose: McDonald, iPhone, kWh, GmbH.
_DELIBERATE = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]{2,})(?:[A-Z][a-z]{3,})+|[kmMG][WABH][hz]?|GmbH")
# Flaws for each word. A layer with this many has about a quarter of its words wrong.
_MAX_FLAWS = 0.055
# The share of words with one or two letters. A page that was read sideways is mostly these.
_MAX_FRAGMENTS = 0.6
_MIN_WORDS = 8


def is_poor_ocr(text: str) -> bool:
    """Whether a scan's hidden OCR text has too many errors to be trusted."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    tokens = [token.strip(_AROUND_WORDS) for token in text.split()]
    # What is repeated is meant, like a unit, a product's name or the Y and N of a checklist.
    repeats = 2 + len(tokens) // 200
    words = _at_most([token for token in tokens if any(map(str.isalpha, token))], repeats)
    flaws = len(_at_most(_FLAW.findall(text), repeats)) + sum(map(_is_misshapen, set(words)))
    if flaws > max(3, _MAX_FLAWS * len(tokens)):
        return True
    fragments = sum(len(word) < 3 and word.isascii() for word in words)
    numbers = sum(len(token) > 2 and token[0].isdigit() and token[-1].isdigit() for token in tokens)
    return fragments > max(_MIN_WORDS, _MAX_FRAGMENTS * (len(words) + numbers))


def _at_most(items: list[str], times: int) -> list[str]:
    return [item for item, count in Counter(items).items() for _ in range(min(count, times))]


def _is_misshapen(word: str) -> bool:
    return bool(_MISSHAPEN.search(word)) and not _DELIBERATE.fullmatch(word)
