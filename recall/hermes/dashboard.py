"""Finds the Hermes profile that a request from the dashboard's tab is about."""

import re
from pathlib import Path

from ..errors import BadArgument
from ..profile import Profile
from ..support import fs
from .config import current_home, is_plugin_enabled
from .host import current_profile


def profile_named(name: str) -> Profile:
    """With no name, the dashboard's own. Whoever may use the dashboard manages every profile."""
    from hermes_constants import reset_hermes_home_override, set_hermes_home_override

    # Hermes 0.19 does not do this for a plugin's routes. It holds for this request alone.
    override = set_hermes_home_override(str(_home_of(name)))
    try:
        if not is_plugin_enabled():
            raise BadArgument(
                "recall is not enabled in this profile. Install and enable it there, "
                "or choose another profile."
            )
        return current_profile(None)
    finally:
        reset_hermes_home_override(override)


def _home_of(name: str) -> Path:
    from hermes_constants import get_default_hermes_root

    if name in ("", "current"):
        return current_home()
    root = Path(get_default_hermes_root())
    home = root if name == "default" else root / "profiles" / name
    if not (re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name) and fs.isdir(home)):
        raise BadArgument(f"Hermes has no profile called {name[:64]!r}.")
    return home
