"""Opens, creates and deletes the SQLite database, and turns its errors into clear messages."""

import errno
import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ..errors import Busy, DamagedIndex, StoreError
from ..text.people import compared_form
from .atomic_files import cannot_write, make_private
from .migrations import format_of, migrate
from .schema import FORMAT_VERSION, TABLES
from .writer import (
    USUAL_WAIT_SECONDS,
    RetryPolicy,
    Writer,
    busy,
    default_retry_policy,
    is_busy,
    write_lock,
)

# A distinctive name, because another plugin called recall uses the same data folder.
_NAME = "recall-index.sqlite3"

# The SQL condition for a path at or below a folder. `under` gives its parameters.
UNDER = "(path = ? OR (path > ? AND path < ?))"
_SHARING_VIOLATION = 32  # a Windows error code
_CANNOT_WRITE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT)


def database_path(folder: Path) -> Path:
    return folder / _NAME


@contextmanager
def connect(folder: Path, retry: RetryPolicy, *, create: bool) -> Iterator[Writer]:
    """A connection for one thread. Without `create`, a missing index reads as an empty one."""
    path = database_path(folder)
    try:
        if create:
            make_private(folder)
            if not path.exists():
                _make_file(path)
        db, is_on_disk = _open(path, create)
        with closing(db):
            # Creating or migrating waits the usual time for the lock, whatever the caller's budget.
            _prepare(Writer(db, folder if is_on_disk else None, default_retry_policy), path)
            yield Writer(db, folder if is_on_disk else None, retry)
    except (sqlite3.Error, zlib.error) as error:
        raise _store_error(error, path) from error
    except OSError as error:
        if error.errno in _CANNOT_WRITE:
            raise cannot_write(folder, error) from error
        raise


def checked_format(folder: Path) -> int:
    """The index's format, or 0 if there is none. It reads all of it, and migrates nothing."""
    path = database_path(folder)
    try:
        with closing(_open(path, create=False)[0]) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise DamagedIndex("The index is damaged.")
            return format_of(db)
    except sqlite3.Error as error:
        raise _store_error(error, path) from error


def discard(folder: Path, retry: RetryPolicy = default_retry_policy) -> None:
    """Delete the database, once the caller has closed it. The folder choices are elsewhere."""
    path, started = database_path(folder), time.monotonic()
    while True:
        try:
            with write_lock(folder, retry):
                for suffix in ("-wal", "-shm", ""):
                    Path(f"{path}{suffix}").unlink(missing_ok=True)
        except OSError as error:
            # Windows deletes no open file, and a search may be under way.
            if getattr(error, "winerror", None) != _SHARING_VIOLATION:
                raise cannot_write(folder, error) from error
            if not retry(time.monotonic() - started):
                raise Busy(f"Another program has {path} open. Close it and try again.") from error
            time.sleep(0.01)
        else:
            return


def under(folder: str) -> tuple[bytes, bytes, bytes]:
    """The parameters for `UNDER`. It is a range and not a pattern, so nothing needs escaping."""
    stem = os.fsencode(folder.rstrip(os.sep))
    return os.fsencode(folder), stem + os.sep.encode(), stem + bytes([ord(os.sep) + 1])


def _make_file(path: Path) -> None:
    """Create it as a private file, since SQLite gives its log files the same permissions."""
    # Closing a file that another thread has opened meanwhile would drop SQLite's locks on it.
    with write_lock(path.parent, default_retry_policy):
        if not path.exists():
            path.touch(mode=0o600)


def _open(path: Path, create: bool) -> tuple[sqlite3.Connection, bool]:
    """The connection, and whether it is to the file rather than to an empty database in memory."""
    if path.exists():
        with ExitStack() as cleanup:
            db = sqlite3.connect(path, timeout=USUAL_WAIT_SECONDS, isolation_level=None)
            cleanup.callback(db.close)
            if create or format_of(db):
                cleanup.pop_all()
                return db, True
    return sqlite3.connect(":memory:", isolation_level=None), False


def _prepare(writer: Writer, path: Path) -> None:
    db = writer.db
    db.execute("PRAGMA synchronous = NORMAL")
    db.create_function("compared_form", 1, compared_form, deterministic=True)
    if not format_of(db):
        _create(writer, path)
    migrate(writer)
    if format_of(db) > FORMAT_VERSION:
        raise StoreError(
            f"{path} was written by a newer recall. Update recall, or delete that file and "
            "index again; your folder choices are kept."
        )
    db.execute("PRAGMA cache_size = -16000")  # 16 MB, only if the page size is set by now


def _create(writer: Writer, path: Path) -> None:
    db = writer.db
    db.execute("PRAGMA page_size = 16384")  # smaller pages are left a fifth empty by our blocks
    writer.run("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
    if db.execute("PRAGMA journal_mode").fetchone()[0] not in ("wal", "memory"):
        raise _no_shared_memory(path)
    with writer.transaction():
        if not format_of(db):
            for table in TABLES:
                db.execute(table)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _store_error(error: Exception, path: Path) -> StoreError:
    code = getattr(error, "sqlite_errorname", "") or ""
    if isinstance(error, zlib.error) or code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return DamagedIndex(
            f"The index at {path} is damaged. Run `recall index --rebuild` (or recall_index with "
            "rebuild) to make a new one; your folder choices are kept."
        )
    if code == "SQLITE_FULL" or (code.startswith("SQLITE_IOERR") and _is_full(path.parent)):
        return StoreError(
            f"The disk that holds {path} is full. Free some space and index again; what is done "
            "and your folder choices are kept."
        )
    if code.startswith(("SQLITE_IOERR_SHM", "SQLITE_IOERR_LOCK", "SQLITE_PROTOCOL")):
        return _no_shared_memory(path)
    if code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return cannot_write(path.parent, OSError(errno.EROFS, "it or the index in it is read-only"))
    if is_busy(error):
        return busy()
    if "fts5" in str(error) and "no such module" in str(error):
        return StoreError("This Python's SQLite lacks FTS5. Use a Python from python.org or uv.")
    return StoreError(
        f"The index at {path} cannot be used: {error}. "
        "Check the folder's permissions and the free space, then try again."
    )


def _is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < 2**20
    return False


def _no_shared_memory(path: Path) -> StoreError:
    return StoreError(
        f"The filesystem of {path.parent} cannot hold SQLite's write-ahead log, as network drives "
        "often cannot. Move that folder to a local disk, and leave a link in its place."
    )
