"""Splits RTF into tokens, and finds the end of a group."""

import re
from collections.abc import Iterable

_BRACE = re.compile(rb"[{}]|\\(?:[\\{}]|bin(\d{1,10}) ?)")
_ESCAPE = re.compile(rb"((?:\\'[0-9a-fA-F]{2})+)|\\([\\{}])")
_CONTROL_WORD = re.compile(rb"\\[a-z]+-?\d*")
_BINARY = re.compile(rb"\\bin(\d{1,10}) ?")
_NOT_HEX = bytes(set(range(256)).difference(b"0123456789abcdefABCDEF"))

# A match's `lastgroup` names the kind of token.
# Escaped bytes are part of a text token, because either byte of a two-byte character may be
# escaped.
TOKEN = re.compile(
    rb"(?P<text>(?>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])+))"
    rb"|\\(?P<word>[a-zA-Z]++)(?P<number>-?\d{1,10})? ?"
    rb"|\\\*\s*\\(?P<starred>[a-zA-Z]++)(?:-?\d++)? ?"
    rb"|\\(?P<sign>.)|(?P<open>\{)|(?P<close>\})",
    re.DOTALL,
)


def unescaped(text: bytes) -> bytes:
    text = text.translate(None, b"\r\n\0")
    return _ESCAPE.sub(_escaped_bytes, text) if b"\\" in text else text


def group_end(data: bytes, pos: int) -> int:
    """The position of the brace that closes the current group."""
    depth = 1
    while found := _BRACE.search(data, pos):
        pos = found.end() + int(found[1] or 0)
        depth += (found[0] == b"{") - (found[0] == b"}")
        if not depth:
            return found.start()
    return len(data)


def picture_files(groups: Iterable[bytes]) -> Iterable[bytes]:
    """The PNG and JPEG files among picture groups."""
    for group in groups:
        if b"\\pngblip" not in group and b"\\jpegblip" not in group:
            continue
        if binary := _BINARY.search(group):
            yield group[binary.end() : binary.end() + int(binary[1])]
        else:
            content = group[group.rfind(b"}") + 1 :]
            digits = _CONTROL_WORD.sub(b"", content).translate(None, _NOT_HEX)
            yield bytes.fromhex(digits[: len(digits) & ~1].decode())


def _escaped_bytes(found: re.Match[bytes]) -> bytes:
    return found[2] or bytes.fromhex(found[1].replace(b"\\'", b"").decode())
