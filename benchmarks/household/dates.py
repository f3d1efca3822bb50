"""Calendar arithmetic, and month names that do not depend on the locale."""

from collections.abc import Iterable
from datetime import date

_MONTHS = (
    "January February March April May June July August September October November December"
).split()


def month_name(day: date) -> str:
    return _MONTHS[day.month - 1]


def spelled(day: date) -> str:
    return f"{day.day} {month_name(day)} {day.year}"


def months_before(today: date, count: int) -> date:
    """The first day of the month that is `count` months before today's."""
    year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
    return date(year, month + 1, 1)


def issue_days(today: date, day: int, months: Iterable[int] = range(1, 13)) -> list[date]:
    """That day of those months, oldest first, from three calendar years ago up to today."""
    days = (date(year, month, day) for month in months for year in _years(today))
    return sorted(issued for issued in days if issued <= today)


def _years(today: date) -> range:
    return range(today.year - 3, today.year + 1)
