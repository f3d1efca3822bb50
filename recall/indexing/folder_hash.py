"""Hashes a folder's entries, so that a walk can skip it cheaply if nothing has changed."""

import hashlib
import marshal
import os
import sys
from operator import attrgetter

from ..profile import Profile
from ..store.choices import Choices
from ..support import fs, packages
from ..workers import messages, recipes
from .skips import Skips

# The flags reveal a cloud placeholder, and on Windows a junction.
_FLAGS = {"win32": ["st_file_attributes"], "darwin": ["st_flags"]}.get(sys.platform, [])
_stat_fields = attrgetter("st_size", "st_mtime_ns", "st_ino", "st_ctime_ns", "st_mode", *_FLAGS)


class FolderHasher:
    """Makes the hashes that are stored in `folders.signature`. Use one for one walk."""

    def __init__(self, profile: Profile, choices: Choices) -> None:
        self._skips = Skips(profile, choices)
        # Everything but the disk that decides what a listing contains.
        rules = (
            profile.policy.fingerprint(),
            sorted(choices.roots),
            sorted(choices.forgotten),
            sorted(choices.identities.values()),
            messages.max_bytes(profile.settings),
            recipes.recipe_for("", profile.settings, is_page=True),
            profile.vault,
            recipes.formats_checksum(),
        )
        self._rules_hash = hashlib.sha256(ascii(rules).encode()).digest()

    def hash_of(self, folder: str) -> bytes:
        """Empty if the folder must be listed anyway, as when it has a link, whose target varies."""
        if packages.is_package(folder):  # a root that is one document
            return b""
        entries: list[object] = []
        try:
            if sys.platform == "win32":
                # Listings on Windows have no inodes, but a rename changes the time of the folder.
                entries.append(_stat_fields(fs.stat(folder)))
            with fs.scandir(folder) as found:
                for entry in found:
                    if entry.is_symlink():
                        return b""
                    fields: object
                    if not entry.is_dir():
                        fields = _stat_fields(entry.stat())
                    elif packages.is_package(path := os.path.join(folder, entry.name)):
                        fields = entry.inode(), _stat_fields(packages.stat(path))
                    else:
                        fields = entry.inode()  # a forgotten folder may have taken its place
                    entries.append((entry.name, fields))
        except OSError:
            return b""
        listing = marshal.dumps([entries, self._skips.fingerprint(folder)], 2)
        return hashlib.sha256(self._rules_hash + listing).digest()[:16]
