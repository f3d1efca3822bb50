"""Ranks a person's single turns and claims for weighted words. Search, hint and dream share it.

The index picks the passages that have the rarest words. Their turns and claims are then scored
with BM25 on what was said, so that a transcript's labels, tools and hinted paths count for nothing.
"""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from ...operations.visible_index import Visible
from ...profile import Profile
from ...search.query.expansion import expand
from ...search.query.parser import Query, Term, parse
from ...search.term_stats import idf, term_weight
from ...store.schema import PASSAGE_BITS
from ...text.irregular_forms import irregular_stems
from ...text.projects import untagged
from ...text.tokenizer import terms as terms_of
from ..turns.turn import Turn
from .named_days import NamedDays
from .remembered import MemoryReader, Remembered, day_of_file

_K1, _B = 0.9, 0.7
_REPLY_WEIGHT = 0.9  # of a word of the agent's, where one of the person's has 1
_BEFORE_WEIGHT, _AFTER_WEIGHT = 0.3, 0.2  # of a word in a neighbouring turn
_TOOLS_WEIGHT = 0.3
_IRREGULAR_WEIGHT = 0.9
_NEIGHBOURS_OF = 10  # the neighbours of this many of the best turns are scored too
_TYPICAL_WORDS = 25  # of a message or a claim
_PAST_WEIGHT = 0.7  # of a claim that was replaced
_MIN_CANDIDATES, _MAX_READ = 30, 600  # passages, of pages and of transcripts each


class QueryTerm(NamedTuple):
    """A word to look for."""

    word: str  # as typed, in lower case
    forms: Mapping[str, float]  # as the index has them, each with its weight
    weight: float
    is_stop: bool = False  # only a text that has nothing else gives its stop words


class Scored(NamedTuple):
    """A turn or claim that has some of the words."""

    item: Remembered
    score: float
    matched: dict[str, float]  # the idf of each word that it has itself


class MemoryRanking(NamedTuple):
    """The best turns and claims, with the statistics of the words."""

    found: list[Scored]  # best first, and among equals the newest
    idf: dict[str, float]  # of every word, even one that memory lacks
    freq: dict[str, int]  # how many passages of this memory have each word
    reader: MemoryReader  # has the memory's size, and reads more of it


def query_terms(index: Visible, text: str, weight: float = 1) -> list[QueryTerm]:
    """The words of a text. The lists of several texts may be joined."""
    return terms_of_query(parse(text, index.documents.totals().languages), weight)


def terms_of_query(query: Query, weight: float = 1) -> list[QueryTerm]:
    def with_parts(term: Term) -> list[Term]:
        return [part for part in term.parts if not part.is_stop] if len(term.parts) > 1 else []

    return [
        QueryTerm(
            term.text.lower(),
            with_irregular_forms(dict(ChainMap(*expand(term, query)))),
            weight * term_weight(term) / (1 if term is whole else len(whole.parts)),
            term.is_stop,
        )
        for whole in query.terms
        for term in (whole, *with_parts(whole))
    ]


def with_irregular_forms(forms: Mapping[str, float]) -> dict[str, float]:
    """People ask "what did I buy?" of a turn that says "I bought"."""
    others = (other for form in forms for other in irregular_stems().get(form, ()))
    return dict.fromkeys(others, _IRREGULAR_WEIGHT) | {f: share for f, share in forms.items() if f}


def rank_memory(
    profile: Profile,
    index: Visible,
    terms: Iterable[QueryTerm],
    limit: int,
    keeps: Callable[[Remembered], bool] = lambda item: True,
    person: str | None = None,
    named: NamedDays | None = None,
) -> MemoryRanking:
    """The best `limit` turns and the best `limit` claims, of `person` or else of the speaker.

    They include cron jobs' and shared chats' turns, and claims from tools, unless `keeps` refuses
    them. Those of the `named` days rank higher. The caller syncs the notes first.
    """
    reader = MemoryReader(profile, index, profile.person if person is None else person)
    ranker = Ranker(reader, terms, named)
    found = ranker.ranked(limit, keeps)
    turns, claims = [f for f in found if f.item.turn], [f for f in found if f.item.claim]
    best = best_first(turns[:limit] + claims[:limit])
    return MemoryRanking(best, ranker.idf, ranker.freq, reader)


class Ranker:
    """The words and dates of one query, with their statistics in one memory.

    `with_tools` lets what tools returned and what was attached count too, for less.
    """

    def __init__(
        self,
        reader: MemoryReader,
        terms: Iterable[QueryTerm],
        named: NamedDays | None = None,
        *,
        with_tools: bool = False,
    ) -> None:
        # Of two forms of one word, the one with the greater weight stays.
        by_forms = {tuple(t.forms): t for t in sorted(terms, key=lambda term: term.weight)}
        self._reader, self.terms, self._with_tools = reader, list(by_forms.values()), with_tools
        self._passages = {term.word: reader.passages_with(term.forms) for term in self.terms}
        self.freq = {word: len(passages) for word, passages in self._passages.items()}
        self.idf = {word: idf(freq, reader.size) for word, freq in self.freq.items()}
        self._day_gains = _day_gains(reader, named) if named and named.periods else {}

    def ranked(self, limit: int, keeps: Callable[[Remembered], bool]) -> list[Scored]:
        """The turns and claims that have a word, best first: at least `limit` of each, if any."""
        items = self._candidates(limit, keeps)
        # A turn may have few of the words itself, because it goes on from one that has them.
        best = self._scored(items)[:_NEIGHBOURS_OF]
        nearby = (other for each in best for other in self._reader.neighbours(each.item) if other)
        return self._scored([*items, *filter(keeps, nearby)])

    def _candidates(self, limit: int, keeps: Callable[[Remembered], bool]) -> list[Remembered]:
        """The turns and claims of the passages that have the most of the words."""
        reader = self._reader
        scores: defaultdict[int, float] = defaultdict(float)
        for term in self.terms:
            gain = term.weight * self.idf[term.word]
            for passage in self._passages[term.word]:
                scores[passage] += gain
            for passage in reader.tool_passages_with(term.forms) if self._with_tools else ():
                scores[passage] += _TOOLS_WEIGHT * gain
        for document, transcript in reader.transcripts.items() if self._day_gains else ():
            if gain := self._day_gains.get(day_of_file(transcript), 0):
                for passage in scores.keys() & reader.passages_of(document):
                    scores[passage] += gain
        best = sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)
        items: list[Remembered] = []
        for documents in filter(None, [reader.pages, reader.transcripts]):
            passages = islice((n for n in best if n >> PASSAGE_BITS in documents), _MAX_READ)
            groups = (
                [item for item in reader.at(passage) if keeps(item) and self._has_a_word(item)]
                for passage in passages
            )
            items += chain(*islice(filter(None, groups), max(2 * limit, _MIN_CANDIDATES)))
        return items

    def _scored(self, items: list[Remembered]) -> list[Scored]:
        """Those of the items that have a word, best first."""
        unique = {item.key: item for item in reversed(items)}.values()
        replies = [_analysed(item.turn.reply, item.language)[1] for item in unique if item.turn]
        typical_reply = max(fmean(replies or [0]), _TYPICAL_WORDS)
        counted: dict[tuple[int, str], dict[str, float]] = {}

        def freqs(item: Remembered | None) -> dict[str, float]:
            if item and item.key not in counted:
                counted[item.key] = self._term_freqs(item, typical_reply)
            return counted[item.key] if item else {}

        found = []
        for item in unique:
            if not (own := freqs(item)):
                continue
            before, after = map(freqs, self._reader.neighbours(item))
            score = self._day_gains.get(item.date, 0)
            for word, _, weight, _ in self.terms:
                nearby = _BEFORE_WEIGHT * before.get(word, 0) + _AFTER_WEIGHT * after.get(word, 0)
                freq = own.get(word, 0) + nearby
                score += weight * self.idf[word] * freq * (_K1 + 1) / (freq + _K1)
            score *= _PAST_WEIGHT if item.claim and not item.claim.is_current else 1
            found.append(Scored(item, score, {word: self.idf[word] for word in own}))
        return best_first(found)

    def _has_a_word(self, item: Remembered) -> bool:
        texts = (_analysed(text, item.language)[0] for text, _, _ in self._fields(item, 1))
        forms = [_needle(form) for term in self.terms for form in term.forms]
        return any(form in text for text in texts for form in forms)

    def _term_freqs(self, item: Remembered, typical_reply: float) -> dict[str, float]:
        """How often the item has each word, corrected for the length of the text that has it."""
        freqs: defaultdict[str, float] = defaultdict(float)
        for text, weight, typical in self._fields(item, typical_reply):
            analysed, length = _analysed(text, item.language)
            share = weight / (1 - _B + _B * length / typical)
            for term in self.terms:
                for form, form_weight in term.forms.items():
                    if count := analysed.count(_needle(form)):
                        freqs[term.word] += share * form_weight * count
        return freqs

    def _fields(self, item: Remembered, typical_reply: float) -> Iterator[tuple[str, float, float]]:
        """Each text of an item, with its weight and the typical number of words of such a text."""
        if not item.turn:
            yield f"{item.subject}\n{untagged(item.text)}", 1, _TYPICAL_WORDS
            return
        yield item.turn.message, 1, _TYPICAL_WORDS
        yield item.turn.reply, _REPLY_WEIGHT, typical_reply
        if self._with_tools:
            yield tools_text(item.turn), _TOOLS_WEIGHT, typical_reply


def best_first(found: Iterable[Scored]) -> list[Scored]:
    """Among equals, the newest is first."""

    def order(scored: Scored) -> tuple[float, str, str]:
        item = scored.item
        return scored.score, item.date, item.turn.time if item.turn else ""

    return sorted(found, key=order, reverse=True)


def tools_text(turn: Turn) -> str:
    """What was attached to a turn, and what its tools were given and returned, but for recall's."""
    given = [" ".join(c["arguments"].values()) for c in turn.calls if "recall_" not in c["tool"]]
    returned = [result for name, result in turn.tools if "recall_" not in name]
    return "\n".join(filter(None, [turn.enclosed, *given, *returned]))


def _day_gains(reader: MemoryReader, named: NamedDays) -> dict[str, float]:
    """What each day adds to a score. Being on a named day counts as having one more word."""
    sizes: Counter[str] = Counter()
    for document, transcript in reader.transcripts.items():
        sizes[day_of_file(transcript)] += len(reader.passages_of(document))
    days = named.among(sizes)
    return dict.fromkeys(days, idf(sum(sizes[day] for day in days), reader.size))


def _needle(form: str) -> str:
    return f" {form[:-1]}" if form.endswith("*") else f" {form} "


@lru_cache(maxsize=2000)
def _analysed(text: str, language: str) -> tuple[str, int]:
    """A text's terms with a space on either side of each, and its number of words."""
    main, extra = terms_of(text, language)
    return f" {main} {extra} ", main.count(" ") + 1
