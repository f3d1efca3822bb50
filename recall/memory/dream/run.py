"""Runs a dream, and undoes one.

A pass groups a person's pending turns into batches, has the model consolidate each into a draft of
their pages, repairs links, rebuilds the index page, and commits.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from ...errors import Busy, ModelError
from ...notes.page_store import INDEX_PAGE, PageStore, page_lock
from ...notes.sync import index_now
from ...notes.vault import ABOUT
from ...profile import Profile
from ...results import DreamResult
from ...store.atomic_files import locked
from ...support import fs
from ...support.paths import display_path
from ...support.wording import add_note, listed, local_time, plural
from ..claims import digest
from ..index_page import build_index_page, is_generated
from ..state import TurnSummary, load_state, pending
from ..turns import recording
from ..turns.turn import Turn
from . import commit
from .batches import BATCH_SIZES, batches_of
from .commit import Pass
from .draft import Draft, Model
from .link_repair import with_links_repaired
from .prompts import PURPOSE
from .validation import InvalidProposal

_MAX_PEOPLE = 4


def dream(
    profile: Profile,
    model: Model,
    *,
    is_dry: bool = False,
    is_forced: bool = False,
    of_imported: bool = False,
    is_due: Callable[[TurnSummary], bool] = lambda turn: True,
) -> DreamResult:
    """Makes a pass for each person with pending turns. With none, it checks the owner's pages.

    It checks only pages that have changed, unless it `is_forced`. `of_imported` makes one pass over
    imported turns in place of all that.
    """
    profile = replace(profile, speaker=None)
    with _dream_lock(profile):
        recording.maintain(profile)
        index_now(profile, [])
        state, purpose = load_state(profile), read_purpose(profile, may_write=not is_dry)
        waiting = pending(profile, state, imported=of_imported)
        if not (is_dry or of_imported):
            with commit.editing_state(profile) as saved:
                saved.tried_at = recording.now().timestamp()
                if is_forced:  # what this pass has no room for is left to the next
                    saved.checked.clear()
        if is_forced:
            state.checked.clear()
        due = list(filter(is_due, waiting))
        if of_imported:  # a person whose turns are always rejected holds up no other
            due.sort(key=lambda turn: state.failures.get(turn.id, 0) >= len(BATCH_SIZES))
        people = list(dict.fromkeys(turn.person for turn in due))
        passes, errors, unchecked = [], [], 0
        for person in people[: 1 if of_imported else _MAX_PEOPLE] or [""]:
            draft = Draft(profile, person, purpose, state)
            batches = batches_of(profile, [t for t in due if t.person == person], state.failures)
            try:
                passes.append(_run_pass(draft, list(batches), model, is_dry))
                unchecked += len(draft.unchecked(draft.showable()))
            except (ModelError, Busy) as error:
                errors.append(error)
    if not passes:
        raise errors[0]
    turns = sum(len(each.turns) for each in passes)
    changed = [display_path(path) for each in passes for path in each.after]
    result = DreamResult(turns=turns, turns_pending=len(waiting) - turns, changed=changed)
    add_note(result, *(f"For one person: {error}" for error in errors))
    if is_dry:
        diff = (line for each in passes for path in each.after for line in each.diff(profile, path))
        result["diff"] = display_path("\n".join(diff))
        add_note(result, "This was a dry run, and nothing was saved.")
    elif result["turns_pending"]:
        add_note(result, f"Dream again{' with --imported' * of_imported} to go on.")
    elif is_forced and unchecked:
        add_note(result, f"{plural(unchecked, 'page')} to go. Dream again, without --force.")
    elif not (turns or changed or is_forced):
        add_note(result, "There was nothing new. --force goes over the pages again.")
    if not of_imported and (imported := len(pending(profile, state, imported=True))):
        add_note(result, f"--imported dreams over {plural(imported, 'imported turn')}.")
    return result


def undo(profile: Profile, pass_id: str | None = None) -> DreamResult:
    """Restores the pages that the last pass changed, and makes its turns pending again."""
    with _dream_lock(profile):
        change, edited = commit.undo_last(profile, pass_id)
        index_now(profile, list(change.after))
    restored = [display_path(path) for path in change.after if path not in edited]
    remaining = len(pending(profile, load_state(profile)))
    result = DreamResult(turns=0, turns_pending=remaining, changed=restored)
    add_note(result, f"The dream of {local_time(int(change.id) / 1e9)} was undone.")
    if edited:
        names = listed([*map(display_path, edited)])
        add_note(result, f"Edited since, and left as they are: {names}.")
    return result


def _dream_lock(profile: Profile) -> AbstractContextManager[None]:
    return locked(profile.data, "recall-dream", 0, "Another dream is under way.")


def read_purpose(profile: Profile, *, may_write: bool) -> str:
    """The text of _about.md, which says what to remember. `may_write` creates it if missing."""
    pages = PageStore(profile, "")
    path = os.path.join(pages.folder, ABOUT)
    if may_write and not fs.lexists(path):
        with page_lock(profile):
            pages.swap(path, "", PURPOSE)
    return pages.read(path) or PURPOSE


def _run_pass(draft: Draft, batches: list[list[Turn]], model: Model, is_dry: bool) -> Pass:
    """Consolidates the batches into the draft, and saves the result unless this is a dry run."""
    # With no new turns, one empty batch lets the model check the pages that have changed.
    if not batches and draft.unchecked(draft.showable()):
        batches = [[]]
    for turns in batches:
        try:
            draft.consolidate(turns, model)
        except (InvalidProposal, ModelError) as error:
            is_invalid = isinstance(error, InvalidProposal)
            reason = f"The model's answer was rejected. {error}" if is_invalid else str(error)
            if not is_dry:
                with commit.editing_state(draft.profile) as state:
                    if not any(turn.is_imported for turn in turns):  # it would delay live turns
                        state.problems[draft.pages.person] = recording.now().timestamp(), reason
                    for turn in turns if is_invalid else ():
                        state.failures[turn.id] = state.failures.get(turn.id, 0) + 1
            raise ModelError(f"{reason} Nothing was changed.") from error
    _update_links_and_index(draft)
    change = Pass(turns=[turn.id for turns in batches for turn in turns])
    for path, text in draft.texts.items():
        if text != draft.before.get(path, ""):
            change.before[path], change.after[path] = draft.before.get(path, ""), text
    if not is_dry:
        commit.apply(draft, change)
        index_now(draft.profile, list(change.after))
    return change


def _update_links_and_index(draft: Draft) -> None:
    """Repairs the links and rebuilds the index page. The model need not check these changes."""
    checked = [p for p, text in draft.texts.items() if draft.checked.get(p) == digest(text)]
    draft.accept(with_links_repaired(draft.profile, draft.texts, draft.written))
    draft.checked |= {path: digest(draft.texts[path]) for path in checked}
    if is_generated(draft.texts.get(index := draft.pages.path_of(INDEX_PAGE), "")):
        draft.texts[index] = build_index_page(draft.pages, draft.texts)
