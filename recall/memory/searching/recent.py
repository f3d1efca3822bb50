"""Lists the most recent claims, notes and turns, by when they were said."""

import datetime
from collections.abc import Callable, Iterator
from functools import cache

from ...profile import Profile
from ..entries import is_struck
from ..turns.journal import Journal
from ..turns.turn import day_of_id
from .remembered import MemoryReader, Remembered, day_of_file

_DAYS_FOR_OWN_PROJECT = 31  # of those that have turns, beyond which it is not looked for


class Recent:
    """The memories that a reader has, and that `keeps` accepts."""

    def __init__(
        self, profile: Profile, reader: MemoryReader, keeps: Callable[[Remembered], bool]
    ) -> None:
        self._project, self._reader, self._keeps = profile.settings.project, reader, keeps
        journal = Journal(profile)
        self._times = cache(lambda day: {turn.id: turn.time for turn in journal.turns(day)})

    def newest(self, limit: int) -> list[Remembered]:
        """`limit` of them, the newest first, and then one more if there is one.

        The profile's own project comes first within a day, and may have half of the places.
        """
        items = [*self._on_pages(), *self._turns(limit)]
        own = self._first(list(filter(self._is_own, items)), (limit + 1) // 2)
        chosen = list(dict.fromkeys([*own, *self._first(items, limit + 1)]))
        return self._first(chosen[:limit], limit) + chosen[limit : limit + 1]

    def moment(self, item: Remembered) -> float:
        """When it was said. A note has only its day, and the time at which its page was saved."""
        if item.turn:
            times = [item.turn.time]
        else:
            cited = (turn for _, turn in item.claim.citations) if item.claim else ()
            on_the_day = (turn for turn in cited if day_of_id(turn) == item.date)
            times = list(filter(None, map(self._times(item.date).get, on_the_day)))
        if times:
            return max(datetime.datetime.fromisoformat(time).timestamp() for time in times)
        day_end = datetime.datetime.fromisoformat(f"{item.date} 23:59").timestamp()
        return min(item.file.mtime_ns / 1e9, day_end)

    def _first(self, items: list[Remembered], count: int) -> list[Remembered]:
        def order(item: Remembered) -> tuple[str, bool, float, bool, int]:
            return item.date, self._is_own(item), self.moment(item), not item.turn, item.passage

        # Only the days that can be among the first need their journals read.
        oldest = min(sorted((item.date for item in items), reverse=True)[:count], default="")
        return sorted((i for i in items if i.date >= oldest), key=order, reverse=True)[:count]

    def _on_pages(self) -> Iterator[Remembered]:
        """A claim that stands on two pages comes once."""
        items = (item for page in self._reader.pages.values() for item in self._reader.all_in(page))
        for item in {item.id: item for item in filter(self._keeps, items)}.values():
            if _is_a_day(item.date) and not is_struck(item.text):
                yield item

    def _turns(self, limit: int) -> list[Remembered]:
        """Those of the last days, until there are enough."""
        turns: list[Remembered] = []
        files = sorted(self._reader.transcripts.values(), key=day_of_file, reverse=True)
        for number, file in enumerate(files):
            wants_own = self._project and 2 * sum(map(self._is_own, turns)) < limit
            has_enough = len(turns) > limit and day_of_file(file) < turns[-1].date
            if has_enough and not (wants_own and number < _DAYS_FOR_OWN_PROJECT):
                break
            turns += filter(self._keeps, self._reader.all_in(file))
        return turns

    def _is_own(self, item: Remembered) -> bool:
        return bool(self._project) and item.project == self._project


def _is_a_day(text: str) -> bool:
    """A bullet that the person typed may have no date, or one that no clock has."""
    try:
        return 1970 < datetime.date.fromisoformat(text).year < 3000
    except ValueError:
        return False
