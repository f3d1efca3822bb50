"""Is this zip file safe to unpack, and what XML is in it?"""

from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from .model import Limits, Unreadable

Element = etree._Element

# Office wraps a password-protected package in the container of its pre-2007 formats.
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_ENCRYPTED_MEMBER = 0x1
# A large real document unpacks to tens of times its size, a bomb to a thousand.
_HIGHEST_RATIO = 500
_HARMLESS_BYTES = 50_000_000


def open_archive(data: bytes, limits: Limits) -> ZipFile:
    if data.startswith(_COMPOUND_FILE):
        if _ENCRYPTED_STREAM in data:
            raise Unreadable("encrypted")
        raise Unreadable("unknown_type", "it is in an Office format from before 2007")
    archive = ZipFile(BytesIO(data))
    if any(member.flag_bits & _ENCRYPTED_MEMBER for member in archive.infolist()):
        raise Unreadable("encrypted")
    size = sum(member.file_size for member in archive.infolist())
    if size > min(limits.unpacked_bytes, max(_HARMLESS_BYTES, _HIGHEST_RATIO * len(data))):
        raise Unreadable("too_large", f"it unpacks to {size:,} bytes")
    return archive


def read_member(archive: ZipFile, name: str) -> bytes:
    # Asking for the declared size stops a member that understates it from filling memory.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def parse_xml(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
