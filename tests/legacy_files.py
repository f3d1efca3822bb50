"""Files in the binary Office formats, built in code."""

from struct import pack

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
