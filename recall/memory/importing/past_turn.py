"""Defines a turn as the host has stored it."""

from dataclasses import dataclass

from ...profile import Speaker
from ..turns.recording import Exchange


@dataclass(frozen=True, slots=True)
class PastTurn:
    """A turn from the host's store, before any of recall's rules is applied."""

    speaker: Speaker
    exchange: Exchange
    key: str  # the same at every reading
    started: float
    ended: float
    is_undone: bool = False
    is_under_way: bool = False
    forgets_last: bool = False  # the agent had the turn before it forgotten
