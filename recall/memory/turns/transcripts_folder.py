"""Chooses the transcripts' folder by `transcripts_path`, and says whether it can be reached.

The named folder is the person's. recall makes one subfolder in it, and touches nothing else there.
"""

import os
import secrets
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from ...profile import SENDERS, Profile
from ...store.atomic_files import make_private, replace_file, replace_json
from ...support import fs
from ...support.paths import display_path, folded, locate, within
from ...support.transcripts_place import (
    CONVERSATIONS,
    IN_TRANSCRIPTS,
    OWNER_FILE,
    PLACE_FILE,
    Place,
    load_place,
)


class TranscriptsFolder:
    """Where the transcripts are now. Whoever changes that holds the journal's lock."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._place = profile, load_place(profile.data)
        self._default = Path(profile.in_data(CONVERSATIONS))

    @property
    def path(self) -> Path:
        return Path(self._place.folder or self._default)

    @property
    def is_named(self) -> bool:
        return bool(self._place.folder)

    def is_in_reach(self) -> bool:
        return self._is_ours(self.path)

    def former(self) -> list[Path]:
        """The earlier folders that still hold transcripts, in reach or not."""
        return list(map(Path, self._place.left))

    def former_in_reach(self) -> list[Path]:
        return list(filter(self._is_ours, self.former()))

    def needs_new_folder(self) -> bool:
        return self._should_move() or self._was_deleted()

    def make_new_folder(self) -> None:
        """Makes the folder that the setting calls for. The files are for the caller to bring."""
        place = replace(self._place, id=self._place.id or secrets.token_hex(8))
        named = self._profile.settings.transcripts_path if self._should_move() else place.named
        # Saved first, so that a folder that is made just before a kill is known again.
        self._save(place)
        new = self._default
        if named:
            new = self._own_subfolder(self._parent() if self._should_move() else self.path.parent)
        left = [each for each in [*place.left, str(self.path)] if each != str(new)]
        if self._was_deleted():
            left = [each for each in left if each != place.folder]
        folder, device = (str(new), new.stat().st_dev) if named else ("", 0)
        self._save(replace(place, named=named, folder=folder, device=device, left=left))

    def remove_former(self, old: Path) -> None:
        """Removes an earlier folder whose transcripts have moved, unless other files are in it."""
        left = [each for each in self._place.left if each != str(old)]
        self._save(replace(self._place, left=left))
        (old / OWNER_FILE).unlink(missing_ok=True)
        for folder in [*old.glob(f"{SENDERS}/*"), old / SENDERS, old]:
            with suppress(OSError):
                folder.rmdir()

    def problem(self) -> str:
        """Why transcripts are not being written where the setting says, or empty."""
        here = display_path(str(self.path))
        if self._is_setting_new() and (why := self._why_unusable()):
            return f"transcripts_path is not used, since {why}. The transcripts stay in {here}."
        if self.is_in_reach():
            return ""
        return f"{here} is out of reach. Turns are kept, and are written there when it is back."

    def _is_setting_new(self) -> bool:
        named = self._profile.settings.transcripts_path
        return bool(self._profile.conversations) and named != self._place.named

    def _should_move(self) -> bool:
        return self._is_setting_new() and not self._why_unusable()

    def _parent(self) -> Path:
        named = locate(self._profile.settings.transcripts_path, os.path.expanduser("~"))
        path = Path(self._profile.policy.aliases.canonical(fs.realpath(named)))
        return path.parent if IN_TRANSCRIPTS.fullmatch(f"/{folded(path.name)}/") else path

    def _why_unusable(self) -> str:
        if not self._profile.settings.transcripts_path:
            return ""
        profile, parent = self._profile, self._parent()
        shown, inside = display_path(str(parent)), str(parent / CONVERSATIONS)
        # One folder is made, and no more: a longer path that is missing may be a drive's.
        existing = parent if fs.lexists(parent) else parent.parent
        if not fs.isdir(existing):
            return f"there is no folder at {display_path(str(existing))}"
        if not os.access(existing, os.W_OK | os.X_OK):
            return f"recall cannot write to {shown}"
        if profile.is_in_memory(inside) or within(str(parent), str(self.path)):
            return f"{shown} is in a folder that recall writes to"
        refusal = profile.policy.refusal(str(parent), folder=True)
        is_refused = refusal and refusal.rule != "untrusted_folder"
        return f"recall may not read {shown}" if is_refused else ""

    def _own_subfolder(self, parent: Path) -> Path:
        """The one that this journal has there, or else a new one."""
        parent.mkdir(exist_ok=True)
        if own := next(filter(self._is_ours, parent.glob(f"{CONVERSATIONS}*")), None):
            return own
        paths = (parent / (f"{CONVERSATIONS}-{n}" if n > 1 else CONVERSATIONS) for n in count(1))
        (path := next(each for each in paths if not fs.lexists(each))).mkdir(0o700)
        replace_file(path / OWNER_FILE, self._place.id.encode())
        return path

    def _is_ours(self, folder: Path) -> bool:
        if folder == self._default:
            return True
        with suppress(OSError):
            is_marked = (folder / OWNER_FILE).read_bytes() == self._place.id.encode()
            return is_marked and bool(IN_TRANSCRIPTS.fullmatch(f"/{folder.name}/"))
        return False

    def _was_deleted(self) -> bool:
        """An empty folder on another device is where a drive was mounted, and is left alone."""
        if not (self._profile.conversations and self.is_named) or fs.lexists(self.path):
            return False
        with suppress(OSError):
            parent = self.path.parent
            return parent.stat().st_dev == self._place.device or any(parent.iterdir())
        return False

    def _save(self, place: Place) -> None:
        make_private(data := self._profile.data)
        self._place = replace(place, data=str(data))
        replace_json(data / PLACE_FILE, self._place)
