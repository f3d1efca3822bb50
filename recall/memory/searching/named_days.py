"""Finds the days that a question names, such as "6 November", "yesterday" or "three days ago"."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ...search.query.intent import ANY_YEAR, Role, detect_intent
from ...text.periods import Period, periods

_UNIT = "(?:day|week|fortnight|month)s?"
# Days that a search of files has no use for. Its own parser reads the rest.
_RELATIVE = re.compile(
    r"\b(?:(?P<two_back>(?:the )?day before yesterday|vorgestern|avant-hier|anteayer)"
    r"|(?P<one_back>last night|gestern|ayer)"
    r"|(?P<none_back>today|tonight|this (?:morning|afternoon|evening)|heute|aujourd.hui|hoy)"
    r"|(?:last|on) (?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?!,? (?:the )?\d)"
    rf"|\w+ (?P<unit>{_UNIT}) ago|(?:last|past) \w+ {_UNIT}|past {_UNIT})\b",
    re.IGNORECASE,
)
_DAYS_BACK = {"none_back": 0, "one_back": 1, "two_back": 2}
# "Two weeks ago" is not meant to the day.
_LEEWAY = {"day": 0, "week": 3, "fortnight": 3, "month": 15}


class NamedDays(NamedTuple):
    """The days that a text names, and what else it says."""

    periods: tuple[str, ...] = ()  # as 2026-03-14, 2026-03 or 2026, or with ANY_YEAR for the year
    rest: str = ""  # the text without its dates

    def among(self, days: Iterable[str]) -> set[str]:
        """Those of the days that are named. A date without a year is in the last that has it."""
        days = list(days)

        def with_year(period: str) -> str:
            if not period.startswith(ANY_YEAR):
                return period
            years = (day[:4] for day in days if day[4:].startswith(period[4:]))
            return max(years, default=ANY_YEAR) + period[4:]

        starts = tuple(map(with_year, self.periods))
        return {day for day in days if day.startswith(starts)}


def named_days(text: str, current_day: str) -> NamedDays:
    today = datetime.date.fromisoformat(current_day)
    named: list[str] = []

    def take(found: re.Match[str]) -> str:
        with suppress(OverflowError):  # outside the calendar
            if period := _relative(found, today):
                length = min((period.last - period.first).days, 366)
                named.extend(str(period.last - datetime.timedelta(n)) for n in range(length + 1))
                return " "
        return found[0]

    text = _RELATIVE.sub(take, text)
    intent, spans = detect_intent(text, today)
    if intent.periods:
        for start, end, role in spans:
            if role in (Role.DATE, Role.INTENT_ONLY):
                text = text[:start] + "\0" * (end - start) + text[end:]
        # The number of a day stands beside its month's span.
        text = re.sub(
            r"(?:\b\d\d?(?:st|nd|rd|th|\.)? (?:of )?)?\0+(?: \d\d?(?:st|nd|rd|th)?\b)?", " ", text
        )
    return NamedDays((*named, *intent.periods), text)


def _relative(found: re.Match[str], today: datetime.date) -> Period | None:
    if found.lastgroup in _DAYS_BACK:
        day = today - datetime.timedelta(_DAYS_BACK[found.lastgroup])
        return Period(day, day)
    words = f"last {found['weekday']}" if found["weekday"] else found[0]
    leeway = datetime.timedelta(_LEEWAY.get((found["unit"] or "").lower().rstrip("s"), 0))
    return next((Period(p.first - leeway, p.last + leeway) for p in periods(words, today)), None)
