"""Reads a tar archive. Links and devices are passed over."""

import io
from dataclasses import replace
from functools import partial
from tarfile import TarError, TarFile, TarInfo

from ..common.safe_zip import count_unpacked
from ..model import Document, Limits, Unreadable
from .members import decode_names, read_members

# Old Unix systems wrote names in the encoding of their locale, and Windows does so still.
_NAME_ENCODINGS = """
    cp1252 iso8859-2 cp1250 cp1251 koi8-r cp850 cp866 cp932 euc_jis_2004 cp949 gb18030 big5hkscs
""".split()
# Folders and ignored files are no members, but a tar has no index, so each takes time to list.
_HEADERS_PER_MEMBER = 10


def read(data: bytes, limits: Limits, why_cut: str = "") -> Document:
    """`why_cut` is given if `data` is only the start of the archive."""
    archive = TarFile(fileobj=io.BytesIO(data), encoding="utf-8", errors="surrogateescape")
    files, why_unlisted = _list(archive, data, limits.members * _HEADERS_PER_MEMBER)
    why_cut = why_cut or why_unlisted
    if why_cut and not files:
        raise Unreadable("damaged" if why_cut == "damaged" else "too_large")
    # Only sparse files unpack to more than the archive's own size.
    count_unpacked(max(sum(file.size for file in files) - len(data), 0), len(data), limits.used)
    names, encoding = decode_names([_stated_name(file) for file in files], _NAME_ENCODINGS)
    entries = (
        (name, file.size, partial(_unpack, archive, file))
        for name, file in zip(names, files, strict=True)
    )
    document = read_members(entries, len(data), replace(limits, likely_encoding=encoding))
    if why_cut:
        document.gaps.insert(0, f"the rest of the archive ({why_cut})")
    return document


def _list(archive: TarFile, data: bytes, max_headers: int) -> tuple[list[TarInfo], str]:
    """The whole files, and why the list ends early if it does."""
    files: list[TarInfo] = []
    try:
        for count, member in enumerate(archive):
            if count >= max_headers:
                return files, "too many files"
            if member.size < 0 or archive.offset > len(data):
                return files, "damaged"
            if member.isfile():
                files.append(member)
    except TarError:
        return files, "damaged"
    # tarfile takes a broken header for the end, which is really marked by zeros.
    return files, "damaged" if any(data[archive.offset : archive.offset + 512]) else ""


def _stated_name(file: TarInfo) -> str | bytes:
    raw = file.name.encode("utf-8", "surrogateescape")
    return file.name if raw.decode("utf-8", "replace") == file.name else raw


def _unpack(archive: TarFile, file: TarInfo) -> bytes:
    stream = archive.extractfile(file)
    assert stream
    return stream.read()
