"""A list's sums and drafts, and mail in a list."""

import datetime
import sqlite3
from contextlib import closing
from email.message import EmailMessage

import pytest
from helpers import ROOT, posix_only, to_the_end, write


def receipt(number, total, day="2025-03-14", shop="Corner Shop"):
    return f"{shop}\nReceipt no. {1000 + number}\nDate: {day}\nTotal {total}\n"


def message(number, sender, header=""):
    return (
        f"{header}From: {sender}\nTo: me@example.org\nSubject: Quagga {number}\n"
        f"Message-ID: <{number}@example.org>\nDate: 0{number} Mar 2025 10:00:00 +0000\n\n"
        f"The quagga weighs {number}00 kg.\n"
    )


def test_sums_are_decimal_by_currency_and_over_every_page(indexed, docs):
    files = {f"{n}.txt": receipt(n, "£0.10") for n in range(3)}
    files |= {"copy.txt": files["0.txt"], "letter.txt": "Corner Shop is closing.\nDate: 2025-04-02"}
    files |= {"euro.txt": receipt(7, "€1,284.50", "2025-04-01")}
    library = indexed(files | {"other.txt": receipt(8, "£9.00", shop="Garage")})
    result = library.list("corner shop", sum=True, limit=1, sort="amount", group_by="month")
    assert result["total"] == 5 and "letter.txt" in result["note"]
    assert result["sums"] == {"EUR": "1284.50", "GBP": "0.30", "no_amount": 1}
    assert result["groups"] == [
        {"key": "2025-04", "count": 2, "sums": {"EUR": "1284.50", "no_amount": 1}},
        {"key": "2025-03", "count": 3, "sums": {"GBP": "0.30", "no_amount": 0}},
    ]
    [row] = result["rows"]
    assert (row["amount"], row["currency"], row["amount_line"]) == (
        "1284.50",
        "EUR",
        "Total €1,284.50",
    )
    (docs / "1.txt").unlink()
    assert library.list("corner shop", sum=True)["sums"]["GBP"] == "0.20"


@pytest.mark.parametrize("final_day", ["2025-03-14", "2025-03-20"])
def test_the_drafts_of_one_invoice_are_flagged_and_a_series_is_not(library, docs, final_day):
    def invoice(number, day, total):
        work = "Design of the garden, with planting plan and two visits to the site.\n"
        terms = "Please pay within thirty days by bank transfer, quoting the number above.\n"
        return f"Invoice no. {number}\nDate: {day}\n{work}{terms}Total due £{total}\n"

    draft = write(
        docs / "invoice 1041 draft.txt", invoice(1041, "2025-03-14", "400.00"), age_days=2
    )
    final = write(docs / "invoice 1041.txt", invoice(1041, final_day, "450.00"))
    write(docs / "invoice 1042.txt", invoice(1042, "2025-03-14", "450.00"))
    library.index(docs)
    result = library.list(sum=True, sort="name")
    assert [row.get("versions") for row in result["rows"]] == [[str(final)], [str(draft)], None]
    assert result["sums"]["GBP"] == "1300.00"
    assert "include 400.00 GBP from the earlier ones" in library.list(sum=True, limit=1)["note"]


def test_each_message_is_a_row_and_one_kept_twice_counts_once(indexed, docs):
    senders = ["Ann <ann@example.org>", "Ann Lee <ANN@example.org>", "bob@example.org"]
    box = "".join(
        f"From x Sat Mar  1 10:00:00 2025\n{message(n, each)}\n"
        for n, each in enumerate(senders, 1)
    )
    library = indexed({"Inbox.mbox": box, "kept.eml": message(1, senders[0], "X-Status: read\n")})
    result = library.list(group_by="sender", line="weighs")
    assert result["total"] == 3
    assert result["groups"] == [
        {"key": "ann@example.org", "count": 2},
        {"key": "bob@example.org", "count": 1},
    ]
    row = result["rows"][0]
    assert (row["path"], row["title"], row["date"]) == (
        str(docs / "Inbox.mbox"),
        "Quagga 3",
        "2025-03-03",
    )
    assert row["where"].startswith("message 3") and row["line"] == "The quagga weighs 300 kg."
    assert "300 kg" in library.open(row["path"], where=row["where"])["text"]
    assert library.list(sender="ann")["total"] == library.list("from:ann")["total"] == 2
    assert library.list(after=datetime.date(2025, 3, 2))["total"] == 2


@pytest.mark.parametrize("attached_as", ["bill.txt", "renamed when saved.txt"])
def test_a_bill_that_is_both_attached_and_saved_is_added_once(indexed, docs, attached_as):
    def mailed(day, sent=0):
        mail = EmailMessage()
        mail["From"], mail["Date"] = "shop@example.org", f"{sent or day} Mar 2025 10:00:00 +0000"
        mail.set_content("Please find it attached.")
        mail.add_attachment(receipt(day, "£9.99", f"2025-03-{day}"), filename=attached_as)
        return mail.as_bytes()

    files = {"bill.txt": receipt(14, "£9.99"), "first.eml": mailed(14), "next.eml": mailed(28)}
    library = indexed(files | {"on.eml": mailed(28, sent=30)})
    result = library.list(sum=True, sort="name", group_by="month")
    twins = ["first.eml", "bill.txt", "on.eml", "next.eml"]
    assert [row["versions"] for row in result["rows"]] == [[str(docs / name)] for name in twins]
    assert [row.get("amount") for row in result["rows"]] == [None, "9.99", "9.99", None]
    assert result["sums"] == result["groups"][0]["sums"] == {"GBP": "19.98", "no_amount": 0}
    assert "Not added again" in result["note"] and "The sums include" not in result["note"]
    assert library.list(sum=True, ext="txt")["sums"]["GBP"] == "9.99"


def test_the_line_for_total_is_the_total_and_no_subtotal(indexed):
    library = indexed({"a.txt": "Receipt\nTotal items 2\nSub total £8.00\nGrand total £9.60"})
    assert library.list(line="total")["rows"][0]["line"] == "Grand total £9.60"


@posix_only
def test_a_migrated_index_says_that_its_fields_are_filling_in(library, data):
    write(data / "recall-folders.json", (ROOT / "tests/released/format_1.json").read_bytes())
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db:
        db.executescript((ROOT / "tests/released/format_1.sql").read_text("utf-8"))
    before = library.list("notice", sum=True)
    assert before["total"] == 1 and "still being filled in" in before["note"]
    to_the_end(library)
    after = library.list("notice", sum=True)
    assert after["total"] == 1 and "still being filled in" not in after["note"]
