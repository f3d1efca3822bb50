"""Tells a person how a query was understood and, after a miss, what could not be searched."""

from collections.abc import Iterator
from typing import TypedDict

from ...privacy.policy import RULES
from ...profile import Profile
from ...search.closest_spelling import two_readings
from ...search.query.parser import MAX_TERMS
from ...store.schema import NEEDS_EXTRACTION
from ...support.paths import display_path
from ...support.wording import listed, plural
from ..omissions import MAX_NAMED, left_out_by_name
from ..search import Search, VisibleMatch
from ..unlistable import advice


class Remark(TypedDict):
    """A sentence for the person."""

    text: str
    is_about_folders: bool  # so the Folders view says more, or mends it


def remarks(
    profile: Profile, current: Search, found: list[VisibleMatch], warning: str
) -> Iterator[Remark]:
    of_the_folders = [*_left_out(profile, current, found), *_unfinished(current), warning]
    if not found:
        of_the_folders += _not_searched(current)
    for text in filter(None, _of_the_query(current, has_results=bool(found))):
        yield Remark(text=text, is_about_folders=False)
    for text in filter(None, of_the_folders):
        yield Remark(text=text, is_about_folders=True)


def _of_the_query(current: Search, *, has_results: bool) -> Iterator[str]:
    terms = current.ranking.terms
    for stats in terms:
        if stats.corrected_from:
            yield f"Searched for “{stats.term.text}”, since no file has “{stats.corrected_from}”."
    absent = [f"“{s.term.text}”" for s in terms if s.is_absent and not s.term.is_intent]
    if absent and len(terms) > 1:
        yield f"No file has {listed(absent)}."
    if has_results:
        yield from two_readings(terms)
    if current.query.is_truncated:
        yield f"Only the first {MAX_TERMS} words were searched for."
    if current.ranking.batches.timed_out:
        yield "These words are so common that the search stopped early. Add a word or a filter."
    yield current.vector_note


def _left_out(profile: Profile, current: Search, found: list[VisibleMatch]) -> Iterator[str]:
    matches = [each.match for each in found]
    fitting = left_out_by_name(profile, current.index, current.query, current.filters, matches)
    for path, reason in fitting[:MAX_NAMED]:
        why = f": {RULES[reason]}" if reason in RULES else ""
        yield f"{display_path(path)} fits by its name, but is not read{why}."


def _unfinished(current: Search) -> Iterator[str]:
    if waiting := current.index.catalog.count_pending(NEEDS_EXTRACTION):
        yield f"Still to be read: {plural(waiting, 'file')}."
    elif current.index.is_unfinished():
        yield "Indexing is not finished, so some files may be missing."
    yield current.fields_note()


def _not_searched(current: Search) -> Iterator[str]:
    index = current.index
    unread = {why: count for why, count in index.count_unread().items() if why != "empty"}
    if scans := unread.pop("scan", 0) + unread.pop("picture", 0):
        what = "1 scan or picture has" if scans == 1 else f"{scans:,} scans and pictures have"
        yield f"{what} not been read, which takes OCR. Only names were searched there."
    if locked := unread.pop("encrypted", 0):
        yield f"Locked with a password, and searched by name only: {plural(locked, 'file')}."
    if others := sum(unread.values()):
        yield f"Could not be read, and searched by name only: {plural(others, 'file')}."
    if partly_read := sum(1 for _ in index.catalog.files_with_gaps()):
        yield f"Only partly read: {plural(partly_read, 'file')}."
    if outdated := sum(1 for _ in index.catalog.files_with_outdated_text()):
        yield f"Changed, and could not be read again: {plural(outdated, 'file')}."
    if folders := index.unlistable():
        yield advice(folders)
    if index.missing_roots:
        yield f"Offline, and searched as last indexed: {listed(index.missing_roots)}."
