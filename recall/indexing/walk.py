"""Walks the folders under the roots, and updates the index's list of files to match the disk."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..privacy.policy import RULES
from ..profile import Profile
from ..store.choices import Choices, load_choices
from ..store.index import Index
from ..store.schema import Entry, File, Folder, UnchangedFolder
from ..support import fs, packages
from ..support.deadline import Deadline
from ..support.paths import resolve_last, within
from . import policy_check
from .compare import compare
from .folder_hash import FolderHasher
from .listing import UNREADABLE, Lister
from .report import Report

_CHANGES_PER_TRANSACTION = 1000
# The entry in `Folder.omitted` of a folder that could not be listed at all.
UNLISTABLE = "", UNREADABLE


@dataclass(slots=True)
class _Change:
    """An update to one folder that has not been written yet."""

    folder: Folder
    changed: list[Entry] = field(default_factory=list)
    removed: list[File] = field(default_factory=list)
    restamped: list[Entry] = field(default_factory=list)
    folder_hash: bytes = b""  # sent alone and last, once the index matches the whole folder


class Walk:
    """One walk. It lists each folder only once, and can stop and go on at any folder."""

    def __init__(self, profile: Profile, choices: Choices, index: Index, report: Report) -> None:
        self._profile, self._choices, self._report = profile, choices, report
        self._index, self._catalog, self._writer = index, index.catalog, index.catalog_writer
        self._lister = Lister(profile, choices)
        self._hasher = FolderHasher(profile, choices)
        self._visited: dict[str, list[str]] = {}  # the subfolders of each folder
        self._ambiguous: set[tuple[int, int]] | None = None  # see `compare`
        self._changes: list[_Change] = []
        self._unsaved = 0

    def run(self, stack: list[str], deadline: Deadline) -> None:
        """Visit the paths on `stack` and all below them. Those not reached in time stay on it."""
        hashed, starts = self._catalog.unchanged_folders(), set(stack)
        policy_check.record_if_all_pass(self._index, self._profile.policy)
        while stack:
            path = stack[-1]
            if path not in self._visited:
                # Hashed before it is listed, so that a change in between is seen next time.
                folder_hash = self._hasher.hash_of(path)
                if path in hashed and hashed[path].signature == folder_hash:
                    self._skip_unchanged(path, hashed[path])
                elif not self._visit(path, folder_hash, deadline, is_start=path in starts):
                    break
            stack[-1:] = [os.path.join(path, name) for name in reversed(self._visited[path])]
            self._report.show_progress()
            if deadline.passed():
                break
        self._save()
        policy_check.record_if_all_pass(self._index, self._profile.policy)

    def remove(self, path: str) -> None:
        """Remove the files and folders at or under a path, except those in other roots."""
        kept = [root for root in self._choices.roots if root != path and within(root, path)]

        def is_removed(each: File | Folder) -> bool:
            return not any(within(each.path, root) for root in kept)

        files = list(filter(is_removed, self._catalog.files_under(path)))
        folders = list(filter(is_removed, self._catalog.folders_under(path)))
        if files or folders:
            with self._index.transaction():
                self._writer.remove_files(files)
                self._writer.remove_folders(folders)
            self._report.removed += len(files)

    def _skip_unchanged(self, path: str, folder: UnchangedFolder) -> None:
        self._visited[path] = json.loads(folder.subfolders)
        self._report.seen += folder.files
        self._report.unchanged += folder.files - folder.unextracted
        self._count_omitted(json.loads(folder.omitted))

    def _visit(self, path: str, folder_hash: bytes, deadline: Deadline, *, is_start: bool) -> bool:
        """List a folder and queue its changes. Returns False if time ran out part way."""
        if self._ambiguous is None:
            # Asked before any file is removed, since it may have been moved over another.
            self._ambiguous = self._catalog.shared_sizes_and_times()
        is_file_root = path in self._choices.roots and _is_file(path, self._choices)
        if is_file_root and self._catalog.folder(path):
            self.remove(path)  # a package that was indexed as a folder
        folder, single_name = os.path.split(path) if is_file_root else (path, None)
        known = self._catalog.folder(folder)
        record = known or Folder(folder, "", [], [])
        record = record._replace(label=self._choices.label(folder))
        try:
            # It may have become a link. Below a start, the folders above have just been checked.
            if (fs.realpath if is_start else resolve_last)(folder) != folder:
                raise NotADirectoryError
            fs.stat(os.path.join(folder, os.curdir))  # raises if it may not be entered
            listing = self._lister.list(folder, single_name)
        except (FileNotFoundError, NotADirectoryError):
            self._visited[path] = []
            self.remove(path)
            return True
        except OSError:
            # A folder that cannot be listed has not been deleted, so its files are kept.
            self._visited[path] = []
            self._report.unlistable += 1
            self._changes.append(_Change(record._replace(omitted=[UNLISTABLE])))
            return True

        files = [f for f in self._catalog.files_in(folder) if not single_name or f.path == path]
        if single_name:
            record = record._replace(omitted=[o for o in record.omitted if o != UNLISTABLE])
        else:
            unreadable = [
                name for name in record.subfolders if (name, UNREADABLE) in listing.omitted
            ]
            for name in set(record.subfolders).difference(listing.subfolders, unreadable):
                if os.path.join(folder, name) not in self._choices.roots:
                    self.remove(os.path.join(folder, name))
            record = record._replace(
                subfolders=listing.subfolders + unreadable, omitted=listing.omitted
            )
        found = compare(listing, files, self._ambiguous, deadline)
        self._report.seen += len(listing.entries)
        self._report.unchanged += found.unchanged
        if record != known or found.removed or found.restamped:
            self._queue(_Change(record, removed=found.removed, restamped=found.restamped))
        for start in range(0, len(found.changed), _CHANGES_PER_TRANSACTION):
            if start and deadline.passed():
                return False
            self._queue(_Change(record, found.changed[start : start + _CHANGES_PER_TRANSACTION]))
        if not found.is_complete:
            return False
        if folder_hash and UNREADABLE not in dict(listing.omitted).values():
            self._queue(_Change(record, folder_hash=folder_hash))
        self._count_omitted(listing.omitted)
        self._visited[path] = listing.subfolders
        return True

    def _count_omitted(self, omitted: Iterable[tuple[str, str]]) -> None:
        for _, why in omitted:
            if why in RULES:
                self._report.refused += 1
            elif why == UNREADABLE:
                self._report.unlistable += 1
            else:
                self._report.skipped_folders += 1

    def _queue(self, change: _Change) -> None:
        self._changes.append(change)
        self._unsaved += 1 + len(change.changed) + len(change.removed) + len(change.restamped)
        if self._unsaved >= _CHANGES_PER_TRANSACTION:
            self._save()

    def _save(self) -> None:
        if not self._changes:
            return
        with self._index.transaction():
            # Loaded under the write lock: a `forget` either shows here, or erases after we commit.
            latest = load_choices(self._profile.data)
            policy_check.record_files_added(self._index, self._profile.policy)
            has_forgotten = latest.forgets != self._choices.forgets
            for change in self._changes:
                changed = change.changed
                if change.folder_hash:
                    if not has_forgotten:
                        self._writer.save_folder_hash(change.folder.path, change.folder_hash)
                    continue
                if has_forgotten:
                    changed = [each for each in changed if latest.covers(each.path, each.target)]
                    if not changed and not latest.covers(change.folder.path):
                        continue
                self._writer.save_folder(change.folder, changed)
                self._writer.restamp(change.restamped)
                self._writer.remove_files(change.removed)
                self._report.removed += len(change.removed)
                for entry in changed:
                    if entry.reason:
                        self._report.outcomes[entry.path] = entry.reason
        self._changes, self._unsaved = [], 0


def _is_file(root: str, choices: Choices) -> bool:
    """If the root is out of reach, the choices say whether it was a single file."""
    return packages.is_file(root) or (root in choices.single_files and not fs.isdir(root))
