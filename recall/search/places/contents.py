"""Tells the ranking of places what one document has: from the index, or from its text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ...store.index import Index
from ...store.schema import PASSAGE_BITS
from ...text.passages import Passage
from ...text.snippets import matched_keys
from ..bm25 import Bm25
from .wordings import Wordings

_LOOKED_UP = 3
_NUMBER = 2**PASSAGE_BITS - 1

# For each key, the numbers of the passages that have its word.
Occurrences = dict[int, set[int]]


class Contents(Protocol):
    """A document's passages, and which of them have each word."""

    count: int
    anywhere: Occurrences  # in the passage or in its headings
    in_headings: Occurrences

    def passages_from(self, number: int) -> Iterator[Passage]: ...


class TextContents:
    """Found by reading every passage."""

    def __init__(self, passages: Sequence[Passage], wordings: Wordings) -> None:
        self._passages, self.count = passages, len(passages)
        self.anywhere: Occurrences = defaultdict(set)
        self.in_headings: Occurrences = defaultdict(set)
        highlights = wordings.highlights
        for number, passage in enumerate(passages):
            above = matched_keys(passage.context, highlights, passage.language)
            for key in above:
                self.in_headings[key].add(number)
            for key in above + matched_keys(passage.searched, highlights, passage.language):
                self.anywhere[key].add(number)

    def passages_from(self, number: int) -> Iterator[Passage]:
        return map(self._passages.__getitem__, range(number, self.count))


@dataclass
class IndexedContents:
    """Found in the index, which unpacks only the passages that are asked for."""

    index: Index
    document: int
    count: int
    anywhere: Occurrences = field(default_factory=lambda: defaultdict(set))
    in_headings: Occurrences = field(default_factory=lambda: defaultdict(set))

    def passages_from(self, number: int) -> Iterator[Passage]:
        return self.index.documents.passages_from((self.document << PASSAGE_BITS) + number)


def indexed_contents(
    index: Index, documents: Sequence[int], wordings: Wordings, scorers: Sequence[Bm25]
) -> dict[int, IndexedContents]:
    """The contents of a search's results, the best first. `scorers` have read most postings.

    What they have not read, common words and headings, is looked up only for the first results.
    """
    counts = index.documents.passage_counts(documents)
    contents = {each: IndexedContents(index, each, count) for each, count in counts.items()}
    clauses = {stats: clause for each in scorers for stats, clause in each.term_clauses.items()}
    first = [each for each in documents[:_LOOKED_UP] if counts.get(each, 0) > 1]
    for term in wordings.terms:
        if not (term.stats and term.stats.passage_freq):
            continue
        key, clause = wordings.highlights.keys[term.forms[0]], clauses.get(term.stats)
        # FTS5 would expand a prefix again for every document.
        whole = [form for form in term.stats.indexed_expansions if not form.endswith("*")]
        found = (
            [each for each in clause.term_freqs if each >> PASSAGE_BITS in counts] if clause else []
        )
        if first and not (clause and clause.is_complete):
            found += index.postings.matching_in(whole, first)
        for passage in found:
            contents[passage >> PASSAGE_BITS].anywhere[key].add(passage & _NUMBER)
        having = [document for document in first if len(contents[document].anywhere[key]) > 1]
        for passage in index.postings.matching_in(whole, having, "beside") if having else ():
            contents[passage >> PASSAGE_BITS].in_headings[key].add(passage & _NUMBER)
    return contents
