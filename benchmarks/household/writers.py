"""Turn a document's text into the bytes of a real file, the same bytes on every run.

Cells of a row are separated by " | ". Slides and sheets are separated by a line of "---" and
start with their title. A mail starts with its headers and a blank line.
"""

import csv
import html
import io
import mimetypes
import re
import textwrap
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime, time
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import PurePosixPath

import docx
import openpyxl
import pptx
from openpyxl.writer.excel import ExcelWriter
from simple_pdf import pdf_bytes

from .document import Document

_PAGE_LINES = 48
_PAGE_COLUMNS = 88
_MEDIA_TYPES = mimetypes.MimeTypes()


def file_bytes(document: Document) -> bytes:
    """The file's content, in the format that its suffix names."""
    return _WRITERS[PurePosixPath(document.path).suffix](document)


def _plain(document: Document) -> bytes:
    return f"{document.text}\n".encode()


def _pdf(document: Document) -> bytes:
    lines = [
        line
        for paragraph in document.text.replace(" | ", "    ").splitlines()
        for line in textwrap.wrap(paragraph, _PAGE_COLUMNS, break_on_hyphens=False) or [""]
    ]
    starts = range(0, len(lines), _PAGE_LINES)
    return pdf_bytes(["\n".join(lines[start : start + _PAGE_LINES]) for start in starts])


def _html(document: Document) -> bytes:
    title, *paragraphs = html.escape(document.text).splitlines()
    body = "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"><title>{title}</title></head>\n'
        f"<body><h1>{title}</h1>\n{body}\n</body></html>\n"
    ).encode()


def _csv(document: Document) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows(line.split(" | ") for line in document.text.splitlines())
    return output.getvalue().encode()


def _docx(document: Document) -> bytes:
    title, *paragraphs = document.text.splitlines()
    file = docx.Document()
    file.add_heading(title, level=1)
    for paragraph in paragraphs:
        file.add_paragraph(paragraph.replace(" | ", "\t"))
    properties = file.core_properties
    properties.author = properties.comments = ""
    properties.created = properties.modified = _noon(document)
    output = io.BytesIO()
    file.save(output)
    return _without_clock(output)


def _xlsx(document: Document) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, *rows in _sections(document):
        sheet = book.create_sheet(title)
        for row in rows:
            cells = row.split(" | ")
            sheet.append([float(c) if re.fullmatch(r"\d+(\.\d+)?", c) else c for c in cells])
    book.properties.creator = ""
    book.properties.created = book.properties.modified = _noon(document)
    output = io.BytesIO()
    # Workbook.save would stamp the file with the current time.
    ExcelWriter(book, zipfile.ZipFile(output, "w")).save()
    return _without_clock(output)


def _pptx(document: Document) -> bytes:
    deck = pptx.Presentation()
    for title, *bullets in _sections(document):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = "\n".join(bullets)
    properties = deck.core_properties
    properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = _noon(document)
    output = io.BytesIO()
    deck.save(output)
    return _without_clock(output)


def _eml(document: Document) -> bytes:
    headers, body = document.text.split("\n\n", 1)
    mail = EmailMessage()
    for header in headers.splitlines():
        name, value = header.split(": ", 1)
        mail[name] = value
    mail["Date"] = format_datetime(_noon(document).replace(tzinfo=UTC))
    mail.set_content(body)
    for name, text in document.attachments:
        media_type = _MEDIA_TYPES.guess_type(name)[0] or "application/octet-stream"
        maintype, subtype = media_type.split("/")
        content = file_bytes(Document(name, document.day, text))
        mail.add_attachment(content, maintype=maintype, subtype=subtype, filename=name)
    if document.attachments:
        mail.set_boundary("next-part")
    return mail.as_bytes()


def _sections(document: Document) -> list[list[str]]:
    return [section.splitlines() for section in document.text.split("\n---\n")]


def _noon(document: Document) -> datetime:
    return datetime.combine(document.day, time(12))


def _without_clock(archive: io.BytesIO) -> bytes:
    """The same zip archive with a fixed time on every member."""
    output = io.BytesIO()
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED, 1)
    return output.getvalue()


_WRITERS: dict[str, Callable[[Document], bytes]] = {
    ".csv": _csv,
    ".docx": _docx,
    ".eml": _eml,
    ".html": _html,
    ".md": _plain,
    ".pdf": _pdf,
    ".pptx": _pptx,
    ".txt": _plain,
    ".xlsx": _xlsx,
}
