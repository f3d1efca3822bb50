"""Opens what a job names: a file, a mailbox to list, or one message of a mailbox."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from ...extractors.formats import extract
from ...extractors.mail.identity import content_key
from ...extractors.mail.stores import HEAD_BYTES, Listed, MessageMoved, open_store, store_kind
from ...extractors.model import Document, Limits, Unreadable
from ..support import file_status, fs, packages
from ..support.deadline import Deadline
from .messages import GONE, IS_MAILBOX, MOVED, Ask, Job, Outcome, size_detail

# Parses what was read. It raises `NotRead` if a message has moved meanwhile.
Parser = Callable[[Limits], Document]

_SECONDS_PER_SIGN_OF_LIFE = 5.0


class NotRead(Exception):
    """The job ends without a document."""

    def __init__(self, failure: str, detail: str = "") -> None:
        self.outcome = Outcome(failure=failure, detail=detail)


def read(job: Job, ask: Ask) -> tuple[Outcome, Parser | None]:
    """There is no parser after a failure, or for a mailbox that was listed."""
    try:
        if job.message:
            return _find_message(job, Listed(*job.message))
        with _opened(job.path) as stream:
            status = os.fstat(stream.fileno())
            outcome = Outcome(status.st_size, file_status.mtime_ns(status))
            if kind := store_kind(stream.read(HEAD_BYTES), job.name):
                if not job.lists_messages:
                    raise NotRead(IS_MAILBOX)
                return outcome._replace(messages=_list(stream, kind, ask)), None
            _require_fitting(status.st_size, job)
            stream.seek(0)
            data = stream.read(status.st_size)
    except NotRead as error:
        return error.outcome, None
    return outcome._replace(digest=content_key(data, job.name)), partial(extract, data, job.name)


def read_bytes(job: Job) -> bytes:
    """A file that is not a mailbox, whole. Raises `NotRead`."""
    with _opened(job.path) as stream:
        if store_kind(stream.read(HEAD_BYTES), job.name):
            raise NotRead(IS_MAILBOX)
        _require_fitting(size := os.fstat(stream.fileno()).st_size, job)
        stream.seek(0)
        return stream.read(size)


def _list(stream: BinaryIO, kind: str, ask: Ask) -> list[tuple[int, bytes, int, int, int, int]]:
    earlier = [Listed(*each) for each in ask("earlier_listing")]
    listing, due = [], Deadline(_SECONDS_PER_SIGN_OF_LIFE)
    try:
        for message in open_store(stream, kind).messages(earlier):
            listing.append(message[:])
            if due.passed():
                ask("still_listing")
                due = Deadline(_SECONDS_PER_SIGN_OF_LIFE)
    except Unreadable as error:
        raise NotRead(error.reason, error.detail) from error
    return listing


def _find_message(job: Job, message: Listed) -> tuple[Outcome, Parser]:
    def parse(limits: Limits) -> Document:
        with _opened(job.path) as stream:
            try:
                return open_store(stream, kind).read(message, limits)
            except MessageMoved:
                raise NotRead(MOVED) from None

    _require_fitting(message.size, job)
    with _opened(job.path) as stream:
        kind = store_kind(stream.read(HEAD_BYTES), job.name)
        try:
            if not (kind and open_store(stream, kind).has(message)):
                raise NotRead(MOVED)
        except Unreadable as error:
            raise NotRead(error.reason, error.detail) from error
    return Outcome(message.size, message.time * 10**9, message.key), parse


def _require_fitting(size: int, job: Job) -> None:
    if size > job.max_bytes:
        raise NotRead("too_large", size_detail(job.max_bytes))


@contextmanager
def _opened(path: str) -> Iterator[BinaryIO]:
    """Raises `NotRead` if the file is not the one that the policy admitted, or cannot be read."""
    try:
        checked = fs.lstat(path := packages.content_path(path))
        if file_status.is_placeholder(checked):
            raise NotRead("placeholder")
        if not stat.S_ISREG(checked.st_mode):
            raise NotRead(GONE)
        with open(fs.open(path, os.O_RDONLY | file_status.SAFE_OPEN_FLAGS), "rb") as stream:
            opened = os.fstat(stream.fileno())
            if fs.realpath(path) != path or not os.path.samestat(checked, opened):
                raise NotRead(GONE)
            yield stream
    except (FileNotFoundError, NotADirectoryError):
        raise NotRead("placeholder" if file_status.has_stub(path) else GONE) from None
    except OSError as error:
        raise NotRead("no_access", error.strerror or "") from error
