"""Decides which claims and turns bear on a message, sentence by sentence.

The documents' gate stays silent when in doubt. This one leans to speak, since a missed allergy
costs more than a line too many. The less a sentence is about the person, the more words it needs.
"""

import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ...hints.sentences import Kind, Sentence, Word, sentences_of
from ...store.schema import PASSAGE_BITS
from ...text.languages import COMPOUNDING, ENGLISH
from ...text.normalisation import is_unspaced
from ...text.projects import untagged
from ...text.snippets import HighlightTerms
from ...text.tokenizer import FOREIGN_PREFIX, terms, token_terms
from ..searching.named_days import NamedDays
from ..searching.ranking import QueryTerm, Ranker, Scored, with_irregular_forms
from ..searching.related_words import TELLING, is_general, synonyms, topics_of
from ..searching.remembered import MemoryReader, Remembered

# Evidence is counted in words. These count for less than one.
_GENERAL_WORD, _OTHER_FORM, _CHARACTER_PAIR, _LETTER_PAIR = 0.4, 0.75, 0.75, 0.25
_OWNED_GENERAL_WORD = 0.7  # "my work"
_TOPIC, _SAME_TOPIC = 0.6, 0.35  # of a fact that matters to a topic, and of any other on it
_TELLING = 0.2  # more, for an allergy or the like
_MAX_WORDS, _MAX_EARLIER_WORDS = 32, 8
_CANDIDATES = 15
_MAX_BRIEF = 3  # words, in a sentence such as "the kitchen tap is leaking"
_MIN_PREFIX, _COMPOUND_PREFIX = 5, 6
# A smaller memory is taken to be of this size, since it cannot show that a word is rare.
_MIN_PASSAGES = 200
_MIN_MENTIONS_OF_A_NAME = 3
_MAX_ON_A_TOPIC, _TURNS_ON_A_TOPIC = 24, 2  # passages read, and turns taken
_MIN_SHARE = 0.2  # of a sentence, for a word to be what it is about
_MIN_SHARE_OF_BEST_CLAIM, _MIN_SHARE_OF_BEST_TURN = 0.2, 0.45


class Bar(NamedTuple):
    """The evidence that is enough: alone, or if it covers half of the sentence."""

    alone: float
    with_coverage: float


_CLAIM_BARS = {
    Kind.PERSONAL: Bar(0.75, 0.3),
    Kind.EVERYDAY: Bar(2, 0.75),
    Kind.ASIDE: Bar(2.5, 1.7),
    Kind.OTHER: Bar(4, 2),
}
# A turn's words count by their rarity too, since among many turns some share a word by chance.
_TURN_BARS = {
    Kind.PERSONAL: Bar(1.2, 0.6),
    Kind.EVERYDAY: Bar(2.2, 1.3),
    Kind.ASIDE: Bar(3.5, 2),
    Kind.OTHER: Bar(5, 3),
}


class Relevant(NamedTuple):
    """A claim or turn that bears on the message."""

    item: Remembered
    score: float  # as a share of the best one's for the same sentence
    words: frozenset[str]  # those of the message that it has, in any form


def best_of(passed: Iterable[Relevant]) -> list[Relevant]:
    """Each claim or turn once, best first, with all the words that it matched."""
    best: dict[str, Relevant] = {}
    for each in sorted(passed, key=lambda each: -each.score):
        kept = best.setdefault(each.item.id, each)
        best[each.item.id] = kept._replace(words=kept.words | each.words)
    return list(best.values())


def in_context(message: str, exchange: Sequence[str]) -> list[Sentence]:
    """A message's sentences. One that refers back is there twice: also with the earlier words."""
    sentences = sentences_of(message)
    if exchange and (referring := [each for each in sentences if each.refers_back]):
        asked, replied = sentences_of(exchange[0]), sentences_of("\n".join(exchange[1:]))
        words = [word for each in asked for word in each.words if not is_general(word.text)]
        # A reply often begins with the name, where its capital shows nothing.
        words += [w for each in replied for w in each.words if w.name or w is each.words[0]]
        words.sort(key=lambda word: not (word.name or word.is_owned))
        last = referring[-1]
        unique = {word.text: word for word in (*words[:_MAX_EARLIER_WORDS], *last.words)}
        kind = max(each.kind for each in (last, *asked))
        sentences.append(
            last._replace(
                text=f"{exchange[0]} {last.text}", kind=kind, words=tuple(unique.values())
            )
        )
    return [each for each in sentences if each.words]


class MemoryGate:
    """The sentences of one message, held against one person's memory."""

    def __init__(
        self,
        reader: MemoryReader,
        sentences: list[Sentence],
        languages: Iterable[str],
        named: NamedDays | None,
    ) -> None:
        self._reader, self._sentences = reader, sentences
        self._languages = list(dict.fromkeys([ENGLISH, *languages]))
        by_kind = sorted(sentences, key=lambda each: -each.kind)
        words = {word.text: each.language for each in by_kind for word in each.words}
        words = dict(list(words.items())[:_MAX_WORDS])
        self._exact = {word: self._term([word], 1) for word in words}
        self._other_forms = {
            word: self._term(synonyms(word), 0.4, self._prefixes(word, language))
            for word, language in words.items()
        }
        wanted = [*self._other_forms.values(), *self._exact.values()]
        self._ranker = Ranker(reader, [term for term in wanted if term.forms], named)
        self._page_names = {Path(page.path).stem.lower() for page in reader.pages.values()}

    def relevant(self, keeps: Callable[[Remembered], bool]) -> list[Relevant]:
        """The claims and turns that pass for any sentence, best first."""
        found = self._ranker.ranked(_CANDIDATES, keeps)
        passed: list[Relevant] = []
        for sentence in self._sentences:
            passed += self._claims(sentence, [each for each in found if each.item.claim], keeps)
            passed += self._turns(sentence, [each for each in found if each.item.turn])
        return best_of(passed)

    def highlights(self) -> HighlightTerms:
        """The words by which to cut a turn to the part that matches."""
        idf = self._ranker.idf
        return HighlightTerms((t.forms, t.weight * idf[t.word]) for t in self._ranker.terms)

    def _claims(
        self, sentence: Sentence, found: list[Scored], keeps: Callable[[Remembered], bool]
    ) -> list[Relevant]:
        on_topic = {
            item.id: Relevant(item, evidence + _TELLING * _is_telling(item), frozenset())
            for item, evidence in self._on_topic(sentence)
            if keeps(item)
        }
        passed = dict(on_topic)
        for each in found:
            shares = self._shares(sentence, each)
            evidence = sum(_strength(word) * share for word, share in shares.items())
            is_enough = _clears(_CLAIM_BARS[sentence.kind], evidence, sentence, shares)
            is_enough = is_enough or self._points_at(sentence, shares, each.item)
            if is_enough or each.item.id in on_topic:
                topical = on_topic[each.item.id].score if each.item.id in on_topic else 0
                score = evidence + topical + each.score / 100
                passed[each.item.id] = Relevant(each.item, score, _texts(shares))
        return _as_shares(list(passed.values()), _MIN_SHARE_OF_BEST_CLAIM)

    def _points_at(self, sentence: Sentence, shares: dict[Word, float], claim: Remembered) -> bool:
        """Whether one word is enough, because it points at a person or thing that is known."""
        page, found = Path(claim.file.path).stem.split(), _texts(shares)
        subject = [name.lower() for name in page if name.istitle() and name in claim.text]
        names = [word.text for word in shares if word.name and found.issuperset(word.name)]
        specific = [word for word in shares if not is_general(word.text)]
        exact = [word for word in specific if shares[word] == 1]
        if sentence.kind < Kind.EVERYDAY:
            is_owned = sentence.kind is Kind.ASIDE and any(word.is_owned for word in exact)
            return is_owned or any(
                name in subject for name in (found if sentence.stands_out else names)
            )
        return bool(
            names
            or found.intersection(subject)
            or any(w.is_owned or (w.is_definite and _is_brief(sentence)) for w in specific)
            or (exact and sentence.is_request and _share_of(sentence, shares) >= _MIN_SHARE)
        )

    def _turns(self, sentence: Sentence, found: list[Scored]) -> list[Relevant]:
        names = {
            word
            for word in sentence.words
            if sentence.stands_out and self._is_known_name(word, found)
        }
        bar, is_open, matching = _TURN_BARS[sentence.kind], False, []
        for each in found:
            if not (shares := self._shares(sentence, each)):
                continue
            evidence = {w: _strength(w) * self._rarity(w) * share for w, share in shares.items()}
            # Chance puts general words together in some turn, so they count only beside others.
            if max(map(_strength, shares)) > _GENERAL_WORD:
                is_open |= _clears(bar, sum(evidence.values()), sentence, shares)
            is_open |= not names.isdisjoint(shares)
            if sentence.kind is Kind.PERSONAL:
                is_open |= _speaks_of_oneself(each.item, sentence, shares)
            # The ranking's score is for the whole message, of which this sentence has a part.
            own = {t.word for w in shares for t in (self._exact[w.text], self._other_forms[w.text])}
            part = sum(each.matched.get(term, 0) for term in own) / sum(each.matched.values())
            matching.append(Relevant(each.item, each.score * part, _texts(shares)))
        return _as_shares(matching, _MIN_SHARE_OF_BEST_TURN) if is_open else []

    def _on_topic(self, sentence: Sentence) -> Iterator[tuple[Remembered, float]]:
        """What the person said on a topic that the sentence touches, each with its evidence."""
        words = [word for word in sentence.words if topics_of(word.text)]
        if sentence.kind < Kind.EVERYDAY or not words:
            return
        topics = {topic for word in words for topic in topics_of(word.text)}
        facts = {word for topic in topics for word in topic.facts}
        share = _share_of(sentence, words)
        if sentence.kind is Kind.PERSONAL:
            is_direct = share >= _MIN_SHARE or any(word.is_owned for word in words)
        else:
            is_direct = sentence.asks_for_advice and share > 0.3
        if is_direct:
            others = {word for topic in topics for word in topic.others if not is_general(word)}
            yield from (
                (item, _SAME_TOPIC) for item in self._items_with(others, self._reader.pages)
            )
        is_pointed_at = _is_brief(sentence) and any(word.is_definite for word in words)
        if is_direct or is_pointed_at or (share > 0.5 and _is_brief(sentence)):
            yield from ((item, _TOPIC) for item in self._items_with(facts, self._reader.pages))
            # In a turn, most of those words would be there by chance.
            turns = self._items_with(facts & TELLING, self._reader.transcripts)
            yield from ((item, _TOPIC) for item in islice(turns, _TURNS_ON_A_TOPIC))

    def _items_with(self, words: set[str], documents: Container[int]) -> Iterator[Remembered]:
        """The claims that have a word, or the turns in which the person says one of themselves."""
        if not (forms := self._term(words, 1).forms):
            return
        passages = [n for n in self._reader.passages_with(forms) if n >> PASSAGE_BITS in documents]
        for item in chain.from_iterable(
            map(self._reader.at, sorted(passages, reverse=True)[:_MAX_ON_A_TOPIC])
        ):
            if item.turn:
                text = " ".join(word.text for word in _said_of_oneself(item.turn.message))
            else:
                text = f"{item.subject} {untagged(item.text)}"
            if not forms.keys().isdisjoint(terms(text).main.split()):
                yield item

    def _shares(self, sentence: Sentence, found: Scored) -> dict[Word, float]:
        """The sentence's words that a claim or turn has, each with how closely it matches."""
        shares = {}
        for word in (word for word in sentence.words if word.text in self._exact):
            if self._exact[word.text].word in found.matched:
                shares[word] = 1.0
            elif self._other_forms[word.text].word in found.matched:
                shares[word] = _OTHER_FORM
        return shares

    def _is_known_name(self, word: Word, found: list[Scored]) -> bool:
        """Whether it names someone who is often spoken of, even if it is typed in lower case."""
        if self._freq(word) < _MIN_MENTIONS_OF_A_NAME and word.text not in self._page_names:
            return False
        pattern = re.compile(rf"(?<=[\w,] ){re.escape(word.text)}\b", re.IGNORECASE)
        spellings = [each for turn in found for each in pattern.findall(turn.item.text)]
        if not spellings:
            return bool(word.name)
        return all(map(str.istitle, spellings)) and (bool(word.name) or not is_general(word.text))

    def _freq(self, word: Word) -> int:
        if not (exact := self._exact.get(word.text)):
            return 0
        return self._ranker.freq.get(exact.word, 0)

    def _rarity(self, word: Word) -> float:
        """From 0 if every passage has the word, to 1 if one has."""
        freq = self._freq(word) or self._ranker.freq.get(self._other_forms[word.text].word, 1)
        size = max(self._reader.size, _MIN_PASSAGES) + 1
        return math.log(size / max(freq, 1)) / math.log(size)

    def _term(self, words: Iterable[str], weight: float, prefixes: Iterable[str] = ()) -> QueryTerm:
        """One term for any of the words. It is named by its forms, so equal ones count once."""
        stems = (token_terms(each)[word][:1] for word in words for each in self._languages)
        forms = sorted({form for found in stems for form in found}.union(prefixes))
        return QueryTerm(" ".join(forms), with_irregular_forms(dict.fromkeys(forms, 1.0)), weight)

    def _prefixes(self, word: str, language: str) -> Iterator[str]:
        """They join forms that stemming keeps apart, such as allergy and allergic."""
        for form in self._exact[word].forms:
            bare = form.removeprefix(FOREIGN_PREFIX)
            if len(bare) >= _MIN_PREFIX and bare.isalpha():
                is_compound = language in COMPOUNDING
                length = _COMPOUND_PREFIX if is_compound else max(_MIN_PREFIX, len(bare) - 2)
                yield f"{form.removesuffix(bare)}{bare[:length]}*"


def _strength(word: Word) -> float:
    if is_unspaced(word.text):
        # Thai letters and Japanese syllables say less than Chinese characters and Korean blocks.
        return _CHARACTER_PAIR if max(word.text) >= "\u30a0" else _LETTER_PAIR
    if is_general(word.text) or word.text.isdigit():
        return _OWNED_GENERAL_WORD if word.is_owned else _GENERAL_WORD
    return 1


def _speaks_of_oneself(item: Remembered, asked: Sentence, shares: dict[Word, float]) -> bool:
    """Whether the person said something about themselves with the chief word of this sentence.

    That is "my dentist", or "work" in "where do I work?".
    """
    owned = [word for word in shares if word.is_owned and not is_general(word.text)]
    if any(shares[word] == 1 for word in owned):
        return True
    chief = list(shares) if _share_of(asked, shares) == 1 else owned
    wanted = {each[:_MIN_PREFIX] for word in chief for each in (word.text, *synonyms(word.text))}
    said = _said_of_oneself(item.turn.message) if wanted and item.turn else ()
    return any(word.text[:_MIN_PREFIX] in wanted for word in said)


def _said_of_oneself(message: str) -> Iterator[Word]:
    sentences = sentences_of(message)
    return (w for each in sentences if each.kind in (Kind.PERSONAL, Kind.ASIDE) for w in each.words)


def _is_telling(item: Remembered) -> bool:
    return not TELLING.isdisjoint(re.findall(r"\w+", item.text.lower()))


def _is_brief(sentence: Sentence) -> bool:
    return sum(map(_strength, sentence.words)) <= _MAX_BRIEF


def _clears(bar: Bar, evidence: float, sentence: Sentence, found: Iterable[Word]) -> bool:
    return evidence >= (bar.with_coverage if _share_of(sentence, found) >= 0.5 else bar.alone)


def _share_of(sentence: Sentence, words: Iterable[Word]) -> float:
    return sum(map(_strength, words)) / sum(map(_strength, sentence.words))


def _texts(words: Iterable[Word]) -> frozenset[str]:
    return frozenset(word.text for word in words)


def _as_shares(passed: list[Relevant], least: float) -> list[Relevant]:
    best = max((each.score for each in passed), default=0) or 1
    return [each._replace(score=each.score / best) for each in passed if each.score >= least * best]
