"""The hooks around a turn: they add the hint and `@recall:` passages, refresh, and record."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any

from ..api.background import REFRESH_EVERY_SECONDS, start_refresh
from ..api.service import service_for
from ..profile import Profile
from ..support.threads import in_thread
from . import interruptions
from .access.permissions import is_private
from .access.speakers import Speakers
from .config import current_settings
from .day_timers import DayTimers
from .delivery import for_model
from .dream_timer import DreamTimer
from .hinting import Hints
from .history import already_offered, message_before, messages_by
from .host import current_profile
from .messages import MACHINE_PLATFORMS, Message, read_message, references, text_of
from .turns import Turn, Turns
from .typed_references import expand_references

logger = logging.getLogger(__name__)

OPENING_SECONDS = 4
# Past 10,000 characters, Hermes sends only the head and the tail of what a hook adds.
_CONTEXT_CHARS = 9800


@dataclass(slots=True)
class _Context:
    """What is added to a turn, in this order."""

    opening: str = ""
    found: str = ""  # the hint, or the passages of references
    notice: str = ""  # that the message is off the record


class Hooks:
    """The Hermes hooks of these names. Each logs its errors, so that none can fail a turn."""

    def __init__(self, ctx: Any, turns: Turns, speakers: Speakers) -> None:
        self._ctx, self._turns, self._speakers = ctx, turns, speakers
        self._dreams, self._days = DreamTimer(ctx), DayTimers(ctx)
        self._hints = Hints(ctx, turns)

    def on_session_start(self, session_id: str = "", platform: str = "", **_: Any) -> None:
        try:
            start_refresh(profile := current_profile(self._ctx), unless_within_s=0)
            if profile.settings.memory and platform not in MACHINE_PLATFORMS:
                self._dreams.session_started(profile, session_id)
        except Exception:
            logger.warning("recall could not start its background work", exc_info=True)

    def pre_gateway_dispatch(self, **arguments: Any) -> None:
        self._speakers.inbound.pre_gateway_dispatch(**arguments)
        self._days.start()

    def post_llm_call(self, **arguments: Any) -> None:
        try:
            if current_settings(self._ctx).memory:
                from .memory import record_hermes_turn
                from .own_memory import follow_own_memory

                record_hermes_turn(self._ctx, self._turns, **arguments)
                profile, platform = current_profile(self._ctx), arguments.get("platform", "")
                if read_message(arguments.get("user_message"), platform).kind == "person":
                    self._dreams.turn_ended(profile)
                follow_own_memory(profile)
        except Exception:
            logger.warning("recall could not keep this turn", exc_info=True)

    def pre_llm_call(
        self,
        user_message: object = "",
        session_id: str = "",
        platform: str = "",
        conversation_history: Sequence[object] | None = None,
        task_id: str = "",
        sender_id: str = "",
        turn_id: str = "",
        **_: Any,
    ) -> dict[str, str] | None:
        """Add the hint or the `@recall:` passages to a turn, and what the chat lacks of memory."""
        history, parts = conversation_history or (), _Context()
        try:
            message, sender = read_message(user_message, platform), str(sender_id or "")
            speaker = self._speakers.of_turn(platform, sender, session_id, text_of(user_message))
            answering = replace(speaker, kind=message.kind, message=message.user_text)
            turn = self._turns.begin(task_id, answering, turn_id)
            profile = current_profile(self._ctx, turn.speaker)
            self._days.start()
            interruptions.record_earlier(profile)
            if profile.settings.memory and profile.speaker and message.kind == "person":
                self._dreams.turn_started(profile, profile.speaker.session)
            try:
                self._gather(parts, profile, turn, message, history)
            finally:  # a hint that fails or is late must not cost the chat its opening
                interruptions.save(profile, turn, platform, user_message, history)
                start_refresh(profile, REFRESH_EVERY_SECONDS)
                if profile.settings.has_notes and is_private(speaker):
                    room = _CONTEXT_CHARS - len(for_model(parts.found + parts.notice, speaker))
                    parts.opening = _opening(profile, history, room)
        except Exception:
            logger.warning("recall added nothing to this turn", exc_info=True)
        if not any(astuple(parts)):
            return None
        added = for_model("\n\n".join(filter(None, astuple(parts))), speaker)
        if picture_message := _message_that_drops_context(history):
            # A new list, since the old one also goes to memory as what the person said.
            picture_message["content"] = [
                *picture_message["content"],
                {"type": "text", "text": added},
            ]
            return None
        return {"context": added}

    def _gather(
        self,
        parts: _Context,
        profile: Profile,
        turn: Turn,
        message: Message,
        history: Sequence[object],
    ) -> None:
        """Fills in the parts one by one, so that a failure keeps those before it."""
        in_prompt, text = "", message.user_text
        if profile.settings.memory:
            from ..memory.offering.opening import LEAST_CHARS
            from .off_the_record import notice_for
            from .own_memory import follow_own_memory, in_system_prompt

            parts.notice = notice_for(profile, text, message_before(history, text))
            follow_own_memory(profile)
            in_prompt = in_system_prompt(profile)
            if is_private(turn.speaker):  # at its shortest, for the hint to skip
                parts.opening = _opening(profile, history, LEAST_CHARS)
        if targets := references(text):
            parts.found = expand_references(profile, targets, message)
        elif not (parts.notice and profile.settings.server_url):  # it stays on this machine
            given = "\n".join(filter(None, [parts.opening, in_prompt]))
            parts.found = self._hints.for_turn(profile, turn, message, history, given)


def _opening(profile: Profile, history: Sequence[object], room: int) -> str:
    already = already_offered(history)
    return in_thread("opening", service_for(profile).opening, already, room).result(OPENING_SECONDS)


def _message_that_drops_context(history: Sequence[object]) -> dict[str, Any] | None:
    """This turn's message, if Hermes would drop the context that the hook returns.

    Hermes 0.19 does so when the message has a picture.
    """
    turns = sys.modules.get("agent.turn_context")
    if not turns or hasattr(turns, "compose_multimodal_context_part"):
        return None
    last = messages[-1] if (messages := messages_by(history, "user")) else {}
    return last if isinstance(last.get("content"), list) else None
