"""Lists one folder, leaving out what is refused by the policy, forgotten or skipped."""

import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...extractors.formats import PICTURES, format_of, reason_not_to_read
from ..privacy.policy import Refusal, is_litter
from ..profile import Profile
from ..store.choices import Choices
from ..store.schema import NEEDS_EXTRACTION, NEEDS_OCR, NOTHING_PENDING, Entry
from ..support import file_status, fs, packages
from ..support.paths import is_too_long, resolve_last
from ..workers import messages, recipes
from .mailboxes import is_mailbox
from .skips import Skips
from .stamps import stamp_of

# Reasons to leave something out, besides the policy's rules and the skips.
TOO_DEEP = "too_deep"
LINKED_FOLDER = "linked_folder"
UNREADABLE = "unreadable"


@dataclass(slots=True)
class Listing:
    """The files and subfolders of one folder, and what was left out of it."""

    entries: dict[str, Entry] = field(default_factory=dict)  # by path
    subfolders: list[str] = field(default_factory=list)  # names
    omitted: list[tuple[str, str]] = field(default_factory=list)  # name, and why


class Lister:
    """Lists folders. It caches what it learns of the disk, so use one for one walk."""

    def __init__(self, profile: Profile, choices: Choices) -> None:
        self._policy, self._settings, self._choices = profile.policy, profile.settings, choices
        self._is_page, self._skips = profile.is_page, Skips(profile, choices)
        self._is_forgotten = choices.identity_test()
        self._canonical_folders: dict[str, str] = {}
        self._max_bytes = messages.max_bytes(profile.settings)

    def list(self, folder: str, single_name: str | None = None) -> Listing:
        """List a resolved folder, or a single name in it. Raises OSError if it cannot be."""
        listing = Listing()
        with fs.scandir(folder) as found:
            for item in _stubs_last(found):
                if single_name in (None, item.name, file_status.name_behind_stub(item.name)):
                    self._add(os.path.join(folder, item.name), item, listing)
        listing.subfolders.sort()
        listing.omitted.sort()
        return listing

    def _add(self, path: str, item: os.DirEntry[str], listing: Listing) -> None:
        if self._is_forgotten(path) or is_litter(item.name):
            return
        if is_too_long(path):
            listing.omitted.append((item.name, TOO_DEEP))
            return
        try:
            add = self._add_folder if item.is_dir() and not _is_package(path) else self._add_file
            why = add(path, item, listing)
        except FileNotFoundError:
            return  # a link to nothing, or deleted this moment
        except OSError:
            why = UNREADABLE
        if why:
            listing.omitted.append((item.name, why))

    def _add_folder(self, path: str, item: os.DirEntry[str], listing: Listing) -> str | None:
        """Returns why it is left out, if the user should be told. So does `_add_file`."""
        resolved = resolve_last(path)
        if refusal := self._policy.refusal_of_resolved(
            resolved, self._canonical(resolved), folder=True
        ):
            return refusal.rule
        if resolved in self._choices.roots:
            return None  # a root is walked separately
        if why := self._skips.reason(path, is_folder=True):
            return why
        if resolved != path:
            # A link to a folder is never followed, so that no walk loops or leaves its root.
            # If the target is inside a root, it is walked there.
            return None if self._choices.nearest(resolved) else LINKED_FOLDER
        listing.subfolders.append(item.name)
        return None

    def _add_file(self, path: str, item: os.DirEntry[str], listing: Listing) -> str | None:
        if real_name := file_status.name_behind_stub(item.name):
            path = os.path.join(os.path.dirname(path), real_name)
        target = fs.realpath(path) if item.is_symlink() else ""
        if refusal := self._policy.refusal(path) if target else self._refusal_of_file(path):
            return refusal.rule
        if path in self._choices.forgotten or (target and self._choices.forgotten_above(target)):
            return None
        if path not in self._choices.roots and (why := self._skips.reason(path, is_folder=False)):
            return why
        status = packages.stat(path) if item.is_dir() else item.stat()
        if not (stat.S_ISREG(status.st_mode) or file_status.is_placeholder(status)):
            return "not_a_regular_file"
        name = os.path.basename(target or path)
        reason: str = reason_not_to_read(name) or ""
        detail = ""
        if real_name or file_status.is_placeholder(status):
            reason = "placeholder"
        elif not reason and not status.st_size:
            reason = "empty"
        elif not reason and status.st_size > self._max_bytes and not is_mailbox(target or path):
            reason, detail = "too_large", messages.size_detail(self._max_bytes)
        recipe = "" if reason else recipes.recipe_for(name, self._settings, self._is_page(path))
        pending = NOTHING_PENDING if reason else NEEDS_EXTRACTION
        if recipe and format_of(name) is PICTURES:
            reason, pending = "picture", NEEDS_OCR  # not even opened until there is an engine
        size, mtime_ns = status.st_size, file_status.mtime_ns(status)
        inode, ctime_ns = stamp_of(item.path, status)
        entry = Entry(
            path, target, size, mtime_ns, recipe, reason, detail, pending, inode, ctime_ns
        )
        listing.entries.setdefault(path, entry)
        return None

    def _refusal_of_file(self, path: str) -> Refusal | None:
        folder, name = os.path.split(path)
        return self._policy.refusal_of_resolved(path, os.path.join(self._canonical(folder), name))

    def _canonical(self, folder: str) -> str:
        cache = self._canonical_folders
        return cache.get(folder) or self._policy.aliases.canonical(folder, cache)


def _is_package(path: str) -> bool:
    return packages.is_package(path) and packages.is_package(resolve_last(path))


def _stubs_last(items: Iterable[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    """As an iCloud download ends, the file and its stub both exist, and the file must win."""
    return sorted(items, key=lambda item: item.name.endswith(".icloud"))
