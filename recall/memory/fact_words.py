"""Reduces a statement to the words that carry its fact, so that two wordings can be compared."""

from collections.abc import Set

from ..text.languages import ENGLISH, language_of, stop_words
from ..text.normalisation import fold
from ..text.projects import untagged
from ..text.tokenizer import stem_term, tokenize

# Titles, and how claims name the person, who says "I".
_FORMS_OF_ADDRESS = frozenset({"person", "user", "s", "dr", "mr", "mrs", "ms"})
# Cutting stems to this length joins "allergy" and "allergic", and the endings of other languages.
_STEM_CHARS = 6
_MOST = 0.7


def fact_words(text: str) -> frozenset[str]:
    """The stems of the text's words, without stop words. Numbers are kept whole."""
    ignored = stop_words(ENGLISH) | stop_words(language_of(text)) | _FORMS_OF_ADDRESS
    words = {fold(token.text) for token in tokenize(untagged(text))} - ignored
    return frozenset(
        stem_term(word, ENGLISH)[:_STEM_CHARS] if word.isalpha() else word for word in words
    )


def has_most_of(fact: Set[str], words: Set[str]) -> bool:
    """Whether a text with these words says the fact, as far as words can tell."""
    return len(fact & words) >= _MOST * len(fact) > 0


def has_half_of(fact: Set[str], words: Set[str]) -> bool:
    return 2 * len(fact & words) >= len(fact) > 0
