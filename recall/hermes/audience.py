"""Who else reads this chat?"""

from contextvars import ContextVar
from typing import Any, Literal

from ..errors import Refused
from ..settings import Settings

Audience = Literal["private", "shared", "unknown"]

_OWN_MACHINE = frozenset(
    {"", "cli", "tui", "desktop", "acp", "local", "cron", "subagent", "curator"}
)
# Whoever holds the key calls these, and Hermes is not told who reads the answer.
_UNTOLD = frozenset({"api_server"})

# The gateway runs a slash command before it sets the session's variables, so the chat is noted
# as each message arrives. Each message is handled in a context of its own.
_arrived_from: ContextVar[tuple[str, str]] = ContextVar("recall_chat", default=("", ""))


def note_arrival(event: Any = None, **_: Any) -> None:
    """The `pre_gateway_dispatch` hook. It only looks."""
    _arrived_from.set(_chat_of(getattr(event, "source", None)))


def audience(platform: str = "", source: Any = None) -> Audience:
    """`platform` and `source` are what a hook or command was told, if anything."""
    chats = [_chat_of(source), _session_chat(), _arrived_from.get(), (_word(platform), "")]
    name, kind = next((chat for chat in chats if chat[1]), None) or next(
        (chat for chat in chats if chat[0] not in _OWN_MACHINE), ("", "")
    )
    if kind:
        return "private" if kind in ("dm", "private") else "shared"
    if name in _UNTOLD:
        return "unknown"
    return "shared" if name else "private"


def require_private(settings: Settings, platform: str = "", source: Any = None) -> None:
    if not settings.shared_chats and audience(platform, source) == "shared":
        raise Refused(
            "recall is off in chats that other people may read; ask in a private chat, or turn on "
            "the shared_chats setting."
        )


def _session_chat() -> tuple[str, str]:
    try:
        from gateway.session_context import get_session_env
    except ImportError:
        return "", ""
    # On 0.19 the kind of chat is only in the session's key: agent:<profile>:<platform>:<kind>:...
    key = get_session_env("HERMES_SESSION_KEY").split(":")
    platform, kind = key[2:4] if len(key) > 3 and key[0] == "agent" else ("", "")
    platform = get_session_env("HERMES_SESSION_PLATFORM") or platform
    return _word(platform), _word(get_session_env("HERMES_SESSION_CHAT_TYPE") or kind)


def _chat_of(source: Any) -> tuple[str, str]:
    get = source.get if isinstance(source, dict) else lambda name: getattr(source, name, "")
    return _word(get("platform")), _word(get("chat_type"))


def _word(value: Any) -> str:
    return str(getattr(value, "value", value) or "").lower()
