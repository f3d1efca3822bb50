"""How is the database opened, and what do its failures mean to a person?"""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import DamagedIndex, StoreError
from .schema import FORMAT_VERSION, TABLES
from .spares import borrowed, close_spares

# A name of our own: the catalog's plugin of the same name uses this folder too.
_NAME = "recall-index.sqlite3"


class Busy(StoreError):
    """Another process holds the database's write lock."""


def database_path(folder: Path) -> Path:
    return folder / _NAME


def make_private(folder: Path) -> None:
    """Create the data folder, readable by its owner only."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise cannot_write(folder, error) from error


def cannot_write(folder: Path, error: OSError) -> StoreError:
    return StoreError(
        f"recall cannot write to {folder}: {error.strerror}. "
        "Check its permissions and the free space, then try again."
    )


@contextmanager
def connect(
    folder: Path, *, create: bool, wait_s: float = 10, is_reader: bool = False
) -> Iterator[sqlite3.Connection]:
    """A connection for one thread. Without `create`, a missing index reads as an empty one."""
    path = database_path(folder)
    try:
        if create:
            make_private(folder)
            # SQLite gives its log files the database's own permissions.
            if not path.exists():
                path.touch(mode=0o600)
        if is_reader:
            with borrowed(path, lambda: _open(path, create, wait_s)) as db:
                yield db
        else:
            with closing(_open(path, create, wait_s)) as db:
                yield db
    except (sqlite3.Error, zlib.error) as error:
        raise _explained(error, path) from error
    except PermissionError as error:
        raise cannot_write(folder, error) from error


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def discard(folder: Path) -> None:
    """Delete the database. The folder choices are elsewhere, and survive."""
    close_spares()
    for suffix in ("-wal", "-shm", ""):
        Path(f"{database_path(folder)}{suffix}").unlink(missing_ok=True)


def under(folder: str) -> tuple[bytes, bytes, bytes]:
    """The values for `path = ? OR (path > ? AND path < ?)`: no pattern, so nothing to escape."""
    stem = os.fsencode(folder.rstrip(os.sep))
    return os.fsencode(folder), stem + os.sep.encode(), stem + bytes([ord(os.sep) + 1])


def _open(path: Path, create: bool, wait_s: float) -> sqlite3.Connection:
    db = sqlite3.connect(
        path if path.exists() else ":memory:",
        timeout=wait_s,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{path} was written by a newer recall. Update recall, or delete that file and "
                "index again; your folder choices are kept."
            )
        if version == 0 and not create:
            db.close()
            db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -16000")
        if version == 0:
            _create(db)
    except BaseException:
        db.close()
        raise
    return db


def _create(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA auto_vacuum = INCREMENTAL")
    db.execute("PRAGMA journal_mode = WAL")
    with transaction(db):
        if db.execute("PRAGMA user_version").fetchone()[0] == 0:
            for table in TABLES:
                db.execute(table)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _explained(error: Exception, path: Path) -> StoreError:
    code = getattr(error, "sqlite_errorname", "") or ""
    if isinstance(error, zlib.error) or code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DamagedIndex(
            f"The index at {path} is damaged. Run `recall index --rebuild` (or recall_index with "
            "rebuild) to make a new one; your folder choices are kept."
        )
    if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return Busy("Another program is writing to the index. Try again in a moment.")
    if "fts5" in str(error) and "no such module" in str(error):
        return StoreError("This Python's SQLite lacks FTS5. Use a Python from python.org or uv.")
    return StoreError(
        f"The index at {path} cannot be used: {error}. "
        "Check the folder's permissions and the free space, then try again."
    )
