"""Tracks the turns under way, since Hermes names the speaker only to the hook before a turn."""

import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ..profile import Speaker

_MAX_ENTRIES = 1000


@dataclass(slots=True)
class Turn:
    """One exchange with the model, from the user's message to the reply."""

    speaker: Speaker
    key: str = ""  # Hermes's id of the turn
    offered: Sequence[tuple[str, str, float | None]] = ()  # the lines of its hint
    started: float = field(default_factory=time.monotonic)


class Turns:
    """The latest turn of each task and session."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._turns: OrderedDict[tuple[str, str], Turn] = OrderedDict()
        # Each person's last messages in a shared chat, whose history names no senders. The caller
        # adds to the list.
        self.messages_of = lru_cache(_MAX_ENTRIES)(lambda home, session, sender: list[str]())

    def begin(self, task: str, speaker: Speaker, key: str = "") -> Turn:
        turn = Turn(speaker, key)
        with self._lock:
            for name in (("task", task), ("session", speaker.session)):
                if name[1]:
                    self._turns[name] = turn
                    self._turns.move_to_end(name)
            while len(self._turns) > _MAX_ENTRIES:
                self._turns.popitem(last=False)
        return turn

    def find(self, task: str, session: str) -> Turn | None:
        """The task's turn, else the session's. Hermes's background review shares a session."""
        return self._turns.get(("task", task)) or self._turns.get(("session", session))
