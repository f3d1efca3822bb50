"""Matches quoted phrases and prefixes as they were typed.

The index has only stems, so it can only list the passages that may match. Their text is then read.
"""

import re
import sys
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from os.path import basename

from ..store.index import Index
from ..store.schema import PASSAGE_BITS, File
from ..support.paths import display_path
from ..text.link_addresses import without_addresses
from ..text.normalisation import LETTER, fold, is_unspaced, normalise_width
from ..text.tokenizer import Token, boundary_term, exact_tokens, name_parts, tokenize
from .query.expansion import Expansions, name_phrases, phrase_of
from .query.parser import Query

# A word that any matching text spells the same way: not C++ or C#, nor one that was truncated.
_PLAIN_WORD = re.compile("[a-z]{1,40}(?<!plusplus)(?<!sharp)")
_NON_ASCII_LETTERS = re.compile(rf"(?:[^\0-\x7f](?<={LETTER}))+")


@dataclass(eq=False)
class ExactMatcher(ABC):
    """Checks passages and file names for a phrase or a prefix."""

    index: Index
    passages: list[int]  # those in which it may begin, in rising order
    named_files: set[int]  # the files whose names may have it
    checked: dict[int, bool]  # by passage, whether it begins there

    @abstractmethod
    def _check_passage(self, passage_id: int) -> bool: ...

    @abstractmethod
    def is_in_name(self, file: File) -> bool: ...

    @cached_property
    def named_documents(self) -> set[int]:
        return {file.document or 0 for file in self.index.catalog.files_of([], self.named_files)}

    def passages_in(self, document: int | None) -> list[int]:
        """Return the passages of a document in which it may begin."""
        first = (document or 0) << PASSAGE_BITS
        start, end = (bisect_left(self.passages, at) for at in (first, first + 2**PASSAGE_BITS))
        return self.passages[start:end]

    def begins_in(self, passage_id: int) -> bool:
        if passage_id not in self.checked:
            self.checked[passage_id] = self._check_passage(passage_id)
        return self.checked[passage_id]

    def is_in_text(self, document: int | None) -> bool:
        return any(map(self.begins_in, self.passages_in(document)))

    def may_be_in(self, document: int) -> bool:
        """Whether the document's text has it, or one of its names may."""
        return document in self.named_documents or self.is_in_text(document)


@dataclass(eq=False)
class Phrase(ExactMatcher):
    """A quoted phrase."""

    words: list[str]  # as typed, without case or accents
    stemmed: list[str]  # the phrase in index terms, for each language
    split_passages: set[int]  # those from which it may run on into the next passage
    is_common: bool  # it is in too many passages to list, so `passages` has only the split ones

    def fetch_all_passages(self) -> None:
        """List a common phrase's passages after all, for when many documents must be checked."""
        whole = self.index.postings.matching(self.stemmed)
        self.passages = sorted(self.split_passages.union(whole))
        self.is_common = False

    def passages_in(self, document: int | None) -> list[int]:
        listed = super().passages_in(document)
        if self.is_common and document:
            return self.index.postings.matching_in(self.stemmed, [document]) + listed
        return listed

    def has_word(self, word: str) -> bool:
        return set(exact_tokens(word)) <= set(self.words)

    def is_in_name(self, file: File) -> bool:
        if file.id not in self.named_files:
            return False
        name = display_path(basename(file.path))
        spellings = name, " ".join(name_parts(name))
        return any(self._is_in(exact_tokens(each)) for each in spellings)

    def _check_passage(self, passage_id: int) -> bool:
        passages = self.index.documents.passages_from(passage_id)
        passage = next(passages)
        texts = [passage.searched, passage.context] if passage.number == 1 else [passage.text]
        # A phrase may be in an address, or run on around one.
        texts += [bare] if (bare := without_addresses(texts[0])) != texts[0] else []
        if any(self._is_in(exact_tokens(text)) for text in texts if self._has_plain_words(text)):
            return True
        if passage_id not in self.split_passages:
            return False
        following = (word for each in islice(passages, 3) for word in exact_tokens(each.body))
        return self._is_in([*exact_tokens(passage.body), *islice(following, len(self.words) - 1)])

    def _has_plain_words(self, text: str) -> bool:
        """Rule out, without tokenising, the many passages that have only another form of a word."""
        folded, plain = _fold_letters(text), filter(_PLAIN_WORD.fullmatch, self.words)
        return all(re.search(f"{word}(?![a-z])(?<![a-z]{word})", folded) for word in plain)

    def _is_in(self, text: list[str]) -> bool:
        return f" {' '.join(self.words)} " in f" {' '.join(text)} "


@dataclass(eq=False)
class Prefix(ExactMatcher):
    """A prefix that is longer than some of its words' stems: `filin*`, as "filing" has "file"."""

    pattern: re.Pattern[str]
    certain_files: set[int]  # those with a term in their names that begins with the whole prefix

    def is_in_name(self, file: File) -> bool:
        return file.id in self.certain_files or (
            file.id in self.named_files
            and self._is_in(" ".join(name_parts(display_path(file.path))))
        )

    def _check_passage(self, passage_id: int) -> bool:
        passage = self.index.documents.passage(passage_id)
        return self._is_in(f"{passage.context}\n{passage.searched}")

    def _is_in(self, text: str) -> bool:
        return bool(self.pattern.search(_fold_letters(text)))


def find_phrase(index: Index, text: str, query: Query, common_freq: int) -> Phrase:
    """Look up a phrase's stems. It is common if at least `common_freq` passages have them."""
    postings, exact, typed = index.postings, exact_tokens(text), list(tokenize(text))
    stemmed = stemmed_phrases(typed, query.languages)
    # One that ends in a prefix is always listed, because it is slow to look up in each document.
    limit = sys.maxsize if stemmed[0].endswith("*") else common_freq
    found = postings.first_matching(stemmed, limit)
    is_common = len(found) == limit
    # Each passage is indexed with one extra term, made of its last word and the word after it.
    boundaries = [boundary_term(*pair) for pair in pairwise(exact)]
    split: set[int] = set()
    for term in postings.known_terms(boundaries):
        first_part = stemmed_phrases(typed[: boundaries.index(term) + 1], query.languages)
        split.update(postings.matching([term], first_part))
    passages = sorted(split.union(() if is_common else found))
    named = set(postings.matching_files(name_phrases(stemmed, query), "name"))
    return Phrase(index, passages, named, {}, exact, stemmed, split, is_common)


def find_prefix(index: Index, text: str, expansions: Expansions, query: Query) -> Prefix:
    """Look up a prefix. Passages with a term that begins with all of it need no reading."""
    postings, certain = index.postings, [each for each in expansions if each.endswith("*")]
    return Prefix(
        index,
        passages=postings.matching(expansions),
        named_files=set(postings.matching_files(name_phrases(expansions, query))),
        checked=dict.fromkeys(postings.matching(certain), True),
        pattern=re.compile(rf"(?<![^\W\d_]){re.escape(fold(text))}"),
        certain_files=set(postings.matching_files(name_phrases(certain, query))),
    )


def stemmed_phrases(typed: list[Token], languages: Iterable[str]) -> list[str]:
    """Return the words as a phrase of index terms in each language.

    In a script without spaces the last character may begin any pair, so it becomes a prefix.
    """
    texts = [word.text for word in typed]
    is_prefix = is_unspaced(texts[-1])
    texts[-1] = normalise_width(texts[-1])[0] if is_prefix else texts[-1]
    return list(dict.fromkeys(phrase_of(texts, each) + "*" * is_prefix for each in languages))


def _fold_letters(text: str) -> str:
    """Remove case and accents, and keep whatever separates the words."""
    if not text.isascii():
        text = _NON_ASCII_LETTERS.sub(lambda found: fold(found[0]), text)
    return text.lower()
