"""Works out what dreaming over some turns would cost, by batching them as a dream does."""

import json
from collections import deque
from collections.abc import Iterable, Iterator

from ...results import DreamCost
from ..turns.turn import Turn
from .batches import BATCH_SIZES, MAX_BATCHES, for_model, in_batches, tool_results
from .context import MAX_TURNS, in_context
from .prompts import PURPOSE, instructions
from .selection import room_for_pages

_CHARS_PER_TOKEN = 4


def cost_of(turns: Iterable[Turn]) -> DreamCost:
    """The calls and the tokens sent: with no pages yet, and with as many as a request holds."""
    by_person: dict[str, list[Turn]] = {}
    for turn in sorted(turns, key=lambda turn: turn.timestamp):
        if turn.can_consolidate:
            by_person.setdefault(turn.person, []).append(turn)
    passes = calls = chars = page_chars = 0
    for own in by_person.values():
        batches = list(in_batches(_in_context(own), BATCH_SIZES[0]))
        passes += -(-len(batches) // MAX_BATCHES)
        for batch in batches:
            for with_tools, sent in ((False, batch), (True, list(filter(tool_results, batch)))):
                if sent:
                    calls += 1
                    chars += _request_chars(sent, with_tools)
                    page_chars += room_for_pages(len(sent))
    return DreamCost(
        turns=sum(map(len, by_person.values())),
        passes=passes,
        calls=calls,
        least_tokens=chars // _CHARS_PER_TOKEN,
        most_tokens=(chars + page_chars) // _CHARS_PER_TOKEN,
    )


def _in_context(turns: list[Turn]) -> Iterator[Turn]:
    chats: dict[str, deque[Turn]] = {}
    for turn in turns:
        recent = chats.setdefault(turn.session, deque(maxlen=MAX_TURNS))
        yield in_context(turn, recent[-1] if recent else None, list(recent), lambda turn: True)
        recent.append(turn)


def _request_chars(turns: list[Turn], with_tools: bool) -> int:
    views = [for_model(t, with_tools=with_tools, after=turns[:n]) for n, t in enumerate(turns)]
    request = json.dumps({"purpose": PURPOSE, "turns": views}, ensure_ascii=False, indent=1)
    return len(instructions(with_tools=with_tools, are_old=True)) + len(request)
