"""Reads the formatting of a doc file that affects its text: hidden runs, headings and tables."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ..common.outline import BODY_TEXT, heading_level
from ..office.ole_properties import uint_at
from .doc_file import Entry, Piece, Table, WordFile
from .doc_fonts import font_codecs

Settings = dict[int, int]

_DELETED, _HIDDEN, _SYMBOL, _DATA_OFFSET = 0x0800, 0x083C, 0x6A09, 0x6A03
_INSERTED = 0x0801
_STRIKES = (0x0837, 0x2A53)  # single and double
_POSITION, _SUPERSCRIPT = 0x2A48, 1
_STYLE, _OUTLINE_LEVEL, _LIST_DEPTH, _LIST = 0x4600, 0x2640, 0x260A, 0x460B
_IN_TABLE, _ENDS_ROW, _TABLE_DEPTH = 0x2416, 0x2417, 0x6649
_ENDS_INNER_CELL, _ENDS_INNER_ROW = 0x244B, 0x244C
_STORED_ELSEWHERE, _TABLE_LAYOUT = 0x6646, 0xD608
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_RUN_STYLE, _FONT = 0x4A30, 0x4A4F
_AS_STYLE = 0x80  # a toggle with this bit is on if it differs from the style

_VARIABLE = -1
# The top three bits of a setting's code give the size of its value.
_SIZES = (1, 1, 2, 4, 2, 2, _VARIABLE, 3)
# Word 6 has one-byte codes, mostly stored in rising order, so parsing can stop at a late one.
_OLD_CODES = {
    2: _STYLE,
    24: _IN_TABLE,
    25: _ENDS_ROW,
    65: _DELETED,
    66: _INSERTED,
    74: _SYMBOL,
    87: _STRIKES[0],
    92: _HIDDEN,
    93: _FONT,
}
_OLD_SIZES = {
    **dict.fromkeys((*range(4, 15), 24, 25, 65, 66, 67, 71, 75, *range(85, 93), 94, 98, 100), 1),
    **dict.fromkeys((2, 16, 17, 18, 19, 21, 22, 69, 72, 80, 93, 96, 97, 99, 101), 2),
    **dict.fromkeys((3, 12, 15, 23, 68, 74, 81, 82), _VARIABLE),
    20: 4,
    70: 4,
    73: 3,
    83: 0,
    95: 3,
}
# Everything but the marks of comments, cells, paragraphs and fields.
_CONTENT = re.compile("[^\x05\x07\r\x13-\x15]+")
# In a code page of two bytes a character, the second may be an ASCII letter.
_NOT_ASCII = re.compile("(?:[\x80-\xff][\x31-\x7e]?)+")


class Paragraph(NamedTuple):
    """A paragraph's heading level, and its place in a table or list."""

    level: int
    depth: int  # in tables
    ends_inner_cell: bool
    ends_row: bool
    list_number: int
    list_depth: int


class Formatting:
    """Looks up character and paragraph formatting by position in the text."""

    def __init__(self, file: WordFile) -> None:
        self._file = file
        # Few combinations of settings are used, each many times.
        self._settings = cache(self._parse)
        self._paragraph = cache(self._resolve)
        self._of_style = cache(self._inherited)
        self._styles = list(self._read_styles())
        self._paragraphs = file.runs(Table.PARAGRAPH_PAGES)
        self._characters = file.runs(Table.CHARACTER_PAGES)
        settings = [self._settings(run.detail) for run in self._characters]
        self.has_superscript = any(_POSITION in each for each in settings)
        self.has_struck = any(map(_is_struck, [*settings, *(own for _, own in self._styles)]))
        settings += [self._settings(piece.changes) for piece in file.pieces]
        self.has_revisions = any(
            (each.get(_DELETED, 0) | each.get(_INSERTED, 0)) & 1 for each in settings
        )

    def decoded(self, text: str) -> str:
        """A Word 6 text in its fonts' code pages. A NUL stands for the first of two bytes."""
        if not self._file.is_old:
            return text
        fonts = font_codecs(self._file.table(Table.FONTS))

        def codec_at(position: int) -> str:
            return fonts.get(self._font(position), self._file.codec) if fonts else self._file.codec

        def decode(found: re.Match[str]) -> str:
            characters = []
            for codec, positions in groupby(range(*found.span()), codec_at):
                decoder = codecs.getincrementaldecoder(codec)("replace")
                characters += [
                    decoder.decode(bytes([ord(text[n])]))[-1:] or "\0" for n in positions
                ]
            return "".join(characters)

        return _NOT_ASCII.sub(decode, text)

    def visible(self, text: str) -> str:
        """The file's text with a NUL for each deleted or hidden character."""
        hidden = [run for run in self._characters if _is_hidden(self._settings(run.detail))]
        parts, done = [], 0
        for piece in self._file.pieces:
            for start, end in self._hidden_spans(piece, hidden):
                start = max(start, done)
                if start < end:
                    blank = _CONTENT.sub(lambda found: "\0" * len(found[0]), text[start:end])
                    parts += [text[done:start], blank]
                    done = end
        return "".join([*parts, text[done:]])

    def is_superscript(self, position: int) -> bool:
        return self._character(position).get(_POSITION) == _SUPERSCRIPT

    def is_struck(self, position: int) -> bool:
        own = self._character(position)
        paragraph = _run_at(self._paragraphs, self._file.piece_at(position), position)
        styled = _is_struck(self._of_style(uint_at(paragraph, 0, 2))) or (
            _RUN_STYLE in own and _is_struck(self._of_style(own[_RUN_STYLE]))
        )
        toggles = [own[code] for code in _STRIKES if code in own]
        return any(each & 1 != (styled and each >= _AS_STYLE) for each in toggles or [_AS_STYLE])

    def paragraph(self, mark: int) -> Paragraph:
        """The formatting of the paragraph that ends at this position."""
        piece = self._file.piece_at(mark)
        return self._paragraph(_run_at(self._paragraphs, piece, mark), piece.changes)

    def data_offset(self, position: int) -> int | None:
        """Where the Data stream describes the form field that has its mark here."""
        return self._character(position).get(_DATA_OFFSET)

    def _character(self, position: int) -> Settings:
        piece = self._file.piece_at(position)
        return self._settings(_run_at(self._characters, piece, position))

    def _font(self, position: int) -> int:
        piece = self._file.piece_at(position)
        style = uint_at(_run_at(self._paragraphs, piece, position), 0, 2)
        sources = self._settings(piece.changes), self._character(position), self._of_style(style)
        return next((each[_FONT] for each in sources if _FONT in each), 0)

    def _hidden_spans(self, piece: Piece, hidden: list[Entry]) -> Iterator[tuple[int, int]]:
        if _is_hidden(self._settings(piece.changes)):
            yield piece.start, piece.end
            return
        first = bisect_right(hidden, piece.offset, key=attrgetter("end"))
        for index in range(first, len(hidden)):
            start = piece.start + (hidden[index].start - piece.offset) // piece.width
            end = piece.start + (hidden[index].end - piece.offset) // piece.width
            if start >= piece.end:
                break
            yield max(start, piece.start), min(end, piece.end)

    def _resolve(self, stored: bytes, changes: bytes | int) -> Paragraph:
        own = self._settings(stored[2:])
        if (pos := own.get(_STORED_ELSEWHERE)) is not None:
            data = self._file.data
            own = own | self._settings(data[pos + 2 : pos + 2 + uint_at(data, pos, 2)])
        settings = own | self._settings(changes)
        settings = self._of_style(settings.get(_STYLE, uint_at(stored, 0, 2))) | settings
        return Paragraph(
            heading_level(settings.get(_OUTLINE_LEVEL, BODY_TEXT)),
            settings.get(_TABLE_DEPTH) or settings.get(_IN_TABLE, 0),
            bool(settings.get(_ENDS_INNER_CELL)),
            bool(settings.get(_ENDS_ROW) or settings.get(_ENDS_INNER_ROW)),
            settings.get(_LIST, 0),
            settings.get(_LIST_DEPTH, 0),
        )

    def _inherited(self, style: int) -> Settings:
        """A style's settings, with those of the styles that it is based on."""
        settings: Settings = {}
        seen = set()
        while style < len(self._styles) and style not in seen:
            seen.add(style)
            style, inherited = self._styles[style]
            settings = inherited | settings
        return settings

    def _read_styles(self) -> Iterator[tuple[int, Settings]]:
        """For each style, the one it is based on and its own settings."""
        table = self._file.table(Table.STYLES)
        pos, name_pos = 2 + uint_at(table, 0, 2), uint_at(table, 4, 2)
        for _ in range(min(uint_at(table, 2, 2), len(table) // 2)):
            style = table[pos + 2 : pos + 2 + uint_at(table, pos, 2)]
            pos += 2 + len(style) + len(style) % 2
            built_in, family = uint_at(style, 0, 2) & 0xFFF, uint_at(style, 2, 2)
            # The first built-in styles after Normal are the nine headings, in every language.
            settings = {_OUTLINE_LEVEL: built_in - 1} if 1 <= built_in <= BODY_TEXT else {}
            if family & 0xF in (_PARAGRAPH_STYLE, _CHARACTER_STYLE):
                if self._file.is_old:
                    start = (name_pos + uint_at(style, name_pos, 1) + 3) & ~1
                else:
                    start = name_pos + 2 * uint_at(style, name_pos, 2) + 4
                if family & 0xF == _PARAGRAPH_STYLE:
                    size = uint_at(style, start, 2)
                    settings |= self._parse(style[start + 4 : start + 2 + size])
                    start += 2 + size + size % 2
                settings |= self._parse(style[start + 2 : start + 2 + uint_at(style, start, 2)])
            yield family >> 4, settings

    def _parse(self, stored: bytes | int) -> Settings:
        if isinstance(stored, int):
            return {_OLD_CODES.get(stored >> 1 & 0x7F, 0): stored >> 8}
        settings, pos = {}, 0
        while pos + 1 < len(stored):
            if self._file.is_old:
                if stored[pos] not in _OLD_SIZES:
                    break
                code, size, pos = _OLD_CODES.get(stored[pos], 0), _OLD_SIZES[stored[pos]], pos + 1
            else:
                code = stored[pos] | stored[pos + 1] << 8
                size, pos = _SIZES[code >> 13], pos + 2
            if size == _VARIABLE:
                size = 1 + uint_at(stored, pos, 2 if code == _TABLE_LAYOUT else 1)
            settings[code] = uint_at(stored, pos, min(size, 4))
            pos += size
        return settings


def _run_at(runs: list[Entry], piece: Piece, position: int) -> bytes:
    offset = piece.offset + (position - piece.start) * piece.width
    index = bisect_right(runs, offset, key=attrgetter("start")) - 1
    return runs[index].detail if index >= 0 and offset < runs[index].end else b""


def _is_struck(settings: Settings) -> bool:
    return any(settings.get(code, 0) & 1 for code in _STRIKES)


def _is_hidden(settings: Settings) -> bool:
    # A toggle is on at 1, and at 0x81, which means the opposite of the style. A symbol is dropped
    # because its stored character is only a placeholder.
    return bool((settings.get(_DELETED, 0) | settings.get(_HIDDEN, 0)) & 1) or _SYMBOL in settings
