"""Reads the objects in IWA files, which iWork has saved since 2013.

An IWA file is a run of Snappy blocks that hold Protocol Buffers messages. Apple publishes no
schema, so fields are asked for by number, which stays the same from version to version.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import cached_property

import cramjam

from ..common.safe_zip import check_nested_zip_bomb
from ..model import Limits, Unreadable

_VARINT, _LENGTH_DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


class Message:
    """A message whose fields are parsed when first asked for. A missing field reads as empty."""

    def __init__(self, data: bytes, objects: dict[int, "Message"], kind: int = 0) -> None:
        self.data, self.objects = data, objects
        self.kind = kind  # the type of an object; 0 for a message inside one

    def __bool__(self) -> bool:
        return bool(self.data)

    @cached_property
    def _fields(self) -> dict[int, list[int | bytes]]:
        fields: dict[int, list[int | bytes]] = {}
        data, at = self.data, 0
        while at < len(data):
            key, at = _varint(data, at)
            value: int | bytes
            if key & 7 == _VARINT:
                value, at = _varint(data, at)
            else:
                is_sized = key & 7 == _LENGTH_DELIMITED
                size, at = _varint(data, at) if is_sized else (_FIXED_BYTES[key & 7], at)
                value, at = data[at : at + size], at + size
            fields.setdefault(key >> 3, []).append(value)
        return fields

    def has(self, field: int) -> bool:
        return field in self._fields

    def numbers(self, field: int) -> list[int]:
        return [value for value in self._fields.get(field, ()) if isinstance(value, int)]

    def number(self, field: int, default: int = 0) -> int:
        return (self.numbers(field) or [default])[-1]

    def real(self, field: int, default: float = 0) -> float:
        data = self.blob(field)
        return float(struct.unpack("<f" if len(data) == 4 else "<d", data)[0]) if data else default

    def blobs(self, field: int) -> list[bytes]:
        return [value for value in self._fields.get(field, ()) if isinstance(value, bytes)]

    def blob(self, field: int) -> bytes:
        return (self.blobs(field) or [b""])[-1]

    def strings(self, field: int) -> list[str]:
        return [data.decode("utf-8", "replace") for data in self.blobs(field)]

    def string(self, field: int) -> str:
        return "".join(self.strings(field))

    def parts(self, field: int) -> list["Message"]:
        return [Message(data, self.objects) for data in self.blobs(field)]

    def part(self, *path: int) -> "Message":
        """A message inside this one. An object's base class is such a part, mostly field 1."""
        message = self
        for field in path:
            message = Message(message.blob(field), self.objects)
        return message

    def targets(self, field: int) -> list["Message"]:
        """The objects that a field refers to."""
        keys = (reference.number(1) for reference in self.parts(field))
        return [self.objects[key] for key in keys if key in self.objects]

    def target(self, field: int) -> "Message":
        return (self.targets(field) or [_NOTHING])[-1]


_NOTHING = Message(b"", {})


def read_objects(files: Iterable[bytes], limits: Limits) -> dict[int, Message]:
    """All of a document's objects, by their identifiers."""
    objects: dict[int, Message] = {}
    for file in files:
        data, at = b"".join(_blocks(file, limits)), 0
        while at < len(data):
            size, at = _varint(data, at)
            header, at = Message(data[at : at + size], objects), at + size
            for info in header.parts(2):
                size = info.number(3)
                # Any message after the first adapts the object for older versions.
                message = Message(data[at : at + size], objects, info.number(1))
                objects.setdefault(header.number(1), message)
                at += size
    return objects


def _blocks(file: bytes, limits: Limits) -> Iterator[bytes]:
    at = 0
    while at < len(file):
        end = at + 4 + int.from_bytes(file[at + 1 : at + 4], "little")
        block, at = file[at + 4 : end], end
        count_unpacked(_varint(block, 0)[0], len(file), limits)
        yield bytes(cramjam.snappy.decompress_raw(block))


def count_unpacked(size: int, packed: int, limits: Limits) -> None:
    """Raise `Unreadable` if this many more bytes take the file past its limits."""
    limits.used.zipped_bytes += size
    limits.used.unpacked_bytes += size
    if limits.used.unpacked_bytes > limits.unpacked_bytes:
        raise Unreadable("too_large", f"it unpacks to over {limits.unpacked_bytes:,} bytes")
    check_nested_zip_bomb(limits.used, packed)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number, and where it ends."""
    if data[at] < 0x80:
        return data[at], at + 1
    value = 0
    for count, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, at + count + 1
    raise ValueError("a number has no end")
