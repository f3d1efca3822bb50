"""Decides whether the day or the month comes first in a date such as 03/10/2025.

A document may prove it. If it does not, the other documents in its folder give a guess.
"""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .dates import Date, Order
from .languages import ENGLISH
from .near_duplicates import NearDuplicateKey
from .passages import Passage
from .year_order import YearPlace

_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]"
    "|T[NX]|UT|V[AT]|W[AIVY]"
)
# Signs of the United States. Dollars are none, since many countries have them.
_MONTH_FIRST = re.compile(
    rf"[A-Za-z],? +(?:{_STATES}),? +\d{{5}}(?:-\d{{4}})?\b(?! [A-Z][a-z]+$)"
    r"|\b(?:USA|U\.S\.A|(?i:united states|sales tax|mm/dd/yy(?:yy)?))\b",
    re.MULTILINE,
)
# Currencies, taxes, kinds of company, postcodes, telephone numbers and scripts of other countries.
_DAY_FIRST = re.compile(
    r"[£€₹₽₺₪₫฿₦]|\b(?:AU?|NZ|S|HK|R)\$|\b(?:RM|Rs\.?) ?\d|\(RM\)|\d ?(?:kr|zł|Kč|lei)\b"
    r"|\b(?:GBP|EUR|CHF|AUD|NZD|SGD|HKD|MYR|INR|IDR|THB|AED|BRL|MXN|PLN|CZK|DKK|NOK|RM"
    r"|VAT|TVA|IVA|BTW|ABN|GSTIN|CNPJ)\b"
    r"|\b(?i:mwst|gmbh|sarl|pty|pte|pvt|plc|sdn\.? ?bhd|dd/mm/yy(?:yy)?|fa[ckt]+uu?r[ae]?|fattura"
    r"|rechnung|fecha|datum|recibo|reçu|scontrino|united kingdom|australia|new zealand|ireland"
    r"|malaysia|singapore)\b"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|\b(?:NSW|VIC|QLD|TAS) \d{4}\b"
    r"|\+(?:[347]\d|5[1-8]|6[0-24-6]|9[01]) ?[\d(][\d ()-]{7}|\.(?:uk|au|nz|ie|my|sg)\b"
    r"|[\u0370-\u052f]{4}"
)
_SIGNS: dict[Order, re.Pattern[str]] = {"day": _DAY_FIRST, "month": _MONTH_FIRST}
_DAY_IS_FIRST = re.compile(r"(?<![0-9/-])(?:1[3-9]|2[0-9]|3[01])([-/])[01]?[0-9]\1(?:19|20|\d\d\b)")
_MONTH_IS_FIRST = re.compile(
    r"(?<![0-9/-])(?:0?[1-9]|1[0-2])([-/])(?:1[3-9]|2[0-9]|3[01])\1(?:19|20|\d\d\b)"
)
_PASSAGES_READ_FOR_ORDER = 4
_EAST_ASIAN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]{2}")
_SWEDISH_TILL = re.compile(r"\b(?:kvitto|att betala)\b", re.IGNORECASE)
_YEAR_FIRST_LANGUAGES = ("swedish", "hungarian", "lithuanian")
_WEEKDAYS = "mon tue wed thu fri sat sun".split()
_WEEKDAY = re.compile(
    rf"\b({'|'.join(_WEEKDAYS)})(?:(?:s|nes|rs|ur)?day|s|rs?)?\W{{1,3}}\Z", re.IGNORECASE
)
# The dates of one document, such as a bill's date and its due date, are mostly this close.
_NEAR_DAYS = 45
# How many of the 24 hashes of a document's MinHash make it a look-alike of others.
_SHARED_HASHES = 4


def is_year_first(text: str, language: str) -> bool:
    """Whether the text is from a country where 25-06-18 is a day of 2025."""
    if language in _YEAR_FIRST_LANGUAGES or _SWEDISH_TILL.search(text):
        return True
    return bool(_EAST_ASIAN.search(text)) and not _DAY_FIRST.search(text)


def year_shown(date: Date, others: list[Date]) -> YearPlace:
    """The place of the year in 25-06-18, if the document's plainer dates have one of its years."""
    years = {other.interpretations[0][:4] for other in others if not other.year_first}
    if date.interpretations[0][:4] in years:
        return "last"
    months = {other.interpretations[0][:7] for other in others if not other.year_first}
    return "first" if date.year_first[:7] in months else ""


def order_shown(date: Date, before: str, others: list[Date], text: str, language: str) -> Order:
    """The order that a document shows for one of its dates, which follows the words `before`."""
    if len(date.interpretations) == 1:
        return date.leading_part
    if proven := _only(other.leading_part for other in others):
        return proven
    day, month = map(datetime.date.fromisoformat, date.interpretations)
    readings: dict[Order, datetime.date] = {"day": day, "month": month}
    known = [other.interpretations[0] for other in others if len(other.interpretations) == 1]
    if order := _only(key for key, each in readings.items() if each.isoformat() in known):
        return order
    if named := _WEEKDAY.search(before):
        weekday = _WEEKDAYS.index(named[1].lower())
        if order := _only(key for key, each in readings.items() if each.weekday() == weekday):
            return order
    if language != ENGLISH:
        return "day"
    days = [datetime.date.fromisoformat(iso) for iso in known if len(iso) > len("2026-03")]
    months = {iso[:7] for iso in known}
    # A due date often falls in the month of the wrong reading, so the country is asked first.
    return (
        _order_by_country(text)
        or _only(key for key, each in readings.items() if each.isoformat()[:7] in months)
        or _only(
            key
            for key, each in readings.items()
            if any(abs((other - each).days) <= _NEAR_DAYS for other in days)
        )
    )


def document_order(passages: Sequence[Passage]) -> Order:
    """Which part comes first, if a document's other dates, its language or its country show it."""
    first = passages[:_PASSAGES_READ_FOR_ORDER]
    text = "\n".join(passage.text for passage in first)
    is_day, is_month = _DAY_IS_FIRST.search(text), _MONTH_IS_FIRST.search(text)
    if is_day or is_month:
        return "" if is_day and is_month else "day" if is_day else "month"
    return "day" if first and first[0].language != ENGLISH else _order_by_country(text)


def _order_by_country(text: str) -> Order:
    return _only(key for key, sign in _SIGNS.items() if sign.search(text))


def _only(orders: Iterable[Order]) -> Order:
    """The order on which all agree, if there is one."""
    distinct = set(filter(None, orders))
    return distinct.pop() if len(distinct) == 1 else ""


class Neighbours:
    """The documents of one folder that show their order. Guesses are never among them."""

    def __init__(self) -> None:
        self._counts = Counter[tuple[bool, Order]]()
        self._hashes: dict[Order, set[int]] = {"day": set(), "month": set()}

    def add(self, order: Order, has_dollars: bool, likeness: bytes) -> None:
        self._counts[has_dollars, order] += 1
        self._hashes[order] |= NearDuplicateKey.unpack(likeness).minhash

    def of_look_alikes(self, likeness: bytes) -> Order:
        """The order of those that share wording with a document, as one shop's receipts do."""
        minhash = NearDuplicateKey.unpack(likeness).minhash
        lead = len(minhash & self._hashes["day"]) - len(minhash & self._hashes["month"])
        return "" if abs(lead) < _SHARED_HASHES else "day" if lead > 0 else "month"

    def of_most(self, has_dollars: bool) -> Order:
        """The order of two in three, among those that are in dollars or those that are not."""
        day, month = self._counts[has_dollars, "day"], self._counts[has_dollars, "month"]
        if max(day, month) < max(2 * min(day, month), 1):
            return ""
        return "day" if day > month else "month"
