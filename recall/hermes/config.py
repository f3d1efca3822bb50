"""Reads Hermes's configuration and environment variables.

Nothing is cached, since one process may serve several Hermes profiles.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..settings import Settings, with_provider
from ..support import fs
from ..support.hermes_home import default_home, profile_name


def current_home() -> Path:
    from hermes_constants import get_hermes_home

    return Path(get_hermes_home()).expanduser().absolute()


def current_settings(ctx: Any) -> Settings:
    if hasattr(ctx, "get_config"):
        names = [setting.name for setting in fields(Settings)]
        values = {name: ctx.get_config(name, None) for name in names}
        return Settings.from_mapping(with_provider(values, hermes_config()))
    return Settings.from_config(hermes_config())


def is_plugin_enabled() -> bool:
    plugins = section_of(hermes_config(), "plugins")
    enabled, disabled = plugin_names(plugins, "enabled"), plugin_names(plugins, "disabled")
    return "recall" in enabled and "recall" not in disabled


def plugin_names(plugins: Mapping[str, Any], key: str) -> list[str]:
    """The names in `plugins.enabled` or `plugins.disabled`. Hermes ignores all but a list."""
    names = plugins.get(key)
    return [str(name) for name in names] if isinstance(names, list) else []


def hermes_config() -> Mapping[str, Any]:
    """Hermes's whole parsed configuration."""
    try:
        from hermes_cli.config import load_config_readonly
    except ImportError:
        return {}
    return section_of(load_config_readonly())


def section_of(config: Any, *keys: str) -> Mapping[str, Any]:
    """The mapping under these nested keys, or an empty one."""
    for key in keys:
        config = config.get(key) if isinstance(config, Mapping) else None
    return config if isinstance(config, Mapping) else {}


def is_agent_sandboxed() -> bool:
    """Whether Hermes runs the agent's own file tools somewhere else, as with docker or ssh."""
    return bool(_option_values("TERMINAL_ENV", "terminal", "backend") - {"", "local"})


def does_any_message_steer() -> bool:
    """Whether the gateway adds every message to a running turn. No hook is told of those."""
    return "steer" in _option_values("HERMES_GATEWAY_BUSY_INPUT_MODE", "display", "busy_input_mode")


def _option_values(variable: str, section: str, key: str) -> set[str]:
    """An option's value in the environment and in the configuration, since either may apply."""
    values = os.environ.get(variable), section_of(hermes_config(), section).get(key)
    return {str(value or "").strip().lower() for value in values}


def profile_variable(home: Path, name: str) -> str:
    """This profile's value of an environment variable, and never another profile's.

    The process's environment belongs to the profile that launched it.
    """
    inherited, scoped = os.environ.get(name, ""), _from_secret_scope(name)
    if scoped and scoped != inherited:
        return scoped
    is_launch_profile = fs.realpath(home) == fs.realpath(default_home())
    return (inherited if is_launch_profile else "") or _from_env_file(home, name)


def gateway_variable(home: Path, name: str) -> str:
    """A variable as the gateway reads it for an allowlist: this profile's, else the process's."""
    return profile_variable(home, name) or os.environ.get(name, "")


def _from_secret_scope(name: str) -> str:
    try:
        from agent.secret_scope import get_secret

        return str(get_secret(name) or "")
    except (ImportError, RuntimeError):  # RuntimeError outside a profile's turn
        return ""


def _from_env_file(home: Path, name: str) -> str:
    try:
        from agent.secret_scope import load_env_file
    except ImportError:
        return ""
    return str(load_env_file(home / ".env").get(name, ""))


def agent_name(home: Path) -> str:
    """The profile's display name, which newer Hermes has, or else its own name. Or empty."""
    name = ""
    with suppress(ImportError):
        from hermes_cli.profiles import read_profile_meta

        name = str(read_profile_meta(home).get("display_name") or "")
    return name or profile_name(home)
