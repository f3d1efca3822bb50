"""Forgets a path: hides it at once, erases its text, and keeps it out until it is named."""

from ..errors import BadArgument, Busy, DamagedIndex
from ..indexing.maintenance import erase_forgotten, update_terms
from ..profile import Profile
from ..results import ForgetResult
from ..store import saved_files
from ..store.choices import Choices, editing_choices, load_choices
from ..store.database import database_path, discard
from ..store.index import open_for_read, open_for_write
from ..support import fs
from ..support.deadline import Deadline
from ..support.paths import display_path, locate, within
from ..support.wording import add_note, listed
from . import last_search, opened
from .gate import Gate

# Within the 30 seconds that Hermes waits for a slash command. Later runs do what is left.
_ERASING_SECONDS = 15


def forget(profile: Profile, typed_path: str) -> ForgetResult:
    located = locate(typed_path, profile.cwd)
    before = load_choices(profile.data)
    gate = Gate(profile)
    gate.require(located)
    # A link is forgotten along with what it leads to.
    paths = gate.spellings(located)
    if not any(fs.lexists(path) or _is_known(profile, before, path) for path in paths):
        raise BadArgument(
            f"{display_path(located)} does not exist and is not indexed. Nothing was forgotten."
        )
    with editing_choices(profile.data) as choices:
        for path in paths:
            choices.forget(path)
        choices.forgets += 1
    saved_files.clear(profile.data)
    return _erase(profile, before, choices)


def forget_all(profile: Profile) -> ForgetResult:
    """Drop every root, and with them all indexed text. Forgotten paths stay forgotten."""
    before = load_choices(profile.data)
    with editing_choices(profile.data) as choices:
        choices.roots.clear()
        choices.forgets += 1
    saved_files.clear(profile.data)
    return _erase(profile, before, choices) | {"cleared": True}


def erase_removed(profile: Profile) -> ForgetResult:
    """Leave no trace of text that has just been taken out of the index."""
    with editing_choices(profile.data) as choices:
        choices.forgets += 1
    return _erase(profile, choices, choices)


def _is_known(profile: Profile, choices: Choices, path: str) -> bool:
    if path in choices.forgotten or any(within(root, path) for root in choices.roots):
        return True
    with open_for_read(profile.data) as index:
        return any(index.catalog.files_under(path))


def _erase(profile: Profile, before: Choices, after: Choices) -> ForgetResult:
    last_search.clear(profile.data)
    opened.drop_forgotten(profile)
    result = ForgetResult(files_removed=0, files_remaining=0)
    try:
        with open_for_read(profile.data) as index:
            files = [f for f in index.catalog.all_files() if before.covers(f.path, f.target)]
        files = [file for file in files if profile.may_see(file.path)]
        kept = [file for file in files if after.covers(file.path, file.target)]
        before_count, remaining = (sum(not f.message for f in each) for each in (files, kept))
        result["files_removed"], result["files_remaining"] = before_count - remaining, remaining
        dropped = {file.document for file in set(files).difference(kept) if not file.reason}
        if copies := [display_path(f.label) for f in kept if f.document and f.document in dropped]:
            names = listed(copies)
            add_note(result, f"The same text is still indexed in copies elsewhere: {names}.")
        if not _scrub(profile):
            add_note(result, "It is hidden now. The next index run or refresh finishes erasing it.")
    except DamagedIndex:
        discard(profile.data)
        result["files_remaining"] = 0
        result["note"] = (
            "The index was damaged, so all of it was deleted. Index again to restore the rest."
        )
    return result


def _scrub(profile: Profile) -> bool:
    """Erase forgotten text from the database files. False if a later run must finish it."""
    if not database_path(profile.data).exists():
        return True
    try:
        with open_for_write(profile.data, lambda waited: waited < 5) as index:
            deadline = Deadline(_ERASING_SECONDS)
            is_erased = erase_forgotten(index, profile.data, deadline)
            if is_erased:
                update_terms(index, deadline)
            return is_erased
    except Busy:
        return False
