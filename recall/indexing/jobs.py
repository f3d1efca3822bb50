"""What is a worker asked, and what does it answer?"""

from typing import NamedTuple

from ...extractors.formats import format_of
from ..settings import Settings
from ..store.schema import Content
from ..text.masking import MASKING_VERSION

SECONDS_PER_FILE = 180.0
MEMORY_PER_FILE = 2_500_000_000

# The file went, or became something else, between the check and the read.
GONE = "gone"


class Job(NamedTuple):
    path: str  # resolved, and admitted by the policy
    name: str  # chooses the reader
    max_bytes: int
    chunk_chars: int
    seconds: float
    memory: int


class Outcome(NamedTuple):
    """With a `digest`, the bytes were read, and `content` is absent if they were known already."""

    size: int = 0
    mtime_ns: int = 0
    digest: bytes = b""
    content: Content | None = None
    # Without a digest, why not. Unlike a reason in `content`, it is no fact about the bytes.
    failure: str = ""
    detail: str = ""


def job_for(path: str, name: str, settings: Settings) -> Job:
    limits = SECONDS_PER_FILE, MEMORY_PER_FILE
    return Job(path, name, max_bytes(settings), settings.chunk_chars, *limits)


def max_bytes(settings: Settings) -> int:
    return int(settings.max_file_mb * 2**20)


def size_detail(limit: int) -> str:
    return f"over the max_file_mb setting of {limit / 2**20:.3g}"


def recipe_for(name: str, settings: Settings) -> str:
    """All that decides a file's stored text, other than its bytes."""
    reader = format_of(name)
    return f"{reader.module} {reader.version} {MASKING_VERSION} {settings.chunk_chars}"
