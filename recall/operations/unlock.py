"""Indexes the files under a path that need a password, with one that the person gives."""

from collections.abc import Callable

from ..errors import BadArgument
from ..indexing.unlock import locked_files, read_with_password
from ..profile import Profile
from ..results import UnlockResult
from ..store.choices import load_choices
from ..support import fs
from ..support.paths import display_path, locate
from ..support.skip_reasons import explain
from ..support.wording import add_note
from .choose_roots import choose_roots
from .index import index

_NO_LIMIT = 10**9
STORED_UNENCRYPTED = "The text of a file that is unlocked is stored in the index, unencrypted."


def unlock(profile: Profile, typed_path: str, ask_password: Callable[[int], str]) -> UnlockResult:
    """`ask_password` is told how many files there are to try, and is not called for none."""
    path = fs.realpath(locate(typed_path, profile.cwd))
    if not fs.exists(path):
        raise BadArgument(f"There is no file or folder at {display_path(path)}.")
    # The file may have only just arrived, or be in no remembered folder yet.
    root = load_choices(profile.data).root_of(path) or typed_path
    roots = choose_roots(profile, [root], False)
    if refused := index(profile, roots, _NO_LIMIT, _NO_LIMIT)["roots_refused"]:
        raise BadArgument(refused[0]["reason"])
    result = UnlockResult(unlocked=[], still_locked=[])
    if not (files := locked_files(profile, path)):
        add_note(result, "No PDF or Office file there needs a password.")
        return result
    if not (password := ask_password(len(files))):
        raise BadArgument("No password was given.")
    opened, still_locked, without_text = read_with_password(profile, files, password)
    result["unlocked"] = [display_path(file.label) for file in opened]
    result["still_locked"] = [display_path(file.label) for file in still_locked]
    if opened:
        add_note(result, f"{STORED_UNENCRYPTED} `recall forget` erases it.")
    elif not without_text:
        add_note(result, "The password opened no file.")
    for file in without_text:
        why = explain(file.reason, file.detail)
        add_note(result, f"{display_path(file.label)} gives no text: {why}.")
    return result
