"""Decides which roots an index request covers, and remembers new ones.

A root is a folder or a single file that the user has asked to have indexed.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import BadArgument
from ..indexing.roots import remember_own_folders
from ..indexing.skips import Skips
from ..profile import Profile
from ..results import RefusedRoot
from ..store.choices import Choices, editing_choices
from ..support import fs, packages
from ..support.paths import display_path, locate
from ..support.wording import listed
from .gate import Gate


@dataclass(slots=True)
class Roots:
    """The paths of one index request, sorted by what became of them."""

    accepted: list[str] = field(default_factory=list)
    refused: list[RefusedRoot] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)  # no permission to see if they exist


def choose_roots(profile: Profile, typed_paths: Sequence[str], rebuild: bool) -> Roots:
    """Called once for a request, however many runs the work then takes."""
    if profile.is_confined:
        roots = _remembered_roots(profile, typed_paths)
    else:
        roots = _named_roots(profile, typed_paths) if typed_paths else _default_roots(profile)
    if rebuild:
        with editing_choices(profile.data) as choices:
            choices.to_rebuild.update(roots.accepted)
    return roots


def _remembered_roots(profile: Profile, typed_paths: Sequence[str]) -> Roots:
    """The remembered roots that hold the named paths, or all of them. None is added."""
    remember_own_folders(profile)
    gate, paths = Gate(profile), [locate(typed, profile.cwd) for typed in typed_paths]
    for path in paths:
        gate.require(path)
    if absent := [display_path(path) for path in paths if not fs.lexists(path)]:
        raise _nothing_at(absent)
    holding = [gate.choices.root_of(fs.realpath(path)) for path in paths]
    if not (roots := list(dict.fromkeys(filter(None, holding or gate.choices.roots)))):
        raise BadArgument(
            "There is no folder to index. The owner names one with `/recall index PATH` in Hermes, "
            "or `recall index PATH` on a server."
        )
    return Roots(accepted=roots)


def _named_roots(profile: Profile, typed_paths: Sequence[str]) -> Roots:
    """Remember the named paths. Naming a forgotten path, and only that, brings it back."""
    roots = Roots()
    with editing_choices(profile.data) as choices:
        for typed in typed_paths:
            _add_root(profile, choices, locate(typed, profile.cwd), roots)
    if roots.absent and not (roots.accepted or roots.refused or roots.out_of_reach):
        raise _nothing_at(roots.absent)
    return roots


def _nothing_at(paths: list[str]) -> BadArgument:
    return BadArgument(f"There is no file or folder at {listed(paths)}. Check the path.")


def _default_roots(profile: Profile) -> Roots:
    """The remembered folders and the `roots` setting; else the documents folder."""
    roots = Roots()
    remember_own_folders(profile)
    with editing_choices(profile.data) as choices:
        named = choices.roots.keys() - choices.from_settings
        typed_paths = profile.settings.roots or ([] if named else [_documents_folder()])
        for typed in typed_paths:
            path = locate(typed, os.path.expanduser("~"))
            if not choices.forgotten_above(fs.realpath(path)):
                _add_root(profile, choices, path, roots)
        lapsed = choices.obsolete_roots(profile.own_folders)
        roots.accepted = [root for root in choices.roots if root not in lapsed]
    if not (roots.accepted or roots.refused or roots.out_of_reach):
        why = f"{listed(roots.absent)} does not exist" if roots.absent else "all were forgotten"
        raise BadArgument(f"There is no folder to index ({why}). Name one with `path`.")
    return roots


def _documents_folder() -> str:
    """OneDrive moves it, and Linux names it in the user's language."""
    from platformdirs import user_documents_path

    folder = user_documents_path()
    # A Linux desktop that has no such folder gives the home instead.
    return "~/Documents" if folder == Path.home() else str(folder)


def _is_out_of_reach(path: str) -> bool:
    try:
        fs.stat(path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _add_root(profile: Profile, choices: Choices, path: str, roots: Roots) -> None:
    """Remember the path as a root if it may be one, and record the outcome in `roots`."""
    resolved = fs.realpath(path)
    is_file = packages.is_file(resolved)
    if refusal := profile.policy.refusal(path, folder=not is_file):
        roots.refused.append(RefusedRoot(path=display_path(path), reason=refusal.sentence(path)))
    elif resolved in choices.roots:
        if resolved not in profile.own_folders:
            choices.from_settings.discard(resolved)
        roots.accepted.append(resolved)
    elif not (is_file or fs.isdir(resolved)):
        if _is_out_of_reach(resolved):
            roots.out_of_reach.append(path)
        else:
            roots.absent.append(display_path(path))
    else:
        for each in {path, resolved}:
            choices.unforget(each)
        root = choices.root_of(resolved)
        # A file that a remembered folder's walk finds anyway is no root of its own.
        is_walked = root and not Skips(profile, choices).first_skipped(resolved, root)
        if not (is_file and root and is_walked and not choices.forgotten_above(resolved)):
            choices.roots[root := resolved] = fs.stat(resolved).st_dev
            choices.single_files.update([resolved] if is_file else [])
            choices.from_settings.update({resolved}.intersection(profile.own_folders))
        roots.accepted.append(root)
