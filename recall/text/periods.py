"""Reads a period as a person names it, such as "last year" or "Q2 2025", for a filter."""

import calendar
import datetime
import re
from typing import NamedTuple

from .dates import MONTHS, dates
from .digits import ascii_digits
from .normalisation import fold

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_COUNTS = {"a": 1} | {word: number for number, word in enumerate(_NUMBERS, 1)}
_STEPS = {"this": 0, "current": 0, "last": -1, "previous": -1, "next": 1}
_DAYS_FROM_TODAY = {"today": 0, "now": 0, "yesterday": -1, "tomorrow": 1}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()

_UNIT = rf"(?P<unit>{'|'.join(_DAYS_IN | _MONTHS_IN)})s?"
_COUNT = rf"(?P<count>[0-9]{{1,5}}|{'|'.join(_COUNTS)})"
_STEP = rf"(?P<step>{'|'.join(_STEPS)})"
_PART = r"(?P<part>q[1-4]|h[12]|[^\W\d]+)"
_YEAR = rf"(?:(?P<year>[0-9]{{4}})|{_STEP} year)"


class Period(NamedTuple):
    """A run of days. Both ends belong to it."""

    first: datetime.date
    last: datetime.date


def periods(text: str, today: datetime.date) -> list[Period]:
    """Each period that the text can mean: none if it is unknown, and two for 03/10/2025."""
    text = ascii_digits(text)
    words = " ".join(fold(text).split()).removeprefix("the ")
    try:
        named = _counted_from(today, words) or _part_of_a_year(today, words)
        return [named] if named else _written(text.strip())
    except (ValueError, OverflowError):  # outside the calendar
        return []


def _counted_from(today: datetime.date, words: str) -> Period | None:
    if words in _DAYS_FROM_TODAY:
        day = _moved(today, _DAYS_FROM_TODAY[words], "day")
        return Period(day, day)
    if found := re.fullmatch(rf"{_STEP} (?P<unit>week|month|quarter|year)", words):
        return _around(_moved(today, _STEPS[found["step"]], found["unit"]), found["unit"])
    if found := re.fullmatch(rf"{_COUNT} {_UNIT} ago", words):
        day = _moved(today, -_count(found["count"]), found["unit"])
        return Period(day, day)
    if found := re.fullmatch(rf"(?:last|past) (?:{_COUNT} )?{_UNIT}", words):
        return Period(_moved(today, -_count(found["count"] or "a"), found["unit"]), today)
    step, _, name = words.partition(" ")
    if step == "last" and name in _WEEKDAYS:
        day = _moved(today, -((today.weekday() - _WEEKDAYS.index(name)) % 7 or 7), "day")
        return Period(day, day)
    if step == "last" and name in MONTHS:
        return _months(today.year - (MONTHS[name] >= today.month), MONTHS[name], 1)
    if step == "this" and name in MONTHS:
        return _months(today.year, MONTHS[name], 1)
    return None


def _part_of_a_year(today: datetime.date, words: str) -> Period | None:
    """A quarter, a half or a named month, with its year before or after it."""
    between = r"(?:,? |[-/]| of |)"
    found = re.fullmatch(_PART + between + _YEAR, words) or re.fullmatch(
        _YEAR + between + _PART, words
    )
    if not found:
        return None
    year, part = int(found["year"] or today.year + _STEPS[found["step"]]), found["part"]
    if part[-1].isdigit():
        length = 3 if part[0] == "q" else 6
        return _months(year, (int(part[1]) - 1) * length + 1, length)
    return _months(year, MONTHS[part], 1) if part in MONTHS else None


def _written(text: str) -> list[Period]:
    """A day, month or year as a document writes it. The year must be in full."""
    if re.fullmatch("[0-9]{4}", text):
        return [_months(int(text), 1, 12)]
    found = dates(text)
    if not found or (found[0].start, found[0].end) != (0, len(text)):
        return []
    return [_of_iso(iso) for iso in found[0].interpretations if iso[:4] in text]


def _of_iso(iso: str) -> Period:
    day = datetime.date.fromisoformat(f"{iso}-01"[:10])
    return _around(day, "month") if len(iso) == len("2026-03") else Period(day, day)


def _count(word: str) -> int:
    return _COUNTS.get(word) or int(word)


def _moved(day: datetime.date, count: int, unit: str) -> datetime.date:
    """The day so many units later. A month too short for it gives its last day."""
    if unit in _DAYS_IN:
        return day + datetime.timedelta(count * _DAYS_IN[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS_IN[unit], 12)
    last = _months(year, month + 1, 1).last
    return last.replace(day=min(day.day, last.day))


def _around(day: datetime.date, unit: str) -> Period:
    """The week (from Monday), month, quarter or year that a day is in."""
    if unit == "week":
        monday = _moved(day, -day.weekday(), "day")
        return Period(monday, _moved(monday, 6, "day"))
    length = _MONTHS_IN[unit]
    return _months(day.year, day.month - (day.month - 1) % length, length)


def _months(year: int, first: int, length: int) -> Period:
    start, last = datetime.date(year, first, 1), first + length - 1
    return Period(start, datetime.date(year, last, calendar.monthrange(year, last)[1]))
