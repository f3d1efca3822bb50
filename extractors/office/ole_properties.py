"""Reads the streams and summary properties of an Office file from before 2007."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from ..common.code_pages import codec_for
from ..common.ole import open_compound
from ..common.properties import day_of_windows_time, real_fields, real_title
from ..images import MIN_PICTURE_BYTES, picture, picture_sections
from ..model import Document, Limits, Section, Unreadable

_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _SUBJECT, _AUTHOR, _CREATED = 1, 2, 3, 4, 12
_TYPE_BYTES, _TYPE_UTF16 = 30, 31
_MAX_PROPERTIES = 64


class Properties(NamedTuple):
    """A file's title, creation date, author and subject."""

    title: str = ""
    created: str = ""
    author: str = ""
    subject: str = ""


class Container:
    """An Office compound file, with its properties and the codec of its 8-bit text."""

    def __init__(self, data: bytes) -> None:
        self._size = len(data)
        self._file = open_compound(data)
        if self._file.exists("EncryptedPackage"):
            raise Unreadable("encrypted")
        self.codec, self.properties = _summary(self.stream(_SUMMARY))

    def stream(self, name: str) -> bytes:
        """A stream's bytes, or none if it is absent."""
        if not self._file.exists(name):
            return b""
        if self._file.get_size(name) > self._size:
            raise Unreadable("damaged", "it is cut short")
        return self._file.openstream(name).read()

    def has_storage(self, prefix: str) -> bool:
        paths = self._file.listdir(streams=False, storages=True)
        return any(path[0].startswith(prefix) for path in paths)


def uint_at(data: bytes | memoryview, offset: int, size: int = 4) -> int:
    """The little-endian unsigned integer at this offset, or 0 past the end of the data."""
    return int.from_bytes(data[offset : offset + size], "little")


def build_document(
    sections: list[Section],
    properties: Properties,
    gaps: set[str],
    files: Iterable[bytes],
    limits: Limits,
) -> Document:
    """The document, with each distinct picture file after its text."""
    large = dict.fromkeys(file for file in files if len(file) >= MIN_PICTURE_BYTES)
    sections = sections + picture_sections(picture(partial(bytes, file), limits) for file in large)
    document = Document(sections, real_title(properties.title), sorted(gaps), properties.created)
    document.fields = real_fields(properties.author, properties.subject)
    return document


def _summary(stream: bytes) -> tuple[str, Properties]:
    """The codec and the properties. olefile's own parser can hang on a corrupt count."""
    part = stream[uint_at(stream, 44) :]
    count = min(uint_at(part, 4), _MAX_PROPERTIES)
    places = {uint_at(part, 8 * n + 8): uint_at(part, 8 * n + 12) for n in range(count)}
    codec = codec_for(uint_at(part, places.get(_CODE_PAGE, len(part)) + 4, 2))
    title, author, subject = (
        _text_at(part, places.get(key, len(part)), codec) for key in (_TITLE, _AUTHOR, _SUBJECT)
    )
    created = day_of_windows_time(uint_at(part, places.get(_CREATED, len(part)) + 4, 8))
    return codec, Properties(title, created, author, subject)


def _text_at(part: bytes, pos: int, codec: str) -> str:
    kind, length, data = uint_at(part, pos), uint_at(part, pos + 4), part[pos + 8 :]
    text = ""
    if kind == _TYPE_BYTES:
        text = data[:length].decode(codec, "replace")
    elif kind == _TYPE_UTF16:
        text = data[: 2 * length].decode("utf-16-le", "replace")
    return text.partition("\0")[0]
