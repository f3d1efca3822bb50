"""The result of reading a bill."""

from decimal import Decimal
from typing import NamedTuple

MAX_UNNAMED_CHARS = 4000  # of a receipt that does not say that it is one


class Total(NamedTuple):
    """What a bill comes to, and the line that says so."""

    value: Decimal  # negative for a credit note or a refund
    currency: str  # an ISO code; else the sign as printed, such as "$"; else empty
    line: str
    where: str
    number: str = ""  # what the bill calls itself, such as "invoice 102"
