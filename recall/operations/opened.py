"""Records on which days a person opened a page of memory or a turn, which strengthens it."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..errors import RecallError
from ..profile import Profile, person_in
from ..results import OpenResult
from ..store.atomic_files import delete_file, locked, replace_file
from ..store.choices import load_choices
from ..support import fs
from ..support.paths import locate

# What a day's opening adds to a score at first, and the most that all add, as shares of it.
_GAIN, _MOST_GAIN = 0.04, 0.1
_HALF_LIFE_DAYS, _KEPT_DAYS, _MAX_OPENINGS = 30, 120, 1000
_LOCK_SECONDS = 0.5
_TURN_HEADING = re.compile(r"\d\d:\d\d · [0-9a-f]{6}")


class _Opening(NamedTuple):
    day: int  # as an ordinal
    path: str
    heading: str  # of a turn; empty for a page

    @property
    def key(self) -> str:
        """A turn's id, or a page's path."""
        return f"{Path(self.path).stem}-{self.heading[-6:]}" if self.heading else self.path


def today() -> int:
    return datetime.date.today().toordinal()


def record_opening(profile: Profile, result: OpenResult) -> None:
    """Counts it if a person read a memory of their own. It never raises an error."""
    path, heading = locate(result["path"]), _TURN_HEADING.search(result["where"])
    is_turn = bool(heading) and profile.is_conversation(path)
    if not (is_turn or (profile.is_page(path) and profile.is_in_memory(path))):
        return
    owner = person_in(profile.conversations if is_turn else profile.memory, path)
    # A caller that asks for one character only wants to know where the place is.
    if result["returned"] <= 1 or not _is_asked_by(profile, owner):
        return
    opening = _Opening(today(), path, heading[0] if heading and is_turn else "")
    with suppress(RecallError, OSError):
        if opening not in _load(profile):
            with _lock(profile):
                _save(profile, {*_load(profile), opening})


def gains(profile: Profile) -> dict[str, float]:
    """The share that opening adds to a score, by a turn's id or a page's path."""
    sums: defaultdict[str, float] = defaultdict(float)
    for each in _load(profile):
        sums[each.key] += _GAIN * 0.5 ** (max(today() - each.day, 0) / _HALF_LIFE_DAYS)
    return {key: min(gain, _MOST_GAIN) for key, gain in sums.items()}


def drop_forgotten(profile: Profile) -> None:
    """Removes the pages and turns that are gone or forgotten."""
    if _file(profile).is_file():
        try:
            with _lock(profile):
                _save(profile, _load(profile))
        except RecallError:  # on a full disk, deleting still works
            delete_file(_file(profile))


def _is_asked_by(profile: Profile, person: str) -> bool:
    """A server's client that names no speaker may be any program."""
    if not (speaker := profile.speaker):
        return not (person or profile.always_confined)
    is_own = person == (profile.person if profile.settings.memory else "")
    return is_own and speaker.kind == "person" and not speaker.is_shared


def _file(profile: Profile) -> Path:
    return profile.data / "recall-opened.json"


def _lock(profile: Profile) -> AbstractContextManager[None]:
    return locked(profile.data, "recall-opened", _LOCK_SECONDS, "It is being written.")


def _load(profile: Profile) -> list[_Opening]:
    """A record that is missing or damaged counts as empty."""
    try:
        rows = json.loads(_file(profile).read_bytes())
        openings = [_Opening(int(day), str(path), str(heading)) for day, path, heading in rows]
    except (OSError, ValueError, TypeError):
        return []
    return [each for each in openings if today() - each.day <= _KEPT_DAYS]


def _save(profile: Profile, openings: Iterable[_Opening]) -> None:
    choices = load_choices(profile.data)

    @cache
    def headings_in(path: str) -> set[str]:
        lines = Path(fs.extended(path)).read_text("utf-8", "replace").splitlines()
        return {line.removeprefix("## ") for line in lines if line.startswith("## ")}

    def remains(each: _Opening) -> bool:
        is_there = fs.isfile(each.path) and not choices.is_forgotten(each.path)
        return is_there and (not each.heading or each.heading in headings_in(each.path))

    kept = list(filter(remains, sorted(openings)[-_MAX_OPENINGS:]))
    replace_file(_file(profile), json.dumps(kept).encode())
