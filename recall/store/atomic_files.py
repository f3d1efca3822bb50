"""Writes recall's own files: privately, atomically, and with one writer at a time."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from ..errors import Busy, StoreError
from ..support import fs

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_RETRIES = 50 if os.name == "nt" else 0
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
    rename_file(temporary, path)


def replace_json(path: Path, record: "DataclassInstance") -> None:
    """As `replace_file`, with the dataclass's field names as the keys. A set becomes a list."""
    replace_file(path, json.dumps(asdict(record), default=sorted).encode())


def rename_file(path: Path, target: Path) -> None:
    _despite_readers(lambda: path.replace(target))


def delete_file(path: Path) -> None:
    """It is no error if the file has gone."""
    _despite_readers(lambda: path.unlink(missing_ok=True))


def _despite_readers(change: Callable[[], object]) -> None:
    """Windows refuses to rename, replace or delete a file while someone is reading it."""
    for _ in range(_RETRIES):
        try:
            change()
        except PermissionError:
            time.sleep(0.02)
        else:
            return
    change()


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
