"""Finds the chat that a request comes from, in Hermes's context or in its record of a cron job."""

import json
import re
from contextlib import closing, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

LOCAL_PLATFORMS = frozenset(
    {"", "cli", "tui", "desktop", "acp", "local", "cron", "subagent", "curator"}
)
# Hermes's HTTP API has one key. Hermes knows neither who uses it nor who reads the answer.
API_SERVER = "api_server"

_CRON_SESSION = re.compile(r"cron_(?P<job>.+)_\d{8}_\d{6}")


class Chat(NamedTuple):
    """A chat and the user writing in it. With no platform, it is the machine itself."""

    platform: str = ""
    kind: str = ""  # such as "dm" or "group"; empty if Hermes does not say
    user: str = ""
    id: str = ""
    user_name: str = ""  # for display only

    @property
    def sender(self) -> str:
        """The account, as `platform:user`. Empty at the machine itself."""
        is_local = self.platform in LOCAL_PLATFORMS
        return "" if is_local else ":".join(filter(None, [self.platform, self.user]))

    @property
    def is_shared(self) -> bool:
        """Whether other people may read the chat. A chat of unknown kind counts as shared."""
        if not self.kind:
            return self.platform not in LOCAL_PLATFORMS and self.platform != API_SERVER
        # Slack calls a group's direct messages "dm" too. Only one-to-one chats begin with D.
        is_group = self.platform == "slack" and self.id[:1] not in ("D", "")
        return is_group or self.kind not in ("dm", "private")


UNKNOWN_CHAT = Chat("unknown")

# Hermes 0.19 runs a slash command before it sets the session's variables, but in the context in
# which the message arrived.
dispatched_chat: ContextVar[Chat | None] = ContextVar("recall_chat", default=None)


def chat_in_context(source: Any = None) -> Chat | None:
    """The chat that a message's `source`, the session or the dispatch hook names, in that order.

    The first that knows the kind of chat wins; failing that, the first on a remote platform.
    """
    chats = [chat_of(source), _session_chat(), dispatched_chat.get() or Chat()]
    remote = (chat for chat in chats if chat.platform not in LOCAL_PLATFORMS)
    return next((chat for chat in chats if chat.kind), None) or next(remote, None)


def chat_of(source: Any) -> Chat:
    """The chat in one of Hermes's records of where a message came from."""
    names = "platform", "chat_type", "user_id", "chat_id", "user_name"
    platform, kind, *texts = (field_of(source, name) for name in names)
    return Chat(_lowercase(platform), _lowercase(kind), *(str(each or "") for each in texts))


def job_of(home: Path, session: str) -> dict[str, Any] | None:
    """Hermes's record of the cron job that runs in this session."""
    if match := _CRON_SESSION.fullmatch(session):
        with suppress(OSError, ValueError, LookupError, TypeError):
            jobs = json.loads((home / "cron" / "jobs.json").read_bytes())["jobs"]
            [job] = [each for each in jobs if each["id"] == match["job"]]
            return dict(job)
    return None


def chat_of_job(home: Path, session: str) -> Chat:
    """The chat in which a cron job was set up. A running job has no context that names it."""
    if not _CRON_SESSION.fullmatch(session):
        return Chat()
    if not (job := job_of(home, session)):
        return UNKNOWN_CHAT
    chat = chat_of(job.get("origin"))
    if not chat.sender:
        return Chat()
    recorded = recorded_chat(home, chat)
    chat = chat._replace(kind=chat.kind or recorded.kind)
    # A job from /blueprint or /suggestions names no sender, but a private chat has only one.
    return chat if chat.user or chat.is_shared else chat._replace(user=recorded.user)


def recorded_chat(home: Path, chat: Chat) -> Chat:
    """The chat as Hermes's database of sessions has it, which includes its kind."""
    import sqlite3

    with suppress(ImportError, OSError, sqlite3.Error):
        from hermes_state import SessionDB

        with closing(SessionDB(home / "state.db", read_only=True)) as db:
            for row in db.list_gateway_sessions(platform=chat.platform, active_only=False):
                if row["chat_id"] == chat.id and row["chat_type"]:
                    return chat_of({**row, "platform": chat.platform})
    return chat._replace(kind="dm" if chat.user and chat.id == chat.user else "")


def _session_chat() -> Chat:
    """The chat in the variables that the gateway sets for a session."""
    try:
        from gateway.session_context import get_session_env
    except ImportError:
        return Chat()
    names = "PLATFORM", "CHAT_TYPE", "USER_ID", "CHAT_ID", "USER_NAME", "KEY"
    platform, kind, *texts, key = (get_session_env(f"HERMES_SESSION_{n}") for n in names)
    # On 0.19 the kind of chat is only in the key: agent:<profile>:<platform>:<kind>:...
    # A client of the API server chooses its own key, which therefore proves nothing.
    parts = key.split(":")
    if len(parts) > 3 and parts[0] == "agent" and platform != API_SERVER:
        platform, kind = platform or parts[2], kind or parts[3]
    return Chat(_lowercase(platform), _lowercase(kind), *texts)


def field_of(record: Any, name: str) -> Any:
    """Hermes passes objects, except to an isolated plugin, which gets dictionaries."""
    return record.get(name) if isinstance(record, dict) else getattr(record, name, None)


def _lowercase(value: Any) -> str:
    """A string, or the value of an enum, in lower case."""
    return str(getattr(value, "value", value) or "").lower()
