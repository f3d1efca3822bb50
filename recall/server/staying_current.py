"""Keeps the settings, the index and the memory of a long-running server current."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from functools import lru_cache, partial
from threading import Event

from ..api import intake
from ..api.day_timer import DayTimer
from ..api.responses import error_message_of
from ..operations.watch import NothingToWatch, watch
from ..profile import Profile
from ..support.threads import in_thread

_RETRY_SECONDS = 3
_MEMORY_CHECK_SECONDS, _BETWEEN_CHECKS_SECONDS = 300, 1


def cached_until_changed(load_profile: Callable[[], Profile]) -> Callable[[], Profile]:
    """Gives fresh copies of the profile. Parsing its configuration takes longer than a search."""
    path = load_profile().home / "config.yaml"
    load_version = lru_cache(maxsize=1)(lambda version: load_profile())

    def load() -> Profile:
        status = path.stat() if path.exists() else None
        return replace(load_version(status and (status.st_mtime_ns, status.st_size)))

    return load


@contextmanager
def watching(
    load_profile: Callable[[], Profile],
    say: Callable[[str], None],
    work_left: Event | None = None,
    *,
    expects_folders: bool = True,
) -> Iterator[None]:
    """Runs the watcher, and restarts it after an error: there may be no folder, or a full disk."""
    stop = Event()

    def run() -> None:
        try:
            for _ in watch(load_profile, say, stop, work_left):
                pass
        except NothingToWatch:
            if expects_folders:
                raise

    def run_until_stopped() -> None:
        last_error = ""
        while not stop.is_set():
            if (error := error_message_of(run)) and error != last_error:
                say(last_error := error)
            stop.wait(_RETRY_SECONDS)

    watcher = in_thread("watcher", run_until_stopped)
    try:
        with DayTimer(load_profile, say):
            yield
    finally:
        stop.set()
        wait([watcher], 1)  # Python must not exit while this thread waits inside watchfiles


def keep_memory(
    load_profile: Callable[[], Profile],
    say: Callable[[str], None],
    has_new_turns: Event,
    model: "intake.Model | None",
) -> None:
    """Does for clients' turns what a Hermes does between its own, until the process ends."""

    def repeat(work: Callable[[], object], due: Event) -> None:
        last_error = ""
        while True:
            due.clear()
            if (error := error_message_of(work)) and error != last_error:
                say(error)
            last_error = error
            time.sleep(_BETWEEN_CHECKS_SECONDS)  # a long queue is indexed in batches
            due.wait(_MEMORY_CHECK_SECONDS)

    in_thread("upkeep", repeat, lambda: intake.maintain_memory(load_profile()), has_new_turns)
    if model:  # on a thread of its own, as a dream takes minutes
        dream = partial(copy_context().run, lambda: intake.dream(load_profile(), model))
        in_thread("upkeep", repeat, dream, Event())
