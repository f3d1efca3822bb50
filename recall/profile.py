"""Whose documents are these? One Hermes home, with its settings and its policy."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .home import data_folder, hermes_folders
from .policy import Policy
from .settings import Settings


@dataclass(frozen=True)
class Profile:
    home: Path
    settings: Settings
    cwd: str | None = None  # what relative paths are relative to
    hermes_root: Path | None = None  # as the running Hermes reports it
    exits_after_call: bool = False  # so nothing can be left to finish in the background

    @property
    def data(self) -> Path:
        return data_folder(self.home)

    @cached_property
    def policy(self) -> Policy:
        folders = [*hermes_folders(self.home), *filter(None, [self.hermes_root])]
        return Policy(folders, self.settings.excludes)
