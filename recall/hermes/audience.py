"""Who is speaking, and who else reads this chat?"""

from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

from ..errors import Refused
from ..settings import Settings
from ..speaker import Kind, Speaker
from .messages import MACHINE_PLATFORMS

Audience = Literal["private", "shared", "unknown"]

_OWN_MACHINE = frozenset(
    {"", "cli", "tui", "desktop", "acp", "local", "cron", "subagent", "curator"}
)
# Whoever holds the key calls these, and Hermes is not told who reads the answer.
_UNTOLD = frozenset({"api_server"})


class _Chat(NamedTuple):
    platform: str = ""
    kind: str = ""
    user: str = ""


# The gateway runs a slash command before it sets the session's variables, so the chat is noted
# as each message arrives. Each message is handled in a context of its own.
_arrived_from: ContextVar[_Chat | None] = ContextVar("recall_chat", default=None)


def note_arrival(event: Any = None, **_: Any) -> None:
    """The `pre_gateway_dispatch` hook. It only looks."""
    _arrived_from.set(_chat_of(getattr(event, "source", None)))


def audience(platform: str = "", source: Any = None) -> Audience:
    """`platform` and `source` are what a hook or command was told, if anything."""
    name, kind, _ = _chat(platform, source)
    if kind:
        return "private" if kind in ("dm", "private") else "shared"
    if name in _UNTOLD:
        return "unknown"
    return "shared" if name else "private"


def speaker_of(
    platform: str = "", source: Any = None, *, user: str = "", session: str = ""
) -> Speaker:
    chat, kind = _chat(platform, source), _session_kind()
    is_here = chat.platform in _OWN_MACHINE
    sender = "" if is_here else ":".join(filter(None, [chat.platform, user or chat.user]))
    return Speaker(kind, audience(platform, source) == "shared", sender, session)


def require_private(settings: Settings, platform: str = "", source: Any = None) -> None:
    if not settings.shared_chats and audience(platform, source) == "shared":
        raise Refused(
            "recall is off in chats that other people may read; ask in a private chat, or turn on "
            "the shared_chats setting."
        )


def _chat(platform: str, source: Any) -> _Chat:
    """By the first witness that knows the kind of chat, else the first that names a platform."""
    arrived = _arrived_from.get() or _Chat()
    chats = [_chat_of(source), _session_chat(), arrived, _Chat(_word(platform))]
    elsewhere = (chat for chat in chats if chat.platform not in _OWN_MACHINE)
    return next((chat for chat in chats if chat.kind), None) or next(elsewhere, _Chat())


def _session_kind() -> Kind:
    return MACHINE_PLATFORMS.get(_session_chat().platform, "person")


def _session_chat() -> _Chat:
    try:
        from gateway.session_context import get_session_env
    except ImportError:
        return _Chat()
    # On 0.19 the kind of chat is only in the session's key: agent:<profile>:<platform>:<kind>:...
    key = get_session_env("HERMES_SESSION_KEY").split(":")
    platform, kind = key[2:4] if len(key) > 3 and key[0] == "agent" else ("", "")
    platform = get_session_env("HERMES_SESSION_PLATFORM") or platform
    kind = get_session_env("HERMES_SESSION_CHAT_TYPE") or kind
    return _Chat(_word(platform), _word(kind), get_session_env("HERMES_SESSION_USER_ID"))


def _chat_of(source: Any) -> _Chat:
    get = source.get if isinstance(source, dict) else lambda name: getattr(source, name, "")
    return _Chat(_word(get("platform")), _word(get("chat_type")), str(get("user_id") or ""))


def _word(value: Any) -> str:
    return str(getattr(value, "value", value) or "").lower()
