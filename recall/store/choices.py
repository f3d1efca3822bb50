"""The folders that the user has asked recall to remember and to forget.

An index can be rebuilt and these choices cannot, so they are kept in a JSON file of their own.
"""

import json
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import StoreError
from ..support import fs
from ..support.file_identity import persistent_id
from ..support.paths import display_path, from_stored, path_and_parents, to_stored, within
from .atomic_files import locked, replace_file

_NAME = "recall-folders.json"
_FORMAT_VERSION = 2


@dataclass(slots=True)
class Choices:
    """The contents of recall-folders.json. A root is a remembered folder or single file."""

    # Each root with the device it was last seen on, to tell an unmounted drive from an empty one.
    roots: dict[str, int] = field(default_factory=dict)
    forgotten: set[str] = field(default_factory=set)
    # For each forgotten path, its identities on the disk, by which it is found after a rename.
    identities: dict[str, list[str]] = field(default_factory=dict)
    # Counts requests to forget. The index records the last one it has finished erasing.
    forgets: int = 0
    single_files: set[str] = field(default_factory=set)  # the roots that are not folders
    semantic: bool = False  # whether search by meaning is on
    ocr: bool = True  # False after `recall ocr off`
    # The roots that come from a setting, such as the notes. They are dropped when it changes.
    from_settings: set[str] = field(default_factory=set)
    # The roots to be extracted again. They are kept here, as the index may be busy or damaged.
    to_rebuild: set[str] = field(default_factory=set)

    def nearest(self, path: str) -> str | None:
        """The remembered or forgotten path that decides this one: the closest at or above it."""
        return next(
            (p for p in path_and_parents(path) if p in self.roots or p in self.forgotten), None
        )

    def root_of(self, path: str) -> str | None:
        nearest = self.nearest(path)
        return nearest if nearest in self.roots else None

    def is_forgotten(self, path: str) -> bool:
        return self.nearest(path) in self.forgotten

    def forgotten_above(self, path: str) -> str | None:
        """Like `is_forgotten`, but it asks the disk too, and so finds what was renamed since."""
        is_forgotten = self.identity_test()
        for above in path_and_parents(path):
            if above in self.roots:
                break
            if is_forgotten(above):
                return above
        return None

    def identity_test(self) -> Callable[[str], bool]:
        """A test of whether a path is itself forgotten, under this name or an earlier one."""
        known = {key for keys in self.identities.values() for key in keys}
        inodes = {key.partition(" ")[0] for key in known}
        names = {key.partition("/")[2] for key in known}

        def is_forgotten(path: str) -> bool:
            if path in self.forgotten or not known:
                return path in self.forgotten
            try:
                is_likely = _name(path) in names or str(fs.lstat(path).st_ino) in inodes
            except OSError:
                return False
            return is_likely and not known.isdisjoint(_identities(path))

        return is_forgotten

    def covers(self, path: str, target: str = "") -> bool:
        """Whether a file belongs in the index. A link is forgotten with its target."""
        return self.root_of(path) is not None and not (target and self.is_forgotten(target))

    def label(self, folder: str) -> str:
        """The part of a folder's path that describes its files: from the outermost root down."""
        enclosing = (root for root in self.roots if within(folder, root))
        outermost = min(enclosing, key=len, default=folder)
        return display_path(folder[len(os.path.dirname(outermost)) :].lstrip(os.sep))

    def forget(self, path: str) -> None:
        self.roots = {root: device for root, device in self.roots.items() if not within(root, path)}
        self.forgotten.add(path)
        self.record_identities()

    def unforget(self, path: str) -> None:
        """Stop forgetting a path. Anything forgotten here and since renamed stays forgotten."""
        self.forgotten.discard(path)
        own = set(_identities(path))
        for old_path, keys in list(self.identities.items()):
            if old_path != path and persistent_id(path) in keys and not fs.lexists(old_path):
                self.forgotten.discard(old_path)
                own.update(keys)
            self.identities[old_path] = [key for key in keys if key not in own]

    def record_identities(self) -> None:
        """Keep each forgotten path's first and latest identities, as saving may replace a file."""
        for path in self.forgotten:
            if latest := _identities(path):
                first = self.identities.get(path, [])[:2]
                self.identities[path] = [*dict.fromkeys(first + latest)]

    def drop(self, root: str) -> None:
        self.roots.pop(root, None)

    def obsolete_roots(self, own_folders: Collection[str]) -> set[str]:
        """The roots whose setting has since been changed."""
        return self.from_settings.intersection(self.roots).difference(own_folders)

    def move(self, root: str, destination: str) -> None:
        """Follow a root to where it now is, taking along what was forgotten inside it."""
        if root not in self.roots:
            return
        self.roots.setdefault(destination, self.roots.pop(root))
        if root in self.single_files:
            self.single_files.add(destination)
        inside = [path for path in self.forgotten if within(path, root)]
        self.forgotten.update(destination + path[len(root) :] for path in inside)


def _identities(path: str) -> list[str]:
    """The path's own identity, and its folder's with its name, which a replacement shares."""
    own, folder = persistent_id(path), persistent_id(os.path.dirname(path))
    return [own, f"{folder}/{_name(path)}"] if own and folder else []


def _name(path: str) -> str:
    return to_stored(os.path.basename(path))


def _from_format_1(text: str) -> str:
    """Format 1 stored paths in an unknown locale's encoding. Prefer the decoding that exists."""
    candidates = [from_stored(text)]
    for encoding in (sys.getfilesystemencoding(), "latin-1"):
        with suppress(UnicodeError):
            candidates.append(os.fsdecode(text.encode(encoding, "surrogateescape")))
    return next(filter(fs.lexists, candidates), candidates[0])


def load_choices(folder: Path) -> Choices:
    path = folder / _NAME
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > _FORMAT_VERSION:
            raise StoreError(f"{path} was written by a newer recall. Update recall.")
        decode = from_stored if saved["format"] > 1 else _from_format_1
        return Choices(
            roots={decode(root): device for root, device in saved["roots"].items()},
            forgotten=set(map(decode, saved["forgotten"])),
            identities={
                decode(old_path): keys for old_path, keys in saved.get("identities", {}).items()
            },
            forgets=int(saved["forgets"]),
            single_files=set(map(decode, saved["single_files"])),
            semantic=bool(saved.get("semantic")),
            ocr=bool(saved.get("ocr", True)),
            from_settings=set(map(decode, saved.get("from_settings", ()))),
            to_rebuild=set(map(decode, saved.get("to_rebuild", ()))),
        )
    except (FileNotFoundError, NotADirectoryError):
        return Choices()
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        # Carrying on without it would index what the user asked us to forget.
        raise StoreError(
            f"{path}, the list of remembered and forgotten folders, cannot be read ({error}). "
            "Restore it, or delete it and name your folders again."
        ) from error


@contextmanager
def editing_choices(folder: Path) -> Iterator[Choices]:
    """The choices, saved whole or not at all when the block ends."""
    with locked(folder, _NAME, 10, "Another program is changing the folders. Try again."):
        choices = load_choices(folder)
        before = _serialise(choices)
        yield choices
        if (after := _serialise(choices)) != before:
            replace_file(folder / _NAME, after)


def _serialise(choices: Choices) -> bytes:
    def among_roots(paths: set[str]) -> list[str]:
        return sorted(map(to_stored, paths.intersection(choices.roots)))

    saved = {
        "format": _FORMAT_VERSION,
        "roots": {to_stored(root): device for root, device in choices.roots.items()},
        "forgotten": sorted(map(to_stored, choices.forgotten)),
        "identities": {
            to_stored(old_path): keys for old_path, keys in choices.identities.items() if keys
        },
        "forgets": choices.forgets,
        "single_files": among_roots(choices.single_files),
        "semantic": choices.semantic,
        "ocr": choices.ocr,
        "from_settings": among_roots(choices.from_settings),
        "to_rebuild": among_roots(choices.to_rebuild),
    }
    return json.dumps(saved, indent=1).encode()
