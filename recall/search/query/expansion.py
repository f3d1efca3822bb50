"""Expands a typed word into the forms that it may have in the index.

A form is a phrase: one or more index terms joined by spaces, with a final `*` for a prefix.
"""

import re
from collections.abc import Iterable, Iterator

from ...text.amounts import SPACED, in_thousands, numbers
from ...text.british_american import SPELLING_SUFFIX
from ...text.languages import ENGLISH
from ...text.link_addresses import address_term
from ...text.normalisation import fold, is_unspaced, normalise_width
from ...text.tokenizer import (
    FOREIGN_PREFIX,
    INFIX_PREFIX,
    REVERSED_PREFIX,
    joined_tokens,
    name_parts,
    token_terms,
    tokenize,
)
from . import fiscal
from .intent import Role
from .number_forms import number_forms
from .parser import Query, Term

# Each form with its weight. The word as typed has a weight of 1.
Expansions = dict[str, float]

COMPOUND_PART_WEIGHT = 0.5
_ROUNDED_WEIGHT = 0.7
_OTHER_LANGUAGE_WEIGHT = 0.6
_MIN_PART_CHARS = 3


def expand(term: Term, query: Query) -> Iterator[Expansions]:
    """Yield sets of forms, the closest first. Use a later set if the index has no earlier form."""
    is_period = term.role is Role.DATE and fiscal.spellings(term.text)
    others, is_complete = (
        ({}, False) if term.is_prefix or is_period else number_forms(term.text, query)
    )
    if "/" in term.text and not is_complete and (address := address_term(term.text)):
        others = others | {address: 1}
    if is_complete:
        yield others
        return
    for as_typed in _expand_tokens(term, query):
        yield as_typed | {form: w for form, w in others.items() if w > as_typed.get(form, 0)}
        others = {}


def _expand_tokens(term: Term, query: Query) -> Iterator[Expansions]:
    text, languages = term.text, query.languages
    if is_unspaced(text):
        yield {normalise_width(text) + "*" * term.is_prefix: 1}
    elif term.is_prefix:
        markers = {"" if language == ENGLISH else FOREIGN_PREFIX for language in languages}
        start = fold(re.sub("[-_/]", "", text))  # a code is indexed without its punctuation too
        starts = {marker + start for marker in markers}
        if "german" in languages:
            starts.add(FOREIGN_PREFIX + re.sub("(?<=[aou])e", "", start))
        yield {f"{each}*": 1 for each in sorted(starts)}
    elif term.role is Role.DATE and (periods := fiscal.spellings(text)):
        yield dict.fromkeys((phrase_of(each.split(), ENGLISH) for each in periods), 1)
    elif SPACED.fullmatch(text):
        yield _expand_number(numbers(text))
    elif thousands := in_thousands(text):
        as_written = phrase_of([text], ENGLISH), phrase_of(name_parts(text), ENGLISH)
        yield dict.fromkeys([*as_written, thousands], 1)  # 250k, "250 k" and 250,000
    elif len(parts := list(tokenize(text))) == 1:
        yield _expand_word(text, query)
        if len(apart := name_parts(text)) > 1 and text.isalnum() and not text.isalpha():
            yield {phrase_of(apart, ENGLISH): 1}  # so that 401k finds 401(k)
    else:
        phrases = (phrase_of([part.text for part in parts], language) for language in languages)
        in_a_row: Expansions = dict.fromkeys(phrases, 1)
        for joined in joined_tokens(text):
            if joined.end - joined.start == len(text):
                is_a_word = text.replace("-", "").isalpha()  # e-mail also finds "e mail"
                yield _expand_word(joined.text, query) | (in_a_row if is_a_word else {})
        yield in_a_row


def phrase_of(typed: Iterable[str], language: str) -> str:
    """Return the words as one phrase of their main index terms in this language."""
    return " ".join(term for word in typed for term in token_terms(language)[word][:1])


def name_phrases(expansions: Iterable[str], query: Query) -> list[str]:
    """Return the forms to look for in file names.

    Names are too short to detect a language in, so a foreign stem is used as a prefix there.
    """
    phrases = []
    for phrase in expansions:
        if not phrase.startswith(FOREIGN_PREFIX):
            phrases.append(phrase)
        elif query.language != ENGLISH and re.fullmatch(rf"{FOREIGN_PREFIX}\w{{5,}}", phrase):
            phrases.append(f"{phrase.removeprefix(FOREIGN_PREFIX)}*")
    return phrases


def _expand_word(word: str, query: Query) -> Expansions:
    if word[0].isdigit() and not any(map(str.isalpha, word)):
        return _expand_number(token_terms(ENGLISH)[word])
    expansions: Expansions = {}
    for language in query.languages:
        terms = [
            term
            for term in token_terms(language)[word]
            if not (term.startswith(REVERSED_PREFIX) or term.endswith(SPELLING_SUFFIX))
        ]
        is_foreign = bool(terms) and terms[0].startswith(FOREIGN_PREFIX)
        stem = terms[0].removeprefix(FOREIGN_PREFIX) if is_foreign else ""
        is_unlikely = bool(stem) and query.language == ENGLISH and not word.istitle()
        expansions |= dict.fromkeys(terms, _OTHER_LANGUAGE_WEIGHT if is_unlikely else 1)
        if language in query.compounding_languages and len(stem) >= _MIN_PART_CHARS:
            # The word may begin a compound, and a longer word may also be its middle or its end.
            parts = [f"{FOREIGN_PREFIX}{stem}*"]
            if len(stem) > _MIN_PART_CHARS:
                parts += [f"{INFIX_PREFIX}{stem}*", f"{REVERSED_PREFIX}{stem[::-1]}*"]
            expansions |= dict.fromkeys(parts, COMPOUND_PART_WEIGHT)
    return expansions


def _expand_number(values: tuple[str, ...]) -> Expansions:
    """The first value is the exact one; the others are rounded."""
    first = "".join(values[:1])
    exact = first, first.replace(".", "")
    return {value: 1 if value in exact else _ROUNDED_WEIGHT for value in values}
