"""Works out when an earlier release was recording. It kept no record of what it forgot."""

import datetime
import os
from contextlib import suppress

from ..notes.vault import ABOUT
from ..profile import Profile
from ..support import fs
from . import recording
from .journal import Journal
from .state import log_path


def untracked_period(profile: Profile) -> tuple[float, ...]:
    """From the day of the first trace of memory until now. Empty if no earlier release had it on.

    If no turn is left, all conversations may have been forgotten, and the period has no start.
    """
    journal, now = Journal(profile), recording.now().timestamp()
    if not journal.is_from_an_earlier_release():
        return ()
    if not (days := list(journal.days())):
        return 0, now
    # The first turns may be the forgotten ones. These files are written once, and outlast them.
    traces = [
        os.path.join(profile.memory, ABOUT),
        *map(str, profile.data.glob("recall-journal.masked-*")),
        *map(str, profile.data.glob("recall-journal/gap-*")),
    ]
    dates = [datetime.date.fromisoformat(days[0])]
    for path in traces:
        with suppress(OSError):
            dates.append(datetime.date.fromtimestamp(fs.stat(path).st_mtime))
    with suppress(OSError, ValueError):
        dates.append(datetime.date.fromisoformat(log_path(profile).read_text("utf-8")[:10]))
    return datetime.datetime.combine(min(dates), datetime.time()).timestamp(), now
