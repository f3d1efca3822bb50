"""Reads a zip archive: the list of its members, and then each member."""

import io
import struct
from dataclasses import replace
from functools import partial
from zipfile import ZipFile, ZipInfo

from ..common.safe_zip import check_zip_bomb, read_member
from ..model import Document, Limits, Unreadable
from .members import decode_names, read_members

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_NAME_FIELD = 0x7075
# Windows writes names in the DOS code page of its language, and does not say which.
_NAME_ENCODINGS = "utf-8 cp850 cp852 cp866 cp1252 cp932 cp949 gb18030 big5hkscs".split()


def read(data: bytes, limits: Limits) -> Document:
    archive = ZipFile(io.BytesIO(data))
    check_zip_bomb(archive, len(data), limits.used)
    members = archive.infolist()
    names, encoding = decode_names([_stated_name(member) for member in members], _NAME_ENCODINGS)
    entries = (
        (name, member.file_size, partial(_unpack, archive, member))
        for name, member in zip(names, members, strict=True)
        if not name.endswith(("/", "\\"))
    )
    return read_members(entries, len(data), replace(limits, likely_encoding=encoding))


def _unpack(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable("encrypted")
    try:
        return read_member(archive, member)
    except NotImplementedError as error:  # a way of packing that Python does not know
        raise Unreadable("unknown_type") from error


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
