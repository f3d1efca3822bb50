"""Finds the OCR engines that are installed, and tells which cached text they would better."""

import os
import shutil
import subprocess
import zlib
from typing import NamedTuple

from ..profile import Profile
from ..store.choices import load_choices
from ..support import fs
from ..workers.interpreter import Interpreter, are_importable, how_to_install, interpreter_for
from ..workers.messages import Job

# Raise it when OCR's output changes. Pictures are read again, and keep their text until then.
_VERSION = "2"
_PACKAGES = ("rapidocr", "onnxruntime")
_PROBE = f"import importlib.util as u; exit(not all(map(u.find_spec, {_PACKAGES})))"
# Where Tesseract's installer for Windows puts it, by variable and subfolder. It leaves PATH alone.
_PROGRAM_FOLDERS = {"PROGRAMFILES": "", "PROGRAMFILES(X86)": "", "LOCALAPPDATA": "Programs"}


class OcrSetup(NamedTuple):
    """The engines that a worker will use."""

    engine: str
    tesseract: str  # the program's path; empty if it is not installed
    languages: tuple[str, ...]  # those that Tesseract has

    def job(self, job: Job, start_at: str = "") -> Job:
        return job._replace(
            ocr=True, tesseract=self.tesseract, languages=self.languages, start_at=start_at
        )

    def label(self, *, is_whole: bool) -> str:
        """What is cached with a picture's text. If print was left unread, the languages matter."""
        label = f"{self.engine} {_VERSION}"
        return label if is_whole else f"{label} {zlib.crc32(ascii(self.languages).encode())}"

    def is_current(self, label: str) -> bool:
        """Whether reading the picture again would give nothing more."""
        return is_final(label) or label == self.label(is_whole=False)


def is_final(label: str) -> bool:
    """Whether text with this label is current, whatever is installed."""
    return label.split()[1:] == [_VERSION]


def ocr_setup(profile: Profile) -> OcrSetup | None:
    if not (engine := engine_for(profile)):
        return None
    program = _tesseract()
    listing = _output([program, "--list-langs"]) if program else None
    return OcrSetup(engine, program, tuple(sorted((listing or "").splitlines()[1:])))


def is_enabled(profile: Profile) -> bool:
    return profile.settings.ocr and load_choices(profile.data).ocr


def engine_for(profile: Profile) -> str | None:
    """The OCR engine to use, if any."""
    return installed_engine(profile) if is_enabled(profile) else None


def installed_engine(profile: Profile) -> str | None:
    """It is not cached, so a newly installed one is found."""
    if _has_rapidocr(interpreter_for(profile, "ocr")):
        return "rapidocr"
    return "tesseract" if _tesseract() else None


def install_advice(profile: Profile) -> str:
    """How to get an engine, for a profile that has none."""
    if not profile.settings.ocr:
        return "The ocr setting is off."
    if not is_enabled(profile):
        return "OCR is off. `recall ocr on` turns it on."
    return how_to_install(profile, "ocr")


def _tesseract() -> str:
    """The program's path. Empty if it is not installed."""
    installed = (
        os.path.join(folder, below, "Tesseract-OCR", "tesseract.exe")
        for variable, below in _PROGRAM_FOLDERS.items()
        if (folder := os.environ.get(variable))
    )
    return shutil.which("tesseract") or next(filter(fs.isfile, installed), "")


def _has_rapidocr(interpreter: Interpreter) -> bool:
    if not interpreter.python:
        return bool(interpreter.packages) or are_importable(_PACKAGES)
    return _output([os.path.expanduser(interpreter.python), "-I", "-c", _PROBE]) is not None


def _output(command: list[str]) -> str | None:
    """None if the command fails."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=20,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return None
