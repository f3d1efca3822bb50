"""Lists a folder for `recall_open`: what is in it on the disk now, and may be shown."""

import os
from collections.abc import Iterator

from ..errors import BadArgument, CannotRead, Refused
from ..privacy.policy import is_litter
from ..privacy.prompt_fence import one_line
from ..profile import Profile
from ..results import OpenResult
from ..store.index import open_for_read
from ..support import file_status, fs, packages
from ..support.paths import display_path, folded
from ..support.skip_reasons import SECRET_CONTENT
from ..support.wording import add_note, local_time, plural
from ..text.passages import printable
from .excerpt import MOST_CHARS, READING_CHARS, Excerpt, fitted, result_for
from .gate import Gate


def open_folder(profile: Profile, folder: str, offset: int, max_chars: int | None) -> OpenResult:
    """A line for each subfolder, and then for each file with its time and size."""
    if refusal := profile.policy.refusal(folder, folder=True):
        raise Refused(refusal.sentence(folder))
    (gate := Gate(profile)).require_to_open(folder)
    try:
        entries = sorted(_entries(profile, gate, fs.realpath(folder)))
    except OSError as error:
        raise CannotRead(f"{display_path(folder)} cannot be listed: {error.strerror}.") from error
    whole = "".join(f"- {line}\n" for _, _, line in entries)
    if offset > len(whole):
        raise BadArgument(f"offset {offset} is past the end: the text has {len(whole)}.")
    text = fitted(whole[offset:][: min(max_chars or READING_CHARS, MOST_CHARS)])
    text = text[: text.rfind("\n") + 1] or text
    result = result_for(folder, Excerpt(text, offset, offset + len(text)), len(whole))
    files = sum(is_file for is_file, _, _ in entries)
    add_note(
        result,
        f"A folder with {plural(files, 'file')} and {plural(len(entries) - files, 'folder')}.",
        "recall_list with this `path` sorts, counts and totals all that is indexed below it.",
    )
    return result


def _entries(profile: Profile, gate: Gate, folder: str) -> Iterator[tuple[bool, str, str]]:
    """Whether each is a file, its name to sort by, and its line."""
    with open_for_read(profile.data) as index:
        secret = {file.path for file in index.catalog.files_with_reason(SECRET_CONTENT)}
    for name in fs.listdir(folder):
        path = os.path.join(folder, name)
        resolved, is_folder = fs.realpath(path), packages.is_folder(path)
        if is_litter(name) or resolved in secret or profile.policy.refusal(path, folder=is_folder):
            continue
        if gate.refusal(resolved) or gate.forgotten(path):
            continue
        shown = one_line(printable(display_path(file_status.name_behind_stub(name) or name)))
        if is_folder:
            yield False, folded(shown), f"{shown}/"
        elif file_status.name_behind_stub(name):
            if not profile.policy.refusal(os.path.join(folder, shown)):
                yield True, folded(shown), f"{shown} (in the cloud only)"
        elif packages.is_file(path):
            status = packages.stat(path)
            facts = f"{local_time(status.st_mtime)}, {plural(status.st_size, 'byte')}"
            yield True, folded(shown), f"{shown} ({facts})"
