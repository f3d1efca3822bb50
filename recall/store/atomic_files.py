"""Writes recall's own files: privately, atomically, and with one writer at a time."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import Busy, StoreError
from ..support import fs

_APPEND_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


def make_private(folder: Path) -> None:
    """Create the data folder, readable by its owner only."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (mode := folder.stat().st_mode) & 0o077:
            folder.chmod(mode & 0o700)
    except OSError as error:
        raise cannot_write(folder, error) from error


def replace_file(path: Path, data: bytes) -> None:
    """Write one of our own files whole or not at all, under the caller's lock."""
    temporary = path.with_name(f".~lock.{path.name}")  # a name that the walk ignores
    temporary.touch(mode=0o600)
    with temporary.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    for tries_left in reversed(range(50 if os.name == "nt" else 1)):
        try:
            temporary.replace(path)
        except PermissionError:  # Windows refuses while someone is reading it
            if not tries_left:
                raise
            time.sleep(0.02)
        else:
            return


def append_lines(path: Path, data: bytes) -> None:
    """Appends on a new line, even if a kill cut the file's last line short."""
    with open(fs.open(path, _APPEND_FLAGS, 0o600), "a+b") as file:
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            data = data if file.read(1) == b"\n" else b"\n" + data
        file.write(data)


@contextmanager
def locked(folder: Path, name: str, seconds: float, if_busy: str) -> Iterator[None]:
    """Hold a lock across threads and processes. An `OSError` inside becomes a `StoreError`."""
    make_private(folder)
    try:
        with FileLock(folder / f"{name}.lock", timeout=seconds, mode=0o600):
            yield
    except Timeout:
        raise Busy(if_busy) from None
    except OSError as error:
        at_fault = Path(error.filename).parent if error.filename else folder
        raise cannot_write(at_fault, error) from error


def cannot_write(folder: Path, error: OSError) -> StoreError:
    return StoreError(
        f"recall cannot write to {folder}: {error.strerror}. "
        "Check its permissions and the free space, then try again."
    )
