"""Knows which of Tesseract's languages read each script other than Latin."""

import unicodedata
from collections.abc import Collection

# The language with most readers comes first.
_LANGUAGES = {
    "Cyrillic": "rus ukr bul srp kaz bel mkd mon kir tgk tat",
    "Arabic": "ara fas urd pus snd uig",
    "Greek": "ell grc",
    "Hebrew": "heb yid",
    "Devanagari": "hin mar nep san",
    "Chinese": "chi_sim chi_tra",
    "Japanese": "jpn",
    "Korean": "kor",
    "Bengali": "ben asm",
    "Tamil": "tam",
    "Telugu": "tel",
    "Kannada": "kan",
    "Malayalam": "mal",
    "Gujarati": "guj",
    "Gurmukhi": "pan",
    "Oriya": "ori",
    "Sinhala": "sin",
    "Thai": "tha",
    "Lao": "lao",
    "Khmer": "khm",
    "Myanmar": "mya",
    "Tibetan": "bod dzo",
    "Armenian": "hye",
    "Georgian": "kat",
    "Ethiopic": "amh tir",
}
_OTHER_NAMES = {
    "Han": "Chinese",
    "Cjk": "Chinese",
    "Hangul": "Korean",
    "Hiragana": "Japanese",
    "Katakana": "Japanese",
}
# Each language slows Tesseract down.
_MAX_LANGUAGES = 3
# Latin letters that an engine gives for Cyrillic and Greek ones of the same shape.
_LOOK_ALIKES = frozenset("ABCEHIKMNOPTXYZaceopxy")


def named(name: str) -> str:
    """Our name for a script that Tesseract or Unicode names. Empty for Latin or one unknown."""
    name = _OTHER_NAMES.get(name.title(), name.title())
    return name if name in _LANGUAGES else ""


def installed(languages: Collection[str]) -> dict[str, list[str]]:
    """The scripts that these languages read, with the languages to use for each."""
    found = {
        script: [name for name in names.split() if name in languages][:_MAX_LANGUAGES]
        for script, names in _LANGUAGES.items()
    }
    return {script: names for script, names in found.items() if names}


def usual_language(script: str) -> str:
    return _LANGUAGES[script].split()[0]


def is_beyond_latin(text: str) -> bool:
    """Whether many of the text's letters are in another script."""
    names = [unicodedata.name(each, "?").split()[0] for each in text if each.isalpha()]
    return 3 * sum(map(bool, map(named, names))) > len(names)


def may_be_look_alike(text: str) -> bool:
    """Whether the text could be all that an engine made of a line in another script."""
    return all(each in _LOOK_ALIKES for each in text if each.isalpha())
