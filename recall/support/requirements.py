"""Reads recall's requirements from pyproject.toml, which a wheel carries too."""

import functools
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

_PROJECT_FILE = Path(__file__).parents[2] / "pyproject.toml"


@functools.cache
def requirements(extra: str = "") -> tuple[Requirement, ...]:
    """Those of an extra, or with none those of the default install."""
    project = tomllib.loads(_PROJECT_FILE.read_text("utf-8"))["project"]
    lines = project["optional-dependencies"][extra] if extra else project["dependencies"]
    return tuple(map(Requirement, lines))


def has_wheels(extra: str) -> bool:
    """Whether all of an extra exists for this system. Its markers name those that lack a part."""
    return all(not each.marker or each.marker.evaluate() for each in requirements(extra))


def pip_command(python: str, extra: str) -> str:
    """The command that installs an extra for this Python, or for our own."""
    wanted = " ".join(f'"{each.name}{each.specifier}"' for each in requirements(extra))
    return f'"{python or sys.executable}" -m pip install {wanted}'
