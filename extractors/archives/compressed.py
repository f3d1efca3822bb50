"""Reads a gzip, bzip2 or xz file, which holds a tar archive or one other file."""

import bz2
import gzip
import io
import lzma
import re

from ..attachments import is_refused, read_only_member
from ..common.safe_zip import count_unpacked
from ..detect import archive_kind
from ..formats import extension_of
from ..model import Document, Limits, Unreadable
from . import tar

_CHUNK_BYTES = 1 << 20
_SUFFIX = re.compile(r"(?: ?\(\d+\))?\.(?:gz|bz2|xz)$", re.IGNORECASE)
_TARS = dict.fromkeys(("tar", "tgz", "tbz", "tbz2", "txz"), "tar")
_HAS_EXTRA, _HAS_NAME = 0x4, 0x8


def read(data: bytes, limits: Limits) -> Document:
    kind, name = archive_kind(data), _SUFFIX.sub("", limits.file_name)
    # A browser may unpack a download and leave its name as it was.
    content, why_cut = _unpack(data, kind, limits) if kind in ("gz", "bz2", "xz") else (data, "")
    # The oldest kind of tar has no signature.
    if (archive_kind(content) or _TARS.get(extension_of(name))) == "tar":
        return tar.read(content, limits, why_cut)
    if why_cut:
        raise Unreadable("too_large" if why_cut == "too large" else "damaged")
    original = _original_name(data) if kind == "gz" else ""
    if original and (not extension_of(name) or is_refused(original, limits)):
        name = original
    return read_only_member(name, content, limits)


def _unpack(data: bytes, kind: str, limits: Limits) -> tuple[bytes, str]:
    """The content, and why it ends early if it does. These formats declare no size to go by."""
    stream: io.BufferedIOBase
    if kind == "gz":
        stream = gzip.GzipFile(fileobj=io.BytesIO(data))
    else:
        stream = (bz2.BZ2File if kind == "bz2" else lzma.LZMAFile)(io.BytesIO(data))
    content = io.BytesIO()
    try:
        while chunk := stream.read1(_CHUNK_BYTES):
            count_unpacked(len(chunk), len(data), limits.used)
            if limits.used.zipped_bytes > limits.unpacked_bytes:
                return content.getvalue(), "too large"
            content.write(chunk)
    except EOFError:
        return content.getvalue(), "damaged"
    except gzip.BadGzipFile as error:
        # Other bytes after a whole stream do no harm, but a wrong checksum means wrong text.
        if not str(error).startswith("Not a gzipped file"):
            raise
    return content.getvalue(), ""


def _original_name(data: bytes) -> str:
    """The name that gzip keeps in its header, if any."""
    if data[3] & (_HAS_EXTRA | _HAS_NAME) != _HAS_NAME:
        return ""
    return " ".join(data[10:266].partition(b"\0")[0].decode("utf-8", "replace").split())
