"""Holds what a client has for its server's memory, until the server has taken it.

Each request is a file, written whole or not at all, and named so that the names sort in order.
"""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args

from ..errors import StoreError
from ..profile import QUEUE, Profile
from ..store.atomic_files import delete_file, locked, make_private, replace_file, replace_json
from ..support import fs

MAX_TURNS = 5000
KEPT_DAYS = 30  # for what was refused, and for what is known about a chat
_DAY_SECONDS = 24 * 3600
Route = Literal["turn", "forget", "correct"]


@dataclass(frozen=True, slots=True)
class Entry:
    """One request. The field names are the keys in its file."""

    route: Route
    person: str
    request: dict[str, Any]
    refusal: str = ""  # why the server will never take it


@dataclass(frozen=True, slots=True)
class Forgetting:
    """The turns that a person has asked to forget. An empty field matches any."""

    day: str = ""
    sessions: list[str] = field(default_factory=list)
    turn: str = ""  # an id, or its last six digits
    until: str = ""  # when they asked

    def fits(self, turn_id: str, session: str) -> bool:
        is_named = turn_id.startswith(self.day) and turn_id.endswith(self.turn[-6:])
        return is_named and (not self.sessions or session in self.sessions)


class Queue:
    """The requests of one Hermes home. Any number of processes may add to it."""

    def __init__(self, profile: Profile) -> None:
        self.folder = profile.data / QUEUE
        # It has a byte for each turn that found the queue full.
        self._missed = self.folder / "missed"
        self._problem = self.folder / "problem"

    def on_server(self, session: str) -> str:
        """The session's id with a random name for this home, so that no other home has it too."""
        if not (path := self.folder / "machine").exists():
            with self._writing():
                if not path.exists():
                    replace_file(path, secrets.token_hex(3).encode())
        return f"{session}@{path.read_text('utf-8')}"

    def add(self, entry: Entry) -> Path:
        """Puts the request last. Only a turn can find the queue full."""
        with self._writing():
            if entry.route == "turn" and len(self.waiting("turn")) >= MAX_TURNS:
                replace_file(self._missed, b"." * (self.missed() + 1))
                raise StoreError(f"{MAX_TURNS:,} turns wait for the server, so no more are kept.")
            last = max(self._names(*get_args(Route), "refused"), default="0")[:12]
            path = self.folder / f"{int(last) + 1:012}-{secrets.token_hex(8)}.{entry.route}"
            replace_json(path, entry)
        return path

    def waiting(self, *routes: Route) -> list[Path]:
        """The files of these kinds of request, oldest first."""
        return [self.folder / name for name in sorted(self._names(*routes))]

    def first(self, *routes: Route) -> Path | None:
        return self.folder / min(names) if (names := self._names(*routes)) else None

    def refused(self) -> list[Path]:
        return [self.folder / name for name in sorted(self._names("refused"))]

    def turns(self) -> Iterator[tuple[Path, Entry]]:
        """Every turn that is here, refused or not."""
        found = ((path, read_entry(path)) for path in [*self.refused(), *self.waiting("turn")])
        return ((path, entry) for path, entry in found if entry and entry.route == "turn")

    def remove_turns(self, matches: Callable[[Entry], bool]) -> list[Entry]:
        with self._writing():
            found = {path: entry for path, entry in self.turns() if matches(entry)}
            # A kill leaves such a file half written.
            for path in [*found, *self.folder.glob(".~lock.*")]:
                delete_file(path)
        return list(found.values())

    def set_aside(self, path: Path, entry: Entry | None, refusal: str) -> None:
        """Marks a request as refused. Only a turn keeps its text, as it can be forgotten."""
        entry = entry or Entry("correct", "", {})
        kept = replace(
            entry, refusal=refusal, request=entry.request if entry.route == "turn" else {}
        )
        with self._writing():
            if path.exists():  # unless it has just been forgotten
                replace_json(path.with_suffix(".refused"), kept)
                delete_file(path)

    def days_waited(self) -> int:
        """How long the oldest request has waited."""
        with suppress(FileNotFoundError):
            if path := self.first(*get_args(Route)):
                return int((time.time() - path.stat().st_mtime) // _DAY_SECONDS)
        return 0

    def missed(self) -> int:
        """How many turns have found the queue full."""
        return self._missed.stat().st_size if self._missed.exists() else 0

    def problem(self) -> str:
        """Why the server, though it answered, took nothing at the last try."""
        with suppress(FileNotFoundError):
            return self._problem.read_text("utf-8")
        return ""

    def set_problem(self, problem: str) -> None:
        if problem != self.problem():
            with self._writing():
                replace_file(self._problem, problem.encode(errors="replace"))

    def expire(self) -> None:
        oldest = time.time() - KEPT_DAYS * _DAY_SECONDS
        for path in [*self.refused(), self._missed, *self.folder.glob("gap-*")]:
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < oldest:
                    delete_file(path)

    def sending(self, seconds: float) -> AbstractContextManager[None]:
        """The lock that keeps requests in order. Adding to the queue does not wait for it."""
        return locked(self.folder, "sending", seconds, "Another program is sending the queue.")

    def _names(self, *endings: str) -> list[str]:
        names = fs.listdir(self.folder) if self.folder.is_dir() else []
        return [name for name in names if name.endswith(endings) and name[:12].isdecimal()]

    def _writing(self) -> AbstractContextManager[None]:
        make_private(self.folder.parent)
        return locked(self.folder, "writing", 10, "Another program is writing the queue.")


def read_entry(path: Path) -> Entry | None:
    """None if the file has gone, or is damaged."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return Entry(**json.loads(path.read_bytes()))
    return None
