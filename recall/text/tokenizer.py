"""Splits text into tokens, and turns tokens into terms, for indexing, search and highlighting.

A token is a word, number or code as the text spells it. A term is what the index stores for it:
normalised and, for a word, stemmed. Each token has one main term, which keeps its position for
phrase search. It may have extra terms, which also find it: "mueller" for Müller, "4120" for 4.120,
"inv4471" for INV-4471.

`tokenize` and `token_terms` define the rules. `terms` gives the same result faster, by caching the
terms of each run, which is the text between two spaces.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import zip_longest
from operator import add
from string import ascii_lowercase, ascii_uppercase, punctuation
from typing import NamedTuple

from . import amounts
from .british_american import spelling_term
from .digits import ascii_digits
from .languages import BY_SCRIPT, COMPOUNDING, ENGLISH, stem, stemmer_for, stop_words
from .memo import Memo
from .normalisation import (
    LETTER,
    LETTER_NOT_DIGIT,
    UNSPACED,
    fold,
    is_unspaced,
    lower,
    normalise_width,
    spelled_out,
)
from .number_terms import number_terms
from .prefixes import arabic_stem

# Increase this with any change to the terms that a text gives, so that stored text is reindexed.
RULES_VERSION = 2

# Prefixes of special terms. No English stem begins with one, so they cannot collide.
FOREIGN_PREFIX = "_"  # a stem in another language than its script's default
REVERSED_PREFIX = "._"  # a long stem reversed, so that a prefix query finds a compound's end
INFIX_PREFIX = "._."  # a long stem from where a middle part of a compound may begin
_BOUNDARY_PREFIX = ".."  # the last token of a passage joined to the first of the next

# Hebrew, Arabic and the scripts of India, which write a prefix or a unit against its number.
_APART_FROM_NUMBERS = "[\u0590-\u0dff]"
# A token is a stretch of an unspaced script, a punctuated number, a name such as C++, a currency
# code before an amount, or letters and digits. A possessive 's is dropped.
_TOKEN = re.compile(
    rf"([{UNSPACED}]+|(?=[0-9]){amounts.PUNCTUATED}|[A-Za-z](?:\+\+|#)(?![A-Za-z])"
    rf"|(?i:eur|usd|gbp|chf|[ac][au]d|inr|[sdn][eko]k|pln|rs|kr)(?=[0-9]{{1,3}}[.,][0-9])"
    rf"|(?={_APART_FROM_NUMBERS}){LETTER_NOT_DIGIT}+|[0-9]++(?>(?:\.[0-9]++)*)(?={_APART_FROM_NUMBERS})"
    rf"|{LETTER}+(?:(?<=[0-9])\.[0-9]+)*)(?:['’ʼ][sS](?!{LETTER}))?"
)
# Codes and names whose punctuation is part of them: INV-4471, 12/03/2026, O'Brien, Wi-Fi.
_JOINED = re.compile(
    rf"(?<!{LETTER})(?:[OoDd]['’ʼ]{LETTER}{{3,30}}+"
    r"|(?=[A-Za-z_/-]{0,30}[0-9])[A-Za-z0-9]{1,20}+(?:[-_/][A-Za-z0-9]{1,20}+){1,5}"
    rf"|(?<!-)[A-Za-z]{{1,2}}-[A-Za-z]{{2,20}}+(?!{LETTER}|-))"
)
# Tokens such as iPhone15, USD500 and 3000km.
_LETTERS_AND_A_NUMBER = re.compile(
    r"(?<![A-Za-z0-9])(?:([A-Za-z]{3,20})([0-9]{1,9}(?:\.[0-9]+)?)|([0-9]{2,9})([A-Za-z]{2,20}))"
    r"(?![A-Za-z0-9])"
)
# Where a middle part of a compound is likely to begin.
_COMPOUND_BOUNDARY = re.compile("(?<=.{4})(?<=en|er|.[stz])(?=(?:sch|[^aeiou][lprt]?)?[aeiou].{7})")
# A character with its combining marks. macOS decomposes Korean and Japanese file names, and
# half-width kana have separate voicing marks.
_CHARACTER = re.compile(".[\u1160-\u11ff\u3099\u309a\uff9e\uff9f]*")
_DIGIT = re.compile("[0-9]")
_JOINING_PUNCTUATION = re.compile("[-_/'’ʼ]")
# Fast tests that rule out `_JOINED` and `_LETTERS_AND_A_NUMBER` for most runs.
_MAY_BE_JOINED = re.compile("[-_/'’ʼ](?:(?<=[A-Za-z0-9].)[A-Za-z0-9]|(?<=[OoDd].))")
_DIGIT_BESIDE_A_LETTER = re.compile("[0-9](?:(?<=[A-Za-z]{3}.)|[A-Za-z]{2})")
_NUMBER = re.compile(r"[0-9][0-9.,'’\s]*|v[0-9]+(?:\.[0-9]+)+")
_NAME_BOUNDARY = re.compile(
    r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
    r"|(?<=[A-Za-zÀ-ÿ])(?=[0-9])|(?<=[0-9])(?=[A-Za-zÀ-ÿ])"
)
# Lower-cases ASCII and blanks the punctuation that no token contains, so that more runs hit the
# cache.
_SIMPLIFY = bytes.maketrans(
    ascii_uppercase.encode() + b'!"$%&()*:;<=>?@[\\]^`{|}~\n',
    ascii_lowercase.encode() + b" " * 25,
)
# A run such as foo_bar or well-known has only the terms of its words, unless it has a short pair
# such as Wi-Fi, which is also joined.
_ONLY_WORDS = re.compile(rb"[a-z_/.,-]+")
_SHORT_PAIR = re.compile(rb"-(?<=[a-z]-)(?<![a-z]{3}-)[a-z]{2}")
_SEPARATORS_TO_SPACES = bytes.maketrans(b"_/.,-", b" " * 5)
_OUTER_PUNCTUATION = punctuation.replace("+", "").replace("#", "")  # C++ and C# keep theirs
# Unspaced text with no combining marks and nothing to normalise, whose bigrams are its terms.
_SIMPLE_UNSPACED = re.compile("[\u3041-\u3096\u30a1-\u30fa\u30fc\u4e00-\u9fff\uac00-\ud7a3]+")
_PACKED_EXTRA_TERMS = re.compile("\1([^\2]*)\2")
_MAX_TERM_LENGTH = 64
_MIN_COMPOUND_LENGTH = 7
_MAX_SIMPLE_WORD_LENGTH = 10


class Token(NamedTuple):
    """A token's text, and its offsets in the text that it came from."""

    text: str
    start: int
    end: int


class Terms(NamedTuple):
    """The main terms of a text in order, and its extra terms. Each is joined by spaces."""

    main: str
    extra: str


def tokenize(text: str) -> Iterator[Token]:
    """The tokens of a text. Scripts without spaces give a character bigram at each character."""
    for match in _TOKEN.finditer(ascii_digits(text)):
        token, start = match[1], match.start()
        if token.isascii() or not is_unspaced(token):
            yield Token(token, start, match.end(1))
        else:
            characters = _CHARACTER.findall(token)
            for character, following in zip_longest(characters, characters[1:], fillvalue=""):
                yield Token(character + following, start, start + len(character + following))
                start += len(character)


def joined_tokens(text: str) -> Iterator[Token]:
    """A token without the punctuation for each code or name such as INV-4471 or O'Brien."""
    for match in _JOINED.finditer(text):
        yield Token(_JOINING_PUNCTUATION.sub("", match[0]), *match.span())


def extra_tokens(text: str) -> Iterator[Token]:
    """The tokens that give extra terms: `joined_tokens`, and both parts of one like USD500."""
    if _MAY_BE_JOINED.search(text := ascii_digits(text)):
        yield from joined_tokens(text)
    if _DIGIT_BESIDE_A_LETTER.search(text):
        for match in _LETTERS_AND_A_NUMBER.finditer(text):
            yield from (Token(match[n], *match.span(n)) for n in range(1, 5) if match[n])


def spaced_amounts(text: str) -> Iterator[Token]:
    """A token for each number with spaces between its thousands, such as 4 120,00."""
    return (Token(match[0], *match.span()) for match in amounts.SPACED.finditer(text))


def terms(text: str, language: str = ENGLISH) -> Terms:
    """The terms to index for a text."""
    simplified = text.encode(errors="replace").translate(_SIMPLIFY)
    runs = simplified.replace(b". ", b"  ").replace(b", ", b"  ").split()
    main = " ".join(map(_run_terms(language).__getitem__, runs))
    spaced = amounts.SPACED.findall(text) if amounts.may_be_spaced(simplified) else ()
    extra = [term for amount in spaced for term in amounts.numbers(amount)]
    if "\1" in main:
        pieces = _PACKED_EXTRA_TERMS.split(main)
        main, extra = "".join(pieces[::2]), extra + pieces[1::2]
    extra += [term for term, _, _ in number_terms(text) if term not in extra]
    return Terms(main, " ".join(extra))


@cache
def terms_by_run(language: str) -> Memo[str, tuple[str, ...]]:
    """Maps a text that has no spaces to its main and extra terms."""

    def terms_of(run: str) -> tuple[str, ...]:
        found = _run_terms(language)[run.encode(errors="replace").translate(_SIMPLIFY).strip()]
        return tuple(found.replace("\1", " ").replace("\2", "").split())

    return Memo(terms_of)


def name_terms(name: str) -> str:
    """The terms of a file or folder name, which is also split at changes of case and at digits."""
    split = _split_name(name)
    whole, parts = terms(name), terms(split)
    # A name is too short to detect its language, so any long word is treated as a possible
    # compound.
    long = (token.text for token in tokenize(split) if len(token.text) > _MAX_SIMPLE_WORD_LENGTH)
    german = (term for token in long for term in token_terms("german")[token])
    reversed_stems = [term for term in german if term.startswith(REVERSED_PREFIX)]
    return " ".join(dict.fromkeys(filter(None, [*whole, *parts, *reversed_stems])))


def name_parts(name: str) -> list[str]:
    """The tokens of a name that is also split at dots, changes of case and digits."""
    return [token.text for token in tokenize(_split_name(name))]


def _split_name(name: str) -> str:
    return _NAME_BOUNDARY.sub(" ", name).replace(".", " ")


def exact_tokens(text: str) -> list[str]:
    """The tokens as a quoted phrase compares them: normalised, but not stemmed."""
    if not (bare := text.strip(_OUTER_PUNCTUATION)):
        return []
    if bare.isascii() and bare.isalpha():
        return [bare.lower()[:_MAX_TERM_LENGTH]]
    found: list[str] = []
    for token in _TOKEN.findall(ascii_digits(text)):
        if token.isascii() or not is_unspaced(token):
            found.append(_EXACT[token])
        elif _SIMPLE_UNSPACED.fullmatch(token):
            found += token
        else:
            found += [_EXACT[bigram.text] for bigram in tokenize(token)]
    return list(filter(None, found))


def boundary_term(last: str, first: str) -> str:
    """The term that finds a phrase across two passages, from the `exact_tokens` on either side."""
    return f"{_BOUNDARY_PREFIX}{last}.{first}"


@cache
def token_terms(language: str) -> Memo[str, tuple[str, ...]]:
    """Maps each token of a text in this language to its terms, the main one first."""
    return Memo(partial(_terms_of_token, language=language))


def stem_term(token: str, language: str) -> str:
    """A token's main term. It bypasses the cache, which suits guesses such as corrections."""
    return "".join(_terms_of_token(token, language)[:1])


def _terms_of_token(token: str, language: str) -> tuple[str, ...]:
    if token.isascii() and token.isalnum():
        folded = token.lower()[:_MAX_TERM_LENGTH]
        if folded.isalpha():
            return _stems(folded, folded, language)
        if token[0] != "0" or not folded.isdigit():
            return (folded,)
    if is_unspaced(token):
        return (normalise_width(token),)
    if not (folded := _exact(token)):
        return ()
    if _NUMBER.fullmatch(number := token if token[0] in "0123456789" else folded):
        return amounts.numbers(number[:_MAX_TERM_LENGTH])
    if _DIGIT.search(folded):
        return (folded,)
    accented = folded if token[-1] in "+#" else lower(token)[:_MAX_TERM_LENGTH]
    return _stems(folded, accented, language)


def _stems(folded: str, accented: str, language: str) -> tuple[str, ...]:
    """The terms of a word, given without and with its accents. The main term is first."""
    if language == ENGLISH and accented.isascii() and accented == folded:
        extra = spelling_term(folded, main := stem(folded, ENGLISH))
        return (main, extra) if extra else (main,)
    if not (stemmer := stemmer_for(folded, language)):
        return (folded,)
    if stemmer == "arabic":
        return (arabic_stem(accented) or folded,)
    if stemmer in BY_SCRIPT:
        return (fold(stem(accented, stemmer)) or folded,)
    if stemmer != ENGLISH and folded in stop_words(stemmer):
        # The suffix keeps "les" from matching the stem of "leasse".
        return (f"{FOREIGN_PREFIX}{folded}{FOREIGN_PREFIX}",)
    if accented == folded:
        stems = [fold(stem(folded, stemmer)) or folded]
    else:
        # Stemmers expect accents, but people also omit them or spell them out, so stem each
        # spelling.
        spellings = [accented] * (stemmer != ENGLISH) + [folded, spelled_out(accented)]
        stems = [fold(stem(each, stemmer)) or folded for each in dict.fromkeys(spellings)]
    found = stems if stemmer == ENGLISH else [FOREIGN_PREFIX + each for each in stems]
    if stemmer in COMPOUNDING and len(stems[0]) >= _MIN_COMPOUND_LENGTH:
        found.append(REVERSED_PREFIX + stems[0][::-1])
        for boundary in _COMPOUND_BOUNDARY.finditer(stems[0]):
            found.append(INFIX_PREFIX + stems[0][boundary.start() :])
    return tuple(dict.fromkeys(found))


def _exact(token: str) -> str:
    """A token normalised, but not stemmed."""
    if is_unspaced(token):
        return normalise_width(token)[0]
    if token[0] in "0123456789" and _NUMBER.fullmatch(token):
        return amounts.numbers(token[:_MAX_TERM_LENGTH])[0]
    return fold(token.replace("++", "plusplus").replace("#", "sharp"))[:_MAX_TERM_LENGTH]


@cache
def _run_terms(language: str) -> Memo[bytes, str]:
    """Maps a lower-case run to its terms, in the form that `_pack` gives them."""
    of_token = token_terms(language)

    def terms_of(run: bytes) -> str:
        if run.isalpha():
            word = run[:_MAX_TERM_LENGTH].decode()
            if language == ENGLISH:
                spelling = spelling_term(word, main := stem(word, ENGLISH))
                return _pack(main, [spelling]) if spelling else main
            main, *extra = _stems(word, word, language)
            return _pack(main, extra)
        if run.isdigit() and not run.startswith(b"0"):
            return run[:_MAX_TERM_LENGTH].decode()
        if _ONLY_WORDS.fullmatch(run) and not _SHORT_PAIR.search(run):
            return " ".join(map(of_run.__getitem__, run.translate(_SEPARATORS_TO_SPACES).split()))
        return _terms_token_by_token(ascii_digits(run.decode()), of_token)

    of_run = Memo(terms_of)
    return of_run


def _terms_token_by_token(text: str, of_token: Memo[str, tuple[str, ...]]) -> str:
    main: list[str] = []
    extra: list[str] = []
    for token in _TOKEN.findall(text):
        if token.isascii() or not is_unspaced(token):
            found = of_token[token]
            main += found[:1]
            extra += found[1:]
        elif _SIMPLE_UNSPACED.fullmatch(token):
            main += [*map(add, token, token[1:]), token[-1]]
        else:
            main += [of_token[bigram.text][0] for bigram in tokenize(token)]
    # The same tokens as `extra_tokens` gives, but without their offsets, which are slow to make.
    if _MAY_BE_JOINED.search(text):
        for joined in _JOINED.findall(text):
            extra += of_token[_JOINING_PUNCTUATION.sub("", joined)]
    if _DIGIT_BESIDE_A_LETTER.search(text):
        for parts in _LETTERS_AND_A_NUMBER.findall(text):
            extra += [term for part in parts if part for term in of_token[part]]
    return _pack(" ".join(main), extra)


def _pack(main: str, extra: list[str]) -> str:
    """One string: the main terms, then any extra terms between the characters \\1 and \\2.

    A text's runs can then be joined in one call, and their extra terms split off in another.
    """
    return f"{main}\1{' '.join(extra)}\2" if extra else main


_EXACT: Memo[str, str] = Memo(_exact)
