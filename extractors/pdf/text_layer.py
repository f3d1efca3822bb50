"""Reads a PDF page's text layer, and detects text that is garbled."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from functools import lru_cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..common.characters import unusual_characters
from ..common.hyphens import LINE_END_HYPHEN

# An overprinted letter is closer to its original than this. The letters of a small "ll" are not.
_SAME_PLACE_POINTS = 0.8

_NOT_A_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\uffff]")
_LIGATURE = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")  # and other glyph variants
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a]")
_ALEFS = "\u0622\u0623\u0625\u0627"
_LAM = "\u0644"
_VOWELS = b"aeiouyAEIOUY"
_CONSONANTS = b"bcdfghjklmnpqrstvwxzBCDFGHJKLMNPQRSTVWXZ"
_ODD_SIGNS = b'!"#&*<>?@[\\]^`{}~'
_CHARACTER_CLASSES = bytes.maketrans(
    _VOWELS + _CONSONANTS + _ODD_SIGNS,
    b"a" * len(_VOWELS) + b"b" * len(_CONSONANTS) + b"!" * len(_ODD_SIGNS),
)
_MIN_VOWELS = 0.22  # for each consonant
_CHARACTERS_SAMPLED = 16


def layer_text(layer: pdfium.PdfTextPage) -> str:
    """The page's text, with a replacement character for each glyph whose meaning is unknown."""
    text: str = layer.get_text_range()
    if is_gibberish(text) and _is_unmapped(layer):
        return "\ufffd" * len(text)
    if _RIGHT_TO_LEFT.search(unusual_characters(text)):
        return _fix_right_to_left(_text_by_position(layer))
    if _is_overprinted(text, layer):
        return _text_by_position(layer)
    return _mark_lost_glyphs(text, layer)


def _fix_right_to_left(text: str) -> str:
    # Where the direction changes, PDFium misplaces spaces and commas; a vowel mark comes too early.
    text = re.sub(f"(?<=[A-Za-z])(?={_RIGHT_TO_LEFT.pattern})", " ", text)
    text = re.sub(rf"(?<={_RIGHT_TO_LEFT.pattern} ),(\d+)(?= )", r"\1,", text)
    text = re.sub(r" ([\u064b-\u0652]+)(\w)", r"\2\1", text)
    # It mirrors brackets, though some programs have already done so.
    for opening, closing in ("()", "[]"):
        backwards = rf"(?<!\S)\{closing}(?=\w)([^\{opening}\{closing}]+)(?<=\S)\{opening}(?!\w)"
        text = re.sub(backwards, rf"{opening}\1{closing}", text)
    return text


def usable_text(text: str) -> tuple[str, bool]:
    """The usable part of a page's text, and whether some of the page is garbled."""
    # A font with no map to Unicode gives codes that are not characters. A few are bullets.
    junk = len(_NOT_A_CHARACTER.findall(unusual_characters(text))) + text.count("\ufffd")
    if junk < 10 or junk < 0.1 * len(text):
        return clean_page_text(text), is_gibberish(text)
    # The rest may be in a font that has a map, and is kept if it has words.
    return clean_page_text(text) if re.search(r"[^\W\d_]{4} [^\W\d_]{2}", text) else "", True


@lru_cache(maxsize=1)  # it is called twice for most pages
def is_gibberish(text: str) -> bool:
    """Whether the mix of letters and signs fits no language, as when a font's map is wrong."""
    kinds = text.encode("ascii", "ignore").translate(_CHARACTER_CLASSES)
    if kinds.count(b"!") > max(10, 0.15 * len(text)):
        return True
    if (vowels := kinds.count(b"a")) >= _MIN_VOWELS * (len(kinds) - vowels):
        return False
    consonants = kinds.count(b"b")
    return vowels + consonants > max(40, 0.6 * len(text)) and vowels < _MIN_VOWELS * consonants


def _is_unmapped(layer: pdfium.PdfTextPage) -> bool:
    count = layer.count_chars()
    sampled = range(0, count, count // _CHARACTERS_SAMPLED + 1)
    return 2 * sum(raw.FPDFText_HasUnicodeMapError(layer, i) == 1 for i in sampled) > len(sampled)


def clean_page_text(text: str) -> str:
    rare = unusual_characters(text)
    if _LIGATURE.search(rare):
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    if _NOT_A_CHARACTER.search(rare):
        text = _NOT_A_CHARACTER.sub(" ", text)
    if "\xad" in rare:
        text = re.sub(r"\xad\s*", "", text)
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def _mark_lost_glyphs(text: str, layer: pdfium.PdfTextPage) -> str:
    """Replace unmapped glyphs with U+FFFD. PDFium writes them like line-end hyphens."""

    def mark(found: re.Match[str]) -> str:
        index = raw.FPDFText_GetCharIndexFromTextIndex(layer, found.start())
        return found[0] if raw.FPDFText_GetUnicode(layer, index) else "\ufffd"

    return re.sub(LINE_END_HYPHEN, mark, text)


def _is_overprinted(text: str, layer: pdfium.PdfTextPage) -> bool:
    """Whether some words come twice running in one place, which is one way to make bold type.

    Asking for every character's position would take ten times as long as reading the page.
    """
    words = text.split()
    rest, passed = text, 0  # the text from one word on, and the number of words before it
    last_seen: dict[str, int] = {}

    for index, word in enumerate(words):
        start = last_seen.get(word, -100)
        last_seen[word] = index
        if index - start >= 30 or (end := 2 * index - start) > len(words):
            continue
        # Comparing the last words first avoids nearly all the slicing.
        if words[index - 1] == words[end - 1] and words[start:index] == words[index:end]:
            behind = max(index - 30, 0)
            rest, passed = rest.split(None, behind - passed)[-1], behind
            offsets = (len(text) - len(rest.split(None, n - passed)[-1]) for n in (start, index))
            if math.dist(*(origin(layer, offset) for offset in offsets)) < _SAME_PLACE_POINTS:
                return True
    return False


def origin(layer: pdfium.PdfTextPage, offset: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, raw.FPDFText_GetCharIndexFromTextIndex(layer, offset), x, y)
    return x.value, y.value


def _text_by_position(layer: pdfium.PdfTextPage) -> str:
    """The text without overprinted characters, and with Arabic lam-alef the right way round."""
    handle, x, y = layer.raw, ctypes.c_double(), ctypes.c_double()
    printed: dict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
    kept: list[str] = []
    previous = None
    dropping = False
    for index in range(layer.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if code == 2 and raw.FPDFText_IsHyphen(handle, index):
            character = LINE_END_HYPHEN
        if character.isspace():
            if not (dropping and character == " " and kept[-1] == " "):
                kept.append(character)
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        here = x.value, y.value
        # The letters of a ligature share one position, and are kept or dropped together.
        same_glyph, previous = here == previous, here
        if not same_glyph:
            # Each position is stored in two adjacent buckets, so that one lookup finds any close
            # one.
            column = int(x.value // 2)
            earlier = printed[character, int((x.value - 1) // 2)]
            dropping = any(math.dist(here, other) < _SAME_PLACE_POINTS for other in earlier)
            printed[character, column - 1].append(here)
            printed[character, column].append(here)
        if dropping:
            continue
        swapped = same_glyph and character == _LAM and kept[-1] in _ALEFS
        kept.insert(len(kept) - swapped, character)
    # Characters beyond the basic plane may arrive as two surrogates.
    return "".join(kept).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
