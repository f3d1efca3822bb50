"""Ranks the passages of one document, for a query and its other wordings.

A word counts by its rarity within the document. Which passages have each word picks a shortlist,
their text gives each a score for every wording, and the scores are fused. With meaning on, the
nearest passages join them.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from ...text.passages import Passage
from ...text.snippets import WordMatch
from ..query.number_forms import has_other_spellings
from ..term_stats import idf
from .contents import Contents
from .meaning import Similarity, meaning_scores
from .scoring import Evidence, Weights
from .wordings import PlaceTerm, Wordings

_INDEX_IDF_SHARE = 0.4  # rarity in the whole index counts too, where that is known
_HEADING_BONUS = 0.8  # in the shortlist
_MIN_SHORTLISTED = 0.4  # of the best passage's score there
# The query leads if a passage has all of it. Else a wording that is found whole does.
_QUERY_WEIGHT, _QUERY_COVERAGE_WEIGHT = 0.35, 3.0
_SERVED_DISCOUNT = 0.5  # a wording that has had its place gives way to the others
_NAMED_PAGE_SCORE = 1.5
_MAX_PASSAGES_OF_A_PAGE = 8
_MAX_NEAREST = 3  # passages that join the shortlist by their meaning


class Place(NamedTuple):
    """A passage that answers the query."""

    number: int  # within its document
    passage: Passage
    score: float  # about 1 for the best place of a wording that is found whole
    weights: dict[int, float]  # of the words to mark in it, by their keys
    matches: list[WordMatch] | None = None  # in its searched text, if they have been found


class PlaceRanker:
    """The places of one document. `is_in_name` says which terms its file's name has."""

    def __init__(
        self,
        contents: Contents,
        wordings: Wordings,
        is_in_name: Callable[[PlaceTerm], bool],
        similarity: Similarity | None = None,
    ) -> None:
        self._contents, self._wordings = contents, wordings
        self._is_in_name, self._similarity = is_in_name, similarity
        self._weights = [self._weigh(wording, is_in_name) for wording in wordings.keyed]

    def matching(self) -> set[int]:
        """The numbers of the passages that have any word."""
        return set().union(*self._contents.anywhere.values())

    def places(self, depth: int, among: Collection[int] | None = None) -> Iterator[Place]:
        """The best first. `depth` passages are read for each wording, and only those `among`."""
        named = self._named_pages() if self._wordings.pages and among is None else set()
        numbers = named.union(*(self._shortlist(each, depth, among) for each in self._weights))
        evidence = self._evidence(numbers)
        scores = [_relative(evidence, each) for each in self._weights]
        trust = [
            evidence[max(each, key=each.__getitem__)].coverage(weights) if each else 0
            for each, weights in zip(scores, self._weights, strict=True)
        ]
        meaning = self._meaning(max(trust)) if among is None and not named else {}
        nearest = nlargest(_MAX_NEAREST, meaning, key=meaning.__getitem__)
        if joining := self._evidence(set(nearest) - numbers):
            evidence |= joining
            scores = [_relative(evidence, each) for each in self._weights]
        meaning = {n: meaning[n] * evidence[n].prior ** 2 for n in meaning.keys() & evidence}
        trust[0] = _QUERY_WEIGHT + _QUERY_COVERAGE_WEIGHT * trust[0] ** 3 if len(trust) > 1 else 1

        def fused(number: int) -> float:
            parts = (t * each.get(number, 0) ** 2 for t, each in zip(trust, scores, strict=True))
            return sum(parts) + meaning.get(number, 0) + _NAMED_PAGE_SCORE * (number in named)

        while evidence and (score := fused(best := max(evidence, key=fused))):
            marked: defaultdict[int, float] = defaultdict(float)
            for at, weights in enumerate(self._weights):
                share = scores[at].get(best, 0)
                for key, weight in weights.words.items():
                    marked[key] += share * weight
                trust[at] *= 1 - _SERVED_DISCOUNT * share**2 * (len(trust) > 1)
            chosen = evidence.pop(best)
            yield Place(best, chosen.passage, score, marked, chosen.matches)

    def _evidence(self, numbers: set[int]) -> dict[int, Evidence]:
        return {
            number: Evidence(next(self._contents.passages_from(number)), self._wordings.highlights)
            for number in sorted(numbers)
        }

    def _meaning(self, coverage: float) -> dict[int, float]:
        if not self._similarity or self._contents.count < 2:
            return {}
        subject = self._wordings.subject(self._is_in_name)
        return meaning_scores(self._similarity, subject, coverage) if subject else {}

    def _weigh(
        self, wording: Sequence[tuple[int, PlaceTerm]], is_in_name: Callable[[PlaceTerm], bool]
    ) -> Weights:
        count, having = self._contents.count, self._contents.anywhere
        plain = {key: term.weight_in(is_in_name(term)) for key, term in wording}
        words = {}
        for key, term in wording:
            rarity = idf(len(having[key]), count)
            if term.stats:
                rarity *= (term.stats.idf / rarity) ** _INDEX_IDF_SHARE
            words[key] = plain[key] * rarity
        pairs = {
            (a, b): min(plain[a], plain[b]) * idf(len(having[a] & having[b]) / 2, count)
            for (a, _), (b, _) in pairwise(wording)
        }
        typed = {
            key: term.term.text.lower()
            for key, term in wording
            if (term.term.text.isalpha() and not term.term.is_prefix)
            or has_other_spellings(term.term.text, term.forms)
        }
        present = {key: weight for key, weight in words.items() if having[key]}
        return Weights(present, pairs, typed, sum(words.values()))

    def _shortlist(self, weights: Weights, depth: int, among: Collection[int] | None) -> list[int]:
        scores: defaultdict[int, float] = defaultdict(float)
        for key, weight in weights.words.items():
            for number in self._contents.anywhere[key]:
                scores[number] += weight
            for number in self._contents.in_headings[key]:
                scores[number] += _HEADING_BONUS * weight
        best = nlargest(depth, sorted(scores if among is None else among), key=scores.__getitem__)
        return [n for n in best if scores[n] >= _MIN_SHORTLISTED * scores[best[0]] or depth > 30]

    def _named_pages(self) -> set[int]:
        """The passages of the pages that the query names, by their own number or their position."""
        pages, last = self._wordings.pages, self._contents.count - 1
        wanted = {f"{unit} {number}" for number in pages for unit in ("page", "slide")}
        found = [last] if -1 in pages else []
        for number, passage in enumerate(self._contents.passages_from(0)):
            if not passage.where.startswith(("page ", "slide ")):
                break
            if passage.where in wanted or f"page {passage.printed_page}" in wanted:
                found.append(number)
        return set(found[: _MAX_PASSAGES_OF_A_PAGE * len(pages)])


def _relative(evidence: dict[int, Evidence], weights: Weights) -> dict[int, float]:
    """The passages' scores for one wording, as shares of the best."""
    scores = {number: each.score(weights) for number, each in evidence.items()}
    best = max(scores.values(), default=0)
    return {number: score / best for number, score in scores.items() if score}
