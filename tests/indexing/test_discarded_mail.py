"""What does not count as a message: trash, spam, and a body line that opens with "From "."""

import pytest
from container_files import mbox, message


def mail(subject, header="X-Other: 1"):
    return f"{header}\n".encode() + bytes(message("Invoice\nTotal 9.00", subject=subject))


def titles(library):
    return sorted(row.get("title", "") for row in library.list()["rows"])


@pytest.mark.parametrize(
    "header",
    [
        "X-Gmail-Labels: Trash",
        "X-Gmail-Labels: Category Updates,\n Spam,Unread",
        "X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,Papierkorb?=",
        "X-Status: AD",
    ],
)
def test_trash_and_spam_in_an_mbox_are_left_out(indexed, header):
    kept = mail("Kept", 'X-Gmail-Labels: Inbox,Trash collection,"Eggs, spam, ham"')
    assert titles(indexed({"All.mbox": mbox(mail("Gone", header), kept)})) == ["Kept"]


def test_trash_and_spam_in_a_maildir_are_left_out(indexed, docs):
    library = indexed(
        {
            "Mail/cur/1700000000.M1.host!2,S": mail("Kept"),
            "Mail/cur/1700000001.M1.host!2,S": mail("Trashed later"),
            "Mail/cur/1700000002.M1.host!2,ST": mail("Trashed"),
            "Mail/.Junk/cur/1700000003.M1.host!2,S": mail("Junk"),
            "Mail/.Junk/new/1700000004.M1.host": mail("New junk"),
            "Junk/a.eml": mail("Not a Maildir"),
        }
    )
    later = docs / "Mail/cur/1700000001.M1.host!2,S"
    later.rename(f"{later}T")
    library.index()
    assert titles(library) == ["Kept", "Not a Maildir"]


@pytest.mark.parametrize(
    "lines",
    [
        "From Monday 3 March 2025 10:00 we open\nNote: later",
        "From 9:00 to 17:00\nDate: 3 March",
        "From Monday 3 March 2025 10:00\nSubject: hours",
        "From ann@example.com at 10:00\nhttps://example.com",
    ],
)
def test_a_sentence_with_a_time_begins_no_message(indexed, lines):
    first = f"Subject: One\n\nHello\n\n{lines}\n\nBye\n".encode()
    assert titles(indexed({"a.mbox": mbox(first, mail("Two"))})) == ["One", "Two"]


@pytest.mark.parametrize(
    "line",
    [
        "- Mon Mar 03 10:00:00 2025",
        "17@xxx Mon Mar 03 10:00:00 +0000 2025",
        "ann at example.com  Mon Mar  3 10:00:00 2025",
        "ann Mon Mar  3 10:00 MET DST 2025",
        "ann@example.com Mon, 3 Mar 2025 10:00:00 +0100",
        "MAILER-DAEMON 2025-03-03 10:00:00",
        "- ",
        "",
    ],
)
def test_the_separators_of_mail_programs_begin_one(indexed, line):
    data = mbox(mail("One")) + f"\nFrom {line}\r\nSubject: Two\r\n\r\nHello\r\n".encode()
    assert titles(indexed({"a.mbox": data})) == ["One", "Two"]
