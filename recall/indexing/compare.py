"""Compares a folder's listing with what the index has for that folder."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..store.schema import NEEDS_OCR, NOTHING_PENDING, Entry, File
from ..support.deadline import Deadline
from .listing import UNREADABLE, Listing
from .stamps import is_same_content


@dataclass(slots=True)
class Differences:
    """How the files on the disk differ from those in the index."""

    changed: list[Entry] = field(default_factory=list)  # or new
    removed: list[File] = field(default_factory=list)
    restamped: list[Entry] = field(default_factory=list)  # same content, new inode or ctime
    unchanged: int = 0  # not counting files that wait to be extracted
    is_complete: bool = True  # False if time ran out while files were being hashed


def compare(
    listing: Listing, files: Iterable[File], ambiguous: set[tuple[int, int]], deadline: Deadline
) -> Differences:
    """Sort a folder's files into changed, removed and unchanged.

    `ambiguous` has the sizes and times that files with different contents share.
    """
    known, differences = {file.path: file for file in files}, Differences()
    to_verify: list[tuple[File, Entry]] = []
    for path, entry in listing.entries.items():
        file = known.pop(path, None)
        if file is None or not _is_current(file, entry):
            differences.changed.append(entry)
        elif _has_new_stamp(file, entry):
            to_verify.append((file, entry))
        else:
            differences.unchanged += _is_extracted(file)
    while to_verify and differences.is_complete:
        file, entry = to_verify.pop()
        if is_same_content(file, entry, ambiguous):
            differences.restamped.append(entry)
            differences.unchanged += _is_extracted(file)
        else:
            differences.changed.append(entry)
        differences.is_complete = not (to_verify and deadline.passed())
    unreadable = {name for name, why in listing.omitted if why == UNREADABLE}
    differences.removed = [f for f in known.values() if os.path.basename(f.path) not in unreadable]
    return differences


def _is_extracted(file: File) -> bool:
    return file.pending in (NOTHING_PENDING, NEEDS_OCR)


def _has_new_stamp(file: File, entry: Entry) -> bool:
    # A cloud placeholder has no bytes to compare, and reading it would download it.
    is_new = (file.inode, file.ctime_ns) != (entry.inode, entry.ctime_ns)
    return is_new and entry.reason != "placeholder"


def _is_current(file: File, entry: Entry) -> bool:
    """Whether the size, time, link target and recipe are those that the index has."""
    if entry.reason == "placeholder" and (file.document or file.is_mailbox):
        return True  # it moved to the cloud after it was extracted, so its text is kept
    if (file.size, file.mtime_ns, file.target) != (entry.size, entry.mtime_ns, entry.target):
        return False
    return file.recipe == entry.recipe and (bool(entry.recipe) or file.reason == entry.reason)
