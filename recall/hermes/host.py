"""Gets from the running Hermes what a request needs: its profile, and the language model."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ..api.wire import TOKEN_VARIABLE
from ..errors import ModelError
from ..profile import Profile, Speaker
from .access.roles import with_role
from .config import current_home, current_settings, profile_variable
from .lineage import session_ids


def current_profile(ctx: Any, speaker: Speaker | None = None) -> Profile:
    """The profile for a request, in which the speaker has been given their role."""
    from hermes_constants import get_default_hermes_root

    home, settings = current_home(), current_settings(ctx)
    speaker = speaker and with_role(speaker, home, settings)
    if speaker and speaker.session and speaker.kind in ("person", "automatic") and settings.memory:
        ids = session_ids(home, speaker.session)
        speaker = replace(speaker, session=ids[0], session_ids=ids)
    token = profile_variable(home, TOKEN_VARIABLE) if settings.server_url else None
    root = Path(get_default_hermes_root())
    return Profile(home, settings, _agent_cwd(), root, speaker=speaker, token=token)


def ask_model(
    ctx: Any, messages: list[dict[str, str]], purpose: str = "recall.dream", seconds: float = 300
) -> str:
    from ..privacy.masking.mask import mask

    try:
        reply = ctx.llm.complete(messages, max_tokens=16_000, timeout=seconds, purpose=purpose)
    except Exception as error:  # each provider has errors of its own
        raise ModelError(f"The model did not answer ({mask(str(error))[:200]}).") from error
    return str(reply.text or "")


def _agent_cwd() -> str | None:
    try:
        from agent.runtime_cwd import resolve_agent_cwd
    except ImportError:
        return None
    return str(resolve_agent_cwd())
