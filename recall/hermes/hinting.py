"""Gets the hint for a turn within its time limit, with what the chat has said and been given."""

from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import replace
from typing import Any

from ..profile import Profile, Speaker
from ..support.deadline import Deadline
from ..support.threads import in_thread
from .access.permissions import GuardedService, is_private
from .history import already_offered, chat_text, earlier_messages, last_exchange, message_before
from .messages import SENDERS_NAME, Message
from .model_hint import ModelHints
from .turns import Turn, Turns

HINT_SECONDS = 1.5


class Hints:
    """Makes the hints of one Hermes process."""

    def __init__(self, ctx: Any, turns: Turns) -> None:
        self._turns, self._model_hints = turns, ModelHints(ctx)

    def for_turn(
        self, profile: Profile, turn: Turn, message: Message, history: Sequence[object], given: str
    ) -> str:
        """`given` is what the model gets in this turn besides, which the hint leaves out."""
        settings = profile.settings
        if not (settings.ambient and message.user_text) or message.attached:
            return ""
        if not (settings.shared_chats or is_private(turn.speaker)):
            return ""
        text = message.user_text
        text = SENDERS_NAME.sub("", text) if turn.speaker.is_shared else text
        if settings.skips(text):
            return ""
        earlier = self._thread_before(profile, turn.speaker, text, history)
        may_look_back = not _would_send_kept_out(profile, history, message.user_text)

        def work(chosen: tuple[str, ...]) -> Any:
            already = "\n".join(filter(None, [already_offered(history), given]))
            in_chat = replace(profile, chat_text=chat_text(history) if settings.memory else "")
            has_use = settings.memory or settings.server_url
            if is_private(turn.speaker) and has_use and may_look_back:
                in_chat = replace(in_chat, last_exchange=last_exchange(history, text))
            return GuardedService(replace(in_chat, chosen_pages=chosen)).hint(
                text, already, earlier * may_look_back
            )

        before = message_before(history, message.user_text)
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
            return thread_before(text, earlier_messages(history, text, MAX_EARLIER))
        if speaker.sender == speaker.platform:
            return []  # Hermes has not said who is writing
        own = self._turns.messages_of(profile.home, speaker.session, speaker.sender)
        earlier, own[:] = own[:], [*own, trim_middle(text)][-MAX_EARLIER:]
        return thread_before(text, earlier)


def _would_send_kept_out(profile: Profile, history: Sequence[object], current: str) -> bool:
    """Whether the messages that a hint may look back to could hold one that is off the record."""
    if not (profile.settings.server_url and profile.settings.memory):
        return False
    from ..hints.follow_ups import MAX_EARLIER
    from ..memory.turns.keep_out import kept_out_by

    # One more, since a request may be about the message after it.
    return any(map(kept_out_by, earlier_messages(history, current, MAX_EARLIER + 1)))
