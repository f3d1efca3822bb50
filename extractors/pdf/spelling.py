"""Turns the characters that a PDF's fonts give into those that a person would type."""

import re
import unicodedata

from ..common.hyphens import LINE_END_HYPHEN
from ..layout.model import Word
from .text_layer import clean_page_text

# A font without a map to Unicode gives its own codes. These are TeX's, in its two encodings.
_TEX_LIGATURES = dict(
    zip(
        "\x0b\x0c\x0d\x0e\x0f\x1b\x1c\x1d\x1e\x1f",
        2 * ["ff", "fi", "fl", "ffi", "ffl"],
        strict=True,
    )
)
_TEX_LIGATURE = re.compile(
    "(?<=[A-Za-z])[\x0b\x0c\x0e\x0f\x1b-\x1f]|[\x0b\x0c\x0e\x0f\x1b-\x1f](?=[a-z]{2})"
)
# The Indic vowel signs that are drawn before the consonants that they follow.
_EARLY_VOWEL = "[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48\u0dd9]"
_NUKTA, _VIRAMA = "[\u093c\u09bc\u0a3c\u0abc\u0b3c]", "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d]"
_VOWEL_FIRST = re.compile(f"({_EARLY_VOWEL})((?:\\w{_NUKTA}?{_VIRAMA})*\\w{_NUKTA}?)")


def spelled_out(words: list[Word]) -> list[Word]:
    """The words with their ligatures spelled out, and without the codes that mean nothing."""
    odd = [
        n for n, word in enumerate(words) if not (word.text.isascii() and word.text.isprintable())
    ]
    # No word starts with a vowel sign, unless the file has its letters in the order of its glyphs.
    vowels_first = sum(1 for n in odd if _VOWEL_FIRST.match(words[n].text)) > len(odd) / 50
    words = words.copy()
    for number in odd:
        text = _spelled_out(words[number].text)
        if vowels_first:
            text = unicodedata.normalize("NFC", _VOWEL_FIRST.sub(r"\2\1", text))
        words[number] = words[number]._replace(text=text)
    return [word for word in words if word.text]


def _spelled_out(text: str) -> str:
    # Characters beyond the basic plane arrive as two surrogates.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _TEX_LIGATURE.sub(lambda found: _TEX_LIGATURES[found[0]], text)
    return clean_page_text(text.replace(LINE_END_HYPHEN, "-"))
