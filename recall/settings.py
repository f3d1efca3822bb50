"""Declares the settings and reads them. Tests hold plugin.yaml and the docs to this module."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Self

from .errors import BadArgument
from .support import coercion
from .text.projects import project_name

# The keys under which Hermes's config.yaml holds them.
SECTION = ("plugins", "entries", "recall", "settings")
# The lowest value of a numeric setting, where that is not 0.
_MINIMUMS = {"chunk_chars": 100, "max_files": 1, "refresh_max_files": 1, "dream_turns": 2}
# More counts as this much. Hermes passes on only 10,000 characters of what a hook adds to a turn.
_MAXIMUMS = {
    "notes_hint_chars": 2500,
    "memory_hint_chars": 4500,
    "opening_chars": 9000,
    "model_hint_s": 20,  # newer Hermes abandons a hook at 30 seconds
}
# One part of a relative path, which every file system can hold and the indexer does not skip.
_FOLDER_NAME = re.compile(r'[^\x00-\x1f<>:"|?*#^[\]~. ][^\x00-\x1f<>:"|?*#^[\]]*(?<![. ])')


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The user's settings, each with its default. docs/reference.md describes them in full."""

    roots: tuple[str, ...] = ()  # folders for an index run that names none
    excludes: tuple[str, ...] = ()  # extra globs or substrings, never indexed or opened
    ambient: bool = True  # allow the hint
    max_hints: int = 3  # files per hint
    max_file_mb: float = 100  # larger files are findable by name only
    chunk_chars: int = 1200  # the size of a passage
    max_files: int = 20_000  # files read by one run
    budget_s: float = 90  # seconds for one run
    refresh_on_start: bool = True  # refresh the remembered folders in the background
    refresh_budget_s: float = 25  # seconds for one refresh
    refresh_max_files: int = 5000  # files read by one refresh
    shared_chats: bool = False  # allow recall in chats that other people read
    quiet_paths: tuple[str, ...] = ()  # searchable on request, never offered unasked
    ocr: bool = True  # read scans and pictures of text, if an engine is installed
    semantic_model: str = ""  # the model for search by meaning: a hub name or a folder
    worker_python: str = ""  # the interpreter for the processes that read files
    notes_path: str = ""  # a Markdown folder or Obsidian vault
    memory_folder: str = "memory"  # the agent's folder in the vault
    untrusted_folders: tuple[str, ...] = ("raw", "_*")  # of the vault: never offered unasked
    hide_untrusted: bool = False  # keep those folders from the tools too
    memory: bool = False  # keep conversations, and consolidate them into the notes
    transcripts_path: str = ""  # a folder for the transcripts, in place of the data folder
    auto_dream: bool = True  # with memory on, consolidate in the background
    dream_turns: int = 20  # waiting turns of one chat that start a dream
    day_end_hour: int = 2  # the local hour at which a day of conversations ends
    skip_messages: tuple[str, ...] = ()  # messages that are neither recorded nor given a hint
    notes_hint_chars: int = 1400  # what the hint may add from the notes
    memory_hint_chars: int = 3000  # and from memory
    model_hint: bool = False  # let Hermes's model choose pages for the hint, by their glimpses
    model_hint_s: float = 8  # seconds that a turn waits for that choice
    opening_chars: int = 9000  # what a chat may start with
    memory_days: int = 0  # days for which conversations are kept; 0 keeps them all
    project: str = ""  # tags what this profile keeps, which it then prefers
    archivist_jobs: tuple[str, ...] = ()  # cron jobs that may read the owner's finished days
    owners: tuple[str, ...] = ()  # the owner's chat accounts, as platform:id
    readers: tuple[str, ...] = ()  # chat accounts that may search and open, as platform:id
    server_url: str = ""  # use another machine's `recall serve --http`, and no index here

    def __post_init__(self) -> None:
        for name, maximum in _MAXIMUMS.items():
            object.__setattr__(self, name, min(getattr(self, name), maximum))
        if self.day_end_hour > 23:
            raise BadArgument("The recall setting day_end_hour must be at most 23.")
        if not all(map(_FOLDER_NAME.fullmatch, self.memory_folder.split("/"))):
            raise BadArgument(
                "The recall setting memory_folder must name a folder inside the vault, such as "
                "memory or Agent/Memory."
            )
        object.__setattr__(
            self, "project", project_name("The recall setting project", self.project)
        )

    @property
    def has_notes(self) -> bool:
        return bool(self.notes_path) or self.memory

    @property
    def has_archivist(self) -> bool:
        return self.memory and bool(self.archivist_jobs) and not self.server_url

    def skips(self, message: str) -> bool:
        """Whether one of `skip_messages` matches the whole message."""
        text = " ".join(message.casefold().split())
        # Only `*` is special, since messages such as "[cron] ping?" are common.
        patterns = (re.sub(r"[?[]", r"[\g<0>]", each) for each in self.skip_messages)
        return any(fnmatchcase(text, " ".join(each.casefold().split())) for each in patterns)

    @classmethod
    def from_mapping(cls, values: Mapping[str, object]) -> Self:
        """From loosely typed values. An unknown key is ignored: it may be a later release's."""
        converted: dict[str, Any] = {}
        for setting in fields(cls):
            value, name = values.get(setting.name), f"The recall setting {setting.name}"
            if value is None or value == "":
                continue
            minimum = _MINIMUMS.get(setting.name, 0)
            if setting.type is bool:
                converted[setting.name] = coercion.as_bool(name, value)
            elif setting.type is int:
                converted[setting.name] = coercion.as_int(name, value, minimum)
            elif setting.type is float:
                converted[setting.name] = coercion.as_float(name, value, minimum)
            elif setting.type is str:
                converted[setting.name] = coercion.as_text(name, value)
            else:
                converted[setting.name] = tuple(coercion.as_list(name, value))
        if folder := converted.get("memory_folder"):
            converted["memory_folder"] = folder.replace("\\", "/").removeprefix("./").rstrip("/ ")
        if converted.get("server_url"):
            converted["model_hint"] = False  # the glimpses are on the server, which has no model
        return cls(**converted)

    @classmethod
    def from_config(cls, config: object) -> Self:
        """From the whole of Hermes's parsed configuration."""
        section = config
        for key in SECTION:
            section = section.get(key) if isinstance(section, Mapping) else None
        if section is not None and not isinstance(section, Mapping):
            raise BadArgument(f"{'.'.join(SECTION)} must hold `key: value` lines.")
        return cls.from_mapping(with_provider(section or {}, config))

    @classmethod
    def load(cls, home: Path) -> Self:
        """From the configuration file in a Hermes home, without Hermes."""
        return cls.from_config(read_config(home))


def is_provider(config: object) -> bool:
    """Whether Hermes's configuration names recall as its `memory.provider`."""
    memory = config.get("memory") if isinstance(config, Mapping) else None
    return isinstance(memory, Mapping) and memory.get("provider") == "recall"


def with_provider(values: Mapping[str, object], config: object) -> Mapping[str, object]:
    """The settings as given, with `memory` on if it is unset and recall is the provider."""
    is_unset = values.get("memory") in (None, "")
    return {**values, "memory": True} if is_unset and is_provider(config) else values


def read_config(home: Path) -> object:
    """The whole of Hermes's parsed configuration. None if there is none."""
    path = home / "config.yaml"
    if not path.exists():
        return None
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML(typ="safe")
    yaml.allow_duplicate_keys = True  # as Hermes does
    try:
        return yaml.load(path.read_bytes())
    except (OSError, YAMLError) as error:
        # The parser's own message quotes the file, which may hold keys.
        mark = getattr(error, "problem_mark", None)
        near = f" near line {mark.line + 1}" if mark else ""
        raise BadArgument(f"{path} cannot be read{near}. Correct it and try again.") from error
