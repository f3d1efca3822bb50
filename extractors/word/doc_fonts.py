"""Finds the code pages of a Word 6 or 95 file, in which each font may have its own."""

from ..common.code_pages import CHARSET_CODE_PAGES, WESTERN, codec_for

# Windows's primary language ids, by the code page that their edition of Word wrote.
_LANGUAGES = {
    874: (0x1E,),
    932: (0x11,),
    936: (0x04,),
    949: (0x12,),
    1250: (0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24),
    1251: (0x02, 0x19, 0x22, 0x23, 0x2F),
    1253: (0x08,),
    1254: (0x1F,),
    1255: (0x0D,),
    1256: (0x01, 0x20, 0x29),
    1257: (0x25, 0x26, 0x27),
    1258: (0x2A,),
}
# Traditional Chinese and Cyrillic Serbian differ from the rest of their language.
_REGIONS = {0x0404: 950, 0x0C04: 950, 0x0C1A: 1251}
# Windows 3.1 had a font for each script, such as "Arial CE", and did not always set its charset.
_NAME_ENDINGS = {b"ce": 1250, b"cyr": 1251, b"greek": 1253, b"tur": 1254, b"baltic": 1257}
# The charsets below are Western, symbols or the Mac's, and those above are DOS's.
_SCRIPT_CHARSETS = range(128, 254)
_CHARSET_AT, _NAME_AT = 4, 6


def language_codec(language: int) -> str:
    pages = (page for page, ids in _LANGUAGES.items() if language & 0x3FF in ids)
    page = _REGIONS.get(language) or next(pages, 0)
    return codec_for(page) if page else WESTERN


def font_codecs(table: bytes) -> dict[int, str]:
    """The codec of each font that is for a script of its own, by the font's number."""
    codecs, pos, number = {}, 2, 0
    while pos + _NAME_AT < len(table):
        font = table[pos : pos + 1 + table[pos]].ljust(_NAME_AT)
        ending = font[_NAME_AT:].partition(b"\0")[0].rpartition(b" ")[2].lower()
        page = font[_CHARSET_AT] in _SCRIPT_CHARSETS and CHARSET_CODE_PAGES.get(font[_CHARSET_AT])
        if page := page or _NAME_ENDINGS.get(ending, 0):
            codecs[number] = codec_for(page)
        pos, number = pos + 1 + table[pos], number + 1
    return codecs
