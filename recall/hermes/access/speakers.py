"""Finds the speaker of a request: who is asking, and whether others read the chat."""

import os
import time
from dataclasses import replace
from typing import Any

from ...profile import Speaker
from ..config import current_home, does_any_message_steer
from ..messages import MACHINE_PLATFORMS
from ..turns import Turn, Turns
from .chats import LOCAL_PLATFORMS, UNKNOWN_CHAT, Chat, chat_in_context, chat_of_job
from .inbound import InboundMessages

_IN_PLUGIN_HOST = "HERMES_PLUGIN_HOST_PROCESS"


class Speakers:
    """Finds the speaker, with a method for each way into recall.

    In a gateway, a request that cannot be traced to its chat is treated as a stranger's.
    """

    def __init__(self, turns: Turns) -> None:
        self._turns, self.inbound = turns, InboundMessages()

    def of_turn(self, platform: str, user: str, session: str, message: str) -> Speaker:
        """For the hook before a turn, which Hermes tells the platform and the user."""
        previous = turn.speaker if (turn := self._turns.find("", session)) else None
        if platform == "cron":
            return _speaker_in(chat_of_job(current_home(), session), session)
        if platform == "subagent":
            return previous or self.of_context(session)
        if platform in LOCAL_PLATFORMS or chat_in_context():
            return speaker_of_hook(platform, user, session)
        named = Chat(platform, user=user)
        matched = self.inbound.chat_of_turn(named.sender, message)
        # A turn that Hermes starts itself has no inbound message, and may name no sender.
        if previous and not matched and named.sender in (previous.sender, previous.platform):
            return previous
        speaker = _speaker_in(matched or named, session)
        was_shared = previous and previous.is_shared and previous.platform == platform
        return replace(speaker, is_shared=True) if was_shared else speaker

    def of_tool(self, task: str, session: str) -> Speaker:
        """For a tool call: the speaker of the turn that makes it."""
        if not (turn := self._turns.find(task, session)):
            return self.of_context(session)
        if self._may_be_steered_by_another(turn):
            # The call may be either person's, so it has the rights of anyone in that chat.
            return replace(turn.speaker, sender=turn.speaker.platform)
        return turn.speaker

    def of_command(self, arguments: str, platform: str, source: Any) -> Speaker:
        """For `/recall`. Only some versions of Hermes pass the `platform` and the `source`."""
        chat = chat_in_context(source) or self.inbound.chat_of_command(arguments)
        chat = chat or self._untraced_chat()
        return _speaker_in(chat._replace(platform=chat.platform or platform))

    def of_reference(self) -> Speaker | None:
        """For `@recall:`. None if only the hook before the turn can tell the speaker."""
        may_be_remote = self.inbound.is_gateway or os.environ.get(_IN_PLUGIN_HOST)
        return None if may_be_remote and not chat_in_context() else self.of_context()

    def of_context(self, session: str = "") -> Speaker:
        """For any other request, from Hermes's context alone."""
        return _speaker_in(chat_in_context() or self._untraced_chat(), session)

    def subagent_start(
        self, parent_session_id: str = "", child_session_id: str = "", **_: Any
    ) -> None:
        """The Hermes hook of that name. A subagent has no context, so its speaker is noted here."""
        parent = self.of_tool("", parent_session_id)
        self._turns.begin("", replace(parent, kind="helper", session=child_session_id))

    def _untraced_chat(self) -> Chat:
        return UNKNOWN_CHAT if self.inbound.is_gateway else Chat()

    def _may_be_steered_by_another(self, turn: Turn) -> bool:
        """Whether someone else in a shared chat may have added a message to the running turn."""
        speaker, chat_id = turn.speaker, (chat_in_context() or Chat()).id
        if not speaker.is_shared or speaker.kind == "cron" or speaker.platform in MACHINE_PLATFORMS:
            return False
        return does_any_message_steer() or any(
            chat.is_shared and chat.sender != speaker.sender and chat_id in ("", chat.id)
            for chat in self.inbound.steering_chats(time.monotonic() - turn.started)
        )


def speaker_of_hook(platform: str, user: str, session: str) -> Speaker:
    """The speaker from Hermes's context, completed by what a hook was told."""
    chat = chat_in_context() or Chat(platform)
    if user and user != chat.user:
        chat = chat._replace(user=user, user_name="")
    return _speaker_in(chat, session)


def _speaker_in(chat: Chat, session: str = "") -> Speaker:
    kind = MACHINE_PLATFORMS.get(chat.platform, "person")
    return Speaker(kind, chat.is_shared, chat.sender, session, name=chat.user_name)
