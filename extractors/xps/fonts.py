"""Reads the widths of an embedded font's glyphs, and the characters that they stand for."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")
_MAX_CHARACTERS = 0x20000


class Font:
    """A TrueType or OpenType font. One that is missing or damaged knows no glyphs."""

    def __init__(self, data: bytes, name: str) -> None:
        self.is_bold = False
        self._widths: list[float] = []
        self._cmap = b""
        with suppress(LookupError, ValueError, ZeroDivisionError, struct.error):
            tables = _tables(data if data.startswith(_SIGNATURES) else _unmasked(data, name))
            self._cmap = tables.get(b"cmap", b"")
            em, style = struct.unpack_from(">18xH24xH", tables[b"head"])
            (count,) = struct.unpack_from(">34xH", tables[b"hhea"])
            metrics = struct.iter_unpack(">H2x", tables[b"hmtx"][: 4 * count])
            self._widths = [width / em for (width,) in metrics]
            self.is_bold = bool(style & 1)

    def width(self, glyph: int | None) -> float | None:
        """In ems."""
        if glyph is None or not self._widths:
            return None
        return self._widths[min(glyph, len(self._widths) - 1)]

    @cached_property
    def glyphs(self) -> dict[str, int]:
        glyphs: dict[str, int] = {}
        with suppress(ValueError, struct.error):
            for _, (code, glyph) in zip(range(_MAX_CHARACTERS), _mapped(self._cmap), strict=False):
                if glyph:
                    glyphs[chr(code)] = glyph
        return glyphs

    @cached_property
    def characters(self) -> dict[int, str]:
        """Where a glyph serves several, such as a space and a no-break space, the first."""
        return {glyph: character for character, glyph in reversed(self.glyphs.items())}


def _unmasked(data: bytes, name: str) -> bytes:
    """The first 32 bytes are masked with the GUID that is the part's name."""
    key = bytes.fromhex(re.sub(r".*/|\..*|[-{}]", "", name))[::-1]
    return bytes(a ^ b for a, b in zip(data[:32], key * 2, strict=True)) + data[32:]


def _tables(data: bytes) -> dict[bytes, bytes]:
    (start,) = struct.unpack_from(">12xI", data) if data.startswith(b"ttcf") else (0,)
    (count,) = struct.unpack_from(">4xH", data, start)
    entries = struct.iter_unpack(">4s4xII", data[start + 12 : start + 12 + 16 * count])
    places = {tag: slice(at, at + size) for tag, at, size in entries}
    return {tag: data[places[tag]] for tag in (b"cmap", b"head", b"hhea", b"hmtx") if tag in places}


def _mapped(cmap: bytes) -> Iterator[tuple[int, int]]:
    """Each character's code and glyph, from the fullest table for Unicode."""
    (count,) = struct.unpack_from(">2xH", cmap)
    entries = struct.iter_unpack(">H2xI", cmap[4 : 4 + 8 * count])
    starts = {struct.unpack_from(">H", cmap, at)[0]: at for system, at in entries if system != 1}
    if at := starts.get(12):
        (count,) = struct.unpack_from(">12xI", cmap, at)
        for first, last, glyph in struct.iter_unpack(">III", cmap[at + 16 : at + 16 + 12 * count]):
            yield from ((code, glyph + code - first) for code in range(first, last + 1))
    elif at := starts.get(4):
        (size,) = struct.unpack_from(">6xH", cmap, at)
        for index in range(at + 16, at + 16 + size, 2):
            places = (index - 2, index + size, index + 2 * size, index + 3 * size)
            last, first, shift, offset = (struct.unpack_from(">H", cmap, n)[0] for n in places)
            for code in range(first, min(last, 0xFFFE) + 1):
                place = places[3] + offset + 2 * (code - first)
                glyph = struct.unpack_from(">H", cmap, place)[0] if offset else code
                yield code, glyph and (glyph + shift) & 0xFFFF
