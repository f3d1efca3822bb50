"""Remembers what was forgotten, so that no import and no resent turn brings it back.

Only salted hashes are stored: of each forgotten turn, and of each forgotten day, session or
person, which also covers their turns that have not arrived yet.
"""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from ...errors import StoreError
from ...profile import Profile
from ...store.atomic_files import locked, replace_json
from ...support.hashing import short_hash
from ..turns.journal import Journal
from ..turns.turn import Turn, fingerprint

_FILE_NAME = "recall-forgotten.json"
_EVERYONE = "*"


@dataclass(slots=True)
class Forgotten:
    """What was forgotten. The field names are the keys of recall-forgotten.json."""

    salt: str = field(default_factory=lambda: secrets.token_hex(8))
    until: dict[str, float] = field(default_factory=dict)  # by hash: when it was forgotten

    def has(self, turn: Turn, session_ids: Sequence[str] = ()) -> bool:
        """Whether the turn was forgotten. `session_ids` are the other ids of its chat."""
        if not self.until:
            return False
        if self._hash("id", turn.id) in self.until:
            return True
        # A time is cut to its second. In that second, a live turn may have come afterwards.
        said_at = turn.timestamp + (not turn.is_imported)
        whose = {_EVERYONE, turn.person, turn.sender or turn.person}
        scopes = product(whose, ("", turn.day), {"", turn.session, *session_ids})
        keys = [*self._keys_of(turn), *(self._hash("scope", *scope) for scope in scopes)]
        return any(said_at <= self.until.get(key, 0) for key in keys)

    def add_turns(self, turns: Iterable[Turn], now: float) -> None:
        for turn in turns:
            until = max(now, turn.timestamp)  # a client's clock may be ahead of this one
            self.until |= dict.fromkeys([self._hash("id", turn.id), *self._keys_of(turn)], until)

    def add_scope(self, profile: Profile, day: str, session: str, until: float) -> None:
        """Adds the speaker's turns, or with none everyone's. An empty day or session is any."""
        if not profile.speaker:
            self.add_person(_EVERYONE, day, session, until)
            return
        # The account too, since a change to `owners` moves its turns to another person.
        for whose in {profile.person, profile.speaker.sender or profile.person}:
            self.add_person(whose, day, session, until)

    def add_person(self, person: str, day: str, session: str, until: float) -> None:
        key = self._hash("scope", person, day, session)
        self.until[key] = max(until, self.until.get(key, 0))

    def _keys_of(self, turn: Turn) -> list[str]:
        """The host's copy of a turn has another id and time, and in a branch another session."""
        message = fingerprint(turn.message)
        return [
            self._hash("in", turn.session, turn.sender, message),
            self._hash("said", turn.sender, message, fingerprint(turn.reply)),
        ]

    def _hash(self, *parts: str) -> str:
        return short_hash("\n".join([self.salt, *parts]))


def load_forgotten(profile: Profile) -> Forgotten:
    """The record as it is now, which must not be changed."""
    path = profile.data / _FILE_NAME
    try:
        return _parsed(path.read_bytes())
    except FileNotFoundError:
        return Forgotten()
    except (OSError, ValueError, TypeError) as error:
        raise StoreError(
            f"{path} cannot be read ({error}). Delete it, and an import may bring back what was "
            "forgotten."
        ) from error


@contextmanager
def editing_forgotten(profile: Profile) -> Iterator[Forgotten]:
    """Saves the record at the end of the block. That must come before any turn is deleted."""
    with _lock(profile):
        saved = load_forgotten(profile)
        yield (changed := Forgotten(saved.salt, dict(saved.until)))
        replace_json(profile.data / _FILE_NAME, changed)


def add_unless_forgotten(profile: Profile, turns: Sequence[Turn], today: str = "") -> list[Turn]:
    """As `Journal.add_past`. A request to forget that comes meanwhile waits, and so finds them."""
    with _lock(profile):
        forgotten = load_forgotten(profile)
        return Journal(profile).add_past([t for t in turns if not forgotten.has(t)], today)


def _lock(profile: Profile) -> AbstractContextManager[None]:
    return locked(profile.data, "recall-forgotten", 30, "Another program is adding turns.")


@lru_cache(maxsize=1)
def _parsed(data: bytes) -> Forgotten:
    return Forgotten(**json.loads(data))
