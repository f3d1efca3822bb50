"""Sums up a list of paths as a count and a few samples."""

from ..results import Tally
from ..support.paths import display_path

_SAMPLES = 5


def tally(paths: list[str]) -> Tally:
    return Tally(count=len(paths), samples=[display_path(path) for path in paths[:_SAMPLES]])
