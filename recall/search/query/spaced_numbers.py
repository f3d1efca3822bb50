"""Finds the identifiers and dates that a query spells in several words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...text.identifiers import LABEL, NUMBER, is_identifier
from ...text.number_terms import with_plain_marks
from . import fiscal
from .date_forms import days_in
from .number_forms import ENDING, SELDOM_A_DATE

_ANY_CASE_NUMBER = re.compile(NUMBER.pattern, re.IGNORECASE)
_ENDING = re.compile(rf"(?<![\w*•])(?:{ENDING.pattern})(?![0-9]|[.,][0-9])", re.IGNORECASE)
_WORD_BEFORE = re.compile(r"(?<!\S)([A-Za-z]{1,5})[-./ ]\Z")
_WORD_AFTER = re.compile(r" ([A-Za-z]{1,3})(?![\w'’-])")
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")
_SHORT_CODE = re.compile(r"(?=.{6,9}\Z)[A-Za-z]{1,2}[0-9]\w{0,2} \w*[0-9]\w*", re.ASCII)
_PERIOD = re.compile(rf"\bQ[1-4] (?:FY)?(?:19|20)[0-9]{{2}}\b|{fiscal.GLUED.pattern}", re.I)
_SEPARATOR = re.compile("[-./ ]+")
_MAX_NUMBERS = 8


class SpacedNumber(NamedTuple):
    """A stretch of a query that a document may write as one word, or in other words."""

    start: int
    end: int
    is_certain: bool = False  # its words mean nothing apart, as the groups of a phone number


def spaced_numbers(text: str, stop_words: frozenset[str]) -> list[SpacedNumber]:
    """In any order. One may lie within another, as 123 456 does in POL 123 456."""
    if not re.search("[0-9]", text):
        return []
    text = with_plain_marks(text)
    found = [
        SpacedNumber(*each.span(), is_certain=True)
        for each in _ENDING.finditer(text)
        # "The year ending 2019" names no account.
        if not (_YEAR.fullmatch(each[1]) and each[0].lower().startswith("end"))
        or LABEL.search(text, max(each.start() - 16, 0), each.start())
    ]
    days = (day for day in days_in(text) if not SELDOM_A_DATE.fullmatch(text, day.start, day.end))
    found += [SpacedNumber(day.start, day.end) for day in days]
    for start, end, _ in found:
        text = text[:start] + ";" * (end - start) + text[end:]
    text = _PERIOD.sub(lambda period: ";" * len(period[0]), text)
    for number in _ANY_CASE_NUMBER.finditer(text):
        found += _readings(number, stop_words)
    return found[:_MAX_NUMBERS]


def has_spaced_identifier(text: str) -> bool:
    """Whether the text has a phone number, a postcode or the like, which is no chance match."""
    return any(
        is_certain or _SHORT_CODE.fullmatch(text[start:end])
        for start, end, is_certain in spaced_numbers(text, frozenset())
    )


def _readings(number: re.Match[str], stop_words: frozenset[str]) -> Iterator[SpacedNumber]:
    """The number alone, and with the letters beside it."""
    text, typed, (start, end) = number.string, number[0], number.span()
    groups = typed.split()
    if len(groups) < 3 and any(map(_YEAR.fullmatch, groups)) and typed[0] not in "+(0":
        return  # "form 1040 2023"
    if is_identifier(typed) or _SHORT_CODE.fullmatch(typed):
        is_certain = len(_SEPARATOR.findall(typed)) > 1 or typed[0] in "+(0"
        yield SpacedNumber(start, end, is_certain)
    if sum(map(str.isdigit, typed)) < 3:
        return

    def is_letters(word: re.Match[str] | None) -> bool:
        return bool(word and (word[1].isupper() or word[1].lower() not in stop_words))

    starts, ends = [start], [end]
    while len(starts) < 3 and (before := _WORD_BEFORE.search(text, 0, starts[-1])):
        if not is_letters(before) or (len(before[1]) > 3 and not before[1].isupper()):
            break
        starts.append(before.start())
    if (after := _WORD_AFTER.match(text, end)) and (is_letters(after) or len(after[1]) == 1):
        ends.append(after.end())
    yield from [SpacedNumber(first, last) for first in starts for last in ends][1:]
