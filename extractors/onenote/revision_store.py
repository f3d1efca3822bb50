"""Finds the current objects in a section as OneNote for Windows saves it: [MS-ONESTORE] 2.3-2.6."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from uuid import UUID

from ..model import Unreadable
from .objects import Cursor, Data, Id, Object, Properties, Space, Store, compact_ids, property_set

# The kinds of file node.
_ROOT_SPACE, _SPACE, _REVISION_LIST, _FILE_LIST, _FILE = 0x04, 0x08, 0x10, 0x90, 0x94
_OLD_REVISION, _REVISION, _REVISION_IN_CONTEXT = 0x1B, 0x1E, 0x1F
_ROLE, _ROLE_IN_CONTEXT, _ROOT, _GROUP, _GUID, _FRAGMENT_END = 0x5C, 0x5D, 0x5A, 0xB0, 0x24, 0xFF
_OLD_OBJECTS, _OBJECTS = (0x2D, 0x2E), (0xA4, 0xA5, 0xC4, 0xC5)
_FILE_OBJECTS = {0x72: 1, 0x73: 4}  # with the size of their reference count

_CURRENT_ROLE = 1
_NO_ID = bytes(20)
# A reference's offset and length, by their format: how many bytes each takes, and its unit.
_OFFSETS, _LENGTHS = ((8, 1), (4, 1), (2, 8), (4, 8)), ((4, 1), (8, 1), (1, 8), (2, 8))
_FRAGMENT_MAGIC = 0xA4567AB1F5F7F4C4
_INSIDE_FILE = "<ifndf>"


class _Chunk(NamedTuple):
    offset: int
    length: int


class _Node(NamedTuple):
    kind: int
    chunk: _Chunk  # what it refers to
    body: Cursor


@dataclass(slots=True)
class _Revision:
    base: "_Revision | None"
    is_encrypted: bool
    nodes: list[_Node] = field(default_factory=list)


def read_store(data: bytes) -> Store:
    file = _File(data)
    return Store(file.root, file.space)


def log_end(data: bytes) -> int:
    """Where the first fragment of the transaction log ends."""
    return sum(_chunk_at(data, 160))


class _File:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._counts = self._committed_counts()
        self._spaces: dict[Id, _Chunk] = {}
        self._files: dict[bytes, _Chunk] = {}
        self.root: Id = None
        for kind, chunk, body in self._nodes(_chunk_at(data, 172)):
            if kind == _ROOT_SPACE:
                self.root = _id(body)
            elif kind == _SPACE:
                self._spaces[_id(body)] = chunk
            elif kind == _FILE_LIST:
                files = (node for node in self._nodes(chunk) if node.kind == _FILE)
                self._files = {bytes(node.body.take(16)): node.chunk for node in files}

    def space(self, name: Id) -> Space:
        lists = [n.chunk for n in self._nodes(self._spaces[name]) if n.kind == _REVISION_LIST]
        revision, chain = self._current_revision(lists[-1]), []
        while revision:
            if revision.is_encrypted:
                raise Unreadable("encrypted")
            chain.append(revision)
            revision = revision.base
        space = Space()
        for kind, chunk, body in (node for each in reversed(chain) for node in each.nodes):
            if kind == _GROUP:
                self._declare(chunk, space)
            elif kind == _ROOT:
                root = _id(body)
                space.roots[body.number()] = root
        return space

    def _current_revision(self, revision_list: _Chunk) -> _Revision | None:
        """The last to be given the current role. Those in a context are the page's history."""
        revisions: dict[Id, _Revision] = {}
        current = latest = None
        for node in self._nodes(revision_list):
            kind, _, body = node
            if kind == _OLD_REVISION or kind in _OLD_OBJECTS:
                raise Unreadable("unknown_type", "it is in the format of OneNote 2007")
            if kind in (_REVISION, _REVISION_IN_CONTEXT):
                name, base, role = _id(body), _id(body), body.number()
                latest = _Revision(None if base == _NO_ID else revisions[base], body.number(2) > 0)
                revisions[name] = latest
            elif kind in (_ROLE, _ROLE_IN_CONTEXT):
                name, role = _id(body), body.number()
            else:
                if latest:
                    latest.nodes.append(node)
                continue
            if role == _CURRENT_ROLE and (kind in (_REVISION, _ROLE) or _id(body) == _NO_ID):
                current = revisions[name]
        return current

    def _declare(self, group: _Chunk, space: Space) -> None:
        guids: dict[int, bytes] = {}
        for kind, chunk, body in self._nodes(group):
            if kind == _GUID:
                index = body.number()
                guids[index] = bytes(body.take(16))
            elif kind in _OBJECTS:
                name, jcid = _expanded(guids, body.number()), body.number()
                space.loaders[name] = partial(self._object, jcid & 0xFFFF, chunk, guids)
            elif kind in _FILE_OBJECTS:
                name, jcid = _expanded(guids, body.number()), body.number()
                body.take(_FILE_OBJECTS[kind])
                reference = str(body.take(2 * body.number()), "utf-16-le")
                space.loaders[name] = partial(self._file_object, jcid & 0xFFFF, reference)

    def _object(self, kind: int, chunk: _Chunk, guids: dict[int, bytes]) -> Object:
        cursor = Cursor(self._bytes(chunk))
        objects, spaces = (map(partial(_expanded, guids), ids) for ids in compact_ids(cursor))
        return Object(kind, property_set(cursor, objects, spaces))

    def _file_object(self, kind: int, reference: str) -> Object:
        is_inside = reference.startswith(_INSIDE_FILE)
        chunk = is_inside and self._files.get(UUID(reference.removeprefix(_INSIDE_FILE)).bytes_le)
        if not chunk:
            return Object(kind, Properties())
        length = Cursor(self._data, chunk.offset + 16).number(8)
        return Object(kind, Properties(), Cursor(self._bytes(chunk), 36).take(length))

    def _committed_counts(self) -> dict[int, int]:
        """How many nodes of each list count. Any others are from a save that was not finished."""
        counts: dict[int, int] = {}
        remaining, chunk, seen = Cursor(self._data, 96).number(), _chunk_at(self._data, 160), set()
        while remaining and chunk not in seen:
            seen.add(chunk)
            fragment = self._bytes(chunk)
            end = (len(fragment) - 12) // 8 * 8
            for source, count in struct.iter_unpack("<II", fragment[:end]):
                if source != 1:
                    counts[source] = count
                elif not (remaining := remaining - 1):
                    break
            chunk = _chunk_at(fragment, end)
        return counts

    def _nodes(self, chunk: _Chunk) -> Iterator[_Node]:
        remaining, sequence = self._counts.get(Cursor(self._bytes(chunk), 8).number(), 0), 0
        while remaining:
            fragment = self._bytes(chunk)
            if struct.unpack_from("<Q4xI", fragment) != (_FRAGMENT_MAGIC, sequence):
                raise ValueError("not the list's next fragment")
            cursor = Cursor(fragment[:-20], 16)
            while remaining and cursor.at + 4 <= len(cursor.data):
                header = cursor.number()
                if header & 0x3FF in (0, _FRAGMENT_END):
                    break
                yield _node(header, Cursor(cursor.take((header >> 10 & 0x1FFF) - 4)))
                remaining -= 1
            chunk, sequence = _chunk_at(fragment, len(fragment) - 20), sequence + 1

    def _bytes(self, chunk: _Chunk) -> memoryview:
        return Cursor(self._data, chunk.offset).take(chunk.length)


def _node(header: int, body: Cursor) -> _Node:
    chunk = _Chunk(0, 0)
    if header >> 27 & 0xF:
        formats = _OFFSETS[header >> 23 & 3], _LENGTHS[header >> 25 & 3]
        chunk = _Chunk(*(body.number(size) * unit for size, unit in formats))
    return _Node(header & 0x3FF, chunk, body)


def _chunk_at(data: Data, at: int) -> _Chunk:
    return _Chunk(*struct.unpack_from("<QI", data, at))


def _id(cursor: Cursor) -> bytes:
    return bytes(cursor.take(20))


def _expanded(guids: dict[int, bytes], compact: int) -> Id:
    guid = guids.get(compact >> 8) if compact else None
    return guid and guid + struct.pack("<I", compact & 0xFF)
