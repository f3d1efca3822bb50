"""Finds the folders where a person's documents are likely to be, to offer them.

None of them is listed, since macOS would ask the person to allow that.
"""

import glob
import os
from collections.abc import Iterator
from typing import NamedTuple

from ..profile import Profile
from ..store.choices import load_choices
from ..support import fs
from ..support.paths import display_path

_THUNDERBIRD = ("", "snap/thunderbird/common/", ".var/app/*.[Tt]hunderbird*/")
# Patterns in the home. Apple Mail's and Outlook's own stores are in application data, never read.
_CLOUD_DRIVES = {
    "OneDrive": ["OneDrive", "OneDrive - *", "Library/CloudStorage/OneDrive*"],
    "iCloud Drive": ["iCloudDrive", "Library/Mobile Documents/com~apple~CloudDocs"],
    "Dropbox": ["Dropbox", "Dropbox (*)", "* Dropbox", "Library/CloudStorage/Dropbox*"],
    "Google Drive": ["Google Drive", "My Drive", "Library/CloudStorage/GoogleDrive*"],
    "Nextcloud": ["Nextcloud", "Nextcloud[0-9]", "Library/CloudStorage/Nextcloud*"],
}
_MAIL = {
    "Mail": ["[Mm]ail", "[Mm]aildir", ".[Mm]ail", ".[Mm]aildir"],
    # Not its whole profile, which holds passwords.
    "Thunderbird": [
        f"{top}.thunderbird/*/{store}" for top in _THUNDERBIRD for store in ("ImapMail", "Mail")
    ],
}


class LikelyFolder(NamedTuple):
    """What a person calls a folder, and its resolved path."""

    name: str
    path: str

    @property
    def is_mail(self) -> bool:
        return self.name in _MAIL


def has_folders(profile: Profile) -> bool:
    """Whether any folder has been chosen. The user's own notes count, but memory does not."""
    choices = load_choices(profile.data)
    not_chosen = {*profile.own_folders, *choices.obsolete_roots(profile.own_folders)}
    return bool(profile.settings.notes_path or set(choices.roots) - not_chosen)


def may_choose_folders(profile: Profile) -> bool:
    """Only the owner, in private, may learn which folders this machine has."""
    is_local = not (profile.settings.server_url or profile.is_confined)
    return is_local and profile.may_know_hidden_files


def likely_folders(profile: Profile) -> list[LikelyFolder]:
    """Those that exist and that the policy allows, but for the indexed and the forgotten."""
    if not may_choose_folders(profile):
        return []
    choices, home = load_choices(profile.data), os.path.expanduser("~")
    found: dict[str, LikelyFolder] = {}
    for name, path in _candidates(home):
        # A Linux desktop that lacks one of its usual folders gives the home instead.
        if not fs.isdir(path) or (resolved := fs.realpath(path)) == fs.realpath(home):
            continue
        is_decided = choices.root_of(resolved) or choices.forgotten_above(resolved)
        if not (is_decided or profile.policy.refusal(path, folder=True)):
            found.setdefault(resolved, LikelyFolder(name, resolved))
    return list(found.values())


def _candidates(home: str) -> Iterator[tuple[str, str]]:
    import platformdirs

    # OneDrive moves these, and Linux names them in the user's language.
    usual = {
        "Documents": platformdirs.user_documents_dir(),
        "Downloads": platformdirs.user_downloads_dir(),
        "Desktop": platformdirs.user_desktop_dir(),
    }
    for name, path in usual.items():
        yield from ((name, path), (name, os.path.join(home, name)))
    if os.name == "nt":
        yield "OneDrive", os.environ.get("ONEDRIVE", "")
        yield "Google Drive", "G:\\My Drive"
    for name, patterns in (_CLOUD_DRIVES | _MAIL).items():
        for pattern in patterns:
            for match in sorted(glob.glob(pattern, root_dir=home)):
                yield name, os.path.normpath(os.path.join(home, match))


def from_home(path: str) -> str:
    """The path for display, with `~` for the home where shells know that."""
    home = os.path.join(fs.realpath(os.path.expanduser("~")), "")
    is_short = os.name != "nt" and path.startswith(home)
    return display_path(f"~/{path[len(home) :]}" if is_short else path)
