"""Makes one page of results, ranked and gated as those of `recall_search` are."""

import os
from dataclasses import replace
from itertools import islice
from typing import TypedDict

from ...profile import Profile
from ...results import Hit
from ...search.half_typed import completed
from ...search.query.operators import only_excludes
from ...search.query.people import split_people
from ...store.filters import Filter
from ..search import Search, VisibleMatch, search_in
from ..visible_index import visible
from .remarks import Remark, remarks

PAGE_SIZE = 12
# Around a match. No stored text has a control character, while many have brackets.
MARKS = "\x02\x03"
_WIDTH, _OTHER_PLACES_WIDTH, _MAX_COPIES = 170, 70, 20


class PageHit(Hit):
    """A hit, with its folder from the indexed one down."""

    folder: str


class ResultsPage(TypedDict):
    """Some results of a search, and what a person should know of them."""

    results: list[PageHit]
    next_offset: int | None
    find: str  # the words as completed and corrected; empty if these are the newest files
    has_folders: bool
    remarks: list[Remark]


def results_page(
    profile: Profile, typed: str, filters: Filter, offset: int, warning: str
) -> ResultsPage:
    """Conversations are left out: the page shows them with memory."""
    words, people = split_people(typed)
    filters = replace(filters, people=people)
    if people and only_excludes(words):
        words = f"From {words} "  # something must be searched for, and every message has this
    with visible(profile) as index:
        words = completed(index, words).strip()
        current = search_in(
            profile, index, words, filters, PAGE_SIZE, "search", left_out=profile.conversations
        )
        current.ranking.highlights.marks = MARKS
        matches = current.matches() if words else current.newest()
        documents = (each for each in matches if not profile.is_conversation(each.file.path))
        found = list(islice(documents, offset, offset + PAGE_SIZE + 1))
        has_more, found = len(found) > PAGE_SIZE, found[:PAGE_SIZE]
        current.places.prepare([each.match for each in found])
        return ResultsPage(
            results=[_hit(current, each) for each in found],
            next_offset=offset + PAGE_SIZE if has_more else None,
            find=_corrected(words, current),
            has_folders=bool(set(index.roots) - set(profile.own_folders) or found),
            remarks=[] if offset else list(remarks(profile, current, found, warning)),
        )


def _hit(current: Search, found: VisibleMatch) -> PageHit:
    hit = current.hit(found, _WIDTH, _OTHER_PLACES_WIDTH, _MAX_COPIES)
    return PageHit(**hit, folder=current.gate.choices.label(os.path.dirname(found.file.path)))


def _corrected(words: str, current: Search) -> str:
    for stats in current.ranking.terms:
        if stats.corrected_from:
            words = words.replace(stats.corrected_from, stats.term.text)
    return words
