"""How well does each passage match, and each document as a whole? BM25, with words that are near.

Rare words choose the candidates, and are counted. Commoner words only add to the candidates that
have them, which bounds the work however large the index is.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..store.documents import Totals
from ..store.postings import Phrases, Postings
from ..store.schema import PASSAGE_BITS
from ..text.letters import is_unspaced
from ..text.words import BACKWARDS, FOREIGN
from .lookup import Sought, rarity
from .scope import Scope

# BM25's k1 for a passage, and its k1 and b for a document. Passages are much of a size.
_PASSAGE_SATURATION = 0.9
_DOCUMENT_SATURATION = 2.4
_DOCUMENT_LENGTH = 0.9
_DOCUMENT_SHARE = 0.6
# For neighbours in the query, side by side and near; and near, for words one apart in it.
_ADJACENT_WEIGHT, _NEAR_WEIGHT = 0.25, 0.11
_NEAR = 8  # words between them, beyond those that the query has
_PAIRS_IN_DOCUMENT = 1.5  # a pair that recurs says more than a word that does
_PHRASE_WEIGHT = 0.5
_MOST_PAIRS = 24
_MOST_INTERSECTED = 4
_MOST_TIED = 75

# How many passages the rare words may bring: so many for each word, and a share of the index.
_PASSAGES_PER_WORD, _SHARE_COUNTED = 450, 1 / 150
# When even the rarest word has more than both of these, a sample of the matches must do.
_MOST_CANDIDATES, _SHARE_SAMPLED = 5000, 1 / 16

ADJACENT, NEAR, QUOTED = "adjacent words", "nearby words", "quoted phrase"


@dataclass(slots=True)
class _Signal:
    """Where a word, a pair or a phrase occurs."""

    label: str
    weight: float
    count: int  # of all passages that have it
    times: dict[int, float]  # by passage; perhaps only among the candidates
    is_whole: bool
    word: Sought | None = None


class TextScore(NamedTuple):
    passage: int  # the best
    of_passage: float
    of_whole: float
    words: list[Sought]  # those found anywhere in the document


class TextScores:
    def __init__(
        self,
        postings: Postings,
        totals: Totals,
        scope: Scope,
        in_order: list[tuple[int, Sought]],
        wanted: int,
    ) -> None:
        self._postings, self._totals, self._scope = postings, totals, scope
        self.of_passages: dict[int, float] = {}
        self._words: dict[Sought, _Signal] = {}
        self._signals: list[_Signal] = []
        self._choosers: list[str] = []
        sought = list(dict.fromkeys(each for _, each in in_order if each.count))
        self._budget = _PASSAGES_PER_WORD * max(len(sought), 4) + totals.passages * _SHARE_COUNTED
        for phrase in scope.phrases:
            found = scope.passages(phrase.passages)
            self._add(_once(QUOTED, _PHRASE_WEIGHT, len(found), found[-_MOST_CANDIDATES:], True))
            self._choosers += phrase.phrases
        most = self._most = max(_MOST_CANDIDATES, totals.passages * _SHARE_SAMPLED)
        self._common = sought
        if min((each.count for each in sought), default=0) > most and self._sample(
            in_order, wanted
        ):
            return
        self._common = self._count_rare(sought, wanted)
        for each in self._common:
            among = scope.passages(postings.holding(each.present, self._choosers))
            self._add_word(each, _once(each.term.text, each.weight, each.count, among, False))
        self._add_pairs(in_order)

    def documents(self, size: int) -> Iterator[list[int]]:
        """Each once, by its best passage, in batches.

        A batch runs on to the end of a tie, or the order of indexing would decide who is in it.
        """
        scores, seen, last = self.of_passages, set(), 0.0
        batch: list[int] = []
        for passage in sorted(scores, key=scores.__getitem__, reverse=True):
            if (document := passage >> PASSAGE_BITS) not in seen:
                if len(batch) >= size + _MOST_TIED * (scores[passage] == last):
                    yield batch
                    batch = []
                seen.add(document)
                batch.append(document)
                last = scores[passage]
        yield batch

    def look_inside(self, documents: Iterable[int]) -> None:
        """Seek the common words in documents that only a name or a meaning made candidates."""
        if not (self._common and (strangers := sorted(set(documents)))):
            return
        for each in self._common:
            # FTS5 would gather a prefix's terms anew for each document.
            whole = [phrase for phrase in each.present if not phrase.endswith("*")]
            self._extend(each, self._postings.holding_in(whole, strangers))

    def words_in(self, passage: int | None) -> list[Sought]:
        return [each for each, signal in self._words.items() if passage in signal.times]

    def pairs_in(self, passage: int | None, label: str) -> list[int]:
        """For each ADJACENT or NEAR pair there, how many passages have it."""
        return [s.count for s in self._signals if s.label == label and passage in s.times]

    def itemised(self, passage: int) -> dict[str, float]:
        """A passage's share of its document's score, by what earned it."""
        parts: defaultdict[str, float] = defaultdict(float)
        for signal in self._signals:
            if times := signal.times.get(passage):
                worth = signal.weight * rarity(signal.count, self._totals.passages)
                label = f"word {signal.label}" if signal.word else signal.label
                parts[label] += (1 - _DOCUMENT_SHARE) * worth * _saturated(times)
        return dict(parts)

    def of_documents(self, sizes: Mapping[int, int]) -> dict[int, TextScore]:
        """For those that match, given their sizes."""
        totals, scores, k = self._totals, self.of_passages, _DOCUMENT_SATURATION
        inside = {passage for passage in scores if passage >> PASSAGE_BITS in sizes}
        ranked = sorted(sorted(inside, reverse=True), key=scores.__getitem__)
        best = {passage >> PASSAGE_BITS: passage for passage in ranked}
        usual = totals.characters / max(totals.documents, 1) or 1
        damping = {
            doc: k * (1 - _DOCUMENT_LENGTH + _DOCUMENT_LENGTH * sizes[doc] / usual) for doc in best
        }
        wholes = dict.fromkeys(best, 0.0)
        found: dict[int, list[Sought]] = {document: [] for document in best}
        for signal in self._signals:
            times: defaultdict[int, float] = defaultdict(float)
            for passage in signal.times.keys() & inside:
                times[passage >> PASSAGE_BITS] += signal.times[passage]
            worth = signal.weight * rarity(self._holders(signal), totals.documents) * (k + 1)
            worth *= 1 if signal.word else _PAIRS_IN_DOCUMENT
            for document, total in times.items():
                wholes[document] += worth * total / (total + damping[document])
                if signal.word:
                    found[document].append(signal.word)
        share = _DOCUMENT_SHARE
        return {
            doc: TextScore(passage, (1 - share) * scores[passage], share * wholes[doc], found[doc])
            for doc, passage in best.items()
        }

    def alone(self, passage: int, size: float) -> TextScore:
        """As if the passage were a document, with `size` a share of the usual one's."""
        k = _DOCUMENT_SATURATION
        damping, whole = k * (1 - _DOCUMENT_LENGTH + _DOCUMENT_LENGTH * size), 0.0
        for signal in self._signals:
            if times := signal.times.get(passage):
                worth = signal.weight * rarity(signal.count, self._totals.passages) * (k + 1)
                whole += worth * times / (times + damping)
        of_passage = (1 - _DOCUMENT_SHARE) * self.of_passages[passage]
        return TextScore(passage, of_passage, _DOCUMENT_SHARE * whole, self.words_in(passage))

    def _holders(self, signal: _Signal) -> float:
        """How many documents have it."""
        holders = len({passage >> PASSAGE_BITS for passage in signal.times})
        if signal.is_whole and len(signal.times) == signal.count:
            return holders
        # As if it clustered in documents everywhere as it does among the candidates.
        documents = max(self._totals.documents, 1)
        clustered = signal.count * holders / max(len(signal.times), 1)
        return documents * (1 - math.exp(-clustered / documents))

    def _sample(self, in_order: list[tuple[int, Sought]], wanted: int) -> bool:
        """For common words only: the passages with them in a row, and some with them all."""
        words = self._common

        def some(*each_of: Phrases) -> list[int]:
            if self._scope.documents is None and not self._scope.barred_documents:
                return self._postings.last_holding(each_of, _MOST_CANDIDATES)
            return self._scope.passages(self._postings.holding(*each_of))[-_MOST_CANDIDATES:]

        if not self._scope.phrases:
            rarest = sorted(words, key=lambda each: each.count)[:_MOST_INTERSECTED]
            self.of_passages.update(dict.fromkeys(some(*(each.present for each in rarest)), 0))
            if not self._has_documents(wanted):
                self.of_passages.clear()
                return False
            phrase = " ".join(next(iter(each.readings), "") for _, each in in_order)
            if len(in_order) > 1 and "*" not in phrase:
                found = some([phrase])
                self._add(_once(ADJACENT, _PHRASE_WEIGHT, len(found), found, True))
        candidates = list(self.of_passages)
        for each in words:
            self._add_word(each, _once(each.term.text, each.weight, each.count, candidates, False))
        return True

    def _count_rare(self, sought: list[Sought], wanted: int) -> list[Sought]:
        """Count the words that the budget allows, and return the rest."""
        allowed = self._scope.documents
        share = 1 if allowed is None else max(len(allowed) / max(self._totals.documents, 1), 0.2)
        left, common = self._budget - len(self.of_passages), []
        # A month or a kind of file must not be all that chooses the candidates.
        for each in sorted(sought, key=lambda each: (bool(each.term.wish), each.count)):
            if each.count * share > left and self._has_documents(wanted):
                common.append(each)
            else:
                left -= each.count * share
                times = self._times(each)
                self._add_word(each, _Signal(each.term.text, each.weight, each.count, times, True))
                self._choosers += each.present
        return common

    def _has_documents(self, wanted: int) -> bool:
        documents = set()
        for passage in self.of_passages:
            documents.add(passage >> PASSAGE_BITS)
            if len(documents) >= wanted:
                return True
        return False

    def _times(self, sought: Sought) -> dict[int, float]:
        # One word of the text may answer to several readings, so only the closest counts.
        times: dict[int, float] = {}
        for phrase, worth in sorted(sought.present.items(), key=lambda reading: reading[1]):
            counts = Counter(self._scope.passages(self._postings.mentions(phrase)))
            times.update(counts if worth == 1 else {p: worth * n for p, n in counts.items()})
        return times

    def _add_pairs(self, in_order: list[tuple[int, Sought]]) -> None:
        present = [(place, each) for place, each in in_order if each.count and not each.term.wish]
        neighbours = {(a, b): max(j - i - 1, 0) for (i, a), (j, b) in pairwise(present)}
        one_apart = {(a, b): 0 for (_, a), (_, b) in zip(present, present[2:], strict=False)}
        for one, other in sorted(one_apart | neighbours, key=_rarest_first)[:_MOST_PAIRS]:
            gap = neighbours.get((one, other))
            # Two common words side by side are rare, and bring candidates of their own.
            brings = one in self._common and other in self._common
            if brings and (gap is None or min(one.count, other.count) > self._most):
                continue
            is_apart = self._words[one].times.keys().isdisjoint(self._words[other].times)
            if one is other or (is_apart and not brings) or not (pairs := _pairs(one, other)):
                continue
            weight = min(one.weight, other.weight)
            adjacent = self._postings.near(pairs, gap) if brings and gap is not None else None
            if adjacent and len(adjacent) <= _PASSAGES_PER_WORD:
                for word in (one, other):
                    self._extend(word, self._scope.passages(adjacent))
            # Pairs of characters overlap, and so are always near.
            if not is_unspaced(one.term.text):
                near = self._postings.near(pairs, (gap or 0) + _NEAR)
                if not self._add_pair(NEAR, weight * _NEAR_WEIGHT, near):
                    continue
            if gap is not None:
                adjacent = self._postings.near(pairs, gap) if adjacent is None else adjacent
                self._add_pair(ADJACENT, weight * _ADJACENT_WEIGHT, adjacent)

    def _add_pair(self, label: str, weight: float, found: list[int]) -> bool:
        if among := [passage for passage in found if passage in self.of_passages]:
            self._add(_once(label, weight, len(found), among, True))
        return bool(among)

    def _extend(self, common: Sought, passages: list[int]) -> None:
        signal = self._words[common]
        found = {passage: 1.0 for passage in passages if passage not in signal.times}
        self._score(signal, found)
        signal.times.update(found)

    def _add_word(self, sought: Sought, signal: _Signal) -> None:
        self._words[sought], signal.word = signal, sought
        self._add(signal)

    def _add(self, signal: _Signal) -> None:
        self._signals.append(signal)
        self._score(signal, signal.times)

    def _score(self, signal: _Signal, times: Mapping[int, float]) -> None:
        worth = signal.weight * rarity(signal.count, self._totals.passages)
        gains = {each: worth * _saturated(each) for each in set(times.values())}
        scores = self.of_passages
        if not scores:
            scores.update(zip(times, map(gains.__getitem__, times.values()), strict=True))
            return
        so_far = scores.get
        for passage, each in times.items():
            scores[passage] = so_far(passage, 0) + gains[each]


def _once(label: str, weight: float, count: int, passages: list[int], is_whole: bool) -> _Signal:
    return _Signal(label, weight, count, dict.fromkeys(passages, 1.0), is_whole)


def _saturated(times: float) -> float:
    return times * (_PASSAGE_SATURATION + 1) / (times + _PASSAGE_SATURATION)


def _rarest_first(pair: tuple[Sought, Sought]) -> int:
    return pair[0].count + pair[1].count


def _pairs(one: Sought, other: Sought) -> list[tuple[str, str]]:
    """Their readings, two by two. A passage has English stems or foreign ones, never both."""
    ones, others = (
        [p for p, worth in each.present.items() if worth == 1 and not p.startswith(BACKWARDS)]
        for each in (one, other)
    )
    return [
        (a, b)
        for a in ones
        for b in others
        if a.startswith(FOREIGN) == b.startswith(FOREIGN) or len(ones) == 1 or len(others) == 1
    ][:8]
