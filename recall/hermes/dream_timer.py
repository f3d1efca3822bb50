"""Starts dreams in the background: when a session starts, and on a timer while turns wait.

On a server's client, it sends the queue at those times instead.
"""

import threading
from contextvars import Context, copy_context
from functools import partial
from pathlib import Path
from typing import Any

from ..api.background import start_logged
from ..profile import Profile
from .host import ask_model, current_profile
from .lineage import session_ids

_CHECK_EVERY_SECONDS = 300
# The turn may be the one that `dream_turns` waits for. A one-shot Hermes has exited by then.
AFTER_TURN_SECONDS = 10
_SENDING_SECONDS = 10


class DreamTimer:
    """Checks whether a dream is due, for each profile with memory on that has had a turn.

    A profile's timer stops once no turn waits. Its thread is a daemon, so it never delays exit.
    """

    def __init__(self, ctx: Any) -> None:
        self._ctx, self._lock = ctx, threading.Lock()
        # Hermes finds a profile's settings, model and keys in the context of one of its turns.
        self._contexts: dict[Path, Context] = {}
        self._timers: dict[Path, threading.Timer] = {}

    def session_started(self, profile: Profile, session: str) -> None:
        self._contexts[profile.home] = copy_context()
        # Hermes also says so in mid-chat, when it builds the system prompt again.
        self._start_check(profile.home, session_ids(profile.home, session)[0], is_new=True)

    def turn_started(self, profile: Profile, session: str) -> None:
        """Catch up at a process's first turn, since a one-shot Hermes exits before any timer."""
        if profile.home not in self._contexts and profile.settings.auto_dream:
            self._contexts[profile.home] = copy_context()
            self._start_check(profile.home, session)

    def turn_ended(self, profile: Profile) -> None:
        if profile.settings.auto_dream or profile.settings.server_url:
            self._contexts[profile.home] = copy_context()
            is_client = profile.settings.server_url
            self._set_timer(profile.home, _CHECK_EVERY_SECONDS if is_client else AFTER_TURN_SECONDS)

    def _set_timer(self, home: Path, seconds: float = _CHECK_EVERY_SECONDS) -> None:
        with self._lock:
            if earlier := self._timers.get(home):
                if earlier.interval <= seconds:
                    return
                earlier.cancel()
            self._timers[home] = timer = threading.Timer(seconds, self._on_timer, [home])
            timer.name, timer.daemon = "recall-timer", True
            timer.start()

    def _on_timer(self, home: Path) -> None:
        with self._lock:
            self._timers.pop(home, None)
        self._start_check(home)

    def _start_check(self, home: Path, session: str = "", *, is_new: bool = False) -> None:
        check = partial(self._contexts[home].copy().run, self._check, session, is_new)
        start_logged("dream", "recall's memory", check)

    def _check(self, session: str, is_new: bool) -> None:
        # The settings are read again, as they may have changed since the timer was set.
        if not (profile := current_profile(self._ctx)).settings.memory:
            return
        if profile.settings.server_url:  # the server dreams, once the turns have reached it
            from ..api.remote import RemoteService

            (service := RemoteService(profile)).deliver(_SENDING_SECONDS)
            if (queue := service.queue_status()) and (queue["turns"] or queue["requests"]):
                self._set_timer(profile.home)
            return
        from ..memory.dream.schedule import dream_if_due, has_turns_waiting
        from ..memory.turns.recording import maintain

        if is_new:
            maintain(profile)
        if profile.settings.auto_dream:
            if has_turns_waiting(profile):
                self._set_timer(profile.home)
            dream_if_due(profile, partial(ask_model, self._ctx), session, is_new)
