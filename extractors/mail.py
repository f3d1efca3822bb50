"""Who wrote this message, to whom and when, and what does it say?"""

import codecs
import re
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from typing import cast

from . import plain
from .decoding import decode, tidy
from .model import Document, Limits, Section, Unreadable
from .webpage import html_sections

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_ENCODED_WORD = r"=\?[^?\s]+\?[bq]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*", re.IGNORECASE)
# Mail programs that name the first of each pair write the second.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
}


class _Lenient(Compat32):
    """Headers as plain text. The newer policy is slower, and raises on some malformed addresses."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if not value.isascii():
            value = _text(value.encode("utf-8", "surrogateescape"), "utf-8")
        return " ".join(value.split())


def read(data: bytes, limits: Limits) -> Document:
    message = message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=_Lenient())
    if not message.keys():
        return plain.read(data, limits)
    return _document(message)


def _document(message: Message) -> Document:
    subject = _words(message.get("Subject", ""))
    attachments: list[str] = []
    bodies = _bodies(message, attachments)
    lines = [f"{name}: {_words(v)}" for name in _HEADERS for v in message.get_all(name, []) if v]
    if attachments:
        lines.append(f"Attachments: {', '.join(attachments)}")
    sections = [Section("\n".join(lines), "header")]
    for number, body in enumerate(bodies, 1):
        place = f"body part {number}" if len(bodies) > 1 else "body"
        for section in body:
            where = ", ".join(filter(None, [place, section.where]))
            heading = " > ".join(filter(None, [subject, section.heading]))
            sections.append(replace(section, where=where, heading=heading))
    return Document(sections, subject, [f"attachment {name}" for name in attachments])


def _bodies(part: Message, attachments: list[str]) -> list[list[Section]]:
    """The sections of each part that is shown. The names of the rest are added to `attachments`."""
    kind = part.get_content_type()
    is_container = part.get_content_maintype() == "multipart"
    if is_container and part.is_multipart():
        children = [_bodies(c, attachments) for c in part.get_payload() if isinstance(c, Message)]
        if kind == "multipart/alternative":
            # They should say the same, but one is often only "open this in a browser".
            return max(children, key=_length, default=[])
        return [body for child in children for body in child]
    name = _words(part.get_filename(""))
    disposition = part.get_content_disposition()
    attached = disposition == "attachment" or (name and disposition != "inline")
    if kind == "message/rfc822" and not attached:
        forwarded = _document(cast(Message, part.get_payload(0)))
        attachments += [gap.removeprefix("attachment ") for gap in forwarded.gaps]
        return [forwarded.sections]
    # A container whose boundary is missing still holds its text.
    if attached or not (is_container or kind in ("text/plain", "text/html")):
        if not kind.endswith("-signature"):
            attachments.append(name or f"({kind})")
        return []
    payload = part.get_payload(decode=True)
    text = _text(payload if isinstance(payload, bytes) else b"", part.get_content_charset())
    if kind == "text/html":
        sections = html_sections(text)
    else:
        if str(part.get_param("delsp")).lower() == "yes":
            text = text.replace(" \n", "")  # such lines may be wrapped in the middle of a word
        sections = [Section(text.rstrip(), unit="line")] if text.strip() else []
    return [sections] if sections else []


def _length(bodies: list[list[Section]]) -> int:
    """Letters only, and none from links: a plain version spells out every address."""
    words = (word for body in bodies for section in body for word in section.text.split())
    return sum(len(word) for word in words if "://" not in word and word != "|")


def _words(header: str) -> str:
    """A header with its encoded words, such as `=?utf-8?q?caf=C3=A9?=`, spelled out."""

    def spell(found: re.Match[str]) -> str:
        try:
            pieces = decode_header(found[0])
        except HeaderParseError:
            return found[0]
        return "".join(_text(p, charset) if isinstance(p, bytes) else p for p, charset in pieces)

    return " ".join(_ENCODED_WORDS.sub(spell, header).split())


def _text(data: bytes, charset: str | None) -> str:
    """Text in the charset it names. Where that is missing, unknown or untrue, as a file is read."""
    if charset:
        with suppress(LookupError, ValueError):
            return tidy(data.decode(_SUPERSETS.get(codecs.lookup(charset).name, charset)))
    try:
        return decode(data)
    except Unreadable:
        return "\ufffd"  # one garbled part must not cost the whole message
