"""An order that was cancelled, or a payment that failed, has no amount."""

import pytest
from hermes_recall.extractors.formats import extract
from hermes_recall.extractors.model import Limits
from hermes_recall.recall.text.passages import split_text
from hermes_recall.recall.workers.fields import amount_in
from hermes_recall.recall.workers.splitting import masked_passages


def amount(line):
    text = f"Shop\nYour order\n{line}\n7 May 2025\nOrder total: £33.00"
    document = extract(text.encode(), "a.txt", Limits())
    return amount_in(list(masked_passages(document, 1200, split_text)))


@pytest.mark.parametrize(
    "line",
    [
        "Your order has been cancelled",
        "Order #12-345 was canceled.",
        "We are sorry. You have not been charged.",
        "We've cancelled your booking",
        "Your payment was declined",
        "Status: Cancelled",
        "Ihre Bestellung wurde storniert",
        "Votre commande a été annulée",
        "Tu pedido ha sido cancelado",
    ],
)
def test_a_cancelled_order_has_no_amount(line):
    assert amount(line) is None


@pytest.mark.parametrize(
    "line",
    [
        "If your order is cancelled, we will tell you.",
        "Your order can be cancelled within 14 days.",
        "You have not been charged for delivery.",
        "You will not be charged until it ships.",
    ],
)
def test_terms_that_speak_of_cancelling_leave_the_amount(line):
    assert str(amount(line).value) == "33.00"
