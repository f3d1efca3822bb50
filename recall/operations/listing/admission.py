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
from ...store.schema import File
from ...support import file_status, fs
from ...support.paths import resolve_last, within
from ...support.skip_reasons import SECRET_CONTENT
from ..gate import Gate


class Admission:
    """Gives the gate's verdicts for one request."""

    def __init__(self, profile: Profile, gate: Gate) -> None:
        self._profile, self._gate = profile, gate
        self._is_plain_folder = cache(self._check_folder)
        self._has_no_link = cache(self._check_links)

    def admitted(self, files: Iterable[File]) -> Iterator[tuple[File, State | None]]:
        """The files that may be shown, each with its state."""
        for file in files:
            if self._is_plain_and_current(file):
                is_read = file.document and not (file.reason or file.pending)
                yield file, None if is_read else self._gate.state(file)
            elif self._gate.admits(file):
                yield file, self._gate.state(file)

    def _is_plain_and_current(self, file: File) -> bool:
        path = file.path
        if file.target or file.message or file.reason == SECRET_CONTENT:
            return False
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
            and stat.S_ISREG(status.st_mode)
            and (status.st_ino, status.st_ctime_ns) == (file.inode, file.ctime_ns)
            and not file_status.is_placeholder(status)
        )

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
