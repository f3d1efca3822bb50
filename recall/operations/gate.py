"""May this stored file be shown, and is it still what we read? Asked of every result."""

import os
from functools import cached_property

from ..indexing import disk
from ..indexing.roots import is_offline
from ..paths import shown
from ..profile import Profile
from ..results import State
from ..store.choices import load_choices
from ..store.schema import WAITING, File


class Gate:
    """One request's view of the policy, the user's choices and the disk."""

    def __init__(self, profile: Profile) -> None:
        self._policy, self._may_see = profile.policy, profile.may_see
        self.choices = load_choices(profile.data)
        for root in self.choices.lapsed(profile.own_folders):
            self.choices.drop(root)

    @cached_property
    def missing_roots(self) -> list[str]:
        return [shown(root) for root in self.choices.roots if is_offline(self.choices, root)]

    def admits(self, file: File) -> bool:
        """False for a file that is refused, forgotten or deleted since it was indexed."""
        if not self.choices.covers(file.path, file.target) or self._policy.refusal(file.path):
            return False
        if file.target and (self._policy.refusal(file.target) or not self._may_see(file.target)):
            return False
        if not self._may_see(file.path):
            return False
        try:
            os.stat(file.path)
        except (FileNotFoundError, NotADirectoryError):
            return self._is_offline(file)
        except OSError:
            pass  # out of reach is not deleted
        return True

    def state(self, file: File) -> State | None:
        has_text = file.document is not None and not file.reason
        try:
            status = os.stat(file.path)
        except OSError:
            return "name_only" if file.reason == "placeholder" else "offline"
        if disk.is_placeholder(status):
            return "offline" if has_text else "name_only"
        if (status.st_size, disk.mtime_ns(status)) != (file.size, file.mtime_ns):
            return "changed"
        if not has_text:
            return "name_only"
        return "changed" if file.pending == WAITING else None

    def _is_offline(self, file: File) -> bool:
        root = self.choices.root_of(file.path)
        return disk.has_stub(file.path) or bool(root and is_offline(self.choices, root))
