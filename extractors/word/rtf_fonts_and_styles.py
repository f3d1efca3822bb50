"""Reads an RTF file's font table for its encodings, and its style sheet for heading levels."""

import re

from ..common.code_pages import CHARSET_CODE_PAGES, codec_for
from ..common.outline import BODY_TEXT, heading_level

# Fonts of these two kinds hold no letters of a code page.
SYMBOL, DINGBATS = "symbol", "dingbats"

_SYMBOL_CHARSET = 2
_SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´¸¹»®¬¥·",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×÷≠≈→←∞•",
)
_FONT = re.compile(rb"\\f(\d{1,9})")
_FONT_SETTING = re.compile(rb"\\(fcharset|cpg)(\d{1,9})")
_STYLE_SETTING = re.compile(rb"\\(s|outlinelevel)(\d{1,9})")
_HEADING_NAME = re.compile(rb"[ }]heading ([1-9])\s*(?:,|$)", re.IGNORECASE)


def font_codecs(table: bytes) -> dict[int, str]:
    """The codec of each font that states one."""
    codecs = {}
    parts = _FONT.split(table)
    for number, entry in zip(parts[1::2], parts[2::2], strict=True):
        settings = {name: int(value) for name, value in _FONT_SETTING.findall(entry)}
        charset = settings.get(b"fcharset", -1)
        if charset == _SYMBOL_CHARSET:
            if b"Symbol" in entry:
                codecs[int(number)] = SYMBOL
            elif b"dings" in entry:
                codecs[int(number)] = DINGBATS
        elif page := settings.get(b"cpg") or CHARSET_CODE_PAGES.get(charset):
            codecs[int(number)] = codec_for(page)
    return codecs


def decoded(data: bytes, codec: str) -> str:
    if codec == SYMBOL:
        return data.decode("latin-1").translate(_SYMBOL_FONT)
    return " " if codec == DINGBATS else data.decode(codec, "replace")


def style_levels(sheet: bytes) -> dict[int, int]:
    """The heading level of each paragraph style."""
    levels = {}
    for entry in sheet.split(b";"):
        settings = {name: int(value) for name, value in _STYLE_SETTING.findall(entry)}
        named = _HEADING_NAME.search(entry)
        outline = int(named[1]) - 1 if named else settings.get(b"outlinelevel", BODY_TEXT)
        if b"s" in settings:
            levels[settings[b"s"]] = heading_level(outline)
    return levels
