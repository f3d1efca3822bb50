from base64 import b64encode

import pytest
from container_files import emlx, message, png
from hermes_recall.extractors.mail import eml
from hermes_recall.extractors.model import Document, Fields, Limits, Section


def read(data, **limits):
    return eml.read(bytes(data), Limits(**limits))


def bodies(data):
    return [(section.where, section.text) for section in read(data).sections[1:]]


def test_the_header_and_body_are_read():
    data = (
        b"Received: by a relay\r\nSubject: =?utf-8?q?Caf=C3?=\r\n =?utf-8?q?=A9?= rent\r\n"
        b"From: B\xc3\xbcro <a@example.com>\r\nTo: b@example.com,\r\n\t<broken@\r\n"
        b"Date: Mon, 2 Mar 2026 10:00:00 +0000\r\n\r\nHello,\r\n\r\nIt is due.\r\n"
    )
    header = (
        "From: Büro <a@example.com>\nTo: b@example.com, <broken@\n"
        "Date: Mon, 2 Mar 2026 10:00:00 +0000\nSubject: Café rent"
    )
    body = Section("Hello,\n\nIt is due.", "body", "line", heading="Café rent")
    fields = Fields(
        sender="Büro <a@example.com>", recipients="b@example.com, <broken@", subject="Café rent"
    )
    assert read(data) == Document([Section(header, "header"), body], "Café rent", fields=fields)


def test_a_body_sent_in_two_forms_comes_once():
    assert bodies(message("It is due.", "<p>It is <b>due</b>.")) == [("body", "It is due.")]


def test_html_is_read_when_the_plain_form_is_a_stub():
    data = message("See https://example.com/view-in-browser", "<h1>Notice</h1>It is due.")
    assert bodies(data) == [("body, section Notice", "Notice\nIt is due.")]


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s 5 €"),
        ("us-ascii", "utf-8", "Größe"),
        ("x-unknown", "cp1251", "Счёт на оплату аренды"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("iso-2022-jp", "iso2022_jp", "請求書"),
    ],
)
def test_odd_and_untrue_charsets_are_read(label, encoding, text):
    data = f"Content-Type: text/plain; charset={label}\n\n{text}".encode(encoding)
    assert bodies(data) == [("body", text)]


def test_attachments_are_named_and_read_unless_refused():
    data = message("See attached.", files={"reçu.txt": b"Paid", "keys.txt": b"Hidden"})
    document = read(data, refuses=lambda name: name == "keys.txt")
    assert [(section.where, section.text) for section in document.sections] == [
        ("header", "Subject: Rent\nAttachments: reçu.txt"),
        ("body", "See attached."),
        ("attachment reçu.txt", "Paid"),
    ]
    assert document.gaps == ["attachment keys.txt (refused by its name)"]


def test_an_attached_message_is_cited_by_its_subject():
    data = message("See attached.")
    data.add_attachment(message("It is due.", subject="Older"))
    assert bodies(data)[-1] == ("attachment Older, body", "It is due.")


def test_an_attached_message_in_base64_is_read():
    head = b"Subject: Fw\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    assert bodies(head + b64encode(bytes(message("Due."))))[-1] == ("body, body", "Due.")


def test_inline_pictures_are_offered_but_icons_are_not():
    data = message("See the picture.")
    for name, side in (("scan.png", 40), ("icon.png", 4)):
        data.add_related(png(side), "image", "png", cid=name, filename=name, disposition="inline")
    document = read(data)
    offered = [section.where for section in document.sections if section.pictures]
    assert (offered, document.gaps) == (["attachment scan.png, picture"], [])


def test_inline_messages_respect_the_nesting_limit():
    data = message("See below.")
    data.add_attachment(message("It is due."), disposition="inline")
    assert read(data, nesting=0).gaps == ["a forwarded message (nested too deeply)"]


def test_apple_mails_wrapping_is_left_out():
    assert read(emlx(message("It is due."))) == read(message("It is due."))


def test_a_web_archive_is_read_as_its_page():
    data = (
        b"From: <Saved by Blink>\nContent-Type: multipart/related; boundary=x\n\n"
        b"--x\nContent-Type: text/html\nContent-Location: a.html\n\n<h1>Rent</h1>Due\n"
        b"--x\nContent-Type: text/css\nContent-Location: a.css\n\np {}\n--x--\n"
    )
    assert read(data) == Document([Section("Rent\nDue", "section Rent", heading="Rent")])


def test_a_message_forwarded_inline_is_read():
    data = message("See below.")
    data.add_attachment(message("It is due."), disposition="inline")
    assert bodies(data) == [
        ("body part 1", "See below."),
        ("body part 2, header", "Subject: Rent"),
        ("body part 2, body", "It is due."),
    ]


def test_text_survives_a_missing_boundary():
    assert bodies(b"Content-Type: multipart/mixed; boundary=x\n\nDue.") == [("body", "Due.")]


def test_a_file_with_no_header_is_read_as_text():
    assert read(b"Just a note").sections == [Section("Just a note", unit="line")]
