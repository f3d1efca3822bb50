"""Lists the forms of an identifier, a phone number, the end of a number, or a date."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from ...text.identifiers import (
    MASKED_TAIL,
    NATIONAL,
    NUMBER,
    TAIL,
    compact,
    country_and_national,
    is_identifier,
)
from ...text.number_terms import with_plain_marks
from ...text.tokenizer import name_parts, token_terms, tokenize
from .date_forms import as_written, day_forms, days_in

if TYPE_CHECKING:
    from .parser import Query

# The weight of a form that may mean something else. Lists and exclusions leave it out.
DOUBTFUL = 0.4

ENDING = re.compile(
    r"(?:(?:[x*•]{2,}[- ]?)+|[x*]|\.{3}|…|(?:ending|ends)(?: in| with)? "
    r"|last (?:four|4)(?: digits)?(?: are| is|:)? |endet auf |endziffern? "
    r"|(?:se )?terminant par |terminad[ao] en )([0-9]{4})",
    re.IGNORECASE,
)
# These may be dates, but are more often other numbers: 20260819, 20-10-15.
SELDOM_A_DATE = re.compile("[0-9]+|[0-9]{2}-[0-9]{2}-[0-9]{2}")
_YEAR = re.compile("(?:19|20)[0-9]{2}")
_CODE = re.compile(r"(?![0-9]+\.[0-9]+ ?[A-Za-z])[-A-Za-z0-9 ./_()+]+")  # not 12.5bn
_TRUNK_PREFIXES = {"7": "8", "36": "06"}  # elsewhere it is 0
_MAX_SPLIT_CHARS, _MIN_PHONE_DIGITS, _MIN_ACCOUNT_DIGITS = 16, 8, 8


def number_forms(typed: str, query: "Query") -> tuple[dict[str, float], bool]:
    """Forms with their weights, and whether they replace those of the typed tokens."""
    text = with_plain_marks(typed)
    if not re.search("[0-9]", text):
        return {}, False
    if ending := ENDING.fullmatch(text):
        digits = ending[1]
        ends = [digits, *(start + digits for start in (TAIL, MASKED_TAIL, "x"))]
        return dict.fromkeys(ends, 1), True
    if len(text) == 4 and text.isdigit():
        ends = [] if _YEAR.fullmatch(text) else [TAIL + text, f"x{text}"]
        return dict.fromkeys(ends, DOUBTFUL) | {MASKED_TAIL + text: 1}, False
    words = [token.text for token in tokenize(text)]
    days = [day for day in days_in(text) if day.start == 0 and len(text) - day.end <= 1]
    is_date = bool(days) and not SELDOM_A_DATE.fullmatch(text)
    sure: list[str] = []
    doubtful: list[str] = []
    for day in days:
        is_ambiguous = len(day.interpretations) > 1
        for iso in day.interpretations:
            same, maybe = day_forms(iso, query.languages, query.date_order)
            (sure if is_date and not is_ambiguous else doubtful).extend(same)
            doubtful += maybe
        sure += as_written(day) * (is_ambiguous and is_date)
    if is_date:
        if len(words) == 1 or any(map(str.isalpha, text)):
            sure += _phrases([words], query)
        elif len(compact(text)) == len("19082026"):  # 1112025 would be 1/11 or 11/1
            sure.append(compact(text))
        else:
            doubtful += _phrases([words], query) * (query.date_order == "")
    elif same := _identifier_forms(text, words, query):
        sure += same
        doubtful += _guesses(text)
    return dict.fromkeys(doubtful, DOUBTFUL) | dict.fromkeys(sure, 1), is_date


def has_other_spellings(typed: str, forms: Collection[str]) -> bool:
    """Whether it is a number or date that a text may have in another way."""
    return len(forms) > 1 and sum(map(str.isdigit, typed)) >= 3 and not _YEAR.fullmatch(typed)


def _identifier_forms(text: str, words: list[str], query: "Query") -> list[str]:
    joined = compact(text)
    if len(joined) < 5 or not _CODE.fullmatch(text):
        return []
    if joined.isdigit():
        if not (NUMBER.fullmatch(text) and (is_identifier(text) or text.isdigit())):
            return []
        return [joined, *_phrases([words], query), *_phone_forms(text)]
    spellings = [words, name_parts(joined)]
    # A short code in two groups has no joined term in the index: ZX99 9ZZ, POL 4471.
    if len(joined) <= _MAX_SPLIT_CHARS and (len(joined) > 5 or len(spellings[1]) > 2):
        spellings += [[joined[:at], joined[at:]] for at in range(2, len(joined) - 1)]
    return [joined, *_phrases(spellings, query)]


def _phone_forms(text: str) -> list[str]:
    digits = compact(text)
    if parts := country_and_national(text):
        country, national = parts
        starts = [country, f"00{country}", f"{country}0", _TRUNK_PREFIXES.get(country, "0"), ""]
        return [start + national for start in starts]
    if len(digits) < _MIN_PHONE_DIGITS:
        return []
    forms = [NATIONAL + digits.removeprefix("0")]
    if len(digits) == 10 and digits[0] not in "01":  # in North America, a 1 may come before it
        forms.append(f"1{digits}")
    elif len(digits) == 11 and digits[0] in "18":
        forms += [digits[1:], NATIONAL + digits[1:]]
    return forms


def _guesses(text: str) -> list[str]:
    """A long number may be shown by its end alone, or be a phone number without its +."""
    digits = compact(text)
    if len(digits) < _MIN_ACCOUNT_DIGITS or not digits[-4:].isdigit() or text[0] in "+(":
        return []
    guesses = [MASKED_TAIL + digits[-4:]]
    if len(digits) == 11 and digits[0] == "0":  # India's mobiles are often written without the 0
        guesses.append(digits[1:])
    if len(digits) > 10 and (parts := country_and_national(f"+{digits}")):
        guesses.append(f"0{parts[1]}")
    return guesses


def _phrases(spellings: list[list[str]], query: "Query") -> list[str]:
    return [
        " ".join(term for word in words for term in token_terms(language)[word][:1])
        for words in spellings
        for language in query.languages
    ]
