"""Keeps a dream of imported turns from overturning what was said after them."""

import datetime
from collections.abc import Mapping, Sequence, Set

from ...profile import Profile
from ...support.wording import shortened
from ...wiki.bullets import note_in
from ..claims import Claim, claim_in, claims_in
from ..state import entries
from ..turns.turn import Turn, day_of_id
from .validation import InvalidProposal, lines_of


class NewerFacts:
    """The claims and notes that are newer than the oldest turn of a batch."""

    def __init__(self, profile: Profile, batch: Sequence[Turn]) -> None:
        self._times = {entry.id: entry.time for entry in entries(profile)}
        self._oldest = min((turn.id for turn in batch), key=self._time_of)

    def check(self, existing: Mapping[str, str], proposed: Mapping[str, str]) -> None:
        """Raises `InvalidProposal` if one is dropped, reworded, or replaced by an older turn."""
        after = "\n".join({**existing, **proposed}.values())
        lines, claims = set(lines_of(after)), claims_in(after)
        for line in lines_of("\n".join(existing.get(path, "") for path in proposed)):
            if line not in lines and self._is_overturned(line, claims):
                raise InvalidProposal(
                    f"“{shortened(line, 80)}” is newer than these turns, so its words must stay, "
                    "and only a still later turn can replace it."
                )

    def _is_overturned(self, line: str, claims: list[Claim]) -> bool:
        if (old := claim_in(line)) and old.is_current:
            fact, said = old.fact, self._latest({turn for _, turn in old.citations})
        elif note := note_in(line):
            fact, said = note.text, self._end_of(note.day)
        else:
            return False
        return said > self._time_of(self._oldest) and not any(
            new.fact == fact
            and (self._time_of(new.replaced_by[1]) >= said if new.replaced_by else new.is_current)
            for new in claims
        )

    def _latest(self, turns: Set[str]) -> float:
        return max(map(self._time_of, turns), default=0)

    def _time_of(self, turn: str) -> float:
        if time := self._times.get(turn):
            return datetime.datetime.fromisoformat(time).timestamp()
        return self._end_of(day_of_id(turn))  # it has expired

    @staticmethod
    def _end_of(day: str) -> float:
        try:
            return datetime.datetime.fromisoformat(f"{day}T23:59:59").timestamp()
        except (ValueError, OSError):  # a date that the person typed
            return 0
