"""Opens zip files and parses their XML, with guards against zip bombs and XML entities."""

import math
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from lxml import etree

from ..detect import COMPOUND_FILE
from ..model import Limits, Unreadable, Usage

Element = etree._Element

# Office wraps a password-protected package in the container of its pre-2007 formats.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED_MEMBER = 0x1
# A large real document unpacks to tens of times its size, and a zip bomb to a thousand times.
_MAX_RATIO = 500
_RATIO_EXEMPT_BYTES = 50_000_000


def open_archive(data: bytes, limits: Limits) -> ZipFile:
    if data.startswith(COMPOUND_FILE):
        if _ENCRYPTED_STREAM in data:
            raise Unreadable("encrypted")
        raise Unreadable("unknown_type", "it is another program's compound file")
    archive = ZipFile(BytesIO(data))
    if any(member.flag_bits & _ENCRYPTED_MEMBER for member in archive.infolist()):
        raise Unreadable("encrypted")
    check_zip_bomb(archive, len(data), limits.used, limits.unpacked_bytes)
    return archive


def check_zip_bomb(archive: ZipFile, packed: int, used: Usage, max_size: float = math.inf) -> None:
    """Raise `Unreadable` if the archive unpacks to too much, alone or in the file's total."""
    size = sum(member.file_size for member in archive.infolist())
    _check_ratio(size, packed, max_size)
    count_unpacked(size, packed, used)


def count_unpacked(size: int, packed: int, used: Usage) -> None:
    """Add to what the file unpacks to, and raise `Unreadable` if that is now too much."""
    used.zipped_bytes += size
    check_nested_zip_bomb(used, packed)


def check_nested_zip_bomb(used: Usage, packed: int) -> None:
    """Check the total so far: each layer of nested zips may pass, while their ratios multiply."""
    _check_ratio(used.zipped_bytes, used.outer_bytes or packed)


def _check_ratio(size: int, packed: int, max_size: float = math.inf) -> None:
    if size > min(max_size, max(_RATIO_EXEMPT_BYTES, _MAX_RATIO * packed)):
        raise Unreadable("too_large", f"it unpacks to {size:,} bytes")


def read_member(archive: ZipFile, member: str | ZipInfo) -> bytes:
    info = archive.getinfo(member) if isinstance(member, str) else member
    # Asking for the declared size stops a member that understates it from filling memory.
    with archive.open(info) as file:
        return file.read(info.file_size)


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
