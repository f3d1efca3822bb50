"""Gives a message a key that every copy of it shares, without parsing it.

Copies differ in their line ends, in a mailbox's escapes, and in the headers that servers and mail
programs add, such as flags and labels. None of those changes the message's text.
"""

import hashlib
import re

from ..detect import true_extension
from ..formats import MAIL, extension_of, format_of

_HEADER = re.compile(rb"([!-9;-~]+):(.*(?:\n[ \t].*)*)\n?")
# Every header that the reader uses must be here.
_KEPT_HEADERS = frozenset(
    b"""
    from sender reply-to to cc bcc date subject message-id in-reply-to references content-type
    content-transfer-encoding content-disposition content-location
    """.split()
)
_ESCAPES = re.compile(rb"\n>+From ")
_EMLX_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n(?=[!-9;-~]+:)")


def without_emlx_wrapper(data: bytes) -> bytes:
    """Apple Mail puts the message's length before it, and a list of its flags after it."""
    if not (length := _EMLX_LENGTH.match(data)):
        return data
    flags = data.find(b"<?xml", length.end() + int(length[1]))
    return data[length.end() : flags if flags > 0 else None]


def split_headers(data: bytes) -> tuple[list[tuple[bytes, bytes]], int]:
    """Each header's name in lower case with its value, and the offset at which they end."""
    headers, end = [], 0
    while found := _HEADER.match(data, end):
        headers.append((found[1].lower(), b" ".join(found[2].split())))
        end = found.end()
    return headers, end


def message_key(data: bytes) -> bytes:
    headers, end = split_headers(data)
    kept = sorted((each for each in headers if each[0] in _KEPT_HEADERS), key=lambda each: each[0])
    digest = hashlib.sha256(repr(kept).encode())
    digest.update(_ESCAPES.sub(b"\nFrom ", data[end:].replace(b"\r\n", b"\n")).rstrip())
    return digest.digest()[:20]


def content_key(data: bytes, name: str) -> bytes:
    """What a file's document is stored under: the hash of its bytes, or a message's key."""
    if format_of(name) is MAIL and true_extension(data, extension_of(name)) in ("eml", "emlx"):
        message = without_emlx_wrapper(data)
        if _HEADER.match(message):
            return message_key(message)
    return hashlib.sha256(data).digest()[:20]
