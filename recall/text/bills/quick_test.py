"""Rules out most documents as bills, at a small part of the cost of reading them as one."""

import re

from ..digits import ascii_digits
from .model import MAX_UNNAMED_CHARS

_MAX_BILL_CHARS = 60_000
_OPENING_CHARS = 2500
# Every label of a total in words.py has one of these in it.
_TOTAL_STEMS = (
    "tota|sum |sum:|summe|summa|suma| due|to pay|payable|please pay|payment amount|paid|amount"
    "|charges|come to|comes to|betrag|gesamt|zahlen|montant|payer|gler|importe|importo|pagar|pago"
    "|bedrag|betal|voldoen|i alt|razem|cznie|zapł|brutto|итог|всего|сумма|оплате|計|计|額|额|付|收"
    "|계|액"
).split("|")
# So has every name of a bill that may be long.
_NAME_STEMS = (
    "statement invoice receipt bill order confirm folio credit refund rechnung quittung bestell"
    " gutschrift factu fakt fattu fatur avoir commande pedido recibo ricevuta bolletta nota"
    " rachunek kvitt regning счет счёт квитанц 請求 領収 发票 發票 账单 청구 계산서"
).split()
_MONEY = re.compile(
    r"\d(?:(?<=[$£€¥₩₹￥].)|(?<=[$£€¥₩₹￥] .)|[.,](?:\d\d?(?![.,]?\d)|-)|:-"
    r"| ?(?:[$£€円元원₽]|kr|eur|руб|zł))"
)
_LAST_IN_LINE = re.compile(r"[^\n]*\d *(?:\n|$)")
_CHARS_AFTER_LABEL = 200


def may_be_a_bill(text: str) -> bool:
    """Whether a figure follows what may be the label of a total."""
    if len(text) > _MAX_BILL_CHARS:
        return False
    opening = text[:_OPENING_CHARS].lower()
    may_be_named = any(stem in opening for stem in _NAME_STEMS)
    if len(text) > MAX_UNNAMED_CHARS and not may_be_named:
        return False
    lowered = ascii_digits(text).lower()
    for stem in _TOTAL_STEMS:
        for rest in lowered.split(stem)[1:] if stem in lowered else ():
            # The figure may stand under its label, after a blank line.
            near = "\n".join(rest[:_CHARS_AFTER_LABEL].split("\n")[:3])
            if _MONEY.search(near) or (may_be_named and _LAST_IN_LINE.match(near)):
                return True
    return False
