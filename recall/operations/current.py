"""What does this file say now? Its bytes are always read; they are parsed only if they are new."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass

from ...extractors.formats import reason_not_to_read
from ..errors import CannotRead, Refused, StoreError
from ..indexing import disk, jobs
from ..indexing.pool import opening_pool
from ..paths import locate, shown
from ..policy import Refusal
from ..profile import Profile
from ..reasons import explain
from ..store import blocks
from ..store.index import reading
from ..text.passages import Passage
from .gate import Gate


@dataclass(frozen=True, slots=True)
class Text:
    characters: int
    blocks: list[bytes]
    gaps: list[str]

    def passages(self) -> Iterator[Passage]:
        for block in self.blocks:
            yield from blocks.unpack(block)


# The last file parsed here, so that paging through one that is not indexed parses it once.
_last: dict[tuple[bytes, str], Text] = {}


def current_text(profile: Profile, spelling: str) -> tuple[str, Text]:
    """The file's path as the disk spells it, and its masked text."""
    path = locate(spelling, profile.cwd)
    resolved = profile.policy.admit(path)
    name = os.path.basename(resolved)
    _require_readable(profile, path, name)
    recipe = jobs.recipe_for(name, profile.settings)
    known: list[Text] = []

    def is_known(digest: bytes) -> bool:
        known.extend(
            filter(None, [_last.get((digest, recipe)) or _stored(profile, digest, recipe)])
        )
        return bool(known)

    job = jobs.job_for(resolved, name, profile.settings)
    outcome = opening_pool(profile.settings.worker_python).submit(job, is_known).result()
    if outcome.failure == jobs.GONE:
        raise CannotRead(f"{shown(path)} changed as it was being opened. Try again.")
    if outcome.failure:
        raise _unreadable(path, outcome.failure, outcome.detail)
    if not (content := outcome.content):
        return path, known[0]
    if content.reason:
        raise _unreadable(path, content.reason, content.detail)
    text = Text(content.characters, [block for _, block in content.blocks], content.gaps)
    _last.clear()
    _last[outcome.digest, recipe] = text
    return path, text


def _require_readable(profile: Profile, path: str, name: str) -> None:
    try:
        mode = os.stat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        if disk.has_stub(path):
            raise _unreadable(path, "placeholder") from None
        gate = Gate(profile)
        if (root := gate.choices.root_of(path)) and shown(root) in gate.missing_roots:
            advice = f"{shown(root)} is offline. Connect it and try again."
            raise CannotRead(f"{shown(path)} cannot be reached: {advice}") from None
        raise CannotRead(f"There is no file at {shown(path)}. Search for it again.") from None
    except OSError as error:
        raise _unreadable(path, "no_access", error.strerror or "") from error
    if stat.S_ISDIR(mode):
        if refusal := profile.policy.refusal(path, folder=True):
            raise Refused(refusal.sentence(path))
        raise CannotRead(f"{shown(path)} is a folder. Search inside it with the `path` filter.")
    if not stat.S_ISREG(mode):
        raise Refused(Refusal("not_a_regular_file").sentence(path))
    if reason := reason_not_to_read(name):
        raise _unreadable(path, reason)


def _stored(profile: Profile, digest: bytes, recipe: str) -> Text | None:
    try:
        with reading(profile.data) as index:
            stored = index.documents.find(digest, recipe)
            if stored and not stored.reason:
                return Text(stored.characters, index.documents.blocks(stored.id), stored.gaps)
    except StoreError:
        pass  # opening a file does not need the index
    return None


def _unreadable(path: str, reason: str, detail: str = "") -> CannotRead:
    return CannotRead(f"{shown(path)} cannot be read: {explain(reason, detail)}.")
