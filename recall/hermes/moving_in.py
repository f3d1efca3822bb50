"""Carries out `hermes recall import`."""

from ..api.past_turns import send_past
from ..api.responses import Result
from ..errors import BadArgument
from ..memory.importing.run import import_chats
from ..profile import Profile
from ..support.wording import add_note
from .own_memory import import_own_memory
from .past_sessions import past_chats, stores_of

_ON_A_CLIENT = (
    "The turns are kept on the server, so dream over them there. MEMORY.md, USER.md and the "
    "holographic provider's facts are not sent to a server."
)


def import_all(profile: Profile, is_dry: bool) -> Result:
    """Imports the past chats, and Hermes's own memory."""
    send = send_past if profile.settings.server_url else None
    memories = [] if send else import_own_memory(profile, is_dry=is_dry)
    missing = "" if stores_of(profile) else f"Hermes has stored no chats in {profile.home}."
    if missing and not memories:
        raise BadArgument(f"There is nothing to import. {missing}")
    chats = import_chats(profile, past_chats(profile), is_dry=is_dry, send=send)
    result = {**chats, "memories": memories}
    add_note(result, _ON_A_CLIENT * bool(send))
    add_note(result, missing, "This was a dry run, and nothing was saved." * is_dry)
    return result
