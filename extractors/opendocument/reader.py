"""Reads an OpenDocument text, spreadsheet, presentation or drawing."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import IO

from lxml import etree

from ..common.link_formulas import formula_address
from ..common.links import with_address
from ..common.numerals import column_letters
from ..common.safe_zip import Element, open_archive, parse_xml, read_member
from ..common.struck_text import struck
from ..common.tables import Row, sheet_sections
from ..model import Document, Limits, Section, Unreadable
from ..office.collector import UNSAVED_FORMULAS, header_footer_section, word_sections
from ..office.slides import Slide
from .numbering import paragraph_numbers
from .struck_styles import column_styles, struck_styles
from .text import (
    CELL,
    DC,
    DRAW,
    OFFICE,
    PARAGRAPH,
    PRESENTATION,
    ROW,
    STYLE,
    TABLE,
    TEXT,
    TextReader,
)

_SHEET, _SHAPES = TABLE + "table", TABLE + "shapes"
_ROW_REPEATS, _CELL_REPEATS = TABLE + "number-rows-repeated", TABLE + "number-columns-repeated"
_FORMULA = TABLE + "formula"
_STORED_VALUES = tuple(OFFICE + name for name in ("value", "date-value", "string-value"))
_REVISIONS = tuple(
    f"{OFFICE}body/*/{TEXT}tracked-changes/*/{TEXT}{name}" for name in ("insertion", "deletion")
)
_MAX_COLUMNS = 16384
# In a print header these fields hold a placeholder, such as "???", until the sheet is printed.
_PRINT_FIELDS = tuple(TEXT + name for name in ("sheet-name", "title", "file-name", "date", "time"))


def read(data: bytes, limits: Limits) -> Document:
    archive = open_archive(data, limits)
    reader = TextReader(archive, limits)
    manifest = reader.xml("META-INF/manifest.xml")
    if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
        raise Unreadable("encrypted")
    styles = reader.xml("styles.xml")
    masters = [] if styles is None else list(styles.iter(STYLE + "master-page"))
    with archive.open("content.xml") as source:
        kind = _kind(source)
    has_revisions = False
    if kind == "spreadsheet":
        with archive.open("content.xml") as source:
            sections = _Sheets(reader, limits).sections(source, styles, masters)
    else:
        content = parse_xml(read_member(archive, "content.xml"))
        body = content.findall(f"{OFFICE}body/*/*")
        reader.superscript_styles = _styles_with(content, "text-position", "super|[1-9]")
        reader.struck_styles = struck_styles(content, styles)
        if kind == "text":
            has_revisions = any(content.find(path) is not None for path in _REVISIONS)
            reader.paragraph_numbers = paragraph_numbers(content, styles)
            sections = word_sections(reader.blocks(body), {"comment": reader.take_comments()})
            sections += _headers(reader, masters)
        else:
            sections = _pages(reader, body, masters, "slide" if kind == "presentation" else "page")
    sections += [Section(text, place) for place, text in reader.notes]
    meta = reader.xml("meta.xml")
    title = "" if meta is None else meta.findtext(f".//{DC}title", "")
    document = reader.collector.document(sections, title)
    document.tracked = [""] if has_revisions else []
    return document


def _kind(source: IO[bytes]) -> str:
    kinds = [OFFICE + name for name in ("text", "spreadsheet", "presentation", "drawing")]
    for _, element in etree.iterparse(source, ("start",), tag=kinds, resolve_entities=False):
        return etree.QName(element).localname
    raise Unreadable("unknown_type", "it is not a text, spreadsheet, presentation or drawing")


def _styles_with(content: Element, name: str, value: str) -> set[str | None]:
    return {
        style.get(STYLE + "name", "")
        for style in content.iterfind(f"{OFFICE}automatic-styles/*")
        for setting in style.iterchildren(STYLE + "text-properties")
        if re.match(value, setting.get(STYLE + name, ""))
    }


def _headers(reader: TextReader, masters: list[Element]) -> list[Section]:
    sections = []
    for kind in ("header", "footer"):
        shown = (
            header
            for master in masters
            for header in master
            if etree.QName(header).localname.startswith(kind)
            and header.get(STYLE + "display") != "false"
        )
        sections.append(header_footer_section(reader.lines(shown), kind))
    return sections


def _pages(
    reader: TextReader, body: list[Element], masters: list[Element], unit: str
) -> list[Section]:
    # Footers and the text of masters are given once, on the first page that shows them.
    unused_masters = {master.get(STYLE + "name"): master for master in masters}
    unused_headers = {item.get(PRESENTATION + "name"): item.text for item in body if not len(item)}
    seen: set[str] = set()  # each layout has a master of its own, with the same text
    sections = []
    for number, page in enumerate((item for item in body if item.tag == DRAW + "page"), 1):
        slide = Slide()
        slide.title = reader.lines(shape for shape in page if _role(shape) == "title")
        slide.body = reader.lines(shape for shape in page if _role(shape) != "title")
        master = unused_masters.pop(page.get(DRAW + "master-page-name"), ())
        slide.headers = reader.lines(s for s in master if _role(s) in (None, "header", "footer"))
        for kind in ("header", "footer", "date-time"):
            name = page.get(f"{PRESENTATION}use-{kind}-name")
            if name and (header := unused_headers.pop(name, None)):
                slide.headers.append(header)
        slide.notes = reader.lines(page.iterfind(f"{PRESENTATION}notes/*"))
        slide.comments = reader.take_comments()
        slide.pictures = reader.collector.take_pictures()
        sections += slide.sections(f"{unit} {number}", seen)
    return sections


def _role(shape: Element) -> str | None:
    return shape.get(PRESENTATION + "class")


class _Sheets:
    """Streams the rows. A cell stores its text as displayed, so no number needs formatting."""

    def __init__(self, reader: TextReader, limits: Limits) -> None:
        self._reader = reader
        self._characters_left = limits.characters
        self._drawings: list[str] = []
        self._comments: list[str] = []
        self._column_styles: list[str | None] = []
        reader.chart_numbers = False

    def sections(
        self, source: IO[bytes], styles: Element | None, masters: list[Element]
    ) -> list[Section]:
        sections: list[Section] = []
        page_styles: dict[str | None, str | None] = {}
        used = set()
        for sheet, items in groupby(_sheet_items(source), key=lambda pair: pair[0]):
            name = sheet.get(TABLE + "name", "")
            if not sections:
                self._reader.struck_styles = struck_styles(sheet.getroottree().getroot(), styles)
            self._column_styles = column_styles(sheet.iter(TABLE + "table-column"))
            sections += sheet_sections(self._rows(item for _, item in items), name)
            for kind, lines in (("drawings", self._drawings), ("comments", self._comments)):
                sections.append(Section("\n".join(lines), f"sheet {name}, {kind}", heading=name))
                lines.clear()
            page_styles = page_styles or {
                style.get(STYLE + "name"): style.get(STYLE + "master-page-name")
                for style in sheet.getroottree().iterfind(f"{OFFICE}automatic-styles/*")
            }
            used.add(page_styles.get(sheet.get(TABLE + "style-name")))
        masters = [master for master in masters if master.get(STYLE + "name") in used]
        for master in masters:
            etree.strip_elements(master, *_PRINT_FIELDS, with_tail=False)
        return sections + _headers(self._reader, masters)

    def _rows(self, items: Iterator[Element]) -> Iterator[tuple[int, Row]]:
        number = 1
        for item in items:
            if item.tag == _SHAPES:
                self._drawings += self._reader.lines(item)
                continue
            repeats = int(item.get(_ROW_REPEATS, 1))
            if cells := self._cells(item, number, repeats):
                for offset in range(repeats):
                    yield number + offset, cells
            number += repeats

    def _cells(self, row: Element, number: int, row_repeats: int) -> Row:
        cells: Row = {}
        column, formulas = 1, {}
        for cell in row:
            is_struck = bool(self._reader.struck_styles) and self._is_struck(cell, row, column)
            repeats = int(cell.get(_CELL_REPEATS, 1))
            if not len(cell):
                if cell.get(_FORMULA) and cell.get(OFFICE + "value-type") is None:
                    self._reader.collector.gaps.add(UNSAVED_FORMULAS)
                text = next(filter(None, map(cell.get, _STORED_VALUES)), "")
                text = struck(text) if is_struck else text
            else:
                text = self._content(cell, column, number, is_struck)
            if text and cell.tag == CELL:
                if repeats * row_repeats > 1:
                    # A repeat count lets a few bytes expand into a whole sheet of copies.
                    self._characters_left -= (len(text) + len(" | ")) * repeats * row_repeats
                    if self._characters_left < 0:
                        raise Unreadable("too_large", "it repeats its cells too many times")
                cells |= dict.fromkeys(range(column, column + repeats), text)
                if "HYPERLINK(" in (formula := cell.get(_FORMULA, "")):
                    formulas[column] = formula
            column += repeats
        return cells | {
            at: with_address(cells[at], formula_address(formula, cells[at], number, cells))
            for at, formula in formulas.items()
            if at in cells
        }

    def _is_struck(self, cell: Element, row: Element, column: int) -> bool:
        style = cell.get(TABLE + "style-name") or row.get(TABLE + "default-cell-style-name")
        style = style or next(iter(self._column_styles[column - 1 : column]), None)
        return self._reader.struck_styles.get(style, False)

    def _content(self, cell: Element, column: int, row: int, is_struck: bool) -> str:
        first = cell[0]
        if len(cell) == 1 and not len(first) and first.tag == PARAGRAPH and not is_struck:
            return first.text or ""
        text = " ".join(self._reader.lines(cell.iterchildren(PARAGRAPH), is_struck))
        self._drawings += self._reader.lines(child for child in cell if child.tag != PARAGRAPH)
        for comment in self._reader.take_comments():
            place = f"{column_letters(min(column, _MAX_COLUMNS))}{row}"
            self._comments.append(f"{place}: {' '.join(comment.split())}")
        return text


def _sheet_items(source: IO[bytes]) -> Iterator[tuple[Element, Element]]:
    """Each row or set of shapes with its sheet. A row is freed once it has been read."""
    for _, item in etree.iterparse(source, tag=(ROW, _SHAPES), resolve_entities=False):
        tables = list(item.iterancestors(_SHEET))
        # Tables nested in cells are read with their cell, and a link's cached table is not shown.
        if len(tables) == 1 and next(tables[0].iterancestors(TABLE + "dde-link"), None) is None:
            yield tables[0], item
            item.clear()
