"""Reports what is in the index, what is left out, and why; in all, or for one path."""

import os
from collections import defaultdict

from ..privacy.policy import RULES, Refusal, is_litter
from ..profile import Profile
from ..results import PathStatus, Stats
from ..store.database import database_path
from ..store.schema import NEEDS_EXTRACTION, NEEDS_OCR, File
from ..support import file_status, fs, packages
from ..support.paths import display_path, locate, within
from ..support.skip_reasons import FAILURES, SECRET_CONTENT, explain, unread_parts
from ..support.wording import listed, local_time, plural
from . import ocr, semantic
from .gate import how_to_bring_back
from .omissions import omissions
from .tally import tally
from .unlistable import advice
from .visible_index import Visible, visible


def stats(profile: Profile) -> Stats:
    db, semantic_status = database_path(profile.data), semantic.status(profile)
    with visible(profile) as index:
        catalog, choices = index.catalog, index.gate.choices
        all_forgotten = choices.forgotten if profile.may_know_hidden_files else ()
        forgotten = sorted(filter(profile.may_see, all_forgotten))
        reasons = index.count_unread()
        failed = {
            why: [file.label for file in catalog.files_with_reason(why)]
            for why in reasons
            if why in FAILURES
        }
        for file in catalog.files_with_outdated_text():
            failed.setdefault(file.read_failure, []).append(file.label)
        omitted = defaultdict(list)
        for path, why in omissions(profile, index):
            omitted[why].append(path)
        pending = {
            "reading": catalog.count_pending(NEEDS_EXTRACTION),
            "terms": index.documents.count_unindexed(),
            "ocr": catalog.count_pending(NEEDS_OCR),
            "vectors": semantic_status.get("waiting", 0),
            "folders": len(index.unwalked()),
            "erasing": int(profile.may_know_hidden_files and index.owes_erasing() and db.exists()),
        }
        last_index = catalog.meta("last_index")
        return Stats(
            files=catalog.count_files(),
            chunks=index.documents.totals().passages,
            skipped_files=sum(reasons.values()),
            skip_reasons=reasons,
            failed={why: tally(paths) for why, paths in failed.items()},
            partly_read=tally([file.label for file in catalog.files_with_gaps()]),
            refused={why: tally(paths) for why, paths in omitted.items() if why in RULES},
            skipped_folders={why: tally(p) for why, p in omitted.items() if why not in RULES},
            pending={waits_for: count for waits_for, count in pending.items() if count},
            last_index=local_time(last_index) if last_index else None,
            roots=[display_path(root) for root in index.roots],
            roots_missing=index.missing_roots,
            forgotten=[display_path(path) for path in forgotten[:50]],
            db=display_path(str(db)),
            ocr=ocr.status_in(profile, index),
            semantic=semantic_status,
        )


def path_status(profile: Profile, typed_path: str) -> PathStatus:
    path = locate(typed_path, profile.cwd)
    status_of = _status_for_owner if profile.may_know_hidden_files else _status_for_others
    with visible(profile) as index:
        status, reason = status_of(profile, index, path)
    return PathStatus(path=display_path(path), status=status, reason=reason)


def _status_for_others(profile: Profile, index: Visible, path: str) -> tuple[str, str]:
    """A refused, skipped or forgotten path gets the same answer as one that does not exist."""
    if not any(within(path, root) for root in index.roots) or not profile.may_see(path):
        rule = "another_person" if not profile.may_see(path) else "not_served"
        return "refused", Refusal(rule).sentence(path)
    if (file := index.catalog.file(path)) and index.gate.admits(file):
        return _status_of_indexed(index, file)
    if not file and (files := _count_under(index, path)):
        return "folder", f"This folder is indexed, with {plural(files, 'file')}."
    limit = f": {RULES['not_served']}" if profile.is_confined else ""
    return "missing", f"Nothing that you may see is indexed at this path{limit}."


def _status_for_owner(profile: Profile, index: Visible, path: str) -> tuple[str, str]:
    gate = index.gate
    is_folder = packages.is_folder(path)
    if refusal := profile.policy.refusal(path, folder=is_folder) or gate.refusal(fs.realpath(path)):
        return "refused", refusal.sentence(path)
    if not (file := index.catalog.file(path)):
        file = index.catalog.file(path := fs.realpath(path))
    if forgotten := gate.forgotten(path):
        return "forgotten", how_to_bring_back(forgotten)
    if file and file.reason == SECRET_CONTENT:
        return "refused", Refusal(SECRET_CONTENT).sentence(path)
    if file and gate.admits(file):
        return _status_of_indexed(index, file)
    if root := gate.offline_root(path):
        shown = display_path(root)
        return "offline", f"{shown} is missing or unmounted; its files are kept as they were."
    if barred := [folder for folder in index.unlistable() if within(path, folder)]:
        return "offline", advice(barred)
    if not (fs.exists(path) or file_status.has_stub(path)):
        return "missing", "There is no file or folder at this path."
    if not (is_folder or packages.is_file(path) or file_status.has_stub(path)):
        return "refused", Refusal("not_a_regular_file").sentence(path)
    if not (root := gate.choices.root_of(path)):
        inside = [display_path(root) for root in index.roots if within(root, path)]
        only = f" Inside it, only these are indexed: {listed(inside)}." if inside else ""
        return "outside", f"It is not in a remembered folder. Index it to make it findable.{only}"
    if skipped := gate.skips.first_skipped(path, root):
        return "skipped", f"The walk skips {display_path(skipped)}. Name it to index it."
    if is_folder:
        files = _count_under(index, path)
        return "folder", f"This folder is indexed, with {plural(files, 'file')}."
    if is_litter(os.path.basename(path)):
        return "skipped", "It is a lock file or a file manager's own, not a document."
    return "pending", "No index run has seen it yet. The next one will."


def _count_under(index: Visible, folder: str) -> int:
    return sum(not file.message for file in index.catalog.files_under(folder))


def _status_of_mailbox(index: Visible, path: str) -> tuple[str, str]:
    messages = list(index.catalog.messages_in(path))
    has = f"It is a mailbox with {plural(len(messages), 'message')}"
    if waiting := sum(each.pending == NEEDS_EXTRACTION for each in messages):
        return "pending", f"{has}, of which {waiting:,} wait to be read."
    if unread := [f"message {m.message} ({explain(m.reason)})" for m in messages if m.reason]:
        return "partly_read", f"{has}, findable except for: {listed(unread, 20)}."
    return "indexed", f"{has}, each findable by itself."


def _status_of_indexed(index: Visible, file: File) -> tuple[str, str]:
    state = index.gate.state(file)
    if state == "offline":
        return state, "It cannot be reached now, and is findable as it was last read."
    if state == "changed" and file.read_failure and not file.reason:
        why = explain(file.read_failure, file.detail)
        return state, f"It could not be read again: {why}. Its earlier text is findable meanwhile."
    if state == "changed":
        return state, "It has changed, or is part of a rebuild. The next index run reads it again."
    if file.reason:
        return "name_only", f"Only its name is findable: {explain(file.reason, file.detail)}."
    if file.is_mailbox:
        return _status_of_mailbox(index, file.path)
    stored = index.documents.get(file.document or 0)
    if file.pending == NEEDS_EXTRACTION or not stored:
        return "pending", "Its name is findable, and it is waiting to be read."
    if stored.id in index.documents.unindexed():
        return "pending", "Its name is findable. The next index run makes its words findable again."
    if unread := unread_parts(stored.gaps, stored.pictures - stored.scans):
        return "partly_read", f"Its text is findable, except for: {listed(unread, 20)}."
    return "indexed", f"Its name and its {plural(stored.characters, 'character')} are findable."
