"""What `recall` and `/recall` say when they are given no command."""

import os
import re
import shlex
from collections.abc import Iterator

from ..api.service import service_for
from ..api.tools import STATS
from ..operations.likely_folders import from_home, has_folders, likely_folders, may_choose_folders
from ..profile import DEFAULT_VAULT, Profile
from ..support.paths import display_path
from ..support.wording import listed, plural
from ..text.passages import printable

IN_CHAT = "/recall"
_TO_TRY = {
    "search WORDS": "find the document, and the page",
    "ui": "see your documents in the browser",
    "stats": "what was not read, and why",
    "--help": "every command",
}


def is_first_use(profile: Profile) -> bool:
    return may_choose_folders(profile) and not has_folders(profile)


def welcome(profile: Profile, program: str) -> str:
    """`program` is how the person runs recall, so that each command can be typed as it stands."""
    lines = _offer(profile, program) if is_first_use(profile) else _summary(profile, program)
    return "\n".join(printable(line).replace("\n", " ") for line in lines)


def _offer(profile: Profile, program: str) -> Iterator[str]:
    yield "Nothing is indexed yet. recall reads only folders that you name, and changes no file."
    if likely := likely_folders(profile):
        yield from ("", "These are on this machine. To make one searchable:")
        spell = from_home if program == IN_CHAT else _for_shell
        width = max(len(folder.name) for folder in likely)
        for name, path in likely:
            yield f"  {name + ':':<{width + 1}}  {program} index {spell(path)}"
    yield ""
    yield f"For {'any other' if likely else 'a'} folder: {program} index PATH"
    if program != IN_CHAT:
        yield f"Or choose in the browser: {program} ui"
    yield f"Every command: {program} {'help' if program == IN_CHAT else '--help'}"


def _summary(profile: Profile, program: str) -> Iterator[str]:
    stats = service_for(profile).call(STATS, {})
    if "error" in stats:
        yield stats["error"]
        return
    # Memory's own folders would push out those that the person chose.
    memory = set(map(display_path, [profile.in_data(DEFAULT_VAULT), profile.conversations]))
    chosen = [from_home(root) for root in stats["roots"] if root not in memory]
    folders = listed(chosen, 3) or "no folder"
    yield f"recall has {plural(stats['files'], 'file')} from {folders}."
    if stats["roots_missing"]:
        yield f"Missing or offline: {listed(list(map(from_home, stats['roots_missing'])), 3)}."
    if waiting := stats["pending"].get("reading"):
        yield f"Still to be read: {waiting:,}. `{program} index` goes on with them."
    yield ""
    yield from (f"  {program} {command:<14}{what}" for command, what in _TO_TRY.items())


def _for_shell(path: str) -> str:
    shown = from_home(path)
    if os.name == "nt":
        return shown if re.fullmatch(r"[\w:\\.-]+", shown) else f'"{shown}"'
    return f"~/{shlex.quote(shown[2:])}" if shown.startswith("~/") else shlex.quote(shown)
