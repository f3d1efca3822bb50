"""Asks Hermes's model to choose pages while the hint is made, and stops asking if it fails."""

import logging
from collections import Counter
from collections.abc import Callable
from contextvars import copy_context
from pathlib import Path
from typing import Any

from ..errors import RecallError
from ..profile import Profile
from ..support.deadline import Deadline
from ..support.threads import in_thread
from .host import ask_model

logger = logging.getLogger(__name__)

_MAX_FAILURES = 3  # in a row
PAUSE_SECONDS = 600


class ModelHints:
    """Starts the choice for a turn, and counts the failures of each Hermes profile's model."""

    def __init__(self, ctx: Any) -> None:
        self._ctx = ctx
        self._failures: Counter[Path] = Counter()
        self._pauses: dict[Path, Deadline] = {}

    def start(self, profile: Profile, message: str, before: str) -> Callable[[], tuple[str, ...]]:
        """Gives a function that waits for the chosen paths. `before` is the previous message."""
        pause = self._pauses.get(profile.home)
        if (pause and not pause.passed()) or not _is_worth_a_call(profile, message, before):
            return lambda: ()
        from ..notes.model_choice import choose_pages

        deadline = Deadline(profile.settings.model_hint_s)

        def ask(messages: list[dict[str, str]]) -> str:
            if deadline.passed():
                raise TimeoutError
            return ask_model(self._ctx, messages, "recall.hint", deadline.left())

        # Hermes finds a profile's model and keys in the context of its turn.
        work = in_thread("model-hint", copy_context().run, choose_pages, profile, message, ask)

        def wait() -> tuple[str, ...]:
            try:
                chosen: tuple[str, ...] = work.result(deadline.left())
            except (RecallError, OSError) as error:  # a timeout too
                self._failed(profile.home, str(error) or "It took longer than model_hint_s.")
                return ()
            del self._failures[profile.home]
            return chosen

        return wait

    def _failed(self, home: Path, reason: str) -> None:
        self._failures[home] += 1
        if self._failures[home] >= _MAX_FAILURES:
            self._pauses[home] = Deadline(PAUSE_SECONDS)
            reason += f" It is not asked again for {PAUSE_SECONDS // 60} minutes."
        logger.warning("recall's hint goes without the model's choice of pages. %s", reason)


def _is_worth_a_call(profile: Profile, message: str, before: str) -> bool:
    settings, speaker = profile.settings, profile.speaker
    is_on = settings.model_hint and settings.model_hint_s and settings.notes_hint_chars
    if not (is_on and profile.vault and speaker and speaker.kind == "person"):
        return False
    from ..hints.cues import trim_middle
    from ..memory.dream.assent import only_acknowledges
    from ..memory.turns.keep_out import kept_out_by

    is_kept_out = kept_out_by(message) or kept_out_by(before) == "next"
    return not (is_kept_out or only_acknowledges(trim_middle(message)))
