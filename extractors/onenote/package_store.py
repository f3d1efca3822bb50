"""Finds the current objects in a OneDrive download: [MS-ONESTORE] 2.7-2.8, [MS-FSSHTTPB] 2.2."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast
from uuid import UUID

from ..model import Unreadable
from .objects import Cursor, Id, Object, Properties, Space, Store, compact_ids, property_set

# The kinds of stream object.
_ELEMENTS, _BLOB, _STORAGE_ROOT, _REVISION_ROOT, _CURRENT_REVISION = 0x15, 0x02, 0x07, 0x0A, 0x0B
_REVISION_MAPPING, _CELL_MAPPING, _MANIFEST_MAPPING = 0x0D, 0x0E, 0x11
_REVISION, _GROUP, _DECLARATIONS, _CONTENTS = 0x1A, 0x19, 0x1D, 0x1E
_BLOB_DECLARATION, _OBJECT_DATA = 0x05, 0x16

# The parts of an object.
_PROPERTIES, _FILE, _JCID = 1, 2, 4
_ENCRYPTION_ROOT = 3
_LONG = 0x7FFF

_Guid = tuple[bytes, int]
_NO_GUID = (bytes(16), 0)
_SECTION = (UUID("84DEFAB9-AAA3-4A0D-A3A8-520C77AC7073").bytes_le, 2)


class _Item(NamedTuple):
    """A stream object."""

    kind: int
    data: memoryview
    children: list["_Item"]

    def all(self, kind: int) -> Iterator[Cursor]:
        return (Cursor(child.data) for child in self.children if child.kind == kind)

    def child(self, kind: int) -> "_Item":
        return {child.kind: child for child in self.children}[kind]


def read_store(data: memoryview) -> Store:
    file = _File(_item(Cursor(data, 68)))
    return Store(file.root, file.space)


class _File:
    def __init__(self, package: _Item) -> None:
        self._elements = {_guid(Cursor(e.data)): e for e in package.child(_ELEMENTS).children}
        index = self._elements[_guid(Cursor(package.data))]
        self._cells: dict[Id, _Guid] = {_cell(c): _guid(c) for c in index.all(_CELL_MAPPING)}
        self._revisions = {_guid(c): _guid(c) for c in index.all(_REVISION_MAPPING)}
        manifest = self._elements[_guid(Cursor(index.child(_MANIFEST_MAPPING).data))]
        self.root = {_guid(c): _cell(c) for c in manifest.all(_STORAGE_ROOT)}[_SECTION]

    def space(self, name: Id) -> Space:
        cell = self._elements[self._cells[name]]
        revision = _guid(Cursor(cell.child(_CURRENT_REVISION).data))
        chain: dict[_Guid, _Item] = {}
        while revision != _NO_GUID and revision not in chain:
            manifest = chain[revision] = self._elements[self._revisions[revision]]
            _, revision = _cell(Cursor(manifest.child(_REVISION).data))
        space = Space()
        objects: dict[Id, dict[int, _Item]] = defaultdict(dict)
        for manifest in reversed(chain.values()):
            space.roots |= {_guid(c)[1]: _guid(c) for c in manifest.all(_REVISION_ROOT)}
            for group in manifest.all(_GROUP):
                _declare(self._elements[_guid(group)], objects)
        if _ENCRYPTION_ROOT in space.roots:
            raise Unreadable("encrypted")
        _, own = cast(tuple[_Guid, _Guid], name)
        space.loaders = {key: partial(self._object, parts, own) for key, parts in objects.items()}
        return space

    def _object(self, parts: dict[int, _Item], own_space: _Guid) -> Object:
        kind = _contents(parts[_JCID])[2].number(2)
        if _FILE in parts:
            return Object(kind, Properties(), self._file(parts[_FILE]))
        objects, cells, cursor = _contents(parts[_PROPERTIES])
        # A cell of the object's own space is a context, which holds earlier versions.
        spaces = [cell for cell in cells if cell[1] != own_space]
        object_ids, space_ids = compact_ids(cursor)
        properties = property_set(cursor, _paired(object_ids, objects), _paired(space_ids, spaces))
        return Object(kind, properties)

    def _file(self, part: _Item) -> memoryview | None:
        cursor = _contents(part)[2]
        if part.kind == _OBJECT_DATA:
            return cursor.data[cursor.at :]
        blob = self._elements.get(_guid(cursor))
        return next((each.take(_number(each)) for each in blob.all(_BLOB)), None) if blob else None


def _declare(group: _Item, objects: dict[Id, dict[int, _Item]]) -> None:
    declarations, contents = group.child(_DECLARATIONS), group.child(_CONTENTS)
    for declaration, content in zip(declarations.children, contents.children, strict=True):
        cursor = Cursor(declaration.data)
        name = _guid(cursor)
        if declaration.kind == _BLOB_DECLARATION:
            _guid(cursor)
        objects[name][_number(cursor)] = content


def _contents(part: _Item) -> tuple[list[Id], list[tuple[_Guid, _Guid]], Cursor]:
    """The objects and cells that a part refers to, and its data."""
    cursor = Cursor(part.data)
    objects: list[Id] = [_guid(cursor) for _ in range(_number(cursor))]
    cells = [_cell(cursor) for _ in range(_number(cursor))]
    if part.kind == _OBJECT_DATA:
        _number(cursor)
    return objects, cells, cursor


def _paired(compact: tuple[int, ...], names: Sequence[Id]) -> Iterator[Id]:
    """The names in their order. A reference to nothing may have none."""
    rest = iter(names)
    return (next(rest, None) if each or len(names) == len(compact) else None for each in compact)


def _item(cursor: Cursor) -> _Item:
    if cursor.peek() & 2:
        header = cursor.number()
        kind, length = header >> 3 & 0x3FFF, header >> 17
    else:
        header = cursor.number(2)
        kind, length = header >> 3 & 0x3F, header >> 9
    item = _Item(kind, cursor.take(_number(cursor) if length == _LONG else length), [])
    if header & 4:  # it holds others, up to an end mark of one or two bytes
        while not cursor.peek() & 1:
            item.children.append(_item(cursor))
        cursor.take(2 if cursor.peek() & 2 else 1)
    return item


def _number(cursor: Cursor) -> int:
    """A compact integer. The lowest bit that is set tells how many bytes it has."""
    first = cursor.peek()
    size = (first & -first).bit_length()
    return cursor.number(9) >> 8 if size == 8 else cursor.number(size or 1) >> size


def _guid(cursor: Cursor) -> _Guid:
    """An extended GUID. The lowest bit that is set tells how many bytes its number has."""
    first = cursor.peek()
    size, shift = {0: (1, 0), 4: (1, 3), 32: (2, 6), 64: (3, 7), 128: (5, 8)}[first & -first]
    number = cursor.number(size) >> shift
    return (bytes(cursor.take(16)), number) if first else _NO_GUID


def _cell(cursor: Cursor) -> tuple[_Guid, _Guid]:
    return _guid(cursor), _guid(cursor)
