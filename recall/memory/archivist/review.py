"""Lists, shows, accepts and rejects drafts. The person does this, and no tool leads here."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...errors import BadArgument, RecallError, Refused, StoreError
from ...notes.sync import index_now
from ...notes.vault import vault_problem
from ...privacy.masking.mask import mask
from ...profile import Profile
from ...support import coercion, fs
from ...support.paths import display_path
from ...support.wording import shortened
from ...wiki.edits import SavedText, unix_lines
from .drafts import Draft, Drafts
from .own_pages import OwnPages, title_of
from .progress import editing

_LISTED_CHARS = 100


def review(profile: Profile, action: str, named: Sequence[str]) -> dict[str, Any]:
    """Carries out `recall drafts`. Of several drafts, one that fails does not hold up the rest."""
    if not profile.vault:
        raise BadArgument("There are no drafts, since notes and memory are off.")
    if not profile.may_see_drafts:
        raise Refused("Drafts are shown only in private, to an account in the owners setting.")
    if problem := vault_problem(profile):
        raise BadArgument(problem)
    drafts, words = Drafts(profile), " ".join(named).replace(",", " ").split()
    numbers = list(dict.fromkeys(coercion.as_int("A draft's number", each, 1) for each in words))
    if action == "list":
        return {"drafts": [_row(profile, drafts, each) for each in numbers or drafts.numbers()]}
    if not numbers:
        raise BadArgument(f"Say which, as in `drafts {action} 3`. `recall drafts` lists them.")
    if action == "show":
        rows = [_row(profile, drafts, each) | {"text": mask(drafts.text(each))} for each in numbers]
        return {"drafts": rows}
    done, problems = [], []
    for number in numbers:
        try:
            done.append(_accept_or_reject(profile, drafts, number, accepts=action == "accept"))
        except RecallError as error:
            problems.append(f"Draft {number} was not {action}ed. {error}")
    return {"error": " ".join([*done, *problems])} if problems else {"done": done}


def _row(profile: Profile, drafts: Drafts, number: int) -> dict[str, Any]:
    drafts.require(number)
    row: dict[str, Any] = {"number": number, "path": display_path(drafts.path(number))}
    try:
        draft = Draft.parse(drafts.text(number))
        old, new = (
            shortened(" ".join(mask(text).split()), _LISTED_CHARS)
            for text in (draft.edit.old, draft.edit.new)
        )
        row |= {"page": draft.page, "is_new": draft.is_new, "old": old, "new": new}
        _planned(OwnPages(profile), draft)
    except (RecallError, OSError) as error:
        row["problem"] = str(error)
    return row


def _accept_or_reject(profile: Profile, drafts: Drafts, number: int, *, accepts: bool) -> str:
    changed = [drafts.path(number)]
    with editing(profile) as progress:
        drafts.require(number)
        key = progress.hashes.pop(str(number), "")
        if accepts:
            pages = OwnPages(profile)
            path, before, after = _planned(pages, Draft.parse(drafts.text(number)))
            old, new = (data.decode(errors="surrogateescape") for data in (before, after))
            if not pages.swap(path, old, new):
                raise StoreError(f"{display_path(path)} was saved just now. Try again.")
            progress.proposed.pop(key, None)  # the fact may change, and change back
            changed.append(path)
        drafts.delete(changed[0])
    with suppress(StoreError):  # the next search reads them
        index_now(profile, changed)
    return (
        f"Draft {number} is now in {display_path(changed[1])}."
        if accepts
        else f"Draft {number} is rejected."
    )


def _planned(pages: OwnPages, draft: Draft) -> tuple[str, bytes, bytes]:
    """The page's path, and its bytes before and after the edit."""
    if fs.exists(path := pages.at(draft.page)):
        if not os.access(fs.extended(path), os.W_OK):
            raise Refused(f"{display_path(path)} is read-only.")
        saved, edit = SavedText.of(before := pages.read_bytes(path)), draft.edit
        # This happens if an accept was killed before it could delete the draft.
        if edit.new and edit.old in edit.new and f"{edit.new}\n" in f"{unix_lines(saved.text)}\n":
            raise BadArgument("The page has that text already.")
        return path, before, saved.edited(edit)
    if not draft.is_new:
        raise BadArgument(f"{display_path(path)} is gone. Put its new path in the draft.")
    title = "" if draft.edit.new.startswith(("# ", "---\n")) else title_of(path)
    return path, b"", SavedText.of(title.encode()).edited(draft.edit)
