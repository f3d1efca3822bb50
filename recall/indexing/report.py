"""What has a run done so far, and how long may it go on?"""

import time
from collections import Counter
from dataclasses import dataclass, field

from ..reasons import FAILURES


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._at = time.monotonic() + seconds

    def left(self) -> float:
        return max(self._at - time.monotonic(), 0)

    def passed(self) -> bool:
        return not self.left()


@dataclass(slots=True)
class Report:
    indexed: int = 0
    unchanged: int = 0
    removed: int = 0
    refused: int = 0
    errors: int = 0
    skipped_folders: int = 0
    skip_reasons: Counter[str] = field(default_factory=Counter)
    partial: bool = False
    # For showing progress.
    waiting_for_lock: bool = False
    past_budget: bool = False
    seen: int = 0
    read: int = 0
    to_read: int = 0

    def count(self, reason: str) -> None:
        """One file has been dealt with, and has this reason for having no text, if any."""
        if reason:
            self.skip_reasons[reason] += 1
            self.errors += reason in FAILURES
        else:
            self.indexed += 1
