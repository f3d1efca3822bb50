"""The hooks around a turn: they add the hint and `@recall:` passages, refresh, and record."""

import logging
import re
import sys
from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import replace
from typing import Any

from ..api.background import REFRESH_EVERY_SECONDS, start_refresh
from ..api.service import service_for
from ..errors import RecallError, Refused
from ..privacy.prompt_fence import blocks_in
from ..profile import Profile, Speaker
from ..support.deadline import Deadline
from ..support.threads import in_thread
from . import interruptions
from .access.permissions import GuardedService, is_private
from .access.speakers import Speakers
from .config import current_settings
from .day_timers import DayTimers
from .delivery import for_model
from .dream_timer import DreamTimer
from .history import already_offered, chat_text, messages_by
from .host import current_profile
from .messages import MACHINE_PLATFORMS, Message, read_message, references, text_of, without_summary
from .model_hint import ModelHints
from .turns import Turn, Turns

logger = logging.getLogger(__name__)

HINT_SECONDS = 1.5
OPENING_SECONDS = 4
# The user asked for a reference, so it may take longer. Newer Hermes abandons a hook at 30 seconds.
_REFERENCE_SECONDS = 20
_MAX_REFERENCES = 3
# Past 10,000 characters, Hermes sends only the head and the tail of what a hook adds.
_CONTEXT_CHARS = 9800
_SENDERS_NAME = re.compile(r"\A\[[^][\n]{1,80}\] ")  # Hermes adds it in a shared chat


class Hooks:
    """The Hermes hooks of these names. Each logs its errors, so that none can fail a turn."""

    def __init__(self, ctx: Any, turns: Turns, speakers: Speakers) -> None:
        self._ctx, self._turns, self._speakers = ctx, turns, speakers
        self._dreams, self._days = DreamTimer(ctx), DayTimers(ctx)
        self._model_hints = ModelHints(ctx)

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
                platform = arguments.get("platform", "")
                if read_message(arguments.get("user_message"), platform).kind == "person":
                    self._dreams.turn_ended(current_profile(self._ctx))
                follow_own_memory(current_profile(self._ctx))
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
        notice = opening = context = in_prompt = ""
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
            has_opening = profile.settings.has_notes and is_private(speaker)
            try:
                if profile.settings.memory:
                    from .own_memory import follow_own_memory, in_system_prompt

                    notice = _if_kept_out(profile, message.user_text, conversation_history)
                    follow_own_memory(profile)
                    in_prompt = in_system_prompt(profile)
                if has_opening and profile.settings.memory:
                    from ..memory.offering.opening import LEAST_CHARS

                    # At its shortest, for the hint to skip.
                    opening = _from_memory(profile, conversation_history, LEAST_CHARS)
                if targets := references(message.user_text):
                    context = _expand_references(profile, targets, message)
                elif not (notice and profile.settings.server_url):  # it stays on this machine
                    given = "\n".join(filter(None, [opening, in_prompt]))
                    context = self._hint(profile, turn, message, conversation_history, given)
            finally:  # a hint that fails or is late must not cost the chat its opening
                interruptions.save(profile, turn, platform, user_message, conversation_history)
                start_refresh(profile, REFRESH_EVERY_SECONDS)
                if has_opening:
                    room = _CONTEXT_CHARS - len(for_model(context + notice, speaker))
                    opening = _from_memory(profile, conversation_history, room)
        except Exception:
            logger.warning("recall added nothing to this turn", exc_info=True)
        if not (notice or opening or context):
            return None
        added = for_model("\n\n".join(filter(None, [opening, context, notice])), speaker)
        if picture_message := _message_that_drops_context(conversation_history):
            # A new list, since the old one also goes to memory as what the person said.
            picture_message["content"] = [
                *picture_message["content"],
                {"type": "text", "text": added},
            ]
            return None
        return {"context": added}

    def _hint(
        self,
        profile: Profile,
        turn: Turn,
        message: Message,
        history: Sequence[object] | None,
        given: str,
    ) -> str:
        settings = profile.settings
        if not (settings.ambient and message.user_text) or message.attached:
            return ""
        if not (settings.shared_chats or is_private(turn.speaker)):
            return ""
        text = message.user_text
        text = _SENDERS_NAME.sub("", text) if turn.speaker.is_shared else text
        if settings.skips(text):
            return ""
        earlier = self._thread_before(profile, turn.speaker, text, history or ())
        may_look_back = not _would_send_kept_out(profile, history or (), message.user_text)

        def work(chosen: tuple[str, ...]) -> Any:
            already = "\n".join(filter(None, [already_offered(history or ()), given]))
            in_chat = replace(
                profile, chat_text=chat_text(history or ()) if settings.memory else ""
            )
            has_use = settings.memory or settings.server_url
            if is_private(turn.speaker) and has_use and may_look_back:
                in_chat = replace(in_chat, last_exchange=_last_exchange(history or (), text))
            return GuardedService(replace(in_chat, chosen_pages=chosen)).hint(
                text, already, earlier * may_look_back
            )

        before = "".join(_earlier_messages(history or (), message.user_text, 1)[-1:])
        choice = self._model_hints.start(profile, text, before)
        # On a thread, so that not even a drive that has stopped answering holds up the turn.
        hint, deadline = in_thread("hint", work, ()), Deadline(HINT_SECONDS)
        if chosen := choice():
            with_chosen = in_thread("hint", work, chosen)
            hint = with_chosen if wait([with_chosen], HINT_SECONDS).done else hint
        if not (found := hint.result(deadline.left())):
            return ""
        turn.offered = found.offers
        return str(found.text)

    def _thread_before(
        self, profile: Profile, speaker: Speaker, text: str, history: Sequence[object]
    ) -> list[str]:
        """The speaker's own messages that this one follows up, if it is a follow-up."""
        from ..hints.cues import trim_middle
        from ..hints.follow_ups import MAX_EARLIER, thread_before

        if is_private(speaker):
            return thread_before(text, _earlier_messages(history, text, MAX_EARLIER))
        if speaker.sender == speaker.platform:
            return []  # Hermes has not said who is writing
        own = self._turns.messages_of(profile.home, speaker.session, speaker.sender)
        earlier, own[:] = own[:], [*own, trim_middle(text)][-MAX_EARLIER:]
        return thread_before(text, earlier)


def _from_memory(profile: Profile, history: Sequence[object] | None, room: int) -> str:
    already = already_offered(history or ())
    return in_thread("opening", service_for(profile).opening, already, room).result(OPENING_SECONDS)


def _message_that_drops_context(history: Sequence[object] | None) -> dict[str, Any] | None:
    """This turn's message, if Hermes would drop the context that the hook returns.

    Hermes 0.19 does so when the message has a picture.
    """
    turns = sys.modules.get("agent.turn_context")
    if not turns or hasattr(turns, "compose_multimodal_context_part"):
        return None
    last = messages[-1] if (messages := messages_by(history or (), "user")) else {}
    return last if isinstance(last.get("content"), list) else None


def _earlier_messages(history: Sequence[object], current: str, limit: int) -> list[str]:
    """What the person last wrote before this turn. Hermes's history includes this turn too."""
    messages = messages_by(history, "user")[-limit - 1 :]
    texts = [read_message(each.get("content"), "").user_text for each in messages]
    # Beside a picture, a hint is stored as part of the message.
    texts = [text.partition("\n[recall] ")[0] for text in texts if text]
    return texts[:-1] if texts[-1:] == [current] else texts


def _if_kept_out(profile: Profile, current: str, history: Sequence[object] | None) -> str:
    from .off_the_record import notice_for

    return notice_for(profile, current, "".join(_earlier_messages(history or (), current, 1)[-1:]))


def _would_send_kept_out(profile: Profile, history: Sequence[object], current: str) -> bool:
    """Whether the messages that a hint may look back to could hold one that is off the record."""
    if not (profile.settings.server_url and profile.settings.memory):
        return False
    from ..hints.follow_ups import MAX_EARLIER
    from ..memory.turns.keep_out import kept_out_by

    # One more, since a request may be about the message after it.
    return any(map(kept_out_by, _earlier_messages(history, current, MAX_EARLIER + 1)))


def _last_exchange(history: Sequence[object], current: str) -> tuple[str, ...]:
    """The person's last message before this turn, and the agent's reply. Empty if there is none."""
    replies = (
        without_summary(text_of(m.get("content"))) for m in messages_by(history, "assistant")[-1:]
    )
    asked = _earlier_messages(history, current, 1)[-1:]
    return (*asked, *replies) if asked else ()


def _expand_references(profile: Profile, targets: list[str], message: Message) -> str:
    """The passages for the `@recall:` references that Hermes has not expanded itself."""
    from ..operations.references import MOST_CHARS, opening_for

    targets = [target for target in targets if opening_for(target) not in message.attached]
    if not targets:
        return ""
    try:
        service = GuardedService(profile)
        service.require_reader()
    except Refused as refusal:
        return "" if str(refusal) in message.attached else str(refusal)
    skipped = ""
    if len(targets) > _MAX_REFERENCES:
        skipped = f"[recall] Only the first {_MAX_REFERENCES} references were expanded."
    targets = targets[:_MAX_REFERENCES]
    room = (MOST_CHARS - len(skipped)) // len(targets) - 2

    def work() -> str:
        blocks: list[str] = []
        for target in targets:
            already = blocks_in(message.attached) + "".join(blocks)
            blocks.append(service.attach(target, room, already))
        return "\n\n".join(filter(None, [*blocks, skipped]))

    try:
        return in_thread("reference", work).result(_REFERENCE_SECONDS)
    except RecallError as error:
        return f"[recall] {error}"
    except TimeoutError:
        return "[recall] The reference took too long to expand. Use recall_search or recall_open."
