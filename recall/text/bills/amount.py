"""Gives the one total of a document that is a bill, or that has one attached."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from ..link_addresses import without_addresses
from ..passages import Passage
from ..tables import lines_of
from .e_invoice import e_invoice_total, is_e_invoice
from .model import Total
from .quick_test import may_be_a_bill

_MAX_PASSAGES = 2000
_WITHOUT_CENTS = ("JPY", "KRW", "CLP", "ISK", "VND", "¥")
_ATTACHMENT = re.compile(r".*attachment (?:.*?\.\w+(?: \(\d+\))?(?=, |$)|[^,]*)")
_SECOND_MESSAGE = re.compile(r"(?:^|, )message 2\b")


def amount_of(passages: Sequence[Passage]) -> Total | None:
    """The XML of an e-invoice counts first, then the text. Several bills give none."""
    if len(passages) > _MAX_PASSAGES:
        return None
    stated, printed = [], []
    for _, group in groupby(passages, _attachment):
        file = [passage for passage in group if not passage.days]  # a chat only speaks of bills
        text = without_addresses("\n".join(passage.text for passage in file))
        if is_e_invoice(text):
            stated.append(e_invoice_total(lines_of(file)))
        elif may_be_a_bill(text):
            # Its patterns are slow to compile, and many workers never meet a bill.
            from .printed import printed_total

            printed.append(printed_total(lines_of(file)))
    from_xml, from_text = list(filter(None, stated)), list(filter(None, printed))
    if not (from_xml or from_text) or _are_several(from_xml) or _are_several(from_text):
        return None
    if any(_SECOND_MESSAGE.search(passage.where) for passage in passages):
        return None
    # An attachment follows the message that speaks of it, and is the better source.
    return _in_cents((from_xml or from_text)[-1])


def _attachment(passage: Passage) -> str:
    found = "attachment " in passage.where and _ATTACHMENT.match(passage.where)
    return found[0] if found else ""


def _are_several(totals: list[Total]) -> bool:
    """An invoice and its receipt are one bill. Two invoices are two, even for the same sum."""
    numbers = {total.number for total in totals if total.number}
    names = {number.rpartition(" ")[0] for number in numbers}
    return len({total.value for total in totals}) > 1 or len(numbers) > len(names)


def _in_cents(total: Total) -> Total:
    if total.currency in _WITHOUT_CENTS or total.value != round(total.value, 2):
        return total
    return total._replace(value=total.value.quantize(Decimal("0.01")))
