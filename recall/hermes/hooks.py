"""What happens around a turn? The hint, `@recall:` where Hermes left it, the refresh, memory."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..errors import RecallError, Refused
from ..profile import Profile
from ..service import service_for
from ..text.fence import blocks_in
from ..threads import in_thread
from .audience import audience, require_private, speaker_of
from .background import REFRESH_EVERY_SECONDS, start_refresh
from .host import current_profile, current_settings
from .messages import MACHINE_PLATFORMS, Message, read_message, references, text_of
from .turns import Ongoing, Turns

logger = logging.getLogger(__name__)

HINT_SECONDS = 1.5
# Asked for, so worth a wait; but current Hermes abandons a hook after 30 seconds.
_REFERENCE_SECONDS = 20
_MOST_REFERENCES = 3


class Hooks:
    def __init__(self, ctx: Any, turns: Turns) -> None:
        self._ctx, self._turns = ctx, turns

    def on_session_start(self, session_id: str = "", platform: str = "", **_: Any) -> None:
        try:
            start_refresh(profile := current_profile(self._ctx), unless_within_s=0)
            if profile.settings.memory and platform not in MACHINE_PLATFORMS:
                from .remembering import start_dream

                start_dream(self._ctx, profile, session_id)
        except Exception:
            logger.warning("recall could not start its background work", exc_info=True)

    def post_llm_call(self, **told: Any) -> None:
        try:
            if current_settings(self._ctx).memory:
                from .remembering import keep_turn

                keep_turn(self._ctx, self._turns, **told)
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
        is_first_turn: bool = False,
        **_: Any,
    ) -> dict[str, str] | None:
        opening = context = ""
        try:
            message = read_message(user_message, platform)
            speaker = speaker_of(platform, user=str(sender_id or ""), session=session_id)
            turn = self._turns.begin(task_id, replace(speaker, kind=message.kind))
            profile = current_profile(self._ctx, turn.speaker)
            if is_first_turn and profile.settings.memory and audience(platform) == "private":
                from ..memory.index_page import opening_for_session

                opening = opening_for_session(profile)
            try:
                if targets := references(message.own):
                    context = _expand(profile, platform, targets, message)
                else:
                    context = self._hint(profile, platform, turn, message, conversation_history)
            finally:
                start_refresh(profile, REFRESH_EVERY_SECONDS)
        except Exception:
            logger.warning("recall added nothing to this turn", exc_info=True)
        return {"context": f"{opening}\n\n{context}".strip()} if opening or context else None

    def _hint(
        self,
        profile: Profile,
        platform: str,
        turn: Ongoing,
        message: Message,
        history: Sequence[object] | None,
    ) -> str:
        settings = profile.settings
        if not (settings.ambient and message.own) or message.attached:
            return ""
        if not (settings.shared_chats or audience(platform) == "private"):
            return ""
        offered = self._turns.offered(profile.home, turn.speaker.session)

        def work() -> Any:
            # A resumed session was given its earlier hints by another process.
            already = "\n".join([_earlier_hints(history or ()), *offered])
            return service_for(profile).hint(message.own, already)

        # On a thread, so that not even a drive that has stopped answering holds up the turn.
        if not (found := in_thread("hint", work).result(HINT_SECONDS)):
            return ""
        offered += found.keys
        turn.hinted = found.paths
        return str(found.text)


def _earlier_hints(history: Sequence[object]) -> str:
    texts = (
        text_of(message.get("api_content") or message.get("content"))
        for message in history
        if isinstance(message, dict) and message.get("role") == "user"
    )
    return "\n".join(map(blocks_in, texts))


def _expand(profile: Profile, platform: str, targets: list[str], message: Message) -> str:
    from ..operations.attach import MOST_CHARS, opening_for

    targets = [target for target in targets if opening_for(target) not in message.attached]
    if not targets:
        return ""
    try:
        require_private(profile.settings, platform)
    except Refused as refusal:
        return "" if str(refusal) in message.attached else str(refusal)
    skipped = ""
    if len(targets) > _MOST_REFERENCES:
        skipped = f"[recall] Only the first {_MOST_REFERENCES} references were expanded."
    targets = targets[:_MOST_REFERENCES]
    room = (MOST_CHARS - len(skipped)) // len(targets) - 2

    def work() -> str:
        blocks: list[str] = []
        for target in targets:
            already = blocks_in(message.attached) + "".join(blocks)
            blocks.append(service_for(profile).attach(target, room, already))
        return "\n\n".join(filter(None, [*blocks, skipped]))

    try:
        return in_thread("reference", work).result(_REFERENCE_SECONDS)
    except RecallError as error:
        return f"[recall] {error}"
    except TimeoutError:
        return "[recall] The reference took too long to expand. Use recall_search or recall_open."
