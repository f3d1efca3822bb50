"""On a server: imports the past turns that a client has selected from its own store."""

import datetime
from dataclasses import dataclass, replace
from typing import cast, get_args

from ...errors import BadArgument
from ...notes.sync import index_all
from ...profile import Kind, Profile, Speaker
from ...support.typed_json import from_json
from ..receiving import as_recorded_here
from ..turns.journal import Journal
from ..turns.turn import Turn
from .rules import Candidate, Selection
from .run import write_turns


@dataclass(frozen=True, slots=True)
class SentTurn:
    """The field names are the keys in a request."""

    turn: Turn
    session_ids: list[str]


def import_sent(profile: Profile, sent: object, *, is_dry: bool) -> list[str]:
    """Returns why each turn was left out, or "" for one that was taken."""
    candidates = [_candidate(profile, each) for each in from_json(list[SentTurn], "turns", sent)]
    wanted, profile = [each for each in candidates if not each.reason], profile.without_speaker()
    recorded = _recorded_near(profile, [each.turn for each in wanted])
    chosen = Selection(profile, wanted).finish(recorded, is_dry=is_dry, is_from_client=True)
    if chosen and not is_dry:
        write_turns(profile, [each.turn for each in chosen])
        index_all(profile)
    return [each.reason for each in candidates]


def _candidate(profile: Profile, sent: SentTurn) -> Candidate:
    theirs = replace(sent.turn, is_imported=True)
    if theirs.kind not in get_args(Kind):
        raise BadArgument("turn.kind must be person, cron or automatic.")
    speaker = Speaker(cast(Kind, theirs.kind), theirs.is_shared, theirs.sender, theirs.session)
    turn = as_recorded_here(replace(profile, speaker=speaker), theirs)
    return Candidate(turn or theirs, tuple(sent.session_ids), "" if turn else "server_rules")


def _recorded_near(profile: Profile, turns: list[Turn]) -> list[Turn]:
    """The recorded turns that may be these. An imported one has kept its time, a live one not."""
    times, journal = {turn.timestamp for turn in turns}, Journal(profile)
    dates = {datetime.date.fromisoformat(turn.day) for turn in turns}
    days = {str(date + datetime.timedelta(days=step)) for date in dates for step in (-1, 0, 1)}
    near = (turn for day in sorted(days) for turn in journal.turns(day))
    return [turn for turn in near if not turn.is_imported or turn.timestamp in times]
