"""Finds the dates in a text, and gives each in ISO form at its own precision, such as "2026-03"."""

import datetime
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .digits import ascii_digits
from .normalisation import fold

_MONTH_NAMES = (
    "january jan januar janner janvier janv enero ene gennaio janeiro januari stycznia styczen"
    " январь января январе يناير",
    "february feb februar fevrier fevr febrero febbraio fevereiro februari lutego luty"
    " февраль февраля феврале فبراير",
    "march mar marz maerz mrz mars marzo marco maart marts marca marzec март марта марте مارس",
    "april apr avril avr abril abr aprile kwietnia kwiecien апрель апреля апреле ابريل",
    "may mai mayo maggio maio mei maj maja маи мая мае مايو",
    "june jun juni juin junio giugno junho czerwca czerwiec июнь июня июне يونيو",
    "july jul juli juillet juil julio luglio julho lipca lipiec июль июля июле يوليو",
    "august aug aout agosto augustus augusti sierpnia sierpien август августа августе اغسطس",
    "september sep sept septembre septiembre settembre setembro wrzesnia wrzesien"
    " сентябрь сентября сентябре سبتمبر",
    "october oct oktober okt octobre octubre ottobre outubro pazdziernika pazdziernik"
    " октябрь октября октябре اكتوبر",
    "november nov novembre noviembre novembro listopada listopad ноябрь ноября ноябре نوفمبر",
    "december dec dezember dez decembre diciembre dic dicembre dezembro desember grudnia grudzien"
    " декабрь декабря декабре ديسمبر",
)

MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# Month names that, with no year or day beside them, are more often people, places or other words.
AMBIGUOUS_MONTHS = frozenset(
    """
    jan mar mars marco marca may mai mayo mei maj maja julio juli augustus ene dic dez مارس
    """.split()
)


# Increase this when the rules change, so that the dates of indexed files are computed again.
DATE_RULES_VERSION = 3

_YEAR = r"(?P<year>(?:19|20)[0-9]{2})"
_MONTH_NAME = r"(?<![^\W\d_])(?P<name>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th|er|º|\.|»)?"
_MONTH = r"(?P<month>[01]?[0-9])"
_SEPARATOR = r"(?:,? +(?:(?:day )?of |de |del )?|[-_./]|)"
_SHORT_YEAR = r"(?P<short>[0-9]{2})"
_NOT_A_COUNTER = r"(?<!img.|dsc.|scan)(?<!img|dsc)(?<!\bpo.|\bno.)"  # IMG_2019 is a counter
_TO_ASCII = str.maketrans("\xa0\u202f\u2010\u2011\u2013／", "  ---/")
# The most precise patterns come first. A match that overlaps an earlier one is discarded.
_PATTERNS = [
    re.compile(rf"(?<![0-9])(?<![0-9][.,]){pattern}(?![0-9]|[.,][0-9])", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<mark>[-/._ ]|\. ){_MONTH}(?P=mark)(?P<day>[0-3]?[0-9])",
        rf"{_YEAR} ?[年년] ?{_MONTH} ?[月월](?: ?(?P<day>[0-3]?[0-9]) ?[日일])?",
        rf"(?P<a>[0-3]?[0-9])(?P<mark>[-/._]|\. | / )(?P<b>[0-3]?[0-9])(?P=mark){_YEAR}",
        rf"{_DAY}{_SEPARATOR}{_MONTH_NAME}{_SEPARATOR}{_YEAR}",
        rf"{_MONTH_NAME}{_SEPARATOR}{_DAY}(?:,? +|[-_,]){_YEAR}",
        rf"{_DAY}[-/ ]?{_MONTH_NAME}[-/ ]?'?{_SHORT_YEAR}(?!:)",
        rf"(?<!/)(?P<a>[0-3]?[0-9])(?P<mark>/)(?P<b>[0-3]?[0-9])/{_SHORT_YEAR}",
        rf"{_MONTH_NAME}{_SEPARATOR}{_YEAR}",
        rf"{_YEAR}[-_./](?P<month>[01][0-9])(?![-/][0-9])",
        rf"(?<![0-9][-/]){_MONTH}[-_./]{_YEAR}",
    )
]
_DAY_PATTERNS = 7  # the rest give only a month
# Used only in file names, in queries and after a label. Elsewhere these are mostly other numbers.
_BRIEF_PATTERNS = [
    re.compile(rf"(?<![0-9]){pattern}(?![0-9])", re.IGNORECASE)
    for pattern in (
        rf"(?<![-.v])(?P<a>[0-3]?[0-9])(?P<mark>[-.])(?P<b>[0-3]?[0-9])(?P=mark){_SHORT_YEAR}",
        rf"{_YEAR}(?P<month>[01][0-9])(?P<day>[0-3][0-9])(?:[0-9]{{6}})?",
        rf"(?P<a>[0-3][0-9])(?P<mark>)(?P<b>[0-3][0-9]){_YEAR}",
        rf"{_NOT_A_COUNTER}{_YEAR}(?P<month>[01][0-9])",
        rf"{_YEAR}[-_ ]?{_MONTH_NAME}",
        rf"{_YEAR} (?P<month>[01][0-9])",
        rf"{_MONTH_NAME}(?:[-_']| '|)(?P<short>2[0-9])(?![a-z])",
        rf"{_NOT_A_COUNTER}{_YEAR}",
    )
]
# As tills print a day. Elsewhere these are also sort codes, versions and part numbers.
_TILL_PATTERNS = [
    re.compile(rf"(?<![0-9])(?<![0-9][-./]){pattern}(?![0-9]|[-./][0-9])", re.IGNORECASE)
    for pattern in (
        rf"(?P<a>[0-3]?[0-9])(?P<mark>[-.])(?P<b>[0-3]?[0-9])(?P=mark){_SHORT_YEAR}",
        rf"{_MONTH_NAME}[-/ ]?{_DAY}(?: ?'|, ?|[-/]){_SHORT_YEAR}(?!:)",
        rf"{_YEAR}(?P<month>[01][0-9])(?P<day>[0-3][0-9])(?= [0-2][0-9]:)",
    )
]
# The point at which a date and a time run together: 25/06/1814:32, 14:3225/06/18.
_BEFORE_A_JOIN = re.compile(
    r"(?:\d[-/.]\d\d?[-/.]|\d[- ]?[A-Za-z]{3}[- ]?)(?:20\d\d|\d\d)(?=[0-2]?\d:[0-5]\d)"
    r"|\d[-/.]\d\d?[-/.](?:20)?\d\d[-,./](?=[0-2]?\d:[0-5]\d)"
    r"|\d:[0-5]\d[-,]?(?=\d\d(?:[-/.]\d\d[-/.]|[A-Za-z]{3})\d\d)"
)
# A number that is part of a longer token is no month or day: 10K, 10-K, 12mg, Q1, W-2.
_TOKEN_BEFORE = re.compile(r"(?:[A-Za-z]|(?<![A-Za-z])[A-Z]-)\Z")
_TOKEN_AFTER = re.compile(r"[A-Za-z%]|-[A-Z](?![A-Za-z])")
# A full date may touch a word, a time or a version, so only a code of one or two letters beside it
# rules it out.
_CODE_BEFORE = re.compile(r"(?<![A-Za-z])[A-Z]{1,2}\Z")
_CODE_AFTER = re.compile(r"(?![Tv][0-9]|Z)[A-Za-z]{1,2}(?![A-Za-z])")
_LETTERS = re.compile(r"[^\W\d_]{3,12}")
_NUMBER = re.compile("[0-9][0-9]*")
# Fast tests that rule out most texts before the patterns above are tried.
_MAY_HAVE_A_DATE = re.compile(r"[0-9](?:(?<=1)9|(?<=2)0|[-/. ]\w{1,3}[-/. ]'?|[^\W\d]{3})[0-9]{2}")
_MAY_BE_A_TILLS = re.compile(r"[0-9](?:[-.][0-9]{1,2}[-.]|(?: ?'|, ?|[-/])|[0-9]{7} )[0-9]{2}")
_MAY_BE_BRIEF = re.compile(r"(?:19|20)[0-9]{2}|[0-9][-.][0-9]|(?<![0-9])2[0-9](?![0-9])")

# Which part of a date in numbers comes first. Empty if that is not known.
Order = Literal["", "day", "month"]


class Date(NamedTuple):
    """A date found in a text: where it stands, and what it can mean."""

    start: int
    end: int
    # ISO dates. 03/04/2026 has two: with the day first, and then with the month first.
    interpretations: tuple[str, ...]
    # Which part comes first, if the numbers prove it: "day" for 25/03/2026, "month" for 03/25/2026.
    leading_part: Order = ""
    year_first: str = ""  # what 25-06-18 means where the year comes first


def dates(text: str, *, brief: bool = False, till: bool = False) -> list[Date]:
    """The dates in the text, in order.

    `brief` also accepts short spellings, such as 20260314, Mar26 and a bare year. `till` accepts
    those of receipts, such as 25-06-18 and Jun25'18.
    """
    if not text.isascii():
        # Arabic puts a right-to-left mark before each slash, and like dots has the day first.
        text = ascii_digits(text).translate(_TO_ASCII).replace("\u200f/", ". ")
    patterns = _PATTERNS if _MAY_HAVE_A_DATE.search(text) else []
    if till and _MAY_BE_A_TILLS.search(text):
        patterns = _PATTERNS[:_DAY_PATTERNS] + _TILL_PATTERNS + _PATTERNS[_DAY_PATTERNS:]
    if brief and _MAY_BE_BRIEF.search(text):
        patterns = patterns + _BRIEF_PATTERNS
    if not patterns:
        return []
    # A date begins with a number or a month's name. Trying only those offsets is much faster than a
    # search with each pattern.
    months = [word.start() for word in _LETTERS.finditer(text) if fold(word[0]) in MONTHS]
    starts = sorted(months + [number.start() for number in _NUMBER.finditer(text)])
    found: list[Date] = []
    for pattern in patterns:
        if "name" in pattern.groupindex and not months:
            continue
        for date in _matches(pattern, text, starts):
            if not any(date.start < other.end and other.start < date.end for other in found):
                found.append(date)
    return sorted(found)


def with_times_apart(text: str) -> str:
    """The text with a space between each date and a time that touches it."""
    if ":" not in text:
        return text
    return _BEFORE_A_JOIN.sub(lambda found: found[0].rstrip("-,./") + " ", text)


def _matches(pattern: re.Pattern[str], text: str, starts: list[int]) -> Iterator[Date]:
    """The valid dates that one pattern matches at these offsets, without overlaps."""
    previous_end = 0
    for start in starts:
        match = start >= previous_end and pattern.match(text, start)
        if match and (date := _parse(match)).interpretations and not _splits_a_token(match):
            previous_end = date.end
            yield date


def _splits_a_token(match: re.Match[str]) -> bool:
    """Whether the month or day at either end of the match is really part of a longer token."""
    parts, text, (start, end) = match.groupdict(), match.string, match.span()
    if match[0].isdigit() and len(match[0]) >= len("20260314"):
        return False
    spans = [match.span(name) for name in ("day", "month", "a", "short") if parts.get(name)]
    is_full_date = bool(parts.get("day") or parts.get("a"))
    before = _CODE_BEFORE if is_full_date and "name" not in parts else _TOKEN_BEFORE
    after = _CODE_AFTER if is_full_date else _TOKEN_AFTER
    return any(
        (first == start and before.search(text, max(start - 2, 0), start))
        or (last == end and after.match(text, end))
        for first, last in spans
    )


def _parse(match: re.Match[str]) -> Date:
    """The date that a match spells. It has no interpretations if there is no such date."""
    parts = match.groupdict()
    year = int(parts.get("year") or 2000 + int(parts["short"]))
    if year >= 2070:  # two-digit years run from 1970 to 2069
        year -= 100
    if "a" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        day_first, month_first = _iso(year, b, a), _iso(year, a, b)
        if day_first and "." in parts["mark"]:
            month_first = ""  # where dots are used, the day comes first
        order: Order = "" if day_first and month_first else "day" if day_first else "month"
        is_short = parts.get("short") and len(parts["a"]) == 2
        year_first = _iso(2000 + a, b, int(parts["short"])) if is_short else ""
        interpretations = tuple(dict.fromkeys(filter(None, [day_first, month_first])))
        return Date(*match.span(), interpretations, order, year_first)
    if "name" not in parts and "month" not in parts:
        return Date(*match.span(), (str(year),))
    month = MONTHS.get(fold(parts["name"]), 0) if "name" in parts else int(parts["month"])
    iso = _iso(year, month, int(parts["day"])) if parts.get("day") else _iso(year, month, 1)[:7]
    return Date(*match.span(), (iso,) if iso else ())


def _iso(year: int, month: int, day: int) -> str:
    """The date in ISO form, or empty if there is no such date."""
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return ""
