"""Reads an Excel binary workbook, sheet by sheet. The format is [MS-XLSB]."""

from collections.abc import Iterator
from struct import Struct

from ..common.code_pages import utf16
from ..common.links import with_address
from ..common.number_formats import Formatter, general
from ..common.tables import Row
from ..model import Document, Limits, Unreadable
from ..office.ole_properties import uint_at
from ..office.ooxml import Package, Part
from .biff import (
    DOUBLE,
    STRUCK_FONT,
    boolean_or_error,
    cell_note,
    decode_rk,
    font_runs,
    formula_link,
)
from .cell_marks import CellLink, Runs, add_links, with_strikes
from .workbook import Comment, read_package, style_formatters

_BOOK, _BOOK_SETTINGS, _SHEET, _SHARED_STRING = 131, 153, 156, 19
_FORMAT, _STYLE, _CELL_STYLES_BEGIN, _CELL_STYLES_END = 44, 47, 617, 618
_ROW, _HEADERS, _COMMENT, _COMMENT_TEXT = 0, 479, 635, 637
_FONT, _LINK, _TEXT_FORMULA, _HAS_RUNS = 43, 494, 8, 0x1
# Record types: for a typed value, for a formula's result, and for a cell with no column number.
_RK, _ERROR, _BOOLEAN = (2, 13), (3, 11, 14), (4, 10, 15)
_NUMBER, _SHARED_TEXT, _RICH_TEXT = (5, 9, 16), (7, 18), 62
_WITHOUT_COLUMN = range(13, 19)
_CELLS = frozenset((*range(2, 12), *_WITHOUT_COLUMN, _RICH_TEXT))
_FROM_1904, _STYLE_BITS, _NO_STRING = 0x1, 0xFFFFFF, 0xFFFFFFFF
_HEADER_COUNT = 6
_STYLE_AND_INTEGER = Struct("<Ii")


def read(data: bytes, limits: Limits) -> Document:
    package = Package(data, limits)
    book = list(_records(package.main))
    if not book or book[0][0] != _BOOK:
        raise Unreadable("unknown_type", "it is not an Excel binary workbook")
    from_1904 = any(uint_at(body, 0) & _FROM_1904 for kind, body in book if kind == _BOOK_SETTINGS)
    sheets = (_strings(body, 8, 2) for kind, body in book if kind == _SHEET)
    return read_package(package, sheets, _Cells(package.main, from_1904).rows, _notes)


class _Cells:
    """Reads cells, with the strings and number formats that the sheets share."""

    def __init__(self, book: Part, from_1904: bool) -> None:
        self._struck_fonts: set[int] = set()
        self._struck_styles: set[int] = set()
        self._formatters: dict[int, Formatter] = {}
        for part in book.related("styles"):
            codes, fonts, in_cell_styles = {}, 0, False
            formats: list[int] = []
            for kind, body in _records(part):
                if kind == _FORMAT:
                    codes[uint_at(body, 0, 2)] = _string(body, 2)
                elif kind in (_CELL_STYLES_BEGIN, _CELL_STYLES_END):
                    in_cell_styles = kind == _CELL_STYLES_BEGIN
                elif kind == _FONT:
                    if uint_at(body, 2, 2) & STRUCK_FONT:
                        self._struck_fonts.add(fonts)
                    fonts += 1
                elif kind == _STYLE and in_cell_styles:
                    if uint_at(body, 4, 2) in self._struck_fonts:
                        self._struck_styles.add(len(formats))
                    formats.append(uint_at(body, 2, 2))
            self._formatters = style_formatters(formats, codes, from_1904)
        self._strings = [
            self._rich_text(body, 0)
            for part in book.related("sharedStrings")
            for kind, body in _records(part)
            if kind == _SHARED_STRING
        ]

    def rows(self, sheet: Part, headers: list[str]) -> Iterator[tuple[int, Row]]:
        """Each stored row with its number. The print headers that follow go into `headers`."""
        links: list[CellLink] = []
        rows = self._rows(sheet, headers, links)
        if not sheet.addresses:
            return rows
        waiting = dict(rows)  # links are stored after all the rows
        add_links(waiting, links)
        return iter(waiting.items())

    def _rows(
        self, sheet: Part, headers: list[str], links: list[CellLink]
    ) -> Iterator[tuple[int, Row]]:
        number = column = 0
        cells: Row = {}
        for kind, body in _records(sheet):
            if kind in _CELLS:
                column = column + 1 if kind in _WITHOUT_COLUMN else uint_at(body, 0)
                cells[column] = self._cell_text(kind, body, 0 if kind in _WITHOUT_COLUMN else 4)
            elif kind == _ROW:
                yield number, cells
                number, cells = max(uint_at(body, 0), number) + 1, {}
            elif kind == _HEADERS:
                headers += _strings(body, 2, _HEADER_COUNT)
            elif kind == _LINK:
                key, anchor = _strings(body, 16, 2)
                first, last, left = (uint_at(body, pos) for pos in (0, 4, 8))
                links.append(
                    CellLink(first + 1, last + 1, left, sheet.addresses.get(key, ""), anchor)
                )
        yield number, cells

    def _cell_text(self, kind: int, body: bytes, pos: int) -> str:
        if kind in _SHARED_TEXT:
            text, runs = self._strings[uint_at(body, pos + 4)]
        elif kind == _RICH_TEXT:
            text, runs = self._rich_text(body, pos + 4)
        else:
            text, runs = self._value(kind, body, pos), ()
        if self._struck_fonts:
            text = with_strikes(text, uint_at(body, pos, 3) in self._struck_styles, runs)
        if kind == _TEXT_FORMULA:
            start = pos + 14 + 2 * uint_at(body, pos + 4)  # after its result, flags and size
            tokens = body[start : start + uint_at(body, start - 4)]
            text = with_address(text, formula_link(tokens, is_xlsb=True))
        return text

    def _rich_text(self, body: bytes, pos: int) -> tuple[str, Runs]:
        runs: Runs = ()
        if self._struck_fonts and uint_at(body, pos, 1) & _HAS_RUNS:
            start = pos + 9 + 2 * uint_at(body, pos + 1)
            runs = font_runs(body[start : start + 4 * uint_at(body, start - 4)], self._struck_fonts)
        return _string(body, pos + 1), runs

    def _value(self, kind: int, body: bytes, pos: int) -> str:
        if kind in _ERROR or kind in _BOOLEAN:
            return boolean_or_error(body[pos + 4], kind in _ERROR)
        style, integer = _STYLE_AND_INTEGER.unpack_from(body, pos)
        if kind in _RK or kind in _NUMBER:
            value = decode_rk(integer) if kind in _RK else DOUBLE.unpack_from(body, pos + 4)[0]
            return self._formatters.get(style & _STYLE_BITS, general)(value)
        return _string(body, pos + 4)


def _notes(part: Part) -> Iterator[Comment]:
    row = column = 0
    for kind, body in _records(part):
        if kind == _COMMENT:
            row, column = uint_at(body, 4), uint_at(body, 12)
        elif kind == _COMMENT_TEXT:
            yield cell_note(row, column, _string(body, 1))


def _records(part: Part) -> Iterator[tuple[int, bytes]]:
    """Each record's type and body. Types and lengths are varints of seven bits a byte."""
    data, pos = part.read(), 0
    while pos < len(data) - 1:
        kind = data[pos]
        if kind > 0x7F:
            pos += 1
            kind = kind & 0x7F | data[pos] << 7
        pos += 1
        length, shift = data[pos] & 0x7F, 7
        while data[pos] > 0x7F and shift < 28:
            pos += 1
            length, shift = length | (data[pos] & 0x7F) << shift, shift + 7
        pos += 1 + length
        yield kind, data[pos - length : pos]


def _string(body: bytes, pos: int) -> str:
    length = uint_at(body, pos)
    return "" if length == _NO_STRING else utf16(body[pos + 4 : pos + 4 + 2 * length])


def _strings(body: bytes, pos: int, count: int) -> list[str]:
    strings = []
    for _ in range(count):
        strings.append(_string(body, pos))
        pos += 4 + 2 * (uint_at(body, pos) % _NO_STRING)
    return strings
