"""Gather the household's documents and write them, with their copies and file times."""

import os
import random
from datetime import date, datetime, time, timedelta
from pathlib import Path

from .copies import paths_of
from .document import Document
from .series import all_series
from .topics import ONE_OFFS
from .writers import file_bytes

_BULK_COPIED_SHARE = 0.35
_BULK_COPY_AGE = timedelta(days=47)


def documents(today: date) -> list[Document]:
    """Every distinct document, without its copies."""
    issues = [issue.document for series in all_series(today).values() for issue in series]
    return issues + [one_off.dated(today) for one_off in ONE_OFFS]


def write_household(folder: Path, today: date) -> None:
    """Write the household's files under `folder`, as they would stand on `today`."""
    for document in documents(today):
        content = file_bytes(document)
        for path in paths_of(document.path):
            file = folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            modified = _modified(path, document.day, today).timestamp()
            os.utime(file, (modified, modified))


def _modified(path: str, day: date, today: date) -> datetime:
    """Soon after the document's date, or the day on which much was moved to a new laptop."""
    rng = random.Random(f"modified {path}")
    bulk_copy = today - _BULK_COPY_AGE
    bulk_copied = path.startswith("Old laptop/") or rng.random() < _BULK_COPIED_SHARE
    if bulk_copied and day < bulk_copy:
        return datetime.combine(bulk_copy, time(20, 14, rng.randrange(60)))
    saved = day + timedelta(days=rng.randrange(4))
    moment = datetime.combine(saved, time(rng.randrange(8, 22), rng.randrange(60)))
    return min(moment, datetime.combine(today, time.min))
