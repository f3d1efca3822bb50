"""Keeps the copies that `save` makes, each in a folder of its own, and deletes the old ones."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..support import fs
from .atomic_files import cannot_write, make_private

KEPT_SECONDS = 24 * 3600
KEPT_BYTES = 500_000_000
_FOLDER = "recall-saved"


@contextmanager
def new_folder(data: Path) -> Iterator[str]:
    """An empty private folder for one copy. It is deleted if the block fails."""
    make_private(data)
    make_private(data / _FOLDER)
    try:
        folder = tempfile.mkdtemp(prefix="", dir=data / _FOLDER)
    except OSError as error:
        raise cannot_write(data / _FOLDER, error) from error
    try:
        yield folder
    except BaseException:
        _delete(folder)
        raise


def clean(data: Path) -> None:
    """Delete the copies that are too old, and the oldest of the rest while they are too large."""
    copies = []
    for folder in _folders(data):
        with suppress(OSError):  # another process may be cleaning too
            size = sum(fs.lstat(folder / name).st_size for name in fs.listdir(folder))
            copies.append((fs.lstat(folder).st_mtime, size, folder))
    newer_bytes = 0
    for saved_at, size, folder in sorted(copies, reverse=True):
        is_over = newer_bytes and newer_bytes + size > KEPT_BYTES  # the newest stays, however large
        if is_over or time.time() - saved_at > KEPT_SECONDS:
            _delete(folder)
        newer_bytes += size


def clear(data: Path) -> None:
    """Delete every copy. They are quick to make again, so none records where it came from."""
    for folder in _folders(data):
        _delete(folder)


def _folders(data: Path) -> list[Path]:
    return list((data / _FOLDER).glob("*"))


def _delete(folder: str | os.PathLike[str]) -> None:
    # Windows keeps a file that is open. A later cleaning deletes it.
    shutil.rmtree(fs.extended(folder, room=255), ignore_errors=True)
