"""Runs pip to put wheels into a folder. It changes no Python environment."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..errors import InstallError
from .requirements import requirements
from .uv_settings import as_pip_variables
from .wording import shortened

_OPTIONS = (
    "--only-binary=:all: --no-user --no-input --no-compile --no-cache-dir --no-color"
    " --no-warn-conflicts --progress-bar=off --disable-pip-version-check"
).split()
_DOWNLOADING = re.compile(r"Downloading (?:\S*/)?(\w+)-\S+\.whl (\([\d.]+ MB\))")
_CAUSES = {
    r"No space left|not enough space|quota exceeded": "The disk is full.",
    r"Retrying \(|connection (?:error|broken)|timed out|Could not fetch URL": (
        "The package index could not be reached. Check the network."
    ),
}


def install_into(folder: Path, extra: str, say: Callable[[str], None]) -> None:
    """Install an extra and all that it needs, so that the folder depends on no other package."""
    # pip is one of recall's dependencies, as a Python made by uv or Debian has none.
    if not ((pip := importlib.util.find_spec("pip")) and pip.origin):
        raise InstallError("pip is missing. Install recall's dependencies again.")
    # Unpacked beside the folder, since the system's place for temporary files may be small.
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as scratch:
        # The folder's copy of a package that recall uses too, such as Pillow, must suit recall.
        constraints = Path(scratch, "constraints.txt")
        constraints.write_text("\n".join(map(str, requirements())), "utf-8")
        program = [sys.executable, "-I", "-u", "-X", "utf8", os.path.dirname(pip.origin)]
        arguments = ["--target", str(folder), "--constraint", str(constraints), *_OPTIONS]
        ours = {"TMPDIR": scratch, "PIP_REQUIRE_VIRTUALENV": "0"}
        variables = {**as_pip_variables(), **os.environ, **ours}
        _run([*program, "install", *arguments, *map(str, requirements(extra))], variables, say)


def _run(command: list[str], variables: dict[str, str], say: Callable[[str], None]) -> None:
    lines = []
    with subprocess.Popen(
        command,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        try:
            for line in child.stdout or ():
                lines.append(line.strip())
                if found := _DOWNLOADING.search(line):
                    say(f"Downloading {found[1]} {found[2]}.")
                elif line.startswith("Installing collected"):
                    say("Unpacking.")
            child.wait()
        finally:
            child.kill()
            child.wait()  # after Ctrl-C too, so that it writes nothing while its folder is removed
    if child.returncode:
        raise InstallError(_cause(lines))


def _cause(lines: list[str]) -> str:
    for pattern, cause in _CAUSES.items():
        if any(re.search(pattern, line) for line in lines):
            return cause
    errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
    last = (errors or lines or ["it was stopped"])[-1]
    return f"pip failed: {shortened(last, 300).rstrip('.')}."
