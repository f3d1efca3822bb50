"""Re-indexes edited notes and transcripts before a search, an open or a hint.

A sync walks their folders and extracts what has changed. It does none of an index run's
maintenance, so it does not need the run's lock and can proceed while one is under way.
"""

import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import RecallError
from ..indexing import maintenance
from ..indexing.ingest import Ingester
from ..indexing.outcomes import without_text
from ..indexing.report import Report
from ..indexing.roots import is_offline, remember_own_folders
from ..indexing.walk import Walk
from ..profile import Profile
from ..store.choices import load_choices
from ..store.index import open_for_write
from ..store.schema import NEEDS_EXTRACTION
from ..support.deadline import Deadline
from ..support.paths import folded, within
from ..support.transcripts_place import IN_TRANSCRIPTS
from ..workers.pool import opening_pool

_MAX_SYNC_SECONDS = 25
# After a sync that finds no change, the next waits 50 times as long as it took, up to 20 seconds.
BACKOFF_FACTOR, _MAX_BACKOFF_SECONDS = 50, 20
_RETRY_SECONDS = 5  # after a sync that failed
_LOCK_SECONDS = 2  # the wait for another writer of the index
# Up to this many pages use the interactive pool, so that they do not queue behind a crawl.
_MAX_INTERACTIVE_PAGES = 8
# A sync whose caller waits for less than this runs its workers at background priority.
_MIN_FOREGROUND_SECONDS = 1


@dataclass(slots=True)
class _Sync:
    """The latest sync of one set of folders, running or finished."""

    thread: threading.Thread
    started: float
    # How often the user had used `forget` when it started. Clearing the index removes the notes
    # too, so a change in this count forces a sync.
    forgets: int
    next_due: float = 0
    problem: str = ""


_lock = threading.Lock()
_latest: dict[tuple[Path, str], _Sync] = {}


def sync_notes(profile: Profile, wait_seconds: float, *, force: bool = False) -> str:
    """Starts a sync if one is due, and waits until it ends or has run for `wait_seconds`.

    `force` ignores the backoff, unless the last sync failed. Returns a warning if recent edits may
    be missing from the index, and otherwise an empty string.
    """

    def work() -> None:
        try:
            if not _sync(replace(profile, is_background=wait_seconds < _MIN_FOREGROUND_SECONDS)):
                backoff = (time.monotonic() - sync.started) * BACKOFF_FACTOR
                sync.next_due = time.monotonic() + min(backoff, _MAX_BACKOFF_SECONDS)
        except RecallError as error:
            sync.next_due, sync.problem = time.monotonic() + _RETRY_SECONDS, str(error)

    key = profile.data, "\0".join(profile.own_folders)
    forgets = load_choices(profile.data).forgets
    with _lock:
        last = _latest.get(key)
        force = force or bool(last and last.forgets != forgets)
        is_backing_off = last and time.monotonic() < last.next_due and (last.problem or not force)
        if last and (last.thread.is_alive() or is_backing_off):
            sync = last
        else:
            thread = threading.Thread(target=work, name="recall-notes", daemon=True)
            sync = _latest[key] = _Sync(thread, time.monotonic(), forgets)
            thread.start()
    wait_seconds = _MAX_SYNC_SECONDS * 2 if profile.exits_after_call else wait_seconds
    sync.thread.join(max(sync.started + wait_seconds - time.monotonic(), 0))
    problem = "They are still being read." if sync.thread.is_alive() else sync.problem
    return problem and f"Recent edits to the notes may be missing. {problem}"


def index_now(profile: Profile, paths: list[str]) -> None:
    """Indexes files that recall has just written or removed, and returns when that is done."""
    profile = replace(profile)  # the transcripts may have moved meanwhile
    _drop_unreadable_transcripts(profile, paths)
    _sync(profile, set(paths))


def _drop_unreadable_transcripts(profile: Profile, changed: list[str]) -> None:
    """Takes out of the index those that were moved, and changed ones that cannot be read again."""
    choices = load_choices(profile.data)
    obsolete = choices.obsolete_roots(profile.own_folders)
    gone = [root for root in obsolete if IN_TRANSCRIPTS.search(f"{folded(root)}/")]
    if profile.conversations in choices.roots and is_offline(choices, profile.conversations):
        gone += filter(profile.is_conversation, changed)
    if gone:
        with open_for_write(profile.data, lambda waited: waited < 3 * _LOCK_SECONDS) as index:
            for path in gone:
                Walk(profile, choices, index, Report()).remove(path)


def index_all(profile: Profile) -> None:
    """Indexes every changed file, in as many syncs as that takes."""
    while True:
        deadline = Deadline(_MAX_SYNC_SECONDS)
        if not (_sync(profile) and deadline.passed()):
            return


def _sync(profile: Profile, paths: set[str] | None = None) -> bool:
    """Walks the folders and extracts the changed files, or just those among `paths`.

    Returns whether there were any.
    """
    choices, deadline, report = remember_own_folders(profile), Deadline(_MAX_SYNC_SECONDS), Report()
    roots = [
        root
        for root in profile.own_folders
        if root in choices.roots
        and not is_offline(choices, root)
        and not profile.policy.refusal(root, folder=True)
    ]
    if not roots:
        return False
    lock_seconds = _LOCK_SECONDS * (3 if paths else 1)
    with open_for_write(profile.data, lambda waited: waited < lock_seconds) as index:
        old_documents = [file.document for file in map(index.catalog.file, paths or ()) if file]
        maintenance.update_terms(index, Deadline(0))
        Walk(profile, choices, index, report).run(list(roots), deadline)
        changed = [
            file
            for file in index.catalog.pending_files()
            if file.pending == NEEDS_EXTRACTION
            and any(within(file.path, root) for root in roots)
            and (paths is None or file.path in paths)
        ]
        pages = [f for f in changed if profile.is_page(f.path) or profile.is_conversation(f.path)]
        is_small = len(pages) <= _MAX_INTERACTIVE_PAGES
        pool = opening_pool(profile) if is_small else None
        Ingester(profile, index, report, deadline, pool=pool).ingest(pages)
        Ingester(profile, index, report, deadline).ingest(sorted(set(changed).difference(pages)))
        if replaced := list(filter(None, old_documents + [file.document for file in pages])):
            with index.transaction():
                for file in map(index.catalog.file, paths or ()):
                    # If extraction failed, drop the old text, which may hold something that was
                    # just forgotten.
                    if file and file.read_failure:
                        index.catalog_writer.save_extraction(without_text(file), None)
                for document in replaced:
                    index.documents.remove_if_unused(document)
    return bool(changed)
