"""What does the host have for this request? Asked each time: it may serve several profiles."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from ..errors import ModelError
from ..profile import Profile
from ..settings import Settings
from ..speaker import Speaker


def current_profile(ctx: Any, speaker: Speaker | None = None) -> Profile:
    from hermes_constants import get_default_hermes_root, get_hermes_home

    home, root = Path(get_hermes_home()), Path(get_default_hermes_root())
    home = home.expanduser().absolute()
    return Profile(home, current_settings(ctx), _agent_cwd(), root, speaker=speaker)


def current_settings(ctx: Any) -> Settings:
    if hasattr(ctx, "get_config"):
        names = [setting.name for setting in fields(Settings)]
        return Settings.from_mapping({name: ctx.get_config(name, None) for name in names})
    from hermes_cli.config import load_config_readonly

    return Settings.from_config(load_config_readonly())


def ask_model(ctx: Any, messages: list[dict[str, str]]) -> str:
    from ..text.masking import mask

    try:
        reply = ctx.llm.complete(messages, max_tokens=16_000, timeout=300, purpose="recall.dream")
    except Exception as error:  # each provider has errors of its own
        raise ModelError(f"The model did not answer ({mask(str(error))[:200]}).") from error
    return str(reply.text or "")


def _agent_cwd() -> str | None:
    try:
        from agent.runtime_cwd import resolve_agent_cwd
    except ImportError:
        return None
    return str(resolve_agent_cwd())
