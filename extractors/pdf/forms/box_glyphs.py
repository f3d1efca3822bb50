"""Finds the check boxes and ticks that a PDF page sets as characters."""

import ctypes
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ...layout.model import Box
from ..boxes import union
from ..frame import Frame

# A square may be an empty box or a bullet, and a mark may tick a box or be a bullet.
Meaning = Literal["ticked", "empty", "square", "mark"]

_UNICODE: dict[Meaning, str] = {"ticked": "☒☑⊠⌧", "empty": "☐", "square": "□▢◻❏❐❑❒"}
# These fonts put symbols at the codes of letters, or at those codes plus 0xF000.
_SYMBOL_FONTS: dict[bytes, dict[Meaning, str]] = {
    b"wingdings2": {"ticked": "QRSTU", "square": "£*", "mark": "OP"},
    b"wingdings3": {},
    b"wingdings": {"ticked": "xýþ", "square": "opqr¨", "mark": "ûü"},
    b"dingbats": {"square": "opqr", "mark": "345678"},
}
# Where a font has lost its name, the commonest of those codes are boxes if they go with "Yes".
_NAMELESS: dict[Meaning, str] = {"ticked": "RTxýþ", "square": "£o¨"}
_YES_BOX = re.compile(r"Yes\s*[\uf020-\uf0ff]|[\uf020-\uf0ff]\s*Yes")
_SYMBOLS = f"{''.join(_UNICODE.values())}\uf020-\uf0ff¨ýþ"
# The others are boxes only in a symbol font, and only if they stand alone.
_CANDIDATE = re.compile(rf"[{_SYMBOLS}opqrxOPQRSTU£*ûü3-8](?:(?<!\S.)(?!\S)|(?<=[{_SYMBOLS}]))")


class Glyph(NamedTuple):
    """A character that shows a box or a tick."""

    meaning: Meaning
    character: str
    box: Box


def box_glyphs(layer: pdfium.PdfTextPage, frame: Frame) -> Iterator[Glyph]:
    name = ctypes.create_string_buffer(128)
    text = layer.get_text_range()
    nameless = _NAMELESS if "Yes" in text and _YES_BOX.search(text) else {}
    for match in _CANDIDATE.finditer(text):
        character = match[0]
        index = raw.FPDFText_GetCharIndexFromTextIndex(layer, match.start())
        if index < 0:
            continue
        meanings, code = _UNICODE, character
        if not any(character in each for each in _UNICODE.values()):
            name.value = b""
            raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
            font = re.sub(rb"[ _-]", b"", name.value.lower())
            other = nameless if character > "\xff" else {}
            meanings = next((each for key, each in _SYMBOL_FONTS.items() if key in font), other)
            code = chr(ord(character) & 0xFF)
        for meaning, characters in meanings.items():
            if code in characters:
                yield Glyph(meaning, character, _box(layer, index, frame))


def _box(layer: pdfium.PdfTextPage, index: int, frame: Frame) -> Box:
    """Down to the baseline, since a font that is not embedded has some other glyph's shape."""
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return union([frame.box(*layer.get_charbox(index)), frame.box(*2 * (x.value, y.value))])
