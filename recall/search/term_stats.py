"""Looks up each query term in the index. A term that is not there is split up or corrected."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ..store.index import Index
from ..store.schema import File
from ..text.languages import ENGLISH
from ..text.normalisation import fold
from ..text.stopwords import EVERYDAY_WORDS, REQUEST_WORDS
from ..text.tokenizer import FOREIGN_PREFIX, stem_term, token_terms
from .query.expansion import COMPOUND_PART_WEIGHT, Expansions, expand, name_phrases
from .query.intent import Role
from .query.parser import Query, Term
from .query.respelling import respellings
from .query.spelling import Vocabulary

# Weights are relative to an ordinary word as typed. Other roles have a weight of 1.
_ROLE_WEIGHTS = {Role.DATE: 0.8, Role.KIND: 0.4}
_REQUEST_WEIGHT, _EVERYDAY_WEIGHT = 0.25, 0.7
_CORRECTED_WEIGHT = 0.8
_HALF_WEIGHT = 0.6  # for each half of a compound that no document has whole

_MAX_CORRECTIONS = 4
_MIN_HALF_CHARS = 4
# The frequency of a stop word or a prefix that is in more passages than this is only estimated.
ESTIMATE_ABOVE_PASSAGES = 100_000
# FTS5 gathers all of a prefix's passages even for a sample, at a million in half a second. So a
# prefix in more passages than this is sampled by its commonest terms alone.
HUGE_PREFIX_PASSAGES, HUGE_PREFIX_TERMS = 250_000, 12


@dataclass(slots=True, eq=False)
class TermStats:
    """A query term, with its forms and its statistics in the index."""

    term: Term
    expansions: Expansions
    indexed_expansions: Expansions  # those that some passage has
    sample_phrases: list[str]  # the same, with a huge prefix replaced by its commonest terms
    passage_freq: int  # how many passages have it
    idf: float
    named_files: dict[str, set[int]]  # the files that have it in their "name" or their "folder"
    weight: float
    corrected_from: str = ""  # what was typed, if this is a correction
    positions: set[int] = field(default_factory=set)  # of the query's terms that it stands for
    respelt: frozenset[str] = frozenset()  # the expansions that are other spellings of it
    # Of a date or number in several words, those words. Where it is, they count as being.
    parts: list["TermStats"] = field(default_factory=list)

    @property
    def is_absent(self) -> bool:
        return not (self.passage_freq or self.named_files)

    @property
    def weighted_idf(self) -> float:
        return self.weight * self.idf

    def is_in_path(self, file: File) -> bool:
        return any(file.id in files for files in self.named_files.values())


# The terms in the query's order, repeats included, each with its position among the query's words.
TermSequence = list[tuple[int, TermStats]]


class TermLookup:
    """Fetches the statistics of one query's terms. Two forms of one word share a `TermStats`."""

    def __init__(self, index: Index, query: Query, passages: int, *, corrects_typos: bool) -> None:
        self._postings, self._query, self._passages = index.postings, query, passages
        self._vocabulary = Vocabulary(index, query.likely_languages)
        self._corrections_left = _MAX_CORRECTIONS if corrects_typos else 0
        self._cache: dict[tuple[str, ...], TermStats] = {}
        self._respellings = self._known_respellings(query.terms)

    def _known_respellings(self, terms: list[Term]) -> dict[Term, Expansions]:
        """Those that may be in the index. One look-up of their longest words rules out most."""
        guesses = {term: respellings(term, self._query) for term in terms}
        longest = {form: max(form.split(), key=len) for each in guesses.values() for form in each}
        known = self._postings.known_terms(longest.values()) if longest else {}
        return {
            term: {form: weight for form, weight in forms.items() if longest[form] in known}
            for term, forms in guesses.items()
        }

    def query_terms(self) -> TermSequence:
        sequence = self._terms_and_numbers()
        for position, stats in sequence:
            stats.positions.add(position)
        self._find_in_joined_names(sequence)
        return sequence

    def _terms_and_numbers(self) -> TermSequence:
        """A date or number in several words joins or replaces them, if it is indexed."""
        numbers = {term: self.as_typed(term) for term in self._query.numbers}
        # A missing identifier stays, so that the note names it beside any near misses.
        sequence = [
            (t.position, s) for t, s in numbers.items() if t.replaces_parts or not s.is_absent
        ]
        numbers = {term: stats for term, stats in numbers.items() if not stats.is_absent}
        for term in self._query.terms:
            if not (wholes := [number for number in numbers if term in number.parts]):
                sequence += [(term.position, stats) for stats in self._resolve(term)]
            elif not (any(w.replaces_parts for w in wholes) or self.as_typed(term).is_absent):
                sequence.append((term.position, stats := self.as_typed(term)))
                for whole in wholes:
                    numbers[whole].parts.append(stats)
        return sorted(sequence, key=lambda each: each[0])

    def _find_in_joined_names(self, sequence: TermSequence) -> None:
        """A name may run its words together: "Best Buy" and "Best" both name BESTBUY_2023.pdf."""
        words = [(at, stats) for at, stats in sequence if stats.term.text.isalpha()]
        forms = {
            stem_term(a.term.text + b.term.text, ENGLISH): [a, b]
            for (at, a), (following, b) in pairwise(words)
            if following == at + 1
        }
        forms |= {
            f"{fold(stats.term.text)}*": [stats]
            for _, stats in words
            if stats.term.text.isupper() and len(stats.term.text) > 2 and not stats.named_files
        }
        if forms and self._postings.matching_files(forms, "name"):
            for form, group in forms.items():
                if files := self._postings.matching_files([form], "name"):
                    for stats in group:
                        stats.named_files.setdefault("name", set()).update(files)

    def as_typed(self, term: Term) -> TermStats:
        """Return a term's statistics without splitting or correcting it."""
        if term not in self._respellings:
            self._respellings |= self._known_respellings([term])
        for expansions in expand(term, self._query):
            if term.is_prefix:
                expansions |= dict.fromkeys(self._vocabulary.shorter_stems(term.text), 1)
            if not (stats := self._fetch(term, expansions, self._respellings[term])).is_absent:
                break
        return stats

    def _resolve(self, term: Term) -> list[TermStats]:
        """Return the term if it is indexed; else its parts, its correction or its two halves."""
        stats = self.as_typed(term)
        if not stats.is_absent or term.is_prefix or term.is_intent:
            return [stats]
        if parts := [part for part in term.parts if not part.is_stop]:
            return [each for part in parts for each in self._resolve(part)]
        is_quoted = any(term.text in phrase for phrase in self._query.operators.phrases)
        if self._corrections_left and not is_quoted:
            self._corrections_left -= 1
            if correction := self._vocabulary.correction(term.text):
                return [self._substitute(term, correction, _CORRECTED_WEIGHT, term.text)]
        halves = self._split_compound(term.text)
        return [self._substitute(term, half, _HALF_WEIGHT, "") for half in halves] or [stats]

    def _substitute(self, term: Term, text: str, weight: float, corrected_from: str) -> TermStats:
        stats = self.as_typed(replace(term, text=text))
        if stats.term.start == term.start:  # or else the query also has it, spelt correctly
            stats.weight, stats.corrected_from = weight, corrected_from
        return stats

    def _split_compound(self, word: str) -> tuple[str, ...]:
        """Return the two indexed words that make up a compound, or one of them, or none."""
        languages = self._query.compounding_languages
        if not (languages and word.isalpha() and len(word) < 40):
            return ()
        splits = []
        for at in range(_MIN_HALF_CHARS, len(word) - _MIN_HALF_CHARS + 1):
            splits.append((word[:at], word[at:]))
            if word[at - 1] == "s":  # a linking s, as in Kündigung-s-frist
                splits.append((word[: at - 1], word[at:]))
        stems = {
            half: {token_terms(language)[half][0] for language in languages}
            for split in splits
            for half in split
        }
        indexed = self._postings.known_terms(set().union(*stems.values()))
        known = {half for half, forms in stems.items() if not forms.isdisjoint(indexed)}
        if complete := [split for split in splits if known.issuperset(split)]:
            return max(complete, key=lambda split: min(map(len, split)))
        longest = max(sorted(known), key=len, default="")
        return (longest,) if len(longest) > _MIN_HALF_CHARS and self._query.language else ()

    def _fetch(self, term: Term, typed: Expansions, respelt: Expansions) -> TermStats:
        if cached := self._cache.get(key := tuple(typed)):
            return cached
        expansions = typed | respelt
        completions = {phrase: self._completions(term, phrase) for phrase in expansions}
        freqs = {p: n for p in expansions if (n := self._estimate_freq(term, p, completions[p]))}
        freqs |= self._postings.passage_freqs([p for p in expansions if p not in freqs])
        # English and foreign stems are in different passages, so their frequencies add up.
        # Other forms may be in the same passages, so only the largest frequency counts.
        whole = {p for p, weight in expansions.items() if weight > COMPOUND_PART_WEIGHT}
        foreign = {p for p in whole if p.startswith(FOREIGN_PREFIX)}
        word_freq = sum(freqs[p] for p in foreign) + max([0, *(freqs[p] for p in whole - foreign)])
        passage_freq = max([word_freq, *freqs.values()])  # parts of compounds included
        in_names = name_phrases(expansions, self._query)
        named = {c: set(self._postings.matching_files(in_names, c)) for c in ("name", "folder")}
        if not any(named.values()):
            expansions = typed | {form: weight for form, weight in respelt.items() if freqs[form]}
        indexed = {phrase: weight for phrase, weight in expansions.items() if freqs[phrase]}
        self._cache[key] = TermStats(
            term=term,
            expansions=expansions,
            indexed_expansions=indexed,
            sample_phrases=[each for p in indexed for each in _sample_phrases(p, completions[p])],
            passage_freq=passage_freq,
            idf=idf((word_freq + passage_freq) / 2, self._passages),
            named_files={column: files for column, files in named.items() if files},
            weight=term_weight(term),
            respelt=frozenset(respelt.keys() & expansions),
        )
        return self._cache[key]

    def _completions(self, term: Term, phrase: str) -> Counter[str]:
        """Return a prefix's terms and frequencies, if the index is large enough to need them."""
        if term.is_prefix and phrase.endswith("*") and self._passages > ESTIMATE_ABOVE_PASSAGES:
            return Counter(self._postings.terms_with_prefix(phrase[:-1]))
        return Counter()

    def _estimate_freq(self, term: Term, phrase: str, completions: Counter[str]) -> int | None:
        """Estimate for very common words and prefixes, which are slow to count. Else None."""
        if completions.total() >= ESTIMATE_ABOVE_PASSAGES:
            return min(completions.total(), self._passages)
        if term.is_stop and self._passages > ESTIMATE_ABOVE_PASSAGES:
            share = self._postings.estimate_share(phrase, ESTIMATE_ABOVE_PASSAGES)
            return round(share * self._passages) if share else None
        return None


def _sample_phrases(phrase: str, completions: Counter[str]) -> list[str]:
    if completions.total() < HUGE_PREFIX_PASSAGES:
        return [phrase]
    return [term for term, _ in completions.most_common(HUGE_PREFIX_TERMS)]


def term_weight(term: Term) -> float:
    if (word := term.text.lower()) in EVERYDAY_WORDS:
        return _REQUEST_WEIGHT if word in REQUEST_WORDS else _EVERYDAY_WEIGHT
    return _ROLE_WEIGHTS.get(term.role, 1)


def idf(document_freq: float, total: int) -> float:
    """Return BM25's inverse document frequency, in the form that is never negative."""
    return math.log(1 + (max(total - document_freq, 0) + 0.5) / (document_freq + 0.5))
