"""Knows a follow-up, such as "and in 2019?", by its wording, and rewrites the question before it.

`standalone.py` uses the index to choose among the rewritings.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..search.query.fiscal import in_one_spelling
from ..search.query.intent import ANY_YEAR, Role, detect_intent
from ..search.query.parser import Term, parse
from ..text.dates import MONTHS
from ..text.languages import stop_words
from ..text.normalisation import fold
from ..text.stopwords import EVERYDAY_WORDS
from .cues import find_cues

MAX_EARLIER = 8
_DATE_ROLES = (Role.DATE, Role.INTENT_ONLY)
_MAX_CHARS, _MAX_SUBJECT_WORDS, _MAX_REPLACED_WORDS = 100, 3, 3

_ACKNOWLEDGEMENT = re.compile(
    r"(?:\W*\b(?:thanks?(?: you| a lot)?|thx|cheers|ok(?:ay)?|great|good|nice|cool|perfect|right"
    r"|got it|i see|hm+|ah|oh|yes|no|sorry|danke|gut|merci|gracias|vale|grazie|спасибо)\b)*\W*",
    re.IGNORECASE,
)
_OPENERS = {
    "english": r"(?:(?:and|so|but|now) )?(?:what|how) about|and|also|now|i meant?"
    r"|(?:the )?same (?:thing |question )?(?:for|but|with|in)",
    "german": r"(?:und )?(?:was ist mit|wie (?:ist|war) es mit|wie sieht es mit)|und",
    "french": r"et|qu['’]en est-il",
    "spanish": r"y|qu[ée] (?:hay|tal)",
    "italian": r"e",
    "dutch": r"en",
    "russian": r"(?:а )?(?:что|как) насч[её]т|а|и",
}
_OPENER = re.compile(
    "|".join(rf"(?P<{language}>{words})[ ,]+" for language, words in _OPENERS.items()), re.I
)
_REFERS_BACK = re.compile(r"\b(?:it|its|they|them|that|(?:the|this) (?:\w+ )?one)\b", re.I)
_FILLERS = EVERYDAY_WORDS | {"ones", "instead", "please", "much", "many", "exactly"}
# The verb, which would be taken for the month or for a new subject.
_MAY = re.compile(
    r"(?<!\bin )(?<!\bof )(?<!\bfor )\bmay(?= (?:i|we|you|he|she|it|they|my|our|an?|be|have|not"
    r"|the(?! \d| year))\b)|(?<=\bi )may\b|(?<=\bwe )may\b",
    re.IGNORECASE,
)
_STEP = re.compile(
    r"\b(?:the )?(?:(year|month) (?:before(?! last)|earlier|(after|later))(?: that)?"
    r"|(?:prior|preceding|(?<=the )previous|(following|(?<=the )next)) (year|month))\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\w$£€.,-])(?:FY ?)?((?:19|20)\d\d)(?![\w-]|[.,]\d)", re.IGNORECASE)
_PART_OF_A_YEAR = re.compile(r"\bq[1-4]|[^\W\d_]{3,}", re.IGNORECASE)


class FollowUp(NamedTuple):
    """What a follow-up changes in the question before it."""

    date: str  # "March", "last year", "the month before"
    subject: str  # "water", "Boeing"


def read_follow_up(message: str) -> FollowUp | None:
    """Return None for a message that stands alone, or that asks nothing."""
    if len(message) > _MAX_CHARS:
        return None
    text = _without_acknowledgement(message)
    opener = _OPENER.match(text)
    rest, cues = text[opener.end() if opener else 0 :], find_cues(text)
    if cues.is_about_the_agent or cues.asks_to_make or cues.is_general:
        return None
    date, rest = _split_date(_MAY.sub("", rest))
    fillers = _FILLERS | stop_words((opener and opener.lastgroup) or "english")
    terms = (term.text for term in parse(rest).terms if not term.is_stop)
    subject = [word for word in terms if word.lower() not in fillers]
    if not (date or subject) or len(subject) > _MAX_SUBJECT_WORDS:
        return None
    if opener:
        is_follow_up = cues.is_question or not cues.is_first_person or "mean" in opener[0]
    else:
        is_follow_up = cues.is_question and bool(not subject or _REFERS_BACK.search(text))
        is_follow_up &= not cues.names_any_document
    return FollowUp(date, " ".join(subject)) if is_follow_up else None


def thread_before(message: str, earlier: Sequence[str]) -> list[str]:
    """Return the question that a follow-up continues, and the follow-ups since. Else nothing."""
    thread: list[str] = []
    if read_follow_up(message):
        for each in filter(_without_acknowledgement, reversed(earlier[-MAX_EARLIER:])):
            thread.insert(0, each)
            if not read_follow_up(each):
                break
    return thread


def with_date(question: str, date: str) -> str:
    """Replace the question's date. A new year keeps the month, and a new month keeps the year."""
    old_date, undated = _split_date(question)
    old, new = _periods(old_date), _periods(date)
    parts = [w for w in _PART_OF_A_YEAR.findall(old_date) if fold(w) in MONTHS or w[1].isdigit()]
    if step := _STEP.search(date):
        sign = 1 if step[2] or step[3] else -1
        year, month, *_ = f"{old[0] if old else datetime.date.today()}-".split("-")
        if (step[1] or step[4]).lower() == "year":
            date = " ".join([*parts, str(_year_of(year, month) + sign)])
        elif month:
            later_year, later_month = divmod(_year_of(year, month) * 12 + int(month) - 1 + sign, 12)
            name = next(name for name, number in MONTHS.items() if number == later_month + 1)
            date = f"{name} {later_year}"
    elif new and len(new[0]) == len(ANY_YEAR):
        date = " ".join([*parts, date])
    elif new and old and new[0].startswith(ANY_YEAR) and not old[0].startswith(ANY_YEAR):
        date = f"{date} {old[0][:4]}"
    return f"{undated.rstrip('?.! ')} in {date}?"


def with_subject(question: str, subject: str) -> Iterator[tuple[str, str]]:
    """Yield each run of words that the subject might replace, with the question that results."""
    question = in_one_spelling(question)  # the text that the terms' offsets refer to
    terms = [term for term in parse(question).terms if _is_replaceable(term)]
    for length in range(1, _MAX_REPLACED_WORDS + 1):
        for first, last in zip(terms, terms[length - 1 :], strict=False):
            if last.position - first.position == length - 1:
                start, end = first.start, last.start + len(last.text)
                yield question[start:end], question[:start] + subject + question[end:]


def _is_replaceable(term: Term) -> bool:
    return not (term.is_stop or term.role is Role.DATE or term.text.lower() in _FILLERS)


def _without_acknowledgement(message: str) -> str:
    return _ACKNOWLEDGEMENT.sub("", message, count=1)


def _split_date(text: str) -> tuple[str, str]:
    """Return the words that give a date, and the text without them."""
    text = in_one_spelling(text)
    _, intents = detect_intent(text, datetime.date.today())
    spans = [(span.start, span.end) for span in intents if span.role in _DATE_ROLES]
    spans += [found.span() for pattern in (_YEAR, _STEP) for found in pattern.finditer(text)]
    inside = {at for start, end in spans for at in range(start, end)}
    date = "".join(letter if at in inside else " " for at, letter in enumerate(text))
    rest = "".join(" " if at in inside else letter for at, letter in enumerate(text))
    return " ".join(date.split()), " ".join(rest.split())


def _periods(date: str) -> Sequence[str]:
    return detect_intent(f"in {date}", datetime.date.today())[0].periods or _YEAR.findall(date)


def _year_of(year: str, month: str) -> int:
    """A month without a year is the most recent one."""
    today = datetime.date.today()
    return today.year - (int(month) > today.month) if year == ANY_YEAR else int(year)
