"""Gives a speaker the role of owner, reader or stranger."""

from dataclasses import replace
from pathlib import Path

from ...profile import Role, Speaker, is_among
from ...settings import Settings
from .allowlists import is_only_allowed_user
from .archivist import is_archivist
from .chats import UNKNOWN_CHAT

# `shared_chats` does not apply to these, since no one has admitted their sender to a chat.
_NOT_CHATS = ("webhook", "msgraph_webhook", UNKNOWN_CHAT.platform)


def with_role(speaker: Speaker, home: Path, settings: Settings) -> Speaker:
    """The speaker, with the role that this Hermes home gives them."""
    role = _role_of(speaker, home, settings)
    # The owner's cron jobs are remembered as the machine's, whichever chat they were set up in.
    is_owners_job = speaker.kind == "cron" and role == "owner"
    speaker = replace(speaker, role=role, sender="" if is_owners_job else speaker.sender)
    return replace(speaker, is_archivist=is_archivist(speaker, home, settings))


def _role_of(speaker: Speaker, home: Path, settings: Settings) -> Role:
    """The first rule that fits decides. A speaker with no sender is at the machine itself."""
    if not speaker.sender or is_among(speaker.sender, settings.owners):
        return "owner"
    if is_among(speaker.sender, settings.readers):
        return "reader"
    if not settings.owners and is_only_allowed_user(home, speaker.sender):
        return "owner"
    if speaker.is_shared and settings.shared_chats and speaker.platform not in _NOT_CHATS:
        return "reader"
    return "stranger"
