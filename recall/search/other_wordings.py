"""Lets other wordings of a query find documents, without letting a poor one overrule the query."""

from dataclasses import dataclass
from itertools import islice

from ..store.documents import Totals
from ..store.view import View
from .bm25 import Bm25
from .candidates import Candidates
from .match import Match
from .query.parser import parse
from .scope import Scope
from .scoring import Batch, NameScores, score_batch
from .term_stats import TermLookup, TermStats

# Shares of the query's best score, for a document that has all of a wording. It gains little while
# one document has all of the query, and more the less that is so. It is never far from the top.
_MIN_GAIN, _MAX_GAIN, _FLOOR = 0.1, 1.2, 0.7


@dataclass
class OtherWording:
    """One more wording, searched for within the query's scope."""

    sequence: list[TermStats]
    bm25: Bm25
    names: NameScores

    @classmethod
    def search(
        cls, index: View, text: str, scope: Scope, totals: Totals, file_count: int, limit: int
    ) -> "OtherWording":
        query = parse(text, totals.languages)
        sequence = TermLookup(index, query, totals.passages, corrects_typos=False).query_terms()
        terms, bm25 = [stats for _, stats in sequence], Bm25(totals)
        Candidates(index.postings, scope, bm25, limit).collect(sequence)
        return cls(terms, bm25, NameScores(list(dict.fromkeys(terms)), file_count))

    def best_documents(self, limit: int) -> list[int]:
        return list(islice(next(self.bm25.top_documents(limit)), limit))

    def best_files(self, scope: Scope, limit: int) -> list[int]:
        return self.names.top_files(scope)[:limit]


def add_wordings(
    index: View,
    batch: Batch,
    matches: list[Match],
    terms: list[TermStats],
    others: list[OtherWording],
) -> None:
    """Add a part to each score for the wording that fits best."""
    if not matches:
        return
    best = max(matches, key=lambda match: match.score)
    top, gain = (
        best.score or 1,
        _MIN_GAIN + (_MAX_GAIN - _MIN_GAIN) * (1 - _share(best, terms)) ** 2,
    )
    fits = [(0.0, match.passage) for match in matches]
    for other in others:
        own_terms = list(dict.fromkeys(other.sequence))
        copy = {key: list(files) for key, files in batch.items()}  # scoring sorts them
        own = score_batch(index, copy, own_terms, other.bm25, other.names)
        highest = max(match.score for match in own) or 1
        for number, match in enumerate(own):
            fit = _share(match, own_terms) * (match.score / highest) ** 0.5
            fits[number] = max(fits[number], (fit, match.passage), key=lambda each: each[0])
    for match, (fit, passage) in zip(matches, fits, strict=True):
        match.parts["other wordings"] = fit * max(gain * top, _FLOOR * top - match.score)
        match.passage = match.passage or passage


def _share(match: Match, terms: list[TermStats]) -> float:
    """How much of the wording a document has. Words that no document has count against it."""
    total = sum(stats.weighted_idf for stats in terms)
    return (
        sum(stats.weighted_idf for stats in terms if stats in match.terms) / total if total else 0
    )
