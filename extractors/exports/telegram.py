"""Reads Telegram's result.json, of one chat or of a whole account."""

import datetime
import json
from collections.abc import Iterator
from typing import Any

from ..common.links import after_label
from ..common.struck_text import add_run
from ..json.values import read_values
from ..model import Document, Limits, Section
from .chat import Message, are_records, attached, chat_sections, lines, texts_in

_CHAT_LISTS = ("chats", "left_chats")
_DETAILS = """title members performer place_name address contact_information
    invoice_information""".split()


def read(root: Any, limits: Limits) -> Document | None:
    """None if this is not Telegram's."""
    if _is_chat(root):
        return Document(chat_sections(map(_message, root["messages"])), _name(root))
    if not isinstance(root, dict):
        return None
    lists = [root[key] for key in _CHAT_LISTS if isinstance(root.get(key), dict)]
    chats = [chat for each in lists for chat in each.get("list", [])]
    if not any(map(_is_chat, chats)):
        return None
    document = Document()
    for chat in chats:
        document.sections += chat_sections(map(_message, chat.get("messages", [])), _name(chat))
    for key in (key for key in root if key not in (*_CHAT_LISTS, "about")):
        values = read_values(json.dumps(root[key], indent=0, ensure_ascii=False), limits)
        text = "\n".join(section.text for section in values.sections)
        document.sections.append(Section(text, key.replace("_", " ")))
    return document


def _is_chat(chat: Any) -> bool:
    messages = chat.get("messages") if isinstance(chat, dict) and "type" in chat else None
    return are_records(messages, "id", "type", "date", "text")


def _name(chat: dict[str, Any]) -> str:
    is_own = chat.get("type") == "saved_messages"
    return str(chat.get("name") or ("Saved Messages" if is_own else "Deleted Account"))


def _message(message: dict[str, Any]) -> Message:
    speaker = message.get("from") or message.get("actor") or message.get("from_id") or ""
    if "forwarded_from" in message:
        speaker = f"{speaker} (forwarded from {message['forwarded_from'] or 'Deleted Account'})"
    # A kind of message that the exporting program did not know has only an id.
    sent = datetime.datetime.fromisoformat(message["date"]) if "date" in message else None
    return Message(sent, str(speaker), lines(_parts(message)))


def _parts(message: dict[str, Any]) -> Iterator[str | None]:
    yield _text(message.get("text", ""))
    if action := message.get("action"):
        yield f"({action.replace('_', ' ')})"
    yield message.get("sticker_emoji")
    if path := message.get("file") or message.get("photo"):
        # A remark in brackets stands for a file that was not exported.
        kind = message.get("media_type") or ("file" if "file" in message else "photo")
        name = message.get("file_name") or (kind.replace("_", " ") if path[0] == "(" else path)
        yield attached(name)
    for key in _DETAILS:
        yield ", ".join(text for _, text in texts_in(message.get(key)))
    if poll := message.get("poll"):
        yield poll["question"]
        yield from (f"{each['text']} (votes: {each['voters']})" for each in poll["answers"])
    if place := message.get("location_information"):
        yield f"(location: {place['latitude']}, {place['longitude']})"


def _text(text: str | list[Any]) -> str:
    """Text with any formatting is a list of strings and entities."""
    pieces: list[str] = []
    for run in [text] if isinstance(text, str) else text:
        entity = {"text": run} if isinstance(run, str) else run
        add_run(pieces, entity["text"], entity.get("type") == "strikethrough")
        if address := entity.get("href"):
            pieces.append(after_label(entity["text"], address))
    return "".join(pieces)
