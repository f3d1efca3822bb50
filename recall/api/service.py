"""The tools, the hint, `@recall:` and memory behind one interface, answered here or by a server.

Hermes loads this module at every start, so the layers below are imported on first use.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

from ..profile import Profile
from .background import start_logged
from .responses import Result
from .tools import Tool

if TYPE_CHECKING:
    from ..hints.files import Hint
    from ..memory.turns.recording import Exchange
    from ..memory.turns.turn import Turn


class Service(Protocol):
    """All that a front end can ask for."""

    def call(self, tool: Tool, arguments: Mapping[str, object]) -> Result:
        """Run a tool, with its arguments as the caller gave them."""

    def hint(self, message: str, already: str, earlier: Sequence[str] = ()) -> "Hint | None":
        """Places to offer unasked.

        `already` holds the session's earlier hints and their keys, which are not repeated.
        `earlier` holds the speaker's messages that this one follows up, the oldest first.
        """

    def attach(self, target: str, room: int, already: str) -> str:
        """Up to `room` characters for `@recall:target`, repeating no passage in `already`."""

    def complete(self, typed: str, limit: int) -> list[str]:
        """Paths that complete a partly typed `@recall:` reference."""

    def opening(self, already: str, room: int) -> str:
        """What a private chat lacks of its opening blocks, in at most `room` characters."""

    def record(self, exchange: "Exchange") -> None:
        """Keep a finished turn, unless such a turn is not recorded. It is on disk on return."""

    def record_saved(self, turn: "Turn") -> None:
        """Keep a turn that was saved as it started, and has not finished."""

    def forget_last(self, message_before: str) -> Result | None:
        """Delete the chat's turn before this one. None if that message was not recorded."""


class LocalService:
    """Answers from the index on this machine."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def call(self, tool: Tool, arguments: Mapping[str, object]) -> Result:
        from ..library import Library

        return tool.call(Library.for_profile(self._profile), arguments)

    def hint(self, message: str, already: str, earlier: Sequence[str] = ()) -> "Hint | None":
        from ..hints.nothing_indexed import HOW_TO_INDEX, should_say_how_to_index

        found = self._hint_from_index(message, already, earlier)
        if found or not should_say_how_to_index(self._profile, message, already):
            return found
        from ..hints.files import Hint

        return Hint(HOW_TO_INDEX, [], [HOW_TO_INDEX])

    def _hint_from_index(self, message: str, already: str, earlier: Sequence[str]) -> "Hint | None":
        if self._profile.conversations:
            from ..memory.offering.hint import hint as with_memory

            return with_memory(self._profile, message, already, earlier)
        if self._profile.vault:
            from ..notes.hint import hint as with_notes

            return with_notes(self._profile, message, already, earlier)
        if not self._profile.data.exists():
            return None
        from ..hints.files import hint

        return hint(self._profile, message, already, earlier)

    def attach(self, target: str, room: int, already: str) -> str:
        from ..operations.references import attach

        if not self._profile.vault:
            return attach(self._profile, target, room, already, lambda path, at: ("", at.text))
        from ..notes.references import annotator

        return attach(self._profile, target, room, already, annotator(self._profile))

    def complete(self, typed: str, limit: int) -> list[str]:
        from ..operations.references import complete

        return complete(self._profile, typed, limit)

    def opening(self, already: str, room: int) -> str:
        profile = self._profile
        if not profile.vault:
            return ""
        from ..notes.standing import standing_update

        standing, size = standing_update(profile, already, room)
        if not profile.conversations:
            return standing
        from ..memory.offering.updates import updates_for_chat

        settings = replace(profile.settings, opening_chars=profile.settings.opening_chars - size)
        room -= len(standing) + 2 if standing else 0
        remembered = updates_for_chat(replace(profile, settings=settings), already, room)
        return "\n\n".join(filter(None, [standing, remembered]))

    def record(self, exchange: "Exchange") -> None:
        from ..memory.turns.recording import maintain, record_turn

        if record_turn(self._profile, exchange):
            start_logged("memory", "recall's memory", partial(maintain, self._profile))

    def record_saved(self, turn: "Turn") -> None:
        from ..memory.turns.recording import maintain
        from ..memory.turns.started_turns import keep_in_journal

        keep_in_journal(self._profile, turn)
        start_logged("memory", "recall's memory", partial(maintain, self._profile))

    def forget_last(self, message_before: str) -> Result | None:
        from ..memory.forgetting.forget import forget_turn
        from ..memory.turns.last_turn import last_turn
        from ..memory.turns.recording import is_start_of

        turn = last_turn(self._profile, may_be_imported=bool(message_before))
        if not turn or (message_before and not is_start_of(turn.message, message_before)):
            return None
        return forget_turn(self._profile, turn.id)


def service_for(profile: Profile) -> Service:
    if not profile.settings.server_url:
        return LocalService(profile)
    from .remote import RemoteService

    return RemoteService(profile)


def keep_interrupted(profile: Profile, turn: "Turn") -> None:
    service_for(profile).record_saved(turn)
