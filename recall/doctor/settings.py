"""Checks the settings one by one, since loading them stops at the first that is wrong."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import BadArgument
from ..profile import Profile
from ..settings import SECTION, Settings, is_provider, read_config, with_provider
from ..support import fs
from .findings import Finding, set_command

_DEFAULTS = asdict(Settings())


def settings(profile: Profile, error: Exception | None) -> Iterator[Finding]:
    """`error` is why the settings could not be loaded, if they could not."""
    if isinstance(error, ImportError):
        raise error
    path, given = profile.home / "config.yaml", _given(profile.home)
    findings = []
    for name, value in given.items():
        if name not in _DEFAULTS:
            meant = get_close_matches(str(name), _DEFAULTS, 1)
            fix = f"Rename it to {meant[0]} in {path}" if meant else f"Remove it from {path}"
            findings.append(Finding("settings", "note", f"{name} is no setting of recall's.", fix))
        elif error and (why := _why_wrong(name, value)):
            reset = set_command(name, json.dumps(_DEFAULTS[name]).strip('"'))
            fix = f"Correct it in {path}, or go back to the default:\n{reset}"
            findings.append(Finding("settings", "fault", why, fix))
    if error and not any(each.status == "fault" for each in findings):
        findings.append(Finding("settings", "fault", str(error)))
    # On a server's client, notes_path is any text.
    if profile.settings.notes_path and not (profile.settings.server_url or fs.isdir(profile.vault)):
        detail = f"notes_path, {profile.vault}, is missing."
        fix = f"Connect its drive, or:\n{set_command('notes_path', 'FOLDER')}"
        findings.append(Finding("settings", "note", detail, fix))
    if not (error or profile.settings.memory) and is_provider(_config(profile.home)):
        detail = "recall is the memory provider, but remembers nothing while `memory` is false."
        findings.append(Finding("settings", "note", detail, set_command("memory", "true")))
    yield from findings or [Finding("settings", "ok", str(path) if given else "The defaults")]


def usable_settings(home: Path) -> Settings:
    """The settings, with the default in place of each that is wrong."""
    given = with_provider(_given(home), _config(home)).items()
    return Settings.from_mapping(dict(each for each in given if not _why_wrong(*each)))


def _config(home: Path) -> object:
    with suppress(BadArgument, ImportError):  # loading the profile has met the same
        return read_config(home)
    return None


def _given(home: Path) -> dict[str, Any]:
    section = _config(home)
    for key in SECTION:
        section = section.get(key) if isinstance(section, dict) else None
    return section if isinstance(section, dict) else {}


def _why_wrong(name: str, value: object) -> str:
    try:
        Settings.from_mapping({name: value})
    except BadArgument as error:
        return str(error)
    return ""
