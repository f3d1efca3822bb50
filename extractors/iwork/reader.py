"""Reads Pages, Numbers and Keynote: opens the file's layers, and passes on what is inside.

The bytes are a single file, a zip of a package folder, or the index file of such a folder.
"""

import gzip
import re
import unicodedata
from functools import partial
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from ..common.safe_zip import open_archive, parse_xml, read_member
from ..formats import PICTURES, format_of
from ..images import MIN_PICTURE_BYTES, picture
from ..model import Document, Limits, Picture, Unreadable
from . import iwa_document, xml_document
from .iwa import count_unpacked, read_objects
from .names import GZIP, INDEX, IWA_ROOT, ZIP

_UTF8_NAME = 0x800
# Ways of packing that no zip program knows, with which iWork '09 marks what it has encrypted.
_ENCRYPTING_METHODS = range(0x6300, 0x6400)
# An encrypted IWA file is blocks of AES, and then a checksum.
_AES_BYTES, _CHECKSUM_BYTES = 16, 20
_CHUNK_BYTES = 1_000_000


class _Files:
    """The members of a document's zip, by their paths inside the document."""

    def __init__(self, archive: ZipFile | None, limits: Limits) -> None:
        self._archive, self.limits = archive, limits
        members = {_name(each): each for each in archive.infolist()} if archive else {}
        indexes = (re.fullmatch(rf"([^/]+/)?({INDEX}|{IWA_ROOT})", name) for name in members)
        found = min(filter(None, indexes), key=lambda each: len(each[1] or ""), default=None)
        folder, self.index = (found[1] or "", found[2]) if found else ("", "")
        self.members = {
            name.removeprefix(folder): member
            for name, member in members.items()
            if name.startswith(folder)
        }
        self.lacks_pictures = False
        self._pictures: set[str] = set()

    def read(self, name: str) -> bytes:
        assert self._archive
        return read_member(self._archive, self.members[name])

    def load_picture(self, name: str) -> list[Picture]:
        name = unicodedata.normalize("NFC", name)
        if format_of(name) is not PICTURES or name in self._pictures:
            return []
        self._pictures.add(name)
        if name not in self.members:
            # A theme's pictures are in the program, and not in the document.
            self.lacks_pictures |= not name.startswith(("Shared/", "theme-files/"))
            return []
        is_large = self.members[name].file_size >= MIN_PICTURE_BYTES
        return [picture(partial(self.read, name), self.limits)] if is_large else []


def read(data: bytes, limits: Limits) -> Document:
    files = _Files(open_archive(data, limits) if data.startswith(ZIP) else None, limits)
    methods = (member.compress_type for member in files.members.values())
    if ".iwpv2" in files.members or any(method in _ENCRYPTING_METHODS for method in methods):
        raise Unreadable("encrypted")
    if files.index == "Index.zip":
        document = _read_iwa(_Files(open_archive(files.read(files.index), limits), limits), files)
    elif files.index.endswith(".iwa"):
        document = _read_iwa(files, files)
    elif files.members and not files.index:
        raise Unreadable("unknown_type")
    else:
        root = parse_xml(_unpacked(files.read(files.index) if files.index else data, limits))
        document = xml_document.Reader(root, files.load_picture).document()
    if files.lacks_pictures:
        document.gaps.append("pictures")
    return document


def _read_iwa(index: _Files, files: _Files) -> Document:
    parts = [index.read(name) for name in index.members if name.endswith(".iwa")]
    # A package folder's index comes without the file that says it has a password.
    fits_aes = all(len(part) % _AES_BYTES == _CHECKSUM_BYTES % _AES_BYTES for part in parts)
    if fits_aes and any(part[0] for part in parts):
        raise Unreadable("encrypted")
    return iwa_document.Reader(read_objects(parts, files.limits), files.load_picture).document()


def _unpacked(data: bytes, limits: Limits) -> bytes:
    if not data.startswith(GZIP):
        return data
    chunks = []
    with gzip.open(BytesIO(data)) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            count_unpacked(len(chunk), len(data), limits)
            chunks.append(chunk)
    return b"".join(chunks)


def _name(member: ZipInfo) -> str:
    """iWork writes names in UTF-8 without always saying so."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        name = name.encode("cp437", "replace").decode("utf-8", "replace")
    return unicodedata.normalize("NFC", name)
