"""Scores text with BM25, twice: for each passage, and for each document as a whole.

Passage scores accumulate as clauses are added. Document scores are computed for a batch at a time.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..store.documents import Totals
from ..store.schema import PASSAGE_BITS
from .term_stats import TermStats, idf

# Passages are all about the same length, so they need no length normalisation: their b is 0.
_PASSAGE_K1 = 0.9
_DOCUMENT_K1, _DOCUMENT_B = 2.4, 0.9
_DOCUMENT_SHARE = 0.6  # of the text score; the best passage gives the rest
_PASSAGE_SHARE = 1 - _DOCUMENT_SHARE
_DOCUMENT_PAIR_WEIGHT = 1.5  # a recurring pair or phrase is better evidence than a recurring word
_MAX_TIED = 75
_CONTENTS_WEIGHT = 0.4  # a table of contents has the words of the page that it points to

# The labels of the clauses that are not single terms.
ADJACENT, NEAR, QUOTED = "adjacent words", "nearby words", "quoted phrase"


@dataclass(slots=True)
class Clause:
    """One summand of BM25: a term, a pair of terms or a phrase, with the passages that have it."""

    label: str
    weight: float
    passage_freq: int  # how many passages of the whole index have it
    term_freqs: dict[int, float]  # by passage
    is_complete: bool = True  # False if it was looked up only among the candidates
    stats: TermStats | None = None  # if it is a single term


class TextScore(NamedTuple):
    """How well one document's text matches."""

    passage: int  # the id of its best passage
    passage_score: float
    document_score: float
    terms: list[TermStats]  # those found anywhere in the document

    @property
    def parts(self) -> dict[str, float]:
        return {
            "passage": _PASSAGE_SHARE * self.passage_score,
            "whole document": _DOCUMENT_SHARE * self.document_score,
        }


class Bm25:
    """The clauses of one query, and the scores of the passages that have them."""

    def __init__(self, totals: Totals) -> None:
        self.totals = totals
        self._clauses: list[Clause] = []
        self.term_clauses: dict[TermStats, Clause] = {}
        self.passage_scores: dict[int, float] = {}
        self._lowered: set[int] = set()

    def add_term(self, stats: TermStats, freqs: dict[int, float], *, is_complete: bool) -> None:
        label = f"word {stats.term.text}"
        clause = Clause(label, stats.weight, stats.passage_freq, freqs, is_complete, stats)
        self.term_clauses[stats] = clause
        self._clauses.append(clause)
        self._accumulate(clause, freqs)

    def add_phrase(self, label: str, weight: float, passage_freq: int, passages: list[int]) -> None:
        """Add a clause for a phrase or a pair of terms. It counts once in each passage."""
        clause = Clause(label, weight, passage_freq, dict.fromkeys(passages, 1.0))
        self._clauses.append(clause)
        self._accumulate(clause, clause.term_freqs)

    def extend(self, stats: TermStats, passages: list[int]) -> None:
        """Record that a term which was added earlier is in these passages too."""
        clause = self.term_clauses[stats]
        new = {passage: 1.0 for passage in passages if passage not in clause.term_freqs}
        self._accumulate(clause, new)
        clause.term_freqs.update(new)

    def lower_contents(self, passages: list[int]) -> None:
        """Lower the scores of these passages, which are tables of contents or indexes, once."""
        for passage in (self.passage_scores.keys() & passages) - self._lowered:
            self.passage_scores[passage] *= _CONTENTS_WEIGHT
            self._lowered.add(passage)

    def top_documents(self, size: int) -> Iterator[list[int]]:
        """Yield lists of about `size` documents, ordered by their best passages.

        A list runs on to the end of a tie, or the order of indexing would decide what is in it.
        """
        scores, seen, last_score = self.passage_scores, set(), 0.0
        documents: list[int] = []
        for passage in sorted(scores, key=scores.__getitem__, reverse=True):
            if (document := passage >> PASSAGE_BITS) not in seen:
                if len(documents) >= size + _MAX_TIED * (scores[passage] == last_score):
                    yield documents
                    documents = []
                seen.add(document)
                documents.append(document)
                last_score = scores[passage]
        yield documents

    def score_documents(self, lengths: Mapping[int, int]) -> dict[int, TextScore]:
        """Score those of these documents that match, given their lengths in characters."""
        totals, scores = self.totals, self.passage_scores
        passages = {passage for passage in scores if passage >> PASSAGE_BITS in lengths}
        # The last one wins: the highest score, and among equals the first in its document.
        ranked = sorted(sorted(passages, reverse=True), key=scores.__getitem__)
        best = {passage >> PASSAGE_BITS: passage for passage in ranked}
        average_length = totals.characters / max(totals.documents, 1) or 1
        document_scores = dict.fromkeys(best, 0.0)
        terms: dict[int, list[TermStats]] = {document: [] for document in best}
        for clause in self._clauses:
            term_freqs: defaultdict[int, float] = defaultdict(float)
            for passage in clause.term_freqs.keys() & passages:
                term_freqs[passage >> PASSAGE_BITS] += clause.term_freqs[passage]
            weight = clause.weight * idf(self._document_freq(clause), totals.documents)
            weight *= 1 if clause.stats else _DOCUMENT_PAIR_WEIGHT
            for document, term_freq in term_freqs.items():
                length = lengths[document] / average_length
                document_scores[document] += weight * _document_tf(term_freq, length)
                if clause.stats:
                    terms[document].append(clause.stats)
        return {
            doc: TextScore(passage, scores[passage], document_scores[doc], terms[doc])
            for doc, passage in best.items()
        }

    def score_as_document(self, passage: int, relative_length: float) -> TextScore:
        """Score a passage as if it were a document of this length, where 1 is the average."""
        document_score = sum(
            self._weighted_idf(clause) * _document_tf(clause.term_freqs[passage], relative_length)
            for clause in self.clauses_in(passage)
        )
        terms = self.terms_in(passage)
        return TextScore(passage, self.passage_scores[passage], document_score, terms)

    def clauses_in(self, passage: int | None) -> list[Clause]:
        return [clause for clause in self._clauses if passage in clause.term_freqs]

    def terms_in(self, passage: int | None) -> list[TermStats]:
        return [clause.stats for clause in self.clauses_in(passage) if clause.stats]

    def explain(self, passage: int) -> dict[str, float]:
        """Return what each clause in the passage adds to its document's score."""
        parts: defaultdict[str, float] = defaultdict(float)
        for clause in self.clauses_in(passage):
            weight = _PASSAGE_SHARE * self._weighted_idf(clause)
            parts[clause.label] += weight * _tf(clause.term_freqs[passage], _PASSAGE_K1)
        return parts

    def _weighted_idf(self, clause: Clause) -> float:
        return clause.weight * idf(clause.passage_freq, self.totals.passages)

    def _document_freq(self, clause: Clause) -> float:
        """Return how many documents have the clause: counted if possible, and else estimated."""
        counted = len({passage >> PASSAGE_BITS for passage in clause.term_freqs})
        if clause.is_complete and len(clause.term_freqs) == clause.passage_freq:
            return counted
        # Assume that it has as many passages per document everywhere as among the candidates.
        documents = max(self.totals.documents, 1)
        estimate = clause.passage_freq * counted / max(len(clause.term_freqs), 1)
        return documents * (1 - math.exp(-estimate / documents))

    def _accumulate(self, clause: Clause, term_freqs: Mapping[int, float]) -> None:
        weight, scores = self._weighted_idf(clause), self.passage_scores
        gains = {freq: weight * _tf(freq, _PASSAGE_K1) for freq in set(term_freqs.values())}
        for passage, term_freq in term_freqs.items():
            scores[passage] = scores.get(passage, 0) + gains[term_freq]


def _tf(term_freq: float, k1: float, b: float = 0, relative_length: float = 1) -> float:
    """Return BM25's term frequency factor, which saturates at k1 + 1."""
    return term_freq * (k1 + 1) / (term_freq + k1 * (1 - b + b * relative_length))


def _document_tf(term_freq: float, relative_length: float) -> float:
    return _tf(term_freq, _DOCUMENT_K1, _DOCUMENT_B, relative_length)
