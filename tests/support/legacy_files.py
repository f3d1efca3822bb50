"""Files in the binary Office formats, built in code."""

from io import BytesIO
from itertools import accumulate
from random import Random
from struct import pack

from office_files import package, part
from PIL import Image

_SECTOR, _MINI_SECTOR, _SMALLEST_LARGE_STREAM = 512, 64, 4096
_FREE, _END, _TABLE = -1, -2, -3
_STORAGE, _STREAM, _ROOT = 1, 2, 5


def compound_file(streams: dict[str, bytes]) -> bytes:
    """An OLE compound file of under 7 MB. A "/" in a name puts the stream in a storage."""
    body, table, mini_body, mini_table = bytearray(), list[int](), bytearray(), list[int]()

    def store(data: bytes, is_mini: bool = False) -> int:
        space, links, size = (
            (mini_body, mini_table, _MINI_SECTOR) if is_mini else (body, table, _SECTOR)
        )
        if not data:
            return _END
        start, count = len(links), -(-len(data) // size)
        links.extend([*range(start + 1, start + count), _END])
        space.extend(data.ljust(count * size, b"\0"))
        return start

    def packed(links: list[int]) -> bytes:
        return pack(f"<{len(links)}i", *links) + b"\xff" * (-4 * len(links) % _SECTOR)

    places = {"": (_ROOT, _END, 0)}
    for path, data in streams.items():
        parts = path.split("/")
        places |= {"/".join(parts[:end]): (_STORAGE, 0, 0) for end in range(1, len(parts))}
        places[path] = (_STREAM, store(data, len(data) < _SMALLEST_LARGE_STREAM), len(data))
    places[""] = (_ROOT, store(bytes(mini_body)), len(mini_body))
    mini_links = packed(mini_table)
    mini_start, directory_start = store(mini_links), store(_directory(places))
    count = -(-len(table) // 127)
    table_sectors = [*range(len(table), len(table) + count)]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += pack("<4i", count, directory_start, 0, _SMALLEST_LARGE_STREAM)
    header += pack("<4i", mini_start, len(mini_links) // _SECTOR, _END, 0)
    header += pack("<109i", *table_sectors, *[_FREE] * (109 - count))
    return header + body + packed(table + [_TABLE] * count)


def _directory(places: dict[str, tuple[int, int, int]]) -> bytes:
    numbers = {path: number for number, path in enumerate(places)}
    children: dict[str, list[str]] = {}
    for path in sorted(filter(None, places), key=lambda path: (len(path), path.upper())):
        children.setdefault(path.rpartition("/")[0], []).append(path)
    siblings: dict[str, tuple[int, int]] = {}

    def tree(paths: list[str]) -> int:
        if not paths:
            return _FREE
        middle = len(paths) // 2
        siblings[paths[middle]] = tree(paths[:middle]), tree(paths[middle + 1 :])
        return numbers[paths[middle]]

    tops = {parent: tree(paths) for parent, paths in children.items()}
    entries = b""
    for path, (kind, start, size) in places.items():
        name = (path.rpartition("/")[2] or "Root Entry").encode("utf-16-le")
        links = (*siblings.get(path, (_FREE, _FREE)), tops.get(path, _FREE))
        entries += pack("<64sHBB3i36xiQ", name, len(name) + 2, kind, 1, *links, start, size)
    return entries


def wide(text):
    return text.encode("utf-16-le")


def summary(title, code_page=1252):
    text = title.encode(f"cp{code_page}") + b"\0"
    values = pack("<2I", 2, code_page) + pack("<2I", 30, len(text)) + text
    return pack("<H42xI6I", 0xFFFE, 48, 24 + len(values), 2, 1, 24, 2, 32) + values


def png(side=40):
    """Noise, so that it is too large to be taken for an icon."""
    file = BytesIO()
    Image.frombytes("L", (side, side), Random(side).randbytes(side * side)).save(file, "PNG")
    return file.getvalue()


def record(kind, *parts, instance=0):
    """A record of a drawing, or of PowerPoint."""
    body = b"".join(parts)
    return pack("<HHI", instance << 4, kind, len(body)) + body


def stored_picture(file):
    return record(0xF01E, bytes(17), file, instance=0x6E0)


def shape(*parts, number=0, word_art=""):
    text = wide(word_art + "\0")
    art = record(0xF00B, pack("<HI", 0xC0C0, len(text)), text, instance=1) if word_art else b""
    return record(0xF004, record(0xF00A, pack("<2I", number, 0)), art, *parts)


def group(*members):
    return record(0xF003, *members)


def drawing(*members):
    return record(0xF002, group(shape(), *members))


def positions(bounds, details=()):
    return pack(f"<{len(bounds)}I", *bounds) + b"".join(details)


def run(text, characters=b"", paragraph=b"", style=0):
    return text, characters, pack("<H", style) + paragraph


def doc(*runs, stories=None, tables=None, streams=None, flags=0, narrow=False):
    """A Word 97 file. `stories` has the parts of each other story, `tables` goes by position."""
    runs = [run(each) if isinstance(each, str) else each for each in runs]
    lengths, tables = [0] * 8, dict(tables or {})
    lengths[0] = sum(len(wide(text)) // 2 for text, _, _ in runs)
    for story, parts in sorted((stories or {}).items()):
        bounds = [*accumulate(map(len, parts), initial=0)]
        lengths[story] = bounds[-1]
        runs.append(run("".join(parts)))
        table = {1: 3, 2: 11, 4: 5, 5: 47, 6: 56}[story]
        boxes = [pack("<14xI4x", 1025 + n) for n in range(len(parts) + 1)] if story == 6 else []
        tables[table] = positions([*bounds, bounds[-1] + 1], boxes)
    stored = [text.encode("cp1252") if narrow else wide(text) for text, _, _ in runs]
    offsets = [*accumulate(map(len, stored), initial=1024)]
    main = bytearray(1024) + b"".join(stored)
    main += bytes(-len(main) % 512)
    for table, stride in ((12, 1), (13, 13)):
        pages = []
        for start, end, (_, characters, paragraph) in zip(offsets, offsets[1:], runs, strict=False):
            settings = bytes([len(characters)]) + characters
            if stride > 1:
                settings = bytes([0, (len(paragraph) + 1) // 2]) + paragraph
            pages.append(pack("<I", len(main) // 512))
            main += pack("<2IB23x479sB", start, end, 16, settings, 1)
        tables[table] = positions(offsets, pages)
    piece = pack("<2xIH", 0x40000800 if narrow else 1024, 0)
    tables[33] = pack("<BI", 2, 16) + positions([0, sum(lengths)], [piece])
    # Normal, then the first two headings.
    tables[1] = pack("<3H", 4, 3, 10) + b"".join(pack("<3H10x", 14, n, 0xFFF1) for n in range(3))
    main[:12] = pack("<2H6xH", 0xA5EC, 193, flags)
    main[0x4C:0x6C] = pack("<8I", *lengths)
    table_stream = b""
    for table, content in tables.items():
        main[0x9A + 8 * table : 0xA2 + 8 * table] = pack("<2I", len(table_stream), len(content))
        table_stream += content
    return compound_file({"WordDocument": bytes(main), "0Table": table_stream, **(streams or {})})


def biff(kind, *parts):
    body = b"".join(parts)
    return pack("<2H", kind, len(body)) + body


def xls_string(text, size=2):
    return len(text).to_bytes(size, "little") + b"\x01" + wide(text)


def xls_cell(kind, row, column, value, style=0):
    return biff(kind, pack("<3H", row, column, style), value)


def substream(kind, *records, version=0x600):
    return biff(0x809, pack("<2H12x", version, kind)) + b"".join(records) + biff(0x0A)


def xls(sheets, *shared, formats=(0,)):
    """`sheets` has the records of each sheet, and `formats` the number format of each style."""
    styles = [biff(0xE0, pack("<2H16x", 0, number)) for number in formats]
    bodies = [substream(0x10, *records) for records in sheets.values()]

    def book(start):
        offsets = accumulate(map(len, bodies), initial=start)
        names = [
            biff(0x85, pack("<IH", offset, 0), xls_string(name, 1))
            for offset, name in zip(offsets, sheets, strict=False)
        ]
        return substream(5, *shared, *styles, *names)

    return compound_file({"Workbook": book(len(book(0))) + b"".join(bodies)})


def xlsb_record(kind, *parts):
    def number(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    body = b"".join(parts)
    return number(kind) + number(len(body)) + body


def xlsb_string(text):
    return pack("<I", len(text)) + wide(text)


def xlsb_cell(kind, value, style=0):
    return lambda column: xlsb_record(kind, pack("<2I", column, style), value)


def xlsb_row(row, *cells):
    return xlsb_record(0, pack("<I13x", row)) + b"".join(c(n) for n, c in enumerate(cells))


def xlsb(sheets, from_1904=False, **links):
    content = xlsb_record(131) + xlsb_record(153, pack("<I8x", from_1904))
    for number, (name, sheet) in enumerate(sheets.items()):
        links[f"sheet{number}"] = sheet
        content += xlsb_record(156, bytes(8), xlsb_string(f"sheet{number}"), xlsb_string(name))
    return package(part("officeDocument", content, **links))


def slide_text(text, kind=4):
    return record(3999, pack("<I", kind)) + record(4000, wide(text))


def text_box(text, *parts, kind=4, role=0):
    placeholder = record(0xF011, record(3011, pack("<IB3x", 0, role))) if role else b""
    return shape(*parts, placeholder, record(0xF00D, slide_text(text, kind)))


def slide(*shapes, notes=0, master=0, extra=b""):
    facts = record(1007, pack("<12x2IH2x", master, notes, 1))
    return record(1006, facts, record(1036, drawing(*shapes)), extra)


def ppt(*saves, slides=(2,), masters=(), notes=(), outline=b"", extra=b"", streams=None):
    """Each save has the pages it writes, by id from 2. `outline` belongs to the last slide."""

    def listing(which, keys, *after):
        entries = (record(1011, pack("<I8xI4x", key, key)) for key in keys)
        return record(4080, *entries, *after, instance=which)

    lists = listing(0, slides, outline), listing(1, masters), listing(2, notes)
    document = record(1000, record(1001, pack("<32xH6x", 1)), *lists, extra)
    stream, edit = b"", 0
    for pages in saves:
        directory = b""
        for key, page in {1: document, **pages}.items():
            directory += pack("<2I", 1 << 20 | key, len(stream))
            stream += page
        facts = pack("<8x3I8x", edit, len(stream), 1)
        stream += record(6002, directory)
        edit = len(stream)
        stream += record(4085, facts)
    user = record(4086, pack("<3I", 20, 0xE391C05F, edit))
    return compound_file({"PowerPoint Document": stream, "Current User": user, **(streams or {})})


SAMPLES: dict[str, bytes] = {
    "sample.doc": doc(run("Animals\r", style=1), "A quagga grazed.\r"),
    "sample.xls": xls(
        {"Animals": [xls_cell(0xFD, 0, 0, bytes(4)), xls_cell(0x203, 0, 1, pack("<d", 2.5))]},
        biff(0xFC, pack("<2I", 1, 1), xls_string("quagga")),
    ),
    "sample.xlsb": xlsb(
        {"Animals": part("worksheet", xlsb_row(0, xlsb_cell(6, xlsb_string("quagga"))))}
    ),
    "sample.ppt": ppt({2: slide(text_box("Animals", kind=0), text_box("A quagga grazed."))}),
    "sample.rtf": rb"{\rtf1\ansi{\fonttbl{\f0\fcharset0 Arial;}}\pard A {\b quagga} grazed.\par}",
}


def wordperfect(text):
    """Version 4.2, in which a file begins with its margins and its page length."""
    return b"\xc0\x0a\x4a\x09\x4a\xc0\xd0\x42\x6c\x42\x70\xd0\xc5\7\0\5\0\xc5" + text.encode()
