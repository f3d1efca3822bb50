"""Puts a document that has a number or date as it was typed above one that spells it otherwise."""

import re
from collections.abc import Iterator
from heapq import nlargest
from operator import ge

from ..store.index import Index
from .match import Match
from .query.date_forms import days_in
from .query.intent import Role
from .query.number_forms import DOUBTFUL, has_other_spellings
from .query.parser import Query
from .term_stats import TermStats

_MAX_CHECKED = 50
_LABEL = "as typed"
_MAY_BE_IT, _SAME, _AS_TYPED = range(3)


def favour_closest_spelling(
    index: Index, matches: list[Match], query: Query, terms: list[TermStats]
) -> None:
    """Lift each leading match just above those that have no more words, in a further spelling."""
    numbers = [
        s for s in terms if s.passage_freq and has_other_spellings(s.term.text, s.expansions)
    ]
    if not numbers or query.intent.wants_latest:
        return
    leading = nlargest(_MAX_CHECKED, matches, key=lambda match: match.score)
    closeness = {id(m): [_closeness(index, m, stats) for stats in numbers] for m in leading}
    # "The invoice of 19 August 2026" asks for the document of that day, however it spells it.
    has_subject = any(stats.term.role is Role.CONTENT and stats not in numbers for stats in terms)

    def is_closer(match: Match, other: Match) -> bool:
        own, others = closeness[id(match)], closeness[id(other)]
        if has_subject and _SAME in others and _is_better_dated(other, match):
            return False
        return (
            other.terms <= match.terms
            and any(its > theirs >= _MAY_BE_IT for its, theirs in zip(own, others, strict=True))
            and all(map(ge, own, others))
        )

    for match in sorted(leading, key=lambda each: closeness[id(each)]):
        further = (other.score for other in leading if is_closer(match, other))
        match.parts[_LABEL] = max(max(further, default=0) * 1.01 - match.score, 0)


def two_readings(terms: list[TermStats]) -> Iterator[str]:
    """A sentence for each date such as 03/10/2025 that found more than its own numbers."""
    for stats in terms:
        if DOUBTFUL in stats.indexed_expansions.values():
            for day in days_in(stats.term.text):
                if len(day.interpretations) > 1:
                    either = " or ".join(day.interpretations)
                    yield f"{stats.term.text} can mean {either}. Both were searched for."


def _is_better_dated(one: Match, other: Match) -> bool:
    return one.parts["date"] > 2 * max(other.parts["date"], 0)


def _closeness(index: Index, match: Match, stats: TermStats) -> int:
    """Negative if the document does not have it at all."""
    document = match.files[0].document
    if stats not in match.terms:
        return -1
    if stats.is_in_path(match.files[0]) or not document:
        return _AS_TYPED
    sure = [form for form, weight in stats.indexed_expansions.items() if weight > DOUBTFUL]
    if not (passages := index.postings.matching_in(sure, [document])):
        return _MAY_BE_IT
    passage = match.passage if match.passage in passages else passages[0]
    text = " ".join(index.documents.passage(passage).searched.split())
    typed = rf"(?<!\w){re.escape(stats.term.text)}(?!\d)"
    return _AS_TYPED if re.search(typed, text, re.IGNORECASE) else _SAME
