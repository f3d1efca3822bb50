"""Lists the forms that one day may have in the index, in numbers and in words."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from ...text.dates import MONTHS, Date, Order, dates
from ...text.normalisation import fold
from ...text.numeric_dates import DAY, EITHER, LIKELY_DAY
from ...text.tokenizer import token_terms

# Some stemmers give another stem for a name with its accents.
_ACCENTED = "jänner février märz março août décembre styczeń kwiecień sierpień września wrzesień"
_ACCENTED += " października październik grudzień"
_NAMES = MONTHS | {name: MONTHS[fold(name)] for name in _ACCENTED.split()}
_ENGLISH = "january february march april may june july august september october november december"
# A date in numbers that these go on from is a part of another number: 01.23.45.67.89.
_MORE_DIGITS = re.compile(r"(?<=[-./][0-9]{2})[-./][0-9]")
_DIGITS_BEFORE = re.compile(r"[0-9][./]\Z")
# The Russian or Polish word for "year", or the time of a timestamp, is no word to search for.
_REST = re.compile(r" ?(?:года|г|roku|r)(?![\w&'-])|T[0-9]{2}:[0-9:.]{2,15}(?:Z|[-+][0-9:]{4,5})?")
_SUFFIXES = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def days_in(text: str) -> list[Date]:
    """The dates in a query that have a day, a month and a year."""
    return [
        date._replace(end=rest.end()) if (rest := _REST.match(text, date.end)) else date
        for date in dates(text, brief=True)
        if len(date.interpretations[0]) == len("2026-08-19")
        and not (_MORE_DIGITS.match(text, date.end) or _DIGITS_BEFORE.search(text, 0, date.start))
    ]


def as_written(date: Date) -> list[str]:
    """The terms of 03/10/2025 in any document, whichever part comes first there."""
    return [EITHER + date.interpretations[0].replace("-", "") + end for end in ("", "d", "m")]


@lru_cache(maxsize=32)
def day_forms(iso: str, languages: tuple[str, ...], order: Order) -> tuple[list[str], list[str]]:
    """The forms that mean this day, and those that may. `order` is that of the text, if known."""
    year, month, day = iso.split("-")
    sure, doubtful = (
        [DAY + year + month + day, year + month + day],
        [LIKELY_DAY + year + month + day],
    )
    if int(day) <= 12 and day != month:
        for first, digits in (("day", year + month + day), ("month", year + day + month)):
            sure.append(EITHER + digits + first[0])
            doubtful += [EITHER + digits] * (order in ("", first))

    def phrases(spellings: Iterable[str]) -> Iterator[str]:
        for spelling, language in product(dict.fromkeys(spellings), languages):
            yield " ".join(token_terms(language)[word][0] for word in spelling.split())

    sure += phrases(_in_words(year, int(month), int(day)))
    # 19 Aug 26 may also be part of "Jul 19 - Aug 26". Joined by hyphens, it is a date.
    short = [f"{d} {name}" for d in (day, day.lstrip("0")) for name in _english(int(month))]
    sure += [each.replace(" ", "") + end for each in short for end in (year, year[2:])]
    doubtful += phrases(f"{each} {year[2:]}" for each in short)
    return list(dict.fromkeys(sure)), list(dict.fromkeys(doubtful))


def _english(month: int) -> list[str]:
    name = _ENGLISH.split()[month - 1]
    return [name, name[:3], *["sept"] * (month == 9)]


def _in_words(year: str, month: int, day: int) -> Iterator[str]:
    plain, ordinal = [str(day), f"{day:02}"], f"{day}{_SUFFIXES.get(day, 'th')}"
    for name, number in product(_english(month), [*plain, ordinal, ordinal.zfill(4)]):
        yield from (f"{number} {name} {year}", f"{name} {number} {year}")
    name = _english(month)[0]
    yield from (f"{ordinal} {between} {name} {year}" for between in ("of", "day of"))
    yield from (f"{day} of {name} {year}", f"{name} the {ordinal} {year}")
    names = [name for name, number in _NAMES.items() if number == month]
    for name, number in product(names, plain + ["1er", "1º"] * (day == 1)):
        yield f"{number} {name} {year}"
        if (name.isascii() and name.endswith(("o", "re", "ril"))) or name == "março":
            yield from (f"{number} de {name} {of} {year}" for of in ("de", "del", ""))
        elif name.endswith(("а", "я")):
            yield f"{number} {name} {year}г"
    for m, d in ((month, day), (f"{month:02}", f"{day:02}")):
        yield from (f"{year} 年 {m} 月 {d}", f"{year} 년 {m} 월 {d}")
