"""Locates Hermes's folders and recall's data folder, without importing Hermes."""

import os
import sys
from pathlib import Path


def default_home() -> Path:
    """The home that the `hermes` command would use."""
    if named := os.environ.get("HERMES_HOME", "").strip():
        return Path(named).expanduser().absolute()
    root = _native_root()
    active = root / "active_profile"
    profile = active.read_text("utf-8").strip() if active.is_file() else ""
    return root / "profiles" / profile if profile not in ("", "default") else root


def data_folder(home: Path) -> Path:
    return home / "plugin-data" / "recall"


def root_of(home: Path) -> Path:
    """The home of the default profile, which holds those of the others."""
    return home.parent.parent if home.parent.name == "profiles" else home


def profile_name(home: Path) -> str:
    """Empty for the default profile."""
    return "" if root_of(home) == home else home.name


def homes_beside(home: Path) -> list[Path]:
    """The homes of this Hermes's other profiles."""
    root = root_of(home)
    return [each for each in (root, *root.glob("profiles/*")) if each != home]


def hermes_folders(home: Path) -> list[Path]:
    """Every folder that holds Hermes's state: this home, its root, and each of their profiles."""
    homes = [home, default_home(), _native_root()]
    roots = list(map(root_of, homes))
    # A profile or the data folder may be a link to another disk.
    profiles = [profile for root in set(roots) for profile in root.glob("profiles/*")]
    return [*homes, *roots, *profiles, data_folder(home)]


def _native_root() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local", "hermes")
    return Path.home() / ".hermes"
