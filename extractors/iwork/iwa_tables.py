"""Reads the cells of a table in the current format."""

import re
import struct
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache

from ..common.number_formats import Formatter, formatter_for, general
from ..common.tables import Row
from .iwa import Message
from .values import date_text, duration_text, number_formatter, tick

# After its header, a cell has a value for each flag that is set, in these orders. Each is an
# index into one of the table's lists, unless `_SIZES` has it. Those without a name are passed over.
_LAYOUT = {
    0x1: "decimal",
    0x2: "double",
    0x4: "seconds",
    0x8: "string",
    0x10: "rich text",
    **dict.fromkeys((0x20, 0x40, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000), ""),
    0x2000: "format",
    0x4000: "currency format",
    0x8000: "date format",
    0x10000: "duration format",
    0x20000: "",
    0x40000: "boolean format",
    0x80000: "comment",
}
_LAYOUT_BEFORE_2018 = {
    0x2: "",
    0x80: "",
    0x400: "",
    0x800: "",
    0x4: "format",
    0x8: "",
    0x100: "",
    0x200: "rich text",
    0x1000: "comment",
    0x2000: "",
    0x10: "string",
    0x20: "double",
    0x40: "seconds",
}
_SIZES = {"decimal": 16, "double": 8, "seconds": 8}

# Types of cell.
_NUMBER, _TEXT, _DATE, _BOOLEAN, _DURATION, _ERROR, _RICH_TEXT, _MONEY = 2, 3, 5, 6, 7, 8, 9, 10
_OWN_FORMATS = {
    _MONEY: "currency format",
    _DATE: "date format",
    _DURATION: "duration format",
    _BOOLEAN: "boolean format",
}
# Types of format.
_DECIMAL, _CURRENCY, _PERCENT, _SCIENTIFIC, _FRACTION = 256, 257, 258, 259, 262
_CHECKBOX, _MENU = 263, 266
_AUTOMATIC_PLACES = 253
_DURATION_UNITS = {1: "w", 2: "d", 4: "h", 8: "m", 16: "s"}
_CUSTOM_FORMAT_LIST = 222

Cell = dict[str, bytes]


class Cells:
    """The cells of one table. `rich_text` gives the text of a storage."""

    def __init__(self, model: Message, rich_text: Callable[[Message], str]) -> None:
        self._store = store = model.part(4)
        self._strings, self._menus = _list(store.target(4)), _list(store.target(16))
        self._rich_texts, self._comments = _list(store.target(17)), _list(store.target(19))
        self._formats = _list(store.target(22)) or _list(store.target(11))
        self._rich_text = cache(rich_text)
        self._format = cache(self._resolve_format)
        self._formatter = cache(_formatter)
        self.comments: list[tuple[int, int, Message]] = []
        self.has_unread = False

    def rows(self) -> dict[int, Row]:
        """The cells that show something. This also fills `comments`."""
        rows: dict[int, Row] = {}
        for row, column, kind, cell in self._cells():
            try:
                text = self._text(kind, cell).strip()
            except (LookupError, OverflowError):  # a missing string, or a date past the year 9999
                text, self.has_unread = "?", True
            if text:
                rows.setdefault(row, {})[column] = text
            if "comment" in cell and (entry := self._comments.get(_index(cell["comment"]))):
                self.comments.append((row, column, entry.target(10)))
        return rows

    def _cells(self) -> Iterator[tuple[int, int, int, Cell]]:
        tiles = self._store.part(3)
        # Tiles are runs of rows. Older files list where each begins, and newer ones give a size.
        starts = {node.number(2): node.number(1) for node in self._store.part(9).parts(1)}
        for tile in tiles.parts(1):
            first = tile.number(1) * tiles.number(2, 256)
            first = first if tiles.has(2) else starts.get(tile.number(1), first)
            for row in tile.target(2).parts(5):
                data, offsets = map(row.blob, (6, 7) if row.has(6) else (3, 4))
                number, scale = first + row.number(1), 4 if row.number(8) else 1
                for column, (offset,) in enumerate(struct.iter_unpack("<H", offsets)):
                    if offset != 0xFFFF:
                        yield number, column, *_parse_cell(data, offset * scale)

    def _text(self, kind: int, cell: Cell) -> str:
        if kind == _TEXT:
            return self._strings[_index(cell["string"])].string(3)
        if kind == _RICH_TEXT:
            return self._rich_text(self._rich_texts[_index(cell["rich text"])].target(9).target(1))
        if kind == _ERROR:
            return "#ERROR"
        if (value := _value(cell)) is None:
            return ""
        own = cell.get(_OWN_FORMATS.get(kind, "")) or cell.get("format")
        style = self._format(_index(own) if own else None)
        if style.number(1) == _MENU and "double" in cell:
            return self._choice(style, int(value))
        if kind == _DATE:
            return date_text(value, style.string(18) or style.string(14))
        if kind == _DURATION:
            largest = 0 if style.number(40) else style.number(15)
            return duration_text(value, _DURATION_UNITS.get(largest, "w"))
        if kind == _BOOLEAN:
            return tick(value > 0) if style.number(1) == _CHECKBOX else str(value > 0).upper()
        return self._formatter(style)(value) if kind in (_NUMBER, _MONEY) else ""

    def _resolve_format(self, index: int | None) -> Message:
        entry = self._formats.get(index) if index is not None else None
        style = entry.part(6) if entry else Message(b"", {})
        if style.has(41):  # a custom format, which the document keeps by its id
            for formats in style.objects.values():
                if formats.kind == _CUSTOM_FORMAT_LIST and style.blob(41) in formats.blobs(1):
                    return formats.parts(2)[formats.blobs(1).index(style.blob(41))].part(3)
        return style.part(42, 3) or style

    def _choice(self, style: Message, position: int) -> str:
        """Older files store a pop-up menu's choice as its position."""
        menu = self._menus[style.number(39)].target(4)
        item = (menu.parts(2) or menu.parts(1))[position]
        return general(item.part(4).real(1)) if item.has(4) else item.part(5).string(1)


def _list(data: Message) -> dict[int, Message]:
    return {entry.number(1): entry for each in (data, *data.targets(4)) for entry in each.parts(3)}


def _index(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _parse_cell(data: bytes, start: int) -> tuple[int, Cell]:
    version = data[start]
    flags_at = start + (8 if version >= 5 else 4)
    flags, at, cell = _index(data[flags_at : flags_at + 4]), start + 12, {}
    if version < 2:
        flags, at = flags & 0xFFFF, start + 8
    for flag, name in (_LAYOUT if version >= 5 else _LAYOUT_BEFORE_2018).items():
        if flags & flag:
            size = _SIZES.get(name, 4)
            if name:
                cell[name] = data[at : at + size]
            at += size
    return data[start + (1 if version >= 4 else 2)], cell


def _value(cell: Cell) -> float | None:
    if "decimal" in cell:  # IEEE 754's decimal128: a sign, 14 bits of exponent, and the digits
        bits = _index(cell["decimal"])
        digits, exponent = bits & (1 << 113) - 1, (bits >> 113 & 0x3FFF) - 6176
        number = Decimal(f"{'-' * (bits >> 127)}{digits}e{exponent}")
        # A float would round a long account number.
        is_long = 10**15 <= abs(number) < 10**34 and number == int(number)
        return int(number) if is_long else float(number)
    data = cell.get("seconds") or cell.get("double")
    return struct.unpack("<d", data)[0] if data else None


def _formatter(style: Message) -> Formatter:
    kind, currency = style.number(1), style.string(3)
    if kind == _FRACTION or style.number(20):
        # A denominator, or minus the most digits that it may have.
        accuracy = (style.number(11) + 2**31) % 2**32 - 2**31
        return formatter_for(f"# ?/{accuracy if accuracy > 0 else '?' * min(-accuracy or 3, 3)}")
    if pattern := style.string(18):
        # A custom format's scale includes the hundred of a percentage.
        scale = 1 if "%" in pattern else style.real(19, 1)
        # Its pattern has a thousands separator even where that is turned off.
        pattern = pattern if style.number(5) else re.sub("(?<=[0#]),(?=[0#])", "", pattern)
        custom = number_formatter(pattern, currency)
        return lambda value: custom(value * scale)
    kind = style.number(24, kind)  # a slider or a stepper has a second type, for its number
    if kind not in (_DECIMAL, _CURRENCY, _PERCENT, _SCIENTIFIC):
        return general
    places = style.number(2, _AUTOMATIC_PLACES)
    if kind == _DECIMAL and places >= _AUTOMATIC_PLACES and not style.number(5):
        return general
    decimals = "0" * places if places < _AUTOMATIC_PLACES else "#" * 10
    if kind == _CURRENCY and places >= _AUTOMATIC_PLACES:
        decimals = "00"
    pattern = f"{'#,##0' if style.number(5) else '0'}.{decimals}"
    pattern = {_CURRENCY: "¤{}", _PERCENT: "{}%", _SCIENTIFIC: "{}E+00"}.get(kind, "{}").format(
        pattern
    )
    # Negative numbers that are only red keep their minus, since text has no colour.
    has_brackets = style.number(4) >= 2 or (kind == _CURRENCY and style.number(6))
    return number_formatter(f"{pattern};({pattern})" if has_brackets else pattern, currency)
