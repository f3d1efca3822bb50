"""Decides when a dream starts by itself, and which turns it takes.

The decision rests on the journal and the clock alone, so it survives a restart.
"""

import datetime
from contextlib import suppress

from ...errors import Busy
from ...profile import Profile
from ..state import State, TurnSummary, load_state, pending
from ..turns import recording
from ..turns.turn import day_of
from .batches import BATCH_SIZES
from .draft import Model
from .run import dream, read_purpose

_MIN_INTERVAL_SECONDS, _RETRY_SECONDS = 900, 6 * 3600
_IDLE = datetime.timedelta(minutes=30)
# Some agents end every reply with a question, so only this many turns wait for an answer.
_MAX_HELD_TURNS = 5


def has_turns_waiting(profile: Profile) -> bool:
    """Whether a dream may fall due with no further turn."""
    return bool(_waiting(profile, load_state(profile)))


def dream_if_due(profile: Profile, model: Model, session: str = "", is_new: bool = False) -> None:
    """Dreams if turns are ready and no dream was tried lately, or a chat has enough since.

    `session` is the chat in which a turn is under way, if any, and `is_new` says that it has just
    begun. That counts as a pause in every other chat, and as the end of those at the terminal.
    """
    if is_new:
        read_purpose(profile, may_write=True)  # so that the person can edit it before any dream
    state, now = load_state(profile), recording.now()
    is_too_soon = abs(now.timestamp() - state.tried_at) <= _MIN_INTERVAL_SECONDS
    chats: dict[tuple[str, str], list[TurnSummary]] = {}
    for turn in _waiting(profile, state):
        failed_at, _ = state.problems.get(turn.person, (0, ""))
        if abs(now.timestamp() - failed_at) > _RETRY_SECONDS:
            chats.setdefault((turn.person, turn.session), []).append(turn)
    due: set[TurnSummary] = set()
    for turns in chats.values():
        if is_too_soon and _count_since(turns, state.tried_at) < profile.settings.dream_turns:
            continue
        last, today = turns[-1], day_of(now, profile.settings.day_end_hour)
        has_paused = is_new or abs(now - datetime.datetime.fromisoformat(last.time)) >= _IDLE
        is_idle = has_paused and last.session != session
        is_over = last.day < today or (is_new and not last.sender)
        if is_idle and (is_over or not last.ends_in_question):
            due.update(turns)
        elif is_idle or turns[0].day < today or len(turns) >= profile.settings.dream_turns:
            due.update(_before_open_exchange(turns))
    if due:
        with suppress(Busy):
            dream(profile, model, is_due=due.__contains__)


def _waiting(profile: Profile, state: State) -> list[TurnSummary]:
    """The pending turns, but for those rejected so often that only the person may try again."""
    turns = pending(profile, state)
    return [turn for turn in turns if state.failures.get(turn.id, 0) < len(BATCH_SIZES)]


def _count_since(turns: list[TurnSummary], moment: float) -> int:
    return sum(datetime.datetime.fromisoformat(turn.time).timestamp() > moment for turn in turns)


def _before_open_exchange(turns: list[TurnSummary]) -> list[TurnSummary]:
    """All but the last turn, which may yet be answered, and the questions that led up to it."""
    end = len(turns) - 1
    while end > max(len(turns) - _MAX_HELD_TURNS, 0) and turns[end - 1].ends_in_question:
        end -= 1
    return turns[:end]
