"""Checks Hermes's view of the plugin, through its own commands and its configuration."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import BadArgument
from ..profile import Profile
from ..settings import is_provider, read_config
from ..support.version import PLUGIN_FOLDER, version
from .findings import Finding, command

_SECONDS = 120
_ENABLE = "hermes plugins enable recall"


def hermes(profile: Profile) -> Iterator[Finding]:
    try:
        config, folder = read_config(profile.home), profile.home / "plugins" / "recall"
    except BadArgument:
        yield Finding("hermes", "note", "It cannot be checked until config.yaml can be read.")
        return
    if profile.hermes_root:  # this is `hermes recall doctor`
        yield Finding("hermes", "ok", f"It has loaded recall {version()}.")
        yield from _once_loaded(config, folder)
        return
    program = shutil.which("hermes") or shutil.which("hermes", path=Path(sys.executable).parent)
    if not (program and config):  # any command of Hermes's would set up its home
        why = f"It has no configuration in {profile.home}." if program else "It is not on PATH."
        yield Finding("hermes", "note", f"{why} recall works without it.")
        return
    plugins = _ask(program, profile.home, "plugins", "list", "--json")
    if not isinstance(plugins, list):
        yield Finding("hermes", "note", f"{program} did not list its plugins.", "hermes doctor")
    elif not (plugin := next((each for each in plugins if each["name"] == "recall"), None)):
        detail = f"recall is not among its plugins.{_if_provider(config)}"
        yield Finding("hermes", "fault" if is_provider(config) else "note", detail, _install())
    elif plugin["source"] != "entrypoint" and _is_another_authors(folder):
        detail = "Its plugin named recall is another author's."
        yield Finding("hermes", "fault", detail, f"hermes plugins remove recall\n{_install()}")
    elif plugin["status"] != "enabled":
        detail = f"It has recall, but not enabled.{_if_provider(config)}"
        yield Finding("hermes", "fault", detail, _ENABLE)
    else:
        yield from _in_its_python(program, profile.home, plugin)
        yield from _once_loaded(config, folder)


def _if_provider(config: object) -> str:
    return " So nothing is remembered, though memory.provider is recall." * is_provider(config)


def _in_its_python(program: str, home: Path, plugin: dict[str, str]) -> Iterator[Finding]:
    """Only Hermes knows where its packages are, so its own copy of recall is asked."""
    report = _ask(program, home, "recall", "doctor", "--install", "--json")
    if not isinstance(report, dict):
        detail = f"Its copy of recall, {plugin['version']}, does not load or has no doctor command."
        fix = "hermes plugins update recall"
        if plugin["source"] == "entrypoint":
            fix = "Install recall again with Hermes's own Python, as its README shows."
        yield Finding("hermes", "fault", detail, fix)
        return
    of_python = (each for each in report["checks"] if each["check"] in ("dependencies", "sqlite"))
    faults = [
        Finding("hermes", "fault", f"In its Python, {each['detail']}", each["fix"])
        for each in of_python
        if each["status"] == "fault"
    ]
    loaded = f"It has recall {report['version']} enabled, with the dependencies."
    yield from faults or [Finding("hermes", "ok", loaded)]


def _once_loaded(config: Any, folder: Path) -> Iterator[Finding]:
    if "recall" in (_section(config, "agent").get("disabled_toolsets") or ()):
        detail = "agent.disabled_toolsets hides recall's tools from the model."
        yield Finding("toolset", "fault", detail, "hermes tools enable recall")
    # Hermes takes a toolset as switched off if it has offered it, and it is not among the chosen.
    # On a messaging platform that is often meant, so it is no fault.
    for platform, offered in _section(config, "known_plugin_toolsets").items():
        chosen = _section(config, "platform_toolsets").get(platform) or ()
        if "recall" in (offered or ()) and "recall" not in chosen:
            fix = command("hermes", "tools", "enable", "recall", "--platform", platform)
            yield Finding(
                "toolset",
                "fault" if platform == "cli" else "note",
                f"recall's tools are off on {platform}.",
                fix,
            )
    if _is_another_authors(folder):
        detail = f"{folder} is another author's plugin of the same name, which this one hides."
        yield Finding("dashboard", "note", detail, f"hermes plugins remove recall\n{_install()}")
    elif (folder / "dashboard" / "manifest.json").exists():
        yield Finding("dashboard", "ok", "`hermes dashboard` has recall's tab.")
    else:
        detail = "Hermes gives no tab to a pip install. `hermes recall ui` shows the same page."
        fix = "hermes plugins update recall" if folder.exists() else _install()
        yield Finding(
            "dashboard", "note", "Its copy has no tab." if folder.exists() else detail, fix
        )


def _is_another_authors(folder: Path) -> bool:
    return (folder / "plugin.yaml").exists() and not (folder / "recall/workers/main.py").exists()


def _install() -> str:
    if (PLUGIN_FOLDER / ".git").exists():
        install = command("hermes", "plugins", "install", PLUGIN_FOLDER.as_uri(), "--no-enable")
    else:
        install = 'In a clone of recall:\nhermes plugins install "file://$PWD" --no-enable'
    return f"{install}\n{_ENABLE}"


def _section(config: Any, key: str) -> dict[str, Any]:
    found = config.get(key) if isinstance(config, dict) else None
    return found if isinstance(found, dict) else {}


def _ask(program: str, home: Path, *words: str) -> Any:
    """The JSON that a command of Hermes's prints, or None."""
    try:
        printed = subprocess.run(
            [program, *words],
            env={**os.environ, "HERMES_HOME": str(home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        ).stdout.decode(errors="replace")
        # Other plugins may print before it.
        start = re.search(r'^(?:\[\s*[{\]]|\{")', printed, re.MULTILINE)
        return start and json.JSONDecoder().raw_decode(printed, start.start())[0]
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
