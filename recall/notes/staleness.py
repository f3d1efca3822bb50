"""Checks whether a note is stale: whether the passage that it cites has changed or gone."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from ..errors import BadArgument, RecallError
from ..indexing.run import run
from ..indexing.stamps import stamp_of
from ..operations.gate import Gate
from ..operations.live_text import Text, current_text
from ..operations.mailboxes import numbers_in
from ..operations.search import open_search
from ..profile import Profile
from ..store.filters import Filter
from ..store.index import Index, open_for_read
from ..store.schema import PASSAGE_BITS, File
from ..support import fs, packages
from ..support.deadline import Deadline
from ..support.paths import locate
from ..support.wording import local_time, shortened
from ..wiki import facts, fingerprints
from ..wiki.bullets import Note

STALE = "possibly out of date"

_MAX_CANDIDATES, _MAX_HITS = 20, 5
_REFRESH_SECONDS, _QUICK_REFRESH_SECONDS = 10, 0.3
# A quick check does not extract a larger file that has changed. It compares only the size.
_MAX_QUICK_READ_BYTES = 1_000_000
_MAX_CACHED = 5000

# Whether a file has a passage, by its path, size, modification time and stamp, and the fingerprint.
_cache: dict[tuple[str, int, int, tuple[int, int], str], bool] = {}


def cited_notes(index: Index, page: File) -> list[Note]:
    """The notes on a page that cite a source."""
    notes = (Note.unpack(value) for _, value in index.facts.of(page.document, facts.NOTE))
    cited = (note for note in notes if note.source and note.fingerprint)
    return [note._replace(page_mtime_ns=page.mtime_ns) for note in cited]


class StalenessChecker:
    """Checks notes against their sources, for the length of one request.

    With `is_quick`, for the hint, it limits the time spent on reading files and walking folders.
    """

    def __init__(self, profile: Profile, *, is_quick: bool = False) -> None:
        self._profile = profile
        self._is_quick = is_quick
        self._has_refreshed = False

    def warnings(self, notes: list[Note], text: str) -> list[str]:
        """A sentence for each stale note that appears in the text."""
        stale = self.stale(note for note in notes if _appears_in(text, note))
        return [f"“{shortened(note.text, 80)}” is {STALE}: {reason}." for note, reason in stale]

    def caveat(self, notes: list[Note], text: str) -> str:
        """A short warning for the first stale note that appears in the text, or empty."""
        stale = self.stale(note for note in notes if _appears_in(text, note))
        return next((f"{STALE}: {reason}" for _, reason in stale), "")

    def stale(self, notes: Iterable[Note]) -> Iterator[tuple[Note, str]]:
        """Each stale note, with the reason."""
        return ((n, reason) for n in notes if n.source and (reason := self.stale_reason(n)))

    def stale_reason(self, note: Note) -> str:
        """Why the note is stale, or empty if its source still has the cited passage."""
        name = os.path.basename(note.source)
        try:
            path = locate(note.source)
            Gate(self._profile).require(path)
            if fs.exists(path):
                is_unchanged = self._has_passage(self._profile.policy.admit(path), note)
                return "" if is_unchanged else f"the cited passage of {name} has changed"
            return "" if self._is_elsewhere(path, note) else f"{name} is gone"
        except (RecallError, OSError):
            return f"{name} cannot be read"

    def _is_elsewhere(self, path: str, note: Note) -> bool:
        """Whether a source that is missing from its path is only offline, or has moved."""
        gate = Gate(self._profile)
        with open_for_read(self._profile.data) as index:
            known = index.catalog.file(path)
        # A missing file that is still indexed is on a disconnected drive, or in the cloud.
        if (known and gate.admits(known)) or self._has_moved(gate, note):
            return True
        if self._has_refreshed:
            return False
        # Only walking the folders again can tell a move from a deletion.
        self._has_refreshed = True
        seconds = _QUICK_REFRESH_SECONDS if self._is_quick else _REFRESH_SECONDS
        if known or not self._is_quick:
            owner = replace(self._profile, speaker=None, always_confined=False)
            run(owner, gate.choices.roots, Deadline(seconds), _MAX_CANDIDATES)
        return self._has_moved(gate, note)

    def _has_moved(self, gate: Gate, note: Note) -> bool:
        """Whether another indexed file that could be the source has the cited passage."""
        name, size = os.path.basename(note.source), fingerprints.file_size_in(note.fingerprint)
        with open_search(self._profile, note.text, Filter(), _MAX_HITS, "lightweight") as search:
            similar = search.index.catalog.files_with_name_or_size(name, size)
            files = list(islice(filter(gate.admits, similar), _MAX_CANDIDATES))
            hits = [found.file for found in islice(search.matches(), _MAX_HITS)]
        # If a file has the source's name, it alone is checked, so that a backup cannot hide a
        # change.
        named = [file for file in files if os.path.basename(file.path) == name]
        files = named or files + [file for file in hits if self._may_be_renamed(file, note)]
        for file in files:
            with suppress(RecallError, OSError):
                if self._has_passage(file.path, note):
                    return True
        return False

    def _may_be_renamed(self, file: File, note: Note) -> bool:
        """Whether the file is of the source's kind and has changed or moved since the note's day.

        The agent's own pages never count, since a note would then be its own source.
        """
        if self._profile.source_of(file.path) != self._profile.source_of(note.source):
            return False
        is_newer = (
            fs.exists(file.path) and local_time(packages.stat(file.path).st_ctime) >= note.day
        )
        return is_newer and not self._profile.is_in_memory(file.path)

    def _has_passage(self, path: str, note: Note) -> bool:
        """Whether the file has the passage that the note cites."""
        status, fingerprint = packages.stat(path), note.fingerprint
        key = path, status.st_size, status.st_mtime_ns, stamp_of(path, status), fingerprint
        if (has_passage := _cache.get(key)) is not None:
            return has_passage
        if self._is_in_a_message(path, note):
            return True
        if not (text := self._indexed_text(path)):
            if self._is_quick and status.st_size > _MAX_QUICK_READ_BYTES:
                return status.st_size == fingerprints.file_size_in(fingerprint)
            try:
                _, text = current_text(self._profile, path, _message_of(note))
            except BadArgument:
                return False  # the mailbox has no such message
        if len(_cache) > _MAX_CACHED:
            _cache.clear()
        whole = fingerprints.text_of(text.passages())
        has_passage = _cache[key] = fingerprints.is_in(fingerprint, whole) or (
            text.has_pdf and _is_only_laid_out_anew(note, text, whole, status)
        )
        return has_passage

    def _is_in_a_message(self, path: str, note: Note) -> bool:
        """Whether an indexed mailbox has the passage. Compacting gives a message another number."""
        with open_for_read(self._profile.data) as index:
            if not ((mailbox := index.catalog.file(path)) and mailbox.is_mailbox):
                return False
        words = note.text.replace('"', " ").replace(" -", " ")
        with open_search(
            self._profile, words, Filter(inside=path), _MAX_HITS, "lightweight"
        ) as search:
            index, numbers = search.index, numbers_in(_message_of(note))
            cited = index.catalog.file(path, numbers.start) if numbers else None
            hits = (found.file for found in islice(search.matches(), _MAX_CANDIDATES))
            return any(
                fingerprints.is_in(
                    note.fingerprint,
                    fingerprints.text_of(
                        index.documents.passages_from(file.document << PASSAGE_BITS)
                    ),
                )
                for file in chain([cited], hits)
                if file and file.document and not search.gate.state(file)
            )

    def _indexed_text(self, path: str) -> Text | None:
        """The file's text from the index, if that is up to date."""
        with open_for_read(self._profile.data) as index:
            file = index.catalog.file(path)
            is_current = file and not file.pending and not Gate(self._profile).state(file)
            if file and is_current and (stored := index.documents.get(file.document or 0)):
                return Text(stored, index.documents.blocks(stored.id), file.digest or b"")
        return None


def _message_of(note: Note) -> str:
    """The part of its place that names messages, such as "message 3"."""
    return note.place.partition(",")[0] if note.place.lower().startswith("message") else ""


def _is_only_laid_out_anew(note: Note, text: Text, whole: str, status: os.stat_result) -> bool:
    """Whether a PDF still says what the note cites, which another reader arranged otherwise."""
    if (is_same_file := fingerprints.is_of_file(note.fingerprint, text.digest)) is not None:
        return is_same_file
    # The first release kept no hash of the file, and put no bars between a table's cells.
    is_older = (
        local_time(status.st_mtime)[:10] <= note.day and status.st_mtime_ns <= note.page_mtime_ns
    )
    return (
        is_older and status.st_size == fingerprints.file_size_in(note.fingerprint)
    ) or fingerprints.is_in(note.fingerprint, whole.replace("|", " "))


def _appears_in(text: str, note: Note) -> bool:
    """Whether the note appears in the text, even if the text begins or ends in the middle of it."""
    line, lines = note.display_line(), text.strip().split("\n")
    return line in text or any(len(end) > 20 and end in line for end in (lines[0], lines[-1]))
