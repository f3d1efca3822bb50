"""Says how to index, when the owner asks about their papers and no folder has been chosen."""

from ..operations.likely_folders import has_folders
from ..profile import Profile
from .cues import asks_about_own_papers

HOW_TO_INDEX = (
    "[recall] None of the user's documents is indexed yet: if this is about one, tell them that "
    "`/recall index FOLDER` makes a folder searchable."
)


def should_say_how_to_index(profile: Profile, message: str, already: str) -> bool:
    # A server's client cannot add a folder, whatever its role.
    may_index = profile.role == "owner" and not profile.always_confined
    if not (may_index and profile.settings.max_hints) or HOW_TO_INDEX in already:
        return False
    return asks_about_own_papers(message) and not has_folders(profile)
