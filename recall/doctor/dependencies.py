"""Compares the installed packages with the ranges that recall asks for."""

import importlib.util
import sys
import tomllib
from importlib import metadata

from ..support.version import PLUGIN_FOLDER
from .findings import command


def wanted() -> list[str]:
    """The requirements as text, since `packaging`, which parses them, may be missing too."""
    project = tomllib.loads((PLUGIN_FOLDER / "pyproject.toml").read_text("utf-8"))["project"]
    return list(project["dependencies"])


def unmet() -> dict[str, str]:
    """Each requirement that this Python does not meet, with what is wrong. Workers run it too."""
    try:
        from packaging.requirements import Requirement
    except ImportError:
        return dict.fromkeys(wanted(), "") | {"packaging": "packaging is missing"}
    found = {}
    for line in wanted():
        asked = Requirement(line)
        if asked.marker and not asked.marker.evaluate():
            continue
        try:
            installed = metadata.version(asked.name)
        except metadata.PackageNotFoundError:
            found[line] = f"{asked.name} is missing"
        else:
            if not asked.specifier.contains(installed, prereleases=True):
                found[line] = f"{asked.name} is {installed}, not {asked.specifier}"
    return found


def install_command(*asked: str) -> str:
    """The command that installs into this Python. One that uv made has no pip."""
    if importlib.util.find_spec("pip"):
        return command(sys.executable, "-m", "pip", "install", *asked)
    return command("uv", "pip", "install", "--python", sys.executable, *asked)


def problem() -> tuple[str, str]:
    """What this Python lacks, and the command that mends it. Both are empty if all is there."""
    found = unmet()
    return ", ".join(filter(None, found.values())), install_command(*found) if found else ""
