"""Decodes a text file whose encoding is not known."""

import re
import unicodedata

import chardet.pipeline.language

from ..model import Unreadable
from .characters import unusual_characters

# The encodings that common programs write. Given all of its encodings to choose from, chardet often
# takes a short Western text with one euro sign for a DOS or regional Mac code page.
_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258
    iso8859-2 koi8-r koi8-u mac-roman big5hkscs cp932 cp949 euc_jis_2004 gb18030 iso2022_jp_2
""".split()
# The other encodings that browsers accept. chardet follows a declaration only if it may choose it.
_ISO_PARTS = (3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16)
_DECLARED_ENCODINGS = (*(f"iso8859-{part}" for part in _ISO_PARTS), "cp866", "mac-cyrillic")
# This private constant turns off chardet's language detection, which is most of a call's time and
# has no public switch. If a release removes the constant, decoding only gets slower. Hermes's own
# process loads this module only to mirror a memory file that is not UTF-8.
chardet.pipeline.language._LANG_SCORE_MAX_BYTES = 0
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x85\u2028\u2029]")
_SAMPLE_CHARACTERS, _MAX_ODD_SHARE = 4000, 0.01


def decode(data: bytes, likely: str = "cp1252", also: tuple[str, ...] = ()) -> str:
    """The text of a file in any common encoding. Only a line feed ends a line of the result."""
    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=[*_ENCODINGS, *also],
        no_match_encoding=likely if likely in _ENCODINGS else "cp1252",
        prefer_superset=False,
        compat_names=False,
    )
    encoding = found["encoding"] or ""
    text = data.decode(encoding or "utf-8", errors="replace")
    # chardet gives no encoding for binary data, nor for text that starts like a binary format
    # ("BMW" starts like a BMP). It takes many tables of numbers for UTF-16 without its mark.
    if _is_binary(text) if encoding.endswith(("-le", "-be")) else not encoding and "\0" in text:
        raise Unreadable("unknown_type", "it is not text")
    return clean_text(text)


def decode_markup(data: bytes) -> str:
    """`decode` for HTML and XML, which may declare their encoding."""
    return decode(data, also=_DECLARED_ENCODINGS)


def _is_binary(text: str) -> bool:
    """Whether it has many characters that no one writes: controls, and unassigned or rare ones."""
    sample = _TERMINAL_CODE.sub("", text[:_SAMPLE_CHARACTERS]).rstrip("\0\x1a")
    odd = sum(
        unicodedata.category(c) in ("Cc", "Cn") or "\u3400" <= c <= "\u4dff"
        for c in sample
        if not c.isspace() and c <= "\uffff"
    )
    return odd > max(1, _MAX_ODD_SHARE * len(sample))


def clean_text(text: str) -> str:
    """The text with line feeds as line ends, and without control characters or colour codes."""
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not _CONTROL.search(unusual_characters(text)):
        return text
    return _CONTROL.sub(" ", _TERMINAL_CODE.sub("", text))
