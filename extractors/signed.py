"""Reads the file inside a signed one (.p7m), in DER, BER or base64. No signature is checked."""

import base64
import re
from collections.abc import Iterator

from asn1crypto.cms import ContentInfo

from .attachments import read_only_member
from .detect import is_cms
from .model import Document, Limits, Unreadable

_SUFFIXES = re.compile(r"(?:(?: ?\(\d+\))?\.p7[ms])+$", re.IGNORECASE)
_ARMOUR = re.compile(rb"-----[A-Z0-9 ]+-----")
_ENCRYPTED = ("enveloped_data", "authenticated_enveloped_data", "encrypted_data")
_MIME_PART = re.compile(rb"(?:content-[a-z-]+|mime-version):", re.IGNORECASE)
_OCTET_STRING, _LONG_FORM = 0x04, 0x80


def read(data: bytes, limits: Limits) -> Document:
    content, name = signed_content(data, limits), _SUFFIXES.sub("", limits.file_name)
    if _MIME_PART.match(content):  # a message's smime.p7m, saved by itself
        name = name.removesuffix(".eml") + ".eml"
    return read_only_member(name, content, limits)


def signed_content(data: bytes, limits: Limits) -> bytes:
    """What was signed, by however many people in turn."""
    for _ in range(limits.nesting + 1):
        data = _without_one_signature(data)
        if not is_cms(data):
            return data
    raise Unreadable("too_large", "it is signed too many times over")


def _without_one_signature(data: bytes) -> bytes:
    if not data.startswith(b"0"):  # the tag of a sequence, with which no base64 of one begins
        data = base64.b64decode(_ARMOUR.sub(b"", data) + b"==")
    envelope = ContentInfo.load(data)
    kind = envelope["content_type"].native
    if kind != "signed_data":
        raise Unreadable("encrypted" if kind in _ENCRYPTED else "unknown_type")
    content = envelope["content"]["encap_content_info"]["content"]
    if not content.contents:
        raise Unreadable("empty")  # a signature that is kept apart from its document
    return b"".join(_pieces(content.contents)) if content.method else bytes(content.contents)


def _pieces(encoded: bytes) -> Iterator[bytes]:
    """Streamed content comes in pieces, which asn1crypto takes quadratic time to join."""
    at = 0
    while at < len(encoded):
        tag, size = encoded[at : at + 2]
        at += 2
        if size & _LONG_FORM:
            end = at + size - _LONG_FORM
            at, size = end, int.from_bytes(encoded[at:end])
        if tag == _OCTET_STRING:  # any other opens or closes a group of pieces
            yield encoded[at : at + size]
            at += size
