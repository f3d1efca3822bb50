"""What happens before a turn? The hint, `@recall:` where Hermes left it, and the refresh."""

import logging
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import Refused
from ..profile import Profile
from .audience import audience, require_private
from .background import REFRESH_EVERY_SECONDS, in_thread, start_refresh
from .host import current_profile
from .messages import Message, read_message, references, text_of

logger = logging.getLogger(__name__)

HINT_SECONDS = 1.5
# Asked for, so worth a wait; but current Hermes abandons a hook after 30 seconds.
_REFERENCE_SECONDS = 20
_MOST_REFERENCES = 3
_SESSIONS_REMEMBERED = 500


class Hooks:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._offered: OrderedDict[tuple[Path, str], set[str]] = OrderedDict()

    def on_session_start(self, **_: Any) -> None:
        try:
            start_refresh(current_profile(self._ctx), unless_within_s=0)
        except Exception:
            logger.warning("recall could not start its refresh", exc_info=True)

    def pre_llm_call(
        self,
        user_message: object = "",
        session_id: str = "",
        platform: str = "",
        conversation_history: Sequence[object] | None = None,
        **_: Any,
    ) -> dict[str, str] | None:
        try:
            profile = current_profile(self._ctx)
            message = read_message(user_message, platform)
            try:
                if targets := references(message.own):
                    context = _expand(profile, platform, targets, message)
                else:
                    context = self._hint(
                        profile, platform, session_id, message, conversation_history
                    )
            finally:
                start_refresh(profile, REFRESH_EVERY_SECONDS)
        except Exception:
            logger.warning("recall added nothing to this turn", exc_info=True)
            return None
        return {"context": context} if context else None

    def _hint(
        self,
        profile: Profile,
        platform: str,
        session_id: str,
        message: Message,
        history: Sequence[object] | None,
    ) -> str:
        settings = profile.settings
        if not (settings.ambient and message.own and profile.data.exists()):
            return ""
        if message.attached or not (settings.shared_chats or audience(platform) == "private"):
            return ""
        offered = self._offered_in(profile, session_id)

        def work() -> Any:
            from ..operations.hint import hint

            # A resumed session was given its earlier hints by another process.
            earlier = _earlier_hints(history or ())
            return hint(profile, message.own, lambda p: p in offered or f"- {p} (" in earlier)

        # On a thread, so that not even a drive that has stopped answering holds up the turn.
        if not (found := in_thread("hint", work).result(HINT_SECONDS)):
            return ""
        offered.update(found.paths)
        return str(found.text)

    def _offered_in(self, profile: Profile, session_id: str) -> set[str]:
        key = profile.home, session_id
        offered = self._offered[key] = self._offered.pop(key, set())
        if len(self._offered) > _SESSIONS_REMEMBERED:
            self._offered.popitem(last=False)
        return offered


def _earlier_hints(history: Sequence[object]) -> str:
    texts = (
        text_of(message.get("api_content") or message.get("content"))
        for message in history
        if isinstance(message, dict) and message.get("role") == "user"
    )
    return "\n".join(text.partition("<recall-hint>")[2] for text in texts)


def _expand(profile: Profile, platform: str, targets: list[str], message: Message) -> str:
    from ..operations.attach import MOST_CHARS, attach, opening_for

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
            blocks.append(attach(profile, target, room, message.attached + "".join(blocks)))
        return "\n\n".join(filter(None, [*blocks, skipped]))

    try:
        return in_thread("reference", work).result(_REFERENCE_SECONDS)
    except TimeoutError:
        return "[recall] The reference took too long to expand. Use recall_search or recall_open."
