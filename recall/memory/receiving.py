"""The server's side of a shared memory: takes in what a client has queued."""

import datetime
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from ..errors import BadArgument
from ..profile import Profile
from ..results import ForgetResult
from ..store.atomic_files import locked, replace_file
from ..support.typed_json import from_json
from .forgetting.forget import forget_all_conversations, forget_sessions, forget_turn
from .forgetting.forgotten import add_unless_forgotten
from .forgetting.withdrawn import add_asking_turn, record_deletions
from .queue import Forgetting
from .state import entries
from .turns import recording
from .turns.calls import kept_call
from .turns.keep_out import kept_out_by
from .turns.recording import Exchange, turn_from
from .turns.turn import TURN_ID, Turn, day_of

# A client resends only its last request, so this many are enough even after a long absence.
_MAX_RECEIPTS = 2000
_MAX_CLOCK_ERROR = datetime.timedelta(hours=1)


def once(profile: Profile, key: str, act: Callable[[], Mapping[str, Any]]) -> Mapping[str, Any]:
    """Acts on a request, unless that was done before and only the answer was lost."""
    if not (key.isascii() and key.isalnum() and len(key) <= 64):
        raise BadArgument("key must be up to 64 letters and digits.")
    path = profile.data / "recall-receipts"
    with locked(profile.data, path.name, 20, "The server is busy with another client."):
        keys = path.read_text("ascii", "ignore").split() if path.exists() else []
        if key in keys:
            return {}
        result = act()
        replace_file(path, "\n".join([*keys, key][-_MAX_RECEIPTS:]).encode())
    return result


def receive_turn(profile: Profile, sent: object, corrections: int) -> None:
    """Records a client's turn, if and as this machine would record one of its own."""
    if not (turn := as_recorded_here(profile, from_json(Turn, "turn", sent))):
        return
    record_deletions(profile, profile.person)
    for added in add_unless_forgotten(profile, [turn]):
        if corrections:
            add_asking_turn(profile, added.id, corrections)


def as_recorded_here(profile: Profile, theirs: Turn) -> Turn | None:
    """A client's turn under this machine's rules. None if they keep it out."""
    if not re.fullmatch(TURN_ID, theirs.id):
        raise BadArgument("turn.id must be like 2026-03-14-7f3a9c.")
    moment, now = _moment("turn.time", theirs.time), recording.now()
    if moment > now + _MAX_CLOCK_ERROR:  # such a day would neither close nor expire
        moment = now
    names = {field.name for field in fields(Exchange)} & {field.name for field in fields(Turn)}
    calls = [kept_call(c["tool"], c["arguments"], failed=c["failed"]) for c in theirs.calls]
    exchange = replace(Exchange(**{name: getattr(theirs, name) for name in names}), calls=calls)
    turn = turn_from(profile, exchange, moment)
    if not turn or profile.settings.skips(turn.message):
        return None
    if turn.kind == "person" and kept_out_by(turn.message):
        return None
    # Days are this machine's, and the id keeps the digits by which the client knows the turn.
    day = day_of(moment.astimezone(now.tzinfo), profile.settings.day_end_hour)
    return replace(
        turn,
        id=f"{day}-{theirs.id[-6:]}",
        follows=theirs.follows[:8],
        is_imported=theirs.is_imported,
    )


def receive_forgetting(profile: Profile, sent: object, *, is_late: bool) -> ForgetResult:
    """A request that has waited spares what was said after it was made."""
    request = from_json(Forgetting, "forget", sent)
    if request.turn:
        in_chat = (t.id for t in entries(profile) if request.fits(t.id, t.session))
        named = next(in_chat, "") if request.sessions else request.turn
        if not named:
            raise BadArgument("That turn is not kept. Nothing was forgotten.")
        return forget_turn(profile, named)
    until = _moment("forget.until", request.until)
    later = (t.id for t in entries(profile) if datetime.datetime.fromisoformat(t.time) > until)
    spared, asked_at = set(later if is_late else ()), min(until, recording.now()).timestamp()
    if request.day or request.sessions or spared:
        return forget_sessions(profile, request.day, request.sessions, asked_at, spared)
    return forget_all_conversations(profile, asked_at)


def _moment(name: str, text: str) -> datetime.datetime:
    with suppress(ValueError):
        if (moment := datetime.datetime.fromisoformat(text)).tzinfo and 1970 < moment.year < 9999:
            return moment
    raise BadArgument(f"{name} must be like 2026-03-14T09:30:00+01:00.")
