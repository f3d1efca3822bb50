"""Runs work between turns: the refresh, and jobs that take too long to wait for.

The threads are daemons and are handed their profile, so they never delay exit and never fall
back to the profile that launched the process.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..profile import Profile
from ..support.threads import in_thread
from ..support.wording import plural
from .responses import Result, attempt, error_message_of

if TYPE_CHECKING:
    from ..indexing.report import Report
    from ..operations.choose_roots import Roots
    from ..store.extras import Extra

logger = logging.getLogger(__name__)

REFRESH_EVERY_SECONDS = 300
_SUMMED_FIELDS = ("indexed", "skipped", "removed", "seconds")

_lock = threading.Lock()
_refreshes: dict[Path, Future[None]] = {}
_setups: dict[Path, dict["Extra", "SetupJob"]] = {}
_index_jobs: dict[Path, list["IndexJob"]] = {}


def start_logged(name: str, log_prefix: str, work: Callable[[], object]) -> Future[None]:
    """Run work that no one waits for on a thread, and log its error if it has one."""

    def run() -> None:
        if message := error_message_of(work):
            logger.warning("%s: %s", log_prefix, message)

    return in_thread(name, run)


def start_refresh(profile: Profile, unless_within_s: float) -> None:
    """Refresh this profile's remembered folders, unless it is being done or is not due."""

    def refresh() -> None:
        from ..operations import index

        index.refresh(profile, unless_within_s)

    is_local = not profile.settings.server_url and (profile.data.exists() or profile.vault)
    if not (profile.settings.refresh_on_start and is_local):
        return
    with _lock:
        under_way: list[Future[Any]] = [job.future for job in index_jobs(profile)]
        under_way += filter(None, [_refreshes.get(profile.home)])
        if all(future.done() for future in under_way):
            _refreshes[profile.home] = start_logged(
                "refresh", "recall could not refresh its index", refresh
            )


class IndexJob:
    """Indexes to the end, one bounded run after another, so that other runs get their turn."""

    def __init__(self, profile: Profile, roots: "Roots") -> None:
        self._profile, self.roots = profile, roots
        self._totals: Counter[str] = Counter()
        self._report: Report | None = None
        with _lock:
            self.future = in_thread("index", attempt, self._run)
            others = [job for job in index_jobs(profile) if not job.future.done()]
            _index_jobs[profile.home] = [*others, self]

    def progress(self) -> str:
        """A sentence on how far the job is, or why it stopped. Empty once it has succeeded."""
        if self.future.done():
            error = self.future.result().get("error")
            return f"Background indexing stopped: {error}" if error else ""
        report = self._report
        read = self._totals["indexed"] + (report.indexed() if report else 0)
        remaining = report.to_process - report.processed if report else 0
        left = f", {remaining:,} to go in this run" if remaining > 0 else ""
        return f"Indexing in the background: {plural(read, 'file')} read so far{left}."

    def _run(self) -> Result:
        from ..operations.index import index

        settings = self._profile.settings
        reasons: Counter[str] = Counter()
        first: Result | None = None
        while True:
            # The user waits only for the first run, so the later ones get a low priority.
            profile = replace(self._profile, is_background=first is not None)
            result: Result = index(
                profile, self.roots, settings.budget_s, settings.max_files, self._on_progress
            )
            first, self._report = first or result, None
            self._totals.update({name: result[name] for name in _SUMMED_FIELDS})
            reasons.update(result["skip_reasons"])
            if not result["partial"]:
                totals = {"unchanged": first["unchanged"], "skip_reasons": dict(reasons)}
                return {**result, **self._totals, **totals}
            time.sleep(0.1)  # lets a waiting run take the lock

    def _on_progress(self, report: "Report") -> None:
        self._report = report


def index_jobs(profile: Profile) -> list[IndexJob]:
    """Those that are running, and those that have ended since the last one began."""
    return _index_jobs.get(profile.home, [])


class SetupJob:
    """Turns OCR or search by meaning on. Waiting scans are then left to an `IndexJob`."""

    def __init__(self, profile: Profile, extra: "Extra") -> None:
        self._profile, self._extra = replace(profile, is_background=True), extra
        self.name = "OCR" if extra == "ocr" else "Search by meaning"
        self.step = ""  # a sentence on what it is doing
        self.future = in_thread(extra, attempt, self._run)

    def progress(self) -> str:
        """A sentence on how far the job is, or why it stopped. Empty once it has succeeded."""
        if not self.future.done():
            return f"{self.name} is being set up. {self.step}".strip()
        error = self.future.result().get("error")
        return f"{self.name} could not be set up: {error}" if error else ""

    def _run(self) -> Result:
        from ..operations import ocr, semantic
        from ..operations.choose_roots import choose_roots

        if self._extra == "semantic":
            return semantic.turn_on(self._profile, self._say)
        result = ocr.set_up(self._profile, self._say)
        if result["waiting"]:
            IndexJob(self._profile, choose_roots(self._profile, [], False))
        return result

    def _say(self, sentence: str) -> None:
        self.step = sentence


def start_setup(profile: Profile, extra: "Extra") -> SetupJob:
    """Turn it on in the background, unless that is being done already."""
    with _lock:
        jobs = _setups.setdefault(profile.home, {})
        if extra not in jobs or jobs[extra].future.done():
            jobs[extra] = SetupJob(profile, extra)
        return jobs[extra]


def last_setup(profile: Profile, extra: "Extra") -> SetupJob | None:
    return _setups.get(profile.home, {}).get(extra)


def progress(profile: Profile) -> list[str]:
    """A line for each background job of this profile that is running or has failed."""
    jobs: list[IndexJob | SetupJob] = [*_index_jobs.get(profile.home, [])]
    jobs += _setups.get(profile.home, {}).values()
    return [line for job in jobs if (line := job.progress())]
