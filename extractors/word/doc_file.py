"""Locates the text of a doc file, and the tables that describe it."""

import re
from bisect import bisect_right
from enum import IntEnum
from itertools import accumulate, pairwise
from struct import unpack_from
from typing import NamedTuple

from ..common.code_pages import MACINTOSH, WESTERN
from ..model import Unreadable
from ..office.ole_properties import Container, uint_at
from .doc_fonts import language_codec

Span = tuple[int, int]

_WORD_6, _WORD_97 = 101, 106
_FAST_SAVED, _ENCRYPTED, _SECOND_TABLE = 0x4, 0x100, 0x200
_MACINTOSH_CHARACTERS = 256
_CHANGES, _ONE_BYTE = 1, 0x40000000
_PAGE = 512
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Story(IntEnum):
    """Word's name for the parts of a file's text, in stored order. Headers include footers."""

    BODY = 0
    FOOTNOTES = 1
    HEADERS = 2
    COMMENTS = 4
    ENDNOTES = 5
    BOXES = 6
    HEADER_BOXES = 7


class Table(IntEnum):
    """Positions in the header's list of tables."""

    STYLES = 1
    FOOTNOTE_MARKS = 2
    FOOTNOTES = 3
    COMMENT_MARKS = 4
    COMMENTS = 5
    HEADERS = 11
    CHARACTER_PAGES = 12
    PARAGRAPH_PAGES = 13
    FONTS = 15
    PIECES = 33
    AUTHORS = 36
    ANCHORS = 40
    HEADER_ANCHORS = 41
    ENDNOTE_MARKS = 46
    ENDNOTES = 47
    DRAWINGS = 50
    BOXES = 56
    HEADER_BOXES = 58
    LISTS = 73
    LIST_INSTANCES = 74


class Piece(NamedTuple):
    """Characters `start` to `end`, stored from `offset` in `width` bytes each."""

    start: int
    end: int
    offset: int
    width: int
    changes: bytes | int  # formatting added by a fast save: a list of settings, or one packed


class Entry(NamedTuple):
    """A range of the text, and the bytes that a table or a page of formatting holds for it."""

    start: int
    end: int
    detail: bytes


class WordFile:
    """The streams of a doc file. `is_old` is true for Word 6 and 95."""

    def __init__(self, container: Container) -> None:
        self.main = main = container.stream("WordDocument")
        if not main:
            raise Unreadable("unknown_type", "it is not a Word document")
        version, flags = unpack_from("<2xH6xH", main)
        if flags & _ENCRYPTED:
            raise Unreadable("encrypted")
        if version < _WORD_6:
            raise Unreadable("unknown_type", "it is from before Word 6")
        self.is_old = version < _WORD_97
        self.data = container.stream("Data")
        table_name = "1Table" if flags & _SECOND_TABLE else "0Table"
        self._tables = main if self.is_old else container.stream(table_name)
        is_mac = uint_at(main, 0x14, 2) == _MACINTOSH_CHARACTERS
        self.codec = MACINTOSH if is_mac else container.codec
        # Unicode applies only to the properties, and Western may mean that there are none.
        if self.codec.startswith("utf") or self.codec == WESTERN:
            self.codec = language_codec(uint_at(main, 6, 2))
        lengths = unpack_from("<8I", main, 0x34 if self.is_old else 0x4C)
        self.stories: list[Span] = list(pairwise(accumulate(lengths, initial=0)))
        if self.is_old and not flags & _FAST_SAVED:
            self.pieces = [Piece(0, sum(lengths), uint_at(main, 0x18), 1, 0)]
        else:
            self.pieces = self._pieces()
        if not self.pieces or self.pieces[-1].end > len(main):
            raise Unreadable("damaged", "its text is missing")
        self._starts = [piece.start for piece in self.pieces]

    def table(self, table: Table, to_end: bool = False) -> bytes:
        if not self.is_old:
            pos = 0x9A + 8 * table
        elif table <= Table.HEADER_BOXES:
            pos = (0x58 if table <= Table.AUTHORS else 0x62) + 8 * table
        else:
            return b""
        offset, length = unpack_from("<2I", self.main, pos)
        return self._tables[offset : None if length and to_end else offset + length]

    def entries(self, table: Table, size: int = 0) -> list[Entry]:
        """The start, end and `size` bytes of detail for each entry of a table of positions."""
        return _entries(self.table(table), size)

    def text(self) -> str:
        """The raw text, with one character for each position. Word 6 text is not decoded yet."""
        parts = []
        for start, end, offset, width, _ in self.pieces:
            stored = self.main[offset : offset + (end - start) * width]
            if width == 1:
                part = stored.decode("latin-1" if self.is_old else WESTERN, "replace")
            else:
                part = stored[: len(stored) & ~1].decode("utf-16-le", "surrogatepass")
                part = _ASTRAL.sub(_surrogates, part)
            parts.append(part.ljust(end - start, "\0"))
        return "".join(parts)

    def piece_at(self, position: int) -> Piece:
        return self.pieces[bisect_right(self._starts, position) - 1]

    def runs(self, table: Table) -> list[Entry]:
        """Character or paragraph formatting: its start and end in bytes, and its settings."""
        size = 2 if self.is_old else 4
        numbers = [uint_at(entry.detail, 0) for entry in self.entries(table, size)]
        for_paragraphs = table == Table.PARAGRAPH_PAGES
        if self.is_old and numbers:  # it may list only the first of its consecutive pages
            count = uint_at(self.main, 0x190 if for_paragraphs else 0x18E, 2)
            numbers += range(numbers[-1] + 1, numbers[-1] + 1 + count - len(numbers))
        stride = (7 if self.is_old else 13) if for_paragraphs else 1
        runs = []
        for number in dict.fromkeys(numbers):
            page = self.main[number * _PAGE : (number + 1) * _PAGE]
            if len(page) < _PAGE or (4 + stride) * page[-1] + 4 >= _PAGE:
                continue
            bounds = pairwise(unpack_from(f"<{page[-1] + 1}I", page))
            for (start, end), half in zip(bounds, page[4 * page[-1] + 4 :: stride], strict=False):
                pos, length = 2 * half + 1, page[2 * half] if half else 0
                if for_paragraphs and half:
                    if self.is_old:
                        length *= 2
                    elif length:
                        length = 2 * length - 1
                    else:
                        pos, length = pos + 1, 2 * page[pos]
                runs.append(Entry(start, end, page[pos : pos + length]))
        return sorted(runs)

    def _pieces(self) -> list[Piece]:
        table, pos = self.table(Table.PIECES), 0
        changes = []
        while uint_at(table, pos, 1) == _CHANGES:
            length = uint_at(table, pos + 1, 2)
            changes.append(table[pos + 3 : pos + 3 + length])
            pos += 3 + length
        pieces: list[Piece] = []
        for start, end, detail in _entries(table[pos + 5 : pos + 5 + uint_at(table, pos + 1)], 8):
            if end < start:
                raise Unreadable("damaged", "its text is out of order")
            offset, change = unpack_from("<2xIH", detail)
            width = 1 if self.is_old or offset & _ONE_BYTE else 2
            if offset & _ONE_BYTE:
                offset = (offset - _ONE_BYTE) // 2
            if change & 1:
                change = changes[change >> 1] if change >> 1 < len(changes) else 0
            pieces.append(Piece(start, end, offset, width, change))
        return pieces


def _entries(table: bytes, size: int) -> list[Entry]:
    count = (len(table) - 4) // (4 + size)
    if count < 1:
        return []
    details = 4 * count + 4
    return [
        Entry(start, end, table[details + index * size : details + (index + 1) * size])
        for index, (start, end) in enumerate(pairwise(unpack_from(f"<{count + 1}I", table)))
    ]


def _surrogates(found: re.Match[str]) -> str:
    high, low = divmod(ord(found[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
