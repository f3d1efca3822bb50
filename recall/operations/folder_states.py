"""Reports each remembered folder by itself, and the paths that were forgotten."""

from typing import Literal, NamedTuple

from ..indexing.roots import is_offline
from ..profile import Profile
from ..store.catalog import Counts
from ..support.paths import within
from .visible_index import visible

State = Literal["offline", "unlistable", "pending", "current"]


class FolderState(NamedTuple):
    """A root, and how far it is indexed."""

    path: str
    state: State
    counts: Counts
    is_file: bool


class FolderStates(NamedTuple):
    """The roots but for the conversations, the forgotten paths, and when a run last ended."""

    roots: list[FolderState]
    forgotten: list[str]
    last_index: float


def folder_states(profile: Profile) -> FolderStates:
    with visible(profile) as index:
        choices, unlistable, unwalked = index.gate.choices, index.unlistable(), index.unwalked()

        def state_of(root: str) -> FolderState:
            counts, is_file = index.catalog.count_under(root), root in choices.single_files
            is_listed = counts.files or is_file or index.catalog.folder(root)
            state: State = "current"
            if is_offline(choices, root):
                state = "offline"
            elif root in unlistable:
                state = "unlistable"
            elif counts.to_read or not is_listed or any(within(each, root) for each in unwalked):
                state = "pending"
            return FolderState(root, state, counts, is_file)

        roots = [state_of(root) for root in index.roots if root != profile.conversations]
        forgotten = choices.forgotten if profile.may_know_hidden_files else ()
        last_index = index.catalog.meta("last_index")
    return FolderStates(roots, sorted(filter(profile.may_see, forgotten)), last_index)
