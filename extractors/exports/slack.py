"""Reads one day of one channel in a Slack export."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import Any

from ..common.links import with_address
from ..model import Document, Limits
from .chat import (
    Message,
    are_records,
    attached,
    chat_sections,
    lines,
    local_time,
    texts_in,
    with_struck_text,
)

_REFERENCE = re.compile(r"<((?:[@#!]|[a-z]+:)[^<>|\s]+)(?:\|([^<>]*))?>")
_TIME_STAMP = re.compile(r"\d{9,10}\.\d{6}")


def read(root: Any, limits: Limits) -> Document | None:
    """None if this is no channel's day. An archive's users.json leaves its names in `limits`."""
    if are_records(root, "id", "name", "profile"):
        limits.used.user_names |= {
            user["id"]: _name(user["profile"]) or user["name"] for user in root if "profile" in user
        }
    if not (are_records(root, "type", "ts", "text") and _TIME_STAMP.fullmatch(root[0]["ts"])):
        return None
    own = {each.get("user"): _name(each["user_profile"]) for each in root if "user_profile" in each}
    names = ChainMap(own, limits.used.user_names)
    ordered = sorted(root, key=lambda each: float(each["ts"]))
    return Document(chat_sections(_message(each, names, limits) for each in ordered))


def _name(profile: dict[str, Any]) -> str:
    return profile.get("real_name") or profile.get("display_name") or profile.get("name") or ""


def _message(message: dict[str, Any], names: Mapping[str, str], limits: Limits) -> Message:
    user = message.get("user") or ""
    bot = message.get("username") or (message.get("bot_profile") or {}).get("name")
    speaker = names.get(user) or bot or user
    if message.get("subtype") == "message_changed":  # in an export with the history of edits
        speaker += " (editing an earlier message)"
    elif (thread := message.get("thread_ts") or message["ts"]) != message["ts"]:
        speaker += f" (in the thread of {local_time(float(thread)):%Y-%m-%d %H:%M})"
    text = with_struck_text(lines(_parts(message, limits)))
    text = _REFERENCE.sub(lambda found: _reference(found[1], found[2] or "", names), text)
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return Message(local_time(float(message["ts"])), speaker, text)


def _parts(message: dict[str, Any], limits: Limits) -> Iterator[str | None]:
    yield (text := message.get("text"))
    # A person's rich text repeats `text`. A bot's blocks say more than it.
    blocks = [b for b in message.get("blocks") or [] if not text or b.get("type") != "rich_text"]
    yield from _block_texts(blocks)
    for each in message.get("attachments") or []:
        title, address = each.get("title"), each.get("title_link")
        parts = [f"<{address}|{title}>" if title and address else title]
        author, body = each.get("author_name"), each.get("text")
        parts += [each.get("pretext"), f"(quoting {author}) {body or ''}" if author else body]
        parts.append(each.get("footer"))
        for field in each.get("fields") or []:
            parts.append(": ".join(str(field[key]) for key in ("title", "value") if field.get(key)))
        yield lines([*parts, *_block_texts(each.get("blocks"))]) or each.get("fallback")
    for file in filter(None, [*(message.get("files") or []), message.get("file")]):
        if name := file.get("name"):
            yield attached(name)
        yield file.get("title") if file.get("title") != name else None
        if not limits.refuses(name or ""):
            yield file.get("plain_text") or file.get("preview")


def _block_texts(blocks: Any) -> Iterator[str]:
    return (text for key, text in texts_in(blocks) if key == "text")


def _reference(target: str, label: str, names: Mapping[str, str]) -> str:
    """A mention of a person, a channel or a group, or else a link."""
    sign, name = target[0], target[1:]
    if sign == "@":
        return f"@{names.get(name) or label or name}"
    if sign == "#":
        return f"#{label or name}"
    if sign == "!":
        return label or f"@{name}"
    return with_address(label, target.replace("&amp;", "&")) if label else target
