"""Enforces what each role may do, with refusals that say how to allow more."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...api.responses import Result
from ...api.service import service_for
from ...api.tools import FORGET, LIST, NOTE, OPEN, SEARCH, Tool
from ...errors import RecallError, Refused
from ...profile import Profile, Speaker
from ...settings import SECTION
from ...support import fs
from ...support.hermes_home import profile_name
from ...support.paths import locate
from .chats import API_SERVER, UNKNOWN_CHAT

if TYPE_CHECKING:
    from ...hints.files import Hint


class GuardedService:
    """A `Service` that refuses what the speaker's role does not allow.

    In a shared chat, creating one raises `Refused` unless the `shared_chats` setting is on.
    """

    def __init__(self, profile: Profile) -> None:
        if profile.speaker and profile.speaker.is_shared and not profile.settings.shared_chats:
            raise Refused(
                "recall is off in chats that other people may read. Ask in a private chat. To let "
                "everyone in such chats search the documents, their owner can run "
                f"`{config_command(profile, 'shared_chats', 'true')}`."
            )
        self._profile, self._service = profile, service_for(profile)

    def call(self, tool: Tool, arguments: Mapping[str, object]) -> Result:
        profile = self._profile
        is_reading = profile.role == "reader" and not tool.writes
        if profile.role == "owner" or is_reading or self._changes_own_memory(tool, arguments):
            return self._service.call(tool, arguments)
        if not (profile.settings.memory and tool in (SEARCH, LIST, OPEN)):
            raise refusal(profile)
        # A stranger sees only their own memory. A miss there is reported as a refusal, so that
        # the model does not conclude that no such document exists.
        try:
            result = self._service.call(tool, arguments)
        except RecallError as error:
            raise refusal(profile) from error
        if tool is OPEN:
            return result
        if not (result.get("results") or result.get("total")):
            raise refusal(profile)
        return {**result, "note": f"Only your own memory was searched. {refusal(profile)}"}

    def hint(self, message: str, already: str, earlier: Sequence[str] = ()) -> "Hint | None":
        if self._profile.role == "stranger" and not self._profile.settings.memory:
            return None
        return self._service.hint(message, already, earlier)

    def attach(self, target: str, room: int, already: str) -> str:
        self.require_reader()
        return self._service.attach(target, room, already)

    def complete(self, typed: str, limit: int) -> list[str]:
        self.require_reader()
        return self._service.complete(typed, limit)

    def require_reader(self) -> None:
        if self._profile.role == "stranger":
            raise refusal(self._profile)

    def _changes_own_memory(self, tool: Tool, arguments: Mapping[str, object]) -> bool:
        """Whether the call only adds to or deletes the speaker's own memory, as anyone may."""
        profile = self._profile
        if not (profile.settings.memory and tool in (NOTE, FORGET)):
            return False
        converted = tool.convert(arguments)
        if path := converted.get("path"):
            return profile.is_conversation(fs.realpath(locate(path, profile.cwd)))
        return not converted.get("all")


def is_private(speaker: Speaker) -> bool:
    """Whether it is known that no one else reads the answer."""
    return not speaker.is_shared and speaker.sender != API_SERVER


def require_owner(profile: Profile) -> None:
    if profile.role != "owner":
        raise refusal(profile)


def refusal(profile: Profile) -> Refused:
    """The error for a refused speaker, with the command by which the owner can allow them."""
    settings, sender = profile.settings, (profile.speaker or Speaker()).sender
    if sender == UNKNOWN_CHAT.sender or (":" not in sender and sender != API_SERVER):
        return Refused("recall cannot tell who is asking. Ask again, in a private chat.")

    def command_to_add_to(setting: str, accounts: tuple[str, ...]) -> str:
        """Setting a list replaces it, so the command repeats what it holds."""
        return config_command(profile, setting, json.dumps([*accounts, sender]))

    as_owner = (
        f"If `{sender}` is the owner's own account, they can run this on their machine: "
        f"`{command_to_add_to('owners', settings.owners)}`."
    )
    if profile.role == "reader":
        return Refused(f"Only the owner of the documents can change what recall holds. {as_owner}")
    return Refused(
        f"The documents are open only to their owner. {as_owner} To let it search and read them, "
        f"and change nothing: `{command_to_add_to('readers', settings.readers)}`."
    )


def config_command(profile: Profile, setting: str, value: str) -> str:
    profile_flag = ["-p", name] if (name := profile_name(profile.home)) else []
    return shlex.join(
        ["hermes", *profile_flag, "config", "set", ".".join([*SECTION, setting]), value]
    )
