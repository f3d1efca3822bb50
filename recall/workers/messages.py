"""The requests that a worker receives, and the answers that it sends back."""

from collections.abc import Callable
from enum import IntEnum
from os.path import basename
from typing import Any, NamedTuple

from ..settings import Settings
from ..store.schema import Content

SECONDS_PER_FILE = 180.0
MEMORY_PER_FILE = 2_500_000_000

# The file was deleted or replaced between the policy's check and the worker's opening it.
GONE = "gone"
OCR_FAILED = "ocr_failed"
# The message is not where its mailbox's listing had it.
MOVED = "it changed as it was being opened"
# The job asked for the text of a mailbox, and only its messages have any.
IS_MAILBOX = "it is a mailbox"

# Sends a question from a worker to its parent, and returns the answer. The questions are:
#   "known", digest: whether the index already has the text of these bytes
#   "earlier_listing": the fields of each `Listed` that the index has for this mailbox
#   "still_listing": starts the time limit again, since a mailbox may be of any size
#   "has_picture_text", digest: whether OCR has found text in these bytes before
#   "picture", ...: what to do with a picture (see OcrScheduler)
#   "picture_text", text, is_whole: reports what OCR found in that picture
#   "picture_masked", identity, text: replaces a picture's cached text, of which more is masked
Ask = Callable[..., Any]


class Verdict(IntEnum):
    """What a worker is to do with a picture. Any but the first may come with outdated text."""

    KNOWN = 0  # use the cached text
    RECOGNISE = 1
    DEFER = 2  # ask again after the other pictures
    SKIP = 3


class Job(NamedTuple):
    """A request to extract one file."""

    path: str  # resolved, and admitted by the policy
    name: str  # chooses the reader
    max_bytes: int
    chunk_chars: int
    excludes: tuple[str, ...]
    seconds: float  # for the file; with OCR, for each picture
    memory: int
    is_page: bool = False  # whether it is a page of the notes
    ocr: bool = False
    tesseract: str = ""  # the program's path
    languages: tuple[str, ...] = ()  # those that Tesseract has
    start_at: str = ""  # the place where OCR begins
    lists_messages: bool = False  # what to do if the file is a mailbox
    message: tuple[Any, ...] = ()  # the fields of a `Listed`, to read only that message
    password: str = ""  # to try on the file and its attachments, if they are locked


class Outcome(NamedTuple):
    """The result of a job.

    It has a `digest` if the bytes were read, and `content` unless the index already had their text.
    """

    size: int = 0
    mtime_ns: int = 0
    digest: bytes = b""
    content: Content | None = None
    # What went wrong this time. Unlike a reason in `content`, it may not happen again.
    failure: str = ""
    detail: str = ""
    messages: list[tuple[int, bytes, int, int, int, int]] | None = None  # of a mailbox
    is_unlocked: bool = False  # the job's password opened it, or a file inside it


class RemoteCall(NamedTuple):
    """A request to call a function that needs libraries which Hermes's process must not load."""

    module: str
    function: str
    arguments: tuple[object, ...]
    seconds: float
    memory: int


class Reply(NamedTuple):
    """The result of a `RemoteCall`."""

    value: Any = None
    failure: str = ""
    detail: str = ""


def job_for(resolved: str, settings: Settings, is_page: bool) -> Job:
    return Job(
        path=resolved,
        name=basename(resolved),
        max_bytes=max_bytes(settings),
        chunk_chars=settings.chunk_chars,
        excludes=settings.excludes,
        seconds=SECONDS_PER_FILE,
        memory=MEMORY_PER_FILE,
        is_page=is_page,
    )


def max_bytes(settings: Settings) -> int:
    return int(settings.max_file_mb * 2**20)


def size_detail(limit: int) -> str:
    return f"over the max_file_mb setting of {limit / 2**20:.3g}"
