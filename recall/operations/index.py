"""Runs the indexer over some roots, on request or as a refresh, and reports the result."""

import os
import time
from dataclasses import replace

from ..indexing.report import Report
from ..indexing.roots import remember_own_folders
from ..indexing.run import OnProgress, run
from ..profile import Profile
from ..results import IndexResult
from ..store.choices import load_choices
from ..store.database import database_path
from ..store.index import Index, open_for_read
from ..support import fs
from ..support.deadline import Deadline
from ..support.paths import display_path, within
from ..support.skip_reasons import SECRET_CONTENT
from ..support.wording import add_note, plural
from .choose_roots import Roots
from .gate import Gate
from .ocr import unread_scans_note
from .unlistable import Unlistable, advice, in_the_way_of, unlistable
from .visible_index import visible


def refresh(profile: Profile, unless_within_s: float) -> None:
    """One bounded run over the remembered folders, if one is due."""
    choices, settings = remember_own_folders(profile), profile.settings
    with open_for_read(profile.data) as current:
        meta = current.catalog.meta
        is_recent = 0 <= time.time() - meta("last_refresh") < unless_within_s
        is_stale = current.is_unfinished() or not is_recent
        owes_erasing = meta("erased") != choices.forgets and database_path(profile.data).exists()
    if owes_erasing or choices.to_rebuild or (choices.roots and is_stale):
        background = replace(profile, is_background=True)
        deadline = Deadline(settings.refresh_budget_s)
        run(background, choices.roots, deadline, settings.refresh_max_files)


def index(
    profile: Profile,
    roots: Roots,
    budget_s: float,
    max_files: int,
    on_progress: OnProgress | None = None,
    *,
    is_lenient: bool = False,
) -> IndexResult:
    """Run the indexer once, within the limits.

    Raises `Unlistable`, after indexing the rest, if a root cannot be listed. With `is_lenient`,
    it does so only if no root can be.
    """
    started = time.monotonic()
    report = Report()
    if roots.accepted:
        report = run(profile, roots.accepted, Deadline(budget_s), max_files, on_progress)
    with visible(profile) as current:
        files, chunks = current.catalog.count_files(), current.documents.totals().passages
        known = unlistable(current, load_choices(profile.data))
        blocked = {root: in_the_way_of(root, known) for root in roots.accepted}
        failed = [root for root in blocked if _is_wholly_unlistable(current, root, blocked[root])]
        scans = unread_scans_note(profile, current, roots.accepted)
    folders = sorted(set(roots.out_of_reach).union(*blocked.values()))
    if (failed or roots.out_of_reach) and not report.partial:
        if len(failed) == len(blocked):
            raise Unlistable(advice(folders))
        if not is_lenient:
            raise Unlistable(f"{advice(folders)} The rest was indexed.")
    reasons = report.skip_reasons()
    refused = report.refused + reasons.pop(SECRET_CONTENT, 0)
    result = IndexResult(
        indexed=report.indexed(),
        unchanged=report.unchanged,
        skipped=reasons.total(),
        removed=report.removed,
        errors=report.errors(),
        refused=refused,
        skipped_folders=report.skipped_folders,
        skip_reasons=dict(reasons.most_common()),
        roots=[display_path(root) for root in roots.accepted],
        roots_refused=roots.refused,
        roots_missing=[*Gate(profile).missing_roots, *roots.absent],
        seconds=round(time.monotonic() - started, 2),
        partial=report.partial,
        files=files,
        chunks=chunks,
    )
    if kept := len(report.kept_old_text):
        add_note(
            result, f"Could not be read again, so the earlier text is kept: {plural(kept, 'file')}."
        )
    add_note(result, advice(folders) if folders else "", report.note, scans)
    if report.waiting_for_lock:
        add_note(result, "Another index run is under way. Index again when it has ended.")
    elif report.partial:
        add_note(result, "Work is left. Index again to go on; what is done can be searched now.")
    return result


def _is_wholly_unlistable(current: Index, root: str, folders: list[str]) -> bool:
    """Whether these unlistable folders leave nothing of the root to index."""
    if root in folders or (os.path.dirname(root) in folders and not fs.isdir(root)):
        return True
    return any(within(each, root) for each in folders) and not any(
        current.catalog.files_under(root)
    )
