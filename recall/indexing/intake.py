"""How do waiting files get read and stored? Feeds the workers and saves what they return."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from ..errors import RecallError
from ..profile import Profile
from ..reasons import PASSING
from ..store.index import Index, writing
from ..store.schema import READ, RETRY, File
from . import jobs
from .jobs import Outcome
from .pool import indexing_pool
from .report import Deadline, Report

logger = logging.getLogger(__name__)

# A file that is nearly done is worth this much past the budget.
_GRACE_SECONDS = 1.0
_WAIT_FOR_LATE_FILES_SECONDS = 5.0
_SECONDS_PER_TRANSACTION = 0.5
_CHARACTERS_PER_TRANSACTION = 4_000_000

# Files that outlasted their run and are still being read, by data folder and path.
_late: dict[tuple[Path, str], threading.Thread] = {}


class Intake:
    def __init__(
        self, profile: Profile, index: Index, report: Report, on_progress: Callable[[], None]
    ) -> None:
        self._profile, self._index, self._report = profile, index, report
        self._on_progress = on_progress
        self._pool = indexing_pool(profile.settings.worker_python)
        self._known: set[tuple[bytes, str]] = set()
        self._running: dict[Future[Outcome], File] = {}
        self._finished: list[tuple[File, Outcome]] = []

    def read(self, files: Iterable[File], deadline: Deadline) -> None:
        """Read files until they are done or time is up. The first is begun whatever the time."""
        queue = deque(file for file in files if _key(self._profile, file) not in _late)
        if not queue:
            return
        self._known = self._index.documents.keys()
        self._report.to_read = self._report.read + len(queue)
        try:
            self._begin(queue.popleft())
            first = next(iter(self._running), None)
            while (queue or self._running) and not deadline.passed():
                self._fill_one_transaction(queue, deadline)
                self._save()
            self._running = {
                future: file
                for future, file in self._running.items()
                if future is first or not future.cancel()
            }
            self._collect(wait(self._running, _GRACE_SECONDS).done)
        finally:
            # Also on Ctrl-C: keep what is done, and let what has begun finish by itself.
            for future, file in self._running.items():
                if not future.cancel():
                    _finish_later(self._profile, self._report, file, future)
            self._running = {}
            self._save()

    def wait_for_late_files(self, deadline: Deadline) -> None:
        """Give the files that outlasted a run, this one or an earlier, a moment more."""
        ours = [thread for (data, _), thread in list(_late.items()) if data == self._profile.data]
        patience = Deadline(min(deadline.left(), _WAIT_FOR_LATE_FILES_SECONDS))
        if ours and self._profile.exits_after_call and not self._report.read:
            # Leaving would end the file, and every later run would only begin it again.
            patience, self._report.past_budget = Deadline(jobs.SECONDS_PER_FILE * 2), True
            self._on_progress()
        for thread in ours:
            thread.join(patience.left())

    def _fill_one_transaction(self, queue: deque[File], deadline: Deadline) -> None:
        due = Deadline(min(_SECONDS_PER_TRANSACTION, deadline.left()))
        characters = 0
        while (queue or self._running) and characters < _CHARACTERS_PER_TRANSACTION:
            while queue and len(self._running) < self._pool.size * 8:
                self._begin(queue.popleft())
            characters += self._collect(wait(self._running, due.left(), FIRST_COMPLETED).done)
            if due.passed():
                break

    def _begin(self, file: File) -> None:
        resolved = os.path.realpath(file.path)
        if resolved != (file.target or file.path) or self._profile.policy.refusal(file.path):
            self._finished.append((file, Outcome(failure=jobs.GONE)))
            return
        job = jobs.job_for(resolved, os.path.basename(resolved), self._profile.settings)
        known = self._known
        self._running[self._pool.submit(job, lambda digest: (digest, file.recipe) in known)] = file

    def _collect(self, done: Iterable[Future[Outcome]]) -> int:
        characters = 0
        for future in done:
            file, outcome = self._running.pop(future), future.result()
            self._finished.append((file, outcome))
            if outcome.content:
                self._known.add((outcome.digest, file.recipe))
                characters += outcome.content.characters
        return characters

    def _save(self) -> None:
        finished, self._finished = self._finished, []
        if finished:
            with self._index.transaction():
                reasons = [_store(self._index, file, outcome) for file, outcome in finished]
            for reason in reasons:
                _count(self._report, reason)
        self._on_progress()


def _count(report: Report, reason: str | None) -> None:
    report.read += 1
    if reason == jobs.GONE:
        report.removed += 1
    elif reason is not None:
        report.count(reason)


def _store(index: Index, file: File, outcome: Outcome) -> str | None:
    """Save one outcome. Returns why the file has no text, "" if it has, None if nothing holds."""
    current = index.catalog.file(file.path)
    if current is None or current[:6] != file[:6]:
        return None  # forgotten, or seen to change, while it was being read
    if outcome.failure == jobs.GONE:
        index.catalog.remove_files([file])
        return jobs.GONE
    if outcome.failure:
        # The last two are the walk's to notice, so they must not stick if they stop being true.
        again = outcome.failure in {*PASSING, "placeholder", "too_large"}
        file = file._replace(document=None, reason=outcome.failure, detail=outcome.detail)
        index.catalog.record_reading(file._replace(pending=RETRY if again else READ))
        return outcome.failure
    stored = index.documents.find(outcome.digest, file.recipe)
    if not stored and outcome.content:
        stored = index.documents.add(outcome.digest, file.recipe, outcome.content)
    if not stored:
        return None  # the known copy was erased meanwhile, so the file waits for the next run
    file = file._replace(size=outcome.size, mtime_ns=outcome.mtime_ns, pending=READ)
    index.catalog.record_reading(
        file._replace(document=stored.id, reason=stored.reason, detail=stored.detail)
    )
    return stored.reason


def _finish_later(profile: Profile, report: Report, file: File, future: Future[Outcome]) -> None:
    def finish() -> None:
        try:
            outcome = future.result()
            with writing(profile.data) as index, index.transaction():
                _count(report, _store(index, file, outcome))
        except RecallError as error:
            logger.warning("recall could not finish a file, and will try again: %s", error)
        finally:
            del _late[_key(profile, file)]

    thread = threading.Thread(target=finish, name="recall-finish", daemon=True)
    _late[_key(profile, file)] = thread
    thread.start()


def _key(profile: Profile, file: File) -> tuple[Path, str]:
    return profile.data, file.path
