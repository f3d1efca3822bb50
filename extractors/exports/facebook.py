"""Reads the chats of Messenger and Instagram, and Facebook's posts and comments."""

from collections.abc import Iterator
from typing import Any

from ..model import Document, Limits
from .chat import Message, are_records, attached, chat_sections, lines, local_time, texts_in

_MEDIA = ("photos", "videos", "audio_files", "files", "gifs", "media")
# A share has a few strings, which the message may repeat. Each comparison reads all of the message.
_MAX_COMPARED = 8


def read(root: Any, limits: Limits) -> Document | None:
    """None if this is none of those."""
    if isinstance(root, dict):
        messages = root.get("messages")
        # Chats with end-to-end encryption are downloaded apart, and have other keys.
        is_encrypted = "threadName" in root and are_records(messages, "senderName", "timestamp")
        if is_encrypted or are_records(messages, "sender_name", "timestamp_ms"):
            ordered = sorted(root["messages"], key=_milliseconds)
            title = root.get("title") or root.get("threadName") or ""
            return Document(chat_sections(map(_message, ordered)), str(title))
        root = next(iter(root.values())) if len(root) == 1 else None
    if are_records(root, "timestamp", "data") and _are_posts(root):
        return Document(chat_sections(map(_post, sorted(root, key=lambda p: p["timestamp"]))))
    return None


def _milliseconds(message: dict[str, Any]) -> int:
    return int(message.get("timestamp_ms") or message.get("timestamp") or 0)


def _message(message: dict[str, Any]) -> Message:
    time = _milliseconds(message)
    speaker = message.get("sender_name") or message.get("senderName") or ""
    return Message(local_time(time / 1000) if time else None, speaker, lines(_parts(message)))


def _parts(message: dict[str, Any]) -> Iterator[str]:
    yield (content := message.get("content") or message.get("text") or "")
    for number, (_, text) in enumerate(texts_in(message.get("share"))):
        if number >= _MAX_COMPARED or text not in content:
            yield text
    for kind in _MEDIA:
        yield from (attached(path) for key, path in texts_in(message.get(kind)) if key == "uri")


def _are_posts(records: list[dict[str, Any]]) -> bool:
    lists = (record["data"] for record in records if isinstance(record.get("data"), list))
    parts = (part for each in lists for part in each if isinstance(part, dict))
    return any(part.keys() in ({"post"}, {"comment"}) for part in parts)


def _post(post: dict[str, Any]) -> Message:
    texts = texts_in([post.get("title"), post])  # the title says who did what
    text = lines(attached(text) if key == "uri" else text for key, text in texts)
    return Message(local_time(post["timestamp"]), "", text)
