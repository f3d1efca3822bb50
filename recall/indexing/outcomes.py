"""What does a worker's answer change in the index?"""

import time

from ..reasons import PASSING, explain
from ..store.documents import Stored
from ..store.index import Index
from ..store.schema import OCR, READ, RETRY, File
from ..text.dating import Dating
from . import jobs
from .jobs import Outcome
from .report import Report


def save_outcome(index: Index, file: File, outcome: Outcome, report: Report) -> None:
    """Inside the caller's transaction."""
    current = index.catalog.file(file.path)
    if current is None or current[:6] != file[:6]:
        return  # forgotten, or seen to change, while it was being read
    if outcome.failure == jobs.GONE:
        index.catalog.remove_files([file])
        report.removed += 1
        return
    saved, dating = file, None if file.pending == OCR else Dating()
    if outcome.digest:
        if not (stored := _stored(index, file, outcome)):
            return  # the known copy was erased meanwhile, so the file waits for the next run
        saved, dating = _with_content(file, outcome, stored), Dating.unpack(stored.dating)
    if outcome.failure:
        saved = _with_failure(saved, outcome)
    index.catalog.record_reading(saved, dating)
    if file.pending == OCR and file.path not in report.outcomes:
        report.unchanged = max(report.unchanged - 1, 0)
    report.outcomes[file.path] = saved.reason


def _stored(index: Index, file: File, outcome: Outcome) -> Stored | None:
    stored, content = index.documents.find(outcome.digest, file.recipe), outcome.content
    if content and (not stored or content.pictures < stored.pictures):
        stored = index.documents.add(outcome.digest, file.recipe, content)
    return stored


def _with_content(file: File, outcome: Outcome, stored: Stored) -> File:
    return file._replace(
        size=outcome.size,
        mtime_ns=outcome.mtime_ns,
        pending=OCR if stored.pictures else READ,
        document=stored.id,
        reason=stored.reason,
        detail=stored.detail,
    )


def _with_failure(file: File, outcome: Outcome) -> File:
    if file.pending == OCR:
        # Whatever was read before still stands.
        cause = outcome.detail or explain(outcome.failure)
        failures = file.ocr_failures + 1
        return file._replace(
            ocr_failures=failures, ocr_failed_at=time.time(), detail=f"OCR failed: {cause}"
        )
    # The last two are the walk's to notice, so they must not stick if they stop being true.
    again = outcome.failure in {*PASSING, "placeholder", "too_large"}
    pending = RETRY if again else READ
    return file._replace(
        document=None, reason=outcome.failure, detail=outcome.detail, pending=pending
    )
