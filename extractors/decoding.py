"""Which characters do these bytes stand for?"""

import codecs
import re

import chardet

from .model import Unreadable

# What people's programs write. With all of chardet's encodings to choose from, a short Western
# text with one euro sign or umlaut is often taken for a DOS or regional Mac code page.
_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le
    cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258
    iso8859-1 iso8859-2 koi8-r koi8-u mac-roman
    big5hkscs cp932 cp949 euc_jis_2004 euc_kr gb18030 iso2022_jp_2 shift_jis_2004
"""
# Programs that name the first of each pair write the second. chardet's own table of supersets
# also pairs ISO 8859-2 with cp1250, which has Polish and Czech letters in other places.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
}
_TERMINAL_CODE = r"\x1b\[[0-9;?]*[A-Za-z]"
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x85\u2028\u2029]")


def decode(data: bytes) -> str:
    """The text of a file in any common encoding. Only a line feed ends a line of the result."""
    sample = _telling_part(data)
    found = chardet.detect(
        sample,
        max_bytes=len(sample) or 1,
        include_encodings=_ENCODINGS.split(),
        prefer_superset=False,
        compat_names=False,
    )
    if found["encoding"] is None:
        raise Unreadable("unknown_type", "it is not text")
    return tidy(data.decode(superset(found["encoding"]), errors="replace"))


def superset(encoding: str) -> str:
    """The codec to use for text labelled `encoding`. Raises `LookupError` if there is none."""
    return _SUPERSETS.get(codecs.lookup(encoding).name, encoding)


def tidy(text: str) -> str:
    """The text with line feeds for line ends, and without marks that are meant for machines."""
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub(" ", re.sub(_TERMINAL_CODE, "", text))


def _telling_part(data: bytes) -> bytes:
    """The bytes without those that are known to mislead chardet."""
    # It takes a log's colours, DOS's end-of-file mark, and an opening such as "BMW" (a bitmap
    # starts with "BM") for signs of a binary file.
    data = re.sub(_TERMINAL_CODE.encode(), b"", data).removesuffix(b"\x1a")
    data = data.removeprefix(b"BM").removeprefix(b"MZ").removeprefix(b"ID3")
    # It weighs only the opening, so a long run of ASCII is cut, in whole UTF-32 units. The very
    # top stays, since it may declare the encoding.
    if not data.isascii() and (first := re.search(rb"[\x80-\xff]", data)) and first.start() > 2048:
        return data[:1024] + data[(first.start() - 256) // 4 * 4 :]
    return data
