"""Checks each remembered root against the disk: it may be present, offline, deleted or moved."""

import os
from contextlib import suppress
from pathlib import Path

from ..profile import Profile
from ..store.atomic_files import make_private
from ..store.choices import Choices, editing_choices, load_choices
from ..store.index import Index
from ..support import file_status, fs
from ..support.paths import path_and_parents
from .report import Report


def is_offline(choices: Choices, root: str) -> bool:
    """Whether a root is missing, or is the empty folder left where a drive was mounted."""
    try:
        if fs.stat(root).st_dev == choices.roots[root] or not fs.isdir(root):
            return False
        with fs.scandir(root) as entries:
            return next(entries, None) is None
    except PermissionError:
        return False  # it is there, and the walk reports it
    except OSError:
        return not (file_status.has_stub(root) or _is_deleted(choices, root))


def remember_own_folders(profile: Profile) -> Choices:
    """Make roots of the folders that settings name, unless they are refused or forgotten."""

    def is_missing(folder: str) -> bool:
        if folder in choices.roots or not fs.isdir(folder):
            return False
        # A user who forgets their home folder does not mean recall's own folders in it.
        is_ours = is_in_data(folder) or folder == profile.conversations
        is_forgotten = folder in choices.forgotten if is_ours else choices.forgotten_above(folder)
        return not (is_forgotten or profile.policy.refusal(folder, folder=True))

    def is_in_data(folder: str) -> bool:
        return folder == profile.in_data(os.path.basename(folder))

    for folder in filter(is_in_data, profile.own_folders):
        if not fs.isdir(folder):
            make_private(profile.data)
            make_private(Path(folder))
    choices = load_choices(profile.data)
    if any(map(is_missing, profile.own_folders)):
        with editing_choices(profile.data) as choices:
            for folder in list(filter(is_missing, profile.own_folders)):
                choices.roots[folder] = _device(folder) or 0
                choices.from_settings.add(folder)
    return choices


def update_roots(profile: Profile, index: Index, report: Report) -> list[str]:
    """Bring the remembered roots in line with the disk. Returns where moved ones are now."""
    moved: list[str] = []
    with editing_choices(profile.data) as known:
        known.record_identities()
    for root, device in known.roots.items():
        is_obsolete = root in known.obsolete_roots(profile.own_folders)
        destination = None if is_obsolete else _moved_to(profile, known, root)
        if is_obsolete or destination or _is_deleted(known, root):
            with index.transaction():
                files = list(index.catalog.files_under(root))
                index.catalog_writer.remove_files(files)
                index.catalog_writer.remove_folders(list(index.catalog.folders_under(root)))
                parent = index.catalog.folder(os.path.dirname(root))
                if parent and not known.covers(parent.path):
                    # It was there for this file alone.
                    index.catalog_writer.remove_folders([parent])
            report.removed += len(files)
            with editing_choices(profile.data) as choices:
                if destination:
                    choices.move(root, destination)
                    moved.append(destination)
                else:
                    choices.drop(root)
        elif (current := _device(root)) not in (None, device) and not is_offline(known, root):
            with editing_choices(profile.data) as choices:
                if root in choices.roots:
                    choices.roots[root] = current or 0
    return moved


def _moved_to(profile: Profile, choices: Choices, root: str) -> str | None:
    """The root's new path, if it was moved and a link was left in its place."""
    resolved = fs.realpath(root)
    if resolved == root or not fs.exists(resolved) or choices.forgotten_above(resolved):
        return None
    return None if profile.policy.refusal(root, folder=fs.isdir(root)) else resolved


def _is_deleted(choices: Choices, root: str) -> bool:
    """A single file, or a folder inside another root, is gone if its disk is there without it."""
    parent = os.path.dirname(root)
    enclosing = (folder for folder in path_and_parents(parent) if folder in choices.roots)
    container = next(enclosing, parent if root in choices.single_files else root)
    try:
        fs.lstat(root)
    except (FileNotFoundError, NotADirectoryError):
        if container != root and fs.isdir(container) and not file_status.has_stub(root):
            nearest = next(filter(fs.isdir, path_and_parents(parent)))
            return _device(nearest) == choices.roots[root]
    except OSError:
        pass  # a root that cannot be reached may still exist
    return False


def _device(path: str) -> int | None:
    with suppress(OSError):
        return fs.stat(path).st_dev
    return None
