"""Whose documents are these? One Hermes home, with its settings and its policy."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .home import data_folder, hermes_folders
from .paths import locate, within
from .policy import Policy
from .settings import Settings
from .speaker import Speaker


@dataclass(frozen=True)
class Profile:
    home: Path
    settings: Settings
    cwd: str | None = None  # what relative paths are relative to
    hermes_root: Path | None = None  # as the running Hermes reports it
    exits_after_call: bool = False  # so nothing can be left to finish in the background
    speaker: Speaker | None = None  # absent outside a chat

    @property
    def data(self) -> Path:
        return data_folder(self.home)

    @cached_property
    def policy(self) -> Policy:
        folders = [*hermes_folders(self.home), *filter(None, [self.hermes_root])]
        return Policy(folders, self.settings.excludes)

    @cached_property
    def vault(self) -> str:
        """The notes' folder, resolved. Empty while notes are off."""
        named = self.settings.notes_path
        return os.path.realpath(locate(named, os.path.expanduser("~"))) if named else ""

    @property
    def own_folders(self) -> list[str]:
        """Those that are indexed because of a setting, and only while it is set."""
        return [self.vault] if self.vault else []

    def is_in_vault(self, path: str) -> bool:
        return bool(self.vault) and within(path, self.vault)

    def is_page(self, path: str) -> bool:
        return self.is_in_vault(path) and path.lower().endswith((".md", ".markdown"))
