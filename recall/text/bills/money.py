"""Reads sums of money in any of the usual number formats, and tells their currency."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from .plain_text import plain

_CODES = (
    "aed ars aud bgn brl byn cad chf clp cny cop czk dkk egp eur gbp hkd huf idr ils inr isk jpy"
    " krw kzt mxn myr nok nzd php pln ron rub sar sek sgd thb twd uah usd vnd zar"
).split()
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP BRL".split()
# A sign that several currencies share stands for itself, unless the document names one of them.
_SHARED = {
    "$": _DOLLARS,
    "kr": ["SEK", "NOK", "DKK", "ISK"],
    "¥": ["JPY", "CNY"],
    "Rs": ["INR"],
}
_SIGNS = {
    **{code: code.upper() for code in _CODES},
    **{
        plain(sign): currency
        for currency, signs in {
            "$": "$ dollars",
            "kr": "kr",
            "¥": "¥",
            "Rs": "rs",
            "EUR": "€ euro euros",
            "GBP": "£",
            "USD": "us$ u$s",
            "CAD": "ca$ can$",
            "AUD": "a$ au$",
            "NZD": "nz$",
            "SGD": "s$",
            "HKD": "hk$",
            "TWD": "nt$ 新台幣",
            "MXN": "mx$",
            "BRL": "r$",
            "MYR": "rm",
            "INR": "₹",
            "PLN": "zl",
            "CZK": "kc",
            "RUB": "₽ руб рублеи рубля",
            "UAH": "₴ грн",
            "TRY": "₺",
            "ILS": "₪",
            "PHP": "₱",
            "THB": "฿",
            "JPY": "円",
            "CNY": "元 rmb 人民币",
            "KRW": "₩ 원",
        }.items()
        for sign in signs.split()
    },
}
_EITHER = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
_NOT_IN_A_WORD = "(?:(?<![a-zа-я])|(?![a-zа-я]))"
SIGN = re.compile(f"{_NOT_IN_A_WORD}(?:{_EITHER}){_NOT_IN_A_WORD}")
_SIGN_BEFORE = re.compile(rf"({SIGN.pattern})\.?[ :|)]*(-?)$")
_SIGN_AFTER = re.compile(rf" ?(?:\| )?({SIGN.pattern})(?! ?\d)")
_LONGEST_SIGN = 14  # with what may stand between it and its number
_NUMBER = re.compile(
    r"(?<![0-9/])(?<![0-9][.,:-])"
    r"(?P<whole>[1-9][0-9]{0,2}(?:(?:,[0-9]{2}){1,3},[0-9]{3}"
    r"|(?P<group>[.,' ])[0-9]{3}(?:(?P=group)[0-9]{3}){0,3})|[0-9]{1,9})"
    r"(?:[.,](?P<cents>[0-9]{1,2}|--?)|:-)?(?![0-9]|[.,/:-][0-9]| ?%)"
)
_AFTER_A_WORD = re.compile("(?<=[a-z] )[0-9]")
_MINUS_BEFORE = re.compile(r"(?<![-\w])-$")
_MINUS_AFTER = re.compile(r"-(?![-\w])| ?cr\b")
_ANNOUNCES = re.compile(
    r"(?:[.,][0-9]{2} ?|\(|\b(?:in|en|amount|total|currency|moneda|wahrung):? )\Z"
)
_CONFIRMS = re.compile(r"\.?[ :|]*(?:\$|[0-9][0-9.,' ]{0,12}[.,][0-9]{2}|$)|\)", re.MULTILINE)
_KANA = re.compile("[\u3041-\u30fa]|請求書|領収")
_SIMPLIFIED = re.compile("[计额发据账单]")


class Figure(NamedTuple):
    """A number in a line. Its start and end take in its currency's sign."""

    start: int
    end: int
    value: Decimal
    currency: str
    is_money: bool  # it has decimals or a currency, and so is no count or reference


def figures(line: str) -> Iterator[Figure]:
    """The numbers in a `plain` line, but for dates, times and percentages."""
    taken = 0
    for number in _NUMBER.finditer(line):
        start, end = number.span()
        currency, is_negative = "", False
        if before := _SIGN_BEFORE.search(line, max(taken, start - _LONGEST_SIGN), start):
            start, currency, is_negative = before.start(), _SIGNS[before[1]], bool(before[2])
        if after := _SIGN_AFTER.match(line, end):
            end, currency = after.end(), _SIGNS[after[1]]
        if number["group"] == " " and "." in number[0] and _AFTER_A_WORD.match(line, start):
            continue  # "Total 2 150.00" may be two items for 150
        is_negative |= bool(
            _MINUS_BEFORE.search(line, max(start - 1, 0), start)
            or _MINUS_AFTER.match(line, end)
            or (line[start - 1 : start] == "(" and line[end : end + 1] == ")")
        )
        digits = re.sub("[^0-9]", "", number["whole"])
        cents = (number["cents"] or "").replace("-", "0")
        value = Decimal(f"{digits}.{cents:0<2}" if cents else digits)
        taken = end
        yield Figure(
            start, end, -value if is_negative else value, currency, bool(cents or currency)
        )


def currency_of(printed: str, text: str) -> str:
    """The currency of a total that has the sign `printed`, or none, in a bill with this text.

    That is an ISO code, or a shared sign that the bill does not settle, or nothing.
    """
    named = set(_currencies_named(text))
    if not printed:
        codes = named - _SHARED.keys()
        meant = {sign for sign in named - codes if codes.isdisjoint(_SHARED[sign])} | codes
        printed = meant.pop() if len(meant) == 1 else ""
    if printed == "¥" and (_KANA.search(text) or _SIMPLIFIED.search(text)):
        return "JPY" if _KANA.search(text) else "CNY"
    fitting = named.intersection(_SHARED.get(printed, ()))
    return fitting.pop() if len(fitting) == 1 else printed


def _currencies_named(text: str) -> Iterator[str]:
    """Letters count only beside a price or where they are announced: "RON 95" is a fuel."""
    for sign in SIGN.finditer(text):
        before = text[max(sign.start() - _LONGEST_SIGN, 0) : sign.start()]
        is_letters = sign[0].isalpha() and sign[0].isascii()
        if not is_letters or _ANNOUNCES.search(before) or _CONFIRMS.match(text, sign.end()):
            yield _SIGNS[sign[0]]
