"""The dates of receipts and bills, wherever they stand."""

import pytest
from dated_bills import BILLS
from helpers import first
from hermes_recall.recall.text.document_date import dates_in_text, file_dates

SAVED = 1_790_000_000 * 10**9  # in September 2026
PROSE = "The tenant keeps the garden tidy, and tells the landlord of any damage to the house.\n"


@pytest.mark.parametrize(("text", "date"), BILLS, ids=range(len(BILLS)))
def test_a_bill_settles_its_own_date(text, date):
    content = dates_in_text(text, "")
    assert content.interpretations == (date,)
    assert file_dates("a.txt", SAVED, content)[:2] in [(date, ""), (date, content.year_first)]


def test_the_year_comes_first_where_the_day_would_be_years_ahead():
    content = dates_in_text("SHOP\nTOTAL 2.00\n25-06-30 14:02", "")
    assert file_dates("a.txt", SAVED, content).date == "2025-06-30"


def test_a_statement_is_not_dated_by_its_entries():
    entries = "".join(f"{day}/02/2025 10:15 Shop 4.00\n" for day in range(20, 28))
    text = f"Statement for March 2025\nBalance 90.00\n{entries}"
    assert dates_in_text(text, "").interpretations == ("2025-03",)


def test_signs_of_two_countries_settle_nothing():
    text = "Invoice\nAustin, TX 78701\nTo: Leeds LS1 4AP\nDate: 03/10/2025\nTotal 8.00"
    assert dates_in_text(text, "").interpretations == ("2025-10-03", "2025-03-10")


@pytest.mark.parametrize(
    "text",
    [
        "Lease\nThe total rent is £900.00.\n" + PROSE * 40 + "Date: 14/03/2019 10:15",
        "Lease\n" + PROSE * 10 + "14/03/2019",
        "Invoice\nTotal 80.00\n" + PROSE * 50 + "Form printed 14/03/2019",
        "Invoice\nTotal 80.00\n" + PROSE * 200 + "Date: 14/03/2019",
        "Invoice\nTotal 80.00\nSort code: 20-11-25\nTel. 01.02.03.04.05\nv 1.2.24",
        "Release 10.11.12 of the tool",
    ],
    ids=range(6),
)
def test_a_last_page_or_a_code_gives_no_date(indexed, text):
    assert "date" not in first(indexed({"a.txt": "Quagga " + text}), "quagga")


def test_a_sheet_has_the_date_in_its_labelled_cell_and_none_from_its_table(indexed):
    library = indexed(
        {
            "a.csv": "Quagga,Ltd,Leeds\nNo. 7,Invoice date,14/03/2025\nTotal,1,80.00\n",
            "b.csv": "Date,Zebra invoice,Total\n14/03/2025,a,1.00\n15/03/2025,b,2.00\n",
        }
    )
    assert first(library, "quagga")["date"] == "2025-03-14"
    assert "date" not in first(library, "zebra")
