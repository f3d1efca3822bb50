"""The other ways in which a typed word may be written: British or American, joined or apart, with
or without an Arabic or Hebrew prefix.
"""

from collections.abc import Iterator

from ...text.british_american import SPELLING_SUFFIX, other_spellings
from ...text.joined_words import is_compound, splits
from ...text.languages import ENGLISH, stem
from ...text.normalisation import fold, is_unspaced
from ...text.prefixes import with_other_prefixes
from ...text.tokenizer import stem_term, tokenize
from .expansion import Expansions, phrase_of
from .parser import Query, Term

RESPELT_WEIGHT = 0.95
# For a form that is often another word, as "check" is. Lists and exclusions leave these out.
DOUBTFUL_WEIGHT = 0.4
_HYPHENS = "-\u2010\u2011"
_MAX_WORDS = 4


def respellings(term: Term, query: Query) -> Expansions:
    """The forms of a term's other spellings. Most of them are in no text."""
    is_quoted = any(term.text in phrase for phrase in query.operators.phrases)
    if term.is_stop or term.is_prefix or is_quoted or is_unspaced(term.text):
        return {}
    words = [fold(token.text) for token in tokenize(term.text)]
    if not (0 < len(words) <= _MAX_WORDS and all(map(str.isalpha, words))):
        return {}
    found = [*_of_word(words[0], query)] if len(words) == 1 else [*_of_words(term, words, query)]
    own = phrase_of(words, ENGLISH)
    return {
        form: RESPELT_WEIGHT if is_sure else DOUBTFUL_WEIGHT
        for form, is_sure in sorted(found, key=lambda each: each[1])
        if form != own
    }


def joined_forms(word: str, query: Query) -> list[str]:
    """The forms of a word that was typed as two."""
    forms = [stem_term(word, language) for language in query.likely_languages]
    return [*forms, *(form for form, is_sure in _same_word(word) if is_sure)]


def _of_word(word: str, query: Query) -> Iterator[tuple[str, bool]]:
    yield from _same_word(word)
    if word.isascii():
        for first, second in splits(word):
            for language in query.likely_languages:
                yield f"{stem_term(first, language)} {stem_term(second, language)}", True
    # Every form of the word gets the same forms, so that a repeated word stays one term.
    own = stem(word, ENGLISH)
    for pair in query.halves:
        if own in pair.stems:
            yield from ((form, True) for form in joined_forms(pair.joined, query))


def _of_words(term: Term, words: list[str], query: Query) -> Iterator[tuple[str, bool]]:
    """For words with punctuation between them: pre-approval, colour-coded."""
    terms = [stem_term(word, ENGLISH) for word in words]
    for at, word in enumerate(words):
        for form, is_sure in _same_word(word):
            # Only a main term has a place in a phrase.
            main = form.removesuffix(SPELLING_SUFFIX)
            yield " ".join([*terms[:at], main, *terms[at + 1 :]]), is_sure
    if sum(map(term.text.count, _HYPHENS)) == len(words) - 1 and is_compound("".join(words)):
        yield from ((form, True) for form in joined_forms("".join(words), query))


def _same_word(word: str) -> Iterator[tuple[str, bool]]:
    if word.isascii():
        return other_spellings(word)
    return ((stem_term(each, ENGLISH), is_sure) for each, is_sure in with_other_prefixes(word))
