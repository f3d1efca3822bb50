"""Stores the dreams' state: which turns are consolidated, and how the last dream went."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..errors import StoreError
from ..profile import Profile, folder_for
from ..results import Memory
from ..store.atomic_files import make_private, replace_file
from ..support import fs
from ..support.paths import display_path
from ..support.wording import local_time
from .archivist.drafts import Drafts
from .turns.journal import Journal, turns_in
from .turns.turn import Turn, day_of_id

_FORMAT_VERSION = 1
_QUESTION_CHARS = 300


@dataclass(slots=True)
class State:
    """What dreams have done so far. The field names are the keys of state.json."""

    folded: set[str] = field(default_factory=set)  # the ids of the consolidated turns
    failures: dict[str, int] = field(default_factory=dict)  # rejected passes, by turn
    checked: dict[str, str] = field(default_factory=dict)  # each page's digest when last checked
    written: set[str] = field(default_factory=set)  # the digests of the lines that dreams wrote
    last_pass: str = ""  # the id of the last pass that was committed
    dreamt_at: float = 0
    tried_at: float = 0
    # By person: when and why their last pass failed.
    problems: dict[str, tuple[float, str]] = field(default_factory=dict)

    def drop(self, is_gone: Callable[[str], bool]) -> None:
        """Removes what is known about the turns whose ids `is_gone` accepts."""
        self.folded = {turn for turn in self.folded if not is_gone(turn)}
        self.failures = {turn: n for turn, n in self.failures.items() if not is_gone(turn)}
        self.problems = {}  # their messages may quote those turns

    def drop_removed_pages(self) -> None:
        """Removes the names of pages that are gone, which may tell as much as a claim."""
        self.checked = {path: each for path, each in self.checked.items() if fs.exists(path)}


class TurnSummary(NamedTuple):
    """A turn without its text, which is cheap to keep in memory."""

    id: str
    session: str
    person: str
    can_consolidate: bool
    time: str = ""
    sender: str = ""
    ends_in_question: bool = False  # the reply asks something near its end
    is_imported: bool = False
    project: str = ""
    is_foreign: bool = False  # known only from a line that no dream of this profile wrote

    @property
    def day(self) -> str:
        return day_of_id(self.id)


def dreams_folder(profile: Profile) -> Path:
    return profile.data / "recall-dreams"


def log_path(profile: Profile) -> Path:
    return dreams_folder(profile) / "log.txt"


def load_state(profile: Profile) -> State:
    path = dreams_folder(profile) / "state.json"
    try:
        saved = json.loads(path.read_bytes())
        if saved.pop("format") > _FORMAT_VERSION:
            raise StoreError(f"{path} was written by a newer recall. Update recall.")
        return State(**saved | {name: set(saved[name]) for name in ("folded", "written")})
    except FileNotFoundError:
        return State()
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise StoreError(
            f"{path} cannot be read ({error}). Delete it, and every turn is folded in again."
        ) from error


def save_state(profile: Profile, state: State) -> None:
    """The caller must hold the lock for writing pages."""
    make_private(dreams_folder(profile))
    saved = json.dumps(asdict(state) | {"format": _FORMAT_VERSION}, default=sorted)
    replace_file(dreams_folder(profile) / "state.json", saved.encode())


def entries(profile: Profile) -> Iterator[TurnSummary]:
    """Every recorded turn, in order. In a chat, only the speaker's own."""
    for path in Journal(profile).days().values():
        with suppress(FileNotFoundError):  # the day has just been closed or removed
            status = path.stat()
            found = _entries_in(path, status.st_size, status.st_mtime_ns)
            yield from (e for e in found if not profile.speaker or e.person == profile.person)


def pending(profile: Profile, state: State, *, imported: bool = False) -> list[TurnSummary]:
    """The live turns that wait to be consolidated, or else the imported ones."""
    turns = (turn for turn in entries(profile) if turn.is_imported == imported)
    return [turn for turn in turns if turn.can_consolidate and turn.id not in state.folded]


def status(profile: Profile) -> Memory:
    """Memory's part of the statistics."""
    state = load_state(profile)
    result = Memory(
        path=display_path(folder_for(profile.conversations, profile.person)),
        sessions=len({turn.session for turn in entries(profile)}),
        sessions_pending=len({turn.session for turn in pending(profile, state)}),
        last_dream=local_time(state.dreamt_at) if state.dreamt_at else None,
        log=display_path(str(log_path(profile))),
    )
    if profile.may_know_hidden_files and (problem := Journal(profile).place.problem()):
        result["problem"] = problem
    for person, (_, reason) in state.problems.items():
        if not profile.speaker or person == profile.person:
            result.setdefault("problem", f"The last try failed. {reason}")
    if profile.may_see_drafts and (drafts := Drafts(profile).numbers()):
        result["drafts"] = len(drafts)
    if profile.person and profile.speaker:
        result["sender"] = profile.speaker.sender
    return result


@lru_cache(maxsize=4000)
def _entries_in(journal: Path, *version: int) -> list[TurnSummary]:
    """`version` is the file's size and modification time. It serves only as a key for the cache."""
    return list(map(_summary, turns_in(journal)))


def _summary(turn: Turn) -> TurnSummary:
    asks = any(mark in turn.reply[-_QUESTION_CHARS:] for mark in "?？؟")
    return TurnSummary(
        turn.id,
        turn.session,
        turn.person,
        turn.can_consolidate,
        turn.time,
        turn.sender,
        asks,
        turn.is_imported,
        turn.project,
    )
