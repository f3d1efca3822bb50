"""Imports past chats: selects their turns, writes them day by day, and indexes them.

Each day is written whole or not at all, and no progress is stored. A run that follows an
interrupted one finds in the journal what is done.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from ...notes.sync import index_all
from ...profile import Profile
from ...results import ImportResult
from ...support.wording import add_note, listed, local_time
from ..dream.cost import cost_of
from ..forgetting.forgotten import add_unless_forgotten
from ..state import load_state
from ..turns import recording
from ..turns.journal import Journal
from ..turns.turn import Turn
from .past_turn import PastTurn
from .rules import Candidate, Selection

# The host stores a turn a moment before recall records it.
_SETTLING_SECONDS = 3
# A chat that waits for the journal's lock tries again every 50 ms, and needs a gap that long.
_WRITING_SECONDS, _PAUSE_SECONDS = 0.1, 0.06


def import_chats(
    profile: Profile,
    chats: Iterable[Iterable[PastTurn]],
    *,
    is_dry: bool = False,
    send: Callable[[Profile, list[Candidate], bool], None] | None = None,
) -> ImportResult:
    """On a server's client, `send` takes the journal's place, and may leave out more turns."""
    selection, journal = Selection(profile), Journal(profile)
    for chat in chats:
        selection.add_chat(chat)
    if (wait := selection.last_ended + _SETTLING_SECONDS - time.time()) > 0:
        time.sleep(min(wait, _SETTLING_SECONDS))
    recorded = [] if send else [turn for day in journal.days() for turn in journal.turns(day)]
    chosen = selection.finish(recorded, is_dry=is_dry or bool(send))
    if send:
        send(profile, chosen, is_dry)
    turns = [each.turn for each in chosen if not each.reason]
    if not (is_dry or send):
        turns = write_turns(profile, turns)
        index_all(profile)
    folded = load_state(profile).folded
    waiting = [turn for turn in recorded if turn.is_imported and turn.id not in folded] + turns
    result = ImportResult(
        turns=len(turns),
        sessions=len({turn.session for turn in turns}),
        first_day=turns[0].day if turns else None,
        last_day=turns[-1].day if turns else None,
        left_out=dict(selection.left_out().most_common()),
        dreaming=cost_of(waiting),
        dry_run=is_dry,
    )
    if others := sorted({turn.sender for turn in turns if turn.person}):
        add_note(
            result,
            f"The turns of {listed(others)} count as other people's, since `owners` does not list "
            "them. List your own accounts there before you import.",
        )
    if "untracked" in result["left_out"]:
        start, end = journal.untracked()
        since = f" from {local_time(start)}" if start else ""
        add_note(
            result,
            f"An earlier release of recall was recording{since} until {local_time(end)}, and kept "
            "no list of what you had it forget. So no turn of that time is imported.",
        )
    return result


def write_turns(profile: Profile, turns: Sequence[Turn]) -> list[Turn]:
    journal, today, paused = Journal(profile), recording.today(profile), time.monotonic()
    added = add_unless_forgotten(profile, turns[:1], today)
    journal.mask_again()  # while it is small, or a chat would do it for all days under one lock
    for _, of_day in groupby(turns[1:], key=lambda turn: turn.day):
        added += add_unless_forgotten(profile, list(of_day), today)
        if time.monotonic() - paused > _WRITING_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            paused = time.monotonic()
    return added
