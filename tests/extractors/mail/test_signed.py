"""Signed files and signed mail."""

import base64

import pytest
from container_files import message, msg, places, read
from hermes_recall.extractors.model import Unreadable
from packed_files import enveloped, signed, signed_in_pieces

TABLE = b"Item,Cost\nhay,2\n"
INNER = bytes(message("The fee is due.", files={"a.txt": b"Rent"}))
SHOWN = [("body", "The fee is due."), ("attachment a.txt", "Rent")]
FORMS = {
    "der": signed(TABLE),
    "ber": signed_in_pieces(TABLE),
    "base64": base64.b64encode(signed_in_pieces(TABLE)),
    "pem": b"-----BEGIN PKCS7-----\r\n%s-----END PKCS7-----" % base64.encodebytes(signed(TABLE)),
    "nested": signed(base64.encodebytes(signed_in_pieces(signed(TABLE), 300))),
}


def smime(data, kind='application/pkcs7-mime; name="smime.p7m"'):
    head = f"Subject: Fee\nContent-Type: {kind}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + base64.encodebytes(data)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["a.csv.p7m", "a.csv.P7M.p7m", "a.csv"])
def test_each_form_gives_the_file_inside(form, name):
    assert places(FORMS[form], name) == [("attachment a.csv", "Item | Cost\nhay | 2")]


@pytest.mark.parametrize(
    ("data", "reason"),
    [(enveloped(), "encrypted"), (signed(None), "empty"), (signed(TABLE)[:40], "damaged")],
    ids=["encrypted", "detached", "cut"],
)
def test_why_there_is_no_text(data, reason):
    with pytest.raises(Unreadable) as caught:
        read(data, "a.p7m")
    assert caught.value.reason == reason


@pytest.mark.parametrize(
    "kind", ["application/x-pkcs7-mime", "application/octet-stream; name=smime.p7m"]
)
def test_opaque_mail_reads_as_if_it_were_not_signed(kind):
    assert places(smime(signed(INNER), kind), "a.eml") == [
        ("header", "Subject: Fee\nAttachments: a.txt"),
        *SHOWN,
    ]


def test_opaque_mail_in_outlook_and_saved_by_itself():
    saved = msg({0x0037: "Fee"}, [], [{0x3707: "smime.p7m", 0x3701: ("0102", signed(INNER))}])
    assert places(saved, "a.msg")[1:] == SHOWN
    part = signed(b"Content-Type: text/html\r\n\r\n<p>Due</p>")
    assert places(part, "smime.p7m") == [("attachment smime.eml, body", "Due")]


@pytest.mark.parametrize(
    ("data", "why"),
    [(enveloped(), "encrypted"), (signed(smime(enveloped())), "encrypted"), (b"0\x82", "damaged")],
    ids=["encrypted", "then signed", "cut"],
)
def test_mail_whose_body_cannot_be_read_keeps_its_header(data, why):
    document = read(smime(data), "a.eml")
    assert (document.title, document.gaps) == ("Fee", [f"the body ({why})"])


def test_a_detached_signature_leaves_no_trace():
    head = b"Subject: Fee\nContent-Type: multipart/signed; boundary=B\n\n--B\n"
    signature = smime(signed(None), "application/octet-stream; name=signature.bin")
    document = read(head + INNER + b"\n--B\n" + signature + b"--B--\n", "a.eml")
    assert [section.text for section in document.sections] == [
        "Subject: Fee\nAttachments: a.txt",
        *(text for _, text in SHOWN),
    ]
    assert not document.gaps


def test_an_attached_signed_file_is_an_attachment():
    mail = smime(signed(b"Rent"), "application/pkcs7-mime; name=a.txt.p7m")
    assert places(mail, "a.eml")[1] == ("attachment a.txt.p7m, attachment a.txt", "Rent")
