"""Turns a ranking into the reply to a search: the hits that may be shown, and a note.

The ranking itself is made in `search/pipeline.py`.
"""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

from ..errors import RecallError
from ..privacy.masking.mask import MASK
from ..profile import Profile
from ..results import Hit, SearchResult, State
from ..search.closest_spelling import two_readings
from ..search.fusion import VectorMatches
from ..search.match import Match
from ..search.pipeline import Mode, rank
from ..search.places.ranking import Place
from ..search.query.operators import only_excludes
from ..search.query.parser import MAX_TERMS, Query
from ..search.query.people import split_people
from ..search.query.wants_all import wants_all
from ..search.ranking import Ranking
from ..search.scope import Scope
from ..search.versions import VersionFinder
from ..store.filters import Filter
from ..store.schema import NEEDS_EXTRACTION, NEEDS_OCR, PASSAGE_BITS, File
from ..support import skip_reasons
from ..support.paths import display_path
from ..support.wording import add_note, counted, listed, local_time, plural, shortened
from ..text.passages import Passage
from ..text.snippets import snippet
from .mailboxes import OFFSETS_PER_MESSAGE, as_cited
from .ocr import missing_engine_advice
from .omissions import omissions_that_fit
from .places import Places
from .templates import Templates
from .unlistable import advice
from .visible_index import Visible, visible

_MAX_COPIES_PER_REPLY = 100
_MAX_VERSIONS = 8
# The widths of a hit's snippet and of those in its `more`, by rank. The last is for all the rest.
_WIDTHS = ((400, 160), (260, 110), (220, 90), (160, 70))
_CHARS_PER_HIT = 700  # on average, so that eight fit in 6,000 with the note
_MAX_TITLE_CHARS, _MAX_SENDER_CHARS = 100, 80
_USE_THE_LIST = (
    "A search gives only the best few. For all that fit, a count or a total, use recall_list "
    "(`recall list`), with `words`, dates and `sum`."
)


@dataclass(frozen=True, slots=True)
class VisibleMatch:
    """A match that the asker may see, with the file that stands for it."""

    match: Match
    file: File
    copies: list[File]
    state: State | None


class Search:
    """One ranked query. It checks matches against the gate, and words the hits and the note."""

    def __init__(
        self, profile: Profile, index: Visible, filters: Filter, ranking: Ranking, vector_note: str
    ) -> None:
        self.index, self.gate, self.ranking, self.query = index, index.gate, ranking, ranking.query
        self._profile, self.filters, self.vector_note = profile, filters, vector_note
        self._version_finder = VersionFinder(index)
        self.places = Places(index, ranking)

    def matches(self) -> Iterator[VisibleMatch]:
        """Yield the matches that pass the gate, the best first."""
        return filter(None, map(self.admit, self.ranking.matches()))

    def newest(self) -> Iterator[VisibleMatch]:
        """Yield every file that passes the filters, the newest first."""
        files = self.index.catalog.newest_among(self.index.passing(self.filters))
        if self.filters.all_people:
            # The time of a message's file says when it was exported, not when it was sent.
            files = iter(sorted(files, key=lambda file: file.date, reverse=True))
        return filter(None, (self.admit(Match([file])) for file in files))

    def admit(self, match: Match) -> VisibleMatch | None:
        """Return the match with those of its files that pass the gate, or None if none does."""
        if self._matches_only_masked_text(match):
            return None
        admitted = filter(self.gate.admits, match.files)
        files = [(f, self.gate.state(f)) for f in islice(admitted, _MAX_COPIES_PER_REPLY + 1)]
        # A match on a name alone is dropped if that very file is hidden, whatever its copies.
        if not files or (match.passage is None and files[0][0] != match.files[0]):
            return None
        # Prefer a copy that is online and unchanged since it was indexed.
        files.sort(key=lambda each: each[1] in ("offline", "changed"))
        (file, state), *others = files
        copies = [copy for copy, its in others if its != "changed" or state == "changed"]
        return VisibleMatch(match, file, copies, state)

    def _matches_only_masked_text(self, match: Match) -> bool:
        """Whether only newly masked text matches. Such a hit would confirm a guessed secret."""
        documents = self.index.documents
        if not (match.passage and documents.has_outdated_masking(match.passage >> PASSAGE_BITS)):
            return False
        passage = documents.passage(match.passage)
        text, highlights = f"{passage.context}\n{passage.text}", self.ranking.highlights
        return MASK in text and not snippet(text, highlights, passage.language).is_marked

    def passage(self, found: VisibleMatch) -> tuple[int, Passage] | None:
        """Return the best passage with its number: the first passage, if only the name matches."""
        return next(((place.number, place.passage) for place in self.places_of(found)), None)

    def places_of(self, found: VisibleMatch) -> list[Place]:
        if found.file.document is None or found.file.reason:
            return []
        places = self.places.of(found.match, found.file.document)
        return [
            each._replace(passage=as_cited(each.passage, found.file.message)) for each in places
        ]

    def hit(
        self, found: VisibleMatch, width: int = 280, more_width: int = 0, max_copies: int = 0
    ) -> Hit:
        file, highlights = found.file, self.ranking.highlights
        name = display_path(os.path.basename(file.path))
        hit = Hit(
            path=display_path(file.path),
            name=name,
            modified=local_time(file.mtime_ns / 1e9),
            score=round(found.match.score, 4),
            snippet="",
            chunk=0,
            where=f"message {file.message}" if file.message else "",
            offset=file.message * OFFSETS_PER_MESSAGE,
        )
        notes = []
        if places := self.places_of(found):
            hit["chunk"], passage = places[0][:2]
            line = self.places.snippet(places[0], width)
            hit["snippet"], hit["where"] = line.text, passage.cite(line.position)
            start = hit["offset"]
            hit["offset"] += passage.start
            if passage.printed_page:
                hit["printed_page"] = passage.printed_page
            if more_width and places[1:]:
                hit["more"] = [self.places.other(place, more_width) for place in places[1:]]
                for other in hit["more"]:
                    other["offset"] += start
            if found.match.parts.get("meaning") and not found.match.terms:
                notes.append("Found by meaning: it has none of the words.")
            if (stored := self.index.documents.get(file.document or 0)) and stored.gaps:
                notes.append(f"Not read: {listed(stored.gaps)}.")
        else:
            hit["snippet"] = snippet(name, highlights).text
            reason = file.reason and skip_reasons.explain(file.reason, file.detail)
            if file.is_mailbox and not reason:
                reason = "it is a mailbox, whose messages are found one by one"
            notes.append(f"Found by its name only: {reason or 'it is waiting to be read'}.")
        days = places[0].passage.days if places else ()
        if days or file.date:
            hit["date"] = days[0] if days else file.date
        for fields in self.index.fields.of([file.document or 0]).values():
            if fields.title:
                hit["title"] = shortened(fields.title, _MAX_TITLE_CHARS)
            if fields.sender:
                hit["sender"] = shortened(fields.sender, _MAX_SENDER_CHARS)
        if other_date := "".join(days[1:]) if days else file.other_date:
            notes.append(f"Its date can also be read as {other_date}.")
        drafts = self._version_finder.versions_of(found.match, self.ranking.first_batch)
        if versions := list(islice(filter(self.gate.admits, drafts), _MAX_VERSIONS)):
            hit["versions"] = [display_path(version.path) for version in versions]
        # A mailbox may hold a message several times.
        if copies := list(dict.fromkeys(c.path for c in found.copies if c.path != file.path)):
            hit["copies"] = list(map(display_path, copies[:max_copies]))
            notes += ["It has more copies."] if len(copies) > max_copies else []
        if found.state:
            hit["state"] = found.state
        if notes:
            hit["note"] = " ".join(notes)
        return hit

    def note(self, results: list[VisibleMatch], *, has_others: bool = False) -> str:
        """Return the note beside these results: corrections, and what could not be searched."""
        if not self.index.roots:
            how = (
                "`/recall index` as the owner, or `recall index` on the server"
                if self._profile.is_confined
                else "recall_index or `recall index`"
            )
            return f"Nothing is indexed yet. Index a folder with {how}."
        if not self.query.terms:
            return "The query has no words to search for."
        terms, catalog = self.ranking.terms, self.index.catalog
        sentences = [
            f"Searched for “{s.term.text}” instead of “{s.corrected_from}”, which no file has."
            for s in terms
            if s.corrected_from
        ]
        has_any = bool(results) or has_others
        if not has_any:
            sentences += self._explain_no_match()
        elif absent := [s.term.text for s in terms if s.is_absent and not s.term.is_intent]:
            sentences.append(f"No file has: {listed(absent, 12)}.")
        if results:
            sentences += two_readings(terms)
        matches = [found.match for found in results]
        sentences += omissions_that_fit(
            self._profile, self.index, self.query, self.filters, matches
        )
        if self.ranking.batches.timed_out:
            sentences.append(
                "The search stopped early: too many passages have some form of these words to "
                "check them all, so there may be more. Add a filter or a longer phrase."
            )
        if self.vector_note:
            sentences.append(self.vector_note)
        elif not (has_any or self.gate.choices.semantic):
            sentences.append("Search is by keyword; `recall semantic on` adds search by meaning.")
        if self.query.is_truncated:
            sentences.append(f"Only the first {MAX_TERMS} words were searched for.")
        if waiting := catalog.count_pending(NEEDS_EXTRACTION):
            sentences.append(f"Pending, not read yet: {plural(waiting, 'file')}.")
        elif self.index.is_unfinished():
            sentences.append("Indexing is not finished, so some files may be pending.")
        return " ".join(sentences)

    def fields_note(self) -> str:
        """Return a warning if a filter needs fields that some documents do not have yet."""
        if not (self.filters.needs_fields and (missing := self.index.fields.count_missing())):
            return ""
        waiting = plural(missing, "document")
        return f"Left out until an index run has read their fields, such as the sender: {waiting}."

    def _explain_no_match(self) -> Iterator[str]:
        """Yield sentences on what was searched for, and on the text that could not be searched."""
        operators, catalog = self.query.operators, self.index.catalog
        asked = [f"“{phrase}”" for phrase in operators.phrases]
        words = [stats.corrected_from or stats.term.text for stats in self.ranking.terms]
        asked += [word for word in words if word not in "".join(asked)]
        asked += [f"not {each}" for each in operators.excluded_words + operators.excluded_phrases]
        roots = listed([display_path(root) for root in self.index.roots])
        filtered = " with these filters" if self.filters != Filter() else ""
        files = plural(self.ranking.file_count, "file")
        outcome = "None found so far" if self.ranking.batches.timed_out else "No match"
        yield f"{outcome}{filtered}. Searched for {listed(asked, 12)} in {files} under {roots}."
        if unread := self.index.count_unread():
            yield f"Unread, and searched by name only: {counted(unread)}."
        if partly_read := sum(1 for _ in catalog.files_with_gaps()):
            yield f"Partly read: {plural(partly_read, 'file')}."
        if illegible := [display_path(file.path) for file in catalog.files_with_unread_print()]:
            yield (
                f"With {skip_reasons.UNREAD_PRINT}: {listed(illegible, 3)}. If it is in another"
                " script, install Tesseract with its language, and index again."
            )
        if outdated := sum(1 for _ in catalog.files_with_outdated_text()):
            yield f"Changed, and could not be read again: {plural(outdated, 'file')}."
        if folders := self.index.unlistable():
            yield advice(folders)
        if for_ocr := catalog.count_pending(NEEDS_OCR):
            waiting = f"Waiting for OCR (see recall_stats): {plural(for_ocr, 'file')}."
            yield f"{waiting} {missing_engine_advice(self._profile)}".strip()
        if self.index.missing_roots:
            yield f"Offline, as last indexed: {listed(self.index.missing_roots)}."


class Mixer(Protocol):
    """Adds results that are smaller than a file, such as the turns of a conversation."""

    folder: str  # whose files it stands in for
    is_alone: bool  # the results are its own only, with no files

    def documents(self, current: Search, found: Iterator[VisibleMatch]) -> Iterator[VisibleMatch]:
        """The matches that are still results of their own."""

    def mix(self, current: Search, found: list[VisibleMatch], hits: list[Hit]) -> list[Hit]:
        """The documents' hits and its own, best first. More than the limit shows there are more."""


@contextmanager
def open_search(
    profile: Profile,
    text: str,
    filters: Filter,
    limit: int,
    mode: Mode,
    also: Sequence[str] = (),
    left_out: str = "",
) -> Iterator[Search]:
    """Open the index as this profile may see it, and rank its documents for the text."""
    with visible(profile) as index:
        yield search_in(profile, index, text, filters, limit, mode, also, left_out)


def search_in(
    profile: Profile,
    index: Visible,
    text: str,
    filters: Filter,
    limit: int,
    mode: Mode,
    also: Sequence[str] = (),
    left_out: str = "",
) -> Search:
    vector_note = ""

    def vector_search(query: Query, scope: Scope) -> VectorMatches | None:
        if not index.gate.choices.semantic:
            return None
        from ..semantic.vectors import vector_matches

        nonlocal vector_note
        try:
            matches = vector_matches(profile, index, query, scope)
        except RecallError as error:
            vector_note = f"Searched by keyword only. {error}"
            return None
        may_be_waiting = index.is_limited or index.catalog.meta("partial")
        if may_be_waiting and (waiting := index.vectors.count_waiting()):
            vector_note = f"Searched by keyword only, so far: {plural(waiting, 'passage')}."
        return matches

    templates = Templates(profile) if profile.vault else None
    ranking = rank(index, text, filters, limit, mode, vector_search, also, templates, left_out)
    return Search(profile, index, filters, ranking, vector_note)


def search(
    profile: Profile,
    query: str,
    also: Sequence[str],
    limit: int,
    filters: Filter,
    explain: bool,
    annotate: Callable[[Search, VisibleMatch, Hit], None] = lambda *_: None,
    mixer: Mixer | None = None,
    choose: Callable[[Search, Iterator[VisibleMatch], int], list[VisibleMatch]] | None = None,
) -> SearchResult:
    """Answer `recall_search`. With no words it lists the newest files.

    `annotate` adds to a hit, and `choose` takes a number of the matches, if not just the first.
    """
    words, people = split_people(query)
    filters = replace(filters, people=people)
    if people and also and not words.strip():
        words, *also = also
    elif people and only_excludes(words):
        words = f"From {words}"  # something must be searched for, and every message has this
    left_out = mixer.folder if mixer else ""
    with open_search(profile, words, filters, limit, "search", also, left_out) as current:
        matches = current.matches() if words.strip() else current.newest()
        matches = mixer.documents(current, matches) if mixer else matches
        found = choose(current, matches, limit + 1) if choose else list(islice(matches, limit + 1))
        has_more, found = len(found) > limit, found[:limit]
        current.places.prepare([each.match for each in found])
        hits = []
        for number, each in enumerate(found):
            widths = _WIDTHS[min(number, len(_WIDTHS) - 1)]
            hits.append(hit := current.hit(each, *widths, _MAX_COPIES_PER_REPLY // len(found)))
            annotate(current, each, hit)
        _drop_places_to_fit(hits, _CHARS_PER_HIT * max(limit, 8) - len(query))
        for hit, each in zip(hits, found, strict=True) if explain else ():
            hit["explain"] = current.ranking.explain(each.match)
        if mixer:
            hits = mixer.mix(current, found, hits)
            has_more, hits = has_more or len(hits) > limit, hits[:limit]
        files = current.ranking.file_count
        result = SearchResult(
            query=query, count=len(hits), indexed_files=files, has_more=has_more, results=hits
        )
        is_of_files = not (mixer and mixer.is_alone)
        if words.strip() and (note := current.note(found, has_others=bool(hits))):
            result["note"] = note
        elif not hits and is_of_files:
            result["note"] = "No file passes these filters."
        add_note(
            result,
            current.fields_note(),
            _USE_THE_LIST * (wants_all(query) or (has_more and is_of_files and not words.strip())),
        )
        return result


def _drop_places_to_fit(hits: list[Hit], room: int) -> None:
    """The later hits give up their further places, then their titles. The first three do not."""
    excess = len(json.dumps(hits, ensure_ascii=False)) - room
    for hit in 2 * hits[:2:-1]:
        if excess > 0 and (more := hit.get("more")):
            excess -= len(json.dumps(more.pop(), ensure_ascii=False))
            if not more:
                del hit["more"]
    for hit in hits[:2:-1]:
        if excess > 0 and "title" in hit:
            excess -= len(json.dumps({"title": hit.pop("title")}, ensure_ascii=False))
