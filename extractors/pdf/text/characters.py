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

from ...common.characters import unusual_characters
from ...common.hyphens import LINE_END_HYPHEN

_BOLD_NAME = re.compile(
    rb"(?i:bold|black|heavy|demi(?!light))|[-,.](Bd|Blk|Hv|B|BI)(?![a-z])"
    rb"|(CM|SF|EC)(SS)?BX|Medi(?!u)|^Lin.*T[BZ][IO]?$"  # TeX's names
)
# A font without a map to Unicode gives its own codes, and a ligature's is a control character.
_TEX_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f", "ﬀﬁﬃﬄ", strict=True))
_DOUBTFUL = re.compile(f"[{LINE_END_HYPHEN}\x04-\x08\x0b\x0c\x0e-\x1f]")
_FORCE_BOLD = 1 << 18
_LETTER_HEIGHT = 0.7  # of a tall letter, in ems
_LETTERS_MEASURED = 60


def _by_address(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """The function with plain numbers for pointers, which makes a call three times as fast."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


def unchecked(function: Any, result: Any) -> Callable[..., Any]:
    """The function without checks of its arguments, which must be integers or ctypes pointers."""
    bare: Any = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    bare.argtypes = None
    return bare  # type: ignore[no-any-return]


_code = _by_address(raw.FPDFText_GetUnicode, c_uint, c_void_p, c_int)
_origin = _by_address(raw.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
_matrix = _by_address(raw.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
_font_size = _by_address(raw.FPDFText_GetFontSize, ctypes.c_double, c_void_p, c_int)
_font = _by_address(raw.FPDFTextObj_GetFont, c_void_p, c_void_p)
_mode = _by_address(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
_box = unchecked(raw.FPDFText_GetLooseCharBox, c_int)
_owner = unchecked(raw.FPDFText_GetTextObject, c_void_p)

# PDFium writes boxes here, through pointers that are made once.
_boxes = (ctypes.c_float * (4 * 512))()
_box_pointers = [ctypes.byref(_boxes, 16 * number) for number in range(512)]

Edges = tuple[float, float, float, float]  # left, top, right and bottom, with y growing upwards


def _make_finite(numbers: "array[float]") -> None:
    """A damaged file's positions can overflow."""
    if not math.isfinite(sum(numbers)):
        for index, number in enumerate(numbers):
            numbers[index] = number if math.isfinite(number) else 0


class Style(NamedTuple):
    """How a character is set."""

    size: float
    is_bold: bool
    angle: float  # of its baseline, in degrees anticlockwise


class Characters:
    """The characters of a page. A position in `text` is PDFium's index of that character."""

    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._layer = layer
        self._address = ctypes.cast(layer.raw, c_void_p)
        self._scales: dict[tuple[int, float], float] = {}
        self._styles: dict[tuple[float, ...], Style] = {}
        self.text = self._text()

    def _text(self) -> str:
        count = self._layer.count_chars()
        text: str = self._layer.get_text_range()
        if len(text) != count:  # it lacks control codes, and has one character for two surrogates
            codes = map(_code, repeat(self._address), range(count))
            text = "".join(
                [chr(code) if 3 < code < 0x110000 else LINE_END_HYPHEN for code in codes]
            )

        def meaning(found: re.Match[str]) -> str:
            code, at = found[0], found.start()
            if code == LINE_END_HYPHEN:
                return code if raw.FPDFText_IsHyphen(self._layer, at) else "\ufffd"
            is_in_word = re.search(f"[a-z]{code}|{code}[a-z]", text[max(at - 1, 0) : at + 2])
            is_unmapped = raw.FPDFText_HasUnicodeMapError(self._layer, at)
            return _TEX_LIGATURES.get(code, "\ufffd") if is_in_word and is_unmapped else code

        return _DOUBTFUL.sub(meaning, text) if _DOUBTFUL.search(unusual_characters(text)) else text

    def boxes(self, indexes: Sequence[int]) -> list[Edges]:
        """Each character's box: as wide as its advance or its ink, and as high as its font."""
        numbers = self.edges(indexes)
        return list(zip(numbers[::4], numbers[1::4], numbers[2::4], numbers[3::4], strict=True))

    def edges(self, indexes: Sequence[int]) -> "array[float]":
        """The four edges of each character's box, one after another."""
        numbers = array("f")
        for start in range(0, len(indexes), len(_box_pointers)):
            some = indexes[start : start + len(_box_pointers)]
            list(map(_box, repeat(self._address), some, _box_pointers))
            numbers.frombytes(ctypes.string_at(_boxes, 16 * len(some)))
        _make_finite(numbers)
        return numbers

    def origins(self, indexes: Sequence[int]) -> list[tuple[float, float]]:
        """Where each character starts on its baseline."""
        numbers = array("d", bytes(16 * len(indexes)))
        start = numbers.buffer_info()[0]
        xs, ys = (range(at, at + 16 * len(indexes), 16) for at in (start, start + 8))
        list(map(_origin, repeat(self._address), indexes, xs, ys))
        _make_finite(numbers)
        return list(zip(numbers[::2], numbers[1::2], strict=True))

    def owners(self, indexes: Sequence[int]) -> list[int]:
        """The address of the text object that draws each character."""
        return list(map(_owner, repeat(self._address), indexes))

    def fonts(self, indexes: Sequence[int]) -> list[tuple[int, int]]:
        """The address of each character's font, and the mode in which it is painted."""
        owners = self.owners(indexes)
        fonts = {owner: (_font(owner), _mode(owner)) for owner in set(owners)}
        return list(map(fonts.__getitem__, owners))

    def is_drawn_space(self, index: int) -> bool:
        """Whether the file has a space here, and not only a gap that PDFium took for one."""
        is_space = self.text[index : index + 1].isspace()
        return is_space and not raw.FPDFText_IsGenerated(self._layer.raw, index)

    def styles(self, indexes: Sequence[int], owners: Sequence[int]) -> list[Style]:
        """Each character's style, which is that of its text object."""
        # A space that PDFium has made up says nothing true about its object.
        pairs = list(zip(owners, indexes, strict=True))
        firsts = dict(pairs) | {o: n for o, n in reversed(pairs) if self.text[n] != " "}
        numbers = array("f", bytes(24 * len(firsts)))
        start, page = numbers.buffer_info()[0], repeat(self._address)
        list(map(_matrix, page, firsts.values(), range(start, start + 24 * len(firsts), 24)))
        _make_finite(numbers)
        settings = zip(
            map(_font, firsts),
            map(_mode, firsts),
            map(_font_size, page, firsts.values()),
            *(numbers[n::6] for n in range(4)),
            strict=True,
        )
        known = self._styles
        styles = {
            owner: known.get(setting) or known.setdefault(setting, self._style(index, *setting))
            for (owner, index), setting in zip(firsts.items(), settings, strict=True)
        }
        return list(map(styles.__getitem__, owners))

    def _style(self, index: int, font: int, mode: int, nominal: float, *matrix: float) -> Style:
        name, flags = ctypes.create_string_buffer(128), c_int()
        raw.FPDFText_GetFontInfo(self._layer.raw, index, name, len(name), flags)
        a, b, c, d = (nominal * number for number in matrix)
        # Measured square to the baseline, so that a slant adds nothing.
        size = abs(a * d - b * c) / (math.hypot(a, b) or 1) or 1
        if not name.value:
            size = self._type_3_size(index, font, size)
        is_bold = bool(
            _BOLD_NAME.search(name.value.rpartition(b"+")[2])
            or flags.value & _FORCE_BOLD
            or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        )
        return Style(
            max(round(size, 2), 0.01), is_bold, round(math.degrees(math.atan2(b, a)), 1) % 360
        )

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
