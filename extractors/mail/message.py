"""Turns a parsed message into a document, in the same way for eml, mbox and msg."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from ..attachments import attach, attach_member, include, is_refused
from ..images import MIN_PICTURE_BYTES
from ..model import Document, Fields, Limits, Member, Section

_MESSAGE_ID = re.compile(r"<([^<>\s]{1,250})>")
_MAX_REFERENCES = 20
_MAX_ADDRESS_CHARS = 1500
_NEARLY_ALL = 0.8
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file or a message that is attached to a message."""

    name: str
    data: bytes = b""
    message: Callable[[Limits], Document] | None = None  # reads it, if it is itself a message
    load: Callable[[], bytes] | None = None  # writes such a message as an .eml file
    missing: str = ""  # why its content is not in the file
    is_inline_picture: bool = False


@dataclass(slots=True)
class ParsedMessage:
    """A message's header fields, bodies and attachments, whichever format held them."""

    fields: list[tuple[str, str]]
    bodies: list[Document] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    is_web_page: bool = False  # browsers and Office save a page with its pictures as a message
    message_id: str = ""  # as its header has it
    references: str = ""  # its References and In-Reply-To headers


def to_document(parsed: ParsedMessage, limits: Limits) -> Document:
    """A document of the header, the body and then each attachment."""
    subject = dict(parsed.fields).get("Subject", "")
    document = Document(title=subject, gaps=parsed.gaps)
    if not parsed.is_web_page:
        document.fields = _fields_of(parsed)
        listed = (each.name for each in parsed.attachments if not each.is_inline_picture)
        names = ", ".join(name for name in listed if not is_refused(name, limits))
        fields = [*parsed.fields, ("Attachments", names)]
        header = "\n".join(f"{label}: {value}" for label, value in fields if value)
        document.sections.append(Section(header, "header"))
    for number, body in enumerate(parsed.bodies, 1):
        place = "" if parsed.is_web_page else "body"
        if len(parsed.bodies) > 1:
            place = f"{place} part {number}".lstrip()
        include(document, body, place, subject)
    seen: set[bytes] = set()
    passed_over = []
    for each in parsed.attachments:
        if each.message:
            attach_member(document, Member(each.name, 0, each.load, each.message), limits)
        elif each.missing:
            document.gaps.append(f"attachment {each.name} ({each.missing})")
        elif each.data in seen or (each.is_inline_picture and len(each.data) < MIN_PICTURE_BYTES):
            passed_over.append(each)  # invitations are attached twice, and signatures hold icons
        else:
            seen.add(each.data)
            attach(document, each.name, len(each.data), partial(bytes, each.data), limits)
    # These come last, so that the others have the places that the text gives them.
    for each in passed_over if limits.lists_members else ():
        attach(document, each.name, len(each.data), partial(bytes, each.data), limits)
    return document


def _fields_of(parsed: ParsedMessage) -> Fields:
    def joined(*labels: str) -> str:
        return ", ".join(value for label, value in parsed.fields if value and label in labels)

    own_id = _MESSAGE_ID.search(parsed.message_id)
    return Fields(
        sender=joined("From"),
        recipients=joined("To", "Cc", "Bcc"),
        subject=dict(parsed.fields).get("Subject", ""),
        message_id=own_id[1] if own_id else parsed.message_id.strip("<> ")[:250],
        references=tuple(_MESSAGE_ID.findall(parsed.references)[-_MAX_REFERENCES:]),
    )


def fullest_alternative(forms: list[list[Document]]) -> list[Document]:
    """The alternative form of a body (plain text, HTML) that has the most content.

    They should say the same, but one is often only "open this in a browser".
    """
    fullest = max(forms, key=_content_size, default=[])
    richest = forms[-1] if forms else []  # as MIME orders them
    if richest is fullest or _content_size(richest) < _NEARLY_ALL * _content_size(fullest):
        return fullest
    return richest if _is_better_marked(_text(richest), _text(fullest)) else fullest


def _is_better_marked(text: str, other: str) -> bool:
    """Plain text shows nothing as struck, and may have lost its links or be filled by them."""
    addresses = [sum(len(w) for w in each.split() if "://" in w) for each in (text, other)]
    has_lost_links = addresses[0] > 0 and addresses[1] == 0
    is_filled = addresses[1] > addresses[0] + _MAX_ADDRESS_CHARS
    return ("~~" in text and "~~" not in other) or is_filled or has_lost_links


def _text(bodies: list[Document]) -> str:
    return "\n".join(section.text for body in bodies for section in body.sections)


def without_repeats(bodies: list[Document]) -> list[Document]:
    """The bodies, less each whose words are all in another."""
    words = [set(_WORD.findall(_text([body]))) for body in bodies]
    kept: list[int] = []
    for number in sorted(range(len(bodies)), key=lambda n: -_content_size([bodies[n]])):
        if not any(words[number] <= words[other] for other in kept):
            kept.append(number)
    return [bodies[number] for number in sorted(kept)]


def _content_size(bodies: list[Document]) -> int:
    """The length of the text, plus some for each picture. URLs do not count: HTML hides them."""
    sections = [section for body in bodies for section in body.sections]
    words = (word for section in sections for word in section.text.split())
    letters = sum(len(word) for word in words if "://" not in word and word.strip("|()[]<>*=-"))
    return letters + MIN_PICTURE_BYTES * sum(len(section.pictures) for section in sections)
