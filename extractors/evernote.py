"""Reads an Evernote export (.enex): each note, followed by the files attached to it."""

import hashlib
import re
from collections import Counter
from functools import partial
from html import escape

from lxml import etree

from .attachments import attach, include, is_refused
from .base64_files import base64_bytes
from .common.decoding import decode_markup
from .common.links import with_address
from .common.properties import day_of, real_fields
from .common.safe_zip import Element
from .html import html_document
from .images import MIN_PICTURE_BYTES
from .model import Document, Limits, Section, Unreadable

_MAX_CITED_TITLE = 80
_TICK_BOX = re.compile(r"<en-todo\b([^<>]*)>")
# Evernote 10 writes a checklist as a list with styles.
_LIST_ITEM = re.compile(r"<li\b[^<>]*?--en-checked: ?(\w+)[^<>]*>(?:\s*<div\b[^<>]*>)?")
_ENCRYPTED = re.compile(r"<en-crypt\b(?>(?:\"[^\"]*\"|[^<>\"])*)>[^<]*")
_MEDIA = re.compile(r"<en-media\b[^<>]*?\bhash=[\"'](\w+)[^<>]*>")
# Where a note has tasks, its text has a notice for older versions of the program.
_TASK_NOTICE = re.compile(r"<div\b(?=[^<>]*--en-task-group: ?true)")
_UNNAMED = {"text/csv": "unnamed.csv", "text/html": "unnamed.html"}


def read(data: bytes, limits: Limits) -> Document:
    # One stray character, or an export that was cut short, must not cost the other notes.
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True, recover=True)
    text = decode_markup(data).strip()
    root = etree.fromstring(text.encode(), parser) if "<en-export" in text else None
    if root is None:
        raise Unreadable("damaged", "it is not an Evernote export")
    document, notes = Document(), list(root.iter("note"))
    if parser.error_log.filter_from_fatals():
        document.gaps.append("parts that are damaged")
    titles: Counter[str] = Counter()
    for note in notes:
        title = _value(note, "title") or "Untitled"
        cited = title[:_MAX_CITED_TITLE].rstrip()
        titles[cited.casefold()] += 1
        count = titles[cited.casefold()]
        place = f"note {cited}" + f" ({count})" * (count > 1)
        include(document, _note(note, limits), place, heading=title)
    if len(notes) == 1:
        document.title = _value(notes[0], "title")
        document.created = day_of(_value(notes[0], "created"))
        document.fields = real_fields(_value(notes[0], "note-attributes/author"))
    return document


def _note(note: Element, limits: Limits) -> Document:
    files = [(_file_name(each), _content(each)) for each in note.iterchildren("resource")]
    names = {
        hashlib.md5(data, usedforsecurity=False).hexdigest(): name
        for name, data in files
        if name and data is not None and not is_refused(name, limits)
    }
    content, encrypted = _ENCRYPTED.subn("[encrypted]", note.findtext("content", ""))
    body = html_document(_as_html(content, names), limits)
    # A note is short and is found as a whole, so its own headings start no sections.
    own = [each for each in body.sections if not each.where.startswith(("picture", "attachment"))]
    lines = [*_header(note), *(each.text for each in own), *map(_task, note.iterchildren("task"))]
    body.sections[: len(own)] = [Section("\n".join(filter(None, lines)))]
    body.gaps += ["encrypted text"] * bool(encrypted)
    for name, data in files:
        if data == b"":
            body.gaps.append(f"attachment {name or 'unnamed'} (missing from the export)")
        elif data:
            attach(body, name or "unnamed", len(data), partial(bytes, data), limits)
    return body


def _header(note: Element) -> list[str]:
    created, updated = (day_of(_value(note, name)) for name in ("created", "updated"))
    source = _value(note, "note-attributes/source-url")
    fields = {
        "Created": created,
        "Updated": updated if updated != created else "",
        "Author": _value(note, "note-attributes/author"),
        "Tags": ", ".join(_value(tag, ".") for tag in note.iterchildren("tag")),
        "Reminder": day_of(_value(note, "note-attributes/reminder-time")),
        "Source": with_address("web page", source) if source.startswith("http") else "",
    }
    return [_value(note, "title"), *(f"{key}: {value}" for key, value in fields.items() if value)]


def _as_html(content: str, names: dict[str, str]) -> str:
    """A note's markup, with Evernote's own elements turned into text."""

    def file_name(media: re.Match[str]) -> str:
        name = names.get(media[1].lower())
        return f" [{escape(name)}] " if name else " "

    content = _TICK_BOX.sub(lambda box: _box("true" in box[1]), content)
    content = _LIST_ITEM.sub(lambda item: item[0] + _box(item[1] == "true"), content)
    return _TASK_NOTICE.sub("<div hidden", _MEDIA.sub(file_name, content))


def _task(task: Element) -> str:
    due = day_of(_value(task, "dueDate"))
    line = _box(_value(task, "taskStatus") == "completed") + _value(task, "title")
    return f"{line} (due {due})" if due else line


def _box(is_ticked: bool) -> str:
    return "☒ " if is_ticked else "☐ "


def _file_name(resource: Element) -> str:
    given = _value(resource, "resource-attributes/file-name")
    return given or _UNNAMED.get(_value(resource, "mime"), "")


def _content(resource: Element) -> bytes | None:
    """A file's bytes, or None for an icon. A clipped page has dozens of those."""
    data = base64_bytes(resource.findtext("data", ""))
    is_icon = _value(resource, "mime").startswith("image/") and 0 < len(data) < MIN_PICTURE_BYTES
    return None if is_icon else data


def _value(element: Element, path: str) -> str:
    return " ".join(element.findtext(path, "").split())
