"""Reads the total of an e-invoice: UBL, Italy's FatturaPA, or the XML of Factur-X and ZUGFeRD.

The XML reader gives each value as "Element: value", so stored text is enough, and has the line.
"""

import re
from collections.abc import Iterable
from decimal import Decimal

from ..tables import Line, cells
from .model import Total

_TOTALS = ("TaxInclusiveAmount", "GrandTotalAmount", "PayableAmount", "ImportoTotaleDocumento")
_PAYABLE = ("PayableAmount", "DuePayableAmount", "ImportoTotaleDocumento")
_ROUNDING = ("PayableRoundingAmount", "RoundingAmount")
_TYPE = ("InvoiceTypeCode", "CreditNoteTypeCode", "TypeCode", "TipoDocumento")
_CURRENCY = ("DocumentCurrencyCode", "InvoiceCurrencyCode", "currencyID", "Divisa")
# Orders and quotations have the same totals, and none of these.
_OF_A_CREDIT = ("CreditNoteTypeCode", "CreditedQuantity")
_OF_AN_INVOICE = (
    "InvoiceTypeCode",
    "InvoicedQuantity",
    "InvoiceCurrencyCode",
    "Divisa",
    *_OF_A_CREDIT,
)
# Document types from the code list UNTDID 1001.
_CREDIT_TYPES = ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532")
_PRO_FORMA_TYPE = "325"
_ITALIAN_CREDIT_TYPES = ("TD04", "TD08")
_DECIMAL = re.compile(r"[-+]?[0-9]{1,15}(?:\.[0-9]{1,6})?")


def is_e_invoice(text: str) -> bool:
    has_total = "Amount: " in text and any(f"{name}: " in text for name in _TOTALS)
    return has_total or "TipoDocumento: TD" in text


def e_invoice_total(lines: Iterable[Line]) -> Total | None:
    values: dict[str, list[tuple[str, Line]]] = {}
    identifier = ""
    for line in lines:
        for cell in cells(line.text):
            name, _, value = cell.partition(": ")
            # The invoice's own number is the last one before its type.
            if name == "ID" and values.keys().isdisjoint(_TYPE):
                identifier = value.replace(" ", "")
            values.setdefault(name, []).append((value, line))

    def first(*names: str) -> str:
        return next((values[name][0][0] for name in names if name in values), "")

    def number(*names: str) -> Decimal:
        return Decimal(first(*names) if _DECIMAL.fullmatch(first(*names)) else 0)

    kind = first(*_TYPE)
    is_several = any(len(values.get(name, ())) > 1 for name in _PAYABLE)
    if not first(*_OF_AN_INVOICE) or kind == _PRO_FORMA_TYPE or is_several:
        return None
    is_rounded = number(*_ROUNDING) and number(*_TOTALS) + number(*_ROUNDING) == number(*_PAYABLE)
    names = _PAYABLE if is_rounded else _TOTALS
    if not (total := number(*names)):
        return None
    name = next(name for name in names if name in values)
    is_credit = kind in _CREDIT_TYPES + _ITALIAN_CREDIT_TYPES or first(*_OF_A_CREDIT)
    currency = first(*_CURRENCY)
    return Total(
        -abs(total) if is_credit else total,
        currency if re.fullmatch("[A-Z]{3}", currency) else "",
        f"{name}: {first(name)}",
        values[name][0][1].place,
        f"invoice {identifier or first('Numero')}",
    )
