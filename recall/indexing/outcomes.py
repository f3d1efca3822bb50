"""Stores a worker's outcome for one file: its text, or its failure and when to retry."""

import time
from operator import attrgetter

from ..settings import Settings
from ..store.documents import DocumentRow
from ..store.index import Index
from ..store.schema import NEEDS_OCR, NEEDS_RETRY, NOTHING_PENDING, UNLOCKED, Content, File
from ..support.skip_reasons import SECRET_CONTENT, STARVED, explain
from ..support.wording import plural
from ..text.document_date import ContentDates
from ..workers import messages
from ..workers.messages import Outcome
from ..workers.recipes import excludes_part
from .mailboxes import save_listing
from .report import Report

# Each of these failures ends a worker, and may use the file's whole time limit. The next runs try
# again at once. After a few failures the retries back off: one day, then two, then four.
_COSTLY_FAILURES = frozenset({"timeout", "memory", "crashed"})
_QUICK_RETRIES = 3
_FIRST_BACKOFF_SECONDS = 86_400

# If any of these has changed since a file was submitted, its outcome is out of date.
_queued_state = attrgetter(
    "id", "path", "target", "size", "mtime_ns", "recipe", "pending", "inode", "ctime_ns"
)


def is_backing_off(file: File) -> bool:
    """Whether a file has failed so often, and so recently, that this run does not try it."""
    doublings = file.read_failures - _QUICK_RETRIES
    return (
        doublings >= 0
        and abs(time.time() - file.read_failed_at) < _FIRST_BACKOFF_SECONDS << doublings
    )


def save_outcome(
    index: Index, file: File, outcome: Outcome, report: Report, settings: Settings
) -> None:
    """Call this inside a transaction."""
    current = index.catalog.file(file.path, file.message)
    if current is None or _queued_state(current) != _queued_state(file):
        return  # meanwhile it was forgotten, changed, or stored by another run
    if outcome.failure == STARVED:
        return  # the machine was too busy, so the file stays pending
    if outcome.messages is not None:
        report.removed += save_listing(index, file, outcome, settings)
        return
    if file.message and outcome.failure in (messages.MOVED, messages.GONE):
        index.mailboxes.list_again(file)
        return
    if outcome.failure == messages.GONE:
        index.catalog_writer.remove_files([file])
        report.removed += 1
        return
    saved, dates = file, None
    if outcome.digest:
        if not (stored := _find_or_add_document(index, file, outcome)):
            return  # the known copy was erased meanwhile, so the file waits for the next run
        saved, dates = _with_content(file, outcome, stored), ContentDates.unpack(stored.dating)
        if file.is_mailbox:
            index.catalog_writer.remove_messages(file.path)
    if outcome.failure:
        saved = _with_failure(saved, outcome)
    if saved.document is None and file.pending != NEEDS_OCR:
        dates = ContentDates()
    index.catalog_writer.save_extraction(saved, dates)
    if file.pending == NEEDS_OCR and file.label not in report.outcomes:
        report.unchanged = max(report.unchanged - 1, 0)
    if saved.read_failure and not saved.reason:
        report.kept_old_text.add(file.label)
    else:
        report.outcomes[file.label] = saved.reason


def without_text(file: File) -> File:
    """The record of a file whose extraction failed, changed so that only its name is found."""
    return file._replace(document=None, reason=file.read_failure)


def _find_or_add_document(index: Index, file: File, outcome: Outcome) -> DocumentRow | None:
    stored, content = index.documents.find(outcome.digest, file.recipe), outcome.content
    if content and outcome.is_unlocked:
        # That refusal goes by the file's name, so it must not serve for a copy or after a move.
        recipe = file.recipe if content.reason == SECRET_CONTENT else UNLOCKED
        stored = index.documents.add(outcome.digest, recipe, _as_final(content))
    elif content and (not stored or content.pictures < stored.pictures):
        stored = index.documents.add(outcome.digest, file.recipe, content)
    return stored


def _as_final(content: Content) -> Content:
    """Without its password no later run can read it, with OCR or with a newer reader."""
    advice = "run `recall ocr on`, and unlock it again"
    gaps = [f"{plural(content.scans, 'scanned page')} ({advice})"] if content.scans else []
    return content._replace(
        readers=excludes_part(content.readers),
        pictures=0,
        scans=0,
        gaps=[*content.gaps, *gaps],
        detail=advice if content.reason and content.pictures else content.detail,
    )


def _with_content(file: File, outcome: Outcome, stored: DocumentRow) -> File:
    return file._replace(
        size=outcome.size,
        mtime_ns=outcome.mtime_ns,
        pending=NEEDS_OCR if stored.pictures else NOTHING_PENDING,
        document=stored.id,
        reason=stored.reason,
        detail=stored.detail,
        read_failure="",
        read_failures=0,
    )


def _with_failure(file: File, outcome: Outcome) -> File:
    if file.pending == NEEDS_OCR:
        # The text that was extracted without OCR is kept.
        cause = outcome.detail or explain(outcome.failure)
        failures = file.ocr_failures + 1
        return file._replace(
            ocr_failures=failures, ocr_failed_at=time.time(), detail=f"OCR failed: {cause}"
        )
    file = file._replace(
        pending=NEEDS_RETRY,
        detail=outcome.detail,
        read_failure=outcome.failure,
        read_failures=file.read_failures + (outcome.failure in _COSTLY_FAILURES),
        read_failed_at=time.time(),
    )
    has_text = file.document is not None and not file.reason
    # The walk would not keep the text of a file that is too large either.
    return file if has_text and outcome.failure != "too_large" else without_text(file)
