"""Tells whether a file of the same size and time is still the one that was indexed.

A file's stamp is its inode and its ctime, which programs cannot set. A new stamp proves nothing,
since a chmod, a restore or a remount gives one too. So the hash of the bytes decides.
"""

import hashlib
import os
import stat
from contextlib import suppress
from io import BufferedReader

from ...extractors.formats import MAIL, format_of
from ...extractors.mail.identity import content_key
from ...extractors.mail.mbox_store import MboxStore
from ...extractors.mail.stores import HEAD_BYTES, store_kind
from ..store.schema import NEEDS_RETRY, Entry, File
from ..support import file_status, fs, packages
from .mailboxes import listed


def stamp_of(path: str, status: os.stat_result) -> tuple[int, int]:
    """The inode and ctime, cut to fit SQLite's integers. On Windows the ctime is the creation."""
    inode = status.st_ino
    if not inode and not file_status.is_placeholder(status):
        with suppress(OSError):
            inode = packages.stat(path).st_ino  # a listing on Windows does not have it
    return inode % 2**63, status.st_ctime_ns % 2**63


def has_new_ctime(file: File, ctime_ns: int) -> bool:
    return file.ctime_ns not in (0, ctime_ns)


def is_same_content(file: File, entry: Entry, ambiguous: set[tuple[int, int]]) -> bool:
    """Whether a file with a new stamp still has the content that was indexed.

    Some drives give new inodes at each mount, and an old index has no stamps. To avoid hashing
    every file then, a file without a new ctime is hashed only if its size and time are `ambiguous`:
    another file has the same, and might have been moved over it.
    """
    if not (has_new_ctime(file, entry.ctime_ns) or (file.size, file.mtime_ns) in ambiguous):
        return True
    if file.is_mailbox:
        return False  # listing it again tells, and extracts nothing that is the same
    # A file without text has none that could be stale. One that failed is tried again at once.
    return has_indexed_bytes(file) if file.digest else file.pending != NEEDS_RETRY


def has_indexed_bytes(file: File) -> bool:
    """Whether the file's hash is the stored one; False on any error. The policy must admit it."""
    resolved = file.target or file.path
    try:
        if fs.realpath(file.path) != resolved:
            return False
        flags = os.O_RDONLY | file_status.SAFE_OPEN_FLAGS
        with open(fs.open(packages.content_path(resolved), flags), "rb") as opened:
            status = os.fstat(opened.fileno())
            is_fitting = file.message or status.st_size == file.size
            return bool(stat.S_ISREG(status.st_mode) and is_fitting) and _holds(opened, file)
    except OSError:
        return False


def _holds(opened: BufferedReader, file: File) -> bool:
    name = os.path.basename(file.target or file.path)
    if file.message:
        # Any other store needs a parser, which only a worker may run.
        is_mbox = store_kind(opened.read(HEAD_BYTES), name) == "mbox_store"
        return is_mbox and MboxStore(opened).has(listed(file))
    if hashlib.file_digest(opened, "sha256").digest()[:20] == file.digest:
        return True
    opened.seek(0)
    return format_of(name) is MAIL and content_key(opened.read(), name) == file.digest
