"""Gives a date in numbers one term, whatever its order and marks. Dates in words need none."""

import datetime
import re

from .dates import Order

# Prefixes of special terms, before a date such as 20260819. No text gives one.
DAY = "..d"
LIKELY_DAY = "..l"  # 19-08-26, which may be a sort code, or have its year first
# 03/10/2025, read with its day first. It ends in "d" or "m" if its document shows which is first.
EITHER = "..e"

NUMERIC_DATE = re.compile(
    r"(?<![0-9A-Za-z])(?<![0-9][./])(?:(?<![0-9]-)|(?<=[./][0-9]{4}-))(?:"
    r"(?P<year>(?:19|20)[0-9]{2})(?P<between>[-./_]|\. )(?P<month>[01]?[0-9])(?P=between)"
    r"(?P<day>[0-3]?[0-9])"
    r"|(?P<a>[0-3]?[0-9])(?P<mark>[-./_]|\. | / )(?P<b>[0-3]?[0-9])(?P=mark)"
    r"(?P<last>(?:19|20)?[0-9]{2})"
    r")(?![0-9]|[./][0-9]|-[0-9]{1,3}(?![0-9./:]))"
)
_EITHER_TERM = re.compile(rf"{re.escape(EITHER)}[0-9]{{8}}")


def term_of(match: re.Match[str]) -> str:
    """The term for a match of `NUMERIC_DATE`, or nothing if there is no such day."""
    if match["year"]:
        day = _day(int(match["year"]), int(match["month"]), int(match["day"]))
        return day and DAY + day
    a, b, year, mark = int(match["a"]), int(match["b"]), int(match["last"]), match["mark"]
    is_short = year < 100
    if is_short:
        year += 2000 if year < 70 else 1900
    day_first, month_first = _day(year, b, a), _day(year, a, b)
    if not (day := day_first or month_first):
        return ""
    if is_short and mark != "/" and not (mark == "." and len(match[0]) == len("19.08.26")):
        return LIKELY_DAY + day
    # Where dots are used, the day comes first.
    return (EITHER if day_first and month_first and a != b and "." not in mark else DAY) + day


def settled(terms: str, order: Order) -> str:
    """The terms, with the order put after each date that has two readings."""
    return _EITHER_TERM.sub(rf"\g<0>{order[:1]}", terms)


def _day(year: int, month: int, day: int) -> str:
    try:
        return datetime.date(year, month, day).isoformat().replace("-", "")
    except ValueError:
        return ""
