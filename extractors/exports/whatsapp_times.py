"""Reads the date and time before a WhatsApp message, which follow the phone's region."""

import datetime
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# The words of twelve-hour clocks, by the first of the twelve hours that they can stand for.
_PERIODS = {
    0: """am,a m,vorm,morgens,fm,f m,ap,dop,de,öö,pg,sa,πμ,π μ,ص,дп,上午,凌晨,清晨,早上
        ,半夜,午前,오전,לפנה״צ,पू,पूर्वाह्न,सुबह,in the morning,de la mañana,de la madrugada
        ,da manhã,da madrugada,du matin,pagi,утра,vm,p d,r n""",
    8: "mittags,noon,del mediodía,meio-dia,中午,siang,दोपहर,дня",
    12: """pm,p m,nachm,abends,em,e m,ip,odp,du,ös,ptg,ch,μμ,μ μ,م,пп,下午,傍晚,午後,오후,אחה״צ,अ
        ,अपराह्न,शाम,in the afternoon,in the evening,de la tarde,da tarde,du soir,sore,вечера
        ,nm,m d,i n,pop""",
    18: "nachts,at night,midnight,de la noche,da noite,meia-noite,晚上,malam,रात,ночи",
}
_FIRST_HOUR = {word.strip(): hour for hour, words in _PERIODS.items() for word in words.split(",")}
_FILLERS = ("", "klo", "kl", "à", "às", "a las", "at", "om", "uhr", "h", "ч", "น", "hs", "pukul")
_STAMP = re.compile(
    r"""(\d{1,4})(?P<mark>[./-])\ ?(\d{1,2})(?P=mark)\ ?(\d{1,4})(?:\.|\ ?[гр]\.|\ BE)?[,،]?\ +
    (?P<before>\D{0,16}?)\ ?(?P<hour>\d{1,2})(?:[:.]|\ h\ )(?P<minute>\d\d)
    (?P<second>[:.]\d\d|\ min\ \d\d\ s)?\ ?(?P<after>\D{0,18})""",
    re.VERBOSE,
)
_TIME_FIRST = re.compile(r"^(\d\d?:\d\d[^,/]{0,12}?),? (\d{1,4}[./-]\d\d?[./-]\d{1,4})$")
_YEARS = range(2009, 2050)  # WhatsApp began in 2009
_BUDDHIST_ERA = 543

# The positions of the year, the month and the day.
_Order = tuple[int, int, int]
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = (2, 1, 0), (2, 0, 1), (0, 1, 2)


class Stamp(NamedTuple):
    """A time, and the three numbers of a date whose order is not known yet."""

    numbers: tuple[str, str, str]
    style: tuple[str, bool, bool]  # the mark between them; whether it has a comma, and seconds
    time: datetime.time


# A message's day, unless it has no valid one, and any other that it may be.
Days = tuple[datetime.date | None, datetime.date | None]


def stamp_of(text: str) -> Stamp | None:
    if not (found := _STAMP.fullmatch(_TIME_FIRST.sub(r"\2 \1", " ".join(text.split())))):
        return None
    hour, minute = int(found["hour"]), int(found["minute"])
    for words in found.group("before", "after"):
        period = " ".join(words.replace(".", " ").lower().split())
        if (first := _FIRST_HOUR.get(period)) is not None:
            hour = ((hour - first) % 12 + first) % 24 if hour <= 12 else hour
        elif period not in _FILLERS:
            return None
    if hour > 24 or minute > 59:
        return None
    time = datetime.time(hour % 24, minute)
    style = found["mark"], "," in text, bool(found["second"])
    return Stamp((found[1], found[3], found[4]), style, time)


def days_of(stamps: Sequence[Stamp]) -> list[Days]:
    """Takes the order in which the dates are valid and run forwards, over the shortest time."""
    distinct = list(dict.fromkeys(stamp.numbers for stamp in stamps))
    (first, _, last), mark = distinct[0], stamps[0].style[0]
    orders = [_DAY_FIRST, _YEAR_FIRST]
    if mark == "/":
        # An American phone writes 3/4/25. Most others write 04/03/25 or 4/3/2025.
        is_padded = any(number.startswith("0") for each in distinct for number in each[:2])
        orders.insert(len(last) > 2 or is_padded, _MONTH_FIRST)
    elif mark == "-" and len(first) <= 2:
        orders.insert(1, _MONTH_FIRST)
    days = {order: {each: _day(each, order) for each in distinct} for order in orders}
    faults = {order: _faults(list(days[order].values())) for order in orders}
    best = min(orders, key=faults.__getitem__)
    rival = {_DAY_FIRST: _MONTH_FIRST, _MONTH_FIRST: _DAY_FIRST}.get(best)
    # Few phones put a short year first, so a shorter chat is too little to show that this one does.
    if best == _YEAR_FIRST and faults[_DAY_FIRST][:2] == faults[best][:2]:
        best, rival = _DAY_FIRST, _YEAR_FIRST
    others = days[rival] if rival in days and faults[rival][:2] == faults[best][:2] else {}
    pairs = ((days[best][stamp.numbers], others.get(stamp.numbers)) for stamp in stamps)
    return [(day, other if other != day else None) for day, other in pairs]


def _day(numbers: tuple[str, str, str], order: _Order) -> datetime.date | None:
    year, month, day = (int(numbers[position]) for position in order)
    if year < 100:
        year += 2000 if year + 2000 < _YEARS.stop else 2500
    if year - _BUDDHIST_ERA in _YEARS:
        year -= _BUDDHIST_ERA
    try:
        return datetime.date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None


def _faults(days: list[datetime.date | None]) -> tuple[int, int, int]:
    """How many days are invalid, how many go back, and how long the chat lasts."""
    valid = [day.toordinal() for day in days if day]
    backward = sum(later < earlier for earlier, later in pairwise(valid))
    return len(days) - len(valid), backward, max(valid, default=0) - min(valid, default=0)
