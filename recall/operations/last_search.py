"""Keeps where the results of the command line's last search are, for `recall open 2`.

A place's name may quote a heading or an attachment's name, so only the offset is kept.
"""

import json
from contextlib import suppress
from pathlib import Path

from ..errors import StoreError
from ..store.atomic_files import locked, replace_file

_NAME = "recall-last-search.json"

Place = tuple[str, int]  # a path and an offset


def save(data: Path, places: list[Place]) -> None:
    clear(data)
    if places:
        with suppress(StoreError), locked(data, "recall-last-search", 1, ""):  # the search stands
            replace_file(data / _NAME, json.dumps(places).encode())


def load(data: Path) -> list[Place]:
    try:
        return [(str(path), int(at)) for path, at in json.loads((data / _NAME).read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def clear(data: Path) -> None:
    with suppress(OSError):
        (data / _NAME).unlink()
