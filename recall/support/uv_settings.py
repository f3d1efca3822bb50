"""Translates the package indexes that a person has set for uv into pip's variables."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from ..errors import InstallError


def as_pip_variables() -> dict[str, str]:
    """Empty if uv has no such settings. As in uv, a variable counts for more than a file."""
    saved = _saved_settings()
    indexes = [each for each in saved.get("index", ()) if not each.get("explicit")]
    flat = [each["url"] for each in indexes if each.get("format") == "flat"]
    simple = [each for each in indexes if each.get("format") != "flat"]
    default = [
        *_urls_in("UV_DEFAULT_INDEX"),
        *_urls_in("UV_INDEX_URL"),
        *(each["url"] for each in simple if each.get("default")),
        saved.get("index-url", ""),
    ]
    others = [
        *_urls_in("UV_INDEX"),
        *_urls_in("UV_EXTRA_INDEX_URL"),
        *(each["url"] for each in simple if not each.get("default")),
        *saved.get("extra-index-url", ()),
    ]
    links = [*os.environ.get("UV_FIND_LINKS", "").split(","), *flat, *saved.get("find-links", ())]
    variables = {
        "PIP_INDEX_URL": _joined(default[:1]),
        "PIP_EXTRA_INDEX_URL": _joined(others),
        "PIP_FIND_LINKS": _joined(links),
        "PIP_NO_INDEX": "1" if saved.get("no-index") else "",
    }
    return {name: value for name, value in variables.items() if value}


def _urls_in(variable: str) -> list[str]:
    """Each may come after a name and an equals sign."""
    return [re.sub(r"^[\w.-]+=", "", each) for each in os.environ.get(variable, "").split()]


def _joined(places: list[str]) -> str:
    """pip splits a variable at spaces, so a folder is given as a URL."""
    given = filter(None, places)
    return " ".join(each if "://" in each else Path(each).absolute().as_uri() for each in given)


def _saved_settings() -> dict[str, Any]:
    variable = os.environ.get
    if os.name == "nt":
        folders = [variable("PROGRAMDATA"), variable("APPDATA")]
    else:
        folders = ["/etc", variable("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")]
    usual = [Path(folder, "uv", "uv.toml") for folder in folders if folder]
    settings: dict[str, Any] = {}
    for path in [Path(named)] if (named := variable("UV_CONFIG_FILE")) else usual:
        try:
            table = tomllib.loads(path.read_text("utf-8-sig"))
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            # Going on without it could fetch from an index that the person has ruled out.
            raise InstallError(f"uv's settings in {path} cannot be read ({error}).") from error
        settings |= table | table.get("pip", {})
    return settings
