"""Keeps the remembered folders current, by starting an ordinary run whenever they change.

A run costs only a `stat` for each unchanged file. So events need not say what changed, and one
that is lost or merged with another does no harm.
"""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from threading import Event

import watchfiles

from ..errors import BadArgument, RecallError, StoreError
from ..indexing.roots import remember_own_folders
from ..indexing.skips import Skips
from ..privacy.policy import is_litter
from ..profile import Profile
from ..results import IndexResult
from ..store.choices import Choices, load_choices
from ..support import fs, packages
from . import index
from .choose_roots import Roots
from .unlistable import Unlistable

_TICK_SECONDS = 1
# Network drives send no events for other machines' changes.
_SECONDS_BETWEEN_RUNS = 300
_SECONDS_BETWEEN_RUNS_WITHOUT_EVENTS = 10
_SECONDS_AFTER_A_FAILURE = 5


class NothingToWatch(BadArgument):
    """No folder is remembered."""


def watch(
    profile: Callable[[], Profile],
    on_notice: Callable[[str], None],
    stop: Event,
    work_left: Event | None = None,
) -> Iterator[IndexResult]:
    """The result of each run, until `stop`. Settings and folder choices may change meanwhile.

    Whoever leaves a run unfinished can set `work_left`, and the watcher does the rest.
    """
    if not remember_own_folders(profile()).roots:
        raise NothingToWatch("There is no folder to watch. Name one with `recall index` first.")
    due, notice = work_left or Event(), cache(on_notice)  # each is said once
    has_run, last_error = False, ""
    while not stop.is_set():
        try:
            for result in _runs(profile, notice, stop, due):
                has_run, last_error = True, ""
                yield result
        except RecallError as error:
            if not has_run:
                raise  # at the start, someone is still there to read the error
            # Going on with the old settings could index what the new ones exclude.
            what = "index" if isinstance(error, StoreError | Unlistable) else "settings"
            if str(error) != last_error:
                on_notice(f"Waiting for the {what} to be put right. {error}")
            last_error = str(error)
            stop.wait(_SECONDS_AFTER_A_FAILURE)


def _runs(
    profile: Callable[[], Profile], on_notice: Callable[[str], None], stop: Event, due: Event
) -> Iterator[IndexResult]:
    """One run at once, and more as they are due. Ends when the folders to watch change."""
    watched = _watched(current := profile())
    due.set()
    with closing(_changes(current, list(watched), on_notice, stop)) as changes:
        for has_changed in changes:
            if _watched(current) != watched:
                return
            if due.is_set() or has_changed or load_choices(current.data).to_rebuild:
                due.clear()
                result = _run(current := profile())
                if result["partial"]:
                    due.set()
                yield result


def _run(profile: Profile) -> IndexResult:
    roots, settings = load_choices(profile.data).roots, profile.settings
    limits = settings.refresh_budget_s, settings.max_files
    background = replace(profile, is_background=True)
    return index.index(background, Roots(accepted=list(roots)), *limits, is_lenient=True)


def _watched(profile: Profile) -> dict[str, tuple[int, int]]:
    """Folders and their identities. Editors replace a file, so its folder is watched."""
    choices, watched = remember_own_folders(profile), {}
    for root in sorted(choices.roots):
        with suppress(OSError):
            status = fs.stat(
                folder := os.path.dirname(root) if root in choices.single_files else root
            )
            watched[folder] = status.st_dev, status.st_ino
    return watched


def _changes(
    profile: Profile, folders: list[str], on_notice: Callable[[str], None], stop: Event
) -> Generator[bool, None, None]:
    """Once a second or so, whether a run is due. Ends when the folders to watch change."""
    choices, last = load_choices(profile.data), time.monotonic()
    skips = cache(lambda: Skips(profile, choices))
    try:
        for events in watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: _may_matter(profile, choices, skips(), path),
            debounce=_TICK_SECONDS * 1000,
            rust_timeout=_TICK_SECONDS * 1000,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        ):
            if any((watchfiles.Change.deleted, folder) in events for folder in folders):
                return  # a new folder in its place may reuse its inode, and go unnoticed
            is_due = bool(events) or time.monotonic() - last > _SECONDS_BETWEEN_RUNS
            last = time.monotonic() if is_due else last
            skips.cache_clear()  # a .gitignore may have changed
            yield is_due
    except (OSError, RuntimeError) as error:
        seconds = _SECONDS_BETWEEN_RUNS_WITHOUT_EVENTS
        on_notice(f"The system cannot report changes ({error}). Trying every {seconds} seconds.")
        yield True
        stop.wait(seconds)


def _may_matter(profile: Profile, choices: Choices, skips: Skips, path: str) -> bool:
    """Whether a change calls for a run. A write to the index must not, or runs would never end."""
    path = packages.enclosing(path) or path
    if profile.policy.refusal_of_resolved(path) or is_litter(os.path.basename(path)):
        return False
    root = choices.nearest(path)
    return root is not None and not skips.first_skipped(os.path.dirname(path), root)
