"""Prepares a query and its other wordings for the ranking of places."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...text.snippets import HighlightTerms
from ..query.expansion import expand
from ..query.parser import Query, Term
from ..query.respelling import respellings
from ..term_stats import TermStats, term_weight

# A word that names the file has done its work once the file is chosen.
_FILE_WORD_WEIGHT, _HALF_FILE_WORD_WEIGHT = 0.15, 0.5
_PHRASE_WEIGHT = 100  # above any idf, so that a snippet shows the quoted phrase


class PlaceTerm(NamedTuple):
    """One word of a wording."""

    term: Term
    forms: tuple[str, ...]
    weight: float
    stats: TermStats | None = None  # where there is an index

    def weight_in(self, is_in_name: bool) -> float:
        # An ordinary word of a file's name may be the subject too.
        is_ordinary = self.term.text.islower()
        if self.term.names_file or (is_in_name and not is_ordinary):
            return _FILE_WORD_WEIGHT * self.weight
        return self.weight * (_HALF_FILE_WORD_WEIGHT if is_in_name or self.term.is_intent else 1)


class Wordings:
    """The query's terms, then those of each other wording. One word has one key in all of them."""

    def __init__(
        self,
        query: Query,
        wordings: Sequence[Sequence[PlaceTerm]],
        quoted: Iterable[list[str]] = (),
    ) -> None:
        self.pages, self._terms_typed = query.pages, query.terms
        by_forms = {each.forms: each for wording in reversed(wordings) for each in wording}
        self.terms = list(by_forms.values())
        marked = [(t.forms, t.stats.weighted_idf if t.stats else t.weight) for t in self.terms]
        # A phrase of one word is marked as that word.
        phrases = [([f for f in forms if " " in f], _PHRASE_WEIGHT) for forms in quoted]
        self.highlights = HighlightTerms([*marked, *phrases])
        keys = self.highlights.keys
        # Two words that share a form share a key.
        self.keyed = [[(keys[each.forms[0]], each) for each in wording] for wording in wordings]
        for key, whole in self.keyed[0]:
            if whole.term in query.numbers:
                parts = (key for key, each in self.keyed[0] if each.term in whole.term.parts)
                self.highlights.parts[key] = list(parts)

    def subject(self, is_in_name: Callable[[PlaceTerm], bool]) -> str:
        """The query's words without those that name the file, which all of its passages suit."""
        in_name = {each.term.text for _, each in self.keyed[0] if is_in_name(each)}
        words = (term.text for term in self._terms_typed if not term.names_file)
        return " ".join(word for word in words if word not in in_name)

    @classmethod
    def of_stats(
        cls, query: Query, sequences: Iterable[Iterable[TermStats]], quoted: Iterable[list[str]]
    ) -> "Wordings":
        """From the terms of a search, which the index has corrected and split."""
        terms = [
            [PlaceTerm(s.term, tuple(s.expansions), s.weight, s) for s in sequence if s.expansions]
            for sequence in sequences
        ]
        return cls(query, terms, quoted)

    @classmethod
    def of_queries(cls, queries: Sequence[Query]) -> "Wordings":
        """From the words as they were typed, for a file that need not be in the index."""
        return cls(queries[0], [_as_typed(query) for query in queries])


def _as_typed(query: Query) -> list[PlaceTerm]:
    grouped = {part for number in query.numbers if number.replaces_parts for part in number.parts}
    terms = [each for term in query.terms if term not in grouped for each in (term, *term.parts)]
    terms = sorted([*query.numbers, *terms], key=lambda term: term.start)
    return [
        PlaceTerm(
            term, tuple(dict.fromkeys([*forms, *respellings(term, query)])), term_weight(term)
        )
        for term in [term for term in terms if not term.is_stop] or terms
        if (forms := [form for each in expand(term, query) for form in each])
    ]
