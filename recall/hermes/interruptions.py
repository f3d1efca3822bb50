"""Keeps the message of a turn that Hermes does not finish, and so never reports as a turn."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..api.responses import Result
from ..api.service import keep_interrupted
from ..profile import Profile
from .config import current_settings
from .host import current_profile
from .lineage import session_ids
from .turns import Turn

if TYPE_CHECKING:
    from ..memory.turns.started_turns import StartedTurns

logger = logging.getLogger(__name__)


def record_earlier(profile: Profile) -> None:
    """As a turn starts: the chat's turn before it, if that is unfinished, will never finish."""
    if profile.settings.memory and profile.speaker and profile.speaker.kind != "helper":
        with _logging_errors():
            _started(profile).record_abandoned(keep_interrupted, [profile.speaker.session])


def save(
    profile: Profile, turn: Turn, platform: str, message: object, history: Sequence[object] | None
) -> None:
    if profile.settings.memory and turn.key:
        from .memory import exchange_at_start

        with _logging_errors():
            exchange = exchange_at_start(profile, turn, platform, message, history)
            _started(profile).begin(turn.key, exchange)


def tool_answered(ctx: Any, turn: Turn | None, result: Result) -> None:
    """A turn that has had something forgotten or corrected names that thing."""
    if turn and ("turns_removed" in result or result.get("withdrawn")):
        with _logging_errors():
            _started(current_profile(ctx)).keep_out(turn.key)


def turn_or_session_ended(ctx: Any, session_id: str = "", turn_id: str = "", **_: Any) -> None:
    """The hooks `on_session_end`, which follows most turns, and `on_session_finalize`."""
    with _logging_errors():
        if not current_settings(ctx).memory:
            return
        started = _started(profile := current_profile(ctx))
        if turn_id:  # the chat's next turn may have started already
            started.record(turn_id, keep_interrupted)
        elif session_id:
            started.record_abandoned(keep_interrupted, session_ids(profile.home, session_id))


def _started(profile: Profile) -> "StartedTurns":
    from ..memory.turns.started_turns import StartedTurns

    return StartedTurns(profile)


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except Exception:
        logger.warning("recall could not keep an interrupted turn", exc_info=True)
