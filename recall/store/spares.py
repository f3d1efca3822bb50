"""Which open connection can this search use? Opening one costs a third of a whole search.

One is kept for a few seconds after its use. It holds no lock and no snapshot meanwhile.
"""

import atexit
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

_IDLE_SECONDS = 5.0


class _Spare(NamedTuple):
    db: sqlite3.Connection
    signature: object  # of the file that it opened
    since: float


_lock = threading.Lock()
_spare: _Spare | None = None
_is_watched = False


@contextmanager
def borrowed(path: Path, opened: Callable[[], sqlite3.Connection]) -> Iterator[sqlite3.Connection]:
    signature, spare = _signature(path), _swap(None)
    if spare and spare.signature != signature:
        spare.db.close()
    db = spare.db if spare and spare.signature == signature else opened()
    try:
        yield db
        db.rollback()
    except BaseException:
        db.close()
        raise
    # An index that is not there yet is read as an empty one in memory.
    is_on_disk = signature and db.execute("PRAGMA database_list").fetchone()[2]
    if unwanted := _swap(_Spare(db, signature, time.monotonic())) if is_on_disk else None:
        unwanted.db.close()
    if not is_on_disk:
        db.close()


@atexit.register
def close_spares() -> None:
    if spare := _swap(None):
        spare.db.close()


def _signature(path: Path) -> object:
    """It differs for a file that was replaced or overwritten, and in a forked process."""
    try:
        status = path.stat()
    except OSError:
        return None
    return path, status.st_ino, status.st_size, status.st_mtime_ns, os.getpid()


def _swap(spare: _Spare | None) -> _Spare | None:
    global _spare, _is_watched
    with _lock:
        before, _spare = _spare, spare
        if spare and not _is_watched:
            _is_watched = True
            threading.Thread(target=_close_when_idle, name="recall-idle", daemon=True).start()
    return before


def _close_when_idle() -> None:
    global _spare, _is_watched
    while True:
        time.sleep(_IDLE_SECONDS / 2)
        with _lock:
            if _spare is None or time.monotonic() - _spare.since > _IDLE_SECONDS:
                idle, _spare, _is_watched = _spare, None, False
                break
    if idle:
        idle.db.close()
