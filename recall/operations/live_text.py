"""Gives a file's present text. Its bytes are always read, and are parsed only if they are new."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from ...extractors.formats import reason_not_to_read
from ...extractors.mail.stores import Listed
from ..errors import CannotRead, Refused, StoreError
from ..indexing.ocr_scheduler import OcrScheduler
from ..indexing.ocr_setup import install_advice, ocr_setup
from ..privacy.policy import Refusal
from ..profile import Profile
from ..store import text_blocks
from ..store.documents import DocumentRow
from ..store.index import open_for_read
from ..store.ocr_cache import Cached
from ..store.schema import PASSAGE_BITS, Content
from ..support import file_status, packages
from ..support.deadline import Deadline
from ..support.paths import display_path, locate
from ..support.skip_reasons import SECRET_CONTENT, STARVED, UNREAD_PRINT, explain, unread_parts
from ..support.wording import listed
from ..text.passages import Passage
from ..workers import messages, recipes
from ..workers.pool import opening_pool
from .gate import Gate
from .mailboxes import Mailbox, joined, numbers_in

# Someone is waiting, so OCR reads what it can in this time, and the next call goes on.
_OCR_SECONDS = 12
# With less typed text than this, a document's pictures probably hold what it says.
_MIN_TYPED_CHARS = 2000
_PAGE = re.compile(r"(?:page|slide) (\d+)")


@dataclass(frozen=True, slots=True)
class Text:
    """A document's masked text, from the index or from a worker, in compressed blocks."""

    document: DocumentRow | Content
    blocks: list[bytes]
    digest: bytes = b""  # of the bytes that it was read from
    messages: tuple[Listed, ...] = ()  # those that it was read from, if the file is a mailbox
    note: str = ""  # which of the mailbox's messages those are

    @property
    def characters(self) -> int:
        return self.document.characters

    @property
    def gaps(self) -> list[str]:
        return unread_parts(self.document.gaps, self.document.pictures - self.document.scans)

    @property
    def caveats(self) -> list[str]:
        """Sentences on how the text differs from what a person sees in the file."""
        gaps = [f"Not read: {listed(self.gaps)}."] if self.gaps else []
        gaps += [self.note] if self.note else []
        if not (places := self.document.tracked):
            return gaps
        inside = f" in {listed(places, 3)}" if all(places) else ""
        accepted = "The text reads as if all were accepted: insertions are in, deletions are out."
        return [f"It has tracked changes{inside}. {accepted}", *gaps]

    @property
    def has_pdf(self) -> bool:
        """Whether it is a PDF, or has one inside."""
        return any(reader.startswith("pdf:") for reader in self.document.readers.split())

    @property
    def pages(self) -> int:
        """How many pages or slides it has. Format 1 stored no count, so the last is looked for."""
        places = (_PAGE.match(passage.where) for passage in self.passages())
        return self.document.pages or max(
            (int(at[1]) for at in takewhile(bool, places) if at), default=0
        )

    def passages(self) -> Iterator[Passage]:
        for block in self.blocks:
            yield from text_blocks.unpack(block)


class _IsMailbox(Exception):
    """The file's messages must be read one by one."""


class _Moved(CannotRead):
    """The message is not where it was listed."""


# The last file parsed here, and what OCR has read of it, so that paging through a file that is
# not indexed does that work once.
_text_cache: dict[tuple[bytes, str], Text] = {}
_ocr_cache: dict[bytes, Cached] = {}
_MAX_CACHED_PICTURES = 5000


def current_text(
    profile: Profile, typed_path: str, where: str = "", find: str = ""
) -> tuple[str, Text]:
    """The file's path as the disk spells it, and its masked text. OCR begins at `where`.

    Of a mailbox, only the messages that `where` names are read; or else those that best fit
    `find`, or the last ones.
    """
    path = locate(typed_path, profile.cwd)
    resolved = profile.policy.admit(path)
    Gate(profile).require_to_open(path)
    require_readable(profile, path, os.path.basename(resolved))
    job = messages.job_for(resolved, profile.settings, profile.is_page(path))
    try:
        return path, _file_text(profile, path, job, where)
    except _IsMailbox:
        return path, _mailbox_text(profile, path, job, where, find)


def _mailbox_text(profile: Profile, path: str, job: messages.Job, where: str, find: str) -> Text:
    mailbox = Mailbox(profile, path, job)
    chosen, note = mailbox.select(where, find)

    def read(message: Listed, *, with_ocr: bool) -> Text:
        inside = where.lower().partition(f"message {message.number}")[2].lstrip(", ")
        its_job = job._replace(message=message[:])
        return replace(_file_text(profile, path, its_job, inside, with_ocr), messages=(message,))

    if len(chosen) == 1:
        try:
            text = read(chosen[0], with_ocr=True)
        except _Moved:
            text = read(mailbox.find_again(chosen[0]), with_ocr=True)
        return replace(
            text, blocks=_packed(joined([(chosen[0].number, text.passages())])), note=note
        )
    texts, gaps = [], []
    for message in chosen:
        try:
            texts.append(text := read(message, with_ocr=False))
            gaps += [f"{gap} in message {message.number}" for gap in text.gaps]
        except (CannotRead, Refused):
            gaps.append(f"message {message.number}")
    passages = joined([(text.messages[0].number, text.passages()) for text in texts])
    content = Content(characters=text_blocks.length_of(passages), gaps=gaps)
    return Text(content, _packed(passages), messages=tuple(chosen), note=note)


def _packed(passages: Iterable[Passage]) -> list[bytes]:
    return [block for _, block in text_blocks.pack(passages)]


def _file_text(
    profile: Profile, path: str, job: messages.Job, where: str, with_ocr: bool = True
) -> Text:
    text, failure = _read(profile, path, job, OcrScheduler(profile, path, None, Deadline(0)))
    document = text.document
    needs_ocr = document.scans or (document.pictures and document.characters < _MIN_TYPED_CHARS)
    is_wanted = with_ocr and (needs_ocr or (where and document.pictures))
    if is_wanted and (setup := ocr_setup(profile)):
        if len(_ocr_cache) > _MAX_CACHED_PICTURES:
            _ocr_cache.clear()
        deadline = Deadline(_OCR_SECONDS)
        scheduler = OcrScheduler(profile, path, setup, deadline, _ocr_cache, not needs_ocr)
        text, failure = _read(
            profile, path, setup.job(job, " ".join(where.lower().split())), scheduler
        )
    elif needs_ocr and document.reason:
        raise CannotRead(f"{_unreadable(path, document.reason)} {install_advice(profile)}")
    if text.document.reason == SECRET_CONTENT:
        raise Refused(Refusal(SECRET_CONTENT).sentence(path))
    if text.document.reason:
        more = "OCR has found no text yet; try again" if text.document.pictures else ""
        raise _unreadable(path, text.document.reason, text.document.detail or failure or more)
    return text


def offline_text(profile: Profile, typed_path: str, where: str = "") -> tuple[str, Text] | None:
    """The path and the stored text of an indexed file, if the file itself cannot be reached."""
    path, gate = locate(typed_path, profile.cwd), Gate(profile)
    profile.policy.admit(path)
    gate.require_to_open(path)
    with suppress(StoreError), open_for_read(profile.data) as index:
        file = index.catalog.file(path)
        if file and file.is_mailbox and (numbers := numbers_in(where)):
            file = index.catalog.file(path, numbers.start)
        is_offline = file and gate.admits(file) and gate.state(file) == "offline"
        if file and is_offline and (stored := index.documents.get(file.document or 0)):
            # Not its blocks as they are stored, which older rules may have masked.
            passages: Iterable[Passage] = (
                () if stored.reason else index.documents.passages_from(stored.id << PASSAGE_BITS)
            )
            if file.message:
                passages = joined([(file.message, passages)])
            return path, Text(stored, _packed(passages))
    return None


def _read(
    profile: Profile, path: str, job: messages.Job, scheduler: OcrScheduler
) -> tuple[Text, str]:
    """The text, and why OCR failed if it did."""
    recipe = recipes.recipe_for(
        job.name, profile.settings, job.is_page, is_message=bool(job.message)
    )
    known: list[Text] = []

    def answer(question: str, *details: Any) -> Any:
        if question == "has_picture_text":
            return has_picture_text(profile, details[0])
        if job.ocr or question != "known":
            return question != "known" and scheduler.answer(question, *details)
        for text in (
            stored_text(profile, details[0], recipe),
            _text_cache.get((details[0], recipe)),
        ):
            if text and recipes.is_current(text.document.readers, profile.settings):
                known.append(text)
        return bool(known)

    pool = opening_pool(profile)
    outcome, cause = pool.submit(job, answer).result(), ""
    # If the worker dies, the picture that it was on is marked as failed, and the rest are read.
    while not outcome.digest and outcome.failure != STARVED and scheduler.finish_picture(None):
        cause, outcome = explain(outcome.failure), pool.submit(job, answer).result()
    if outcome.failure == messages.IS_MAILBOX:
        raise _IsMailbox
    if outcome.failure in (messages.GONE, messages.MOVED):
        error = _Moved if outcome.failure == messages.MOVED else CannotRead
        raise error(f"{display_path(path)} changed as it was being opened. Try again.")
    if not outcome.digest:
        raise _unreadable(path, outcome.failure, outcome.detail)
    if not (content := outcome.content):
        return min(known, key=lambda text: text.document.pictures), ""
    text = Text(
        content._replace(terms=[], facts=()), [block for _, block in content.blocks], outcome.digest
    )
    _text_cache.clear()
    # The user may install a missing language, and open the file again.
    if not any(UNREAD_PRINT in phrase for phrase in (content.detail, *content.gaps)):
        _text_cache[outcome.digest, recipe] = text
    return text, outcome.detail or cause


def require_readable(profile: Profile, path: str, name: str) -> None:
    try:
        status = packages.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        if file_status.has_stub(path):
            raise _unreadable(path, "placeholder") from None
        if root := Gate(profile).offline_root(path):
            advice = f"{display_path(root)} is offline. Connect it and try again."
            raise CannotRead(f"{display_path(path)} cannot be reached: {advice}") from None
        raise CannotRead(
            f"There is no file at {display_path(path)}. Search for it again."
        ) from None
    except OSError as error:
        raise _unreadable(path, "no_access", error.strerror or "") from error
    if packages.is_package(path) and file_status.is_placeholder(status):
        raise _unreadable(path, "placeholder")
    if stat.S_ISDIR(status.st_mode):
        if refusal := profile.policy.refusal(path, folder=True):
            raise Refused(refusal.sentence(path))
        raise CannotRead(
            f"{display_path(path)} is a folder. Search inside it with the `path` filter."
        )
    if not stat.S_ISREG(status.st_mode):
        raise Refused(Refusal("not_a_regular_file").sentence(path))
    if reason := reason_not_to_read(name):
        raise _unreadable(path, reason)


def stored_text(profile: Profile, digest: bytes, recipe: str) -> Text | None:
    # Opening a file does not need the index.
    with suppress(StoreError), open_for_read(profile.data) as index:
        if stored := index.documents.find(digest, recipe):
            if index.documents.has_outdated_masking(stored.id):  # it was unlocked long ago
                passages = index.documents.passages_from(stored.id << PASSAGE_BITS)
                return Text(stored, _packed(passages), digest)
            return Text(stored, index.documents.blocks(stored.id), digest)
    return None


def has_picture_text(profile: Profile, digest: bytes) -> bool:
    with suppress(StoreError), open_for_read(profile.data) as index:
        return digest in index.ocr_cache.digests()
    return False


def _unreadable(path: str, reason: str, detail: str = "") -> CannotRead:
    return CannotRead(f"{display_path(path)} cannot be read: {explain(reason, detail)}.")
