"""Rules out most documents as bills, at a small part of the cost of reading them as one."""

import re

from .model import MAX_UNNAMED_CHARS

_MAX_BILL_CHARS = 60_000
_OPENING_CHARS = 2500
_MAX_CHARS_TO_FIGURE = 120
# Every label of a total in words.py has one of these in it.
_TOTAL_STEMS = (
    "tota sum due pay paid amount charges betrag gesamt zahlen montant gler import pagar bedrag"
    " betal voldoen razem cznie zapł brutto итог всего сумма оплате 計 计 額 额 付 收 계 액"
).split() + ["i alt"]
# So has every name of a bill that may be long.
_NAME_STEMS = (
    "invoice receipt bill order confirm folio credit refund rechnung quittung bestell gutschrift"
    " fact fakt fatt fatur avoir commande pedido recibo ricevuta bolletta nota rachunek kvitt"
    " regning счет счёт квитанц 請求 領収 发票 發票 账单 청구 계산서"
).split()
# Decimals, a currency's sign, or a number that ends a cell.
_FIGURE = re.compile(r"[0-9](?:(?<=[$£€¥₩₹￥].)|[.,:][-0-9]| ?(?:[$£€円元원|\n]|kr|eur|руб|zł|$))")


def may_be_a_bill(text: str) -> bool:
    if len(text) > _MAX_BILL_CHARS:
        return False
    if len(text) > MAX_UNNAMED_CHARS:
        opening = text[:_OPENING_CHARS].lower()
        if not any(stem in opening for stem in _NAME_STEMS):
            return False
    lowered = text.lower()
    return any(_is_before_a_figure(stem, lowered) for stem in _TOTAL_STEMS if stem in lowered)


def _is_before_a_figure(stem: str, text: str) -> bool:
    """Runs of spaces do not count towards the distance, since they may push a figure far right."""
    return any(
        _FIGURE.search(re.sub("  +", " ", rest[:400])[:_MAX_CHARS_TO_FIGURE])
        for rest in text.split(stem)[1:]
    )
