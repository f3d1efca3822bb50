"""Which documents match best? BM25 on passages, with phrase, name, folder and recency signals."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from heapq import nlargest
from itertools import islice

from ..store.index import Index
from ..store.postings import Filter, NameMatch
from ..store.schema import PASSAGE_BITS, File
from .query import Query, Term

# Each weight is in units of one mention of the word in the best passage.
_PHRASE_WEIGHT = 0.3
_ELSEWHERE_WEIGHT = 0.3  # a word that is in the document, but not in that passage
_NAME_WEIGHTS = {"name": 1.5, "folder": 0.6}
# A file saved today gains this share of its score, and one saved a year ago half of it.
_RECENCY_SHARE = 0.02
_YEAR_NS = 365 * 86_400 * 10**9

# Rare words choose the candidates, until this many matches have been fetched. The commoner
# words then only add to the scores of the best passages, and of the best-named documents.
_MATCHES_FETCHED = 20_000
_PASSAGES_RESCORED = 500
_NAMED_RESCORED = 50
_BATCH = 100


@dataclass(slots=True)
class Sought:
    """A term, and what the index holds of it."""

    term: Term
    count: int
    rarity: float
    names: dict[str, list[NameMatch]]
    strengths: dict[int, float] = field(default_factory=dict)  # by passage

    @property
    def is_absent(self) -> bool:
        return not (self.count or any(self.names.values()))


@dataclass(frozen=True, slots=True)
class Match:
    """One document, with every path that has its content, the best named first."""

    score: float
    files: list[File]
    passage: int | None  # the best one; None if only the name matches
    in_passage: frozenset[str]  # the phrases found there
    in_name: frozenset[str]


class Ranking:
    def __init__(self, index: Index, query: Query, only: Filter, wanted: int) -> None:
        self._catalog = index.catalog
        self._postings = index.postings(only)
        self.files = index.catalog.count_files()
        self.passages = self._postings.passages
        self.sought = self._look_up(query.terms)
        self._passage_scores: defaultdict[int, float] = defaultdict(float)
        self._name_scores: defaultdict[NameMatch, float] = defaultdict(float)
        self._in_name: defaultdict[int, set[str]] = defaultdict(set)
        self._score_names()
        self._score_passages(query, wanted)

    def weights(self) -> dict[str, float]:
        return {each.term.phrase: each.rarity for each in self.sought}

    def matches(self) -> Iterator[Match]:
        """Best first. Paths are fetched as they are needed, so take only as many as are wanted."""
        text_scores, best = self._document_scores()
        # A file with no document is its own group, told apart by a negative number.
        scores = dict(text_scores)
        for (file, document), score in self._name_scores.items():
            group = document or -file
            scores[group] = max(scores.get(group, 0), text_scores.get(group, 0) + score)
        groups = iter(sorted(scores, key=scores.__getitem__, reverse=True))
        while batch := list(islice(groups, _BATCH)):
            matches = [
                self._match(scores[group], files, best.get(group))
                for group, files in self._files_of(batch).items()
            ]
            yield from sorted(matches, key=lambda match: (-match.score, match.files[0].path))

    def best_passages(self, match: Match, most: int) -> list[int]:
        scores, document = self._passage_scores, match.files[0].document
        inside = sorted(passage for passage in scores if passage >> PASSAGE_BITS == document)
        return nlargest(most, inside, key=scores.__getitem__)

    def _look_up(self, terms: list[Term]) -> list[Sought]:
        found: dict[str, Sought] = {}
        for term in terms:
            # As it was spelled if any document has that; else its parts in a row; else apart.
            sought = self._sought(replace(term, phrase=term.joined)) if term.joined else None
            if not sought or sought.is_absent:
                sought = self._sought(term)
            parts = [part for part in term.parts if not part.is_stop] if sought.is_absent else []
            for each in self._look_up(parts) or [sought]:
                found.setdefault(each.term.phrase, each)
        return list(found.values())

    def _sought(self, term: Term) -> Sought:
        count = self._postings.count(term.phrase)
        names = {column: self._postings.names(term.phrase, column) for column in _NAME_WEIGHTS}
        return Sought(term, count, rarity(count, self.passages), names)

    def _score_names(self) -> None:
        allowed = self._postings.allowed_files
        for each in self.sought:
            for column, matches in each.names.items():
                worth = _NAME_WEIGHTS[column] * min(rarity(len(matches), self.files), each.rarity)
                for match in matches:
                    if allowed is None or match.file in allowed:
                        self._name_scores[match] += worth
                        self._in_name[match.file].add(each.term.phrase)

    def _score_passages(self, query: Query, wanted: int) -> None:
        scores = self._passage_scores
        common, fetched = [], 0
        for each in sorted((each for each in self.sought if each.count), key=lambda s: s.count):
            fetched += each.count
            if fetched > _MATCHES_FETCHED and len({p >> PASSAGE_BITS for p in scores}) >= wanted:
                common.append(each)
            else:
                each.strengths = self._add(each.term.phrase, each.count, each.rarity)
        named = nlargest(_NAMED_RESCORED, self._name_scores, key=self._name_scores.__getitem__)
        among = (
            nlargest(_PASSAGES_RESCORED, scores, key=scores.__getitem__),
            [match.document for match in named if match.document],
        )
        for each in common:
            each.strengths = self._add(each.term.phrase, each.count, each.rarity, among)
        holders = {each.term.text: each.strengths.keys() for each in self.sought}
        for phrase, (first, second) in query.pairs.items():
            both = holders.get(first.text, set()) & holders.get(second.text, set())
            if both and (count := self._postings.count(phrase)):
                self._add(phrase, count, _PHRASE_WEIGHT * rarity(count, self.passages), (both, []))

    def _add(
        self,
        phrase: str,
        count: int,
        weight: float,
        among: tuple[list[int] | set[int], list[int]] | None = None,
    ) -> dict[int, float]:
        strengths = self._postings.strengths(phrase, count, among)
        for passage, strength in strengths.items():
            self._passage_scores[passage] += weight * strength
        return strengths

    def _document_scores(self) -> tuple[dict[int, float], dict[int, int]]:
        """Each document's score for its text, and its best passage."""
        scores: dict[int, float] = {}
        best: dict[int, int] = {}
        for passage, score in sorted(self._passage_scores.items()):
            if score > scores.get(document := passage >> PASSAGE_BITS, 0):
                scores[document], best[document] = score, passage
        for each in self.sought:
            for document in {passage >> PASSAGE_BITS for passage in each.strengths}:
                if best[document] not in each.strengths:
                    scores[document] += _ELSEWHERE_WEIGHT * each.rarity
        return scores, best

    def _files_of(self, groups: list[int]) -> dict[int, list[File]]:
        allowed = self._postings.allowed_files
        files = defaultdict(list)
        documents, alone = [g for g in groups if g > 0], [-g for g in groups if g < 0]
        for file in self._catalog.files_of(documents, alone):
            if allowed is None or file.id in allowed:
                files[file.document or -file.id].append(file)
        return files

    def _match(self, score: float, files: list[File], passage: int | None) -> Match:
        def preference(file: File) -> tuple[float, bool, int, str]:
            by_name = self._name_scores.get(NameMatch(file.id, file.document), 0)
            return -by_name, bool(file.target), len(file.path), file.path

        files.sort(key=preference)
        age = max(time.time_ns() - max(file.mtime_ns for file in files), 0)
        # Whole days, so that files saved together tie and the order does not drift.
        years = age // (_YEAR_NS // 365) / 365
        return Match(
            score * (1 + _RECENCY_SHARE * 0.5**years),
            files,
            passage,
            frozenset(each.term.phrase for each in self.sought if passage in each.strengths),
            frozenset(self._in_name.get(files[0].id, ())),
        )


def rarity(count: int, total: int) -> float:
    """BM25's inverse document frequency, in the form that is never negative."""
    return math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5))
