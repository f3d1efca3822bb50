"""winmail.dat, by itself and inside a message."""

import struct

import pytest
from compressed_rtf import compress
from container_files import message, places, read, zipped
from hermes_recall.recall.privacy.policy import member_test
from packed_files import winmail

QUOTE = (b"QUOTEF~1.TXT", b"Slates cost 80.", {0x3707: "Quote für Dach.txt"})


@pytest.mark.parametrize(
    "body",
    [
        {"properties": {0x1000: "Café at noon"}},
        {"properties": {}, "attributes": {0x800C: b"Caf\xe9 at noon\0"}},
        {"properties": {0x1013: "<p>Café at noon</p>".encode(), 0x3FDE: 65001}},
        {"properties": {0x1009: compress(rb"{\rtf1\ansi Caf\'e9 at noon}")}},
    ],
)
def test_each_kind_of_body(body):
    assert places(winmail(**body), "winmail.dat") == [("body", "Café at noon")]


def test_the_header_in_an_old_code_page():
    attributes = {
        0x8004: "Счёт\0".encode("cp1251"),
        0x8000: bytes(8) + b"Ada\0SMTP:ada@example.org\0",
        0x8005: struct.pack("<7H", 2026, 3, 3, 9, 15, 0, 2),
    }
    attached = [("Акт.txt".encode("cp1251"), b"Paid", {})]
    data = winmail({0x8208: "Hall"}, attached, [{0x3001: "Bo"}], attributes, code_page=1251)
    assert places(data, "ATT00001.bin")[0][1].splitlines() == [
        "From: Ada <ada@example.org>",
        "To: Bo",
        "Date: Tue, 03 Mar 2026 09:15:00 +0000",
        "Subject: Счёт",
        "Location: Hall",
        "Attachments: Акт.txt",
    ]


def test_attachments_and_embedded_messages():
    inner = winmail({0x0037: "Roof", 0x1000: "See the quote"}, [QUOTE])
    ending_in_zeros = (b"A.ZIP", b"", {0x3701: zipped({"a.txt": "Rent"})})
    data = winmail({}, [(b"Roof", b"", {0x3701: [inner]}), ending_in_zeros, (b".env", b"A=1", {})])
    document = read(data, "winmail.dat", refuses=member_test([]))
    found = {section.where: section.text for section in document.sections}
    assert found["attachment Roof, body"] == "See the quote"
    assert found["attachment Roof, attachment Quote für Dach.txt"] == "Slates cost 80."
    assert found["attachment A.ZIP, attachment a.txt"] == "Rent"
    assert document.gaps == ["attachment .env (refused by its name)"]


def test_in_a_message_its_parts_are_the_messages_own():
    data = winmail({0x1000: "See the quote.", 0x8208: "Hall"}, [QUOTE])
    assert places(message("See the\nquote.", files={"winmail.dat": data}), "a.eml") == [
        ("header", "Subject: Rent\nLocation: Hall\nAttachments: Quote für Dach.txt"),
        ("body", "See the\nquote."),
        ("attachment Quote für Dach.txt", "Slates cost 80."),
    ]
    other = places(message("Scanned for viruses.", files={"winmail.dat": data}), "a.eml")
    assert [text for _, text in other[1:3]] == ["Scanned for viruses.", "See the quote."]


def test_damage_is_reported_and_costs_only_what_follows():
    data = winmail({0x1000: "Hello"}, [QUOTE, (b"B.TXT", b"x" * 100, {})])
    document = read(data[:-60], "winmail.dat")
    assert document.sections[-1].text == "Slates cost 80."
    assert document.gaps[0] == "an attachment (damaged)"
    document = read(message("Hello", files={"winmail.dat": data[:20]}), "a.eml")
    assert document.gaps == ["attachment winmail.dat (damaged)"]
