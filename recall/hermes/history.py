"""Reads the history that Hermes gives a hook, which is all that the model still has of a chat.

Compaction, `/undo` and `/retry` take messages out of it without telling a plugin, and a chat
outlives the process. So what the model has been given is read from here, and is never remembered.
"""

from collections.abc import Sequence
from typing import Any

from ..privacy.prompt_fence import blocks_in
from ..text.passages import printable
from .delivery import as_written
from .messages import text_of, without_summary


def messages_by(history: Sequence[object], *roles: str) -> list[dict[str, Any]]:
    return [each for each in history if isinstance(each, dict) and each.get("role") in roles]


def already_offered(history: Sequence[object]) -> str:
    """What recall has added to the messages that are still there, the oldest first."""
    from ..hints.nothing_indexed import HOW_TO_INDEX

    sent = (each.get("api_content") or each.get("content") for each in messages_by(history, "user"))
    texts = (without_summary(text_of(content)) for content in sent)
    found = (as_written(blocks_in(text)) + HOW_TO_INDEX * (HOW_TO_INDEX in text) for text in texts)
    return "\n".join(filter(None, found))


def chat_text(history: Sequence[object]) -> str:
    """The messages and replies that the model still has word for word."""
    texts = (text_of(each.get("content")) for each in messages_by(history, "user", "assistant"))
    return printable("\n".join(map(without_summary, texts)))
