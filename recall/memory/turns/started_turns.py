"""Saves each message as its turn starts, and records it if the turn never finishes.

Hermes has no hook for a failed model call, and a killed process calls none.
"""

import json
import os
import socket
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from ...profile import QUEUE, Profile, Speaker
from ...store.atomic_files import delete_file, locked, make_private, replace_json
from ..claims import digest
from ..forgetting.forgotten import add_unless_forgotten
from ..forgetting.withdrawn import record_deletions
from . import recording
from .keep_out import kept_out_by
from .last_turn import close_gap, mark_gap, was_announced
from .recording import Exchange, turn_from
from .turn import Turn, day_of, new_id

# After this long, a turn is taken to have failed even though its process still runs.
_MAX_TURN_SECONDS = 6 * 3600
_SPEAKER_FIELDS = "kind", "is_shared", "sender", "session", "role"

Keep = Callable[[Profile, Turn], None]  # records a turn, for the profile of its speaker


@dataclass(frozen=True, slots=True)
class _Started:
    """The field names are the keys in its file."""

    speaker: dict[str, Any]
    turn: dict[str, Any] | None  # None if it is off the record
    keeps_next_out: bool
    at: float
    pid: int = field(default_factory=os.getpid)
    machine: str = field(default_factory=socket.gethostname)

    def is_abandoned(self) -> bool:
        import psutil

        has_died = self.machine == socket.gethostname() and not psutil.pid_exists(self.pid)
        return has_died or recording.now().timestamp() - self.at > _MAX_TURN_SECONDS


class StartedTurns:
    """The turns under way in all processes of one home. A `key` is the host's id of a turn."""

    def __init__(self, profile: Profile) -> None:
        above = profile.data / QUEUE if profile.settings.server_url else profile.data
        self._profile, self._folder = profile, above / "recall-started"

    def begin(self, key: str, exchange: Exchange) -> None:
        """Saves what would be recorded of the message, by the rules for a finished turn."""
        profile, moment = self._profile, recording.now()
        if not (turn := turn_from(profile, replace(exchange, was_interrupted=True), moment)):
            return
        scope = kept_out_by(exchange.message) if turn.kind == "person" else None
        # An interrupted message that was announced as off the record may be sent again.
        is_announced = turn.kind == "person" and was_announced(profile)
        is_kept_out = bool(scope) or is_announced
        if profile.settings.skips(exchange.message) and not is_kept_out:
            return
        day = day_of(moment, profile.settings.day_end_hour)
        saved = None if is_kept_out else asdict(replace(turn, id=new_id(day)))
        speaker = {name: getattr(profile.speaker, name) for name in _SPEAKER_FIELDS}
        started = _Started(speaker, saved, scope == "next" or is_announced, moment.timestamp())
        for folder in (profile.data, self._folder.parent):
            make_private(folder)
        with self._lock():
            replace_json(self._path(key), started)

    def finish(self, key: str) -> None:
        delete_file(self._path(key))

    def keep_out(self, key: str) -> None:
        self._drop_text(lambda path, turn: path == self._path(key))

    def drop(self, is_forgotten: Callable[[Turn], bool]) -> None:
        self._drop_text(lambda path, turn: is_forgotten(turn))

    def record(self, key: str, keep: Keep) -> None:
        """Records this turn as interrupted, unless it has finished."""
        self._record(lambda path, started: path == self._path(key), keep)

    def record_abandoned(self, keep: Keep, sessions: Collection[str] = ()) -> None:
        """Records those that no process will finish, and any in these sessions."""
        self._record(lambda _, s: s.speaker["session"] in sessions or s.is_abandoned(), keep)

    def _record(self, matches: Callable[[Path, _Started], bool], keep: Keep) -> None:
        for path, started in self._matching(matches):
            profile = replace(self._profile, speaker=Speaker(**started.speaker))
            if started.turn:
                keep(profile, Turn(**started.turn))
            else:
                session, is_next = started.speaker["session"], started.keeps_next_out
                mark_gap(profile, profile.person, session, keeps_next_out=is_next)
            delete_file(path)

    def _drop_text(self, matches: Callable[[Path, Turn], bool]) -> None:
        found = self._matching(lambda path, s: bool(s.turn and matches(path, Turn(**s.turn))))
        for path, started in found:
            replace_json(path, replace(started, turn=None))

    def _matching(
        self, matches: Callable[[Path, _Started], bool]
    ) -> Iterator[tuple[Path, _Started]]:
        """Oldest first, under the lock. That is not taken if there are none, as is usual."""
        if any(matches(*each) for each in self._saved()):
            with self._lock():
                for half_written in self._folder.glob(".~lock.*"):
                    delete_file(half_written)
                found = [each for each in self._saved() if matches(*each)]
                yield from sorted(found, key=lambda each: each[1].at)

    def _saved(self) -> Iterator[tuple[Path, _Started]]:
        for path in self._folder.glob("[!.]*.json"):
            with suppress(FileNotFoundError, ValueError, TypeError):
                yield path, _Started(**json.loads(path.read_bytes()))

    def _path(self, key: str) -> Path:
        return self._folder / f"{digest(key)}.json"

    def _lock(self) -> AbstractContextManager[None]:
        return locked(self._folder, "saving", 10, "Another turn is being saved.")


def keep_in_journal(profile: Profile, turn: Turn) -> None:
    record_deletions(profile, turn.person)
    is_added = add_unless_forgotten(profile, [turn], recording.today(profile))
    if profile.speaker and turn.kind == "person":
        (close_gap if is_added else mark_gap)(profile, turn.person, profile.speaker.session)
