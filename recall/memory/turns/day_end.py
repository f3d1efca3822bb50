"""Closes days that have ended, and records abandoned turns, without waiting for a turn."""

from contextlib import suppress
from dataclasses import replace

from ...errors import Busy, StoreError
from ...profile import Profile
from .journal import Journal
from .recording import today
from .started_turns import StartedTurns, keep_in_journal


def caught_up(profile: Profile) -> Profile:
    """Does what is due before a request. Returns the profile, with the transcripts' new folder."""
    journal = Journal(profile)
    with suppress(Busy, StoreError):  # the request can be answered all the same
        StartedTurns(profile).record_abandoned(keep_in_journal)
        journal.catch_up(today(profile))
    return profile if str(journal.place.path) == profile.conversations else replace(profile)
