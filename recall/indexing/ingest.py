"""Sends pending files to the workers, and stores what they return."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, wait
from typing import Any

from ..errors import RecallError
from ..profile import Profile
from ..store.index import Index
from ..store.schema import File
from ..support import fs
from ..support.deadline import Deadline
from ..support.skip_reasons import STARVED
from ..workers import messages, recipes
from ..workers.messages import Outcome
from ..workers.pool import Pool, indexing_pool, ocr_pool
from . import mailboxes, slow_files
from .ocr_scheduler import OcrScheduler
from .ocr_setup import OcrSetup
from .outcomes import save_outcome
from .report import Report

# How long after the deadline a run waits for the files that workers have started.
_GRACE_SECONDS = 1.0
# Each transaction writes one FTS5 segment, and a few large segments are cheaper to merge.
SECONDS_PER_TRANSACTION = 3.0
_CHARACTERS_PER_TRANSACTION = 8_000_000
_POLL_SECONDS = 0.1
# Enough files are submitted to keep the workers busy while a transaction is written.
_MAX_FILES_PER_WORKER, _MAX_SUBMITTED_BYTES = 256, 20_000_000


class Ingester:
    """Extracts files in the workers and stores them, until a deadline.

    With `ocr`, the text of their pictures is extracted too. With a `password`, locked ones are.
    """

    def __init__(
        self,
        profile: Profile,
        index: Index,
        report: Report,
        deadline: Deadline,
        pool: Pool | None = None,
        ocr: OcrSetup | None = None,
        password: str = "",
    ) -> None:
        self._profile, self._index, self._report = profile, index, report
        self._deadline, self._ocr, self._password = deadline, ocr, password
        usual_pool = ocr_pool if ocr else indexing_pool
        self._pool = pool or usual_pool(profile, background=profile.is_background)
        self._known: set[tuple[bytes, str]] = set()  # the digest and recipe of text that we have
        self._recognised: set[bytes] = set()  # the digests of files that OCR has found text in
        self._submitted: dict[Future[Outcome], File] = {}
        self._unstored: list[tuple[File, Outcome]] = []

    def ingest(self, files: Iterable[File]) -> None:
        """The first file is started even if the deadline has passed, so every run progresses."""
        in_progress = slow_files.in_progress(self._profile)
        if not (queue := deque(file for file in files if file.label not in in_progress)):
            return
        self._known = self._index.documents.reusable_keys(with_pending_ocr=not self._ocr)
        self._recognised = self._index.ocr_cache.digests()
        self._report.to_process = self._report.processed + len(queue)
        try:
            first = self._submit(queue.popleft())
            while (queue or self._submitted) and not self._deadline.passed():
                self._extract_for_one_transaction(queue)
                self._store()
            self._cancel_unstarted(but=first)
            wait(self._submitted, _GRACE_SECONDS)
            self._collect()
        except RecallError:
            # No worker can start, or nothing can be stored. The other files would fail alike.
            self._cancel_unstarted()
            self._submitted.clear()
            raise
        finally:
            # Also after Ctrl-C: store what is done, and let what has started finish by itself.
            self._cancel_unstarted()
            for future, file in self._submitted.items():
                if future.done() and not future.exception():
                    self._add_outcome(file, future.result())
                else:
                    slow_files.store_when_done(self._profile, self._report, file, future)
                    self._pool.add_replacement_worker(future)
            self._submitted.clear()
            self._store()

    def _extract_for_one_transaction(self, queue: deque[File]) -> None:
        # Storing takes time too, so transactions get smaller as the deadline nears.
        due, characters = Deadline(min(SECONDS_PER_TRANSACTION, self._deadline.left() / 2)), 0
        while (queue or self._submitted) and characters < _CHARACTERS_PER_TRANSACTION:
            self._submit_more(queue)
            # Wait only for the last file: waking for each would take CPU time from the workers.
            wait(list(self._submitted)[-1:], _POLL_SECONDS)
            characters += self._collect()
            self._report.show_progress()
            if due.passed():
                break

    def _submit_more(self, queue: deque[File]) -> None:
        size = sum(file.size for file in self._submitted.values())
        while queue and len(self._submitted) < _MAX_FILES_PER_WORKER * self._pool.size:
            if len(self._submitted) >= 2 * self._pool.size and size >= _MAX_SUBMITTED_BYTES:
                break
            size += queue[0].size
            self._submit(queue.popleft())

    def _submit(self, file: File) -> Future[Outcome] | None:
        """Returns None if the policy refuses the file, or it is a link that leads elsewhere."""
        # The worker checks, as it opens the file, that no link has taken its place.
        resolved, policy = file.target or file.path, self._profile.policy
        is_moved = file.target and (fs.realpath(file.path) != resolved or policy.refusal(file.path))
        if is_moved or policy.refusal_of_resolved(resolved):
            self._add_outcome(file, Outcome(failure=messages.GONE))
            return None
        job = messages.job_for(resolved, self._profile.settings, recipes.is_for_a_page(file.recipe))
        message = mailboxes.listed(file)[:] if file.message else ()
        job = job._replace(lists_messages=True, message=message, password=self._password)
        ocr = OcrScheduler(
            self._profile, file.path, self._ocr, self._deadline, message=file.message
        )

        def answer(question: str, *details: Any) -> Any:
            if question == "known":
                [digest] = details
                return not self._password and (digest, file.recipe) in self._known
            if question == "has_picture_text":
                return details[0] in self._recognised
            if question == "earlier_listing":
                return mailboxes.stored_listing(self._profile, file.path)
            return question != "still_listing" and ocr.answer(question, *details)

        if self._ocr:
            future = self._pool.submit(self._ocr.job(job), answer)
            # If the worker died in the middle of a picture, that picture is marked as failed.
            future.add_done_callback(lambda done: _was_starved(done) or ocr.finish_picture(None))
        else:
            future = self._pool.submit(job, answer, file.size, self._deadline)
        self._submitted[future] = file
        return future

    def _cancel_unstarted(self, but: Future[Outcome] | None = None) -> None:
        self._submitted = {
            future: file
            for future, file in self._submitted.items()
            if future is but or not future.cancel()
        }

    def _collect(self) -> int:
        """Take the outcomes of the files that are done, and return their number of characters."""
        characters = 0
        for future in list(filter(Future.done, self._submitted)):
            file, outcome = self._submitted.pop(future), future.result()
            self._add_outcome(file, outcome)
            if content := outcome.content:
                characters += content.characters
                if not (self._ocr and content.pictures):
                    self._known.add((outcome.digest, file.recipe))
        return characters

    def _add_outcome(self, file: File, outcome: Outcome) -> None:
        self._unstored.append((file, outcome))
        self._report.processed += 1

    def _store(self) -> None:
        outcomes, self._unstored = self._unstored, []
        if outcomes:
            try:
                with self._index.transaction():
                    for file, outcome in outcomes:
                        save_outcome(
                            self._index, file, outcome, self._report, self._profile.settings
                        )
            except KeyboardInterrupt:
                self._unstored = outcomes  # `ingest` stores them on its way out
                raise
        self._report.show_progress()


def _was_starved(done: Future[Outcome]) -> bool:
    return not (done.cancelled() or done.exception()) and done.result().failure == STARVED
