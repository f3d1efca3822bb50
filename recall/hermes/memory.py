"""Records each turn that Hermes finishes."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..api.service import service_for
from ..memory.turns.calls import Call, kept_call
from ..memory.turns.recording import Exchange
from ..memory.turns.started_turns import StartedTurns
from ..privacy.prompt_fence import blocks_in
from ..profile import Profile
from .access.speakers import speaker_of_hook
from .config import agent_name
from .history import messages_by
from .host import current_profile
from .messages import read_message, text_of, without_summary
from .turns import Turn, Turns

# The results of these tools only repeat the agent or an earlier conversation.
_REPEATING_TOOLS = frozenset({"memory", "session_search", "delegate_task", "todo", "skill_view"})
# Newer Hermes calls a plugin's tools through this tool of its own.
_WRAPPER_TOOL = "tool_call"
_PATH = re.compile(r'"path": ("(?:[^"\\]|\\.)*")')
_FAILURE = re.compile(r'(?<!\\)"(?:exit_code": -?[1-9]|error": "[^"]|success": false)')
_MAX_PATHS = 3


def record_hermes_turn(
    ctx: Any,
    turns: Turns,
    *,
    user_message: object = "",
    assistant_response: object = "",
    conversation_history: Sequence[object] | None = None,
    session_id: str = "",
    task_id: str = "",
    platform: str = "",
    sender_id: str = "",
    turn_id: str = "",
    **_: Any,
) -> None:
    """Record a finished turn before returning, since a one-shot Hermes waits for no thread."""
    user_message = _without_recall_context(user_message)
    message = read_message(user_message, platform)
    turn = turns.find(task_id, session_id) or Turn(speaker_of_hook(platform, sender_id, session_id))
    profile = current_profile(ctx, replace(turn.speaker, kind=message.kind))
    messages = [each for each in conversation_history or () if isinstance(each, dict)]
    start = max(
        (position for position, each in enumerate(messages) if _is_turns_start(each)),
        default=0,
    )
    replies = [each.get("content") for each in messages[:start] if each.get("role") == "assistant"]
    reply, before = text_of(assistant_response), without_summary(text_of(replies[-1:])).strip()
    exchange = exchange_of(platform, user_message, reply, messages[start:], before)
    StartedTurns(profile).finish(turn_id)
    service_for(profile).record(_completed(exchange, profile, turn))


def exchange_at_start(
    profile: Profile, turn: Turn, platform: str, message: object, history: Sequence[object] | None
) -> Exchange:
    """A turn that has no reply yet."""
    replies = [each.get("content") for each in messages_by(history or (), "assistant")]
    before = without_summary(text_of(replies[-1:])).strip()
    return _completed(exchange_of(platform, message, "", [], before), profile, turn)


def _completed(exchange: Exchange, profile: Profile, turn: Turn) -> Exchange:
    """With what is known only while the turn is under way."""
    name, agent = turn.speaker.name, agent_name(profile.home)
    return replace(exchange, offered=turn.offered, name=name, agent=agent)


def exchange_of(
    platform: str,
    user_message: object,
    reply: str,
    messages: list[dict[str, Any]],
    reply_before: str,
) -> Exchange:
    """A turn, live or stored. `messages` are its own, with the calls and their results."""
    message = read_message(user_message, platform)
    results = list(_tool_results(messages))
    return Exchange(
        platform,
        message.user_text if message.kind == "person" else text_of(user_message),
        reply,
        [(name, _text_to_keep(name, result)) for name, result in results],
        reply_before=reply_before,
        enclosed=message.enclosed,
        calls=list(_calls(messages)),
        asks_to_forget=bool(
            _count(results, "recall_forget", '"turns_removed"')
            or _count(results, "recall_note", '"withdrawn": "removed"')
        ),
        corrections=_count(results, "recall_note", '"withdrawn": "corrected"'),
    )


def _is_turns_start(message: dict[str, Any]) -> bool:
    """Compaction in mid-turn adds messages of its own under the user's role."""
    if message.get("role") != "user":
        return False
    text = text_of(message.get("content"))
    return not text or bool(without_summary(text).strip())


def _without_recall_context(message: object) -> object:
    """The message without recall's context, which newer Hermes appends to one with a picture."""
    if not isinstance(message, list):
        return message
    return message[:1] + [part for part in message[1:] if not blocks_in(text_of(part))]


def _count(results: list[tuple[str, str]], tool: str, field: str) -> int:
    """How often a field stands in a tool's results, which a batch or an MCP server may quote."""
    return sum(text.replace('\\"', '"').count(field) for name, text in results if tool in name)


def _tool_results(messages: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    names: dict[object, str] = {}
    for message in messages:
        for call in message.get("tool_calls") or ():
            names[call.get("id")] = _tool_name(call.get("function") or {})
        if message.get("role") == "tool":
            name = names.get(message.get("tool_call_id")) or str(message.get("name") or "tool")
            yield name, text_of(message.get("content"))


def _calls(messages: list[dict[str, Any]]) -> Iterator[Call]:
    """The calls that were answered, but for those whose arguments repeat the conversation."""
    results = {m.get("tool_call_id"): m.get("content") for m in messages if m.get("role") == "tool"}
    for call in (call for message in messages for call in message.get("tool_calls") or ()):
        if call.get("id") not in results:
            continue
        failed = bool(_FAILURE.search(text_of(results[call.get("id")])))
        for name, arguments in _unwrapped(call.get("function") or {}):
            if "recall_" not in name and name not in {*_REPEATING_TOOLS, _WRAPPER_TOOL}:
                yield kept_call(name, arguments, failed=failed)


def _text_to_keep(name: str, result: str) -> str:
    """What a transcript keeps of a tool's result.

    Of recall's results it keeps only the paths, since a copy of the text would remain after the
    document is forgotten. It keeps nothing of a tool that cannot be identified.
    """
    if "recall_" in name:  # also in a batch, or behind an MCP server's prefix
        return " ".join(_PATH.findall(result)[:_MAX_PATHS])
    return "" if name == _WRAPPER_TOOL or _REPEATING_TOOLS.intersection(name.split("+")) else result


def _tool_name(function: dict[str, Any]) -> str:
    """The name of the tool called, looking inside a `tool_call`. A batch gives `a+b`."""
    return "+".join(name for name, _ in _unwrapped(function))


def _unwrapped(function: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """The name and arguments of a call, or of each call inside a `tool_call`."""
    calls = [function]
    if function.get("name") == _WRAPPER_TOOL:
        with suppress(ValueError, KeyError, TypeError):
            wrapped = _arguments_of(function)
            inner = _decoded(wrapped.get("calls") or wrapped)
            inner = inner if isinstance(inner, list) else [inner]
            calls = inner if inner and all(call["name"] for call in inner) else calls
    return [(str(call.get("name") or ""), _arguments_of(call)) for call in calls]


def _arguments_of(call: dict[str, Any]) -> dict[str, Any]:
    try:
        arguments = _decoded(call.get("arguments"))
    except ValueError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


def _decoded(value: Any) -> Any:
    """Hermes accepts each level of a call either as an object or as JSON text."""
    return json.loads(value) if isinstance(value, str) else value
