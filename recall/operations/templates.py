"""Tells which files of the vault are templates, by Obsidian's own settings."""

import json
import os
import posixpath
from collections.abc import Iterator
from functools import cached_property

from ..profile import Profile
from ..support import fs
from ..support.file_status import SAFE_OPEN_FLAGS
from ..support.paths import folded

# Each file in .obsidian, with the keys that name a template or a folder of them at any depth.
_SETTINGS = {
    "templates.json": {"folder"},
    "daily-notes.json": {"template"},
    "zk-prefixer.json": {"template"},
    "plugins/templater-obsidian/data.json": {"templates_folder", "template"},
    "plugins/periodic-notes/data.json": {"template", "templatePath"},
}
_MAX_BYTES = 1_000_000


class Templates:
    """The paths of a vault's templates, for use with `in`. The settings are read once."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def __contains__(self, path: object) -> bool:
        if not (isinstance(path, str) and self._profile.is_in_vault(path) and self._prefixes):
            return False
        relative = folded(path[len(self._profile.vault) :]).strip("/").removesuffix(".md")
        return f"{relative}/".startswith(self._prefixes)

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        named = (value for name, keys in _SETTINGS.items() for value in self._values(name, keys))
        paths = (posixpath.normpath(folded(value).strip("/ ")) for value in named)
        # A setting that is empty, or names the vault's top, makes nothing a template.
        return tuple(f"{path.removesuffix('.md')}/" for path in paths if path != ".")

    def _values(self, name: str, keys: set[str]) -> Iterator[str]:
        path = os.path.join(self._profile.vault, ".obsidian", *name.split("/"))
        if not fs.isfile(path) or self._profile.policy.refusal(path):
            return
        pairs: list[tuple[str, object]] = []
        try:
            with open(fs.open(fs.realpath(path), os.O_RDONLY | SAFE_OPEN_FLAGS), "rb") as file:
                json.loads(file.read(_MAX_BYTES), object_pairs_hook=pairs.extend)
        except (OSError, ValueError, RecursionError):
            return  # Obsidian, too, does without settings that it cannot read
        yield from (value for key, value in pairs if key in keys and isinstance(value, str))
