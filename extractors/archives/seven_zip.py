"""Reads a 7z archive.

py7zr parses it and gives the decompressors. Its own extraction is not used: that starts a solid
block again for each member asked for, and ends at the first member that it cannot unpack.
"""

import io
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from py7zr import SevenZipFile
from py7zr.archiveinfo import Folder
from py7zr.compressor import SevenZipDecompressor
from py7zr.exceptions import PasswordRequired, UnsupportedCompressionMethodError

from ..common.safe_zip import count_unpacked
from ..model import Document, Limits, Unreadable
from .members import Entry, read_members

_CHUNK_BYTES = 1 << 20
# Some decompressors give all that their input holds, however little is asked for.
_INPUT_BYTES = 8192


def read(data: bytes, limits: Limits) -> Document:
    try:
        archive = SevenZipFile(io.BytesIO(data))
    except PasswordRequired as error:
        raise Unreadable("encrypted") from error
    if archive.needs_password():
        raise Unreadable("encrypted")
    count_unpacked(sum(file.uncompressed for file in archive.files), len(data), limits.used)
    # A member may be loaded twice in a row, which must not start its block again.
    unpack = lru_cache(maxsize=1)(_Unpacker(data, limits).unpack)
    return read_members(_entries(archive, unpack), len(data), limits)


def _entries(archive: SevenZipFile, unpack: Callable[..., bytes]) -> Iterator[Entry]:
    spans, ends = _packed_spans(archive), dict[Folder, int]()
    for file in archive.files:
        block, size = file.folder, file.uncompressed
        if block:
            start = ends.get(block, 0)
            ends[block] = start + size
            load = partial(unpack, block, spans[block], start, size, file.crc32)
        # Unix marks a link or a device by its type, and Windows by its attributes.
        if file.is_file or (file.st_fmt == 0 and not file.is_directory):
            yield file.filename, size, load if block else bytes


def _packed_spans(archive: SevenZipFile) -> dict[Folder, range]:
    """Where each block, which 7z calls a folder, lies in the file."""
    if not (streams := archive.header.main_streams):
        return {}
    spans, sizes = {}, iter(streams.packinfo.packsizes)
    start = archive.afterheader + streams.packinfo.packpos
    for block in streams.unpackinfo.folders:
        end = start + sum(next(sizes) for _ in block.packed_indices)
        spans[block], start = range(start, end), end
    return spans


class _Unpacker:
    """Keeps its place in a block, so that members taken in order cost one pass over it."""

    def __init__(self, data: bytes, limits: Limits) -> None:
        self._data, self._max_bytes = data, limits.unpacked_bytes
        self._block: Folder | None = None
        self._position = 0
        self._is_broken = False

    def unpack(self, block: Folder, span: range, start: int, size: int, crc: int | None) -> bytes:
        if start + size > self._max_bytes:
            raise Unreadable("too_large")
        if block is not self._block or start < self._position:
            self._begin(block, self._data[span.start : span.stop])
        if self._is_broken:
            raise Unreadable("damaged")
        self._is_broken = True  # it stays so after an error, as the rest of the block is lost
        for _ in self._chunks(start - self._position):
            pass
        content = b"".join(self._chunks(size))
        self._position, self._is_broken = start + size, False
        if crc not in (None, zlib.crc32(content)):
            raise Unreadable("damaged")
        return content

    def _begin(self, block: Folder, packed: bytes) -> None:
        try:
            self._decompressor = SevenZipDecompressor(
                block.coders, len(packed), block.unpacksizes, None, blocksize=_INPUT_BYTES
            )
        except UnsupportedCompressionMethodError as error:
            raise Unreadable("unknown_type") from error
        self._input = io.BytesIO(packed)
        self._block, self._position, self._is_broken = block, 0, False

    def _chunks(self, size: int) -> Iterator[bytes]:
        while size > 0:
            before = self._input.tell()
            chunk = self._decompressor.decompress(self._input, min(size, _CHUNK_BYTES))
            if not chunk and self._input.tell() == before:
                raise Unreadable("damaged")
            size -= len(chunk)
            yield chunk
