"""The objects and properties that both kinds of OneNote file hold."""

import struct
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

Id = Hashable  # of an object or an object space; None stands for no object
Data = bytes | memoryview

CONTENT_ROOT, METADATA_ROOT = 1, 2
_FIXED_SIZES = {3: 1, 4: 2, 5: 4, 6: 8}


class Cursor:
    """Reads little-endian values in turn, and raises at the end of the data."""

    def __init__(self, data: Data, at: int = 0) -> None:
        self.data, self.at = memoryview(data), at

    def take(self, size: int) -> memoryview:
        start, self.at = self.at, self.at + size
        if size < 0 or self.at > len(self.data):
            raise EOFError
        return self.data[start : self.at]

    def peek(self) -> int:
        return self.data[self.at]

    def number(self, size: int = 4) -> int:
        return int.from_bytes(self.take(size), "little")

    def numbers(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}I", self.take(4 * count))


class Properties(dict[int, Any]):
    """Values by the number of their property, without the bits of its id that give its type."""

    def number(self, key: int) -> int:
        return int.from_bytes(self.get(key, b""), "little")

    def decimal(self, key: int) -> float:
        return float(struct.unpack("<f", self.get(key, bytes(4)))[0])

    def text(self, key: int) -> str:
        return str(self.get(key, b""), "utf-16-le", "replace").rstrip("\0")


class Object(NamedTuple):
    """A part of a page, a style or a stored file."""

    kind: int  # the index in its JCID
    properties: Properties
    file: Data | None = None


NOTHING = Object(0, Properties())


@dataclass(slots=True)
class Space:
    """The current revision of a section's list of pages, or of one page.

    It may still hold deleted objects, so only those that its roots lead to may be read.
    """

    roots: dict[int, Id] = field(default_factory=dict)
    loaders: dict[Id, Callable[[], Object]] = field(default_factory=dict)

    def root(self, role: int) -> Object:
        return self.get(self.roots.get(role))

    def get(self, name: Id) -> Object:
        return self.loaders[name]() if name in self.loaders else NOTHING

    def linked(self, properties: Properties, key: int) -> list[Object]:
        return [self.get(name) for name in properties.get(key, ())]

    def first(self, properties: Properties, key: int) -> Object:
        return next(map(self.get, properties.get(key, ())), NOTHING)


class Store(NamedTuple):
    """A file's object spaces."""

    root: Id
    space: Callable[[Id], Space]


def compact_ids(cursor: Cursor) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The objects and the object spaces that the property set after them refers to."""
    header = cursor.number()
    objects, spaces = cursor.numbers(header & 0xFFFFFF), tuple[int, ...]()
    if not header >> 31:
        header = cursor.number()
        spaces = cursor.numbers(header & 0xFFFFFF)
        if header >> 30 & 1:  # contexts, which lead to a page's earlier versions
            cursor.numbers(cursor.number() & 0xFFFFFF)
    return objects, spaces


def property_set(cursor: Cursor, objects: Iterator[Id], spaces: Iterator[Id]) -> Properties:
    """A property that refers to others takes the next of `objects` or `spaces`, as a list."""
    properties = Properties()
    for header in cursor.numbers(cursor.number(2)):
        kind, key = header >> 26 & 0x1F, header & 0x3FFFFFF
        if kind in (1, 2):
            properties[key] = kind == 1 or bool(header >> 31)
        elif 3 <= kind <= 7:
            properties[key] = cursor.take(_FIXED_SIZES.get(kind) or cursor.number())
        elif 8 <= kind <= 13:
            source = objects if kind < 10 else spaces if kind < 12 else iter(())
            properties[key] = list(islice(source, cursor.number() if kind % 2 else 1))
        elif kind == 16:
            if count := cursor.number():
                cursor.take(4)
            properties[key] = [property_set(cursor, objects, spaces) for _ in range(count)]
        elif kind == 17:
            properties[key] = [property_set(cursor, objects, spaces)]
        else:
            raise ValueError("unknown type of property")
    return properties
