"""Reads a message, appointment or contact that Outlook saved as a .msg file."""

from collections.abc import Iterator
from datetime import timedelta
from email.utils import format_datetime
from functools import partial

from ..common.links import without_tracking_in
from ..formats import extract
from ..html import html_sections
from ..model import Document, Limits, Section, Unreadable
from . import eml
from .message import Attachment, ParsedMessage, fullest_alternative, to_document
from .msg_properties import Item, MsgItem, Store

# Property numbers, from [MS-OXPROPS].
_SUBJECT, _TOPIC, _TRANSPORT_HEADERS = 0x0037, 0x0070, 0x007D
_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO = 0x1035, 0x1039, 0x1042
_SUBMITTED, _DELIVERED = 0x0039, 0x0E06
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_RECIPIENTS = {1: ("To", 0x0E04), 2: ("Cc", 0x0E03), 3: ("Bcc", 0x0E02)}
_PLAIN, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_CONTENT, _FILE_NAMES, _METHOD = 0x3701, (0x3707, 0x3001, 0x3704), 0x3705
_MEDIA_TYPE, _CONTENT_ID = 0x370E, 0x3712
_START, _END, _ALL_DAY, _DUE = 0x820D, 0x820E, 0x8215, 0x8105
_BY_VALUE = 1
_WHY_NO_BYTES = {5: "an Outlook item that cannot be opened", 6: "an embedded object"}
_DETAILS = (
    ("Location", 0x8208),
    ("Repeats", 0x8232),
    ("Company", 0x3A16),
    ("Job title", 0x3A17),
    ("Email", 0x8083),
    ("Email", 0x8093),
    ("Work phone", 0x3A08),
    ("Home phone", 0x3A09),
    ("Mobile phone", 0x3A1C),
    ("Work address", 0x801B),
    ("Home address", 0x801A),
)


def read(data: bytes, limits: Limits) -> Document:
    return item_document(MsgItem(Store(data), (), 32), limits)


def item_document(message: Item, limits: Limits) -> Document:
    """A message, appointment or contact, from a .msg file or a store."""
    parsed = ParsedMessage([(label, " ".join(value.split())) for label, value in _fields(message)])
    parsed.message_id = message.text(_MESSAGE_ID)
    parsed.references = f"{message.text(_REFERENCES)} {message.text(_IN_REPLY_TO)}"
    parsed.bodies = item_bodies(message, parsed, limits)
    return to_document(parsed, limits)


def item_bodies(message: Item, parsed: ParsedMessage, limits: Limits) -> list[Document]:
    """The message's text. Attachments and gaps go into `parsed`."""
    bodies = _bodies(message, limits) or _rich_body(message, parsed, limits)
    for item in message.attachments():
        if item is None:
            parsed.gaps.append("an attachment (damaged)")
        elif item.text(_MEDIA_TYPE) == "multipart/signed":
            # A signed message is kept whole, as it was sent.
            signed = eml.parse(item.binary(_CONTENT))
            bodies = eml.bodies(signed, parsed, limits) or bodies
        elif eml.is_smime(item.text(_MEDIA_TYPE), item.text(*_FILE_NAMES)):
            bodies = eml.signed_bodies(item.binary(_CONTENT), parsed, limits) or bodies
        else:
            parsed.attachments.append(_attachment(item))
    return bodies


def _fields(message: Item) -> Iterator[tuple[str, str]]:
    yield "From", _person(message, _SENDER_NAMES, _SENDER_ADDRESSES)
    recipients = message.recipients()
    for kind, (label, summary) in _RECIPIENTS.items():
        chosen = (each for each in recipients if (each.number(_RECIPIENT_KIND) & 3 or 1) == kind)
        people = ", ".join(_person(each, (_NAME,), _ADDRESSES) for each in chosen)
        yield label, people or message.text(summary)
    # The date as it was sent is in the sender's time zone; the properties are in UTC.
    if written := eml.parse(message.text(_TRANSPORT_HEADERS).encode()).get("Date"):
        yield "Date", written
    elif sent := message.time(_SUBMITTED) or message.time(_DELIVERED):
        yield "Date", format_datetime(sent)
    yield "Subject", message.text(_SUBJECT, _TOPIC)
    yield from details(message)


def details(message: Item) -> Iterator[tuple[str, str]]:
    """The header lines of an appointment, a task or a contact."""
    yield from _times(message)
    for label, key in _DETAILS:
        yield label, " ".join(message.text(key).split())


def _times(message: Item) -> Iterator[tuple[str, str]]:
    for label, key in (("Start", _START), ("End", _END), ("Due", _DUE)):
        if not (time := message.time(key)):
            continue
        if key == _DUE or message.number(_ALL_DAY) & 0xFF:
            # Local midnight is kept in UTC, and the end is the midnight after the last day.
            day = time + timedelta(hours=-11 if key == _END else 13)
            yield label, day.date().isoformat()
        else:
            yield label, f"{time:%Y-%m-%d %H:%M} UTC"


def _person(item: Item, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    name = item.text(*names)
    # Exchange's own addresses, "/O=FIRM/OU=...", mean nothing to a person.
    texts = map(item.text, addresses)
    address = next((text for text in texts if "@" in text and not text.startswith("/")), "")
    if name and address and name.strip("'") != address:
        return f"{name} <{address}>"
    return address or name


def _bodies(message: Item, limits: Limits) -> list[Document]:
    forms = []
    if text := message.text(_PLAIN):
        forms.append([Document([Section(without_tracking_in(text), unit="line")])])
    if (html := message.internet_text(_HTML)) and (sections := html_sections(html, limits)):
        forms.append([Document(sections)])
    return fullest_alternative(forms)


def _rich_body(message: Item, parsed: ParsedMessage, limits: Limits) -> list[Document]:
    if not (packed := message.binary(_RTF)):
        return []
    from compressed_rtf import decompress

    try:
        return [extract(decompress(packed), "body.rtf", limits)]
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - the library raises nothing narrower
        if not (isinstance(error, Unreadable) and error.reason == "empty"):
            parsed.gaps.append("the body (damaged)")
        return []


def _attachment(item: Item) -> Attachment:
    name = " ".join(item.text(*_FILE_NAMES).split())
    if inner := item.message(_CONTENT):
        name = name or " ".join(inner.text(_SUBJECT).split()) or "message"
        return Attachment(name, message=partial(item_document, inner))
    name, data = name or "unnamed", item.binary(_CONTENT)
    if not data and (method := item.number(_METHOD)) != _BY_VALUE:
        return Attachment(name, missing=_WHY_NO_BYTES.get(method, "kept outside the message"))
    inline = bool(item.text(_CONTENT_ID)) and item.text(_MEDIA_TYPE).startswith("image/")
    return Attachment(name, data, is_inline_picture=inline)
