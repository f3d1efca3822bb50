"""Asks PDFium about the characters of a page, many at a time."""

import ctypes
import math
import re
from array import array
from collections.abc import Callable, Sequence
from ctypes import c_int, c_uint, c_void_p
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..common.hyphens import LINE_END_HYPHEN

_BOLD_NAME = re.compile(
    rb"(?i:bold|black|heavy|demi(?!light))|[-,.](Bd|Blk|Hv|B|BI)(?![a-z])|(CM|SF|EC)(SS)?BX|Medi(?!u)"
)
_FORCE_BOLD = 1 << 18
_LETTER_HEIGHT = 0.7  # of a tall letter, in ems
_LETTERS_MEASURED = 60


def _by_address(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The function with plain numbers for pointers, which makes a call three times as fast."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


_code = _by_address(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_box = _by_address(raw.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
_origin = _by_address(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_owner = _by_address(raw.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
_font = _by_address(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
_mode = _by_address(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)

Edges = tuple[float, float, float, float]  # left, top, right and bottom, with y growing upwards


class Style(NamedTuple):
    """How a character is set."""

    size: float
    is_bold: bool
    angle: float  # of its baseline, in degrees anticlockwise


class Characters:
    """The characters of a page. A position in `text` is PDFium's index of that character."""

    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._layer = layer
        self._address = ctypes.cast(layer.raw, c_void_p).value
        self._scales: dict[tuple[int, float], float] = {}
        self._styles: dict[tuple[int, int, float], Style] = {}
        self.text = self._text()

    def _text(self) -> str:
        count = self._layer.count_chars()
        text: str = self._layer.get_text_range()
        if len(text) != count:  # it lacks control codes, and has one character for two surrogates
            codes = map(_code, repeat(self._address), range(count))
            text = "".join(
                [chr(code) if 3 < code < 0x110000 else LINE_END_HYPHEN for code in codes]
            )

        def hyphen_or_lost(found: re.Match[str]) -> str:
            return found[0] if raw.FPDFText_IsHyphen(self._layer, found.start()) else "\ufffd"

        return re.sub(LINE_END_HYPHEN, hyphen_or_lost, text)

    def boxes(self, indexes: Sequence[int]) -> list[Edges]:
        """Each character's box: as wide as its advance or its ink, and as high as its font."""
        numbers = array("f", bytes(16 * len(indexes)))
        start = numbers.buffer_info()[0]
        places = range(start, start + 16 * len(indexes), 16)
        list(map(_box, repeat(self._address), indexes, places))
        return list(zip(numbers[::4], numbers[1::4], numbers[2::4], numbers[3::4], strict=True))

    def origins(self, indexes: Sequence[int]) -> list[tuple[float, float]]:
        """Where each character starts on its baseline."""
        numbers = array("d", bytes(16 * len(indexes)))
        start = numbers.buffer_info()[0]
        xs, ys = (range(at, at + 16 * len(indexes), 16) for at in (start, start + 8))
        list(map(_origin, repeat(self._address), indexes, xs, ys))
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def owners(self, indexes: Sequence[int]) -> list[int]:
        """The address of the text object that draws each character."""
        return list(map(_owner, repeat(self._address), indexes))

    def is_drawn_space(self, index: int) -> bool:
        """Whether the file has a space here, and not only a gap that PDFium took for one."""
        is_space = self.text[index : index + 1].isspace()
        return is_space and not raw.FPDFText_IsGenerated(self._layer.raw, index)

    def styles(self, indexes: Sequence[int], boxes: Sequence[Edges]) -> list[Style]:
        """Each character's style. Those of one font and height share theirs."""
        owners = self.owners(indexes)
        fonts = {owner: (_font(owner), _mode(owner)) for owner in set(owners)}
        styles, known = [], self._styles
        for index, owner, (_, top, _, bottom) in zip(indexes, owners, boxes, strict=True):
            key = (*fonts[owner], (top - bottom + 0.003) // 0.01)
            styles.append(known.get(key) or known.setdefault(key, self._style(index, *key[:2])))
        return styles

    def _style(self, index: int, font: int, mode: int) -> Style:
        handle, matrix = self._layer.raw, raw.FS_MATRIX()
        name, flags = ctypes.create_string_buffer(128), c_int()
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetFontInfo(handle, index, name, len(name), flags)
        nominal = raw.FPDFText_GetFontSize(handle, index)
        a, b = (matrix.a, matrix.b) if nominal >= 0 else (-matrix.a, -matrix.b)
        # Measured square to the baseline, so that a slant adds nothing.
        size = abs(nominal * (a * matrix.d - b * matrix.c)) / (math.hypot(a, b) or 1) or 1
        if not name.value:
            size = self._type_3_size(index, font, size)
        is_bold = bool(
            _BOLD_NAME.search(name.value.rpartition(b"+")[2])
            or flags.value & _FORCE_BOLD
            or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        )
        return Style(round(size, 2), is_bold, round(math.degrees(math.atan2(b, a)), 1) % 360)

    def _type_3_size(self, index: int, font: int, nominal: float) -> float:
        """Such a font draws in units of its own, so its letters have to be measured."""
        if (font, nominal) not in self._scales:
            near = range(index, min(index + _LETTERS_MEASURED, len(self.text)))
            same = (n for n, o in zip(near, self.owners(near), strict=True) if _font(o) == font)
            inks = [self._layer.get_charbox(n) for n in same if self.text[n].isalnum()]
            heights = sorted(top - bottom for _, bottom, _, top in inks)
            size = heights[len(heights) * 4 // 5] / _LETTER_HEIGHT if heights else nominal
            self._scales[font, nominal] = nominal if size / 2 < nominal < size * 2 else size
        return self._scales[font, nominal] or nominal
