"""Reads a zip archive: the list of its members, and then each member."""

import io
import re
import struct
import unicodedata
from dataclasses import replace
from functools import partial
from zipfile import ZipFile, ZipInfo

import chardet

from .attachments import attach, is_refused
from .common.safe_zip import check_nested_zip_bomb, check_zip_bomb, read_member
from .model import Document, Limits, Section, Unreadable

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_NAME_FIELD = 0x7075
# Windows writes names in the DOS code page of its language, and does not say which.
_NAME_ENCODINGS = "utf-8 cp850 cp852 cp866 cp1252 cp932 cp949 gb18030 big5hkscs".split()
_IGNORED = re.compile(
    r"(?:^|/)(?:(?:__macosx|\.git|\.hg|\.svn|\.tox|\.cache|node_modules|__pycache__"
    r"|site-packages|\.venv)/|(?:\._|~\$|\.~lock\.)[^/]*$|(?:\.ds_store|thumbs\.db|desktop\.ini)$)",
    re.IGNORECASE,
)


def read(data: bytes, limits: Limits) -> Document:
    archive = ZipFile(io.BytesIO(data))
    check_zip_bomb(archive, len(data), limits.used)
    names, encoding = _names(archive.infolist())
    limits = replace(limits, likely_encoding=encoding)
    members = [
        (name, member)
        for name, member in zip(names, archive.infolist(), strict=True)
        if not name.endswith("/") and not _IGNORED.search(name)
    ]
    listing = "\n".join(name for name, _ in members if not is_refused(name, limits))
    document = Document([Section(listing, "list of files")])
    # A Slack export's messages need the names in its users.json, so that is read first.
    members.sort(key=lambda each: each[0].rpartition("/")[2] != "users.json")
    for name, member in members:
        attach(document, name, member.file_size, partial(_unpack, archive, member), limits)
        check_nested_zip_bomb(limits.used, len(data))
    return document


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("encrypted")
    try:
        return read_member(archive, member)
    except NotImplementedError as error:  # a way of packing that Python does not know
        raise Unreadable("unknown_type") from error


def _names(members: list[ZipInfo]) -> tuple[list[str], str]:
    """The names, and the encoding of those that do not state theirs."""
    stated = [_stated_name(member) for member in members]
    # All the names have one encoding, and a single name is too short to detect it.
    sample = b"\n".join(name for name in stated if isinstance(name, bytes))
    encoding = "cp437"
    if sample:
        found = chardet.detect(
            sample, include_encodings=_NAME_ENCODINGS, prefer_superset=False, compat_names=False
        )
        encoding = found["encoding"] or encoding
    names = (each if isinstance(each, str) else each.decode(encoding, "replace") for each in stated)
    spaced = (" ".join(name.split()).replace("\\", "/") for name in names)
    return [unicodedata.normalize("NFC", name) for name in spaced], encoding


def _stated_name(member: ZipInfo) -> str | bytes:
    """A member's name, or its raw bytes if the archive does not state their encoding."""
    if member.flag_bits & _UTF8_NAME or member.orig_filename.isascii():
        return member.filename
    extra = member.extra
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_NAME_FIELD and length > 5:  # a version and a checksum come first
            return extra[9 : 4 + length].decode("utf-8", "replace")
        extra = extra[4 + length :]
    return member.orig_filename.encode("cp437")
