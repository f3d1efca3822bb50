"""What every kind of archive shares: its members' names, and how the members are read."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

import chardet

from ..attachments import attach, is_refused
from ..common.safe_zip import check_nested_zip_bomb
from ..iwork.names import with_packages_as_files
from ..model import Document, Limits, Section

# A member's path, the size that it declares, and a function that unpacks it.
Entry = tuple[str, int, Callable[[], bytes]]

_IGNORED = re.compile(
    r"(?:^|/)(?:(?:__macosx|\.git|\.hg|\.svn|\.tox|\.cache|node_modules|__pycache__"
    r"|onenote_recyclebin"
    r"|site-packages|\.venv)/|(?:\._|~\$|\.~lock\.)[^/]*$|(?:\.ds_store|thumbs\.db|desktop\.ini)$)",
    re.IGNORECASE,
)
_SLACK_USERS = ("users.json", "org_users.json")


def read_members(entries: Iterable[Entry], packed: int, limits: Limits) -> Document:
    """The list of the members, and then each member. `packed` is the archive's own size."""
    named = ((_plain_path(name), size, load) for name, size, load in entries)
    members = [each for each in named if not _IGNORED.search(each[0])]
    if not limits.lists_members:  # a copy that is saved is checked file by file
        names = with_packages_as_files([name for name, _, _ in members])
        members = [(name, *each[1:]) for name, each in zip(names, members, strict=True) if name]
    listing = "\n".join(name for name, _, _ in members if not is_refused(name, limits))
    document = Document([Section(listing, "list of files")])
    # A Slack export's messages need the names in its users.json, so that is read first.
    members.sort(key=lambda each: posixpath.basename(each[0]) not in _SLACK_USERS)
    for name, size, load in members:
        attach(document, name, size, load, limits)
        check_nested_zip_bomb(limits.used, packed)
    return document


def decode_names(stated: Sequence[str | bytes], encodings: list[str]) -> tuple[list[str], str]:
    """The names, and which of `encodings` those that are given as bytes have."""
    # All the names have one encoding, and a single name is too short to detect it.
    sample = b"\n".join(name for name in stated if isinstance(name, bytes))
    encoding = "cp437"
    if sample:
        found = chardet.detect(
            sample, include_encodings=encodings, prefer_superset=False, compat_names=False
        )
        encoding = found["encoding"] or encoding
    names = [each if isinstance(each, str) else each.decode(encoding, "replace") for each in stated]
    return names, encoding


def _plain_path(name: str) -> str:
    """One spelling for each path, so that "./a//b" is cited and judged as "a/b"."""
    path = posixpath.normpath(" ".join(name.split()).replace("\\", "/")).lstrip("/")
    return unicodedata.normalize("NFC", path)
