"""What a check reports, and the commands that it gives to mend things."""

import os
import shlex
import subprocess
from typing import Literal, NamedTuple

from ..settings import SECTION


class Finding(NamedTuple):
    """One line of the report. A note is worth knowing, but only a fault makes the command fail."""

    check: str
    status: Literal["ok", "note", "fault"]
    detail: str
    fix: str = ""


def command(*words: object) -> str:
    """The words as a command for this system's shell."""
    if os.name == "nt":
        quoted = (
            f'"{w}"' if {*"<>"} & {*str(w)} else subprocess.list2cmdline([str(w)]) for w in words
        )
        return " ".join(quoted)
    return shlex.join(map(str, words))


def set_command(setting: str, value: str) -> str:
    return command("hermes", "config", "set", ".".join([*SECTION, setting]), value)
