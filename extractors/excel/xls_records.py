"""Splits an xls stream into records, and reads the strings that span several of them."""

from collections.abc import Iterator
from struct import Struct

from ..common.code_pages import join_surrogates, utf16
from ..office.ole_properties import uint_at

_CONTINUE = 0x003C
_HEADER = Struct("<HH")
_STRING_HEADER = Struct("<HB")
_WIDE, _HAS_PRONUNCIATION, _HAS_RUNS = 0x1, 0x4, 0x8


def records(stream: bytes) -> Iterator[tuple[int, list[bytes]]]:
    """Each record's type and body. A long body comes in several parts."""
    pos, last, header = 0, len(stream) - _HEADER.size, _HEADER.unpack_from
    current, parts = 0, [b""]
    while pos <= last:
        kind, length = header(stream, pos)
        pos += 4 + length
        if kind == _CONTINUE:
            parts.append(stream[pos - length : pos])
        else:
            yield current, parts
            current, parts = kind, [stream[pos - length : pos]]
    yield current, parts


class Strings:
    """Reads strings across the parts of a record. Each part states its own character width."""

    def __init__(self, parts: list[bytes], pos: int = 0) -> None:
        self._parts = iter(parts)
        self._part, self._pos = next(self._parts, b""), pos

    def __iter__(self) -> Iterator[str]:
        return (text for text, _ in self.with_runs())

    def with_runs(self) -> Iterator[tuple[str, bytes]]:
        """Each string, and the stored positions and fonts of its runs."""
        while self._has_more() and self._pos + _STRING_HEADER.size <= len(self._part):
            length, flags = _STRING_HEADER.unpack_from(self._part, self._pos)
            self._pos += _STRING_HEADER.size
            runs = 4 * self._number(2) if flags & _HAS_RUNS else 0
            extra = self._number(4) if flags & _HAS_PRONUNCIATION else 0
            yield self._characters(length, flags), self._bytes(runs) if runs else b""
            self._pos += extra

    def counted(self, length: int) -> str:
        """The next string, whose length is stored elsewhere in the record."""
        return self._characters(length, self._number(1))

    def _has_more(self) -> bool:
        while self._pos >= len(self._part):
            part = next(self._parts, None)
            if part is None:
                return False
            self._part, self._pos = part, self._pos - len(self._part)
        return True

    def _bytes(self, size: int) -> bytes:
        found = b""
        while len(found) < size and self._has_more():
            piece = self._part[self._pos : self._pos + size - len(found)]
            found, self._pos = found + piece, self._pos + len(piece)
        return found

    def _number(self, size: int) -> int:
        self._has_more()
        self._pos += size
        return uint_at(self._part, self._pos - size, size)

    def _characters(self, length: int, flags: int) -> str:
        pieces: list[str] = []
        while True:
            width = 2 if flags & _WIDE else 1
            stored = self._part[self._pos : self._pos + length * width]
            self._pos += len(stored)
            length -= len(stored) // width
            if not pieces and not length:
                return utf16(stored) if width == 2 else stored.decode("latin-1")
            whole = stored[: len(stored) // width * width]
            pieces.append(whole.decode("utf-16-le" if width == 2 else "latin-1", "surrogatepass"))
            if not length or not self._has_more():
                return join_surrogates("".join(pieces))
            flags = self._number(1)
