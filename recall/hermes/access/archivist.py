"""Decides whether a cron job is the archivist, from the settings and Hermes's record of the job."""

import json
from pathlib import Path

from ...profile import Profile, Speaker, is_among
from ...settings import Settings
from .chats import Chat, chat_of, job_of, recorded_chat
from .permissions import config_command


def is_archivist(speaker: Speaker, home: Path, settings: Settings) -> bool:
    is_possible = speaker.kind == "cron" and settings.has_archivist
    return is_possible and not why_not_archivist(Profile(home, settings, speaker=speaker))


def why_not_archivist(profile: Profile) -> str:
    """What keeps the speaker from the owner's days. Empty if nothing does."""
    speaker, listed = profile.speaker or Speaker(), profile.settings.archivist_jobs
    if speaker.kind != "cron" or not (job := job_of(profile.home, speaker.session)):
        return "next_day, turns and day_summary are only for the archivist's cron job."
    if speaker.sender or speaker.is_shared or speaker.role != "owner":
        return "The archivist's job must be set up by the owner, in private."
    if not is_among(job["id"], listed):
        command = config_command(profile, "archivist_jobs", json.dumps([*listed, job["id"]]))
        return (
            "This job may not read the owner's conversations. To allow it, the owner can run "
            f"`{command}` and restart Hermes."
        )
    deliver = job.get("deliver") or "local"
    targets = map(str, deliver) if isinstance(deliver, list) else str(deliver).split(",")
    for target in map(str.strip, targets):
        platform, _, chat_id = target.partition(":")
        chat = chat_of(job.get("origin")) if target == "origin" else Chat(platform, id=chat_id)
        if target != "local" and not _is_owners(profile, chat):
            return (
                "This job's answer may reach someone other than the owner. Run `hermes cron edit "
                f"{job['id']} --deliver local`, or give as `platform:chat_id` the private chat of "
                "an account in the owners setting."
            )
    return ""


def _is_owners(profile: Profile, chat: Chat) -> bool:
    if not chat.id:  # Hermes then picks a home channel, which may be any chat
        return False
    # Where Hermes has no record of the chat, one that has a person's own id is private to them.
    chat = chat._replace(platform=chat.platform.lower(), user=chat.user or chat.id)
    chat = recorded_chat(profile.home, chat)
    return not chat.is_shared and is_among(chat.sender, profile.settings.owners)
