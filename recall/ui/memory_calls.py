"""The calls of the Memory view. Memory's modules are imported only once it is known to be on."""

import re
from collections.abc import Callable, Mapping

from ..api.responses import Result
from ..errors import BadArgument
from ..profile import Profile
from ..support.coercion import as_text


def _while_on(call: Callable[..., Result], *names: str) -> Callable[..., Result]:
    """The call, given the named arguments as text."""

    def answer(profile: Profile, arguments: Mapping[str, object]) -> Result:
        profile.require_local()
        if not profile.settings.memory:
            raise BadArgument("Memory is off.")
        values = [as_text(name, arguments.get(name, "")) for name in names]
        if missing := [name for name, each in zip(names, values, strict=True) if not each.strip()]:
            raise BadArgument(f"{missing[0]} is missing.")
        return call(profile, *values)

    return answer


def _whole_id(turn: str) -> str:
    """Refuses the other ways to name a turn, such as "last"."""
    from ..memory.turns.turn import TURN_ID

    if not re.fullmatch(TURN_ID, turn):
        raise BadArgument("turn must be one turn's id, such as 2026-03-14-7f3a9c.")
    return turn


def _pages(profile: Profile) -> Result:
    from ..memory.overview import remembered_pages

    return remembered_pages(profile)


def _copies(profile: Profile, page: str, line: str) -> Result:
    from ..memory.forgetting.corrections import pages_with_copies

    return {"pages": pages_with_copies(profile, page, line)}


def _correct(profile: Profile, page: str, line: str, text: str) -> Result:
    from ..memory.forgetting.corrections import correct_line

    return correct_line(profile, page, line, text)


def _delete(profile: Profile, page: str, line: str) -> Result:
    from ..memory.forgetting.corrections import remove_line

    return remove_line(profile, page, line)


def _turn(profile: Profile, turn: str) -> Result:
    from ..memory.overview import cited_turn

    return cited_turn(profile, _whole_id(turn))


def _turn_claims(profile: Profile, turn: str) -> Result:
    from ..memory.overview import lost_with_turn

    return lost_with_turn(profile, _whole_id(turn))


def _delete_turn(profile: Profile, turn: str) -> Result:
    from ..memory.forgetting.forget import forget_turn

    return forget_turn(profile, _whole_id(turn))


def _dream(profile: Profile) -> Result:
    from ..memory.overview import last_dream

    return last_dream(profile)


def _undo(profile: Profile, dream: str) -> Result:
    from ..memory.dream.run import undo

    return undo(profile, dream)


MEMORY_CALLS = {
    "memory_pages": _while_on(_pages),
    "memory_copies": _while_on(_copies, "page", "line"),
    "memory_correct": _while_on(_correct, "page", "line", "text"),
    "memory_delete": _while_on(_delete, "page", "line"),
    "memory_turn": _while_on(_turn, "turn"),
    "memory_turn_claims": _while_on(_turn_claims, "turn"),
    "memory_delete_turn": _while_on(_delete_turn, "turn"),
    "memory_dream": _while_on(_dream),
    "memory_undo": _while_on(_undo, "dream"),
}
