"""Closes each day of conversations at its end, in a process that keeps running."""

import threading
from collections.abc import Callable
from typing import Self

from ..profile import Profile
from .responses import error_message_of
from .service import keep_interrupted

# It reads the clock this often. One long wait would be thrown off by sleep, or by a change of time.
_CHECK_EVERY_SECONDS = 60


class DayTimer:
    """Its thread is a daemon, so it never delays exit. With memory off it does nothing."""

    def __init__(self, load_profile: Callable[[], Profile], say: Callable[[str], None]) -> None:
        self._load_profile, self._say = load_profile, say
        self._day = self._last_error = ""
        self._is_stopped = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_stopped = True
        self._timer.cancel()

    def start(self) -> None:
        self._timer = threading.Timer(_CHECK_EVERY_SECONDS, self._on_timer)
        self._timer.name, self._timer.daemon = "recall-day", True
        self._timer.start()

    def _on_timer(self) -> None:
        if (error := error_message_of(self._check)) and error != self._last_error:
            self._say(error)
        self._last_error = error
        if not self._is_stopped:
            self.start()

    def _check(self) -> None:
        if not (profile := self._load_profile()).settings.memory:
            return
        from ..memory.turns.journal import Journal
        from ..memory.turns.recording import maintain, today
        from ..memory.turns.started_turns import StartedTurns

        StartedTurns(profile).record_abandoned(keep_interrupted)
        day = today(profile)
        if profile.conversations and (day != self._day or Journal(profile).is_behind(day)):
            maintain(profile)
            self._day = day
