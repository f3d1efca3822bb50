"""Chooses the Python that a worker runs in, and says how to give it an extra that it lacks."""

import importlib
import importlib.util
from collections.abc import Iterable
from typing import NamedTuple

from ..profile import Profile
from ..store.extras import Extra, usable_folder, why_unusable

PURPOSES = {"ocr": "OCR", "semantic": "search by meaning"}


class Interpreter(NamedTuple):
    """By default, recall's own Python with its own packages."""

    python: str = ""  # another program, which brings all its packages
    packages: str = ""  # a folder of packages that come before recall's own


def interpreter_for(profile: Profile, extra: Extra) -> Interpreter:
    if python := profile.settings.worker_python:
        return Interpreter(python)
    return Interpreter(packages=usable_folder(profile.data, extra))


def are_importable(modules: Iterable[str]) -> bool:
    """Whether recall's own Python has them. None is loaded."""
    importlib.invalidate_caches()
    return all(map(importlib.util.find_spec, modules))


def obstacle(profile: Profile, extra: Extra) -> str:
    """Why recall cannot install the extra itself, and what to do. Empty if it can."""
    from ..support.requirements import has_wheels, pip_command

    if not has_wheels(extra):
        instead = " Install Tesseract." if extra == "ocr" else ""
        return f"The packages for {PURPOSES[extra]} are not made for this system.{instead}"
    if python := profile.settings.worker_python:
        return (
            f"Remove the worker_python setting and run `recall {extra} on`, "
            f"or run: {pip_command(python, extra)}"
        )
    return ""


def outdated(profile: Profile, extra: Extra) -> str:
    """Why the packages that recall installed no longer serve, and the cure. Else empty."""
    if profile.settings.worker_python or not (why := why_unusable(profile.data, extra)):
        return ""
    cure = obstacle(profile, extra) or f"Run `recall {extra} on` to install them again."
    return f"The packages for {PURPOSES[extra]} {why}. {cure}"


def how_to_install(profile: Profile, extra: Extra) -> str:
    usual = f"Run `recall {extra} on` to install what {PURPOSES[extra]} needs."
    return outdated(profile, extra) or obstacle(profile, extra) or usual
