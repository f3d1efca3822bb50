"""The checks that every stored file passes before a request may show it."""

import os
from functools import cached_property

from ..errors import Refused
from ..indexing import stamps
from ..indexing.roots import is_offline
from ..indexing.skips import Skips
from ..privacy.policy import Refusal
from ..profile import Profile
from ..results import State
from ..store.choices import load_choices
from ..store.schema import NEEDS_EXTRACTION, NEEDS_RETRY, File
from ..support import file_status, fs, packages
from ..support.paths import display_path
from ..support.skip_reasons import SECRET_CONTENT

# A file with a new inode or ctime is hashed to see if it changed. This much takes about 20 ms.
_MAX_HASHED_BYTES = 20_000_000


class Gate:
    """Decides, for one request, whether a file may be shown and whether it has changed.

    It combines the privacy policy, the user's folder choices, who is asking, and the disk.
    """

    def __init__(self, profile: Profile) -> None:
        self._profile, self._policy = profile, profile.policy
        self.choices = load_choices(profile.data)
        for root in self.choices.obsolete_roots(profile.own_folders):
            self.choices.drop(root)
        self._bytes_left = _MAX_HASHED_BYTES
        self._is_unchanged: dict[int, bool] = {}
        self._admits_mailbox: dict[str, bool] = {}
        self.skips = Skips(profile, self.choices)

    @cached_property
    def missing_roots(self) -> list[str]:
        return [display_path(root) for root in self.choices.roots if is_offline(self.choices, root)]

    def refusal(self, resolved: str) -> Refusal | None:
        """Why this asker may not have a path that the policy allows to others, if so."""
        if self._profile.is_confined:
            root = self.choices.root_of(resolved)
            is_walked = root and not self.skips.first_skipped(resolved, root)
            if not is_walked or self.choices.forgotten_above(resolved):
                return Refusal("not_served")
        spellings = resolved, self._policy.aliases.canonical(resolved)
        return None if all(map(self._profile.may_see, spellings)) else Refusal("another_person")

    def require(self, path: str) -> None:
        """Raise `Refused` if this asker may not have the path."""
        if refusal := self.refusal(fs.realpath(path)):
            raise Refused(refusal.sentence(path))

    def require_to_open(self, path: str) -> None:
        """Like `require`, and a forgotten path is refused too."""
        self.require(path)
        is_restricted = self._profile.is_confined and not self._profile.may_know_hidden_files
        if is_restricted and not (fs.exists(path) or self._is_offline(path)):
            # Answered like a forgotten or skipped file, or the reply would tell which are there.
            raise Refused(Refusal("not_served").sentence(path))
        if forgotten := self.forgotten(path):
            raise Refused(
                f"recall does not read {display_path(path)}: {how_to_bring_back(forgotten)}"
            )

    def forgotten(self, path: str) -> str | None:
        """The forgotten path that covers this one, or the file that it is a link to."""
        return next(filter(None, map(self.choices.forgotten_above, self.spellings(path))), None)

    def spellings(self, path: str) -> list[str]:
        """The path, what it resolves to, and the canonical form of that, without repeats."""
        resolved = fs.realpath(path)
        return list(dict.fromkeys([path, resolved, self._policy.aliases.canonical(resolved)]))

    def offline_root(self, path: str) -> str | None:
        """The root that holds this path, if that root is offline."""
        root = self.choices.root_of(path)
        return root if root and is_offline(self.choices, root) else None

    def admits(self, file: File) -> bool:
        """False for a file that is refused, forgotten or deleted since it was indexed."""
        if not file.message or file.reason == SECRET_CONTENT:
            return self._admits(file)
        if file.path not in self._admits_mailbox:
            self._admits_mailbox[file.path] = self._admits(file)
        return self._admits_mailbox[file.path]

    def _admits(self, file: File) -> bool:
        if not self.choices.covers(file.path, file.target) or self._policy.refusal(file.path):
            return False
        if file.target and (self._policy.refusal(file.target) or self.refusal(file.target)):
            return False
        if file.reason == SECRET_CONTENT or not self._profile.may_see(file.path):
            return False
        try:
            fs.stat(file.path)
        except (FileNotFoundError, NotADirectoryError):
            return self._is_offline(file.path)
        except OSError:
            pass  # a file that cannot be reached may still exist
        return True

    def state(self, file: File) -> State | None:
        """How the file differs from what was stored of it. None if its text is current."""
        has_text = file.document is not None and not file.reason
        try:
            status = packages.stat(file.path)
        except OSError:
            return "name_only" if file.reason == "placeholder" else "offline"
        if file_status.is_placeholder(status):
            return "offline" if has_text else "name_only"
        if file.message:
            # Most changes to a mailbox leave most of its messages where they were.
            is_listed = file_status.mtime_ns(status) == file.mailbox_mtime_ns
            if not (is_listed or self._has_indexed_bytes(file, if_unknown=False)):
                return "changed"
            return None if has_text else "name_only"
        if (status.st_size, file_status.mtime_ns(status)) != (file.size, file.mtime_ns):
            return "changed"
        if not has_text:
            return "name_only"
        if file.pending in (NEEDS_EXTRACTION, NEEDS_RETRY):
            # It may wait only because there is a newer reader.
            return None if self._has_indexed_bytes(file, if_unknown=False) else "changed"
        return None if self._is_same_file(file, status) else "changed"

    def _is_same_file(self, file: File, status: os.stat_result) -> bool:
        inode, ctime_ns = stamps.stamp_of(file.path, status)
        if (inode, ctime_ns) == (file.inode, file.ctime_ns):
            return True
        return self._has_indexed_bytes(file, if_unknown=not stamps.has_new_ctime(file, ctime_ns))

    def _has_indexed_bytes(self, file: File, *, if_unknown: bool) -> bool:
        if file.id not in self._is_unchanged and file.size <= self._bytes_left:
            self._bytes_left -= file.size
            self._is_unchanged[file.id] = stamps.has_indexed_bytes(file)
        return self._is_unchanged.get(file.id, if_unknown)

    def _is_offline(self, path: str) -> bool:
        return file_status.has_stub(path) or bool(self.offline_root(path))


def how_to_bring_back(forgotten: str) -> str:
    return f"{display_path(forgotten)} was forgotten. Index that very path to bring it back."
