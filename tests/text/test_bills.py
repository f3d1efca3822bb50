from email.message import EmailMessage

import pytest
from bills import bills
from hermes_recall.extractors.formats import extract
from hermes_recall.extractors.model import Limits
from hermes_recall.recall.text.passages import split_text
from hermes_recall.recall.workers.fields import amount_in
from hermes_recall.recall.workers.splitting import masked_passages
from simple_pdf import assemble, page_objects, pdf_bytes, stream, text_commands

UBL = """<?xml version="1.0"?>
<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2" xmlns:cbc="b" xmlns:cac="a">
<cbc:ID>7</cbc:ID>
<cbc:{root}TypeCode>{code}</cbc:{root}TypeCode>
<cbc:DocumentCurrencyCode>SEK</cbc:DocumentCurrencyCode>
<cac:LegalMonetaryTotal>
<cbc:TaxExclusiveAmount currencyID="SEK">1000.4</cbc:TaxExclusiveAmount>
<cbc:TaxInclusiveAmount currencyID="SEK">1250.5</cbc:TaxInclusiveAmount>
{rest}
</cac:LegalMonetaryTotal>
</{root}>"""
FACTUR_X = """<rsm:CrossIndustryInvoice xmlns:rsm="r" xmlns:ram="a"><rsm:ExchangedDocument>\
<ram:ID>7</ram:ID><ram:TypeCode>{code}</ram:TypeCode></rsm:ExchangedDocument><ram:Settlement>\
<ram:InvoiceCurrencyCode>EUR</ram:InvoiceCurrencyCode><ram:Tax><ram:TypeCode>VAT</ram:TypeCode>\
</ram:Tax><ram:Summation><ram:TaxTotalAmount currencyID="EUR">19.00</ram:TaxTotalAmount>\
<ram:GrandTotalAmount>119.00</ram:GrandTotalAmount><ram:DuePayableAmount>0.00\
</ram:DuePayableAmount></ram:Summation></ram:Settlement></rsm:CrossIndustryInvoice>"""


def amount(content, name="a.txt", size=1200):
    data = content.encode() if isinstance(content, str) else content
    return amount_in(list(masked_passages(extract(data, name, Limits()), size, split_text)))


def money(content, name="a.txt"):
    found = amount(content, name)
    return found and f"{found.value} {found.currency}".strip()


def mail(subject, body, **attachments):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(body)
    for name, text in attachments.items():
        message.add_attachment(pdf_bytes([text]), "application", "pdf", filename=f"{name}.pdf")
    return message.as_bytes()


def ubl(root="Invoice", code=380, **amounts):
    rest = "".join(f"<cbc:{name}>{value}</cbc:{name}>" for name, value in amounts.items())
    return UBL.format(root=root, code=code, rest=rest)


@pytest.mark.parametrize("bill", bills(held_out=False), ids=lambda b: b.language + b.suffix)
def test_bills_give_their_total_and_look_alikes_none(bill):
    assert (
        money(bill.content(), f"a{bill.suffix}") or ""
    ) == f"{bill.amount} {bill.currency}".strip()


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("£1,284.50", "1284.50 GBP"),
        ("1.284,50 €", "1284.50 EUR"),
        ("1\u202f284,50\xa0zł", "1284.50 PLN"),
        ("CHF 1\u2019284.50", "1284.50 CHF"),
        ("€ 1.284,-", "1284.00 EUR"),
        ("￥１，２８４", "1284 ¥"),
        ("\u221212.50", "-12.50"),
        ("(12.50)", "-12.50"),
        ("£12.50 CR", "-12.50 GBP"),
        ("- 12.50", "12.50"),
        ("| | 12.5", "12.50"),
        ("€100.00 (£85.00)", "100.00 EUR"),
        ("$12.50", "12.50 $"),
        ("$12.50\nAll prices are in NZD", "12.50 NZD"),
        ("$12.50\nWe take payment in USD or in CAD", "12.50 $"),
        ("12.50\nThank you, Ron, for the PHP course", "12.50"),
        ("12.50\nKR600 shoes, and RON 95", "12.50"),
        ("12.03.2025", None),
        ("20%", None),
    ],
)
def test_number_formats_and_currencies(printed, expected):
    assert money(f"Invoice\nTotal {printed}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Receipt\nTotal 9.98\nRounding 0.02\n10.00\nCash 20.00\nChange 10.00", "10.00"),
        ("Receipt\nTotal 50.00\nDiscount 5.00\nTotal 45.00", "45.00"),
        ("Receipt\nTea 2.50\nCake 3.50\nTotal items 2", None),
        ("Invoice\nTotal parts 40.00\nTotal labour 60.00", None),
        ("Invoice\nTotal 100.00\nVAT 20.00\nAltogether 120.00", None),
        ("Invoice\nSubtotal 100.00\nBalance due 0.00", None),
        ("Invoice\nPrevious balance 30.00\nWork 50.00\nAmount due 80.00", None),
        ("Bill Smith Plumbing\nQuotation\nTotal 80.00", None),
        ("Payment reminder\nInvoice 12\nAmount due 80.00", None),
        ("Invoice 1\nTotal 80.00\nInvoice 2\nTotal 80.00", None),
        ("Invoice\nTotal 120.00\nReceived 3 May 40.00\nBalance due 80.00", "120.00"),
        ("Invoice\nWork 120.00\nPaid by card 40.00\nBalance due 80.00", None),
        ("Invoice\nPads 40.00\nTotal 40.00\nFitting 15.00\nTotal 15.00", None),
        ("Invoice\nTotal 100.00\nDelivery 20.00\nBalance 120.00", None),
        ("Invoice\nChair 100.00\nStool 50.00\nTotal 2 150.00", None),
        ("Water bill\nTotal due 200.00\nTotal due after June 5 220.00", "200.00"),
        ("Rechnung\nGesamt 595,00\nZahlbetrag mit Skonto 583,10", "595.00"),
        ("Angebot: 331\nRechnung 42\nGesamt 595,00", "595.00"),
        ("Borrowing\nTotal amount payable 5,400.00", None),
        (
            "Energy statement\nAmount due on previous statement 120.10\n"
            "Payments since last statement -120.10\nTotal amount due 142.67",
            "142.67",
        ),
        ("Shop\nTea 2.50\nCake 3.50\nSubtotal 6.00\nCash 10.00\nChange 4.00", "6.00"),
        ('# invoice\ntotal = 12.50\nprint("total", 12.50)', None),
    ],
)
def test_the_total_is_chosen_or_left_out(text, expected):
    assert money(text) == expected


@pytest.mark.parametrize("size", [40, 1200])
def test_a_value_under_its_label_is_cited_with_both(size):
    found = amount("Invoice 12\nFor the repair of a gate\nAmount due\n\n£80.00", size=size)
    assert found == ("80.00", "GBP", "Amount due / £80.00", "line 5")


def test_receipts_scanned_into_one_file_give_none():
    pages = [f"Corner shop\nTotal {n}.00\nCash {n}.00" for n in (4, 9)]
    assert money(pdf_bytes(pages[:1]), "a.pdf") == "4.00"
    assert money(pdf_bytes(pages), "a.pdf") is None


def test_a_mail_gives_the_total_of_its_one_bill():
    bill, terms = "Invoice 1\nTotal £80.00", "Terms\nPay within 30 days."
    found = amount(mail("Your invoice", "Total £80.00", bill=bill, terms=terms), "a.eml")
    assert found == ("80.00", "GBP", "Total £80.00", "attachment bill.pdf, page 1")
    assert money(mail("Two", "Here.", a=bill, b=bill.replace("1", "2")), "a.eml") is None
    assert money(mail("Re: Your invoice", "Paid.\nTotal £80.00"), "a.eml") is None


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (ubl(PrepaidAmount=1000, PayableAmount=250.5), "1250.50 SEK"),
        (ubl(PayableRoundingAmount=0.5, PayableAmount=1251), "1251.00 SEK"),
        (ubl("CreditNote", 381), "-1250.50 SEK"),
        (ubl("Order", 220), None),
        (ubl().replace("1250.5", "NaN"), None),
        (FACTUR_X.format(code=380), "119.00 EUR"),
        (FACTUR_X.format(code=381), "-119.00 EUR"),
    ],
    ids=["prepaid", "rounded", "credit", "order", "no number", "Factur-X", "Factur-X credit"],
)
def test_an_e_invoice_states_its_total(xml, expected):
    assert money(xml, "a.xml") == expected


def test_the_xml_in_a_pdf_counts_before_its_pages():
    objects = page_objects([text_commands("Rechnung\nSumme 100,00")])
    names = b" /Names << /EmbeddedFiles << /Names [(factur-x.xml) 6 0 R] >> >> >>"
    objects[0] = objects[0].removesuffix(b" >>") + names
    objects.append(b"<< /Type /Filespec /F (factur-x.xml) /EF << /F 7 0 R >> >>")
    objects.append(stream(FACTUR_X.format(code=380).encode()))
    found = amount(assemble(objects), "a.pdf")
    assert found == ("119.00", "EUR", "GrandTotalAmount: 119.00", "attachment factur-x.xml, line 1")
