"""Reads a workbook from Excel 2003 or earlier, sheet by sheet. The format is [MS-XLS]."""

from collections import defaultdict
from collections.abc import Iterator
from struct import Struct, iter_unpack, unpack_from

from ..common.code_pages import WESTERN, codec_for
from ..common.number_formats import Formatter, general
from ..common.struck_text import struck
from ..common.tables import sheet_sections
from ..detect import COMPOUND_FILE
from ..model import Document, Limits, Section, Unreadable
from ..office import office_art
from ..office.collector import EMBEDDED_OBJECTS
from ..office.ole_properties import Container, Properties, build_document, uint_at
from .biff import (
    DOUBLE,
    STRUCK_FONT,
    boolean_or_error,
    cell_note,
    decode_rk,
    font_runs,
    formula_link,
)
from .cell_marks import CellLink, add_links, with_strikes
from .workbook import side_sections, style_formatters
from .xls_links import cell_link
from .xls_records import Strings, records

Records = Iterator[tuple[int, list[bytes]]]

# Where a record has several types, the others are those of Excel 2, 3 or 4.
_BEGIN, _END = (0x0809, 0x0009, 0x0209, 0x0409), 0x000A
_PASSWORD, _CODE_PAGE, _FROM_1904, _SHEET, _STRINGS, _PICTURES = 0x2F, 0x42, 0x22, 0x85, 0xFC, 0xEB
_FORMAT, _OLD_FORMAT, _STYLE, _OLD_STYLES = 0x041E, 0x001E, 0x00E0, (0x0243, 0x0443)
_SHARED_TEXT, _NUMBER, _RK, _RK_ROW, _BOOLEAN = 0x00FD, 0x0203, 0x027E, 0x00BD, 0x0205
_TEXT, _FORMULA, _FORMULA_TEXT = (0x0204, 0x00D6), (0x0006, 0x0206, 0x0406), 0x0207
_OLD_INTEGER, _OLD_NUMBER, _OLD_TEXT, _OLD_BOOLEAN, _OLD_FORMULA_TEXT = 2, 3, 4, 5, 7
_FONT, _LINK = (0x0031, 0x0231), 0x01B8
_HEADER, _FOOTER, _OTHER_HEADERS = 0x0014, 0x0015, 0x089C
_DRAWING, _OBJECT, _OBJECT_TEXT, _COMMENT, _CHART_TEXT = 0x00EC, 0x005D, 0x01B6, 0x001C, 0x100D

_EXCEL_97, _WORKBOOK, _CHART = 0x0600, 0x0005, 0x0020
_BOOLEAN_RESULT, _ERROR_RESULT, _NOT_A_NUMBER = 1, 2, b"\xff\xff"
_TEXT_BOX, _CONTINUED_COMMENT = 6, 0xFFFF
_LAST_COLUMN, _SKIPPED_FONT, _TOKENS = 255, 4, 22
_CELL, _NUMBER_CELL, _INTEGER_CELL = Struct("<3H"), Struct("<3Hd"), Struct("<3Hi")


def read(data: bytes, limits: Limits) -> Document:
    stream, properties, gaps = data, Properties(), set()
    if data.startswith(COMPOUND_FILE):  # before Excel 5 the stream was the whole file
        container = Container(data)
        stream = container.stream("Workbook") or container.stream("Book")
        properties = container.properties
        gaps = {EMBEDDED_OBJECTS} if container.has_storage("MBD") else set()
    if uint_at(stream, 0, 2) not in _BEGIN:
        raise Unreadable("unknown_type", "it is not an Excel workbook")
    book, source = _Book(stream), records(stream)
    sections = []
    for kind, (body, *_) in source:
        if kind not in _BEGIN:
            continue
        if uint_at(body, 2, 2) == _WORKBOOK:
            book.read(source)
        else:
            sheet = _Sheet(book)
            sheet.read(source, is_chart=uint_at(body, 2, 2) == _CHART)
            sections += sheet.sections(book.next_name())
    if book.names or book.is_truncated:
        gaps.add("the end of the file, which is missing")
    files = office_art.picture_files(book.pictures)
    return build_document(sections, properties, gaps, files, limits)


class _Book:
    """The names, strings and number formats that the sheets share."""

    def __init__(self, stream: bytes) -> None:
        self._is_excel_5_or_later = uint_at(stream, 0, 2) == _BEGIN[0]
        self.has_unicode = self._is_excel_5_or_later and uint_at(stream, 4, 2) == _EXCEL_97
        self.is_excel_2 = uint_at(stream, 0, 2) == _BEGIN[1]
        self.is_truncated = False
        self.codec = WESTERN
        self.codes: dict[int, str] = {}
        self.from_1904 = False
        self.names: list[tuple[int, str]] = []
        self.strings: list[str] = []
        self.runs: dict[int, bytes] = {}  # of those strings that have any
        self.struck_fonts: set[int] = set()
        self.struck_styles: set[int] = set()
        self._next_font = 0
        self.pictures = b""
        self._formats: list[int] = []
        self._formatters: dict[int, Formatter] = {}

    def read(self, source: Records) -> None:
        for kind, parts in source:
            if kind == _END:
                break
            self.consume(kind, parts)
        self.names.sort(reverse=True)

    def consume(self, kind: int, parts: list[bytes]) -> None:
        body = parts[0]
        if kind == _PASSWORD:
            raise Unreadable("encrypted")
        if kind == _STYLE or kind in _OLD_STYLES:
            size = 2 if kind == _STYLE else 1
            if uint_at(body, 0, size) in self.struck_fonts:
                self.struck_styles.add(len(self._formats))
            self._formats.append(uint_at(body, size, size))
        elif kind in _FONT:
            if uint_at(body, 2, 2) & STRUCK_FONT:
                self.struck_fonts.add(self._next_font)
            self._next_font += 2 if self._next_font + 1 == _SKIPPED_FONT else 1
        elif kind in (_FORMAT, _OLD_FORMAT):
            key = uint_at(body, 0, 2) if self._is_excel_5_or_later else len(self.codes)
            self.codes[key] = self.string(parts, 2 * (kind == _FORMAT), 1 + self.has_unicode)
            self._formats += [key] if self.is_excel_2 else []  # Excel 2 has no cell styles
        elif kind == _CODE_PAGE and uint_at(body, 0, 2) != 1200:
            self.codec = codec_for(uint_at(body, 0, 2))
        elif kind == _FROM_1904:
            self.from_1904 = any(body)
        elif kind == _SHEET:
            self.names.append((uint_at(body, 0), self.string(parts, 6, 1)))
        elif kind == _STRINGS:
            stored = list(Strings(parts, 8).with_runs())
            self.strings = [text for text, _ in stored]
            self.runs = {index: runs for index, (_, runs) in enumerate(stored) if runs}
        elif kind == _PICTURES:
            self.pictures += b"".join(parts)

    def next_name(self) -> str:
        return self.names.pop()[1] if self.names else ""

    def format_number(self, value: float, style: int) -> str:
        if not self._formatters:
            self._formatters = style_formatters(self._formats or [0], self.codes, self.from_1904)
        return self.styled(self._formatters.get(style, general)(value), style)

    def styled(self, text: str, style: int) -> str:
        return struck(text) if style in self.struck_styles else text

    def shared_text(self, index: int, style: int) -> str:
        text = self.strings[index] if 0 <= index < len(self.strings) else ""
        if not self.struck_fonts:
            return text
        runs = font_runs(self.runs.get(index, b""), self.struck_fonts)
        return with_strikes(text, style in self.struck_styles, runs)

    def string(self, parts: list[bytes], pos: int, size: int) -> str:
        """The string whose length is in the `size` bytes at `pos`."""
        length, pos = uint_at(parts[0], pos, size), pos + size
        if self.has_unicode:
            return Strings(parts, pos).counted(length)
        return b"".join(parts)[pos : pos + length].decode(self.codec, "replace")


class _Sheet:
    """Collects the cells, comments and drawings of one sheet from its records."""

    def __init__(self, book: _Book) -> None:
        self._book = book
        self._rows: dict[int, dict[int, str]] = defaultdict(dict)
        self._awaiting_text = (0, 0, 0)  # a formula's text comes in a record of its own
        self._links: list[CellLink] = []
        self._headers = ["", ""]
        self._drawing: list[bytes] = []
        self._object_id = 0
        self._texts: dict[int, str] = {}  # of shapes and comments, by the id of their object
        self._chart_texts: list[str] = []
        self._comments: dict[tuple[int, int], str] = {}

    def read(self, source: Records, is_chart: bool) -> None:
        book, rows = self._book, self._rows
        shared_text, format_number = book.shared_text, book.format_number
        # A chart lies inside its sheet, and stores its numbers again as cells.
        depth, in_chart = 0, is_chart
        for kind, parts in source:
            body = parts[0]
            if kind == _END:
                if not depth:
                    return
                depth -= 1
                in_chart = is_chart or depth > 0
            elif kind in _BEGIN:
                depth, in_chart = depth + 1, True
            elif in_chart or len(body) < _CELL.size + 2:
                self._other_record(kind, parts, is_own=not depth)
            elif kind == _SHARED_TEXT and len(body) >= _INTEGER_CELL.size:
                row, column, style, index = _INTEGER_CELL.unpack_from(body)
                rows[row][column] = shared_text(index, style)
            elif kind == _RK and len(body) >= _INTEGER_CELL.size:
                row, column, style, packed = _INTEGER_CELL.unpack_from(body)
                rows[row][column] = format_number(decode_rk(packed), style)
            elif kind == _NUMBER and len(body) >= _NUMBER_CELL.size:
                row, column, style, value = _NUMBER_CELL.unpack_from(body)
                rows[row][column] = format_number(value, style)
            elif kind == _RK_ROW:
                row, first = unpack_from("<2H", body)
                cells = iter_unpack("<Hi", body[4 : 4 + (len(body) - 4) // 6 * 6])
                for column, (style, packed) in enumerate(cells, first):
                    rows[row][column] = format_number(decode_rk(packed), style)
            elif (text := self._other_cell(kind, parts)) is not None:
                rows[uint_at(body, 0, 2)][uint_at(body, 2, 2)] = text
            else:
                self._other_record(kind, parts, is_own=True)
        book.is_truncated = True

    def sections(self, name: str) -> list[Section]:
        add_links(self._rows, self._links)
        rows = ((row + 1, cells) for row, cells in sorted(self._rows.items()))
        drawing = office_art.record_at(b"".join(self._drawing), 0)
        texts = [*self._texts.values(), *map(office_art.word_art, office_art.shapes(drawing))]
        texts += dict.fromkeys(self._chart_texts)
        drawings = [line.strip() for text in texts for line in text.splitlines()]
        comments = [cell_note(*cell, text) for cell, text in sorted(self._comments.items())]
        return sheet_sections(rows, name) + side_sections(name, drawings, comments, self._headers)

    def _other_cell(self, kind: int, parts: list[bytes]) -> str | None:
        book, body = self._book, parts[0]
        row, column, style = _CELL.unpack_from(body)
        pos = _CELL.size
        if book.is_excel_2:
            style, pos = body[5] & 0x3F, pos + 1
            if kind == _OLD_TEXT:
                return book.string(parts, pos, 1)
            if kind == _OLD_INTEGER:
                return book.format_number(uint_at(body, pos, 2), style)
            kind = {_OLD_NUMBER: _FORMULA[0], _OLD_BOOLEAN: _BOOLEAN}.get(kind, kind)
        if kind in _TEXT:
            return book.styled(book.string(parts, pos, 2), style)
        if kind == _BOOLEAN:
            return boolean_or_error(body[pos], any(body[pos + 1 : pos + 2]))
        result = body[pos : pos + DOUBLE.size]
        if kind not in _FORMULA or len(result) < DOUBLE.size:
            return None
        if not result.endswith(_NOT_A_NUMBER):
            return book.format_number(DOUBLE.unpack(result)[0], style)
        if result[0] in (_BOOLEAN_RESULT, _ERROR_RESULT):
            return boolean_or_error(result[2], result[0] == _ERROR_RESULT)
        self._awaiting_text = row, column, style
        if book.has_unicode:
            tokens = body[_TOKENS : _TOKENS + uint_at(body, _TOKENS - 2, 2)]
            if address := formula_link(tokens, is_xlsb=False):
                self._links.append(CellLink(row, row, column, address, ""))
        return ""

    def _other_record(self, kind: int, parts: list[bytes], is_own: bool) -> None:
        book, body = self._book, parts[0]
        if kind == _CHART_TEXT:
            self._chart_texts.append(book.string(parts, 2, 1))
        elif kind == _OBJECT and book.has_unicode:
            # The ids in a chart are its own, and may repeat those of the sheet.
            self._object_id = uint_at(body, 6, 2) if is_own else -len(self._texts) - 1
            self._drawing += parts[1:] if is_own else []
        elif kind == _OBJECT and uint_at(body, 4, 2) == _TEXT_BOX:
            stored = _old_box_text(b"".join(parts))
            self._texts[len(self._texts)] = stored.decode(book.codec, "replace")
        elif kind == _OBJECT_TEXT:
            self._texts[self._object_id] = Strings(parts[1:]).counted(uint_at(body, 10, 2))
        elif not is_own:
            return
        elif kind in (_FORMULA_TEXT, _OLD_FORMULA_TEXT):
            row, column, style = self._awaiting_text
            text = book.string(parts, 0, 2 if kind == _FORMULA_TEXT else 1)
            self._rows[row][column] = book.styled(text, style)
        elif kind == _LINK:
            self._links.append(cell_link(b"".join(parts)))
        elif kind in (_HEADER, _FOOTER):
            self._headers[kind - _HEADER] = book.string(parts, 0, 1 + book.has_unicode)
        elif kind == _OTHER_HEADERS:  # those of even pages and of the first
            codes = iter(Strings(parts, 38))
            for pos in range(30, 38, 2):
                self._headers.append(next(codes, "") if uint_at(body, pos, 2) else "")
        elif kind == _DRAWING:
            self._drawing += parts
        elif kind == _COMMENT:
            self._comment(body)
        else:
            book.consume(kind, parts)  # before Excel 5 a sheet held its own formats

    def _comment(self, body: bytes) -> None:
        cell = uint_at(body, 0, 2), min(uint_at(body, 2, 2), _LAST_COLUMN)
        if self._book.has_unicode:
            self._comments[cell] = self._texts.pop(uint_at(body, 6, 2), "")
            return
        if cell[0] == _CONTINUED_COMMENT and self._comments:
            cell = next(reversed(self._comments))
        text = body[6:].decode(self._book.codec, "replace")
        self._comments[cell] = self._comments.get(cell, "") + text


def _old_box_text(body: bytes) -> bytes:
    """In Excel 5 the text follows the box's name and macro, each padded to an even length."""
    pos = 70
    if uint_at(body, 30, 2):
        pos += 1 + uint_at(body, pos, 1)
    pos += pos % 2 + uint_at(body, 26, 2)
    pos += pos % 2
    return body[pos : pos + uint_at(body, 44, 2)]
