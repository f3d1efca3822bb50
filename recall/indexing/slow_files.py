"""Finishes the files that a worker is still extracting when their run ends.

A thread waits for each such file and stores it. If the process is about to exit, the files are
handed to a detached process instead (see detached.py).
"""

import logging
import threading
from concurrent.futures import Future
from dataclasses import asdict
from pathlib import Path

from ..errors import RecallError
from ..profile import Profile
from ..store.index import open_for_write
from ..store.schema import File
from ..support.deadline import Deadline
from ..support.wording import plural
from ..workers.messages import Outcome
from ..workers.supervisor import detach
from .outcomes import save_outcome
from .report import Report

logger = logging.getLogger(__name__)

_WAIT_SECONDS = 5.0

# The thread that waits for each slow file, by data folder, label, and whether at low priority.
_threads: dict[tuple[Path, str, bool], threading.Thread] = {}


def store_when_done(profile: Profile, report: Report, file: File, future: Future[Outcome]) -> None:
    key = profile.data, file.label, profile.is_background

    def wait_and_store() -> None:
        try:
            outcome = future.result()
            with open_for_write(profile.data) as index, index.transaction():
                save_outcome(index, file, outcome, report, profile.settings)
        except RecallError as error:
            logger.warning("recall could not finish a file, and will try again: %s", error)
        finally:
            del _threads[key]

    _threads[key] = thread = threading.Thread(
        target=wait_and_store, name="recall-finish", daemon=True
    )
    thread.start()


def in_progress(profile: Profile) -> dict[str, threading.Thread]:
    """The slow files that a run need not start again, by `File.label`.

    A run that someone waits for ignores those at low priority, and extracts them itself.
    """
    return {
        label: thread
        for (data, label, is_background), thread in list(_threads.items())
        if data == profile.data and (profile.is_background or not is_background)
    }


def wait_or_detach(profile: Profile, report: Report, deadline: Deadline) -> None:
    """Wait briefly for the slow files of this run and earlier ones."""
    wait = Deadline(min(deadline.left(), _WAIT_SECONDS))
    for thread in in_progress(profile).values():
        thread.join(wait.left())
    if profile.exits_after_call and (labels := list(in_progress(profile))):
        # Exiting would end their workers, and every later run would only start them again.
        folders = str(profile.home), str(profile.hermes_root or "")
        detach("indexing.detached", "finish_files", *folders, asdict(profile.settings), labels)
        report.note = f"Still reading in the background: {plural(len(labels), 'slow file')}."
