"""Chooses the passages to score, and fetches their postings as BM25 clauses.

Reading every posting of a common word would make a search as slow as the index is large. So these
strategies choose the candidates, and common terms only add to the scores of those that have them:

- Rare phrases: every passage with a quoted phrase.
- Rare terms: every passage with one of the rarest terms, within a budget of postings.
- Sample: if all the terms or phrases are common, a sample of the passages that have them together.
- Narrow scope: if filters leave few documents, the common terms are looked up in each of them.
- Adjacent pairs: two common terms side by side, if that is rare.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, pairwise, product

from ..store.documents import Totals
from ..store.postings import Phrases, Postings
from ..store.schema import PASSAGE_BITS
from ..text.normalisation import is_unspaced
from ..text.tokenizer import FOREIGN_PREFIX, REVERSED_PREFIX
from .bm25 import ADJACENT, NEAR, QUOTED, Bm25
from .exact_match import Phrase
from .query.respelling import RESPELT_WEIGHT
from .scope import Scope
from .term_stats import TermSequence, TermStats

# Weights of the clauses for pairs and phrases, relative to a term's.
_ADJACENT_WEIGHT, _NEAR_WEIGHT, _PHRASE_WEIGHT = 0.25, 0.11, 0.5
_NEAR_SLOP = 8  # how many more words may stand between two terms than do in the query
_MAX_PAIRS, _MAX_FORMS_PER_PAIR = 24, 8
_MAX_TERMS_INTERSECTED = 4

# The budget of the rare terms: so many passages for each term, plus a share of the index.
BUDGET_PER_TERM, _BUDGET_SHARE = 450, 1 / 150
# A term or phrase is sampled if more passages have it than this number and this share of the index.
SAMPLE_SIZE, SAMPLED_SHARE = 5000, 1 / 16
NARROW_SCOPE_DOCUMENTS = 400
# Counting the occurrences of a term in this many passages takes about a fifth of a second.
MAX_PASSAGES_COUNTED = 70_000


def sampling_threshold(totals: Totals) -> int:
    """Return the passage frequency above which a term or phrase is sampled, not read in full."""
    return int(max(SAMPLE_SIZE, totals.passages * SAMPLED_SHARE))


class Candidates:
    """Adds the clauses of a query to `bm25`, for enough passages to give `limit` documents."""

    def __init__(self, postings: Postings, scope: Scope, bm25: Bm25, limit: int) -> None:
        self._postings, self._scope, self.bm25, self._limit = postings, scope, bm25, limit
        self._threshold = sampling_threshold(bm25.totals)
        documents = scope.documents
        self._is_narrow = documents is not None and len(documents) <= NARROW_SCOPE_DOCUMENTS
        self._selectors: list[str] = []  # the rare terms and phrases that chose the candidates
        self._phrase_passages: dict[Phrase, list[int]] = {}
        self._common_terms: list[TermStats] = []  # those not read in full

    def collect(self, sequence: TermSequence) -> None:
        """Run the strategies that suit the query. A new clause belongs on both branches."""
        terms = list(dict.fromkeys(stats for _, stats in sequence if stats.passage_freq))
        if self._collect_sample(terms, sequence):
            self._common_terms = terms
            return
        self._collect_rare_phrases()
        self._common_terms = self._collect_rare_terms(terms)
        with_all_terms = self._collect_common_phrases()
        for stats in self._common_terms:
            self._add_uncounted(stats, self._candidates_with_term(stats) + with_all_terms)
        self._collect_pairs(sequence)
        for stats in terms:
            self._credit_parts(stats)

    def find_common_terms_in(self, documents: list[int]) -> None:
        """Look up the common terms in documents that were found by their names or vectors."""
        for stats in self._common_terms if documents else ():
            self.bm25.extend(stats, self._matching_in(stats.indexed_expansions, set(documents)))

    def collect_remaining(self) -> None:
        """Add every passage that the strategies skipped, for when they gave too few results."""
        scope, required = self._scope, []
        if self._is_narrow or not all(phrase.is_common for phrase in scope.phrases):
            return
        for phrase in scope.phrases:
            phrase.fetch_all_passages()
        for phrase in scope.phrases[:1]:
            required.append(phrase.stemmed)
            rest = set(phrase.passages).difference(self._phrase_passages[phrase])
            allowed = scope.filter_passages([*rest])
            self.bm25.add_phrase(QUOTED, _PHRASE_WEIGHT, self._threshold, allowed)
        for stats, clause in self.bm25.term_clauses.items():
            if not clause.is_complete:
                found = self._postings.matching(stats.indexed_expansions, *required)
                self.bm25.extend(stats, scope.filter_passages(found))

    def _credit_parts(self, stats: TermStats) -> None:
        """A passage with 2026-08-19 counts as having each word of "19 August 2026"."""
        clauses = self.bm25.term_clauses
        for part in clauses.keys() & stats.parts:
            self.bm25.extend(part, [p for p, n in clauses[stats].term_freqs.items() if n >= 1])

    # Phrases

    def _collect_rare_phrases(self) -> None:
        for phrase in self._scope.phrases:
            if not phrase.is_common:
                self._add_phrase(phrase, self._scope.filter_passages(phrase.passages))
                self._selectors += phrase.stemmed

    def _collect_common_phrases(self) -> list[int]:
        """If no term has chosen candidates, return a sample with the phrases and the terms."""
        phrases = self._scope.phrases
        # Beside a rare phrase a common one adds little to the score, so it is only checked.
        if not (phrases and all(phrase.is_common for phrase in phrases)):
            return []
        unquoted = [stats for stats in self._common_terms if not self._is_quoted(stats)]
        needs_terms = unquoted and not (self._selectors or self._is_narrow)
        with_all_terms = self._sample_with_terms(unquoted) if needs_terms else []
        for phrase in phrases:
            # A phrase is required and the terms are not, so it brings candidates of its own.
            sample = [] if self._is_narrow else self._sample(phrase.stemmed)
            found = with_all_terms + self._candidates_with(phrase.stemmed) + sample
            self._add_phrase(phrase, found)
        return with_all_terms

    def _add_phrase(self, phrase: Phrase, found: list[int]) -> None:
        self._phrase_passages[phrase] = found
        passage_freq = self._threshold if phrase.is_common else len(found)
        self.bm25.add_phrase(QUOTED, _PHRASE_WEIGHT, passage_freq, found)

    def _is_quoted(self, stats: TermStats) -> bool:
        return any(phrase.has_word(stats.term.text) for phrase in self._scope.phrases)

    # Rare terms

    def _collect_rare_terms(self, terms: list[TermStats]) -> list[TermStats]:
        """Read the postings of as many terms as the budget allows, and return the other terms."""
        allowed, totals, chosen = self._scope.documents, self.bm25.totals, self.bm25.passage_scores
        # Postings outside the scope are dropped at once, so they cost only a part of the budget.
        share = 1 if allowed is None else max(len(allowed) / max(totals.documents, 1), 0.2)
        budget = BUDGET_PER_TERM * max(len(terms), 4) + totals.passages * _BUDGET_SHARE
        budget -= len(chosen)
        common = []
        # Words such as "March" or "pdf" come last, so that they never choose the candidates alone.
        for stats in sorted(terms, key=lambda stats: (stats.term.is_intent, stats.passage_freq)):
            cost = stats.passage_freq * share
            if cost > budget and (self._are_enough(chosen) or self._can_skip(stats)):
                common.append(stats)
                continue
            if stats.passage_freq > MAX_PASSAGES_COUNTED and allowed is not None:
                self._add_uncounted(stats, self._sample(stats.indexed_expansions))
            else:
                self.bm25.add_term(
                    stats, self._term_freqs(stats, len(terms) == 1), is_complete=True
                )
            budget -= cost
            self._selectors += stats.indexed_expansions
        return common

    def _can_skip(self, stats: TermStats) -> bool:
        """Whether the term is costly to read, and phrases or a narrow scope give the candidates."""
        has_others = self._is_narrow or bool(self._scope.phrases)
        return has_others and (stats.passage_freq > MAX_PASSAGES_COUNTED or self._is_quoted(stats))

    def _term_freqs(self, stats: TermStats, is_alone: bool) -> dict[int, float]:
        # One word of the text may match several expansions, so only the heaviest one counts.
        term_freqs: dict[int, float] = {}
        has_typed = not stats.respelt.issuperset(stats.indexed_expansions)
        for phrase, weight in sorted(stats.indexed_expansions.items(), key=lambda item: item[1]):
            counts = Counter(self._scope.filter_passages(self._postings.occurrences(phrase)))
            # Or many passages that repeat another spelling would crowd out the one that was typed.
            if phrase in stats.respelt and has_typed and (is_alone or weight < RESPELT_WEIGHT):
                counts = Counter(counts.keys())
            term_freqs |= counts if weight == 1 else {p: weight * n for p, n in counts.items()}
        return term_freqs

    # Common terms, among the candidates or in a narrow scope

    def _candidates_with_term(self, stats: TermStats) -> list[int]:
        if self._is_narrow or not self._is_quoted(stats):
            return self._candidates_with(stats.indexed_expansions)
        # The passages with the phrase have its words; asking the index would repeat that search.
        text, by_phrase = stats.term.text, self._phrase_passages
        return list(chain.from_iterable(by_phrase[p] for p in by_phrase if p.has_word(text)))

    def _candidates_with(self, phrases: Phrases) -> list[int]:
        """Return the candidates that have any of these. In a narrow scope, all are candidates."""
        if self._is_narrow:
            prefixes = [phrase for phrase in phrases if phrase.endswith("*")]
            found = self._matching_in(phrases, self._scope.documents or set())
            found += self._postings.matching(prefixes)
        else:
            found = self._postings.matching(phrases, self._selectors)
        return self._scope.filter_passages(found)

    def _matching_in(self, phrases: Phrases, documents: set[int]) -> list[int]:
        # Prefixes are left out, because FTS5 would expand one again for every document.
        whole = [phrase for phrase in phrases if not phrase.endswith("*")]
        return self._postings.matching_in(whole, sorted(documents))

    # Samples

    def _collect_sample(self, terms: list[TermStats], sequence: TermSequence) -> bool:
        """Add passages that have all the terms. False if any term is rare, or too few match."""
        rarest = min((stats.passage_freq for stats in terms), default=0)
        if rarest <= self._threshold or self._scope.phrases or self._is_narrow:
            return False
        found = self._sample_with_terms(terms)
        if not self._are_enough(found):
            return False
        phrase = " ".join(next(iter(stats.expansions), "") for _, stats in sequence)
        if len(sequence) > 1 and "*" not in phrase:
            in_a_row = self._sample([phrase])
            self.bm25.add_phrase(ADJACENT, _PHRASE_WEIGHT, len(in_a_row), in_a_row)
            found += in_a_row
        for stats in terms:
            self._add_uncounted(stats, found)
        return True

    def _sample_with_terms(self, terms: list[TermStats]) -> list[int]:
        """Return a sample of the passages with the rarest of these and with every quoted phrase."""
        rarest = sorted(terms, key=lambda stats: stats.passage_freq)[:_MAX_TERMS_INTERSECTED]
        quoted = (phrase.stemmed for phrase in self._scope.phrases)
        return self._sample(*(stats.sample_phrases for stats in rarest), *quoted)

    def _sample(self, *groups: Phrases) -> list[int]:
        """Return a sample of the passages that have a phrase from every group."""
        allowed, excluded = self._scope.documents, self._scope.excluded_documents
        found: list[int] = []
        for page in self._postings.last_matching(groups, SAMPLE_SIZE, allowed, excluded):
            found += self._scope.filter_passages(page)
            if self._are_enough(found):  # one huge file can fill a whole page
                break
        return found

    def _are_enough(self, passages: Iterable[int]) -> bool:
        documents = set()
        for passage in passages:
            documents.add(passage >> PASSAGE_BITS)
            if len(documents) >= self._limit:
                return True
        return False

    # Pairs

    def _collect_pairs(self, sequence: TermSequence) -> None:
        """Add proximity clauses for the terms that are neighbours, or one apart, in the query."""
        content = [(at, s) for at, s in sequence if s.passage_freq and not s.term.is_intent]
        gaps = {(a, b): max(j - i - 1, 0) for (i, a), (j, b) in pairwise(content)}
        one_apart = [(a, b) for (_, a), (_, b) in zip(content, content[2:], strict=False)]
        pairs = list(dict.fromkeys([*one_apart, *gaps]))
        pairs.sort(key=lambda pair: sum(stats.passage_freq for stats in pair))
        for one, other in pairs[:_MAX_PAIRS]:
            if one is not other and (forms := _form_pairs(one, other)):
                self._collect_pair(one, other, forms, gaps.get((one, other)))

    def _collect_pair(
        self, one: TermStats, other: TermStats, forms: list[tuple[str, str]], gap: int | None
    ) -> None:
        """`gap` is how many stop words lie between the two in the query; None if a term does."""
        clauses, adjacent = self.bm25.term_clauses, None
        if one in self._common_terms and other in self._common_terms:
            if gap is None or min(one.passage_freq, other.passage_freq) > self._threshold:
                return
            # Two common terms are seldom adjacent, so those passages become candidates.
            if len(adjacent := self._postings.near(forms, gap)) <= BUDGET_PER_TERM:
                for stats in (one, other):
                    self.bm25.extend(stats, self._scope.filter_passages(adjacent))
        elif clauses[one].term_freqs.keys().isdisjoint(clauses[other].term_freqs):
            return
        weight = min(one.weight, other.weight)
        # The character pairs of Chinese or Thai overlap, so their being near says nothing.
        if not is_unspaced(one.term.text):
            near = self._postings.near(forms, (gap or 0) + _NEAR_SLOP)
            if not self._add_pair(NEAR, weight * _NEAR_WEIGHT, near):
                return
        if gap is not None:
            adjacent = self._postings.near(forms, gap) if adjacent is None else adjacent
            self._add_pair(ADJACENT, weight * _ADJACENT_WEIGHT, adjacent)

    def _add_pair(self, label: str, weight: float, found: list[int]) -> bool:
        """Add a clause for the candidates among these passages. False if there are none."""
        if candidates := [passage for passage in found if passage in self.bm25.passage_scores]:
            self.bm25.add_phrase(label, weight, len(found), candidates)
        return bool(candidates)

    def _add_uncounted(self, stats: TermStats, passages: list[int]) -> None:
        """Add a term whose postings were not read in full. Its term frequency is taken to be 1."""
        self.bm25.add_term(stats, dict.fromkeys(passages, 1.0), is_complete=False)


def _form_pairs(one: TermStats, other: TermStats) -> list[tuple[str, str]]:
    """Pair up the two terms' forms. A passage has English stems or foreign ones, never both."""
    ones, others = (
        [
            p
            for p, weight in forms.items()
            if weight >= RESPELT_WEIGHT and not p.startswith(REVERSED_PREFIX)
        ]
        for forms in (one.indexed_expansions, other.indexed_expansions)
    )
    pairs = list(product(ones, others))
    if len(ones) > 1 and len(others) > 1:
        foreign = {form for form in ones + others if form.startswith(FOREIGN_PREFIX)}
        pairs = [(a, b) for a, b in pairs if (a in foreign) == (b in foreign)]
    return pairs[:_MAX_FORMS_PER_PAIR]
