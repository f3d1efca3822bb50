"""Finds the member at a place, checks it and all that is inside it, and writes it to a folder."""

import os
import posixpath
from dataclasses import replace
from functools import partial
from typing import Any

from ....extractors.attachments import is_refused
from ....extractors.detect import true_extension
from ....extractors.formats import PLAIN, extension_of, extract, format_of
from ....extractors.model import Document, Limits, Member, Section, Unreadable
from ...privacy.policy import member_test
from ...privacy.secret_names import is_suspect_name
from ...support import fs
from ...support.skip_reasons import SECRET_CONTENT, explain
from ...support.wording import listed, shortened
from ...text.dates import dates
from ..images.secrets import PictureReader, has_secret
from ..labels import masked_label
from ..messages import Job, size_detail
from ..reading import NotRead, read, read_bytes
from ..suspect_files import holds_secret
from .messages import NO_MEMBER, NOT_SAVED, REFUSED, Saved
from .names import safe_name


class _NotSaved(Exception):
    """Its arguments are the `failure` and `detail` of the reply."""


def save(job_fields: dict[str, Any], where: str, folder: bytes) -> dict[str, Any]:
    """Takes the fields of a `Job`, and returns those of a `Saved`.

    If the job is for a message of a mailbox, `where` is a place in that message. Without a
    folder the bytes are returned, and without a place too they are those of the whole file.
    """
    job = Job(**job_fields)._replace(path=os.fsdecode(job_fields["path"]))
    limits = Limits(refuses=member_test(job.excludes), lists_members=True)
    try:
        request = _Request(job, limits)
        is_whole = not (where or folder or job.message)
        saved = request.whole() if is_whole else request.run(where, os.fsdecode(folder))
    except Unreadable as error:
        saved = Saved(failure=error.reason, detail=error.detail)
    except NotRead as error:
        saved = Saved(failure=error.outcome.failure, detail=error.outcome.detail)
    except _NotSaved as error:
        saved = Saved(failure=error.args[0], detail=error.args[1])
    return saved._asdict()


class _Request:
    def __init__(self, job: Job, limits: Limits) -> None:
        self._job, self._limits = job, limits
        self._has_secret = False

    def whole(self) -> Saved:
        name, data = self._job.name, read_bytes(self._job)
        file = Member(name, len(data), None, partial(extract, data, name))
        self._check_content(file, self._limits, is_in_suspect=False)
        return Saved("", name, self._has_secret, data=data)

    def run(self, where: str, folder: str) -> Saved:
        top = f"message {self._job.message[0]}" if self._job.message else ""
        document = self._outermost()
        place, member, limits = self._find(document, top, _key(where))
        data = self._load(member)
        self._check(member, limits, is_in_suspect=False)
        name = safe_name(member.name, _extension_by_content(data))
        if not member.size and data and extension_of(name) != "eml":  # an attached message
            name += ".eml"
        if not folder:
            return Saved(place, name, self._has_secret, data=data)
        try:
            path = os.path.join(folder, os.fsdecode(name.encode()))
            with open(fs.extended(path), "xb", opener=_open_privately) as file:
                file.write(data)
        except OSError as error:
            raise _NotSaved(NOT_SAVED, f"It cannot be written: {error.strerror}.") from error
        saved = Saved(place, name, self._has_secret)
        if not (top or document.fields.sender):
            return saved
        title, sender = masked_label(document.title), masked_label(document.fields.sender)
        return saved._replace(title=title, sender=sender, date=_day_sent(document))

    def _outermost(self) -> Document:
        outcome, parse = read(self._job, lambda *question: None)
        if not parse:
            raise NotRead(outcome.failure, outcome.detail)
        document = parse(self._limits)
        if is_suspect_name(self._job.name):
            self._check_document(document, self._limits, is_suspect=True)
        return document

    def _find(self, document: Document, place: str, wanted: str) -> tuple[str, Member, Limits]:
        """The member's place, the member, and the limits at its depth. No other is unpacked."""
        limits = self._limits
        while True:
            section, wanted = _choose(document, wanted, place, limits)
            place, member = masked_label(_joined(place, section.where)), section.member
            assert member
            if is_refused(member.name, limits):
                raise _NotSaved(REFUSED, "The privacy rules refuse an attachment of that name.")
            if ", attachment " not in f", {wanted}":  # what is left is a place in its text
                return place, member, limits
            if _is_suspect(member):
                self._check(member, limits, is_in_suspect=False)
            limits = _deeper(limits)
            document = member.read(limits)

    def _load(self, member: Member) -> bytes:
        if not member.load:
            advice = "Open it to read it, or save one of its own attachments."
            raise _NotSaved(NOT_SAVED, f"It is an Outlook item, and not a file. {advice}")
        if member.size > self._job.max_bytes:
            raise _NotSaved(NOT_SAVED, f"It is {size_detail(self._job.max_bytes)}.")
        try:
            return member.load()
        except (Unreadable, MemoryError):
            raise
        except Exception as error:  # unpackers raise all kinds of exception on broken data
            raise Unreadable("damaged", type(error).__name__) from error

    def _check(self, member: Member, limits: Limits, *, is_in_suspect: bool) -> None:
        """A copy is whole, so it is refused if any file inside it would be."""
        if is_refused(member.name, limits):
            raise _NotSaved(REFUSED, "It holds a file that the privacy rules refuse by its name.")
        self._check_content(member, _deeper(limits), is_in_suspect=is_in_suspect)

    def _check_content(self, member: Member, limits: Limits, *, is_in_suspect: bool) -> None:
        is_suspect = is_in_suspect or _is_suspect(member)
        try:
            document = member.read(limits)
        except MemoryError:
            raise
        except Exception as error:
            reason = error.reason if isinstance(error, Unreadable) else "damaged"
            if reason == "too_large" or (reason != "empty" and _is_suspect(member)):
                cause = f"It cannot be checked for credentials: {explain(reason)}."
                raise _NotSaved(REFUSED, cause) from error
        else:
            self._check_document(document, limits, is_suspect=is_suspect)

    def _check_document(self, document: Document, limits: Limits, *, is_suspect: bool) -> None:
        own = [Section(document.title), *(each for each in document.sections if not each.member)]
        is_masked = holds_secret(own)
        self._has_secret |= is_masked
        if is_suspect:
            ocr = PictureReader(self._job)
            texts = (ocr.read(picture) for each in own for picture in each.pictures)
            if is_masked or any(map(has_secret, texts)):
                raise _NotSaved(REFUSED, f"It is refused: {explain(SECRET_CONTENT)}.")
            if ocr.has_missed_print:
                cause = "Its name suggests a credential, and OCR cannot check its pictures."
                raise _NotSaved(REFUSED, cause)
        for section in document.sections:
            if section.member:
                self._check(section.member, limits, is_in_suspect=is_suspect)


def _choose(document: Document, wanted: str, above: str, limits: Limits) -> tuple[Section, str]:
    """The member that `wanted` begins with, and the rest of `wanted`."""
    members = {_key(each.where): each for each in reversed(document.sections) if each.member}
    if fitting := [key for key in members if f"{wanted}, ".startswith(f"{key}, ")]:
        key = max(fitting, key=len)  # a name may have a comma in it
        return members[key], wanted[len(key) + 2 :]
    allowed = [
        each
        for each in document.sections
        if each.member and not is_refused(each.member.name, limits)
    ]
    # A name alone will do, and so will no place at all, where only one member fits.
    name = wanted.removeprefix("attachment ")
    endings = f"attachment {name}", f"/{name}"
    named = [each for each in allowed if not name or _key(each.where).endswith(endings)]
    if len(named) == 1:
        return named[0], ""
    places = [f"“{shortened(masked_label(_joined(above, s.where)), 200)}”" for s in allowed]
    advice = f"Give `where` as one of {listed(places, 10)}." if places else "It has none to save."
    raise _NotSaved(NO_MEMBER, advice)


def _day_sent(message: Document) -> str:
    header = next((each.text for each in message.sections if each.where == "header"), "")
    lines = (line for line in header.splitlines() if line.startswith("Date: "))
    return next((date.interpretations[0] for line in lines for date in dates(line)), "")


def _deeper(limits: Limits) -> Limits:
    if limits.nesting <= 0:
        raise _NotSaved(NOT_SAVED, "It is nested too deeply.")
    return replace(limits, nesting=limits.nesting - 1)


def _is_suspect(member: Member) -> bool:
    return is_suspect_name(posixpath.basename(member.name.replace("\\", "/")))


def _extension_by_content(data: bytes) -> str:
    extension = true_extension(data, "")
    return "" if format_of(f"a.{extension}") is PLAIN else extension


def _open_privately(path: str, flags: int) -> int:
    return fs.open(path, flags, 0o600)


def _joined(*places: str) -> str:
    return ", ".join(filter(None, places))


def _key(where: str) -> str:
    return masked_label(where).casefold()
