"""Each reader gives what its document says of itself."""

import io
import struct

import docx
import pytest
from container_files import read, zipped
from helpers import page_of
from hermes_recall.extractors.model import Fields
from legacy_files import doc, run
from messages import ANNA, BEN, CARA, message
from office_files import opendocument


def word(author, subject):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("The roof.")
    document.core_properties.author, document.core_properties.subject = author, subject
    document.save(saved)
    return saved.getvalue()


def writer(author, subject):
    meta = (
        '<o:document-meta xmlns:o="o" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:meta="m">'
        "<dc:creator>Somebody Else</dc:creator>"
        f"<meta:initial-creator>{author.replace('&', '&amp;')}</meta:initial-creator>"
        f"<dc:subject>{subject}</dc:subject></o:document-meta>"
    )
    return opendocument("text", "<text:p>The roof.</text:p>", members={"meta.xml": meta})


def legacy_word(author, subject):
    values = [
        struct.pack("<II", 30, 32) + each.encode("cp1252").ljust(32, b"\0")
        for each in (author, subject)
    ]
    places = struct.pack("<6I", 0, 2, 4, 24, 3, 64)
    summary = bytes(44) + struct.pack("<I", 48) + places + b"".join(values)
    return doc(run("The roof.\r"), streams={"\x05SummaryInformation": summary})


def rtf(author, subject):
    info = rf"{{\info{{\author {author}}}{{\subject {subject}}}}}"
    return rf"{{\rtf1\ansi{info}The roof.\par}}".encode("cp1252")


def pdf(author, subject):
    saved = io.BytesIO()
    page_of("The roof.").save(saved, "PDF", author=author, subject=subject)
    return saved.getvalue()


def markdown(author, subject):
    return f'---\nauthor: "{author}"\nsubject: {subject}\n---\nThe roof.'.encode()


WRITERS = {"docx": word, "odt": writer, "doc": legacy_word, "rtf": rtf, "pdf": pdf, "md": markdown}


@pytest.mark.parametrize("extension", WRITERS)
def test_the_author_and_the_subject(extension):
    document = read(WRITERS[extension]("Müller & Sons", "Repairs"), f"a.{extension}")
    assert document.fields == Fields(author="Müller & Sons", subject="Repairs")
    assert extension == "md" or "Sons" not in str(document.sections)


@pytest.mark.parametrize("author", ["python-docx", "Windows User", "Microsoft Office User"])
def test_a_programs_default_is_no_author(author):
    assert read(word(author, ""), "a.docx").fields == Fields()


def test_a_web_pages_author():
    page = b'<html><head><meta name="Author" content="Cara Diaz"></head><p>The roof.'
    assert read(page, "a.html").fields.author == "Cara Diaz"


def test_a_messages_headers():
    ids = {"Message_ID": "<3@x>", "References": "<1@x>", "In_Reply_To": "<2@x>"}
    mail = message(ANNA, BEN, "Roof", "Yes.", Cc=CARA, Bcc="d@example.org", **ids)
    assert read(mail, "a.eml").fields == Fields(
        sender=ANNA,
        recipients=f"{BEN}, {CARA}, d@example.org",
        subject="Roof",
        message_id="3@x",
        references=("1@x", "2@x"),
    )
    assert read(zipped({"a.eml": mail}), "a.zip").fields == Fields()
