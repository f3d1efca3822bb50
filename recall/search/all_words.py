"""Finds every file that has all of some words, for a list. Nothing is ranked or corrected."""

import sys
from dataclasses import dataclass, field, replace
from os.path import basename

from ..errors import BadArgument
from ..store.index import Index
from ..store.list_catalog import ListFile
from ..store.schema import PASSAGE_BITS
from ..text.digits import ascii_digits
from ..text.joined_words import is_written_apart
from ..text.languages import ENGLISH, stop_words
from ..text.normalisation import fold, is_unspaced
from ..text.snippets import HighlightTerms, matched_keys
from ..text.tokenizer import INFIX_PREFIX, REVERSED_PREFIX, tokenize
from .exact_match import ExactMatcher, find_phrase, find_prefix, stemmed_phrases
from .query.date_forms import days_in
from .query.expansion import COMPOUND_PART_WEIGHT, expand, name_phrases
from .query.operators import PREFIX, Operators, split_operators
from .query.parser import MAX_TERMS, Query, Term, parse
from .query.respelling import RESPELT_WEIGHT, respellings
from .query.spaced_numbers import spaced_numbers
from .query.spelling import Vocabulary


@dataclass(frozen=True, slots=True)
class Word:
    """A word, prefix or quoted phrase, the documents that may have it, and the names that do."""

    text: str
    forms: list[str]
    documents: set[int]
    named_files: set[int]
    matcher: ExactMatcher | None = None  # reads the text, where the index cannot tell
    # The documents that have only a spelling that may be another word: "check" for "cheque".
    doubtful: set[int] = field(default_factory=set)

    def is_in(self, file: ListFile) -> bool:
        return file.id in self.named_files or (
            file.document in self.documents
            and (not self.matcher or self.matcher.is_in_text(file.document))
        )


class AllWords:
    """The words that a document or its name must have, and those that neither may have."""

    def __init__(self, index: Index, text: str) -> None:
        self._index = index
        self._query = parse(text, index.documents.totals().languages)
        operators = _operators(ascii_digits(text))
        quoted = {word for phrase in operators.phrases for word in phrase.split()}
        rest, self._numbers, self._codes = _split_numbers(operators)
        plain = [
            word for word in dict.fromkeys([*rest.split(), *self._numbers]) if word not in quoted
        ]
        plain = [word for word in plain if any(tokenize(word))]
        if len(plain) > MAX_TERMS:
            raise BadArgument(f"A list takes {MAX_TERMS} words at most.")
        self.required = [*map(self._word_or_code, plain), *map(self._phrase, operators.phrases)]
        self.excluded = [
            *map(self._word, operators.excluded_words),
            *map(self._phrase, operators.excluded_phrases),
        ]
        if text.strip() and not (self.required or self.excluded):
            raise BadArgument(f"{text[:80]!r} has no word to look for.")

    def allow(self, file: ListFile, without: Word | None = None) -> bool:
        """Whether the file fits. It need not have the word `without`."""
        for word in self.required:
            if word is not without and not word.is_in(file):
                return False
        return not (self.excluded and any(word.is_in(file) for word in self.excluded))

    def in_folder_names(self, word: Word) -> set[int]:
        """The files that lie below a folder with this word in its name."""
        phrases = name_phrases(word.forms, self._query)
        return set(self._index.postings.matching_files(phrases, "folder"))

    def _word_or_code(self, text: str) -> Word:
        """A document with ZX999ZZ has both words of "zx99 9zz"."""
        word = self._word(text)
        for code in (self._word(code) for code in self._codes if f" {text} " in f" {code} "):
            word = replace(
                word,
                forms=word.forms + code.forms,
                documents=word.documents | code.documents,
                named_files=word.named_files | code.named_files,
            )
        return word

    def _word(self, text: str) -> Word:
        index, query, typed = self._index, self._query, list(tokenize(text))
        matcher, term = None, None
        if text in self._numbers:
            forms = _forms(Term(text), query)
        elif any(is_unspaced(token.text) for token in typed):
            forms = stemmed_phrases(typed, query.languages)
        elif prefix := PREFIX.fullmatch(text):
            forms = _forms(Term(prefix[1], is_prefix=True), query)
            if stems := list(Vocabulary(index, query.languages).shorter_stems(prefix[1])):
                forms += stems
                matcher = find_prefix(index, prefix[1], dict.fromkeys(forms, 1), query)
        else:
            forms = _forms(term := Term(text[typed[0].start : typed[-1].end]), query)
        respelt = respellings(term, query) if term else {}
        sure = [form for form, weight in respelt.items() if weight == RESPELT_WEIGHT]
        # The index cannot tell "child care" from "child. Care", so those passages are read.
        apart = [form for form in sure if " " in form and len(typed) == 1]
        forms = list(dict.fromkeys([*forms, *sure]))
        documents = set(index.postings.matching_documents([f for f in forms if f not in apart]))
        documents |= self._written_apart(fold(typed[0].text), apart, documents) if apart else set()
        doubtful = set(index.postings.matching_documents(respelt.keys() - sure)) - documents
        # Text that was masked since it was indexed must not confirm a guessed secret.
        outdated = set(index.documents.with_outdated_masking())
        for document in documents & outdated:
            if not self._is_in_text(forms, document):
                documents.remove(document)
        named = index.postings.matching_files(name_phrases(forms, query), "name")
        return Word(
            text,
            forms,
            documents,
            set(named) & self._named(matcher) if matcher else set(named),
            matcher,
            doubtful - outdated,
        )

    def _written_apart(self, word: str, forms: list[str], known: set[int]) -> set[int]:
        """The documents, besides those that are `known`, that have the word as two."""
        found: set[int] = set()
        for each in self._index.postings.matching(forms):
            if (document := each >> PASSAGE_BITS) not in known and document not in found:
                passage = self._index.documents.passage(each)
                if is_written_apart(word, f"{passage.context}\n{passage.searched}"):
                    found.add(document)
        return found

    def _phrase(self, text: str) -> Word:
        phrase = find_phrase(self._index, text, self._query, sys.maxsize)
        documents = {passage >> PASSAGE_BITS for passage in phrase.passages}
        return Word(text, phrase.stemmed, documents, self._named(phrase), phrase)

    def _named(self, matcher: ExactMatcher) -> set[int]:
        """The files whose own names have it as it was typed."""
        files = self._index.catalog.newest_among(matcher.named_files)
        by_name = (file._replace(path=basename(file.path)) for file in files)
        return {file.id for file in by_name if matcher.is_in_name(file)}

    def _is_in_text(self, forms: list[str], document: int) -> bool:
        highlights = HighlightTerms([(forms, 1)])
        passages = self._index.documents.passages_from(document << PASSAGE_BITS)
        return any(matched_keys(f"{p.context}\n{p.text}", highlights, p.language) for p in passages)


def _operators(text: str) -> Operators:
    # A search for only "-word" looks for that word. A list excludes it, so a word is put before it.
    operators = split_operators(f"x {text}")
    if split_operators(operators.text) != Operators(operators.text):
        raise BadArgument("There are too many quoted phrases and excluded words.")
    return operators._replace(text=operators.text[2:])


def _split_numbers(operators: Operators) -> tuple[str, list[str], list[str]]:
    """The text without its dates and identifiers; those; and words that may be one code."""
    rest, numbers, codes = operators.text, [], []
    for start, end, is_certain in spaced_numbers(operators.text, stop_words(ENGLISH)):
        typed = operators.text[start:end]
        if any(typed in phrase for phrase in operators.phrases) or rest[end : end + 1] == "*":
            continue
        if is_certain and " " not in typed and rest[end : end + 2].removeprefix("-")[:1].isalpha():
            continue  # with its check letter it is one word: 12.345.678-Z
        if is_certain or days_in(typed):
            numbers.append(typed)
            rest = rest[:start] + " " * len(typed) + rest[end:]
        else:
            codes.append(typed)
    return rest, numbers, codes


def _forms(term: Term, query: Query) -> list[str]:
    """All forms of a word, but no rounded number.

    Of compounds, only those that end in the word are kinds of it, as a Mietvertrag is a Vertrag.
    """
    least = COMPOUND_PART_WEIGHT if any(map(str.isalpha, term.text)) else 0.99
    return [
        form
        for expansions in expand(term, query)
        for form, weight in expansions.items()
        if weight > least or _is_compound_end(form)
    ]


def _is_compound_end(form: str) -> bool:
    return form.startswith(REVERSED_PREFIX) and not form.startswith(INFIX_PREFIX)
