"""Which documents are left by the filters, the quoted phrases and the excluded words?"""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice
from os.path import basename

from ..paths import shown
from ..store.filters import Filter
from ..store.index import Index
from ..store.schema import PASSAGE_BITS, File
from ..text.letters import fold, is_unspaced, usual_width
from ..text.words import Word, exact_words, name_parts, seam, words
from .lookup import Lookup
from .operators import PREFIX
from .query import Query, Term
from .readings import PART_OF_COMPOUND, name_phrases, phrase_of

_PLAIN_WORD = re.compile("[a-z]+(?<!plusplus)(?<!sharp)")  # C++ and C# are spelt out


class Phrase:
    """The index narrows a quoted phrase down by its stems, and the text has the last word.

    One that `most` passages have is common. It is not listed, but sought in each document.
    """

    def __init__(self, index: Index, text: str, query: Query, most: int) -> None:
        self._index, self._exact = index, exact_words(text)
        typed, languages = list(words(text)), query.languages
        self.phrases = _phrases(typed, languages)
        if self.phrases[0].endswith("*"):
            most = sys.maxsize  # a prefix is too slow to seek in each document
        found = index.postings.first_holding(self.phrases, most)
        self.is_common = len(found) == most
        self.passages = [] if self.is_common else found
        seams = [seam(*self._exact[at - 1 : at + 1]) for at in range(1, len(self._exact))]
        self._cut: set[int] = set()  # where it may run on into the next passage
        for term in index.postings.counts_of_terms(seams):
            before_cut = _phrases(typed[: seams.index(term) + 1], languages)
            self._cut.update(index.postings.holding([term], before_cut))
        self.passages += self._cut
        self.passages.sort()
        self.named = set(index.postings.named(name_phrases(self.phrases, query), "name"))
        # Those that any text with the phrase has as they are spelt here.
        self._plain = [word for word in self._exact if _PLAIN_WORD.fullmatch(word)]
        self.passages_read = 0

    def inside(self, document: int | None) -> list[int]:
        """The passages of a document in which it may begin."""
        first = (document or 0) << PASSAGE_BITS
        start, end = (bisect_left(self.passages, at) for at in (first, first + 2**PASSAGE_BITS))
        listed = self.passages[start:end]
        if self.is_common and document:
            return self._index.postings.holding_in(self.phrases, [document]) + listed
        return listed

    def has(self, word: str) -> bool:
        return set(exact_words(word)) <= set(self._exact)

    def begins_in(self, passage_id: int) -> bool:
        passages = self._index.documents.passages_from(passage_id)
        passage = next(passages)
        self.passages_read += 1
        texts = [passage.text, *[passage.heading] * (passage.number == 1)]
        if any(self._is_in(exact_words(text)) for text in texts if self._may_be_in(text)):
            return True
        if passage_id not in self._cut:
            return False
        spill = len(self._exact) - 1
        following = [
            word for each in islice(passages, 3) for word in exact_words(each.text)[:spill]
        ]
        return self._is_in(exact_words(passage.text) + following[:spill])

    def is_in_name(self, file: File) -> bool:
        if file.id not in self.named:
            return False
        name = shown(basename(file.path))
        spellings = name, " ".join(name_parts(name))
        return any(self._is_in(exact_words(each)) for each in spellings)

    def _may_be_in(self, text: str) -> bool:
        """Far quicker than taking the text apart. Most that fail have another form of a word."""
        folded = fold(text)
        return all(word in folded for word in self._plain)

    def _is_in(self, exact: list[str]) -> bool:
        return f" {' '.join(self._exact)} " in f" {' '.join(exact)} "


class Scope:
    def __init__(self, index: Index, query: Query, only: Filter, lookup: Lookup, most: int) -> None:
        operators, postings = query.operators, index.postings
        self.phrases = [Phrase(index, text, query, most) for text in operators.phrases]
        self._unwanted = [Phrase(index, text, query, most) for text in operators.unwanted_phrases]
        self.checks_text = bool(self.phrases or self._unwanted)
        self._files = index.passing(only) if only != Filter() else None
        self.documents = None if self._files is None else set(self._files.values())
        for phrase in (each for each in self.phrases if not each.is_common):
            named = {file.document or 0 for file in index.catalog.files_of([], phrase.named)}
            holders = named.union([passage >> PASSAGE_BITS for passage in phrase.passages])
            self.documents = holders if self.documents is None else self.documents & holders
        self.barred_documents: set[int] = set()
        self._barred_files: set[int] = set()
        for text in operators.unwanted:
            prefix = PREFIX.fullmatch(text)
            typed = list(words(text))
            if any(is_unspaced(word.text) for word in typed):
                exact = _phrases(typed, query.languages)
            else:
                term = Term(text[typed[0].start : typed[-1].end], is_prefix=bool(prefix))
                readings = lookup.as_typed(term).readings
                exact = [phrase for phrase, worth in readings.items() if worth > PART_OF_COMPOUND]
            self.barred_documents.update(postings.documents_holding(exact))
            self._barred_files.update(postings.named(exact))

    def passages(self, passages: list[int]) -> list[int]:
        if (allowed := self.documents) is not None:
            passages = [each for each in passages if each >> PASSAGE_BITS in allowed]
        if barred := self.barred_documents:
            passages = [each for each in passages if each >> PASSAGE_BITS not in barred]
        return passages

    def files(self, files: set[int]) -> set[int]:
        return (files if self._files is None else files & self._files.keys()) - self._barred_files

    def allows(self, file: File) -> bool:
        return (
            (self._files is None or file.id in self._files)
            and (self.documents is None or (file.document or 0) in self.documents)
            and file.id not in self._barred_files
            and file.document not in self.barred_documents
        )

    def passages_read(self) -> int:
        """So far, to see whether they have a required phrase."""
        return sum(phrase.passages_read for phrase in self.phrases)

    def has_unwanted_phrase(self, file: File) -> bool:
        return any(
            phrase.is_in_name(file) or any(map(phrase.begins_in, phrase.inside(file.document)))
            for phrase in self._unwanted
        )


def _phrases(typed: list[Word], languages: Iterable[str]) -> list[str]:
    """A phrase that ends in one character of a script without spaces may go on in the text."""
    texts = [word.text for word in typed]
    is_open = is_unspaced(texts[-1])
    texts[-1] = usual_width(texts[-1])[0] if is_open else texts[-1]
    return list({phrase_of(texts, language) + "*" * is_open: 0 for language in languages})
