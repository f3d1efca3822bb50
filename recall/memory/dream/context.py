"""Finds what a message reacts to: the agent's answer before it, and the calls that it had made.

Both are read from the earlier turns in the journal, so they are gone once those are forgotten.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import cache, partial
from itertools import islice

from ...profile import Profile
from ...support.wording import shortened
from ..forgetting.withdrawn import withdrawals
from ..turns.calls import Call, described
from ..turns.journal import Journal
from ..turns.turn import Turn, fingerprint
from .assent import is_meant_to_last, may_endorse, only_acknowledges, says_yes

_ANSWER_CHARS, _LINE_CHARS, _QUESTION_CHARS, _CALLS_CHARS = 1200, 60, 300, 2500
_REQUEST_CHARS = 150
# How far back a message may reach: in days that have turns, and in turns of its session.
_MAX_DAYS, MAX_TURNS = 7, 10


@dataclass(frozen=True, slots=True)
class TurnInContext(Turn):
    """A turn with as much of the agent's words and calls as the person may have agreed to."""

    answer: str = ""
    agreed: str = ""  # the part of the answer that the message can make an instruction
    endorsable: list[Call] = field(default_factory=list)
    # By turn, the start of the messages that led to the answer and the calls.
    requests: dict[str, str] = field(default_factory=dict)


class Contexts:
    """Puts turns in their context, reading each day's journal once."""

    def __init__(self, profile: Profile) -> None:
        journal = Journal(profile)
        self._days, self.turns_of = list(journal.days()), cache(journal.turns)
        self._withdrawals_of = cache(partial(withdrawals, profile))

    def of(self, turn: Turn) -> TurnInContext:
        answered = next((each for each in self._before(turn) if _follows(turn, each)), None)
        # Compacting a chat can give it a new session.
        sessions = {turn.session, (answered or turn).session}
        earlier = (t for t in self._before(turn) if t.session in sessions)
        recent = list(islice(earlier, MAX_TURNS))[::-1]
        return in_context(turn, answered, recent, self._may_show)

    def _may_show(self, turn: Turn) -> bool:
        return turn.can_consolidate and not self._withdrawals_of(turn.person).hides(turn)

    def _before(self, turn: Turn) -> Iterator[Turn]:
        """The same person's earlier turns, newest first."""
        for day in reversed([day for day in self._days if day <= turn.day][-_MAX_DAYS:]):
            turns = self.turns_of(day)
            end = next((n for n, each in enumerate(turns) if each.id == turn.id), len(turns))
            yield from (each for each in reversed(turns[:end]) if each.person == turn.person)


def in_context(
    turn: Turn, answered: Turn | None, recent: list[Turn], may_show: Callable[[Turn], bool]
) -> TurnInContext:
    """`answered` has the reply that the message follows, and `recent` are its chat's last turns."""
    answer = answered.reply if answered and may_show(answered) else ""
    is_tainted = any(each.tools or each.enclosed for each in recent)
    recent = list(filter(may_show, recent))
    shown, agreed = _shown_and_agreed(turn.message, answer, is_tainted=is_tainted)
    calls = _last_calls(recent + [turn] * bool(turn.calls and is_meant_to_last(turn.message)))
    calls = calls if calls and may_endorse(turn.message) else []
    return TurnInContext(
        **{each.name: getattr(turn, each.name) for each in fields(Turn)},
        answer=shown,
        agreed=agreed,
        endorsable=calls,
        requests={
            each.id: shortened(each.message, _REQUEST_CHARS)
            for each in recent
            if (shown and each is answered) or any(call in calls for call in each.calls)
        },
    )


def _shown_and_agreed(message: str, answer: str, *, is_tainted: bool) -> tuple[str, str]:
    """How much of the answer the model sees, and how much of that may become an instruction.

    An answer is tainted if the agent had just read someone else's text, which it may repeat.
    """
    question, is_yes = _last_question(answer), says_yes(message)
    if only_acknowledges(message):
        answer = question if is_yes or not is_tainted else ""
    shown = _outline(answer)
    if is_tainted:
        return shown, ""
    return shown, shown if is_meant_to_last(message) else question * is_yes


def _last_question(answer: str) -> str:
    """The last question near the end of an answer, or empty."""
    sentences = re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", answer[-_QUESTION_CHARS:])
    return next((each for each in reversed(sentences) if each.endswith(("?", "？"))), "")


def _follows(turn: Turn, earlier: Turn) -> bool:
    if turn.follows:
        return turn.follows == fingerprint(earlier.reply)
    return turn.session == earlier.session


def _outline(answer: str) -> str:
    """The answer shortened line by line, since each choice in a list is named at a line's start."""
    lines = list(filter(str.strip, answer.splitlines()))
    width, half = _ANSWER_CHARS, _ANSWER_CHARS // 2
    while len(lines) > 1 and width > _LINE_CHARS and len("\n".join(lines)) > _ANSWER_CHARS:
        width = width * 9 // 10
        lines = [shortened(line, width) for line in lines]
    text = "\n".join(lines)
    return text if len(text) <= _ANSWER_CHARS else f"{text[:half]} … {text[-half:]}"


def _last_calls(turns: list[Turn]) -> list[Call]:
    """The newest calls that fit, in the order they were made. Commands take their room first."""
    calls = list(enumerate(call for turn in turns for call in turn.calls))
    calls.sort(key=lambda each: ("command" in each[1]["arguments"], each[0]), reverse=True)
    room = _CALLS_CHARS
    kept = {number: call for number, call in calls if (room := room - len(described(call))) >= 0}
    return [kept[number] for number in sorted(kept)]
