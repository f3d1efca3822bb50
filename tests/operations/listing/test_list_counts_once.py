"""What a list merges, what it counts apart, and what its note admits to."""

import sqlite3
import zipfile
from contextlib import closing

import pytest
from helpers import ROOT, posix_only, to_the_end, write

RENT = "Rent receipt\nFlat 2\nTotal £800.00\n"


def mail(key, subject, body, day=5, sender="ann@example.org", header=""):
    return (
        f"From: {sender}\nTo: me@example.org\nSubject: {subject}\n{header}"
        f"Message-ID: <{key}@example.org>\nDate: {day} Mar 2025 10:00:00 +0000\n"
        f"Content-Type: text/plain; charset=utf-8\n\n{body}\n"
    )


def box(*messages):
    return "".join(f"From x Sat Mar  1 10:00:00 2025\n{each}\n" for each in messages)


def test_different_messages_with_one_id_count_apart(indexed):
    bodies = ["Receipt 7\nTotal £1.00", "Receipt 8\nTotal £20.00", "Receipt 9\nTotal £20.00"]
    library = indexed({"a.mbox": box(*(mail(1, "Your receipt", each) for each in bodies))})
    result = library.list(sum=True)
    assert (result["total"], result["sums"]["GBP"]) == (3, "41.00")


@pytest.mark.parametrize(
    ("tag", "warning"), [("[EXT] ", ""), ("***SPAM*** ", ""), ("", "This came from outside.\n\n")]
)
def test_a_message_that_was_marked_on_delivery_counts_once(indexed, tag, warning):
    body = "Receipt\nTotal £30.00"
    marked = mail(1, f"{tag}Order", warning + body)
    result = indexed({"a.mbox": box(mail(1, "Order", body)), "b.eml": marked}).list(sum=True)
    assert (result["total"], result["sums"]["GBP"]) == (1, "30.00")


def test_the_same_bytes_under_different_dates_count_apart(indexed):
    names = ["2025-01.txt", "2025-02.txt", "2025-03.txt", "old/2025-02.txt", "rent.txt"]
    library = indexed(dict.fromkeys(names, RENT))
    result = library.list(sum=True)
    assert (result["total"], result["sums"]["GBP"]) == (3, "2400.00")
    assert "counted apart" in result["note"]
    months = [f"{month} 2025" for month in ("January", "February", "March")]
    assert [library.list(after=each, before=each)["total"] for each in months] == [1, 1, 1]


@pytest.mark.parametrize(
    ("subject", "header"),
    [
        ("Fwd: Your receipt", ""),
        ("For the accounts", "References: <1@example.org>\n"),
    ],
)
def test_a_receipt_forwarded_inline_is_flagged(indexed, subject, header):
    first, second = (f"Receipt no. {number}\nTotal £10.00" for number in (991, 992))
    forward = f"fyi\n\n---------- Forwarded message ---------\nFrom: ann@example.org\n\n{first}"
    messages = [
        mail(1, "Your receipt", first, day=1),
        mail(2, "Your receipt", second, day=2),
        mail(3, subject, forward, day=20, header=header),
    ]
    result = indexed({"a.mbox": box(*messages)}).list(sum=True)
    assert ["versions" in row for row in result["rows"]] == [True, False, True]
    assert "include 10.00 GBP" in result["note"]


@pytest.mark.parametrize("before", [box(mail(1, "Old", "alpha")), ""], ids=["full", "empty"])
def test_a_mailbox_that_changed_since_the_last_run_is_named(indexed, docs, before):
    library = indexed({"mail/in.mbox": before, "papers/a.txt": "alpha"})
    assert "in.mbox" not in library.list("delta").get("note", "")
    write(docs / "mail/in.mbox", before + box(mail(2, "New", "delta", day=9)))
    for filters in ({"words": "delta"}, {"after": "2025-03-08"}, {"sender": "bob"}):
        assert "in.mbox" in library.list(**filters)["note"]
    assert "note" not in library.list(path="papers/")


def test_a_sender_is_grouped_by_address_whatever_the_name(indexed):
    senders = [
        '"Müller, José" <J@M.example>',
        "j@m.example",
        '"Jo (work) [x@y.example]" <j@m.example>',
    ]
    messages = (mail(n, "Hi", f"text {n}", sender=each) for n, each in enumerate(senders))
    result = indexed({"a.mbox": box(*messages)}).list(group_by="sender")
    assert result["groups"] == [{"key": "j@m.example", "count": 3}]


def test_an_archive_that_fits_the_words_is_named(library, docs):
    write(docs / "a.txt", "Grocer\nReceipt\n1 May 2025\nTotal £1.00\n")
    for name, shop in (("bills.zip", "Grocer"), ("other.zip", "Garage")):
        with zipfile.ZipFile(docs / name, "w") as archive:
            for year in (2024, 2025):
                archive.writestr(f"{year}.txt", f"{shop}\nReceipt\n1 June {year}\nTotal £{year}.00")
    library.index(docs)
    note = library.list("grocer", after="2025", before="2025", sum=True)["note"]
    assert "bills.zip" in note and "other.zip" not in note


def test_or_between_words_is_explained(indexed):
    result = indexed({"a.txt": "quagga", "b.txt": "zebra"}).list("quagga OR zebra")
    assert result["total"] == 0 and "one list for each" in result["note"]


@pytest.mark.parametrize("name", ["in.mbox", "Trash"])
def test_an_emptied_mailbox_is_no_document(indexed, docs, name):
    library = indexed({name: box(mail(1, "Old", "alpha"))})
    write(docs / name, "")
    library.index(docs)
    assert library.list() == {"total": 0, "rows": [], "next_offset": None}


@posix_only
def test_an_offline_mailbox_of_format_1_is_named_when_mail_is_filtered(library, data):
    write(data / "recall-folders.json", (ROOT / "tests/released/format_1.json").read_bytes())
    with closing(sqlite3.connect(data / "recall-index.sqlite3")) as db:
        db.executescript((ROOT / "tests/released/format_1.sql").read_text("utf-8"))
        db.executescript("UPDATE documents SET readers = 'mailbox:1'")
    to_the_end(library)
    result = library.list(sender="ann")
    assert result["total"] == 0 and "Mailboxes whose messages are not counted" in result["note"]
