"""Finds the turn before this one in a chat, which "forget that" refers to.

That is the chat's last recorded turn, unless a later one was kept out or deleted. A small file
marks such a gap until the next turn is recorded, so that an older turn is never taken in its place.
"""

from pathlib import Path

from ..profile import Profile
from .claims import digest
from .journal import Journal
from .turn import Turn

_MAX_DAYS = 30  # of those that have turns


def last_turn(profile: Profile) -> Turn | None:
    """The speaker's turn before the one under way, or None if that is not in the journal."""
    speaker, journal = profile.speaker, Journal(profile)
    if not speaker or _marker(profile, profile.person, speaker.session).exists():
        return None
    days = list(journal.days())[-_MAX_DAYS:]
    turns = (turn for day in reversed(days) for turn in reversed(journal.turns(day)))
    own = (turn for turn in turns if turn.person == profile.person and turn.kind == "person")
    return next((t for t in own if t.session in (speaker.session, *speaker.session_ids)), None)


def mark_gap(profile: Profile, person: str, session: str, *, keeps_next_out: bool = False) -> None:
    Journal(profile).make_folder()
    _marker(profile, person, session).write_text("next" * keeps_next_out)


def close_gap(profile: Profile, person: str, session: str) -> None:
    _marker(profile, person, session).unlink(missing_ok=True)


def was_announced(profile: Profile) -> bool:
    """Whether the speaker's last message said that this one would be off the record."""
    marker = _marker(profile, profile.person, profile.speaker.session if profile.speaker else "")
    return marker.exists() and bool(marker.read_text())


def _marker(profile: Profile, person: str, session: str) -> Path:
    return profile.data / "recall-journal" / f"gap-{digest(f'{person} {session}')}"
