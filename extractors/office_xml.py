"""Reads documents that Office or LibreOffice saved as a single XML file."""

import io
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from zipfile import ZipFile

from lxml import etree

from .base64_files import Base64Files
from .common.links import add_address, with_address
from .common.number_formats import formatter_for
from .common.numerals import mark_exponent
from .common.outline import Block, outline_sections
from .common.safe_zip import Element
from .common.struck_text import add_run, struck
from .common.tables import row_text, sheet_sections, table_row
from .detect import true_extension
from .formats import extract
from .model import Document, Limits, Section

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_WORD = "{http://schemas.microsoft.com/office/word/2003/wordml}"
_PACKAGE = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
_OPEN = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_SUPERSCRIPT = f"{_WORD}rPr/{_WORD}vertAlign[@{_WORD}val='superscript']"
_STRIKES = (f"{_WORD}strike", f"{_WORD}dstrike")
_NAMED_FORMATS = {"Percent": "0.00%", "Fixed": "0.00", "Standard": "#,##0.00"}
_HEAD_CHARACTERS = 8000
_HEADING_STYLE = re.compile(r"heading ?(\d)", re.IGNORECASE)


def read(text: str, limits: Limits) -> Document | None:
    """The document, or None if this is some other XML."""
    head = text[:_HEAD_CHARACTERS]
    if not any(namespace.strip("{}") in head for namespace in (_SHEET, _WORD, _PACKAGE, _OPEN)):
        return None
    # Programs that export "Excel" files often forget to escape an ampersand.
    text = re.sub(r"&(?!#?\w+;)", "&amp;", text.lstrip())
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        return None
    if root.tag == f"{_SHEET}Workbook":
        return Document(list(_sheets(root)))
    if root.tag == f"{_WORD}wordDocument":
        files = Base64Files(limits)
        for each in root.iter(f"{_WORD}binData"):
            files.take_value(each.text or "")
        etree.strip_elements(root, f"{_WORD}rt")  # pronunciation guides
        return files.add_to(Document(outline_sections(_blocks(root))))
    if root.tag == f"{_OPEN}document":
        return extract(_packed_open_document(root), "package.odt", limits)
    if root.tag == f"{_PACKAGE}package":
        return extract(_packed(root), "package.docx", limits)
    return None


def _sheets(workbook: Element) -> Iterator[Section]:
    codes = {
        style.get(f"{_SHEET}ID"): each.get(f"{_SHEET}Format", "")
        for style in workbook.iterfind(f"{_SHEET}Styles/*")
        for each in style.iter(f"{_SHEET}NumberFormat")
    }
    struck_styles = {
        style.get(f"{_SHEET}ID")
        for style in workbook.iterfind(f"{_SHEET}Styles/*")
        if style.find(f"{_SHEET}Font[@{_SHEET}StrikeThrough='1']") is not None
    }
    for sheet in workbook.iter(f"{_SHEET}Worksheet"):
        rows, number = [], 0
        for row in sheet.iter(f"{_SHEET}Row"):
            number = int(row.get(f"{_SHEET}Index", number + 1))
            cells, column = {}, 0
            for cell in row.iterchildren(f"{_SHEET}Cell"):
                column = int(cell.get(f"{_SHEET}Index", column + 1))
                code = codes.get(cell.get(f"{_SHEET}StyleID"), "")
                # A comment has data of its own.
                text = row_text(_cell(data, code) for data in cell.iter(f"{_SHEET}Data"))
                text = struck(text) if cell.get(f"{_SHEET}StyleID") in struck_styles else text
                cells[column] = with_address(text, cell.get(f"{_SHEET}HRef", ""))
                column += int(cell.get(f"{_SHEET}MergeAcross", 0))
            rows.append((number, cells))
            number += int(row.get(f"{_SHEET}Span", 0))
        yield from sheet_sections(rows, sheet.get(f"{_SHEET}Name", ""))


def _cell(data: Element, code: str) -> str:
    text, kind = "".join(data.itertext()), data.get(f"{_SHEET}Type")
    if kind == "DateTime":
        day, _, time = text.removesuffix(".000").partition("T")
        return time if day == "1899-12-31" else f"{day} {time}".removesuffix(" 00:00:00")
    code = _NAMED_FORMATS.get(code, code)
    if kind == "Number" and ("0" in code or "#" in code):
        with suppress(ValueError):
            return formatter_for(code)(float(text))
    if kind == "Boolean":
        return "TRUE" if text == "1" else "FALSE"
    return text


def _blocks(parent: Element) -> Iterator[Block]:
    for element in parent:
        cells = element.findall(f"{_WORD}tc") if element.tag == f"{_WORD}tr" else []
        if len(cells) > 1:
            yield table_row(" ".join(text for text, _ in _blocks(cell)) for cell in cells), 0
            continue
        if element.tag == f"{_WORD}p":
            yield _paragraph(element)
        yield from _blocks(element)


def _paragraph(paragraph: Element) -> Block:
    # Text boxes and notes are nested paragraphs, which `_blocks` visits separately.
    own = (
        each
        for each in paragraph.iter(f"{_WORD}t", f"{_WORD}tab", f"{_WORD}br")
        if next(each.iterancestors(f"{_WORD}p")) is paragraph
    )
    words: list[str] = []
    for each in own:
        run, text, start = next(each.iterancestors()), each.text or " ", len(words)
        if run.find(_SUPERSCRIPT) is not None:
            text = mark_exponent("".join(words[-9:]), text)
        strikes = (setting for setting in run.iterfind(f"{_WORD}rPr/*") if setting.tag in _STRIKES)
        add_run(words, text, any(setting.get(f"{_WORD}val") != "off" for setting in strikes))
        for link in run.iterancestors(f"{_WORD}hlink"):
            add_address(words, start, link.get(f"{_WORD}dest", ""))
    style = paragraph.find(f"{_WORD}pPr/{_WORD}pStyle")
    heading = _HEADING_STYLE.match("" if style is None else style.get(f"{_WORD}val", ""))
    return "".join(words).strip(), int(heading[1]) if heading else 0


def _packed(package: Element) -> bytes:
    """The zip file that holds the same parts."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for part in package.iterfind(f"{_PACKAGE}part"):
            if (content := part.find(f"{_PACKAGE}xmlData/*")) is not None:
                data = etree.tostring(content, with_tail=False)
            else:
                data = b64decode(part.findtext(f"{_PACKAGE}binaryData", ""))
            archive.writestr(part.get(f"{_PACKAGE}name", "").lstrip("/"), data)
        archive.writestr("[Content_Types].xml", "")  # only its name is looked at
    return buffer.getvalue()


def _packed_open_document(root: Element) -> bytes:
    """The zip file for a flat OpenDocument file, whose one tree serves as content and as styles."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for number, each in enumerate(root.findall(f".//{_OPEN}binary-data")):
            data, each.text = b64decode(each.text or ""), ""
            name = f"Pictures/{number}.{true_extension(data, '')}"
            next(each.iterancestors()).set(_LINK, name)
            archive.writestr(name, data)
        archive.writestr("mimetype", root.get(f"{_OPEN}mimetype", ""))
        if (meta := root.find(f"{_OPEN}meta")) is not None:
            archive.writestr("meta.xml", etree.tostring(meta, with_tail=False))
        content = etree.tostring(root)
        archive.writestr("content.xml", content)
        archive.writestr("styles.xml", content)
    return buffer.getvalue()
