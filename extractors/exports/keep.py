"""Reads a Google Keep note from Takeout."""

from collections.abc import Iterator
from typing import Any

from ..common.decoding import clean_text
from ..common.links import with_address
from ..model import Document, Limits, Section
from .chat import attached, local_time


def read(root: Any, limits: Limits) -> Document | None:
    """None if this is no such note."""
    if not (isinstance(root, dict) and "isTrashed" in root):
        return None
    created = _day(root.get("createdTimestampUsec"))
    edited = _day(root.get("userEditedTimestampUsec")) or created
    if not edited:
        return None
    dates = f"Created {created}, edited {edited}" if "" < created < edited else f"Edited {edited}"
    text = clean_text("\n".join(filter(None, [*_lines(root), dates])))
    kind = "trashed note" if root["isTrashed"] else "note"
    return Document([Section(text, f"{kind}, edited {edited}")], root.get("title") or "")


def _day(microseconds: int | str | None) -> str:
    seconds = int(microseconds or 0) / 10**6
    return local_time(seconds).date().isoformat() if seconds else ""


def _lines(note: dict[str, Any]) -> Iterator[str | None]:
    yield "(This note is in the trash.)" if note["isTrashed"] else None
    yield note.get("title")
    yield note.get("textContent")
    for item in note.get("listContent") or []:
        if item.get("text"):
            yield f"{'☒' if item.get('isChecked') else '☐'} {item['text']}"
    for link in note.get("annotations") or []:
        yield with_address(link.get("title") or "", link.get("url") or "") or link.get("url")
        yield link.get("description")
    yield from (attached(each["filePath"]) for each in note.get("attachments") or [])
    if labels := [label["name"] for label in note.get("labels") or []]:
        yield f"Labels: {', '.join(labels)}"
    if people := [each["email"] for each in note.get("sharees") or [] if each.get("email")]:
        yield f"Shared with: {', '.join(people)}"
