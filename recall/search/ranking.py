"""Holds the outcome of a search: its matches in order, and the reasons for their scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import nlargest

from ..store.schema import PASSAGE_BITS
from ..text.snippets import HighlightTerms
from .batches import Batches
from .bm25 import Bm25
from .exact_match import ExactMatcher
from .fusion import VectorMatches
from .match import Match
from .other_wordings import OtherWording
from .places.wordings import Wordings
from .query.parser import Query
from .scope import Scope
from .term_stats import TermStats


@dataclass
class Ranking:
    """The matches for one query, with the statistics that snippets, notes and hints need."""

    query: Query
    terms: list[TermStats]
    file_count: int
    scope: Scope
    bm25: Bm25
    batches: Batches
    ranked_batches: Callable[[], Iterator[list[Match]]]
    sequence: list[TermStats]  # the terms in the query's order, repeats included
    others: list[OtherWording]
    vectors: VectorMatches | None
    first_batch: list[Match] = field(default_factory=list)  # set once `matches` has begun

    def matches(self) -> Iterator[Match]:
        """Yield the best first. They are scored on demand, so take only as many as you need."""
        ceiling = None
        for batch in self.ranked_batches():
            self.first_batch = self.first_batch or batch
            for match in filter(self._passes_exact_checks, batch):
                # A later batch can outscore an earlier one, but the scores shown must not rise.
                if ceiling is not None and match.score > ceiling:
                    match.parts["late candidate"] = ceiling - match.score
                ceiling = match.score
                yield match

    @cached_property
    def wordings(self) -> Wordings:
        sequences = [self.sequence, *(other.sequence for other in self.others)]
        quoted = [phrase.stemmed for phrase in self.scope.phrases]
        return Wordings.of_stats(self.query, sequences, quoted)

    @property
    def scorers(self) -> list[Bm25]:
        return [self.bm25, *(other.bm25 for other in self.others)]

    @property
    def highlights(self) -> HighlightTerms:
        return self.wordings.highlights

    def best_passages(self, match: Match, limit: int) -> list[int]:
        scores, document = self.bm25.passage_scores, match.files[0].document
        inside = sorted(passage for passage in scores if passage >> PASSAGE_BITS == document)
        return nlargest(limit, inside, key=lambda each: (each == match.passage, scores[each]))

    def passage_match(self, match: Match, passage: int, relative_length: float) -> Match:
        """Return the match as it would be if this passage were the whole of its file."""
        text = self.bm25.score_as_document(passage, relative_length)
        in_path = {stats for stats in self.terms if stats.is_in_path(match.files[0])}
        # Penalties are in proportion to the whole file's score, and could exceed the passage's.
        parts = {label: part for label, part in match.parts.items() if part > 0} | text.parts
        terms = in_path.union(text.terms)
        return replace(match, passage=passage, terms=terms, parts=parts, is_fixed=True)

    def explain(self, match: Match) -> dict[str, float]:
        """Return the parts of the score, with the passage's part split up by clause."""
        clauses = self.bm25.explain(match.passage) if match.passage else {}
        rest = dict(match.parts)
        rest["passage"] = rest.get("passage", 0) - sum(clauses.values())
        parts = {label: round(part, 4) for label, part in (clauses | rest).items()}
        return {label: part for label, part in parts.items() if part}

    def _passes_exact_checks(self, match: Match) -> bool:
        """Whether the text has the phrases and prefixes as typed, and not only their stems."""
        scope = self.scope
        prefixes = [scope.prefixes.get(stats) for stats in match.terms]
        needs_a_prefix = prefixes and all(prefixes) and not match.parts.get("meaning")
        if needs_a_prefix and not any(self._move_to(each, match) for each in prefixes if each):
            return False
        match.is_fixed = bool(needs_a_prefix)
        has_phrases = all(self._move_to(phrase, match) for phrase in reversed(scope.phrases))
        return has_phrases and not scope.has_excluded_text(match.files[0])

    def _move_to(self, matcher: ExactMatcher, match: Match) -> bool:
        """Point the match at its best passage with this text. False if no text or name has it."""
        inside, scores = matcher.passages_in(match.files[0].document), self.bm25.passage_scores
        inside = [each for each in inside if each not in self.scope.excluded_passages]
        ranked = sorted(inside, key=lambda passage: scores.get(passage, 0), reverse=True)
        if passage := next(filter(matcher.begins_in, ranked), None):
            match.passage = passage
        return bool(passage) or any(map(matcher.is_in_name, match.files))
