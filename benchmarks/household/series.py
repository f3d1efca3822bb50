"""Look-alike documents: each series comes from one template and differs in date and figures."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from .dates import issue_days, month_name, months_before, spelled
from .document import Document

_ADDRESS = "14 Larkspur Row, Wexbridge"
_SHOPS = (
    "Greenhithe Grocers",
    "Pennywell Pharmacy",
    "Corner Crust Bakery",
    "Ridgeway Fuel",
    "Wexbridge Buses",
    "Inkwell Books",
    "Tolly Hardware",
    "Saffron Lane Takeaway",
)
_CLIENTS = ("Marlowe & Finch Books", "Hollowell Brewery", "Tidewrack Magazine", "Quillby Games")
_JOBS = ("Cover illustration", "Spot illustrations", "Poster artwork", "Character sketches")


class Issue(NamedTuple):
    """One document of a series, with the amount in pounds and the reference printed on it."""

    document: Document
    amount: float
    reference: str


Template = Callable[[date, float, str], tuple[str, str]]


def all_series(today: date) -> dict[str, list[Issue]]:
    """Every series by name, oldest issue first."""
    first_lesson = months_before(today, 10)
    lessons = [day for day in issue_days(today, 2) if day >= first_lesson]
    return {
        "electricity": _issues(_electricity, issue_days(today, 9), "VE", (70, 190)),
        "broadband": _issues(_broadband, issue_days(today, 17), "SK", (31, 48)),
        "water": _issues(_water, issue_days(today, 12, (2, 5, 8, 11)), "WW", (95, 150)),
        "bank": _issues(_bank, issue_days(today, 28), "ST", (2900, 5200)),
        "card": _issues(_card, issue_days(today, 20)[-18:], "CC", (200, 640)),
        "payslip": _issues(_payslip, issue_days(today, 25), "PR", (2610, 2890)),
        "invoice": _issues(_invoice, issue_days(today, 14), "OP", (1010, 2400)),
        "piano": _issues(_piano, lessons, "PL", (50, 69)),
        "car insurance": _issues(_car_insurance, issue_days(today, 6, (9,)), "MT", (410, 590)),
        "pension": _issues(_pension, issue_days(today, 21, (6,)), "PN", (41000, 49000)),
        "boiler": _issues(_boiler, issue_days(today, 15, (10,)), "GS", (75, 99)),
    }


def _issues(
    template: Template, days: list[date], prefix: str, pounds: tuple[int, int]
) -> list[Issue]:
    rng = random.Random(prefix)
    low, high = pounds
    amounts = [pence / 100 for pence in rng.sample(range(low * 100, high * 100), len(days))]
    number = rng.randrange(20000, 80000)
    issues = []
    for day, amount in zip(days, amounts, strict=True):
        number += rng.randrange(1, 60)
        reference = f"{prefix}-{number}"
        path, text = template(day, amount, reference)
        issues.append(Issue(Document(path, day, text), amount, reference))
    return issues


def _purchases(day: date, total: float, reference: str) -> list[str]:
    """Rows of date, shop and amount, within the month of `day`, that add up to `total`."""
    rng = random.Random(reference)
    pence = round(total * 100)
    cuts = [0, *sorted(rng.sample(range(1, pence), 7)), pence]
    days = sorted(rng.sample(range(2, day.day), 8))
    return [
        f"{day.replace(day=on):%d/%m/%Y} | {rng.choice(_SHOPS)} | {(end - start) / 100:.2f}"
        for on, start, end in zip(days, cuts[:-1], cuts[1:], strict=True)
    ]


def _electricity(day: date, amount: float, reference: str) -> tuple[str, str]:
    """The date is only in the text."""
    text = f"""Voltmere Energy
Your electricity bill
Nadia Thornquist, {_ADDRESS}
Bill date: {spelled(day)}
Bill number: {reference}
Electricity used since your previous bill: {round((amount - 15) / 0.27)} kWh
Standing charge: £15.00
Total to pay, including VAT: £{amount:.2f}
We will collect this by Direct Debit in ten days. Your tariff is Evergreen Variable.
If the power goes off, check your fuse box first and then call your network operator."""
    return f"Bills/Electricity/bill_{reference[3:]}.pdf", text


def _broadband(day: date, amount: float, reference: str) -> tuple[str, str]:
    """The date is only in the name."""
    text = f"""Skerry Broadband: your monthly bill
Account holder: Owen Pellerin. Reference {reference}.
Fibre 150 internet and line rental: £29.00
Calls outside your plan: £{amount - 29:.2f}
Total: £{amount:.2f}
There is nothing you need to do. We will take the payment from your usual account."""
    return f"Bills/Broadband/skerry-{day.isoformat()}.html", text


def _water(day: date, amount: float, reference: str) -> tuple[str, str]:
    """A scanner named it, and the date is in digits."""
    text = f"""Wexvale Water
Quarterly water and sewerage bill {reference}
Issued {day:%d/%m/%Y} for {_ADDRESS}
Fresh water: £{amount - 44:.2f}
Wastewater and drainage: £44.00
Amount due: £{amount:.2f}
Please pay within 21 days. A dripping tap can waste a bathful every week."""
    return f"Scans/scan{(day.year % 50) * 12 + day.month + 100:04}.pdf", text


def _bank(day: date, amount: float, reference: str) -> tuple[str, str]:
    rows = "\n".join(_purchases(day, round(amount / 6, 2), reference))
    text = f"""Harrowgild Bank
Joint current account statement {reference}
N Thornquist and O Pellerin, {_ADDRESS}
Statement date {day.day} {month_name(day)[:3]} {day.year}
Date | Paid to | Amount
{day:01/%m/%Y} | Standing order Oakhanger Lettings | 1,375.00
{rows}
Closing balance £{amount:,.2f}
Tell us at once if you do not recognise a payment."""
    return f"Money/Bank/{day.year}/Statement_{day:%Y%m%d}.pdf", text


def _card(day: date, amount: float, reference: str) -> tuple[str, str]:
    text = "\n".join(["Date | Merchant | Amount", *_purchases(day, amount, reference)])
    return f"Money/Credit card/transactions_{day:%Y_%m}.csv", text


def _payslip(day: date, amount: float, reference: str) -> tuple[str, str]:
    text = f"""Brightfen Logistics Ltd
Payslip {reference}
Employee: Nadia Thornquist, Operations
Pay date: {month_name(day)} {day.day}, {day.year}
Salary and overtime | {amount + 1043:,.2f}
Income tax | 612.00
National Insurance | 241.00
Pension contribution | 190.00
Net pay | £{amount:,.2f}
Paid by transfer. Questions to payroll@example.com."""
    name = f"payslip {month_name(day)[:3]} {day:%y}" if day.month % 3 else f"PS_{reference[3:]}"
    return f"Work/Nadia/Payslips/{name}.pdf", text


def _invoice(day: date, amount: float, reference: str) -> tuple[str, str]:
    text = f"""Invoice {reference}
Owen Pellerin Illustration, {_ADDRESS}
Date: {day.isoformat()}
To: {_CLIENTS[day.month % 4]}
{random.Random(reference).choice(_JOBS)}, including one round of changes
Total due: £{amount:,.2f}
Please pay by {(day + timedelta(days=14)).isoformat()}, quoting the invoice number. Thank you."""
    return f"Work/Owen/Invoices/Invoice {reference}.docx", text


def _piano(day: date, amount: float, reference: str) -> tuple[str, str]:
    """Under a year old, so that each month's name occurs once."""
    text = f"""From: Cecily Ambrook <cecily@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: Piano lessons invoice for {month_name(day)}

Dear Nadia,
Isla's lessons and sheet music come to £{amount:.2f} this month. Please quote {reference}.
Best wishes, Cecily"""
    return f"Mail/Piano/Piano lessons {reference}.eml", text


def _car_insurance(day: date, amount: float, reference: str) -> tuple[str, str]:
    text = f"""Kestrelgate Motor
Your car insurance renewal {reference}
Sent {day.day}th {month_name(day)} {day.year}
Vehicle: Halden Tourer estate. Drivers: Owen Pellerin and Nadia Thornquist.
Comprehensive cover for twelve months. Annual premium £{amount:.2f}. Excess £300.
Your policy renews automatically unless you tell us otherwise within 21 days."""
    return f"Car/Insurance/renewal_{reference[3:]}.pdf", text


def _pension(day: date, amount: float, reference: str) -> tuple[str, str]:
    text = f"""Stonecrop Pensions
Annual pension statement {reference} for Nadia Thornquist
Value of your pot on {spelled(day)}: £{amount:,.2f}
Your savings are in the Balanced Growth fund. The yearly charge is 0.4 per cent.
Values can fall as well as rise. Your chosen retirement age is 66."""
    return f"Money/Pension/ABS_{reference[3:]}.pdf", text


def _boiler(day: date, amount: float, reference: str) -> tuple[str, str]:
    text = f"""Emberley Heating
Boiler service and gas safety record {reference}
Visit on {day:%d.%m.%y} at {_ADDRESS}
Burner cleaned, flue tested, carbon monoxide alarm working. Safe to use.
Charge to the landlord: £{amount:.2f}"""
    return f"Home/Boiler/gas cert {day.year}.pdf", text
