"""Lists the folders that the page's filter offers."""

import os

from ...profile import Profile
from ...support.paths import display_path
from ..visible_index import visible

_MAX_OFFERED = 8


def folders_named(profile: Profile, typed: str) -> list[dict[str, str]]:
    """The first few indexed folders with this text in their label, the highest first."""
    with visible(profile) as index:
        choices, fitting = index.gate.choices, []
        folders = [f for f in index.catalog.all_folders() if typed.lower() in f.label.lower()]
        for folder in sorted(folders, key=lambda f: (f.label.count(os.sep), f.label.lower())):
            path = folder.path
            is_allowed = choices.covers(path) and not profile.policy.refusal(path, folder=True)
            if is_allowed and profile.may_see(path) and not profile.is_conversation(path):
                fitting.append({"path": display_path(path), "label": choices.label(path)})
            if len(fitting) == _MAX_OFFERED:
                break
        return fitting
