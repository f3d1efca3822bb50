"""The calls of the Folders view."""

import os
from collections.abc import Mapping

from ..api import background
from ..api.responses import Result
from ..errors import BadArgument, Refused
from ..operations.choose_roots import choose_roots
from ..operations.folder_states import folder_states
from ..operations.likely_folders import from_home, likely_folders
from ..operations.subfolders import subfolders
from ..operations.unlistable import advice
from ..operations.unread import Unread, unread
from ..privacy.policy import RULES
from ..profile import Profile
from ..store.choices import load_choices
from ..support import coercion, fs
from ..support.paths import display_path, within
from ..support.skip_reasons import REASONS

_Arguments = Mapping[str, object]
_FILES_PER_PAGE = 25
_MAX_SUBFOLDERS = 500


def folders(profile: Profile, arguments: _Arguments) -> Result:
    profile.require_local()
    # The jobs come first: one that has ended by now has stored all its work.
    jobs = background.index_jobs(profile)
    indexing = [root for job in jobs if not job.future.done() for root in job.roots.accepted]
    ended = [job for job in jobs if job.future.done()]
    found = folder_states(profile)
    kept = {root.path for root in found.roots}
    errors = (job.future.result().get("error") for job in ended if kept >= {*job.roots.accepted})
    return {
        "folders": [
            {
                **_named(root.path),
                **root.counts._asdict(),
                "state": root.state,
                "is_file": root.is_file,
                "is_notes": root.path == profile.vault,
                "is_indexing": any(within(root.path, each) for each in indexing),
            }
            for root in found.roots
            if root.path != profile.vault or profile.settings.notes_path
        ],
        "forgotten": [_named(path) | {"exists": fs.lexists(path)} for path in found.forgotten],
        "likely": [
            _named(each.path) | {"name": each.name, "is_mail": each.is_mail}
            for each in likely_folders(profile)
        ],
        "last_index": found.last_index,
        "problem": next(filter(None, errors), ""),
    }


def start_index(profile: Profile, arguments: _Arguments) -> Result:
    """Remembers the paths, and leaves the work to a job that outlives the request."""
    profile.require_local()
    if not (typed := coercion.as_list("path", arguments.get("path", ""))):
        raise BadArgument("Choose a folder.")
    paths = [os.path.join(os.path.expanduser("~"), os.path.expanduser(each)) for each in typed]
    roots = choose_roots(profile, paths, False)
    if roots.accepted:
        background.IndexJob(profile, roots)
    if roots.refused or roots.out_of_reach:
        raise Refused(roots.refused[0]["reason"] if roots.refused else advice(roots.out_of_reach))
    return {"roots": list(map(display_path, roots.accepted))}


def look_in(profile: Profile, arguments: _Arguments) -> Result:
    profile.require_local()
    path, names = subfolders(profile, coercion.as_text("path", arguments.get("path") or "~"))
    choices, parent = load_choices(profile.data), os.path.dirname(path)
    inside = (os.path.join(path, name) for name in names[:_MAX_SUBFOLDERS])
    return {
        **_named(path),
        "parent": display_path(parent) if parent != path else None,
        "folders": [_named(each) | {"is_indexed": each in choices.roots} for each in inside],
        "more": max(len(names) - _MAX_SUBFOLDERS, 0),
    }


def not_read(profile: Profile, arguments: _Arguments) -> Result:
    """Each group with a page of its files, or with `kind` only that group."""
    profile.require_local()
    wanted, start = arguments.get("kind"), coercion.as_int("offset", arguments.get("offset", 0))
    return {
        "groups": [
            {
                "kind": kind,
                "why": (RULES | REASONS).get(kind, ""),
                "count": len(files),
                "files": list(map(_unread_file, files[start : start + _FILES_PER_PAGE])),
            }
            for kind, files in unread(profile).items()
            if wanted in (None, kind)
        ],
        "max_file_mb": profile.settings.max_file_mb,
    }


def _unread_file(file: Unread) -> Result:
    return _named(file.path) | {"message": file.message, "detail": file.detail}


def _named(path: str) -> dict[str, object]:
    name = os.path.basename(path) or path
    return {"path": display_path(path), "name": display_path(name), "label": from_home(path)}
