"""Finds the turn before this one in a chat, which "forget that" refers to.

That is the chat's last recorded turn, unless a later one was kept out or deleted. A small file
marks such a gap until the next turn is recorded, so that an older turn is never taken in its place.
A server's client has no journal, so there the same file names the last turn.
"""

from contextlib import suppress
from pathlib import Path

from ...profile import QUEUE, Profile
from ...store.atomic_files import delete_file, make_private
from ..claims import digest
from .journal import Journal
from .turn import Turn

_MAX_DAYS = 30  # of those that have turns
_COMPARED_CHARS = 200


def last_turn(profile: Profile, *, may_be_imported: bool = False) -> Turn | None:
    """The speaker's turn before the one under way, or None if that is not in the journal.

    An import may have left out the turns after one of its own, so the caller must check that one.
    """
    speaker, journal = profile.speaker, Journal(profile)
    if not speaker or _marker(profile, profile.person, speaker.session).exists():
        return None
    days = list(journal.days())[-_MAX_DAYS:]
    turns = (turn for day in reversed(days) for turn in reversed(journal.turns(day)))
    own = (turn for turn in turns if turn.person == profile.person and turn.kind == "person")
    last = next((t for t in own if t.session in (speaker.session, *speaker.session_ids)), None)
    return last if last and (may_be_imported or not last.is_imported) else None


def mark_gap(profile: Profile, person: str, session: str, *, keeps_next_out: bool = False) -> None:
    if profile.settings.server_url:
        make_private(profile.data)
        make_private(profile.data / QUEUE)
    else:
        Journal(profile).make_folder()
    _marker(profile, person, session).write_text("next" if keeps_next_out else "", "utf-8")


def mark_last(profile: Profile, session: str, turn: str, message: str) -> None:
    """On a client: names the chat's last turn, by the digits of its id and its message's end."""
    length = min(len("".join(message.split())), _COMPARED_CHARS)
    marker = _marker(profile, profile.person, session)
    marker.write_text(f"{turn} {length} {_end(message, length)}", "utf-8")


def marked_last(profile: Profile, session: str, message: str) -> str:
    """The turn that `mark_last` named. "" after a gap, or if `message` is another turn's."""
    with suppress(FileNotFoundError, ValueError):
        turn, length, end = _marker(profile, profile.person, session).read_text("utf-8").split()
        return turn if not message or _end(message, int(length)) == end else ""
    return ""


def _end(message: str, length: int) -> str:
    """A hash so short that it tells nothing. A host adds to a message's start, and not its end."""
    return digest("".join(message.split())[-length:])[:4]


def close_gap(profile: Profile, person: str, session: str) -> None:
    delete_file(_marker(profile, person, session))


def was_announced(profile: Profile) -> bool:
    """Whether the speaker's last message said that this one would be off the record."""
    marker = _marker(profile, profile.person, profile.speaker.session if profile.speaker else "")
    return marker.exists() and marker.read_text("utf-8") == "next"


def _marker(profile: Profile, person: str, session: str) -> Path:
    folder = QUEUE if profile.settings.server_url else "recall-journal"
    return profile.data / folder / f"gap-{digest(f'{person} {session}')}"
