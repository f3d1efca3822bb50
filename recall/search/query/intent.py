"""Detects what a query says about the file itself: its date, its kind, draft or final.

People misremember these, so they boost the files that fit and filter out none.
"""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from ...text.dates import AMBIGUOUS_MONTHS, MONTHS, dates
from ...text.normalisation import fold
from . import fiscal

# Patterns for the words that name a kind of file, and that kind's extensions.
_KINDS = {
    "spread.?sheets? workbooks? excel xlsx? tabelle": "xlsx xlsm xlsb xls ods numbers csv tsv",
    "decks? slides? slideshows? presentations? powerpoints? pptx?": (
        "pptx pptm ppsx ppt pps odp key"
    ),
    "e-?mails? e-?mailed mails? courriel": "eml emlx msg mbox",
    "pdfs?": "pdf",
    "csvs?": "csv tsv",
    r"word\sdoc(?:ument)?s? word\sfiles? docx": "docx docm doc",
    "photos? pictures? screenshots? images?": "jpg jpeg png heic heif webp tif tiff",
}
_KIND = re.compile(
    "|".join(rf"(?<![\w.-])({'|'.join(names.split())})\b" for names in _KINDS), re.IGNORECASE
)
_EXTENSIONS = [extensions.split() for extensions in _KINDS.values()]

_LAST = r"(?:last|previous|letzte[nms]?|vorige[nms]?|vergangene[nms]?)"
_YEARS_AGO = {
    r"(?:the )?year before last|(?:two|2) years ago|vorletzte[nms]? jahr\w*": 2,
    rf"{_LAST} (?:year|jahr(?:es)?)|a year ago|an(?:n[ée]e)? derni[eè]re?|a[ñn]o pasado": 1,
    r"this year|diese[nms] jahr(?:es)?|cette ann[ée]e|este a[ñn]o": 0,
}
_YEAR_AGO = re.compile("|".join(rf"\b({each})\b" for each in _YEARS_AGO), re.IGNORECASE)
_RECENT = re.compile(
    rf"\b(?:(?P<back>{_LAST})|this|diese[nmsr]?) (?:(?P<month>month|monats?)|week|woche)\b"
    r"|\b(?P<day>yesterday)\b",
    re.IGNORECASE,
)
_LATEST = re.compile(
    r"\b(?:latest|newest|most recent|up.to.date|neueste[nmrs]?|aktuellste[nmrs]?|plus r[ée]cente?"
    r"|m[áa]s reciente)\b"
    r"|(?:(?:(?<=\bmy )|(?<=\bour ))(?:last|current)|(?<=\bthe )last"
    r"|^(?:last|letzte[nrs]?|derni[eè]re?|[úu]ltim[oa]))\b"
    r"(?! (?:\d+|will|names?|day|wishes|words|minute|resort|account)\b)",
    re.IGNORECASE,
)
_BEFORE_A_MONTH = re.compile(
    r"(?:\b(?:in|for|of|the|my|our|last|this|early|late|im|vom|en|de|du)|['’]s|\d\w{0,2}\.?) $",
    re.IGNORECASE,
)
_BEFORE_A_PERSON = re.compile(r"\b(?:from|to|with|by|did|does|ask|and) $", re.IGNORECASE)
_CURRENCY = r"[$£€¥₹]|\b(?:eur|usd|gbp|chf|euros?|dollars?|pounds?)\b"
_BEFORE_A_NON_DATE = re.compile(rf"(?:\w[-/_]?|(?:{_CURRENCY}) ?)$", re.ASCII | re.IGNORECASE)
_AFTER_A_NON_DATE = re.compile(rf"[-/_]?\w|[.,]\d| ?(?:{_CURRENCY})", re.ASCII | re.IGNORECASE)
_DAY_BEFORE = re.compile(r"\b([0-3]?\d)(?:st|nd|rd|th|\.)? (?:of )?$")
_DAY_AFTER = re.compile(r" ([0-3]?\d)(?:st|nd|rd|th)?\b(?![.,]\d)")
_VERB_MAY = re.compile(r" (?:i|we|you|he|she|it|they|be|have|not|also)\b", re.IGNORECASE)
_FEW_WORDS = 5
_NOT_A_DRAFT = re.compile(r"\b(?:not|no|rather than|instead of) (?:the |a |an )?drafts?\b", re.I)
_STAGE = re.compile(r"\b(?:(final|(?:counter)?signed|executed)|drafts?)\b", re.IGNORECASE)
ANY_YEAR = "****"


class Role(Enum):
    """What a term does in its query. A date's or a kind's value is also the label of its boost."""

    CONTENT = "content"  # a word to find in the document
    DATE = "date"  # "March": it describes the file, and may be in its text too
    KIND = "kind"  # "spreadsheet": likewise
    INTENT_ONLY = "intent only"  # "last year": it describes the file, and is not in its text
    INSTRUCTION = "instruction"  # "round to two places": it is about the answer


class Span(NamedTuple):
    """The characters of a query that express part of its intent."""

    start: int
    end: int
    role: Role


@dataclass(frozen=True, slots=True)
class Intent:
    """What kind of file a query prefers. It is false if it prefers no date or kind."""

    # A file may fit any of these: 2026-03-14, 2026-03, 2026, or with ANY_YEAR for the year.
    periods: tuple[str, ...] = ()
    wants_latest: bool = False
    extensions: frozenset[str] = frozenset()
    stage: str = ""  # "final" or "draft"

    def __bool__(self) -> bool:
        return bool(self.periods or self.wants_latest or self.extensions)


def detect_intent(text: str, today: datetime.date) -> tuple[Intent, list[Span]]:
    spans: list[Span] = []

    def claim(pattern: re.Pattern[str], role: Role) -> Iterator[re.Match[str]]:
        """Yield the matches that no earlier span covers, and record their spans."""
        for found in pattern.finditer(text):
            if not role_at(spans, found.start()):
                spans.append(Span(*found.span(), role))
                yield found

    periods: list[str] = []
    spans += [Span(*found.span(), Role.DATE) for found in fiscal.GLUED.finditer(text)]
    for date in dates(text, brief=True):
        # A number in a code or a price, or far from today, is not a date: INV-2026-0312, $2025.
        stands_alone = not (
            _BEFORE_A_NON_DATE.search(text[: date.start]) or _AFTER_A_NON_DATE.match(text, date.end)
        )
        if stands_alone and "1970" <= date.interpretations[0][:4] <= str(today.year + 1):
            periods += date.interpretations
            spans.append(Span(date.start, date.end, Role.DATE))
    if len(periods) > 1 and all(len(period) == 4 for period in periods):
        periods, spans[:] = [], []  # several years are the subject, not the date
    for found in claim(_YEAR_AGO, Role.INTENT_ONLY):
        periods.append(str(today.year - list(_YEARS_AGO.values())[(found.lastindex or 1) - 1]))
    for found in claim(_RECENT, Role.INTENT_ONLY):
        periods += _recent_periods(found, today)
    # A report on one financial year has the figures of those before it too.
    if financial := [found[1] for found in claim(fiscal.YEAR, Role.DATE)]:
        periods = [period for period in periods if len(period) > 4] + [max(financial)]
    years = [period for period in periods if len(period) == 4]
    months = list(_bare_months(text, spans))
    for found in claim(fiscal.QUARTER, Role.DATE):
        if not financial:  # whose quarters may fall anywhere in the calendar
            months += [f"-{int(found[1]) * 3 - back:02}" for back in (2, 1, 0)]
    if months:
        periods = [period for period in periods if period not in years]
        periods += [year + part for year in years or [ANY_YEAR] for part in months]
    wants_latest = bool(list(claim(_LATEST, Role.INTENT_ONLY)))
    extensions = [_EXTENSIONS[(found.lastindex or 1) - 1] for found in claim(_KIND, Role.KIND)]
    stages = ["final" for _ in claim(_NOT_A_DRAFT, Role.INTENT_ONLY)]
    stages += ["final" if found[1] else "draft" for found in claim(_STAGE, Role.CONTENT)]
    stage = "".join(stages[:1])
    return Intent(tuple(periods), wants_latest, frozenset().union(*extensions), stage), spans


def role_at(spans: list[Span], offset: int) -> Role | None:
    return next((span.role for span in spans if span.start <= offset < span.end), None)


def _bare_months(text: str, spans: list[Span]) -> Iterator[str]:
    """Yield the months named without a year, as -03 or -03-14, and add them to `spans`."""
    for found in re.finditer(r"\b[^\W\d_]{3,12}\b", text):
        name = fold(found[0])
        if name not in MONTHS or role_at(spans, found.start()):
            continue
        before, after = text[: found.start()], text[found.end() :]
        day = _DAY_BEFORE.search(before) or _DAY_AFTER.match(after)
        if name in AMBIGUOUS_MONTHS and not (day or _is_a_month(found[0], before, after)):
            continue
        start = found.start() - (5 if before.lower().endswith("last ") else 0)
        spans += [Span(start, found.start(), Role.INTENT_ONLY), Span(*found.span(), Role.DATE)]
        yield f"-{MONTHS[name]:02}" + (f"-{int(day[1]):02}" if day else "")


def _is_a_month(word: str, before: str, after: str) -> bool:
    """Decide for a month's name that may also be a person's name or a verb, such as "may"."""
    if _BEFORE_A_MONTH.search(before):
        return True
    is_brief = len(f"{before} {after}".split()) < _FEW_WORDS
    if word.lower() in ("may", "mai"):
        is_named = word.istitle() and bool(before)
        return (is_brief or is_named or not after.strip("?. ")) and not _VERB_MAY.match(after)
    is_a_person = _BEFORE_A_PERSON.search(before) or after.startswith(("'", "’"))
    return word.lower() in ("jan", "mar", "mars") and is_brief and not is_a_person


def _recent_periods(found: re.Match[str], today: datetime.date) -> list[str]:
    if found["month"]:
        day = today.replace(day=1) - datetime.timedelta(1) if found["back"] else today
        return [day.isoformat()[:7]]
    monday = today.weekday()
    back = [1] if found["day"] else range(monday + 1, monday + 8) if found["back"] else range(7)
    return [(today - datetime.timedelta(days)).isoformat() for days in back]
