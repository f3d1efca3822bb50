"""Removes what the archivist made of turns that are being deleted."""

from ...notes.vault import vault_problem
from ...profile import Profile
from ...support.wording import listed
from ..turns.turn import day_of_id
from .drafts import Drafts
from .progress import load, progress_path, save


def forget_drafts(
    profile: Profile, ids: set[str], *, keeps_rejections: bool = False
) -> tuple[list[str], str]:
    """Takes the ids of the owner's turns. Returns the changed paths, and a remark for the user.

    The caller must hold the lock for writing pages.
    """
    if not ids:
        return [], ""
    if has_run := progress_path(profile).exists():
        progress = load(profile)
        progress.archived = [each for each in progress.archived if each not in ids]
        if ids.intersection(progress.given):
            progress.given = []  # the run must read again, or its summary could tell of them
        if not keeps_rejections:
            progress.proposed = {k: v for k, v in progress.proposed.items() if ids.isdisjoint(v)}
            progress.hashes = {n: k for n, k in progress.hashes.items() if k in progress.proposed}
        save(profile, progress)
    if not profile.vault or vault_problem(profile):
        return [], "The archivist's drafts are out of reach, and may quote them." * has_run
    changed, unread = Drafts(profile).remove_citing(ids, set(map(day_of_id, ids)))
    if unread:
        return changed, f"Look yourself for what may quote them in {listed(unread)}."
    return changed, "The archivist's drafts and log no longer tell of them." * bool(changed)
