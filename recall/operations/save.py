"""Copies an attachment or archive member to a file of its own, to be sent, or gives its bytes."""

import os

from ..errors import BadArgument, CannotRead, RecallError, Refused
from ..indexing.ocr_setup import ocr_setup
from ..profile import Profile
from ..results import OpenResult
from ..store import saved_files
from ..support import packages
from ..support.paths import display_path, locate
from ..support.skip_reasons import explain
from ..support.wording import add_note, shortened
from ..workers import messages
from ..workers.pool import opening_pool
from ..workers.saving.messages import NO_MEMBER, NOT_SAVED, REFUSED, Saved
from .excerpt import Excerpt, result_for
from .gate import Gate
from .live_text import require_readable
from .mailboxes import Mailbox, numbers_in

MAX_DOWNLOAD_BYTES = 100_000_000  # a download is held in memory
_HOW_TO_SEND = "To send it in a chat, put MEDIA:PATH in the reply, with that path and no backticks."
_CHECK_THE_MESSAGE = (
    "Messages are renumbered when a mailbox is compacted, so check that this is the one you meant "
    "before you send the file. If it is not, search again."
)
_UNMASKED = "It seems to hold a password or key, which the copy does not mask."


def save_member(profile: Profile, typed_path: str, where: str) -> OpenResult:
    if profile.is_confined:
        raise Refused(
            "`save` is for the owner, on the machine that has the documents: not for a reader, a "
            "server's client or a sandboxed agent. Open the attachment without it for its text."
        )
    path, job = _admitted(profile, typed_path)
    with saved_files.new_folder(profile.data) as folder:
        saved = _copy(profile, job, where, folder)
        if saved.failure == messages.IS_MAILBOX:
            saved = _copy_from_mailbox(profile, path, job, where, folder)
        Gate(profile).require_to_open(path)  # it may have been forgotten meanwhile
        if saved.failure:
            raise _error(path, where, saved)
    saved_files.clean(profile.data)
    result = result_for(path, Excerpt("", 0, where=saved.where), 0)
    result["saved"] = os.path.join(display_path(folder), saved.name)
    if saved.title or saved.sender or saved.date:
        _name_the_message(result, saved)
    add_note(result, _UNMASKED * saved.has_secret, _HOW_TO_SEND if profile.speaker else "")
    return result


def download(profile: Profile, typed_path: str, where: str) -> Saved:
    """The name and bytes of the attachment at `where`, or of the file. No copy is written."""
    if profile.is_confined:
        raise Refused("Downloads are for the owner, on the machine that has the documents.")
    path, job = _admitted(profile, typed_path)
    job = job._replace(max_bytes=min(job.max_bytes, MAX_DOWNLOAD_BYTES))
    if not where and packages.is_package(path):
        raise CannotRead(f"{display_path(path)} is a folder on the disk. Open it from there.")
    saved = _copy(profile, job, where, "")
    if saved.failure == messages.IS_MAILBOX:
        if not where:
            raise CannotRead("This is a whole mailbox. Only its attachments can be downloaded.")
        saved = _copy_from_mailbox(profile, path, job, where, "")
    Gate(profile).require_to_open(path)  # it may have been forgotten meanwhile
    if saved.failure == NO_MEMBER:
        raise CannotRead(f"{display_path(path)} does not hold that attachment.")
    if saved.failure:
        raise _error(path, where, saved)
    return saved


def _admitted(profile: Profile, typed_path: str) -> tuple[str, messages.Job]:
    path = locate(typed_path, profile.cwd)
    resolved = profile.policy.admit(path)
    Gate(profile).require_to_open(path)
    require_readable(profile, path, os.path.basename(resolved))
    return path, messages.job_for(resolved, profile.settings, is_page=False)


def _name_the_message(result: OpenResult, saved: Saved) -> None:
    """A number from an earlier result may mean another message once the mailbox is compacted."""
    result["title"], result["sender"], result["date"] = saved.title, saved.sender, saved.date
    title, sender = shortened(saved.title, 100), shortened(saved.sender, 100)
    day = saved.date or "an unknown date"
    source = f"It is from the message “{title}”, sent by “{sender}” on {day}."
    add_note(result, source, _CHECK_THE_MESSAGE * saved.where.startswith("message "))


def _copy_from_mailbox(
    profile: Profile, path: str, job: messages.Job, where: str, folder: str
) -> Saved:
    top, _, inside = where.partition(",")
    if len(numbers_in(top) or ()) != 1:
        example = "“message 12, attachment quote.pdf”"
        raise BadArgument(f"{display_path(path)} is a mailbox. Give `where` as {example}.")
    mailbox = Mailbox(profile, path, job)
    (message,), _ = mailbox.select(top)
    saved = _copy(profile, job._replace(message=message[:]), inside, folder)
    if saved.failure != messages.MOVED:
        return saved
    return _copy(profile, job._replace(message=mailbox.find_again(message)[:]), inside, folder)


def _copy(profile: Profile, job: messages.Job, where: str, folder: str) -> Saved:
    if setup := ocr_setup(profile):
        job = setup.job(job, "")
    arguments = job._asdict() | {"path": os.fsencode(job.path)}, where, os.fsencode(folder)
    call = messages.RemoteCall("workers.saving.save", "save", arguments, job.seconds, job.memory)
    reply = opening_pool(profile).call(call).result()
    if reply.failure:
        cause = reply.detail if reply.failure == "failed" else explain(reply.failure, reply.detail)
        raise CannotRead(f"The copy could not be made: {cause}.")
    return Saved(**reply.value)


def _error(path: str, where: str, saved: Saved) -> RecallError:
    name, at = display_path(path), f" at “{shortened(where, 200)}”" if where else ""
    if saved.failure in (messages.GONE, messages.MOVED):
        return CannotRead(f"{name} changed as it was being opened. Try again.")
    if saved.failure == NO_MEMBER:
        return BadArgument(f"{name} has no single attachment{at}. {saved.detail}")
    cause = saved.detail
    if saved.failure not in (REFUSED, NOT_SAVED):
        cause = f"It cannot be read: {explain(saved.failure, saved.detail)}."
    kind = Refused if saved.failure == REFUSED else CannotRead
    return kind(f"Nothing was saved from {name}{at}. {cause}")
