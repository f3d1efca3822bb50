"""Turns the characters that a PDF's fonts give into those that a person would type."""

import re
import unicodedata

from ...common.hyphens import LINE_END_HYPHEN
from ...layout.model import Word
from .text_layer import clean_page_text

# Common words by their ligature, for a font that does not say what its ligatures stand for.
_WORDS_WITH = {
    "ffi": "o_c di_c e_c su_[cx] tra_c a_(li|rm|da|x|ni) co_n (sta|stu)_ng",
    "ffl": "o_ine a_(uen|ict) (shu|ba|ra|wa|mu)_[ei]",
    "ff": "di_[eu] e_(ec|or) o_(er|se|en) (su|bu)_er a_(ec|or|ai)"
    " (sta|tari|sheri|plainti)_s?$ co_ee",
    "fi": "^_(rst|na|nd|le|ll|gu|el|ve|x|sc|rm|re|ft|t|ni|ne|sh) (de|re)_[nc]"
    " (bene|pro)_[tcl] con_[rdg] (ci|ni|ti|di|ri|li|si)_(c|e[dsr]) satis_",
    "fl": "^_(ow|oor|at$|ight|ex|uid|ood|ag|eet|uct)"
    " (in|re|con)_(ue|at|ec|ic|ow) (over|work|out)_ow",
}
_LOST_LIGATURES = {
    letters: re.compile(words.replace("_", "\ufffd").replace(" ", "|"), re.IGNORECASE)
    for letters, words in _WORDS_WITH.items()
}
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
    if "\ufffd" in text:
        text = re.sub("[A-Za-z\ufffd]+", _with_ligature, text)
    return clean_page_text(text.replace(LINE_END_HYPHEN, "-"))


def _with_ligature(word: re.Match[str]) -> str:
    fitting = (letters for letters, words in _LOST_LIGATURES.items() if words.search(word[0]))
    return word[0].replace("\ufffd", next(fitting, "\ufffd"), 1)
