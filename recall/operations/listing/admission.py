"""Passes thousands of files through the gate, with one look at the disk for each.

Most of the gate's checks give one answer for a whole folder. A plain file that is unchanged, in a
folder that passes them, needs no other: `Visible` has hidden those that are refused by name.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from functools import cache

from ...profile import Profile
from ...results import State
from ...store.list_catalog import ListFile
from ...support import file_status, fs
from ...support.paths import resolve_last, within
from ...support.skip_reasons import SECRET_CONTENT
from ..visible_index import Visible


class Admission:
    """Gives the gate's verdicts for one request."""

    def __init__(self, profile: Profile, index: Visible) -> None:
        self._profile, self._gate, self._catalog = profile, index.gate, index.list_catalog
        self._is_plain_folder = cache(self._check_folder)
        self._has_no_link = cache(self._check_links)
        self._is_current_mailbox = cache(self._check_mailbox)

    def admitted(self, files: Iterable[ListFile]) -> Iterator[tuple[ListFile, State | None]]:
        """The files that may be shown, each with its state."""
        for file in files:
            is_current = self._is_plain_and_current(file)
            if is_current and file.document and not (file.reason or file.pending):
                yield file, None
                continue
            whole = self._catalog.whole(file)
            if is_current or self._gate.admits(whole):
                yield file, self._gate.state(whole)

    def _is_plain_and_current(self, file: ListFile) -> bool:
        path = file.path
        if file.is_link or file.reason == SECRET_CONTENT:
            return False
        if file.message:
            return self._is_current_mailbox(path)
        folder = path.rpartition(os.sep)[0]
        if path in self._gate.choices.forgotten or not self._is_plain_folder(folder):
            return False
        try:
            status = fs.lstat(path)
        except OSError:
            return False
        return (
            status.st_mtime_ns == file.mtime_ns
            and status.st_size == file.size
            and status.st_ino == file.inode
            and status.st_ctime_ns == file.ctime_ns
            and stat.S_ISREG(status.st_mode)
            and not file_status.is_placeholder(status)
        )

    def _check_mailbox(self, path: str) -> bool:
        mailbox, gate = self._catalog.file(path), self._gate
        if not mailbox or mailbox.pending or not gate.admits(mailbox):
            return False
        return gate.state(mailbox) not in ("changed", "offline")

    def _check_folder(self, folder: str) -> bool:
        profile, policy = self._profile, self._profile.policy
        return (
            self._gate.choices.covers(folder)
            and profile.may_see(folder)
            and not any(within(folder, own) for own in profile.own_folders)
            and self._has_no_link(folder)
            and policy.aliases.canonical(folder) == folder
            and not policy.refusal_of_resolved(folder, folder=True)
        )

    def _check_links(self, folder: str) -> bool:
        parent = os.path.dirname(folder)
        return parent == folder or (self._has_no_link(parent) and resolve_last(folder) == folder)
