"""Reads the total of one printed bill, once it is clear that the text is a bill, and only one."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from ..tables import Line
from . import words
from .kind import Kind, bill_numbers, kind_of
from .model import MAX_UNNAMED_CHARS, Total
from .money import currency_of
from .rows import Entry, Meaning, Row, entries_of, rows_of
from .total import is_paid_at_a_till, total_of

_MAX_LINE_CHARS = 160
_MAX_NUMBERED_LINES = 60
_REPLY = re.compile(r"^subject: (?:re|aw|sv|odp|r):", re.MULTILINE)
_PAGE = re.compile(r"(?:page|sheet) [^,]+")


def printed_total(lines: Iterator[Line]) -> Total | None:
    rows = rows_of(lines)
    kind, text = kind_of(rows), "\n".join(row.text for row in rows)
    if kind is Kind.OTHER or (kind is Kind.UNNAMED and len(text) > MAX_UNNAMED_CHARS):
        return None
    # An answer to a bill may repeat it, and would count it twice.
    if words.NEVER_IN_A_BILL.search(text) or _REPLY.search(text):
        return None
    entries = entries_of(rows)
    total = total_of(rows, entries, is_credit=kind is Kind.CREDIT)
    if total is None or _has_several_bills(rows, entries):
        return None
    if kind is Kind.UNNAMED and not _is_unnamed_bill(rows, entries, total):
        return None
    # A receipt may show a payment that failed before the one that was made.
    is_paid = total.meaning is Meaning.PAID or is_paid_at_a_till(entries, total)
    if kind is not Kind.CREDIT and not is_paid and words.CANCELLED.search(text):
        return None
    value = total.figure.value
    if kind is Kind.CREDIT:
        value = -total.size
    elif total.meaning is Meaning.PAID:  # which may be shown as taken off the balance
        value = total.size
    printed = next(
        (
            e.figure.currency
            for e in [total, *entries]
            if e.size == total.size and e.figure.currency
        ),
        "",
    )
    number = next((f"{name} {number}" for _, name, number in bill_numbers(rows)), "")
    currency, place = currency_of(printed, text), rows[total.row].line.place
    return Total(value, currency, _line_of(total, rows), place, number)


def _line_of(total: Entry, rows: list[Row]) -> str:
    """A label that stands above its figure is given too. Of a paragraph, only a part is given."""
    line = rows[total.row].line.text.strip()
    if total.label_row != total.row:
        line = f"{rows[total.label_row].line.text} / {line}"
    elif len(line) > _MAX_LINE_CHARS:
        line = line[: total.figure.end + 20][-_MAX_LINE_CHARS:]
    return " ".join(line.split())


def _is_unnamed_bill(rows: list[Row], entries: list[Entry], total: Entry) -> bool:
    """A budget has a total too, but nobody is asked for it or pays it."""
    meanings = {each.meaning for each in entries}
    said = {each.meaning for each in entries if each.size == total.size}
    is_taxed = Meaning.TAX in meanings or words.TAX.search(rows[total.label_row].text)
    speaks_of_a_bill = is_taxed or any(words.BILL.search(row.text) for row in rows)
    is_asked = Meaning.PAID in said or (Meaning.DUE in said and speaks_of_a_bill)
    is_paid = any(words.MEANS_OF_PAYMENT.search(row.text) for row in rows[total.row :])
    is_from_a_till = is_paid and (is_taxed or Meaning.CHANGE in meanings)
    return total.figure.is_money and bool(
        is_asked or is_from_a_till or is_paid_at_a_till(entries, total)
    )


def _has_several_bills(rows: list[Row], entries: list[Entry]) -> bool:
    """Whether totals stand under different numbers, or on pages that are each a whole bill."""

    def total_between(start: int, end: int) -> Entry | None:
        return total_of(rows, [each for each in entries if start <= each.row < end])

    numbered = bill_numbers(rows)
    if len(numbered) > _MAX_NUMBERED_LINES:
        return True
    numbers = [(name, number) for _, name, number in numbered]
    starts = [*(at for at, _, _ in numbered), len(rows)]
    with_totals = {
        each for each, span in zip(numbers, pairwise(starts), strict=True) if total_between(*span)
    }
    if len(with_totals) > len(dict(with_totals)):
        return True
    if len(numbers) > len(set(numbers)) == 1:  # one bill, with its number on every page
        return False
    totals = set()
    for _, page in groupby(range(len(rows)), lambda at: _PAGE.findall(rows[at].line.passage.where)):
        start, *rest = page
        end = start + len(rest) + 1
        if total := total_between(start, end):
            is_named = kind_of(rows[start:end]) is not Kind.UNNAMED
            if is_named or is_paid_at_a_till(entries, total):
                totals.add(total.size)
    return len(totals) > 1
