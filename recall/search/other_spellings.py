"""Keeps a match that has "color" just below one that has "colour" as it was typed."""

from collections.abc import Iterator
from typing import NamedTuple

from ..store.index import Index
from ..store.schema import PASSAGE_BITS
from .match import Match
from .query.parser import Query
from .query.respelling import joined_forms
from .term_stats import TermStats

OTHER_SPELLING = "other spelling"
# A score above the first share of its rival's is moved to between the two.
_LOW, _HIGH = 0.9, 0.95


class _Spellings(NamedTuple):
    """A term's forms as typed, and its others."""

    stats: TermStats
    typed: list[str]
    others: list[str]


def put_typed_spellings_first(
    index: Index, matches: list[Match], terms: list[TermStats], query: Query
) -> None:
    """A rival must have all of the match's words, so that spelling never outweighs a word."""
    for stats, typed, others in _spellings(terms, query):
        having = [match for match in matches if stats in match.terms]
        exact, rest = _partition(index, having, typed)
        respelt, _ = _partition(index, rest, others)
        for match in respelt:
            match.parts.setdefault(OTHER_SPELLING, 0)
            best = max((each.score for each in exact if each.terms >= match.terms), default=0)
            if 0 < (low := _LOW * best) < match.score:
                lowered = low + (_HIGH - _LOW) * best * (1 - low / match.score)
                match.parts[OTHER_SPELLING] += lowered - match.score


def _spellings(terms: list[TermStats], query: Query) -> Iterator[_Spellings]:
    """Those where the index has another spelling. Two halves are as typed only side by side."""
    if not (terms := [stats for stats in terms if stats.respelt and not stats.is_absent]):
        return
    joined: set[str] = set()
    for pair in query.halves:
        forms = joined_forms(pair.joined, query)
        joined.update(forms)
        for stats in [stats for stats in terms if not stats.respelt.isdisjoint(forms)][:1]:
            yield _Spellings(stats, [" ".join(pair.stems)], forms)
    for stats in terms:
        typed = [f for f in stats.expansions if f not in stats.respelt and not f.endswith("*")]
        if others := sorted(stats.respelt - joined):
            yield _Spellings(stats, typed, others)


def _partition(
    index: Index, matches: list[Match], forms: list[str]
) -> tuple[list[Match], list[Match]]:
    """The matches that have one of the forms in their text or path, and those that do not."""
    if not matches:
        return [], []
    documents = sorted({match.files[0].document or 0 for match in matches})
    in_text = {passage >> PASSAGE_BITS for passage in index.postings.matching_in(forms, documents)}
    in_path = set(index.postings.matching_files(forms))

    def has_a_form(match: Match) -> bool:
        return match.files[0].document in in_text or match.files[0].id in in_path

    return [*filter(has_a_form, matches)], [each for each in matches if not has_a_form(each)]
