"""Stores which turns the archivist has read, and which edits it has proposed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import StoreError
from ...notes.page_store import page_lock
from ...profile import Profile
from ...store.atomic_files import replace_json


@dataclass(slots=True)
class Progress:
    """The field names are the keys of the file. It holds no words of a conversation."""

    first_day: str = ""  # earlier days are passed over
    archived: list[str] = field(default_factory=list)  # the ids of turns
    last_number: int = 0  # of a draft; none is used twice
    # By an edit's hash, the turns that it cited. One that is here is not proposed again.
    proposed: dict[str, list[str]] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)  # by the number of a draft
    # The latest run: its session, its day, the turns that it was given, and its drafts.
    session: str = ""
    day: str = ""
    given: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    is_done: bool = False


def progress_path(profile: Profile) -> Path:
    return profile.data / "recall-archivist.json"


def load(profile: Profile) -> Progress:
    try:
        return Progress(**json.loads(progress_path(profile).read_bytes()))
    except FileNotFoundError:
        return Progress()
    except (OSError, ValueError, TypeError) as error:
        raise StoreError(
            f"{progress_path(profile)} cannot be read ({error}). Delete it, and the archivist "
            "reads the last days again."
        ) from error


def save(profile: Profile, progress: Progress) -> None:
    """The caller must hold the lock for writing pages."""
    replace_json(progress_path(profile), progress)


@contextmanager
def editing(profile: Profile) -> Iterator[Progress]:
    """Holds the lock for writing pages, which forgetting takes too, and saves at the end."""
    with page_lock(profile):
        yield (progress := load(profile))
        save(profile, progress)
