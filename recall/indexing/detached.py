"""The process that finishes slow files after the command that started them has exited."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..profile import Profile
from ..settings import Settings
from ..store.index import open_for_write
from ..support.deadline import Deadline
from .ingest import Ingester
from .report import Report


def finish_files(home: str, hermes_root: str, settings: dict[str, Any], labels: list[str]) -> None:
    """Each file has its usual limits. If another such process is running, this one ends at once."""
    root = Path(hermes_root) if hermes_root else None
    profile = Profile(Path(home), Settings(**settings), hermes_root=root, is_background=True)
    lock = FileLock(profile.data / "recall-late.lock", timeout=0, mode=0o600)
    with suppress(Timeout), lock, open_for_write(profile.data, create=False) as index:
        files = [file for file in index.catalog.pending_files() if file.label in labels]
        Ingester(profile, index, Report(), Deadline(math.inf)).ingest(files)
