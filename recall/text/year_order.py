"""Decides whether the year comes first or last in a date such as 25-06-18."""

import datetime
from collections.abc import Iterable
from typing import Literal, NamedTuple

# A receipt is mostly saved within this many days.
_FRESH_DAYS = 31
_MIN_DAYS_SEEN = 3
# The years of a folder's papers seldom skip this many, or span more than this many.
_SKIPPED_YEARS, _MAX_YEARS = 3, 15

YearPlace = Literal["", "first", "last"]


class OpenYear(NamedTuple):
    """The two ISO dates that 25-06-18 can mean."""

    first: str
    last: str
    has_hyphens: bool  # with slashes or dots, the year seldom comes first

    def is_in_doubt(self, saved: str) -> bool:
        """Whether, with no other evidence, the year may be first in a file saved on that day."""
        return self.first <= saved and (self.has_hyphens or self.first[:4] > self.last[:4])

    def is_first_by_time(self, saved: str) -> bool:
        """Whether only the reading with the year first fits the day on which the file was saved."""
        day, first, last = map(datetime.date.fromisoformat, (saved, self.first, self.last))
        if last > day:
            return self.has_hyphens
        return (day - first).days <= _FRESH_DAYS and (day - last).days > 365


class FolderYears:
    """What the dates of one folder show of the year's place."""

    def __init__(self, open_years: Iterable[OpenYear], known_years: set[str]) -> None:
        self._known = known_years
        distinct = set(open_years)
        self._by_spread = {
            hyphens: _steady_part([each for each in distinct if each.has_hyphens == hyphens])
            for hyphens in (False, True)
        }

    def place_in(self, date: OpenYear) -> YearPlace:
        if place := self._by_spread[date.has_hyphens]:
            return place
        fits_first, fits_last = date.first[:4] in self._known, date.last[:4] in self._known
        if fits_first == fits_last:
            return ""
        return "last" if fits_last else "first" if date.has_hyphens else ""


def _steady_part(dates: list[OpenYear]) -> YearPlace:
    """The year is the part that stays much the same while the other ranges widely."""
    firsts, lasts = {int(d.first[:4]) for d in dates}, {int(d.last[:4]) for d in dates}
    return "first" if _are_days(lasts, firsts) else "last" if _are_days(firsts, lasts) else ""


def _are_days(parts: set[int], others: set[int]) -> bool:
    """A bill that comes on the 25th for years has one day, and years that follow each other."""
    if len(parts) < max(_MIN_DAYS_SEEN, 2 * len(others)):
        return False
    span = max(parts) - min(parts) + 1
    return span > _MAX_YEARS or span - len(parts) >= _SKIPPED_YEARS
