"""Groups turns into batches for the model, and decides what it sees of each turn.

The model sees the agent's answers and calls only beside a message that may accept them. It sees the
results of tools only in a second round, which can add nothing but claims that cite them.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile

from ...profile import Profile
from ..state import TurnSummary
from ..turns.calls import described
from ..turns.turn import Turn
from .context import Contexts, TurnInContext

MAX_BATCHES = 4
_BATCH_CHARS = 24_000
# The most turns in a batch, by how many passes its first turn has failed in. Smaller batches
# isolate a turn that the model cannot handle. After the last size, that turn waits behind all
# others.
BATCH_SIZES = (40, 5, 1)
_MESSAGE_CHARS, _MAX_RESULTS = 4000, 6


def batches_of(
    profile: Profile, pending: list[TurnSummary], failures: Mapping[str, int]
) -> Iterator[list[Turn]]:
    """The batches of one pass. A batch that retries a failed turn gets a pass to itself."""
    contexts = Contexts(profile)
    projects = list(dict.fromkeys(entry.project for entry in pending))
    queue = sorted(pending, key=lambda entry: projects.index(entry.project))
    queue.sort(key=lambda entry: max(failures.get(entry.id, 0) - len(BATCH_SIZES), -1))
    turns = (
        contexts.of(t) for each in queue for t in contexts.turns_of(each.day) if t.id == each.id
    )
    if failed := failures.get(queue[0].id, 0) if queue else 0:
        return islice(in_batches(turns, BATCH_SIZES[min(failed, len(BATCH_SIZES) - 1)]), 1)
    batches = islice(in_batches(turns, BATCH_SIZES[0]), MAX_BATCHES)
    return takewhile(lambda batch: not failures.get(batch[0].id), batches)


def in_batches(turns: Iterable[Turn], limit: int) -> Iterator[list[Turn]]:
    """Fills each batch with up to `limit` turns of one project, as far as they fit."""
    batch: list[Turn] = []
    room = _BATCH_CHARS
    for turn in turns:
        is_full = len(batch) == limit or size_of(turn, batch) > room
        if batch and (is_full or turn.project != batch[0].project):
            yield batch
            batch, room = [], _BATCH_CHARS
        room -= size_of(turn, batch)
        batch.append(turn)
    yield from filter(None, [batch])


def size_of(turn: Turn, after: Sequence[Turn] = ()) -> int:
    """How many characters the turn takes in a request, at most."""
    views = (for_model(turn, with_tools=each, after=after) for each in (False, True))
    return max(len(json.dumps(view, ensure_ascii=False)) for view in views)


def tool_results(turn: Turn) -> list[str]:
    """The turn's last tool results. Those of recall's own tools are left out, being only paths."""
    useful = [(name, text) for name, text in turn.tools if text and not name.startswith("recall_")]
    return [f"{name}: {text}" for name, text in useful[-_MAX_RESULTS:]]


def for_model(turn: Turn, *, with_tools: bool, after: Sequence[Turn] = ()) -> dict[str, object]:
    """The turn as the model sees it, `after` other turns whose calls need not be repeated."""
    message, half = turn.message, _MESSAGE_CHARS // 2
    fields = {
        "id": turn.id,
        "time": turn.time[:16],
        "session": turn.session,
        "project": turn.project,
        **({} if with_tools else _agents_part(turn, after)),
        # A long message is mostly pasted text, and the person's own words are at its start or end.
        "person_said": message
        if len(message) <= _MESSAGE_CHARS
        else f"{message[:half]} … {message[-half:]}",
        "tool_results": tool_results(turn) if with_tools else [],
    }
    return {name: value for name, value in fields.items() if value}


def _agents_part(turn: Turn, after: Sequence[Turn]) -> dict[str, object]:
    if not isinstance(turn, TurnInContext):
        return {}
    same_chat = [t for t in after if isinstance(t, TurnInContext) and t.session == turn.session]
    # The calls go by identity: a command that was run again is a step of its own.
    shown = {id(call) for each in same_chat for call in each.endorsable}
    ran = [described(call) for call in turn.endorsable if id(call) not in shown]
    known = {earlier for each in same_chat for earlier in (each.id, *each.requests)}
    asked = [message for earlier, message in turn.requests.items() if earlier not in known]
    return {"person_had_asked": asked, "agent_had_run": ran, "agent_had_said": turn.answer}
