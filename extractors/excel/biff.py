"""Parts that the two binary Excel formats, xls and xlsb, share."""

import re
from collections.abc import Container
from struct import Struct, iter_unpack

from ..common.code_pages import utf16
from ..common.numerals import column_letters
from ..office.ole_properties import uint_at
from .cell_marks import Runs

_ERRORS = {
    0x00: "#NULL!",
    0x07: "#DIV/0!",
    0x0F: "#VALUE!",
    0x17: "#REF!",
    0x1D: "#NAME?",
    0x24: "#NUM!",
    0x2A: "#N/A",
}
# What Excel puts before a thread that it saves as a plain note, in the author's language.
_THREAD_NOTICE = re.compile(r"^\[[^\]]{1,40}\] .{1,500}?linkid=870924\S* ")
_IN_HUNDREDTHS, _IS_INTEGER = 0x1, 0x2
_HIGH_HALF = Struct("<4xi")
DOUBLE = Struct("<d")
STRUCK_FONT = 0x8
_TEXT_TOKEN = b"\x17"
# A formula's operands come first. This is a cell as a label, if any, and the call of HYPERLINK.
_LINK_CALL = re.compile(rb"(?:[\x24\x44\x64].{4,6})?[\x22\x42\x62][\x01\x02]\x67\x01", re.DOTALL)
_SPACES = re.compile(rb"\x19\x40..", re.DOTALL)


def decode_rk(packed: int) -> float:
    """Decode an RK value, Excel's 30-bit form of an integer or a float."""
    value: float = (
        packed >> 2 if packed & _IS_INTEGER else DOUBLE.unpack(_HIGH_HALF.pack(packed & ~0x3))[0]
    )
    return value / 100 if packed & _IN_HUNDREDTHS else value


def boolean_or_error(value: int, is_error: bool) -> str:
    if is_error:
        return _ERRORS.get(value, "")
    return "TRUE" if value else "FALSE"


def font_runs(stored: bytes, struck_fonts: Container[int]) -> Runs:
    pairs = iter_unpack("<2H", stored[: len(stored) // 4 * 4])
    return [(start, font in struck_fonts) for start, font in pairs]


def formula_link(tokens: bytes, *, is_xlsb: bool) -> str:
    """The address of a HYPERLINK formula, if it is a fixed text."""
    texts: list[str] = []
    pos = 0
    while tokens.startswith(_TEXT_TOKEN, pos) and len(texts) < 2:
        # Its length takes two bytes in xlsb. In xls the second says whether the text is wide.
        is_wide = is_xlsb or uint_at(tokens, pos + 2, 1) & 1
        end = pos + 3 + uint_at(tokens, pos + 1, 1 + is_xlsb) * (2 if is_wide else 1)
        stored = tokens[pos + 3 : end]
        texts.append(utf16(stored) if is_wide else stored.decode("latin-1"))
        pos = spaces.end() if (spaces := _SPACES.match(tokens, end)) else end
    return texts[0] if texts and _LINK_CALL.fullmatch(tokens, pos) else ""


def cell_note(row: int, column: int, text: str) -> tuple[str, str]:
    """A note's cell, such as "B3", and its text. Rows and columns count from 0."""
    return f"{column_letters(column + 1)}{row + 1}", _THREAD_NOTICE.sub("", " ".join(text.split()))
