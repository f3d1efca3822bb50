"""Pages, Numbers and Keynote files, built in code."""

import gzip
import struct
from decimal import Decimal

import cramjam
from office_files import zipped


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(fields):
    """Protocol Buffers, from values by field number. A list repeats, and a dict is a message."""
    data = b""
    for field, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                data += varint(field << 3) + varint(value)
            elif isinstance(value, float):
                data += varint(field << 3 | 1) + struct.pack("<d", value)
            else:
                value = message(value) if isinstance(value, dict) else value
                value = value.encode() if isinstance(value, str) else value
                data += varint(field << 3 | 2) + varint(len(value)) + value
    return data


def iwa(data):
    blocks = (
        bytes(cramjam.snappy.compress_raw(data[at : at + 500])) for at in range(0, len(data), 500)
    )
    return b"".join(b"\0" + len(block).to_bytes(3, "little") + block for block in blocks)


class Objects:
    """A document of the current format. Each method returns a reference to what it adds."""

    def __init__(self):
        self.data, self.count = b"", 1

    def add(self, kind, fields, key=None):
        self.count += 1
        body = message(fields)
        header = message({1: key or self.count, 2: {1: kind, 3: len(body)}})
        self.data += varint(len(header)) + header + body
        return {1: key or self.count}

    def text(self, *runs):
        """A run is a string, or a string and its value in some of the storage's tables."""
        runs = [run if isinstance(run, tuple) else (run, {}) for run in runs]
        tables, at = {table: [] for _, values in runs for table in values}, 0
        for text, values in runs:
            for table, entries in tables.items():
                entries.append({1: at, **({2: values[table]} if table in values else {})})
            at += len(text.encode("utf-16-le")) // 2
        fields = {table: {1: entries} for table, entries in tables.items()}
        return self.add(2001, {3: "".join(text for text, _ in runs), **fields})

    def shape(self, text, top=0.0):
        return self.add(2011, {1: {1: {1: {1: {1: 0.0, 2: top}}}}, 4: self.text(text)})

    def placeholder(self, text):
        return self.add(7, {1: {4: self.text(text)}})

    def comment(self, author, text, *replies):
        return self.add(3056, {1: text, 3: self.add(212, {1: author}), 4: list(replies)})

    def table(self, name, rows, *, is_old=False, commented=None, comment=()):
        """`rows` has lists of cells by row. A cell is text, None, or (type, value, format)."""
        strings, formats, tiles = [], [], {}
        for number, cells in rows.items():
            data, offsets = b"", b""
            for cell in cells:
                offsets += struct.pack("<h", -1 if cell is None else len(data))
                if isinstance(cell, str):
                    strings.append({1: len(strings), 3: cell})
                    flags = (0x10, 0) if is_old else (0, 0x8 | 0x80000 * (cell == commented))
                    data += struct.pack("<BBxx3I", 5 - is_old, 3, *flags, len(strings) - 1)
                    data += bytes(4)
                elif cell:
                    formats.append({1: len(formats), 6: cell[2]})
                    data += _cell(*cell[:2], len(formats) - 1, is_old)
            buffers = {3: data, 4: offsets} if is_old else {6: data, 7: offsets}
            tiles.setdefault(number // 256, []).append({1: number % 256, **buffers})
        store = {
            19: self.add(6005, {3: {1: 0, 10: comment or []}}),
            4: self.add(6005, {3: strings}),
        }
        store[11 if is_old else 22] = self.add(6005, {3: formats})
        store[3] = {1: [{1: n, 2: self.add(6002, {5: each})} for n, each in tiles.items()], 2: 256}
        return self.add(6000, {2: self.add(6001, {4: store, 8: name, 22: 1})})

    def file(self, kind, root, members=()):
        self.add(kind, root, key=1)
        return zipped({"Index/Document.iwa": iwa(self.data), **dict(members)})

    def slide(self, title, *drawables, notes="", skipped=False):
        title = self.placeholder(title)
        note = self.add(15, {1: self.text(notes)})
        slide = self.add(5, {5: title, 7: [*drawables, title], 27: note})
        return self.add(4, {2: slide, 4: int(skipped)})

    def deck(self, *nodes):
        return self.file(1, {2: self.add(2, {3: {2: list(nodes)}})})

    def workbook(self, **sheets):
        return self.file(1, {1: [self.add(2, {1: name, 2: each}) for name, each in sheets.items()]})


def _cell(kind, value, style, is_old):
    if is_old:
        return struct.pack("<BBxx3Id", 4, kind, 0x44 if kind == 5 else 0x24, 0, style, value)
    flags = {2: 0x2001, 10: 0x4001, 5: 0x8004, 7: 0x10002, 6: 0x40002}[kind]
    data = struct.pack("<d", value)
    if flags & 1:
        sign, digits, exponent = Decimal(str(value)).as_tuple()
        bits = sign << 127 | exponent + 6176 << 113 | int("".join(map(str, digits)))
        data = bits.to_bytes(16, "little")
    return struct.pack("<BB6xI", 5, kind, flags) + data + struct.pack("<I", style)


def pages(text):
    objects = Objects()
    return objects.file(10000, {4: objects.text(text)})


def keynote(title):
    objects = Objects()
    return objects.deck(objects.slide(title))


def xml(root, inside):
    prefixes = {"sf": "sf", "sfa": "sfa", "sl": "sl", "ls": "ls", "key": "keynote2"}
    spaces = " ".join(
        f'xmlns:{prefix}="http://developer.apple.com/namespaces/{name}"'
        for prefix, name in prefixes.items()
    )
    return f'<?xml version="1.0"?>\n<{root} {spaces}>{inside}</{root}>'.encode()


def storage(paragraphs, beside=""):
    return f"<sf:text-storage>{beside}<sf:text-body>{paragraphs}</sf:text-body></sf:text-storage>"


def old_pages_index(text):
    return gzip.compress(xml("sl:document", storage(f"<sf:p>{text}</sf:p>")), mtime=0)


def _workbook():
    objects = Objects()
    rows = {0: ["Animal", "Cost"], 1: ["quagga", (10, 9.5, {1: 257, 2: 2, 3: "EUR"})]}
    return objects.workbook(Herd=[objects.table("Table 1", rows)])


SAMPLES = {
    "a.numbers": _workbook(),
    "a.pages": pages("A quagga\ngrazes"),
    "old.pages": zipped({"index.xml": xml("sl:document", storage("<sf:p>A quagga</sf:p>"))}),
}
