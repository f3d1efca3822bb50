"""Tells which folders of the vault hold untrusted text: someone else's, or unfinished."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import accumulate

from ..support import fs
from ..support.paths import folded, within

# Whatever the setting says: hidden folders, and edits that nobody has accepted yet.
_ALWAYS = (".*", "_drafts")


class UntrustedFolders:
    """A pattern with a slash is a path from the vault's top. Any other is a name, at any depth."""

    def __init__(self, vault: str, patterns: Iterable[str], agents_folder: str) -> None:
        self._vault, self._agents_folder = vault, folded(agents_folder) + "/"
        # "raw, Clippings" may be one name or two, and it is safer to distrust too much.
        names = (name for each in (*patterns, *_ALWAYS) for name in (each, *each.split(",")))
        self._patterns = sorted(set(map(self._normalised, names)))

    def contains(self, path: str, *, folder: bool = False) -> bool:
        if not (self._vault and within(path, self._vault)) or path == self._vault:
            return False
        names = folded(path[len(self._vault) :]).strip("/").split("/")
        folders = list(accumulate(f"{name}/" for name in (names if folder else names[:-1])))
        # The agent's own folder is trusted, and so is the way to it, even through _agent.
        is_agents = self._agents_folder in folders
        is_on_the_way = folder and self._agents_folder.startswith(folders[-1])
        for inside in folders:
            if (is_agents or is_on_the_way) and self._agents_folder.startswith(inside):
                continue
            name = inside.split("/")[-2]
            for pattern in self._patterns:
                text = f"/{inside[:-1]}" if "/" in pattern else name
                if text == pattern or fnmatchcase(text, pattern):
                    return True
        return False

    def fingerprint(self) -> str:
        return ascii([self._vault, self._agents_folder, self._patterns])

    def _normalised(self, pattern: str) -> str:
        pattern = os.path.expanduser(pattern.strip()).replace("\\", "/")
        if os.path.isabs(pattern) and within(resolved := fs.realpath(pattern), self._vault):
            pattern = resolved[len(self._vault) :]
        pattern = folded(pattern).removesuffix("/**").rstrip("/")
        return "/" + pattern.removeprefix("./").lstrip("/") if "/" in pattern else pattern
