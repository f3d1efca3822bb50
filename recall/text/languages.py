"""Detects a text's language by its stop words, and stems words with the Snowball stemmers."""

import re
import threading
from collections.abc import Callable, Collection, Iterable
from functools import cache

import Stemmer

from .memo import Memo
from .normalisation import fold
from .stopwords import STOP_WORDS

ENGLISH = "english"
# Languages that write compounds as one word.
COMPOUNDING = frozenset(
    {"german", "dutch", "swedish", "danish", "norwegian", "finnish", "estonian", "hungarian"}
)

# The languages of each non-Latin script. A word is stemmed as the first, unless its text was
# detected as another of them. An empty name means that there is no stemmer.
_SCRIPTS = {
    "\u0370-\u03ff\u1f00-\u1fff": ("greek",),
    "\u0400-\u052f": ("russian", "serbian"),
    "\u0530-\u058f": ("armenian",),
    "\u0590-\u05ff": ("", "yiddish"),
    "\u0600-\u06ff": ("arabic", "persian"),
    "\u0900-\u097f": ("hindi", "nepali"),
    "\u0b80-\u0bff": ("tamil",),
}
_SCRIPT = re.compile("|".join(f"([{letters}])" for letters in _SCRIPTS))
_SCRIPT_LANGUAGES = list(_SCRIPTS.values())
# Languages that are recognised by their script alone.
BY_SCRIPT = frozenset(languages[0] for languages in _SCRIPT_LANGUAGES if languages[0])
_NOT_LATIN = {language for languages in _SCRIPT_LANGUAGES for language in languages} - {"serbian"}

_SAMPLE_CHARS = 600
_GERMAN_NOUN = re.compile(r"\w{4}(?:ung|ungen|[hk]eit|schaft|trag|kosten|steuer|nummer)\b|ß")
# The stop words that count as evidence of a language. Single letters do not, since tables and code
# are full of them.
_EVIDENCE = {
    language: frozenset(form for word in words for form in (word, fold(word)) if len(word) > 1)
    for language, words in STOP_WORDS.items()
}
_ALL_EVIDENCE = frozenset().union(*_EVIDENCE.values())
# Stop words elsewhere that people search for in English: "car insurance" is not French.
_ENGLISH_TOO = frozenset(
    """
    ad ale ant bat bet bin bus car care cat comment door dove era fur hat hay hem man men mint pod
    pro sin son ten till van volt war
    """.split()
)


def language_of(text: str, default: str = ENGLISH) -> str:
    """The language of a text, or `default` if its stop words do not clearly point to another.

    A language that is recognised by its script, such as Russian or Greek, is reported as English.
    Its words get their stemmer from their script anyway, and the Latin words among them get English
    stems.
    """
    if text.count(" the ", 0, _SAMPLE_CHARS) > 2:
        return ENGLISH
    sample = text[:_SAMPLE_CHARS].lower().replace(",", " ").split()
    found = _ALL_EVIDENCE.intersection(sample)
    if (english := len(found & _EVIDENCE[ENGLISH])) * 2 > len(found):
        return ENGLISH if english > 2 else default
    if len(found) < (margin := 2 + len(sample) // 40):
        return "german" if not english and _looks_german(sample) else default
    counts = {language: len(found & words) for language, words in _EVIDENCE.items()}
    best = max(counts, key=lambda language: (counts[language], language == default))
    # Related languages share stop words, so the best must lead the default by a clear margin.
    if counts[best] < counts[default] + margin:
        return default
    return ENGLISH if best in BY_SCRIPT else best


def _looks_german(words: list[str]) -> bool:
    """Whether many words end like German nouns. Invoices and lists have no stop words to go by."""
    return len(_GERMAN_NOUN.findall(" ".join(words))) > max(len(words) / 25, 1)


def language_of_query(words: Iterable[str], indexed: Collection[str]) -> str:
    """The indexed language that has the most stop words in the query. Empty if none has any."""
    query_words, known = set(words), {ENGLISH, *indexed, *BY_SCRIPT}
    if ENGLISH in indexed and query_words & _ALL_EVIDENCE <= _ENGLISH_TOO:
        query_words -= _ENGLISH_TOO
    counts = {name: len(query_words & stop_words(name)) for name in STOP_WORDS if name in known}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's stop words, with and without their accents."""
    return STOP_WORDS[language] | _EVIDENCE[language]


def stemmer_for(word: str, language: str) -> str:
    """The language whose stemmer suits this word of a text in `language`. Empty if none does."""
    if script := _SCRIPT.match(word):
        languages = _SCRIPT_LANGUAGES[(script.lastindex or 1) - 1]
        return language if language in languages else languages[0]
    return ENGLISH if language in _NOT_LATIN else language


def stem(word: str, language: str) -> str:
    return _STEMMERS.by_language[language](word) or word


class _Stemmers(threading.local):
    """The stemmers of one thread, since a Snowball stemmer is not thread-safe."""

    def __init__(self) -> None:
        self.by_language: Memo[str, Callable[[str], str]] = Memo(
            lambda language: Stemmer.Stemmer(language, 0).stemWord
        )


_STEMMERS = _Stemmers()
