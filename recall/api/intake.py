"""What a server does with its clients' queues. Memory is imported only once it is needed."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from ..errors import BadArgument, RecallError, Refused
from ..profile import Profile
from ..support import coercion
from .responses import Result
from .service import LocalService
from .tools import NOTE

logger = logging.getLogger(__name__)

Model = Callable[[list[dict[str, str]]], str]


def handle_queued(profile: Profile, route: str, request: Mapping[str, Any]) -> Result:
    """Acts on a queued request, once. It is `refused` if sending it again could not help."""
    from ..memory import receiving

    def act() -> Result:
        if route == "forget":
            is_late = bool(request.get("is_late"))
            return receiving.receive_forgetting(profile, request.get("forget"), is_late=is_late)
        if route == "correct":
            return LocalService(profile).call(NOTE, request.get("arguments") or {})
        corrections = coercion.as_int("corrections", request.get("corrections", 0))
        receiving.receive_turn(profile, request.get("turn"), corrections)
        return {}

    try:
        key = coercion.as_text("key", request.get("key"))
        return {"key": key, "result": receiving.once(profile, key, act)}
    except (BadArgument, Refused) as error:
        return {"refused": str(error)}
    except (RecallError, OSError, ImportError):
        raise
    except Exception as error:
        if route == "forget":  # which is never given up
            raise
        logger.exception("recall failed")
        return {"refused": f"The server failed on it ({type(error).__name__}). Please report this."}


def handle_import(profile: Profile, request: Mapping[str, Any]) -> Result:
    from ..memory.importing.from_client import import_sent

    is_dry = bool(request.get("dry_run"))
    return {"reasons": import_sent(profile, request.get("turns"), is_dry=is_dry)}


def maintain_memory(profile: Profile) -> None:
    if profile.conversations:
        from ..memory.turns.recording import maintain

        maintain(profile)


def dream(profile: Profile, model: Model) -> None:
    if profile.conversations and profile.settings.auto_dream:
        from ..memory.dream.schedule import dream_if_due

        dream_if_due(profile, model)
