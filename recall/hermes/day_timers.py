"""Starts a `DayTimer` for each profile with memory on, at its first message or turn.

Hermes has no hook for its own start, and `register` must start no thread.
"""

import logging
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from pathlib import Path
from typing import Any

from ..api.day_timer import DayTimer
from ..errors import RecallError
from .config import current_home, current_settings
from .host import current_profile

logger = logging.getLogger(__name__)


class DayTimers:
    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._timers: dict[Path, DayTimer] = {}

    def start(self) -> None:
        with suppress(RecallError):  # a turn says what is wrong with the settings
            if (home := current_home()) in self._timers or not current_settings(self._ctx).memory:
                return
            # Hermes finds a profile's settings in the context of one of its turns.
            load = partial(copy_context().run, current_profile, self._ctx)
            timer = DayTimer(load, partial(logger.warning, "recall's memory: %s"))
            if self._timers.setdefault(home, timer) is timer:
                timer.start()
