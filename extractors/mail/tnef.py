"""Reads winmail.dat, in which Outlook sends a message's rich body and attachments ([MS-OXTNEF]).

It holds the same properties as a .msg file, so msg.py makes the document. tnefparse is not used:
it cuts the zeros off the end of an attachment, and fails on a name in an old encoding.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from ..detect import TNEF_FILE
from ..model import Document, Limits, Unreadable
from .msg import item_document
from .msg_properties import Item

_ATTACHMENT_LEVEL = 2
_FROM, _DATE_SENT, _CODE_PAGE = 0x8000, 0x8005, 0x9007
_NEW_ATTACHMENT, _RECIPIENTS, _PROPERTY_LISTS = 0x9002, 0x9004, (0x9003, 0x9005)
_NARROW, _WIDE, _BINARY, _OBJECT = 0x1E, 0x1F, 0x102, 0x0D
# Attributes that stand for a property: the subject, the body, an attachment's content and name.
_AS_PROPERTY = {
    0x8004: (0x0037, _NARROW),
    0x800C: (0x1000, _NARROW),
    0x800F: (0x3701, _BINARY),
    0x8010: (0x3704, _NARROW),
}
_SENDER_NAME, _SENDER_ADDRESS, _SUBMITTED, _MESSAGE_CODE_PAGE = 0x0C1A, 0x0C1F, 0x0039, 0x3FFD
_FIXED_SIZES = {0x48: 16} | dict.fromkeys((1, 2, 3, 4, 10, 11), 4)
_FIXED_SIZES |= dict.fromkeys((5, 6, 7, 0x14, 0x40), 8)
_MULTIPLE, _FIRST_NAMED, _GUID_BYTES = 0x1000, 0x8000, 16


def read(data: bytes, limits: Limits) -> Document:
    return item_document(parse(data), limits)


def parse(data: bytes, charset: str = "") -> Item:
    if not data.startswith(TNEF_FILE):
        raise Unreadable("damaged")
    message = _Properties()
    try:
        for level, attribute, value in _attributes(data):
            if attribute == _NEW_ATTACHMENT:
                message.attachments.append(_Properties())
            is_attachments = level == _ATTACHMENT_LEVEL and message.attachments
            (message.attachments[-1] if is_attachments else message).add(attribute, value)
    except (EOFError, ValueError) as error:
        if not (message.values or message.attachments):
            raise Unreadable("damaged") from error
        message.is_cut = True
    return _TnefItem(message, charset)


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int) -> bytes:
        if size > self.left:
            raise EOFError
        self._at += size
        return self._data[self._at - size : self._at]

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def padded_value(self) -> bytes:
        value = self.take(self.number())
        self.take(min(-len(value) % 4, self.left))
        return value


def _attributes(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    cursor = _Cursor(data)
    cursor.take(6)  # the signature and a key
    while cursor.left > 10:  # a line end may follow the last
        level, attribute, _, size = struct.unpack("<BHHI", cursor.take(9))
        yield level, attribute, cursor.take(size)
        cursor.take(min(2, cursor.left))  # a checksum, which some programs get wrong or leave out


@dataclass(slots=True)
class _Properties:
    """Those of a message, a recipient or an attachment."""

    numbers: dict[int, int] = field(default_factory=dict)
    values: dict[tuple[int, int], bytes] = field(default_factory=dict)  # by key and type
    named: dict[int, int] = field(default_factory=dict)
    recipients: list["_Properties"] = field(default_factory=list)
    attachments: list["_Properties"] = field(default_factory=list)
    is_cut: bool = False

    def add(self, attribute: int, value: bytes) -> None:
        cursor = _Cursor(value)
        if attribute in _AS_PROPERTY:
            self.values.setdefault(_AS_PROPERTY[attribute], value)
        elif attribute in _PROPERTY_LISTS:
            self._add_list(cursor)
        elif attribute == _RECIPIENTS:
            for _ in range(cursor.number()):
                self.recipients.append(recipient := _Properties())
                recipient._add_list(cursor)
        elif attribute == _CODE_PAGE:
            self.numbers[_MESSAGE_CODE_PAGE] = cursor.number()
        elif attribute == _FROM:
            name, _, address = value[8:].partition(b"\0")
            self.values.setdefault((_SENDER_NAME, _NARROW), name)
            address = address.lstrip(b"\0").partition(b"\0")[0].partition(b":")[2]
            self.values.setdefault((_SENDER_ADDRESS, _NARROW), address)
        elif attribute == _DATE_SENT:
            with suppress(ValueError, struct.error):
                age = datetime(*struct.unpack_from("<6H", value)) - datetime(1601, 1, 1)
                self.numbers.setdefault(_SUBMITTED, int(age.total_seconds()) * 10**7)

    def _add_list(self, cursor: _Cursor) -> None:
        for _ in range(cursor.number()):
            kind, key = cursor.number(2), cursor.number(2)
            if key >= _FIRST_NAMED:
                cursor.take(_GUID_BYTES)
                # Writers may give all named properties one number, so each gets its own here.
                key = _FIRST_NAMED + len(self.numbers) + len(self.values)
                if cursor.number():
                    cursor.padded_value()  # its name is a string, which none that we read has
                else:
                    self.named[cursor.number()] = key
            single = kind & ~_MULTIPLE
            if size := _FIXED_SIZES.get(single):
                for _ in range(cursor.number() if kind & _MULTIPLE else 1):
                    self.numbers[key] = cursor.number(size)
            elif single in (_NARROW, _WIDE, _BINARY, _OBJECT):
                for _ in range(cursor.number()):
                    self.values[key, kind] = cursor.padded_value()
            else:
                raise ValueError("unknown type of property")


class _TnefItem(Item):
    def __init__(self, properties: _Properties, charset: str) -> None:
        self._properties = properties
        super().__init__(properties.numbers, properties.named, charset)

    def binary(self, key: int, kind: str = "0102") -> bytes:
        return self._properties.values.get((self._key(key), int(kind, 16)), b"")

    def recipients(self) -> list[Item]:
        return [_TnefItem(each, self._charset) for each in self._properties.recipients]

    def attachments(self) -> list[Item | None]:
        found = self._properties.attachments
        if not self._properties.is_cut:
            return [_TnefItem(each, self._charset) for each in found]
        return [*(_TnefItem(each, self._charset) for each in found if each.values), None]

    def message(self, key: int) -> Item | None:
        embedded = self._properties.values.get((key, _OBJECT), b"")[_GUID_BYTES:]
        with suppress(Unreadable):  # it is then listed as not read
            return parse(embedded, self._charset)
        return None
