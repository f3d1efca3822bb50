"""Saves a pass of a dream wholly or not at all, and undoes one.

A record of the pass, with each page before and after, is written first. Then the pages are
replaced. Saving the state commits the pass, and its record becomes a backup. The next writer rolls
back a record that was never committed.
"""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from pathlib import Path

from ...errors import Busy, RecallError, StoreError
from ...notes.page_store import INDEX_PAGE, PageStore, page_lock
from ...notes.vault import vault_relative
from ...profile import Profile, person_in
from ...store.atomic_files import (
    append_lines,
    delete_file,
    make_private,
    replace_file,
    replace_json,
)
from ...support import fs
from ...support.hermes_home import homes_beside
from ...support.wording import local_time, plural
from ..forgetting.forget_claims import rewrite_index_page
from ..forgetting.withdrawn import changing_pages, pass_under_way
from ..state import State, dreams_folder, entries, load_state, log_path, save_state
from .draft import Draft
from .returning_claims import ReturningClaims

_MAX_BACKUPS = 5
_LOGGED_PAGE = re.compile(r"^  (.+\.md).*\n", re.MULTILINE)


@dataclass(slots=True)
class Pass:
    """The record of one pass: the turns that it consolidated, and the pages that it changed."""

    id: str = field(default_factory=lambda: str(time.time_ns()))
    turns: list[str] = field(default_factory=list)
    # The pages' texts by path. Empty text means that the page does not exist.
    before: dict[str, str] = field(default_factory=dict)
    after: dict[str, str] = field(default_factory=dict)

    def person(self, profile: Profile) -> str:
        """Whose pages it changed."""
        return person_in(profile.memory, next(iter(self.before)))

    def diff(self, profile: Profile, path: str) -> list[str]:
        before, after = self.before[path].splitlines(), self.after[path].splitlines()
        name = vault_relative(profile, path)
        return list(unified_diff(before, after, f"a/{name}", f"b/{name}", lineterm=""))

    def diff_stat(self, profile: Profile, path: str) -> str:
        """A page's line in the log, such as "memory/Dentist.md +3 -1"."""
        signs = [line[0] for line in self.diff(profile, path)[2:]]
        return f"{vault_relative(profile, path)} +{signs.count('+')} -{signs.count('-')}"


def apply(draft: Draft, change: Pass) -> None:
    """Writes the changed pages, and commits. Any failure restores the pages."""
    profile, pages = draft.profile, draft.pages
    with page_lock(profile):
        _recover(profile)
        if {*change.turns, *draft.consulted} - {each.id for each in entries(profile)}:
            raise Busy("A conversation was forgotten during the dream, so nothing was changed.")
        with changing_pages(pages) as withdrawals:
            if withdrawals.withdrawn != draft.withdrawals.withdrawn:
                raise Busy("A claim was edited during the dream, so nothing was changed.")
            _save(draft, change)
        stats = (change.diff_stat(profile, path) for path in change.after)
        _log(profile, f"folded in {plural(len(change.turns), 'turn')}", *stats)


def last_pass(profile: Profile) -> Pass | None:
    """The last pass that changed a page, if its backup is kept. With a speaker, one of theirs."""
    passes = map(_load, reversed(_backups(profile)))
    own = (each for each in passes if not profile.speaker or each.person(profile) == profile.person)
    return next(own, None)


def undo_last(profile: Profile, pass_id: str | None = None) -> tuple[Pass, list[str]]:
    """Undoes the `last_pass`. If `pass_id` is given, it must be that one.

    Returns the pass, and the paths that were not restored because they have been edited since.
    """
    with page_lock(profile):
        _recover(profile)
        if not (change := last_pass(profile)):
            raise RecallError("There is no dream to undo.")
        if pass_id not in (None, change.id):
            raise RecallError("That is no longer the last dream, so nothing was undone.")
        with changing_pages(pages := PageStore(profile, change.person(profile))) as withdrawals:
            returning = ReturningClaims(pages, pages.texts(), withdrawals)
            change.before = returning.taken_from(change.before)
            edited = _restore(profile, change)
        if fs.exists(pages.path_of(INDEX_PAGE)):  # it may quote a line that has gone since
            rewrite_index_page(pages)
        state = load_state(profile)
        state.folded.difference_update(change.turns)
        state.tried_at = time.time()
        save_state(profile, state)
        _backup_of(profile, change).unlink()
        restored = (vault_relative(profile, path) for path in change.after if path not in edited)
        _log(profile, "undone", *restored)
    return change, edited


def recover(profile: Profile) -> None:
    """Completes or rolls back a pass that was interrupted, if there is one."""
    if pass_under_way(profile).exists():
        with page_lock(profile):
            _recover(profile)


@contextmanager
def editing_state(profile: Profile) -> Iterator[State]:
    """Loads the state under the lock for writing pages, and saves it at the end of the block."""
    with page_lock(profile):
        yield (state := load_state(profile))
        save_state(profile, state)


def purge_history(profile: Profile) -> None:
    """Deletes the backups and the log's mentions of removed pages, after claims are forgotten.

    The caller must hold the lock for writing pages.
    """
    for path in _backups(profile):
        path.unlink()
    # Another profile's backups hold whole pages of a shared vault, with this one's lines.
    for home in homes_beside(profile.home) if profile.settings.notes_path else ():
        with suppress(OSError, StoreError):
            for path in _backups(replace(profile, home=home)):
                if any(map(profile.is_in_memory, _load(path).before)):
                    delete_file(path)

    def if_still_there(mention: re.Match[str]) -> str:
        return mention[0] if fs.exists(os.path.join(profile.vault, mention[1])) else ""

    if log_path(profile).exists():
        kept = _LOGGED_PAGE.sub(if_still_there, log_path(profile).read_text("utf-8"))
        replace_file(log_path(profile), kept.encode())


def _save(draft: Draft, change: Pass) -> None:
    profile, pages = draft.profile, draft.pages
    state = load_state(profile)
    try:
        if change.after:
            make_private(dreams_folder(profile))
            replace_json(pass_under_way(profile), change)
        for path, text in change.after.items():
            if not pages.swap(path, change.before[path], text):
                raise Busy(f"{path} was edited during the dream, so nothing was changed.")
        state.folded.update(change.turns)
        state.checked |= {
            p: draft.checked[p] for p, t in draft.texts.items() if t and p in draft.checked
        }
        state.written |= draft.written
        state.problems.pop(pages.person, None)
        state.failures = {t: n for t, n in state.failures.items() if t not in state.folded}
        state.last_pass, state.dreamt_at = change.id, time.time()
        save_state(profile, state)
    finally:
        _recover(profile)


def _recover(profile: Profile) -> None:
    if not (record := pass_under_way(profile)).exists():
        return
    change = _load(record)
    if load_state(profile).last_pass != change.id:
        _restore(profile, change)
        record.unlink()
        return
    record.replace(_backup_of(profile, change))
    for old in _backups(profile)[:-_MAX_BACKUPS]:
        old.unlink()


def _restore(profile: Profile, change: Pass) -> list[str]:
    """Puts back the pages' earlier text. Returns the paths that were skipped as edited since."""
    pages = PageStore(profile, "")
    return [
        path
        for path, text in change.before.items()
        if pages.read(path) != text and not pages.swap(path, change.after[path], text)
    ]


def _backup_of(profile: Profile, change: Pass) -> Path:
    return dreams_folder(profile) / f"backup-{change.id}.json"


def _backups(profile: Profile) -> list[Path]:
    return sorted(dreams_folder(profile).glob("backup-*.json"))


def _load(record: Path) -> Pass:
    try:
        return Pass(**json.loads(record.read_bytes()))
    except (ValueError, TypeError) as error:
        raise StoreError(f"{record} is damaged. Delete it.") from error


def _log(profile: Profile, summary: str, *details: str) -> None:
    lines = [f"{local_time(time.time())} {summary}", *(f"  {each}" for each in details)]
    append_lines(log_path(profile), ("\n".join(lines) + "\n").encode())
