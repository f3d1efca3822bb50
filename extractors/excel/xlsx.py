"""Reads an Excel workbook, sheet by sheet, with its cells as Excel displays them."""

import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from xml.etree import ElementTree

from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

# The public reader pads every gap with empty cells, trusts the declared size of the sheet and
# rejects a workbook over any flaw in its styles. The cell parser under it does none of that.
from openpyxl.worksheet._reader import WorkSheetParser

from ..common.link_formulas import formula_address
from ..common.links import with_address
from ..common.number_formats import Formatter, general
from ..common.safe_zip import Element
from ..common.tables import Row
from ..model import Document, Limits, Unreadable
from ..office.collector import UNSAVED_FORMULAS
from ..office.ooxml import SCHEMAS, Package, Part, R
from .cell_marks import CellLink, Runs, add_links, with_strikes
from .workbook import Comment, read_package, style_formatters, unescape

X = f"{{{SCHEMAS}/spreadsheetml/2006/main}}"

_ROW, _FORMULA, _TEXT, _RUN, _INLINE = (X + name for name in ("row", "f", "t", "r", "is"))
_VALUE = X + "v"
_HEADER_FOOTER = X + "headerFooter"
_HEADERS = [X + page + kind for page in ("odd", "even", "first") for kind in ("Header", "Footer")]
_RANGE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?[A-Z]+\$?(\d{1,7}))?")
_READ_SIZE = 2**15


def read(data: bytes, limits: Limits) -> Document:
    package = Package(data, limits)
    book = package.main.xml()
    if book.tag != X + "workbook":
        raise Unreadable("unknown_type", "it is not an Excel workbook")
    from_1904 = any(p.get("date1904") in ("1", "true") for p in book.iter(X + "workbookPr"))
    entries = book.iterfind(f"{X}sheets/{X}sheet")
    sheets = ((entry.get(R + "id", ""), unescape(entry.get("name", ""))) for entry in entries)
    return read_package(package, sheets, _Cells(package, from_1904).rows, _notes)


def _notes(part: Part) -> Iterator[Comment]:
    for note in part.xml().iter(X + "comment"):
        runs = (t for t in note.iter(_TEXT) if next(t.iterancestors(X + "rPh"), None) is None)
        yield note.get("ref"), unescape("".join(run.text or "" for run in runs))


class _Cells:
    """Reads cells, with the strings and number formats that the sheets of a workbook share."""

    def __init__(self, package: Package, from_1904: bool) -> None:
        self._gaps = package.collector.gaps
        self._strings: list[str] = []
        self._runs: dict[int, Runs] = {}  # of those strings that have any
        for part in package.main.related("sharedStrings"):
            for item in _stream_elements(part, "*", X + "si", ElementTree.TreeBuilder()):
                text, runs = _rich_text(item)
                self._runs |= {len(self._strings): runs} if runs else {}
                self._strings.append(text)
        self._struck_styles: set[str | None] = set()
        # The row and the text of each link formula that is filled down a column, by its id.
        self._link_formulas: dict[tuple[str | None, int], tuple[int, str]] = {}
        self._formatters: dict[int, Formatter] = {}
        for part in package.main.related("styles"):
            styles = part.xml()
            codes = {
                int(custom.get("numFmtId", 0)): custom.get("formatCode", "")
                for custom in styles.iterfind(f"{X}numFmts/{X}numFmt")
            }
            formats = (int(xf.get("numFmtId", 0)) for xf in styles.iterfind(f"{X}cellXfs//{X}xf"))
            self._formatters |= style_formatters(formats, codes, from_1904)
            fonts = enumerate(styles.iterfind(f"{X}fonts//{X}font"))
            struck = {str(n) for n, font in fonts if _is_on(font.find(X + "strike"))}
            cell_styles = enumerate(styles.iterfind(f"{X}cellXfs//{X}xf"))
            self._struck_styles = {str(n) for n, xf in cell_styles if xf.get("fontId") in struck}
        self._epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH

    def rows(self, sheet: Part, headers: list[str]) -> Iterator[tuple[int, Row]]:
        """Each stored row with its number. The print headers that follow go into `headers`."""
        parser = WorkSheetParser("", self._strings, data_only=True)  # it is handed single cells
        number, rest = 0, ElementTree.TreeBuilder()
        waiting: dict[int, Row] = {}  # links are stored after all the rows
        self._link_formulas.clear()
        for row in _stream_elements(sheet, f"*/{X}sheetData", _ROW, rest):
            number = int(float(row.get("r", number + 1)))
            if sheet.addresses:
                waiting.setdefault(number, {}).update(self._row(row, number, parser))
            else:
                yield number, self._row(row, number, parser)
        after_rows = rest.close()
        add_links(waiting, _links(after_rows, sheet))
        yield from waiting.items()
        codes = {each.tag: each.text for each in after_rows.iterfind(f".//{_HEADER_FOOTER}/*")}
        headers += [unescape(codes.get(tag) or "") for tag in _HEADERS]

    def _row(self, row: ElementTree.Element, number: int, parser: WorkSheetParser) -> Row:
        cells, formulas, column = {}, {}, 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell):
                cells[column] = self._cell_text(cell, parser)
                if cell[0].tag == _FORMULA and (link := self._link(cell[0], number, column)):
                    formulas[column] = link
        return cells | {
            at: with_address(cells[at], formula_address(formula, cells[at], own_row, cells))
            for at, (own_row, formula) in formulas.items()
        }

    def _link(self, formula: ElementTree.Element, row: int, column: int) -> tuple[int, str] | None:
        """A formula that makes a link, and the row that it was written for."""
        key = formula.get("si"), column
        if not formula.text:
            return self._link_formulas.get(key)
        if "HYPERLINK(" not in formula.text:
            return None
        if key[0] and f"${row}" not in formula.text:
            self._link_formulas[key] = row, formula.text
        return row, formula.text

    def _cell_text(self, cell: ElementTree.Element, parser: WorkSheetParser) -> str:
        kind, is_struck = cell.get("t"), cell.get("s") in self._struck_styles
        if kind == "s" and (index := cell.findtext(_VALUE)):
            text, runs = self._strings[int(index)], self._runs.get(int(index), ())
        elif kind == "inlineStr" and (inline := cell.find(_INLINE)) is not None:
            text, runs = _rich_text(inline)
        else:
            text, runs = self._value(cell, parser), ()
        return with_strikes(text, is_struck, runs) if is_struck or runs else text

    def _value(self, cell: ElementTree.Element, parser: WorkSheetParser) -> str:
        # The address is known already, and decoding it again would be much of the parser's work.
        cell.set("r", "")
        parsed = parser.parse_cell(cell)
        value = parsed["value"]
        if isinstance(value, str):
            return unescape(value)
        if value is None:
            # A formula whose result is empty text is marked as text.
            if cell.find(_FORMULA) is not None and cell.get("t") != "str":
                self._gaps.add(UNSAVED_FORMULAS)
            return ""
        if isinstance(value, bool):
            return "TRUE" if value else "FALSE"
        if isinstance(value, (date, time, timedelta)):  # Strict files spell their dates out
            value = to_excel(value, self._epoch)  # type: ignore[no-untyped-call]
        return self._formatters.get(parsed["style_id"], general)(value)


def _links(after_rows: ElementTree.Element, sheet: Part) -> Iterator[CellLink]:
    for link in after_rows.iter(X + "hyperlink"):
        if cells := _RANGE.match(link.get("ref", "")):
            rows = int(cells[2]), int(cells[3] or cells[2])
            address, anchor = sheet.addresses.get(link.get(R + "id"), ""), link.get("location", "")
            yield CellLink(*rows, column_index_from_string(cells[1]), address, anchor)


def _is_on(setting: Element | ElementTree.Element | None) -> bool:
    return setting is not None and setting.get("val") not in ("0", "false")


def _stream_elements(
    part: Part, parents: str, tag: str, tree: ElementTree.TreeBuilder
) -> Iterator[ElementTree.Element]:
    """Stream the `tag` elements under `parents`. All other elements stay in `tree`."""
    # `iterparse` would report every cell and value too, which takes as long as parsing them.
    top = tree.start("top", {})
    # The standard parser makes small elements faster than lxml, and loads no entities.
    parser = ElementTree.XMLParser(target=tree)

    def consume(items: slice) -> Iterator[ElementTree.Element]:
        for parent in top.iterfind(parents):
            yield from (item for item in parent[items] if item.tag == tag)
            del parent[items]

    with part.open() as source:
        while piece := source.read(_READ_SIZE):
            parser.feed(piece)
            yield from consume(slice(-1))  # the last may be unfinished
    parser.close()
    yield from consume(slice(None))


def _rich_text(element: ElementTree.Element) -> tuple[str, Runs]:
    """The text and its runs, without the pronunciation guides stored beside them."""
    text, runs = unescape(element.findtext(_TEXT, "")), []
    for run in element.findall(_RUN):
        font = run.find(X + "rPr")
        runs.append((len(text), None if font is None else _is_on(font.find(X + "strike"))))
        text += unescape(run.findtext(_TEXT, ""))
    return text, runs
