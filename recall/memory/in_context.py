"""Tells which recorded turns the model can still read in its chat."""

from ..privacy.masking.mask import MASK
from ..profile import Profile
from .turn import Turn


def is_in_context(profile: Profile, turn: Turn) -> bool:
    """Whether the turn is this chat's, and compaction has not taken it from the model."""
    if not (profile.speaker and profile.speaker.session == turn.session):
        return False
    # The record is masked and may be shortened, and Hermes may add a footer to a reply.
    lines = [*turn.message.splitlines(), *turn.reply.splitlines()[:1]]
    pieces = (piece.strip(" …") for line in lines for piece in line.split(MASK))
    return all(piece in profile.chat_text for piece in pieces)
