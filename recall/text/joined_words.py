"""Words that are written joined, with a hyphen or apart: childcare, child-care, child care."""

import re
from collections.abc import Iterator
from functools import cache

from .languages import ENGLISH, stem, stop_words
from .normalisation import LETTER, fold

_MIN_HALF_CHARS, _MAX_CHARS = 3, 30
# Short words and stop words that can be a half all the same. "Re" is missing, as "Re: lease" is no
# release. The index joins "re-order" itself.
_FIRST_HALVES = frozenset("e x co de un on up after".split())
_SECOND_HALVES = frozenset("up by".split())
_ALWAYS = frozenset(
    tuple(pair.split("-"))
    for pair in "add-in add-on check-in log-in log-on plug-in sign-in in-patient in-house".split()
)
# Endings, some of which are words too: "man age" is not "manage".
_ENDING = re.compile(
    "(?:able|age|ally|an[ct]e?|ary|ate|ed|en[ct]e?|er|ess|est|ful|hood|ice|ing|[st]?ion|is[ehmt]"
    "|ity|ive|ize|less|ment|ness|ous|ship|ure|ward)(?:s|d|ly)?"
)
# Common words that only seem to be made of two others.
_NOT_COMPOUNDS = """
    bargain budget capsize cargo carpet carrot carton confirm conform consent console constable
    content contest context contract donkey fortune hatred kidnap kitten legend mandate margin
    pantry pardon portrait program protest rampant satire season target tartan warden warrant
    recover recreation redress reform relay release repair resent reserve resign resort
    cocoa comet debit decent deliver demand depart deposit design detail device estate event unit
    upset
"""


def joined(first: str, second: str) -> str:
    """Two lower-case words as one, or "" if that would be another word."""
    if not _may_be_halves(first, second):
        return ""
    return first + second if is_compound(first + second) else ""


def splits(word: str) -> Iterator[tuple[str, str]]:
    """Each way in which a lower-case word may be two. Most halves are no words."""
    if len(word) <= _MAX_CHARS and is_compound(word):
        # The second half must reach into the stem, or it is only an ending.
        halves = ((word[:at], word[at:]) for at in range(1, len(stem(word, ENGLISH)) - 1))
        yield from (pair for pair in halves if _may_be_halves(*pair))


def is_compound(word: str) -> bool:
    """False if the word is known not to mean its halves."""
    return stem(word, ENGLISH) not in _not_compounds()


def is_written_apart(word: str, text: str) -> bool:
    """Whether the text has the word's halves with only a hyphen or a space between them.

    After a space the ending must be the same, but for a plural: "week ending" is no weekend.
    """
    for first, second in splits(word):
        pattern = rf"(?<!{LETTER}){first}(?:(-\s*|[\u2010\u2011\u2013])|\s+)({LETTER}+)"
        for found in re.finditer(pattern, text, re.IGNORECASE):
            hyphen, written = found[1], fold(found[2])
            if written.removesuffix("s") == second.removesuffix("s"):
                return True
            if hyphen and stem(written, ENGLISH) == stem(second, ENGLISH):
                return True
    return False


def _may_be_halves(first: str, second: str) -> bool:
    if (first, second.removesuffix("s")) in _ALWAYS:
        return True
    return (
        (first in _FIRST_HALVES or _is_half(first))
        and (second.removesuffix("s") in _SECOND_HALVES or _is_half(second))
        and not _ENDING.fullmatch(second)
    )


def _is_half(word: str) -> bool:
    return len(word) >= _MIN_HALF_CHARS and word not in stop_words(ENGLISH)


@cache
def _not_compounds() -> frozenset[str]:
    return frozenset(stem(word, ENGLISH) for word in _NOT_COMPOUNDS.split())
