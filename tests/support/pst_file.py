"""Writes a small Outlook PST file, after [MS-PST]. Each item's properties must fit in 8 KB."""

import struct
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate, count

_ROW_ID, _FOLDER_NAME = 0x67F2, 0x3001
_STORE, _NAMES, _ROOT, _ATTACHMENTS, _RECIPIENTS = 0x21, 0x61, 0x122, 0x671, 0x692


@dataclass
class Item:
    """A property's value is text, a number, a time, bytes, or `(type, bytes)`."""

    properties: dict
    recipients: list = field(default_factory=list)
    attachments: list = field(default_factory=list)


def pst(folders, store=(), hidden=(), named=(0x8208,)):
    """`folders` gives each name its items. Their ids rise in that order, as if they arrived so.

    The properties whose fixed names are in `named` are numbered from 0x8000. libpff wants one.
    """
    file, messages = _File(), count(0x200024, 32)
    file.node(_STORE, _properties({0x3001: "Personal Folders", **dict(store)}))
    names = b"".join(struct.pack("<IHH", name, 6, index) for index, name in enumerate(named))
    file.node(_NAMES, _properties({1: 251, 2: bytes(range(16)), 3: names, 4: bytes(4)}))
    ids = {name: 0x8022 + 32 * index for index, name in enumerate(folders)}
    file.node(_ROOT, _properties({_FOLDER_NAME: "Top"}), parent=_ROOT)
    file.node(_ROOT + 11, _table([{_ROW_ID: each} for each in ids.values()]))
    for name, items in folders.items():
        own = {_FOLDER_NAME: name, 0x10F4: int(name in hidden)}
        file.node(ids[name], _properties(own), parent=_ROOT)
        file.node(ids[name] + 11, _table([]))
        for item in items:
            file.node(next(messages), _properties(item.properties), _parts(item), ids[name])
    return file.finish()


def _parts(item):
    parts = {0x8025 + 32 * index: _properties(each) for index, each in enumerate(item.attachments)}
    if parts:
        parts[_ATTACHMENTS] = _table([{_ROW_ID: each} for each in parts])
    if rows := [{_ROW_ID: index, **each} for index, each in enumerate(item.recipients)]:
        parts[_RECIPIENTS] = _table(rows)
    return parts


class _Heap:
    def __init__(self):
        self._items = []

    def add(self, data):
        self._items += [data] if data else []
        return len(self._items) << 5 if data else 0

    def cell(self, value):
        """A value's type, and the four bytes that hold it or point to it."""
        if isinstance(value, int):
            return 0x03, value
        if isinstance(value, datetime):
            seconds = int((value - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds())
            value = 0x40, struct.pack("<Q", seconds * 10**7)
        elif isinstance(value, str):
            value = 0x1F, value.encode("utf-16-le")
        kind, data = value if isinstance(value, tuple) else (0x102, value)
        return kind, self.add(data)

    def tree(self, key_bytes, value_bytes, records):
        return self.add(struct.pack("<BBBBI", 0xB5, key_bytes, value_bytes, 0, self.add(records)))

    def finish(self, kind, root):
        ends = list(accumulate(map(len, self._items), initial=12))
        padding = bytes(ends[-1] % 2)
        header = struct.pack("<HBBII", ends[-1] + len(padding), 0xEC, kind, root, 0)
        offsets = struct.pack(f"<HH{len(ends)}H", len(self._items), 0, *ends)
        return b"".join([header, *self._items, padding, offsets])


def _properties(values):
    heap = _Heap()
    records = b"".join(struct.pack("<HHI", key, *heap.cell(values[key])) for key in sorted(values))
    return heap.finish(0xBC, heap.tree(2, 6, records))


def _table(rows):
    """All rows have the same keys, of which there are at most eight."""
    heap, keys = _Heap(), list(rows[0] if rows else [_ROW_ID])
    cells = [[heap.cell(row[key]) for key in keys] for row in rows]
    kinds = [kind for kind, _ in cells[0]] if rows else [0x03]
    matrix = b"".join(b"".join(struct.pack("<I", n) for _, n in row) + b"\xff" for row in cells)
    index = heap.tree(4, 4, b"".join(struct.pack("<II", r[_ROW_ID], n) for n, r in enumerate(rows)))
    end = 4 * len(keys)
    info = struct.pack(
        "<BB4H3I", 0x7C, len(keys), end, end, end, end + 1, index, heap.add(matrix), 0
    )
    for key, number in sorted(zip(keys, count())):
        info += struct.pack("<HHHBB", kinds[number], key, 4 * number, 4, number)
    return heap.finish(0x7C, heap.add(info))


class _File:
    def __init__(self):
        self._data, self._ids = bytearray(0x4800), count(4, 4)
        self._nodes, self._blocks = {}, {}

    def node(self, node, data, parts=None, parent=0):
        entries = [struct.pack("<3Q", n, self._block(parts[n]), 0) for n in sorted(parts or ())]
        listing = struct.pack("<BBHI", 2, 0, len(entries), 0) + b"".join(entries)
        below = self._block(listing, is_internal=True) if entries else 0
        self._nodes[node] = struct.pack("<4Q", node, self._block(data), below, parent)

    def finish(self):
        self._data += bytes(-len(self._data) % 512)
        roots = *self._tree(self._nodes, 0x81), *self._tree(self._blocks, 0x80)
        data = self._data
        struct.pack_into("<4s4x2sHHBB", data, 0, b"!BDN", b"SM", 23, 19, 1, 1)
        struct.pack_into("<Q24x4Q", data, 184, len(data), *roots)
        data[512] = 0x80
        struct.pack_into("<I", data, 4, _crc(data[8:479]))
        struct.pack_into("<I", data, 524, _crc(data[8:524]))
        return bytes(data)

    def _block(self, data, is_internal=False):
        block, offset = next(self._ids) | 2 * is_internal, len(self._data)
        trailer = struct.pack("<HHIQ", len(data), _signature(block, offset), _crc(data), block)
        self._data += data + bytes(-(len(data) + 16) % 64) + trailer
        self._blocks[block] = struct.pack("<QQHHI", block, offset, len(data), 2, 0)
        return block

    def _tree(self, entries, kind, level=0):
        """The id and offset of the top page of a B-tree."""
        keys, pages = sorted(entries), {}
        size = len(entries[keys[0]])
        for start in range(0, len(keys), most := 488 // size):
            own = [entries[key] for key in keys[start : start + most]]
            body = b"".join(own).ljust(488, b"\0") + struct.pack(
                "<4BI", len(own), most, size, level, 0
            )
            page, offset = next(self._ids), len(self._data)
            signature = _signature(page, offset)
            self._data += body + struct.pack("<BBHIQ", kind, kind, signature, _crc(body), page)
            pages[keys[start]] = struct.pack("<3Q", keys[start], page, offset)
        return (page, offset) if len(pages) == 1 else self._tree(pages, kind, level + 1)


def _crc(data):
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


def _signature(block, offset):
    return ((block ^ offset) >> 16 ^ block ^ offset) & 0xFFFF
