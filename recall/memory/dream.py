"""What does one dream do, and when is one due?"""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cache

from ..errors import Busy, ModelError, RecallError
from ..indexing.catching_up import take_in
from ..notes.note import INDEX_PAGE
from ..notes.pages import Pages, writing_pages
from ..notes.vault import ABOUT
from ..paths import shown
from ..profile import Profile
from ..results import DreamResult
from ..store.files import locked
from ..wording import add_note, listed
from . import changes
from .batches import MOST_TURNS, TURN_CHARS, Draft, Model, digest, size_of
from .changes import Pass
from .index_page import index_of, is_ours
from .instructions import PURPOSE
from .journal import Journal
from .keeping import tend
from .pending import Entry, State, load_state, pending
from .proposals import Unsound
from .repair import with_links_repaired
from .turn import Turn

_MOST_BATCHES = 4
_SECONDS_BETWEEN, _SECONDS_AFTER_A_FAILURE = 900, 6 * 3600
# After this many failed passes, a turn waits behind all the others.
_MOST_FAILURES = 3


def dream_if_due(profile: Profile, model: Model, session: str) -> None:
    """`session` has just begun, and is left out."""
    state = load_state(profile)
    _purpose(profile, may_write=True)
    rest = _SECONDS_AFTER_A_FAILURE if state.problem else _SECONDS_BETWEEN
    if not 0 <= time.time() - state.tried_at < rest and any(
        each.session != session and state.failures.get(each.id, 0) < _MOST_FAILURES
        for each in pending(profile, state)
    ):
        with suppress(Busy):
            dream(profile, model, left_out=session)


def dream(
    profile: Profile, model: Model, *, is_dry: bool = False, left_out: str = ""
) -> DreamResult:
    profile = replace(profile, speaker=None)
    with _alone(profile):
        tend(profile)
        take_in(profile, [])
        state, purpose = load_state(profile), _purpose(profile, may_write=not is_dry)
        waiting = pending(profile, state)
        drafts = {
            person: Draft(profile, Pages(profile, person), purpose, dict(state.checked))
            for person in {"", *(each.person for each in waiting)}
        }
        batches = list(_batches(profile, [e for e in waiting if e.session != left_out], state))
        if not is_dry:
            changes.update_state(profile, lambda state: setattr(state, "tried_at", time.time()))
        for turns in batches or [[]] * bool(drafts[""].unchecked()):
            try:
                drafts[turns[0].person if turns else ""].fold_in(turns, model)
            except (Unsound, ModelError) as error:
                raise _failure(profile, error, turns, is_dry) from error
        change = Pass(turns=[turn.id for turns in batches for turn in turns])
        checked: dict[str, str] = {}
        for draft in drafts.values():
            checked |= _finish(draft, change)
        if not is_dry:
            changes.apply(profile, change, checked)
            take_in(profile, list(change.after))
    left = len(waiting) - len(change.turns)
    result = DreamResult(
        turns=len(change.turns), turns_pending=left, changed=[*map(shown, change.after)]
    )
    if is_dry:
        diff = (line for path in change.after for line in change.diff(profile, path))
        result["diff"] = shown("\n".join(diff))
        add_note(result, "This was a dry run, and nothing was saved.")
    elif left:
        add_note(result, "Dream again to go on.")
    return result


def undo(profile: Profile) -> DreamResult:
    with _alone(profile):
        change, edited = changes.take_back(profile)
        take_in(profile, list(change.after))
    restored = [shown(path) for path in change.after if path not in edited]
    left = len(pending(profile, load_state(profile)))
    result = DreamResult(turns=0, turns_pending=left, changed=restored)
    kept = edited and f"Edited since, and left as they are: {listed([*map(shown, edited)])}."
    add_note(result, "The last dream was undone.", kept or "")
    return result


def _alone(profile: Profile) -> AbstractContextManager[None]:
    return locked(profile.data, "recall-dream", 0, "Another dream is under way.")


def _purpose(profile: Profile, *, may_write: bool) -> str:
    pages = Pages(profile, "")
    path = os.path.join(pages.folder, ABOUT)
    if may_write and not os.path.lexists(path):
        with writing_pages(profile):
            pages.swap(path, "", PURPOSE)
    return pages.read(path) or PURPOSE


def _batches(profile: Profile, waiting: list[Entry], state: State) -> Iterator[list[Turn]]:
    """Each has one person's turns. Those that failed before get a smaller pass of their own."""
    turns_of = cache(lambda day: {turn.id: turn for turn in Journal(profile).turns(day)})
    waiting = sorted(
        waiting, key=lambda each: max(state.failures.get(each.id, 0) + 1, _MOST_FAILURES)
    )
    for number in range(_MOST_BATCHES):
        if not waiting or (number and waiting[0].id in state.failures):
            return
        failures = state.failures.get(waiting[0].id, 0)
        most, room = max(MOST_TURNS >> 3 * failures, 1), TURN_CHARS
        batch: list[Turn] = []
        for entry in [each for each in waiting if each.person == waiting[0].person][:most]:
            turn = turns_of(entry.id[:10]).get(entry.id)
            if turn and (room := room - size_of(turn)) < 0 and batch:
                break
            batch += [turn] if turn else []
            waiting.remove(entry)
        yield from [batch] if batch else []
        if failures:
            return


def _failure(profile: Profile, error: RecallError, turns: list[Turn], is_dry: bool) -> RecallError:
    is_unsound = isinstance(error, Unsound)
    why = f"The model's answer was rejected. {error}" if is_unsound else str(error)

    def note_it(state: State) -> None:
        state.problem = why
        for turn in turns if is_unsound else ():
            state.failures[turn.id] = state.failures.get(turn.id, 0) + 1

    if not is_dry:
        changes.update_state(profile, note_it)
    return ModelError(f"{why} Nothing was changed.")


def _finish(draft: Draft, change: Pass) -> dict[str, str]:
    """Repair its links, rewrite its index and add it to the pass. Returns the checked hashes."""
    profile, pages = draft.profile, draft.pages
    checked = [
        path for path, text in draft.texts.items() if draft.checked.get(path) == digest(text)
    ]
    texts = with_links_repaired(profile, draft.texts)
    if is_ours(texts.get(index := pages.path_of(INDEX_PAGE), "")):
        texts[index] = index_of(profile, pages, texts)
    for path, text in texts.items():
        if text != draft.before.get(path, ""):
            change.before[path], change.after[path] = draft.before.get(path, ""), text
    return {path: digest(texts[path]) for path in checked if texts[path]}
