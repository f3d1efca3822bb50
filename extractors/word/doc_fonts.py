"""Finds the code pages of a Word 6 or 95 file, in which each font may have its own."""

from ..common.code_pages import CHARSET_CODE_PAGES, LANGUAGES_BY_CODE_PAGE, WESTERN, codec_for

# By primary language id. The last four are Chinese, Croatian, Albanian and Vietnamese.
_CODE_PAGES = {
    **{language: page for page, ids in LANGUAGES_BY_CODE_PAGE.items() for language in ids},
    0x04: 936,
    0x1A: 1250,
    0x1C: 1250,
    0x2A: 1258,
}
# Traditional Chinese and Cyrillic Serbian differ from the rest of their language.
_REGIONS = {0x0404: 950, 0x0C04: 950, 0x0C1A: 1251}
# Windows 3.1 had a font for each script, such as "Arial CE", and did not always set its charset.
_NAME_ENDINGS = {b"ce": 1250, b"cyr": 1251, b"greek": 1253, b"tur": 1254, b"baltic": 1257}
# The charsets below are Western, symbols or the Mac's, and those above are DOS's.
_SCRIPT_CHARSETS = range(128, 254)
_CHARSET_AT, _NAME_AT = 4, 6


def language_codec(language: int) -> str:
    page = _REGIONS.get(language) or _CODE_PAGES.get(language & 0x3FF)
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
