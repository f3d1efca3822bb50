"""Keeps the folders of packages that `recall ocr on` and `recall semantic on` install.

A folder holds one extra with all that it needs, and refers to no environment, so Hermes may replace
its own. It suits one version of Python. It is in use once `installed.json` names it.
"""

import functools
import json
import platform
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from ..support import fs
from .atomic_files import locked, replace_file

Extra = Literal["ocr", "semantic"]

_TOP, _RECORD = "recall-packages", "installed.json"


class _Install(NamedTuple):
    folder: str
    python: str  # the program that made it


def usable_folder(data: Path, extra: Extra) -> str:
    """Empty if the extra is not installed, or no longer suits this Python or this recall."""
    place = data / _TOP / extra
    if not ((installs := _installs(place)) and (ours := installs.get(_python_tag()))):
        return ""
    folder = (place / ours.folder).absolute()
    return str(folder) if folder.is_dir() and _meets_requirements(folder, extra) else ""


def why_unusable(data: Path, extra: Extra) -> str:
    """What became of packages that were installed. Empty if they are usable, or never were."""
    if not (installs := _installs(data / _TOP / extra)) or usable_folder(data, extra):
        return ""
    if _python_tag() in installs:
        return "are missing, or too old for this recall"
    return "were installed for another version of Python"


@contextmanager
def new_folder(data: Path, extra: Extra) -> Iterator[Path]:
    """An empty folder, which takes the place of the present one if the block ends well."""
    place = data / _TOP / extra
    with locked(data, f"{_TOP}-{extra}", 0, "They are being installed already. Wait for that."):
        try:
            _remove_unused(place)  # what a killed install left
            place.mkdir(parents=True, exist_ok=True)
            yield (folder := Path(tempfile.mkdtemp(prefix="", dir=place)))
            # Two Pythons can share a home: Hermes's, and that of a `recall` installed by itself.
            installs = {
                tag: each
                for tag, each in _installs(place).items()
                if each.python != sys.executable and fs.exists(each.python)
            }
            installs[_python_tag()] = _Install(folder.name, sys.executable)
            replace_file(place / _RECORD, json.dumps(installs).encode())
        finally:
            _remove_unused(place)


def _remove_unused(place: Path) -> None:
    """Windows keeps a library that a worker has loaded. The next install removes it."""
    used = {each.folder for each in _installs(place).values()}
    for folder in place.glob("*/"):
        if folder.name not in used:
            shutil.rmtree(fs.extended(folder, room=260), ignore_errors=True)
    with suppress(OSError):
        place.rmdir()  # only if it is empty


def _installs(place: Path) -> dict[str, _Install]:
    """By the tag of their Python. A damaged record counts as none, and an install replaces it."""
    try:
        saved = json.loads((place / _RECORD).read_bytes())
        return {tag: _Install(*map(str, fields)) for tag, fields in saved.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _python_tag() -> str:
    """The same for any two Pythons that can load the same compiled modules."""
    return f"{platform.machine()}{sysconfig.get_config_var('EXT_SUFFIX')}"


@functools.cache
def _meets_requirements(folder: Path, extra: Extra) -> bool:
    """Whether it has all of the extra, and nothing in a version that recall cannot use."""
    from importlib.metadata import distributions

    from ..support.requirements import requirements

    def versions(name: str) -> list[str]:
        return [each.version or "0" for each in distributions(name=name, path=[str(folder)])]

    return all(versions(each.name) for each in requirements(extra)) and all(
        each.specifier.contains(version, prereleases=True)
        for each in (*requirements(extra), *requirements())
        for version in versions(each.name)
    )
