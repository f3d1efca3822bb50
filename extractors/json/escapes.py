"""Turns the escapes in JSON strings into the characters that they stand for."""

import json
import re

# A string may be cut off, so the closing quote is optional.
STRING = r'"(?P<body>(?>(?:[^"\\\n]++|\\.?)*))(?P<closed>"?)'

_CODES = re.compile(r"\\\\|(?:\\u[0-9a-fA-F]{4})+")
_UNFINISHED = re.compile(r"(?<!\\)((?>(?:\\\\)*))\\(?:u[0-9a-fA-F]{0,3})?\Z")
_NEXT_BYTE = r"(?:\\u00[89ab][0-9a-f])"
_UTF8_BYTES = re.compile(
    rf"\\u00(?:[cd][0-9a-f]{_NEXT_BYTE}|e[0-9a-f]{_NEXT_BYTE}{{2}}|f[0-4]{_NEXT_BYTE}{{3}})", re.I
)
_NOT_ASCII = re.compile(r"\\u(?!00[0-7])")
# These are valid UTF-8 by chance: "groß«", and "CAFÉ" before a no-break space.
_LETTER_AND_SIGN = re.compile(r"\\u00(?:c[4-9a-f]|d.)\\u00(?:a[0bed]|bb)", re.IGNORECASE)


def unescaped(body: str) -> str:
    """A string's value. One with a bad escape, such as a Windows path, keeps its backslashes."""
    if "\\" not in body:
        return body
    whole = _UNFINISHED.sub(r"\1", body) if "\\" in body[-5:] else body
    try:
        return str(json.loads(f'"{whole}"', strict=False))
    except ValueError:
        return _CODES.sub(lambda codes: json.loads(f'"{codes[0]}"'), body)


def with_utf8_repaired(text: str) -> str:
    """Facebook and Instagram escape each byte of UTF-8 as if it were a character of its own."""
    telling = sum(not _LETTER_AND_SIGN.match(each[0]) for each in _UTF8_BYTES.finditer(text))
    if not telling or telling <= len(_NOT_ASCII.findall(_UTF8_BYTES.sub("", text))):
        return text
    return _UTF8_BYTES.sub(
        lambda found: bytes.fromhex(found[0].replace("\\u00", "")).decode(errors="replace"), text
    )
