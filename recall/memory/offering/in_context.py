"""Tells which recorded turns the model can still read in its chat."""

from zlib import crc32

from ...privacy.masking.mask import MASK
from ...profile import Profile
from ..turns.turn import Turn

_HASHED_WORDS = 5


def is_in_context(profile: Profile, turn: Turn) -> bool:
    """Whether the turn is this chat's, and compaction has not taken it from the model."""
    if not (profile.speaker and profile.speaker.session == turn.session):
        return False
    # The record is masked and may be shortened, and Hermes may add a footer to a reply.
    lines = [*turn.message.splitlines(), *turn.reply.splitlines()[:1]]
    if profile.chat_lines:
        ends = (end for end in map(_end_of, lines) if end and MASK not in end and "…" not in end)
        return profile.chat_lines.issuperset(map(_hash, ends))
    pieces = (piece.strip(" …") for line in lines for piece in line.split(MASK))
    return all(piece in profile.chat_text for piece in pieces)


def line_hashes(chat_text: str) -> list[str]:
    """What a client sends in place of its chat: a short hash of each line's last words."""
    return [_hash(end) for end in map(_end_of, chat_text.splitlines()) if end]


def _end_of(line: str) -> str:
    return " ".join(line.split()[-_HASHED_WORDS:])


def _hash(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"[:6]
