"""Shows a cell's number, date or duration as iWork does, in English style."""

import re
from datetime import datetime, timedelta

from ..common.number_formats import Formatter, formatter_for

_EPOCH = datetime(2001, 1, 1)
_SYMBOLS = {
    "USD": "$",
    "EUR": "€",
    "GBP": "£",
    "JPY": "¥",
    "INR": "₹",
    "KRW": "₩",
    "ILS": "₪",
    "AUD": "A$",
    "CAD": "CA$",
    "NZD": "NZ$",
    "HKD": "HK$",
    "MXN": "MX$",
    "BRL": "R$",
}
# Both kinds of pattern are Unicode's (UTS 35), in which single quotes enclose plain text.
_NUMBER_TOKEN = re.compile(r"'[^']*'|¤+|E\+?(?=0)|.", re.DOTALL)
_DATE_TOKEN = re.compile(r"'[^']*'|([A-Za-z])\1*")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_UNITS = {"w": 604_800_000, "d": 86_400_000, "h": 3_600_000, "m": 60_000, "s": 1000, "ms": 1}


def number_formatter(pattern: str, currency: str) -> Formatter:
    """The formatter for a pattern such as ¤#,##0.00, by way of Excel's code for it."""

    def code(token: str) -> str:
        if token[0] == "¤":
            return '"{}"'.format(_SYMBOLS.get(currency, f"{currency} "))
        if token[0] == "E" and "E0" in pattern.replace("E+", "E"):
            return "E+"
        return token if token in "0#,.;%" else '"{}"'.format(token.strip("'").replace('"', "”"))

    return formatter_for("".join(map(code, _NUMBER_TOKEN.findall(pattern))))


def date_text(seconds: float, pattern: str) -> str:
    moment = _EPOCH + timedelta(seconds=round(seconds))
    numbers = {
        **dict.fromkeys("yYu", moment.year),
        **dict.fromkeys("ML", moment.month),
        "d": moment.day,
        "D": moment.timetuple().tm_yday,
        "w": moment.isocalendar().week,
        "H": moment.hour,
        "k": moment.hour or 24,
        "K": moment.hour % 12,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "S": 0,
    }

    def shown(token: re.Match[str]) -> str:
        letter, length = token[1], len(token[0])
        if not letter:
            return token[0][1:-1] or "'"
        if letter in "Eec" or (letter in "ML" and length > 2):
            names, index = (_MONTHS, moment.month - 1) if letter in "ML" else (_DAYS, weekday)
            return names.split()[index][: None if length == 4 else 3]
        if letter == "a":
            return "AM" if moment.hour < 12 else "PM"
        digits = str(numbers[letter]).zfill(length) if letter in numbers else ""
        return digits[-2:] if length == 2 and letter in "yY" else digits

    weekday = moment.weekday()
    usual = "yyyy-MM-dd HH:mm" if moment.hour or moment.minute else "yyyy-MM-dd"
    return _DATE_TOKEN.sub(shown, pattern or usual).strip()


def duration_text(seconds: float, largest: str = "w") -> str:
    """As in "1h 30m". The units are always written, since 1:30 could be hours or minutes."""
    left, parts = round(abs(seconds) * 1000), []
    for unit, size in _UNITS.items():
        if size <= _UNITS[largest] and left >= size:
            count, left = divmod(left, size)
            parts.append(f"{count}{unit}")
    return "-" * (seconds < 0) + " ".join(parts or ["0s"])


def tick(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"
