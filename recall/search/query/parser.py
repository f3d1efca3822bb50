"""Parses a query into terms, operators and intent."""

import datetime
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from ...text.dates import Order
from ...text.digits import ascii_digits
from ...text.languages import COMPOUNDING, ENGLISH, language_of_query, stop_words
from ...text.normalisation import is_unspaced, lower, normalise_width
from ...text.snippets import AnswerKind
from ...text.stopwords import UNSPACED_STOP_WORDS
from ...text.tokenizer import Token, spaced_amounts, tokenize
from . import fiscal
from .direction import Direction, direction_of
from .framing import answer_kind, descriptions_of_the_file, instructions, pages_named
from .halves import Halves, halves_in
from .intent import Intent, Role, Span, detect_intent, role_at
from .operators import PREFIX, Operators, split_operators
from .spaced_numbers import SpacedNumber, spaced_numbers

MAX_TERMS = 48
_MAX_PARTS = 24
_MAX_SPELLING_LANGUAGES = 4
# After these, a stop word is a noun: "my will".
_DETERMINERS = frozenset({"my", "our", "his", "her", "their", "the", "last"})
_ALSO_NOUNS = frozenset({"will", "can", "mine"})
_GENERIC_NOUNS = frozenset({"file", "files", "document", "documents"})


@dataclass(frozen=True, slots=True)
class Term:
    """One word of a query. `INV-4471` and `o'brien` are each one term."""

    text: str  # as typed
    start: int = 0  # its offset in the query's text
    is_stop: bool = False
    is_prefix: bool = False
    # Words joined by punctuation ("rent/deposit"), to search for if no document has them together.
    parts: tuple["Term", ...] = ()
    role: Role = Role.CONTENT
    position: int = 0  # among all the query's terms, stop words included
    names_file: bool = False  # it says where to look: "according to the annual report"
    replaces_parts: bool = False  # they mean nothing apart, as the groups of a phone number

    @property
    def is_intent(self) -> bool:
        return self.role not in (Role.CONTENT, Role.INSTRUCTION)


@dataclass(frozen=True, slots=True)
class Query:
    """A parsed query."""

    terms: list[Term]  # in order, repeats included
    operators: Operators
    intent: Intent
    language: str  # empty if it could not be detected
    # The languages to stem in: all that are indexed, as a name or loan word may be in any document.
    languages: tuple[str, ...]
    is_truncated: bool  # it had more than MAX_TERMS words
    pages: tuple[int, ...] = ()  # those that it names; -1 is the last
    asks_for: AnswerKind = ""
    direction: Direction = field(default_factory=Direction)
    halves: tuple[Halves, ...] = ()
    typed: str = ""  # with its digits in their own script; those of the terms are ASCII
    # Identifiers and dates that span several of `terms`, which are their `parts`.
    numbers: tuple[Term, ...] = ()
    date_order: Order = ""  # of the one document that is searched, if it shows one

    @property
    def is_listing(self) -> bool:
        """Whether it only describes files, as "last year's spreadsheets" does."""
        return bool(self.intent) and all(
            term.is_intent or term.is_stop or term.text.lower() in _GENERIC_NOUNS
            for term in self.terms
        )

    @property
    def has_subject(self) -> bool:
        """Whether vector search can help: the query is not just figures, codes or a listing."""
        return not (self.is_listing or all(re.search(r"\d", term.text) for term in self.terms))

    @property
    def likely_languages(self) -> tuple[str, ...]:
        """The few languages in which to look for corrections, since each one costs time."""
        return (ENGLISH,) if self.language == ENGLISH else self.languages[:_MAX_SPELLING_LANGUAGES]

    @property
    def compounding_languages(self) -> frozenset[str]:
        """The languages in which its words may be compounds, or parts of them."""
        if self.language and self.language not in COMPOUNDING:
            return frozenset()
        return COMPOUNDING.intersection(self.languages)


def parse(text: str, indexed: Collection[str] = (), *, has_operators: bool = False) -> Query:
    """`indexed` is the languages of the documents. Chat messages have no operators."""
    as_typed, text = text, ascii_digits(text)
    operators = split_operators(text) if has_operators else Operators(text)
    text = fiscal.in_one_spelling(operators.text)
    language = language_of_query([lower(word.text) for word in tokenize(text)], indexed)
    stopwords, typed = stop_words(language or ENGLISH), []
    numbers = spaced_numbers(text, stopwords)
    intent, spans = detect_intent(_without_identifiers(text, numbers), datetime.date.today())
    spans += [Span(*each, Role.INSTRUCTION) for each in instructions(text)]
    sources = list(descriptions_of_the_file(text))
    for position, term in enumerate(_split_terms(text, stopwords, has_operators)):
        is_quoted = any(term.text in phrase for phrase in operators.phrases)
        role = Role.CONTENT if is_quoted else role_at(spans, term.start) or Role.CONTENT
        is_stop = term.is_stop or role in (Role.INTENT_ONLY, Role.INSTRUCTION)
        names_file = any(start <= term.start < end for start, end in sources)
        typed.append(
            replace(term, position=position, role=role, is_stop=is_stop, names_file=names_file)
        )
    word_count, terms, seen = 0.0, [], set()
    # Stop words are searched for only if the query has nothing else.
    for term in [term for term in typed if not term.is_stop] or typed:
        # A pair of Chinese or Thai characters is about half a word.
        word_count += 0 if term.text.lower() in seen else 0.5 if is_unspaced(term.text) else 1
        seen.add(term.text.lower())
        if word_count <= MAX_TERMS:
            terms.append(term)
    languages = tuple(dict.fromkeys([ENGLISH, *[language] * (language in indexed), *indexed]))
    return Query(
        terms,
        operators,
        intent,
        language,
        languages,
        word_count > MAX_TERMS,
        pages_named(text),
        answer_kind(text),
        direction_of(typed),
        halves=halves_in(text),
        typed=as_typed,
        numbers=tuple(_number_terms(text, numbers, terms, operators)),
    )


def _without_identifiers(text: str, numbers: list[SpacedNumber]) -> str:
    """The 2019 of a phone number is no year."""
    for start, end, is_certain in numbers:
        if is_certain:
            text = text[:start] + "#" * (end - start) + text[end:]
    return text


def _number_terms(
    text: str, numbers: list[SpacedNumber], terms: list[Term], operators: Operators
) -> Iterator[Term]:
    for start, end, is_certain in numbers:
        typed = text[start:end]
        parts = tuple(t for t in terms if start <= t.start and t.start + len(t.text) <= end + 1)
        is_quoted = any(typed in phrase for phrase in operators.phrases)
        if parts and typed != parts[0].text and not (is_quoted or text[end : end + 1] == "*"):
            role = Role.DATE if all(part.role is Role.DATE for part in parts) else Role.CONTENT
            yield Term(
                typed,
                start,
                parts=parts,
                role=role,
                position=parts[0].position,
                replaces_parts=is_certain,
            )


def _split_terms(text: str, stopwords: frozenset[str], has_operators: bool) -> Iterator[Term]:
    amounts = list(spaced_amounts(text))
    before, is_all_caps = "", text.isupper()
    for token in re.finditer(r"\S+", text):
        if has_operators and (prefix := PREFIX.fullmatch(token[0])) and not is_unspaced(prefix[1]):
            yield Term(prefix[1], token.start(), is_prefix=True)
            continue
        located = (
            Token(word.text, token.start() + word.start, token.start() + word.end)
            for word in tokenize(token[0])
        )
        for unspaced, group in groupby(located, lambda word: is_unspaced(word.text)):
            run = list(group)
            if unspaced:
                yield from _character_pairs(text, run)
            elif amount := next((a for a in amounts if a.start <= run[0].start < a.end), None):
                if amount.start == run[0].start:
                    parts = tuple(Term(part, amount.start) for part in amount.text.split())
                    yield Term(amount.text, amount.start, parts=parts)
            else:
                term = _joined_term(text, run[:_MAX_PARTS], stopwords, before, is_all_caps)
                before = term.text.lower()
                yield term


def _joined_term(
    text: str, run: list[Token], stopwords: frozenset[str], before: str, is_all_caps: bool
) -> Term:
    """Return one term for a run of words that only punctuation separates."""
    # French and Italian attach their articles, which are dropped: l'assurance, dell'affitto.
    if len(run) > 1 and text[run[0].end] in "'’" and "a" in stopwords and "the" not in stopwords:
        run = run[1:] if lower(run[0].text) in stopwords else run
    typed = text[run[0].start : run[-1].end]
    plain = typed.lower().replace("’", "'")
    is_name = (typed.isupper() and len(typed) > 1 and not is_all_caps) or (
        plain in _ALSO_NOUNS and before in _DETERMINERS
    )
    parts: tuple[Term, ...] = ()
    if len(run) > 1 and not re.search(r"\d", typed):
        parts = tuple(_joined_term(text, [word], stopwords, "", is_all_caps) for word in run)
    return Term(typed, run[0].start, plain in stopwords and not is_name, parts=parts)


def _character_pairs(text: str, run: list[Token]) -> Iterator[Term]:
    """Yield the terms of text without spaces, which is indexed as overlapping character pairs."""
    stop_spans = [
        found.span() for found in UNSPACED_STOP_WORDS.finditer(text, run[0].start, run[-1].end)
    ]
    for index, word in enumerate(run):
        is_stop = any(start <= word.start and word.end <= end for start, end in stop_spans)
        if len(normalise_width(word.text)) > 1:
            yield Term(word.text, word.start, is_stop)
        elif index == 0 or run[index - 1].end != word.end:
            yield Term(word.text, word.start, is_prefix=True)  # matches any pair that it begins
