"""Finds the numbers that are written in groups, such as phone numbers and IBANs, and their terms.

020 7946 0321 gets the extra term 02079460321, which any other spacing of it has too.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

# Prefixes of special terms. No text gives one.
NATIONAL = "..n"  # a phone number that was written with a country code, without that code
TAIL = "..t"  # the last four digits of a long number
MASKED_TAIL = "..x"  # the last four digits of a number that shows no others: **** 7316

# A date, a range of years or an amount is no part of the number beside it.
_FIGURE = (
    r"(?:(?:0|[1-9][0-9]*)\.[0-9]{1,2}|0\.[0-9]+|[0-9]{1,2}[-./][0-9]{1,2}[-./](?:19|20)[0-9]{2}"
    r"|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}|(?:19|20)[0-9]{2}[-./](?:[01]?[0-9][-./])?[0-9]{1,2}"
    r"|(?:19|20)[0-9]{2}[-/](?:19|20)[0-9]{2})(?![-./]?[0-9])"
)
_GROUP = r"[A-Z]{0,6}[0-9][0-9A-Z]{0,33}+"
_END = r"(?![A-Za-z0-9%]|[,:'][0-9])"
_WORD = rf"(?!{_FIGURE}){_GROUP}(?>(?:[-./]{_GROUP}){{0,9}}){_END}"
_NUMBER = (
    r"(?=[(+A-Z0-9]|[a-z]{2}[0-9])(?<![A-Za-z0-9$£€])(?<![0-9][-,.:/'])(?:"
    # A phone number may have brackets, and spaces around its marks.
    rf"(?:\(?\+ ?|\((?=[0-9]{{2,5}}\))|(?=0)){_WORD}"
    rf"(?:(?: ?\(|\) ?-? ?| [-/] |[-/] | ){_WORD}){{0,8}}"
    rf"|(?:[A-Z]{{2}}[0-9]{{2}} [A-Z]{{4}} |[a-z]{{2}}[0-9]{{2}} (?:[a-z]{{4}} )?"
    rf"|[18] ?\([0-9]{{3}}\) ?)?"
    rf"{_WORD}(?: (?:[A-Z] )?{_WORD}){{0,11}})"
)
NUMBER, FIGURE = re.compile(_NUMBER), re.compile(_FIGURE)
_LETTERS_BEFORE = re.compile(r"(?<![A-Za-z0-9])(?:([A-Z]{1,5})[-./ ])?([A-Z]{1,5})[-./ ]\Z")
_LETTERS_AFTER = re.compile(r"[-./ ]([A-Z]{1,3})(?![A-Za-z0-9])")
_JOINED = re.compile(r"\+?\w+(?:[-/]\w+){0,5}")
_GROUPS = re.compile("[A-Za-z0-9]+")
_NOT_A_DIGIT = re.compile("[^0-9]")
_YEAR = re.compile(r"\b(?:19|20)[0-9]{2}\b")
_OTHER_NUMBER = re.compile(
    r"[1-9][0-9]*\.[0-9]+"  # a decimal
    r"|[vV]?[0-9]+(?:\.[0-9]+)*\.[0-9](?:\.[0-9]+)+"  # a version
    r"|[1-9]\w* (?:[0-9]|(?:19|20)[0-9]{2})|[A-Za-z]\w* (?:19|20)[0-9]{2}"  # with a count or a year
)
# Country codes are the one-digit ones, these of two digits, and any other three digits.
_INTERNATIONAL = re.compile(
    r"([17](?=[0-9]{10}\Z)|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-689][0-9]{2})"
    r"0?([0-9]{7,12})"
)
# A phone number that follows another number, such as a postcode.
_PHONE_AT_THE_END = re.compile(
    r"(?<= )(?:\(?0[1-9](?:[-. )]{0,2}[0-9]){8,9}"
    r"|\(?[2-9][0-9]{2}[-. )]{1,2}[0-9]{3}[-. ][0-9]{4})\Z"
)
_PHONE_BEFORE_A_COUNT = re.compile(r"[+(0].{6,}[0-9]{3}(?= [0-9]{1,2}(?:/7)?\Z)")
# A phone number or an IBAN that may go on in the next line.
_UNFINISHED = re.compile(
    r"(?=.* )(?:\(?0|\+[0-9]{2})(?:[-. ()]{0,2}[0-9]){4,8}|[A-Z]{2}[0-9]{2}(?: [A-Z0-9]{4}){1,6}"
)
_USUAL_GROUPS = re.compile(r"[0-9]{3} [0-9]{2,3} [0-9]{4}|[0-9]{4}(?: [0-9]{4}){3}")
_ONLY_FIGURES = re.compile(r"[1-9][0-9]*(?: (?:0|[1-9][0-9]*))+")
_ROW_OF_FIGURES = re.compile(r"[0-9] [0-9.,]+ ?\Z")
_ACCOUNT = re.compile(
    "account|acc?t\\b|a/c|card|iban|policy|visa|amex|savings|checking|konto|karte|compte|carte"
    "|cuenta|tarjeta|cont[oa]\\b|carta|cartão|rekening|сч[её]т|карт"
)
LABEL = re.compile(
    r"#|\b(?:n[or]|n°|ref|id|tel|fax|mob|vat|ssn|nhs|abn|sin|tfn)\b|n[uú]m[bm]?er|phone|telef|mobil|"
    + _ACCOUNT.pattern,
    re.IGNORECASE,
)
_IBAN = re.compile("[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2}")
_MIN_DIGITS, _MIN_DIGITS_OF_A_CODE, _MAX_CHARS = 6, 5, 34
_LABEL_CHARS = 48

# A term, with its start and end in a text.
Located = tuple[str, int, int]


def compact(number: str) -> str:
    """The letters and digits alone, in lower case."""
    return "".join(_GROUPS.findall(number)).lower()


def country_and_national(number: str) -> tuple[str, str] | None:
    """The two parts of a phone number that begins with + or 00, without the trunk 0."""
    start = number.lstrip("(")
    if not start.startswith(("+", "00")):
        return None
    found = _INTERNATIONAL.fullmatch(compact(start).removeprefix("00"))
    return (found[1], found[2]) if found else None


def is_identifier(number: str) -> bool:
    """Whether a match of `NUMBER` is one number, and not years, a scale or a version."""
    lengths = [len(group) for group in _GROUPS.findall(number)]
    digits, years = len(_NOT_A_DIGIT.sub("", number)), len(_YEAR.findall(number))
    is_code = digits < sum(lengths) or lengths == [3, 2]
    return (
        digits >= (_MIN_DIGITS_OF_A_CODE if is_code else _MIN_DIGITS)
        and sum(lengths) <= _MAX_CHARS
        and lengths.count(1) <= 3
        and years * 2 <= len(lengths)
        and not _OTHER_NUMBER.fullmatch(number)
    )


def terms_at(match: re.Match[str]) -> list[Located]:
    """The extra terms for a match of `NUMBER`, each with its start and end in the text."""
    text, number, (start, end) = match.string, match[0], match.span()
    if (own := _own_terms(number)) is None or _is_in_a_row_of_figures(match):
        return []
    found = [(term, start + first, start + last) for term, first, last in own]
    if (
        text[end : end + 1] == "\n"
        and _UNFINISHED.fullmatch(number)
        and (rest := NUMBER.match(text, end + 1))
    ):
        found += _terms_of(f"{number} {rest[0]}", start)
    # Capitals beside it may be its label or a part of it, as in QQ 12 34 56 C.
    starts, ends = [start], [end]
    if text[start - 2 : start - 1].isupper() and (
        before := _LETTERS_BEFORE.search(text, max(start - 12, 0), start)
    ):
        starts += [before.start(group) for group in (1, 2) if before[group]]
    if after := _LETTERS_AFTER.match(text, end):
        ends.append(after.end())
    for first, last in islice(product(starts, ends), 1, None):
        found.append((compact(text[first:last]), first, last))
    return found


def may_be_an_account(text: str, start: int, end: int, *, is_alone: bool) -> bool:
    """Whether a long number's end is worth a term. `is_alone` says that the text has few others."""
    line_start, line_end = _line_around(text, start)
    before = text[max(start - _LABEL_CHARS, 0) : start]
    if not (is_cell := "|" in text[line_start:line_end]) and line_end - line_start > end - start:
        return is_alone or bool(_ACCOUNT.search(before.lower()) or _IBAN.match(text, start))
    headings = text[slice(*_line_around(text, text.find("|") if is_cell else 0))]
    return bool(_ACCOUNT.search(f"{before} {headings[:400]}".lower()) or _IBAN.match(text, start))


# The same numbers recur, as on each of a shop's receipts.
@lru_cache(maxsize=4096)
def _own_terms(number: str) -> tuple[Located, ...] | None:
    """The terms that do not depend on the text around it. None if it is no identifier."""
    if not is_identifier(number):
        return None
    found = [*_terms_of(number, 0)]
    if " " in number:
        for pattern in (_PHONE_AT_THE_END, _PHONE_BEFORE_A_COUNT):
            if phone := pattern.search(number):
                found += _terms_of(phone[0], phone.start())
    return tuple(found)


def _terms_of(number: str, start: int) -> Iterator[Located]:
    joined, end = compact(number), start + len(number)
    if parts := country_and_national(number):
        yield NATIONAL + parts[1], start, end
        if "".join(parts) != joined:
            yield "".join(parts), start, end
    if not _JOINED.fullmatch(number):  # the tokenizer itself joins a code such as 555-0199
        yield joined, start, end


def _line_around(text: str, at: int) -> tuple[int, int]:
    end = text.find("\n", at)
    return text.rfind("\n", 0, at) + 1, len(text) if end < 0 else end


def _is_in_a_row_of_figures(match: re.Match[str]) -> bool:
    """Whether it is plain numbers with no label, and a line next to it ends in some too."""
    text, number = match.string, match[0]
    if not _ONLY_FIGURES.fullmatch(number) or _USUAL_GROUPS.fullmatch(number):
        return False
    start, end = _line_around(text, match.start())
    if LABEL.search(text, max(start, match.start() - 30), match.start()):
        return False
    above, below = text[max(start - 30, 0) : max(start - 1, 0)], text[end + 1 : end + 200]
    return any(map(_ROW_OF_FIGURES.search, (above, below.partition("\n")[0])))
