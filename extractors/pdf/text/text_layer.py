"""Detects a text layer that is garbled, and cleans one that is sound."""

import re
import unicodedata
from functools import lru_cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ...common.characters import unusual_characters
from .characters import Characters

_NOT_A_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\uffff]")
_LIGATURE = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")  # and other glyph variants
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
    text = Characters(layer).text
    return "\ufffd" * len(text) if is_gibberish(text) and _is_unmapped(layer) else text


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
