"""Decides which past turns are imported, and gives a reason for each that is not."""

import datetime
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from ...profile import Profile, Speaker
from ..forgetting import withdrawn
from ..forgetting.forgotten import load_forgotten
from ..turns import recording
from ..turns.journal import Journal
from ..turns.keep_out import kept_out_by
from ..turns.turn import Turn, day_of, fingerprint, id_for
from .past_turn import PastTurn

_EARLIEST = 200_000  # Windows has no local time at the very start of 1970


@dataclass(slots=True)
class Candidate:
    """A past turn as it would be recorded."""

    turn: Turn
    session_ids: tuple[str, ...]
    reason: str  # why it is left out; empty if it is not


class Selection:
    """Takes chats one by one, and then compares their turns with what recall has."""

    def __init__(self, profile: Profile, candidates: Iterable[Candidate] = ()) -> None:
        self._profile, self._now = profile, recording.now().timestamp()
        self._candidates = list(candidates)
        self._unrecorded: Counter[str] = Counter()
        self.last_ended = 0.0

    def add_chat(self, chat: Iterable[PastTurn]) -> None:
        """Applies the rules of live turns, where "off the record" may cover a neighbour too."""
        profile_of = cache(lambda speaker: replace(self._profile, speaker=speaker))
        last: dict[str, Candidate | None] = {}  # by person
        announced: set[str] = set()
        for past in chat:
            if past.ended <= self._now + 60:  # a later time is from a wrong clock
                self.last_ended = max(self.last_ended, past.ended)
            if not (turn := self._turn_from(profile_of(past.speaker), past)):
                self._unrecorded[_why_not_recorded(past.speaker, self._profile)] += 1
                continue
            candidate = Candidate(turn, past.speaker.session_ids, self._own_reason(past))
            self._candidates.append(candidate)
            if turn.kind != "person":
                continue
            scope = kept_out_by(past.exchange.message)
            if scope or turn.person in announced:
                candidate.reason = "off_the_record"
            if (scope == "last" or past.forgets_last) and (before := last.get(turn.person)):
                before.reason = "off_the_record"
            announced = announced | {turn.person} if scope == "next" else announced - {turn.person}
            if not past.is_undone:
                last[turn.person] = candidate

    def finish(
        self, recorded: Sequence[Turn], *, is_dry: bool, is_from_client: bool = False
    ) -> list[Candidate]:
        """The turns to import, oldest first. `recorded` are those that the journal has."""
        self._mark_recorded(recorded)
        forgotten = load_forgotten(self._profile)
        last_expired = recording.last_expired(self._profile)
        start, end = Journal(self._profile).untracked() or (0, 0)
        load = withdrawn.load if is_dry else withdrawn.withdrawals  # the latter may save
        withdrawals_of = cache(partial(load, self._profile))
        for each in self._wanted():
            if each.turn.day <= last_expired:
                each.reason = "expired"
            elif forgotten.has(each.turn, each.session_ids):
                each.reason = "forgotten"
            # No earlier release recorded a client's turns.
            elif start <= each.turn.timestamp <= end and not is_from_client:
                each.reason = "untracked"
            elif withdrawals_of(each.turn.person).is_stated_by(each.turn):
                each.reason = "withdrawn"
        return sorted(self._wanted(), key=lambda each: each.turn.timestamp)

    def left_out(self) -> Counter[str]:
        return self._unrecorded + Counter(each.reason for each in self._candidates if each.reason)

    def _wanted(self) -> list[Candidate]:
        return [each for each in self._candidates if not each.reason]

    def _turn_from(self, profile: Profile, past: PastTurn) -> Turn | None:
        seconds = min(max(past.started, _EARLIEST), self._now)
        moment = datetime.datetime.fromtimestamp(seconds).astimezone()
        turn = recording.turn_from(profile, past.exchange, moment)
        day = day_of(moment, profile.settings.day_end_hour)
        return turn and replace(turn, id=id_for(day, past.key), is_imported=True)

    def _own_reason(self, past: PastTurn) -> str:
        reasons = {
            "off_the_record": past.exchange.asks_to_forget,
            "undone": past.is_undone,
            "under_way": past.is_under_way,
            "skipped": self._profile.settings.skips(past.exchange.message),
        }
        return next((reason for reason, applies in reasons.items() if applies), "")

    def _mark_recorded(self, recorded: Sequence[Turn]) -> None:
        """Pairs each recorded turn with one past turn, the closest match first.

        A live turn has another id and time than its stored copy, and a message may be repeated.
        """
        first_ids = {id: c.turn.session for c in self._candidates for id in c.session_ids}

        def message_in_chat(turn: Turn) -> tuple[str, str]:
            return first_ids.get(turn.session, turn.session), fingerprint(turn.message)

        keys: list[Callable[[Turn], Hashable]] = [
            lambda turn: (turn.id, turn.timestamp),
            lambda turn: (*message_in_chat(turn), fingerprint(turn.reply)),
            message_in_chat,
            # Hermes may have pruned the chat's first session since.
            lambda turn: (turn.sender, fingerprint(turn.message), fingerprint(turn.reply)),
        ]
        for key in keys:
            alike: dict[Hashable, list[Candidate]] = {}
            for each in sorted(self._candidates, key=lambda each: each.turn.timestamp):
                if recorded and each.reason != "recorded":
                    alike.setdefault(key(each.turn), []).append(each)
            is_loose = key is keys[-1]
            recorded = [t for t in recorded if not _pair(t, alike.get(key(t), []), is_loose)]


def _pair(turn: Turn, alike: list[Candidate], must_be_near: bool) -> bool:
    """Marks, and takes from the list, the last turn that began before this one was recorded."""
    if not alike:
        return False
    at = max(bisect_right(alike, turn.timestamp, key=lambda each: each.turn.timestamp) - 1, 0)
    if must_be_near and not 0 <= turn.timestamp - alike[at].turn.timestamp <= 3600:
        return False
    alike.pop(at).reason = "recorded"
    return True


def _why_not_recorded(speaker: Speaker, profile: Profile) -> str:
    if speaker.kind == "helper" or speaker.is_archivist:
        return "helper"
    return "shared_chat" if speaker.is_shared and not profile.settings.shared_chats else "no_sender"
