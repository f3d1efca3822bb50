"""Decodes text that is stored in a Windows code page or as UTF-16."""

import codecs
from functools import lru_cache

WESTERN = "cp1252"
MACINTOSH = "mac_roman"

# The code pages whose Python codec is not named "cp" and the number.
_NAMES = {
    1200: "utf-16-le",
    10000: MACINTOSH,
    10001: "cp932",
    10002: "cp950",
    10003: "cp949",
    10004: "mac_arabic",
    10006: "mac_greek",
    10007: "mac_cyrillic",
    10008: "cp936",
    10029: "mac_latin2",
    10081: "mac_turkish",
    32768: MACINTOSH,
}
# By the number that Windows gives a font's charset.
CHARSET_CODE_PAGES = {
    0: 1252,
    77: 10000,
    78: 10001,
    79: 10003,
    80: 10008,
    81: 10002,
    84: 10004,
    85: 10006,
    86: 10081,
    88: 10029,
    89: 10007,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
# Windows's primary language ids, where a language has one code page.
LANGUAGES_BY_CODE_PAGE = {
    874: (0x1E,),
    932: (0x11,),
    949: (0x12,),
    1250: (0x05, 0x0E, 0x15, 0x18, 0x1B, 0x24),
    1251: (0x02, 0x19, 0x22, 0x23, 0x2F),
    1253: (0x08,),
    1254: (0x1F,),
    1255: (0x0D,),
    1256: (0x01, 0x20, 0x29),
    1257: (0x25, 0x26, 0x27),
}


@lru_cache(maxsize=64)
def codec_for(code_page: int) -> str:
    try:
        return codecs.lookup(_NAMES.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return WESTERN


def utf16(data: bytes | memoryview) -> str:
    return codecs.utf_16_le_decode(data, "replace", True)[0]


def join_surrogates(text: str) -> str:
    """Join the surrogate pairs of a text that was gathered one UTF-16 unit at a time."""
    return text if text.isascii() else utf16(text.encode("utf-16-le", "surrogatepass"))
