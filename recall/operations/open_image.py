"""Gives a page or a picture as an image, with its text."""

import os
from base64 import b64encode
from tempfile import TemporaryDirectory

from ..errors import BadArgument, CannotRead, RecallError, Refused
from ..indexing.ocr_setup import install_advice, ocr_setup
from ..privacy.masking.mask import MASK
from ..privacy.policy import Refusal
from ..profile import Profile
from ..results import Image, OpenResult
from ..support.paths import display_path, locate
from ..support.skip_reasons import SECRET_CONTENT, explain
from ..support.wording import add_note, shortened
from ..text.passages import Passage
from ..text.snippets import snippet
from ..workers import messages
from ..workers.images.messages import MASKED, NO_PLACE, NOT_DRAWN, UNCHECKED, Shown, Wanted
from ..workers.pool import opening_pool
from .excerpt import MOST_CHARS, READING_CHARS, Excerpt, result_for
from .gate import Gate
from .live_text import Text, current_text
from .mailboxes import numbers_in
from .open import Selection, find_in, part_of, passages_in, place_to_read, selected_extent, within
from .where import first_place

# Enough of a passage to tell which page it is on.
_SAMPLE_CHARS = 300
_MAX_RECENT = 12

# A person who types sees one page again and again with other marks, and OCR takes seconds.
_recent: dict[tuple[bytes, messages.Job, Wanted], Shown] = {}


def open_image(profile: Profile, typed_path: str, selection: Selection) -> OpenResult:
    path, text, own, shown = drawn(profile, typed_path, selection)
    if not shown.image:
        raise _error(profile, path, shown, selection.where)
    size = min(selection.max_chars or READING_CHARS, MOST_CHARS)
    result = _text_result(profile, path, text, own, shown, size)
    data = b64encode(shown.image["data"]).decode()
    result["where"], result["image"] = shown.where, Image(**shown.image | {"data": data})  # type: ignore[typeddict-item]
    if shown.pages:
        result["pages"] = shown.pages
    if shown.others:
        result["images"] = list(shown.others)
    unchecked = "OCR has not checked it for passwords and keys: repeat none that it shows."
    add_note(result, shown.note, "" if shown.is_checked else unchecked)
    return result


def drawn(
    profile: Profile, typed_path: str, selection: Selection, *, with_words: bool = False
) -> tuple[str, Text | None, list[Passage], Shown]:
    """The file's path and text, the passages of the place, and its image or why there is none."""
    path = locate(typed_path, profile.cwd)
    resolved = profile.policy.admit(path)
    Gate(profile).require_to_open(path)
    text, no_text = None, None
    try:
        _, text = current_text(profile, path, place_to_read(selection))
        selection = within(text, selection)
    except CannotRead as error:
        no_text = error  # a photograph has none, and can still be shown
    if no_text and (selection.find or selection.offset):
        raise no_text
    text_at, sample = _selected(profile, path, text, selection) if text else ("", "")
    where = "" if selection.find or selection.offset else first_place(selection.where)
    message = _message_at(text, text_at or where) if text else ()
    wanted = Wanted(where, text_at, sample, profile.role == "owner", b"", with_words=with_words)
    digest = text.digest if text else b""
    shown = _draw(profile, resolved, message, wanted, digest)
    if no_text and not shown.digest:
        raise no_text
    if shown.failure == messages.GONE or (digest and shown.digest not in (b"", digest)):
        raise CannotRead(f"{display_path(path)} changed as it was being opened. Try again.")
    own = [p for p in text.passages() if p.where == shown.text_at] if text and shown.text_at else []
    # The text may have been read by OCR that is off now, or that saw more.
    if any(MASK in passage.text for passage in own):
        shown = Shown(failure=MASKED, detail=shown.text_at)
    return path, text, own, shown


def _selected(profile: Profile, path: str, text: Text, selection: Selection) -> tuple[str, str]:
    """The place of the text that the arguments select, and a sample of it. Empty if none do."""
    offset = selection.offset
    if offset >= text.characters:
        raise BadArgument(f"offset {offset} is past the end: the text has {text.characters}.")
    if not (offset or selection.find or selection.where):
        return "", ""
    try:
        extent = selected_extent(text, selection)
    except BadArgument:
        if selection.find:
            raise
        return "", ""  # a place may have a picture and no text
    if not selection.find:
        passage = next(passages_in(text, extent))
        return passage.where, passage.text[max(extent.start - passage.start, 0) :][:_SAMPLE_CHARS]
    ranked, highlights = find_in(profile, path, text, extent, selection)
    if not ranked:
        raise BadArgument(f"No text matches: {shortened(selection.find, 200)}. Give `where`.")
    position = snippet(ranked[0].text, highlights, ranked[0].language).position
    return ranked[0].where, ranked[0].text[position:][:_SAMPLE_CHARS]


def _message_at(text: Text, where: str) -> tuple[object, ...]:
    """The fields of the message that has this place, or of the last one. Empty if no mailbox."""
    numbers = numbers_in(where) if text.messages else None
    return max(
        (each[:] for each in text.messages if not numbers or each.number in numbers), default=()
    )


def _draw(
    profile: Profile, resolved: str, message: tuple[object, ...], wanted: Wanted, digest: bytes
) -> Shown:
    job = messages.job_for(resolved, profile.settings, is_page=False)._replace(message=message)
    if setup := ocr_setup(profile):
        job = setup.job(job, "")
    if known := _recent.get((digest, job, wanted)):
        return known
    with TemporaryDirectory(prefix="recall-", ignore_cleanup_errors=True) as folder:
        request = wanted._replace(folder=os.fsencode(folder))
        arguments = job._asdict() | {"path": os.fsencode(resolved)}, request._asdict()
        call = messages.RemoteCall(
            "workers.images.show", "show", arguments, job.seconds, job.memory
        )
        reply = opening_pool(profile).call(call).result()
    if reply.failure:
        cause = reply.detail if reply.failure == "failed" else explain(reply.failure, reply.detail)
        raise CannotRead(f"The image could not be made: {cause}.")
    shown = Shown(**reply.value)
    if wanted.with_words and shown.image:
        if len(_recent) >= _MAX_RECENT:
            _recent.clear()
        _recent[shown.digest, job, wanted] = shown
    return shown


def _text_result(
    profile: Profile, path: str, text: Text | None, own: list[Passage], shown: Shown, max_chars: int
) -> OpenResult:
    """A result with the text of the place shown, and no more."""
    if not (text and own):
        return result_for(path, Excerpt(shown.text[:max_chars], 0), text.characters if text else 0)
    length = own[-1].start + len(own[-1].text) - own[0].start
    return part_of(profile, path, text, Selection(own[0].start, min(length, max_chars), "", ""))


def _error(profile: Profile, path: str, shown: Shown, where: str) -> RecallError:
    name = display_path(path)
    if shown.failure == SECRET_CONTENT:
        return Refused(Refusal(SECRET_CONTENT).sentence(path))
    if shown.failure == MASKED:
        return Refused(
            f"{name} is not shown at “{shown.detail}”, where it seems to hold a password or key. "
            "Open it without `image` for its masked text."
        )
    if shown.failure == UNCHECKED:
        advice = "" if ocr_setup(profile) else install_advice(profile)
        return Refused(f"{name} is not shown, as OCR cannot check it for secrets. {advice}".strip())
    if shown.failure == NO_PLACE:
        at = f" at “{shortened(where, 200)}”" if where else " there"
        return BadArgument(f"{name} has no page or picture{at}. {shown.detail}")
    if shown.failure == NOT_DRAWN:
        return CannotRead(f"{name} cannot be shown. {shown.detail}")
    if shown.failure == "encrypted":  # unlocking stores only its text
        return CannotRead(f"{name} cannot be shown: it needs a password. Open its text instead.")
    return CannotRead(f"{name} cannot be shown: {explain(shown.failure, shown.detail)}.")
