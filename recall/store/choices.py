"""Which folders has the user asked us to remember, and to forget?

An index can be rebuilt and these cannot, so they live in a file of their own.
"""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import StoreError
from ..paths import shown, upwards, within
from .files import locked, replace_file

_NAME = "recall-folders.json"
_FORMAT_VERSION = 1


@dataclass(slots=True)
class Choices:
    # Each root with the device it was last seen on, which tells unmounted from emptied.
    roots: dict[str, int] = field(default_factory=dict)
    forgotten: set[str] = field(default_factory=set)
    # Counts requests to forget. The index notes the last one it has finished erasing.
    forgets: int = 0
    single_files: set[str] = field(default_factory=set)  # the roots that are not folders
    semantic: bool = False
    # The roots that a setting brought, such as the notes. They go when it does.
    from_settings: set[str] = field(default_factory=set)
    # The roots to be read afresh. The request waits here, since the index may be busy or damaged.
    to_rebuild: set[str] = field(default_factory=set)

    def nearest(self, path: str) -> str | None:
        """The remembered or forgotten path that decides this one: the closest at or above it."""
        return next((p for p in upwards(path) if p in self.roots or p in self.forgotten), None)

    def root_of(self, path: str) -> str | None:
        nearest = self.nearest(path)
        return nearest if nearest in self.roots else None

    def is_forgotten(self, path: str) -> bool:
        return self.nearest(path) in self.forgotten

    def covers(self, path: str, target: str = "") -> bool:
        """Whether a file belongs in the index. A link is forgotten with its target."""
        return self.root_of(path) is not None and not (target and self.is_forgotten(target))

    def label(self, folder: str) -> str:
        """The part of a folder's path that describes its files: from the outermost root down."""
        outermost = [path for path in upwards(folder) if path in self.roots][-1:] or [folder]
        return shown(folder[len(os.path.dirname(outermost[0])) :].lstrip(os.sep))

    def forget(self, path: str) -> None:
        self.roots = {root: device for root, device in self.roots.items() if not within(root, path)}
        self.forgotten.add(path)

    def drop(self, root: str) -> None:
        self.roots.pop(root, None)

    def lapsed(self, own_folders: Collection[str]) -> set[str]:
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


def load_choices(folder: Path) -> Choices:
    path = folder / _NAME
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > _FORMAT_VERSION:
            raise StoreError(f"{path} was written by a newer recall. Update recall.")
        return Choices(
            roots=dict(saved["roots"]),
            forgotten=set(saved["forgotten"]),
            forgets=int(saved["forgets"]),
            single_files=set(saved["single_files"]),
            semantic=bool(saved.get("semantic")),
            from_settings=set(saved.get("from_settings", ())),
            to_rebuild=set(saved.get("to_rebuild", ())),
        )
    except (FileNotFoundError, NotADirectoryError):
        return Choices()
    except (OSError, ValueError, KeyError, TypeError) as error:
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
        before = _serialised(choices)
        yield choices
        if (after := _serialised(choices)) != before:
            replace_file(folder / _NAME, after)


def _serialised(choices: Choices) -> bytes:
    saved = {
        "format": _FORMAT_VERSION,
        "roots": choices.roots,
        "forgotten": sorted(choices.forgotten),
        "forgets": choices.forgets,
        "single_files": sorted(choices.single_files.intersection(choices.roots)),
        "semantic": choices.semantic,
        "from_settings": sorted(choices.from_settings.intersection(choices.roots)),
        "to_rebuild": sorted(choices.to_rebuild.intersection(choices.roots)),
    }
    return json.dumps(saved, indent=1).encode()
