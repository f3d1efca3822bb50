"""Finds the extra terms of a text's identifiers and dates in numbers, for indexing and marking.

This runs on every passage. So it first reduces the text to its shape, in which one quick pattern
finds the few numbers that are worth a closer look.
"""

import re
from collections.abc import Iterator

from . import identifiers, numeric_dates
from .digits import ascii_digits
from .identifiers import FIGURE, MASKED_TAIL, NATIONAL, TAIL, Located

# Other spaces, dashes and dots that hide digits, each with its plain counterpart.
_PLAIN_MARKS = dict(zip("\xa0\u2009\u202f\u2010\u2011\u2013•●", "   ---**", strict=True))
_SHAPES = {"0123456789": "0", " -/_)": "-", ".": ".", "xX*": "x", "?": "?"}
_SHAPE = bytes(
    ord(next((shape for marks, shape in _SHAPES.items() if chr(byte) in marks), "a"))
    for byte in range(256)
)
# The end of a group of digits that enough digits follow. Each pattern begins with fixed characters,
# which is several times faster than a choice.
_GROUPED = re.compile(
    rb"0-(?<!\.00-)(?:0(?!0*\.00[^0.])(?:00|0?--?0|(?<=000-0)0(?:-a|(?<=0000-00)))"
    rb"|-(?:-00?---00|-?000\.?0))"
)
_DOTTED = re.compile(rb"0\.(?:0+\.0|-00?\.-00)")
_LONG = re.compile(rb"0000000*")
_NOT_ASCII = re.compile(rb"\?\?")  # these may be the digits of another script
_MASKED = re.compile(rb"xx-?0000(?!0)")
_MASK = re.compile(r"(?:[xX]{2}|\*{3})[- ]?([0-9]{4})")
_END_OF_A_NUMBER = re.compile(r"(?![A-Za-z%]|[-.,/][0-9])")
# A last group that does not give the last four digits a term.
_GROUP_WITHOUT_A_TERM = re.compile(r"(?:[-/ ](?:[0-9]{1,3}|[0-9]{5})|\.[0-9]{1,5})\Z")
_NUMBER_TERM = re.compile(r"\.\.[a-z][0-9]+|(?:[a-z]*[0-9]){5}[a-z0-9]*")
_MAX_CHARS_BEFORE = 16
_FEW = 2


def number_terms(text: str) -> list[Located]:
    """Each term, with its start and end in the text."""
    text = with_plain_marks(text)
    shape = text.encode("ascii", "replace").translate(_SHAPE)
    if _NOT_ASCII.search(shape) and (plain := ascii_digits(text)) != text:
        return number_terms(plain)
    found: list[Located] = []
    if _GROUPED.search(shape) or _DOTTED.search(shape):
        found += _of_groups(text, shape)
    if _LONG.search(shape):
        found += _of_long_numbers(text, shape)
    if _MASKED.search(shape):
        masks = (_MASK.search(text, hit.start() - 1, hit.end()) for hit in _MASKED.finditer(shape))
        found += [(MASKED_TAIL + mask[1], *mask.span(1)) for mask in masks if mask]
    return found


def is_number_term(term: str) -> bool:
    """Whether `number_terms` could give it."""
    return bool(_NUMBER_TERM.fullmatch(term))


def with_plain_marks(text: str) -> str:
    """The text with plain spaces and dashes. Its offsets stay the same."""
    if not text.isascii():
        for mark, plain in _PLAIN_MARKS.items():
            text = text.replace(mark, plain)
    return text


def _of_groups(text: str, shape: bytes) -> Iterator[Located]:
    done = 0
    for at in sorted(hit.start() for each in (_GROUPED, _DOTTED) for hit in each.finditer(shape)):
        if at < done:
            continue
        start = len(shape[max(at - 4, 0) : at].rstrip(b"0")) + max(at - 4, 0)
        date = numeric_dates.NUMERIC_DATE.match(text, start)
        if date and (term := numeric_dates.term_of(date)):
            yield term, *date.span()
            if not term.startswith(numeric_dates.LIKELY_DAY):
                done = date.end()
                continue
        if b"0" not in shape[start - 2 : start] and (figure := FIGURE.match(text, start)):
            done = figure.end()
            continue
        if number := _number_at(text, max(start - _MAX_CHARS_BEFORE, done), at):
            yield from identifiers.terms_at(number)
            if _GROUP_WITHOUT_A_TERM.search(text, number.end() - 6, number.end()):
                yield from _tail_of_groups(number)
            at = number.end() - 1
        done = at + 1


def _tail_of_groups(number: re.Match[str]) -> Iterator[Located]:
    text, (start, end), last = number.string, number.span(), identifiers.compact(number[0])[-4:]
    is_account = end - start > 7 and identifiers.may_be_an_account(text, start, end, is_alone=False)
    if is_account and last.isdigit():
        yield TAIL + last, start, end


def _of_long_numbers(text: str, shape: bytes) -> Iterator[Located]:
    """The terms of numbers that end in six digits or more."""
    spans = [hit.span() for hit in _LONG.finditer(shape)]
    for start, end in spans:
        signed = text[start - (text[start - 1 : start] == "+") : end]
        if signed[0] in "+0" and (parts := identifiers.country_and_national(signed)):
            yield NATIONAL + parts[1], start, end
        while start and text[start - 1].isalnum() and end - start < 34:
            start -= 1
        is_decimal = shape[start - 2 : start] == b"0."
        if (
            _END_OF_A_NUMBER.match(text, end)
            and not is_decimal
            and identifiers.may_be_an_account(text, start, end, is_alone=len(spans) <= _FEW)
        ):
            yield TAIL + text[end - 4 : end], start, end


def _number_at(text: str, start: int, at: int) -> re.Match[str] | None:
    """The number that the offset `at` lies in. It begins at `start` or later."""
    for match in identifiers.NUMBER.finditer(text, start, at + 80):
        if match.end() > at:
            return match if match.start() <= at else None
    return None
