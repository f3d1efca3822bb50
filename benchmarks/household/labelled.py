"""The 100 questions: model-labelled, and written without sight of the ranking.

A bare month name means the most recent such month, and "last year" the previous calendar year.
"""

from datetime import date
from typing import NamedTuple

from .copies import paths_of
from .dates import month_name, months_before
from .series import Issue, all_series


class Question(NamedTuple):
    """What someone types, and the right file followed by its byte-identical copies."""

    text: str
    answers: tuple[str, ...]
    kind: str


_ABOUT_ONE_OFFS = {
    "content": {
        "is my bike insured if it gets stolen in town": "Home/Insurance/policy_schedule.pdf",
        "how much did the insurers pay us after the pipe burst": "Home/Insurance/claim outcome.pdf",
        "was the carpet already stained when we moved in": "Home/Lease/checkin.docx",
        "what did the letting agent say they'd do about the mould": "Mail/Re Re back bedroom.eml",
        "dishwasher won't drain what do I do": "Home/Manuals/DW-460_EN.pdf",
        "how to get the child lock off the washer": "Home/Manuals/wm8_user_guide.pdf",
        "where is the stopcock": "Desktop/notes for house sitter.md",
        "is the laptop still under warranty": "Scans/IMG_2207.pdf",
        "quote for replacing the fence": "Mail/Quote as discussed.eml",
        "what did Owen's knee scan show": "Health/scan0052.pdf",
        "my blood tests, the ones where iron was low": "Health/results.pdf",
        "what to do if Theo eats a peanut": "Health/Theo action plan.pdf",
        "has Isla been vaccinated for tetanus": "Health/red book summary.docx",
        "Owen's glasses prescription": "Scans/Scan 3.pdf",
        "dog's microchip number": "Biscuit/vet card.pdf",
        "what does Isla need to bring on the school trip": "Kids/School/residential letter.pdf",
        "what did the teacher write about Isla's maths": "Kids/School/IP_report.pdf",
        "what time is swimming now": "Mail/Moving up a stage.eml",
        "the speech Owen gave at his brother's wedding": "Documents/Document1.docx",
        "who did we name as guardian for the kids": "Documents/mirror wills.pdf",
        "can we keep chickens on the allotment": "Documents/allotment.pdf",
        "how much luggage could we take on the Lisbon flight": "Travel/Lisbon/eticket.pdf",
        "are we covered for skiing": "Travel/cert_annual.pdf",
        "did we ever get compensation for that flight delay": "Mail/Your case 55102.eml",
        "when did we have the clutch done": "Car/doc00318.pdf",
        "my appeal about the parking ticket": "Car/letter to council.docx",
        "who do we call if the car breaks down on the motorway": "Car/membership.html",
        "how much will the bank let us borrow for a house": "Downloads/AIP_letter.pdf",
        "what the accountant said about claiming for working at home": (
            "Money/Tax/Few things before I file.eml"
        ),
        "proof that I cancelled the gym": "Mail/Sorry to see you go.eml",
        "how many holiday days can I carry over at work": "Work/Nadia/handbook.pdf",
        "letter confirming my promotion and new salary": "Work/Nadia/Confidential.eml",
        "that lentil and coconut thing we make": "Recipes/weeknight dal.txt",
        "grandma's lemon cake recipe": "Recipes/Nana's cake.docx",
        "which day does the recycling go out": "Home/bins.txt",
    },
    "amount": {
        "what did we order for 1249 pounds": "Downloads/order_confirmation.html",
        "the 1135 estimate": "Scans/Scan 7.pdf",
        "paperwork for the 11450 we paid": "Car/scan0027.pdf",
        "tax bill for £2117": "Money/Tax/SA_calc.pdf",
        "the policy that pays out 250k": "Money/life cover.pdf",
    },
    "identifier": {
        "QX7R4M": "Travel/Lisbon/eticket.pdf",
        "what is SDS-771204": "Home/Lease/DPC_certificate.pdf",
        "policy HC 4471 9920": "Home/Insurance/policy_schedule.pdf",
    },
    "file type": {
        "the spreadsheet with the paint colours": "Home/Untitled spreadsheet.xlsx",
        "excel file comparing pallet suppliers": "Work/Nadia/Book1.xlsx",
        "deck about the warehouse move": "Work/Nadia/allhands_v4.pptx",
        "slides on late deliveries": "Work/Nadia/QBR.pptx",
        "Isla's volcano powerpoint": "Kids/volcanoes isla.pptx",
        "email about where we stayed in Lisbon": "Travel/Lisbon/Reservation confirmed.eml",
        "the email chasing Tidewrack for an unpaid invoice": "Work/Owen/Overdue again.eml",
        "csv of charity donations": "Money/Tax/giving.csv",
    },
    "name": {
        "I think it was called scan 41": "Home/Lease/scan0041.pdf",
        "lease final v2": "Home/Lease/LeaseFinal_v2.docx",
        "that quickstart thing in my downloads": "Downloads/TH2-quickstart.pdf",
        "the ideas file in the Lisbon folder": "Travel/Lisbon/ideas.md",
        "copy of budget on the desktop": "Money/budget.xlsx",
    },
    "typo": {
        "sourdogh starter recipe": "Recipes/bread.md",
        "Isla pasport renewal": "Downloads/application_receipt.pdf",
        "physio excercises for knee": "Health/HEP_pellerin.pdf",
        "school unifrom": "Kids/School/uniform.html",
        "Nadia preformance reveiw": "Work/Nadia/PDR form.docx",
        "green tomatoe chutny": "Recipes/chutney.txt",
    },
    "final": {
        "the signed lease": "Home/Lease/scan0041.pdf",
        "final version of my CV": "Work/Nadia/CV/Nadia CV FINAL.docx",
        "Marlowe and Finch contract, not the draft": (
            "Work/Owen/Contracts/MF contract countersigned.pdf"
        ),
        "the childminder agreement we actually signed": "Kids/childminder agreement (2).pdf",
        "what royalty did Owen get in the final Lighthouse Mice contract": (
            "Work/Owen/Contracts/MF contract countersigned.pdf"
        ),
    },
    "language": {
        "Buchung der Ferienwohnung im Schwarzwald": "Travel/Schwarzwald/Buchung_4471.pdf",
        "Rechnung vom Kinderarzt wegen Theos Ohr": "Travel/Schwarzwald/scan0063.pdf",
        "la lettre du notaire sur la maison de ma tante": "Documents/France/courrier.pdf",
        "recette tarte pomme": "Recipes/de maman.txt",
        "cuánto era la fianza del coche alquilado en Sevilla": "Downloads/contrato_88213.pdf",
        "invitacion a la boda de Marisol": "Mail/Nos casamos.eml",
    },
}


def questions(today: date) -> list[Question]:
    """The questions about the household that `write_household` writes for the same day."""
    fixed = [
        Question(text, paths_of(path), kind)
        for kind, asked in _ABOUT_ONE_OFFS.items()
        for text, path in asked.items()
    ]
    dated = [
        Question(text, paths_of(issue.document.path), kind)
        for kind, asked in _about_series(today).items()
        for text, issue in asked.items()
    ]
    return fixed + dated


def _about_series(today: date) -> dict[str, dict[str, Issue]]:
    series = all_series(today)
    last, two_ago, three_ago = (today.year - years for years in (1, 2, 3))

    def issued(name: str, year: int, month: int) -> Issue:
        (issue,) = (
            issue
            for issue in series[name]
            if (issue.document.day.year, issue.document.day.month) == (year, month)
        )
        return issue

    def recent(text: str, name: str, months_ago: int) -> dict[str, Issue]:
        month = months_before(today, months_ago)
        return {text.format(month=month_name(month)): issued(name, month.year, month.month)}

    invoice, payslip, bill = series["invoice"][19], series["payslip"][7], series["electricity"][26]
    numbered_invoice, numbered_bill = series["invoice"][9], series["water"][4]
    return {
        "month and year": {
            f"electricity bill March {two_ago}": issued("electricity", two_ago, 3),
            f"bank statement for October {last}": issued("bank", last, 10),
            f"my June {three_ago} payslip": issued("payslip", three_ago, 6),
            f"how much was broadband in Feb {last}": issued("broadband", last, 2),
            f"water bill from August {two_ago}": issued("water", two_ago, 8),
            f"the invoice Owen sent in November {two_ago}": issued("invoice", two_ago, 11),
        },
        "year": {
            f"pension statement {two_ago}": issued("pension", two_ago, 6),
            f"boiler service in {three_ago}": issued("boiler", three_ago, 10),
        },
        "last year": {
            "last year's car insurance renewal": issued("car insurance", last, 9),
            "what was my pension worth last year": issued("pension", last, 6),
            "payslip from April last year": issued("payslip", last, 4),
            "what did we pay for electricity in January last year": issued("electricity", last, 1),
            "Owen's invoice to the brewery in May last year": issued("invoice", last, 5),
        },
        "month": {
            **recent("piano lessons invoice for {month}", "piano", 4),
            **recent("the {month} electricity bill", "electricity", 2),
            **recent("credit card transactions for {month}", "card", 3),
            **recent("{month} bank statement", "bank", 2),
        },
        "latest": {
            "my latest payslip": series["payslip"][-1],
            "most recent water bill": series["water"][-1],
            "latest bank statement": series["bank"][-1],
            "newest broadband bill": series["broadband"][-1],
            "latest gas safety certificate": series["boiler"][-1],
        },
        "amount": {
            f"which invoice was for {invoice.amount:.2f}": invoice,
            f"payslip where I took home {payslip.amount:.2f}": payslip,
            f"electricity bill for {bill.amount:.2f} pounds".replace(".", ","): bill,
        },
        "identifier": {
            f"invoice {numbered_invoice.reference}": numbered_invoice,
            numbered_bill.reference.replace("-", "").lower(): numbered_bill,
        },
    }
