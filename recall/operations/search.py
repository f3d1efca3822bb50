"""What does a search return? Ranked documents that pass the gate, and a word on what is unseen."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from ..paths import shown
from ..profile import Profile
from ..reasons import explain
from ..results import Hit, SearchResult, State
from ..search.query import MOST_TERMS, parse
from ..search.ranking import Match, Ranking
from ..store.index import Index, reading
from ..store.postings import Filter
from ..store.schema import OCR, PASSAGE_BITS, WAITING, File
from ..text.passages import Passage
from ..text.snippets import snippet
from ..wording import counted, listed, local_time, plural
from .gate import Gate

_COPIES_IN_ALL = 100


@dataclass(frozen=True, slots=True)
class Found:
    """A match that may be shown."""

    match: Match
    file: File
    copies: list[File]
    state: State | None


class Search:
    """One query against one view of the index."""

    def __init__(
        self, profile: Profile, index: Index, text: str, only: Filter, wanted: int
    ) -> None:
        self.index, self.gate = index, Gate(profile)
        self.query = parse(text)
        self.ranking = Ranking(index, self.query, only, wanted)
        self._is_filtered = only != Filter()

    def found(self) -> Iterator[Found]:
        for match in self.ranking.matches():
            admitted = filter(self.gate.admits, match.files)
            files = [(f, self.gate.state(f)) for f in islice(admitted, _COPIES_IN_ALL + 1)]
            if match.passage is None and files and files[0][0] != match.files[0]:
                continue  # the one name that matched may not be shown
            # A copy that can be opened as it was read stands for the rest.
            files.sort(key=lambda each: each[1] in ("offline", "changed"))
            if files:
                (file, state), *others = files
                copies = [copy for copy, its in others if its != "changed" or state == "changed"]
                yield Found(match, file, copies, state)

    def passage(self, found: Found) -> tuple[int, Passage] | None:
        """The best passage and its number; the first, if only the name matches."""
        if found.file.document is None or found.file.reason:
            return None
        passage = found.match.passage or found.file.document << PASSAGE_BITS
        return passage % 2**PASSAGE_BITS, self.index.documents.passage(passage)

    def hit(self, found: Found, width: int = 280, most_copies: int = 0) -> Hit:
        file, weights = found.file, self.ranking.weights()
        name = shown(os.path.basename(file.path))
        hit = Hit(
            path=shown(file.path),
            name=name,
            modified=local_time(file.mtime_ns / 1e9),
            score=round(found.match.score, 4),
            snippet="",
            chunk=0,
            where="",
            offset=0,
        )
        notes = []
        if best := self.passage(found):
            hit["chunk"], passage = best
            line = snippet(passage.text, weights, width)
            hit["snippet"], hit["where"] = line.text, passage.cite(line.position)
            hit["offset"] = passage.start
            if not line.is_marked and (above := snippet(passage.heading, weights, 100)).is_marked:
                hit["snippet"] = f"{above.text}: {line.text}"
            stored = self.index.documents.get(file.document or 0)
            notes += [f"Not read: {listed(stored.gaps)}."] if stored and stored.gaps else []
        else:
            hit["snippet"] = snippet(name, weights).text
            why = explain(file.reason, file.detail) if file.reason else "it is waiting to be read"
            notes.append(f"Found by its name only: {why}.")
        if found.copies:
            hit["copies"] = [shown(copy.path) for copy in found.copies[:most_copies]]
            notes += ["It has more copies."] if len(found.copies) > most_copies else []
        if found.state:
            hit["state"] = found.state
        if notes:
            hit["note"] = " ".join(notes)
        return hit

    def note(self, is_miss: bool) -> str:
        if not self.gate.choices.roots:
            return "Nothing is indexed yet. Index a folder with recall_index or `recall index`."
        if not self.query.terms:
            return "The query has no words to search for."
        catalog = self.index.catalog
        sentences = []
        if is_miss:
            sought = listed([each.term.text for each in self.ranking.sought], 12)
            roots = listed([shown(root) for root in self.gate.choices.roots])
            filtered = " with these filters" if self._is_filtered else ""
            files = plural(self.ranking.files, "file")
            sentences.append(f"No match{filtered}. Searched for {sought} in {files} under {roots}.")
            if unread := catalog.count_reasons():
                sentences.append(f"Unread, and searched by name only: {counted(unread)}.")
            if partly := sum(1 for _ in catalog.files_with_gaps()):
                sentences.append(f"Partly read: {plural(partly, 'file')}.")
            if for_ocr := catalog.count_pending(OCR):
                sentences.append(f"Waiting for OCR (see recall_stats): {plural(for_ocr, 'file')}.")
            if self.gate.missing_roots:
                sentences.append(f"Offline, as last indexed: {listed(self.gate.missing_roots)}.")
        elif absent := [each.term.text for each in self.ranking.sought if each.is_absent]:
            sentences.append(f"No file has: {listed(absent, 12)}.")
        if self.query.is_cut_short:
            sentences.append(f"Only the first {MOST_TERMS} words were searched for.")
        if waiting := catalog.count_pending(WAITING):
            sentences.append(f"Pending, not read yet: {plural(waiting, 'file')}.")
        elif catalog.meta("partial"):
            sentences.append("Indexing is not finished, so some files may be pending.")
        return " ".join(sentences)


@contextmanager
def searching(profile: Profile, text: str, only: Filter, wanted: int) -> Iterator[Search]:
    with reading(profile.data) as index:
        yield Search(profile, index, text, only, wanted)


def search(profile: Profile, query: str, limit: int, only: Filter) -> SearchResult:
    with searching(profile, query, only, limit) as this:
        found = list(islice(this.found(), limit))
        hits = [this.hit(each, most_copies=_COPIES_IN_ALL // len(found)) for each in found]
        result = SearchResult(
            query=query, count=len(hits), indexed_files=this.ranking.files, results=hits
        )
        if note := this.note(is_miss=not hits):
            result["note"] = note
        return result
