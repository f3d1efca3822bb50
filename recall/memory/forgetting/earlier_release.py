"""Works out when an earlier release was recording. It kept no record of what it forgot."""

import datetime
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...profile import Profile
from ...support import fs


def untracked_period(profile: Profile, journal: Path, days: Sequence[str]) -> list[float]:
    """The time in which any turn that it forgot was said. Empty if it never had memory on.

    It holds only until this release first writes to the journal's folder. That folder's date is no
    older than the last forgetting, which replaced or deleted a file in it.
    """
    if not journal.exists():
        return []
    end = journal.stat().st_mtime
    if not days:  # all conversations may have been forgotten, so the period has no start
        return [0, end]
    # The first turns may be the forgotten ones. These files are written once, and outlast them.
    traces = [
        Path(profile.memory, "_about.md"),
        *profile.data.glob("recall-journal.*"),
        *journal.glob("gap-*"),
    ]
    dates = [datetime.date.fromisoformat(days[0])]
    if os.name == "nt":  # where a lock leaves no file, but a folder has the time it was made
        dates.append(datetime.date.fromtimestamp(journal.stat().st_ctime))
    for path in traces:
        with suppress(OSError):
            dates.append(datetime.date.fromtimestamp(fs.stat(path).st_mtime))
    with suppress(OSError, ValueError):
        log = profile.data / "recall-dreams" / "log.txt"
        dates.append(datetime.date.fromisoformat(log.read_text("utf-8")[:10]))
    return [datetime.datetime.combine(min(dates), datetime.time()).timestamp(), end]
