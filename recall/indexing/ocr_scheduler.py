"""Decides which pictures OCR is run on. None is recognised twice by the same engines."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..errors import StoreError
from ..profile import Profile
from ..store.index import open_for_read, open_for_write
from ..store.ocr_cache import Cached
from ..support.deadline import Deadline
from ..workers.messages import Verdict
from .ocr_setup import OcrSetup


@dataclass
class OcrScheduler:
    """Answers a worker's questions about one file's pictures, and caches each one's text.

    The text of a file that is not in the index goes to `memory_cache` only, and never to the disk.
    """

    profile: Profile
    path: str
    setup: OcrSetup | None  # without one, it only hands out the text that is cached
    deadline: Deadline
    memory_cache: dict[bytes, Cached] = field(default_factory=dict)
    only_requested: bool = False
    message: int = 0  # its number, if the path is a mailbox
    _current: tuple[bytes, bytes] | None = None  # the file's digest and the picture's identity
    _attempted: set[bytes] = field(default_factory=set)

    def answer(self, question: str, *details: Any) -> Any:
        if question == "picture_masked":
            return self._replace_text(*details)
        return self._verdict(*details) if question == "picture" else self.finish_picture(*details)

    def finish_picture(self, text: str | None, is_whole: bool = False) -> bool:
        """Cache the current picture's text, or None if OCR failed. False if there is no picture."""
        if not (self._current and self.setup):
            return False
        (digest, identity), self._current = self._current, None
        cached = Cached(text, "" if text is None else self.setup.label(is_whole=is_whole))
        self.memory_cache[identity] = cached
        self._save(digest, identity, cached)
        return True

    def _replace_text(self, identity: bytes, text: str) -> None:
        if known := self.memory_cache.get(identity):
            self.memory_cache[identity] = known._replace(text=text)
        with (
            suppress(StoreError),
            open_for_write(self.profile.data, create=False) as index,
            index.transaction(),
        ):
            index.ocr_cache.replace_text(identity, text)

    def _verdict(
        self, digest: bytes, identity: bytes, remaining: int, is_requested: bool
    ) -> tuple[int, str]:
        """What the worker is to do with a picture, and the best text that is cached for it.

        `remaining` is 0 at first. For a deferred picture, it counts those that still have no text.
        """
        stored: dict[bytes, Cached] = {}
        with suppress(StoreError), open_for_read(self.profile.data) as index:
            stored = index.ocr_cache.texts(identity)
        known = list(filter(None, [self.memory_cache.get(identity), *stored.values()]))
        for each in known:
            if self.setup and each.text is not None and self.setup.is_current(each.engine):
                if stored.get(digest) != each:
                    self._save(digest, identity, each)  # so that it stays if the other file goes
                return Verdict.KNOWN.value, each.text
        has_failed = any(each.text is None or not each.engine for each in known)
        verdict = self._decide(digest, identity, remaining, is_requested, has_failed)
        return verdict.value, next((each.text for each in known if each.text), "")

    def _decide(
        self, digest: bytes, identity: bytes, remaining: int, is_requested: bool, has_failed: bool
    ) -> Verdict:
        if not self.setup or (self.only_requested and not is_requested):
            return Verdict.SKIP
        if not remaining and has_failed:
            return Verdict.DEFER  # it failed before, and must not block the rest
        if remaining and (
            identity in self._attempted or self._pending_in_index(digest) > remaining
        ):
            return Verdict.SKIP  # it may crash the worker, so store the rest first
        if self._attempted and self.deadline.passed():
            return Verdict.SKIP
        self._attempted.add(identity)
        self._current = digest, identity
        return Verdict.RECOGNISE

    def _pending_in_index(self, digest: bytes) -> int:
        with suppress(StoreError), open_for_read(self.profile.data) as index:
            file = index.catalog.file(self.path, self.message)
            if file and (stored := index.documents.find(digest, file.recipe)):
                return stored.pictures
        return 0

    def _save(self, digest: bytes, identity: bytes, cached: Cached) -> None:
        with (
            suppress(StoreError),
            open_for_write(self.profile.data, create=False) as index,
            index.transaction(),
        ):
            if index.catalog.file(self.path):
                index.ocr_cache.save(digest, identity, cached)
