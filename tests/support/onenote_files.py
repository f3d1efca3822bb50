"""OneNote sections in both of their formats, built in code."""

import struct
from dataclasses import dataclass, field
from itertools import accumulate, count
from uuid import UUID

SECTION = UUID("7B5C52E4-D88C-4DA7-AEB1-5378D02996D3").bytes_le
DESKTOP = UUID("109ADD3F-911B-49F5-A5D0-1791EDC8AED8").bytes_le
PACKAGED = UUID("638DE92F-A6D4-4BC1-9A36-B3FC2511A5B7").bytes_le
CHILDREN, CONTENT, PAGES = 0x24001C20, 0x24001C1F, 0x2C001D63
STRUCK, LINK, HIDDEN = 0x08001C07, 0x08001E14, 0x08001E16

_numbers = count(1)


def u32(*values):
    return struct.pack(f"<{len(values)}I", *values)


def wide(text):
    return (text + "\0").encode("utf-16-le")


def guid(number):
    return UUID(int=number).bytes


@dataclass
class Item:
    """An object. One with the `number` of another replaces it in a later revision."""

    jcid: int
    properties: dict = field(default_factory=dict)
    file: bytes | None = None
    number: int = field(default_factory=lambda: next(_numbers))


@dataclass
class Space:
    """Revisions, each a dict of roots by their role. `history` is saved after them."""

    revisions: list
    history: dict | None = None
    is_encrypted: bool = False
    number: int = field(default_factory=lambda: next(_numbers))


def paragraph(*runs, tag=None):
    """Each run is its text, or a tuple of that and the flags of its style."""
    runs = [(run,) if isinstance(run, str) else run for run in runs]
    ends = list(accumulate(len(wide(run[0])) // 2 - 1 for run in runs))
    properties = {
        0x1C001C22: wide("".join(run[0] for run in runs)),
        0x1C001E12: u32(*ends[:-1]),
        0x24001E13: [Item(0x12004D, dict.fromkeys(run[1:], True)) for run in runs],
    }
    if tag:
        shape, label, is_done = tag
        definition = Item(0x120043, {0x10003464: bytes([shape, 0]), 0x1C003468: wide(label)})
        state = {0x20003488: [definition], 0x10003470: bytes([is_done, 0])}
        properties = {0x40003489: [state], **properties}
    return Item(0x6000E, properties)


def element(content, *children, mark=""):
    content = paragraph(content) if isinstance(content, str) else content
    marks = [Item(0x60012, {0x1C001C1A: wide(chr(len(mark)) + mark)[:-2]})] if mark else []
    return Item(0x6000D, {CONTENT: [content], CHILDREN: list(children), 0x24001C26: marks})


def _elements(contents):
    return [c if getattr(c, "jcid", 0) == 0x6000D else element(c) for c in contents]


def outline(*contents, top=2.0):
    return Item(0x6000C, {CHILDREN: _elements(contents), 0x14001C15: struct.pack("<f", top)})


def table(*rows):
    def row(cells):
        return Item(0x60023, {CHILDREN: [Item(0x60024, {CHILDREN: [element(c)]}) for c in cells]})

    return Item(0x60022, {CHILDREN: [*map(row, rows)]})


def image(data, found_text=""):
    return Item(0x60011, {0x20001C3F: [Item(0x80039, file=data)], 0x1C001C22: wide(found_text)})


def attached(name, data):
    return Item(0x60035, {0x20001D9B: [Item(0x80036, file=data)], 0x1C001D9C: wide(name)})


def revision(title, *items, is_deleted=False):
    heading = Item(0x6002C, {CHILDREN: [outline(title)]})
    node = Item(0x6000B, {0x24001D5F: [heading], CHILDREN: list(items), 0x1C001D75: wide("Ada")})
    metadata = {0x18001C65: struct.pack("<Q", 134_179_200_000_000_000)}
    metadata |= {0x04001DE9: True} if is_deleted else {}
    return {1: Item(0x60037, {CONTENT: [node]}), 2: Item(0x20030, metadata)}


def page(title, *items, **options):
    return Space([revision(title, *items, **options)])


def _spaces(pages, removed):
    def listing(listed):
        return {1: Item(0x60007, {CHILDREN: [Item(0x60008, {PAGES: list(listed)})]})}

    return [Space([listing([*pages, *removed]), listing(pages)]), *pages, *removed]


def _encoded(properties, objects, spaces):
    headers, values = [], b""
    for key, value in properties.items():
        kind = key >> 26
        headers.append(key | (kind == 2 and value) << 31)
        if kind in (8, 9, 11):
            (spaces if kind == 11 else objects).extend(value)
            values += u32(len(value)) if kind > 8 else b""
        elif kind == 16:
            values += u32(len(value), 0x44000811)
            values += b"".join(_encoded(each, objects, spaces) for each in value)
        elif kind > 2:
            values += (u32(len(value)) if kind == 7 else b"") + value
    return struct.pack("<H", len(headers)) + u32(*headers) + values


def _changed(roots, saved):
    """Each object that `saved` lacks in this form, with its data and what it refers to."""
    pending, seen = list(roots.values()), set()
    while pending:
        item, objects, spaces = pending.pop(), [], []
        if item.number in seen:
            continue
        seen.add(item.number)
        body = _encoded(item.properties, objects, spaces)
        lists = (u32(len(each), *(o.number << 8 | 1 for o in each)) for each in (objects, spaces))
        data = b"".join(lists) + body
        pending += objects
        if saved.get(item.number) != data:
            saved[item.number] = data
            yield item, data, objects, spaces


class _Desktop:
    def __init__(self):
        self.data, self.log, self.files = bytearray(1024), b"", []

    def chunk(self, content):
        self.data += content
        return struct.pack("<QI", len(self.data) - len(content), len(content))

    def node(self, kind, body=b"", chunk=b"", refers=2):
        size = 4 + len(chunk) + len(body)
        return u32(kind | size << 10 | (refers if chunk else 0) << 27 | 1 << 31) + chunk + body

    def nodes(self, nodes, uncommitted=()):
        """A list in two fragments."""
        number, following = 16 + len(self.log) // 8, b"\xff" * 8 + bytes(4)
        self.log += u32(number, len(nodes))
        for sequence, part in ((1, [*nodes[1:], *uncommitted]), (0, [*nodes[:1], self.node(0xFF)])):
            head = struct.pack("<QII", 0xA4567AB1F5F7F4C4, number, sequence)
            foot = struct.pack("<Q", 0x8BC215C38233BA4B)
            following = self.chunk(head + b"".join(part) + following + foot)
        return following

    def revision(self, roots, saved, name, base, is_encrypted=False, context=b""):
        numbers, declarations = set(), []
        for item, data, objects, spaces in _changed(roots, saved):
            numbers |= {each.number for each in (item, *objects, *spaces)}
            head = u32(item.number << 8 | 1, item.jcid)
            if item.file is None:
                declarations.append(self.node(0xA4, head + b"\3\1", self.chunk(data), 1))
            else:
                stored = bytes(16) + struct.pack("<Q12x", len(item.file)) + item.file + bytes(16)
                self.files.append(self.node(0x94, guid(item.number), self.chunk(stored), 1))
                reference = wide(f"<ifndf>{{{UUID(bytes_le=guid(item.number))}}}")[:-2]
                body = head + b"\1" + u32(len(reference) // 2) + reference + u32(0)
                declarations.append(self.node(0x72, body))
        guids = [self.node(0x24, u32(n) + guid(n)) for n in sorted(numbers)]
        group = [self.node(0xB4, name), self.node(0x22), *guids, self.node(0x28), *declarations]
        start = name + base + u32(1) + bytes([2 * is_encrypted, 0]) + context
        return [
            self.node(0x1F if context else 0x1E, start),
            self.node(0xB0, name, self.nodes([*group, self.node(0xB8)])),
            *(self.node(0x5A, guid(o.number) + u32(1, role)) for role, o in roots.items()),
            self.node(0x1C),
        ]

    def space(self, space, unfinished):
        name = guid(space.number) + u32(1)
        nodes, saved, base = [self.node(0x14, name + u32(0))], {}, bytes(20)
        for number, roots in enumerate(space.revisions, 2):
            own = guid(space.number) + u32(number)
            nodes += self.revision(roots, saved, own, base, space.is_encrypted)
            base = own
        if space.history:
            nodes += self.revision(space.history, {}, b"h" * 20, bytes(20), context=b"c" * 20)
        lost = self.revision(unfinished, {}, b"u" * 20, base) if unfinished else []
        manifests = [self.node(0x0C, name), self.node(0x10, chunk=self.nodes(nodes, lost))]
        return self.node(0x08, name, self.nodes(manifests))


def desktop(*pages, removed=(), unfinished=None):
    """`removed` are pages that an earlier revision listed. `unfinished` is an interrupted save."""
    file, spaces = _Desktop(), _spaces(pages, removed)
    nodes = [file.space(space, unfinished) for space in spaces]
    nodes.append(file.node(0x04, guid(spaces[0].number) + u32(1)))
    root = file.nodes([*nodes, file.node(0x90, chunk=file.nodes(file.files))])
    log = file.chunk(file.log + u32(1, 0) + b"\xff" * 8 + bytes(4))
    file.data[:80] = SECTION + guid(1) + bytes(16) + DESKTOP + u32(42, 42, 42, 42)
    file.data[96:100], file.data[160:184] = u32(1), log + root
    return bytes(file.data)


def _compact(number):
    return bytes([number << 1 | 1]) if number < 128 else struct.pack("<I", number << 4 | 8)


def _id(number, value=1):
    return bytes([value << 3 | 4]) + guid(number)


def _cell(number, context=1):
    return _id(0xC0, context) + _id(number)


def _stream(kind, data=b"", children=None):
    holds = 4 * (children is not None)
    if kind < 64 and len(data) < 128:
        head = struct.pack("<H", holds | kind << 3 | len(data) << 9)
    else:
        head = u32(2 | holds | kind << 3 | min(len(data), 0x7FFF) << 17)
        head += _compact(len(data)) if len(data) >= 0x7FFF else b""
    if children is None:
        return head + data
    end = bytes([kind << 2 | 1]) if kind < 64 else struct.pack("<H", kind << 2 | 3)
    return head + data + b"".join(children) + end


class _Package:
    def __init__(self):
        self.elements, self.index = [], []

    def element(self, kind, *children):
        name = _id(next(_numbers))
        self.elements.append(_stream(1, name + b"\0" + _compact(kind), children))
        return name

    def group(self, roots, saved):
        declared, contents = [], []
        for item, data, objects, spaces in _changed(roots, saved):
            links = _compact(len(objects)) + b"".join(_id(each.number) for each in objects)
            links += _compact(len(spaces)) + b"".join(_cell(each.number) for each in spaces)
            for part, value, refers in ((4, u32(item.jcid), b"\0\0"), (1, data, links)):
                counts = map(_compact, (part, len(value), len(objects), len(spaces)))
                declared.append(_stream(0x18, _id(item.number) + b"".join(counts)))
                contents.append(_stream(0x16, refers + _compact(len(value)) + value))
            if item.file is not None:
                blob = self.element(10, _stream(2, _compact(len(item.file)) + item.file))
                declared.append(_stream(5, _id(item.number) + blob + _compact(2) + b"\0\0"))
                contents.append(_stream(0x1C, b"\0\0" + blob))
        return self.element(5, _stream(0x1D, b"", declared), _stream(0x1E, b"", contents))

    def cell(self, cell, revisions):
        saved, base = {}, b"\0"
        for roots in revisions:
            name = _id(next(_numbers))
            manifest = self.element(
                4,
                _stream(0x1A, name + base),
                *(_stream(0x0A, _id(0xA0, role) + _id(o.number)) for role, o in roots.items()),
                _stream(0x19, self.group(roots, saved)),
            )
            self.index.append(_stream(0x0D, name + manifest + b"\0"))
            base = name
        self.index.append(_stream(0x0E, cell + self.element(3, _stream(0x0B, base)) + b"\0"))


def packaged(*pages, removed=()):
    file, spaces = _Package(), _spaces(pages, removed)
    for space in spaces:
        key = {3: Item(0x20001)} if space.is_encrypted else {}
        file.cell(_cell(space.number), [roots | key for roots in space.revisions])
        if space.history:
            file.cell(_cell(space.number, context=2), [space.history])
    root = b"\x14" + UUID("84DEFAB9-AAA3-4A0D-A3A8-520C77AC7073").bytes_le + _cell(spaces[0].number)
    manifest = file.element(2, _stream(0x0C, guid(1)), _stream(7, root))
    index = file.element(1, _stream(0x11, manifest + b"\0"), *file.index)
    body = _stream(0x7A, index + guid(1), [_stream(0x15, b"\0", file.elements)])
    return SECTION + guid(1) * 2 + PACKAGED + bytes(4) + body


def packaged_after_header(*pages, removed=()):
    header = (SECTION + bytes(32) + DESKTOP).ljust(160, b"\0") + struct.pack("<QI", 1024, 36)
    return header.ljust(1060, b"\0") + packaged(*pages, removed=removed)


_HERD = page("Herd", outline("A quagga", table(["a", "b"]), attached("a.txt", b"It grazes.")))
SAMPLES = {"a.one": desktop(_HERD), "b.one": packaged(_HERD)}
