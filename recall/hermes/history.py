"""Reads the history that Hermes gives a hook, which is all that the model still has of a chat.

Compaction, `/undo` and `/retry` take messages out of it without telling a plugin, and a chat
outlives the process. So what the model has been given is read from here, and is never remembered.
"""

from collections.abc import Sequence
from typing import Any

from ..privacy.prompt_fence import blocks_in
from ..text.passages import printable
from .delivery import as_written
from .messages import read_message, text_of, without_summary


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


def earlier_messages(history: Sequence[object], current: str, limit: int) -> list[str]:
    """What the person last wrote before this turn. Hermes's history includes this turn too."""
    messages = messages_by(history, "user")[-limit - 1 :]
    texts = [read_message(each.get("content"), "").user_text for each in messages]
    # Beside a picture, a hint is stored as part of the message.
    texts = [text.partition("\n[recall] ")[0] for text in texts if text]
    return texts[:-1] if texts[-1:] == [current] else texts


def message_before(history: Sequence[object], current: str) -> str:
    return "".join(earlier_messages(history, current, 1)[-1:])


def last_exchange(history: Sequence[object], current: str) -> tuple[str, ...]:
    """The person's last message before this turn, and the agent's reply. Empty if there is none."""
    replies = (
        without_summary(text_of(m.get("content"))) for m in messages_by(history, "assistant")[-1:]
    )
    asked = earlier_messages(history, current, 1)[-1:]
    return (*asked, *replies) if asked else ()
