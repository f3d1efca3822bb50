"""Carries out `hermes recall import`."""

from ..api.responses import Result
from ..errors import BadArgument
from ..memory.importing.run import import_chats
from ..profile import Profile
from ..support.wording import add_note
from .own_memory import import_own_memory
from .past_sessions import past_chats, stores_of


def import_all(profile: Profile, is_dry: bool) -> Result:
    """Imports the past chats, and Hermes's own memory."""
    memories = import_own_memory(profile, is_dry=is_dry)
    missing = "" if stores_of(profile) else f"Hermes has stored no chats in {profile.home}."
    if missing and not memories:
        raise BadArgument(f"There is nothing to import. {missing}")
    result = {**import_chats(profile, past_chats(profile), is_dry=is_dry), "memories": memories}
    add_note(result, missing, "This was a dry run, and nothing was saved." * is_dry)
    return result
