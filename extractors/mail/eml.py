"""Reads a MIME message: its headers, body and attachments."""

import codecs
import re
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from functools import partial
from itertools import islice

from .. import plain
from ..base64_files import Base64Files
from ..common.decoding import clean_text, decode
from ..common.links import without_tracking_in
from ..html import html_sections
from ..model import Document, Limits, Section, Unreadable
from .message import Attachment, ParsedMessage, fullest_alternative, to_document, without_repeats

_HEADERS = ("From", "Reply-To", "To", "Cc", "Bcc", "Date", "Subject")
_ENCODED_WORD = r"=\?[^?\s]+\?[bq]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*", re.IGNORECASE)
# Mail programs that declare the first charset of a pair really write the second.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
}
_BODY_KINDS = ("text/html", "text/plain", "text/enriched", "text/rfc822-headers")
_IGNORED_TYPES = ("-signature", "/applefile", "/pgp-encrypted")
# For attachments that have no name. Other kinds are told by their content.
_EXTENSIONS = {
    "text/calendar": ".ics",
    "text/vcard": ".vcf",
    "text/x-vcard": ".vcf",
    "text/csv": ".csv",
    "text/html": ".html",
    "text/rtf": ".rtf",
}
_EMLX_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n(?=[!-9;-~]+:)")


class _LenientPolicy(Compat32):
    """Returns headers as plain text. The default policy is slower, and raises on bad addresses."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if not value.isascii():
            value = decode_as(value.encode("utf-8", "surrogateescape"), "utf-8")
        return " ".join(value.split())


def read(data: bytes, limits: Limits) -> Document:
    message = parse(data)
    if not message.keys():
        return plain.read(data, limits)
    return message_document(message, limits)


def normalise_bytes(data: bytes) -> bytes:
    """The message's bytes, without a byte order mark, UTF-16 or classic Mac line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def parse(data: bytes) -> Message:
    data = normalise_bytes(data)
    if length := _EMLX_LENGTH.match(data):
        # Apple Mail puts the message's length before it, and a list of its flags after it.
        flags = data.find(b"<?xml", length.end() + int(length[1]))
        data = data[length.end() : flags if flags > 0 else None]
    return message_from_bytes(data, policy=_LenientPolicy())


def message_document(message: Message, limits: Limits) -> Document:
    fields = [(n, _decode_header(value)) for n in _HEADERS for value in message.get_all(n, [])]
    parsed = ParsedMessage(fields, message_id=message.get("Message-ID", ""))
    parsed.references = f"{message.get('References', '')} {message.get('In-Reply-To', '')}"
    parsed.is_web_page = "To" not in message and any(
        "Content-Location" in part for part in islice(message.walk(), 3)
    )
    parsed.bodies = bodies(message, parsed, limits)
    return to_document(parsed, limits)


def bodies(part: Message, parsed: ParsedMessage, limits: Limits) -> list[Document]:
    """The parts that are shown as the message's text. Attachments and gaps go into `parsed`."""
    kind = part.get_content_type()
    is_container = part.get_content_maintype() == "multipart"
    if kind == "multipart/encrypted":
        parsed.gaps.append("the body (encrypted)")
        return []
    if is_container and part.is_multipart():
        parts = _children(part)
        if kind == "multipart/signed":
            del parts[1:2]  # the signature, whatever type it is given
        children = [bodies(child, parsed, limits) for child in parts]
        if kind == "multipart/alternative":
            return fullest_alternative(children)
        texts = [body for child in children for body in child]
        # Outlook sends the text twice: as a plain part, and inside winmail.dat.
        return without_repeats(texts) if any(map(_is_winmail, parts)) else texts
    name = _decode_header(part.get_filename(""))
    attached = bool(name) or part.get_content_disposition() == "attachment"
    if kind in ("message/rfc822", "message/global"):
        return _forwarded(part, name, attached, parsed, limits)
    if is_smime(kind, name):
        return signed_bodies(_payload(part), parsed, limits, part.get("Content-Type", ""))
    if _is_winmail(part) and (found := _winmail_bodies(part, parsed, limits)) is not None:
        return found
    if part.is_multipart():  # a delivery report, which is made of headers
        lines = (f"{n}: {value}" for block in _children(part) for n, value in block.items())
        return [Document([Section("\n".join(lines), unit="line")])]
    # A container whose boundary is missing still holds its text.
    is_text = is_container or kind in _BODY_KINDS
    if is_text and not attached:
        return _text_body(part, limits)
    is_picture = part.get_content_maintype() == "image" and "svg" not in kind
    is_page_part = "Content-Location" in part and not attached
    # A saved page comes with its style sheets, scripts and fonts.
    if kind.endswith(_IGNORED_TYPES) or name == "smime.p7s" or (is_page_part and not is_picture):
        return []
    name = name or ("picture" if is_picture else "unnamed") + _EXTENSIONS.get(kind, "")
    data = _payload(part)
    if not data and "X-Apple-Content-Length" in part:
        parsed.attachments.append(Attachment(name, missing="kept outside the message"))
    else:
        shown = is_page_part or "Content-ID" in part or not attached
        inline = is_picture and shown and part.get_content_disposition() != "attachment"
        parsed.attachments.append(Attachment(name, data, is_inline_picture=inline))
    return []


def is_smime(media_type: str, name: str) -> bool:
    """Whether a part is the message itself, signed or encrypted, and not an attached .p7m file."""
    return name.lower() == "smime.p7m" or (media_type.endswith("pkcs7-mime") and not name)


def signed_bodies(
    data: bytes, parsed: ParsedMessage, limits: Limits, content_type: str = ""
) -> list[Document]:
    """`bodies` for the content of an smime.p7m."""
    from ..signed import signed_content

    limits.used.readers.add("signed")
    try:
        if limits.nesting <= 0:
            parsed.gaps.append("the body (nested too deeply)")
            return []
        content = signed_content(data, limits)
    except (Unreadable, ValueError, TypeError, KeyError) as error:
        reason = error.reason if isinstance(error, Unreadable) else ""
        is_encrypted = reason == "encrypted" or "enveloped-data" in content_type.lower()
        parsed.gaps.append(f"the body ({'encrypted' if is_encrypted else 'damaged'})")
        return []
    return bodies(parse(content), parsed, replace(limits, nesting=limits.nesting - 1))


def _is_winmail(part: Message) -> bool:
    is_named = part.get_filename("").lower() == "winmail.dat"
    return is_named or part.get_content_type().endswith("ms-tnef")


def _winmail_bodies(part: Message, parsed: ParsedMessage, limits: Limits) -> list[Document] | None:
    """What it holds becomes the message's own, as Outlook shows it. None if it cannot be parsed."""
    from . import msg, tnef  # they import this module

    limits.used.readers.update(("winmail", "outlook"))
    try:
        item = tnef.parse(_payload(part))
    except Unreadable:
        return None
    parsed.fields += msg.details(item)
    return msg.item_bodies(item, parsed, limits)


def _text_body(part: Message, limits: Limits) -> list[Document]:
    text = decode_as(_payload(part), part.get_content_charset())
    if part.get_content_type() == "text/html":
        sections = html_sections(text, limits)
    else:
        if str(part.get_param("delsp")).lower() == "yes":
            text = text.replace(" \n", "")  # such lines may be wrapped in the middle of a word
        files = Base64Files(limits)
        lines = Section(without_tracking_in(files.take_uris(text)).rstrip(), unit="line")
        return [files.add_to(Document([lines]))] if lines.text else []
    return [Document(sections)] if sections else []


def _forwarded(
    part: Message, name: str, attached: bool, parsed: ParsedMessage, limits: Limits
) -> list[Document]:
    inner = _children(part)[0]
    # MIME forbids base64 for a nested message, so the parser does not decode it, but some mail
    # programs write it.
    if part.get("Content-Transfer-Encoding", "").lower() == "base64" and not inner.keys():
        inner["Content-Transfer-Encoding"] = "base64"
        inner = parse(_payload(inner))
    if attached:
        name = name or _decode_header(inner.get("Subject", "")) or "message"
        reader = partial(message_document, inner)
        parsed.attachments.append(Attachment(name, message=reader, load=inner.as_bytes))
    elif limits.nesting <= 0:
        parsed.gaps.append("a forwarded message (nested too deeply)")
    else:
        return [message_document(inner, replace(limits, nesting=limits.nesting - 1))]
    return []


def _children(part: Message) -> list[Message]:
    return [child for child in part.get_payload() if isinstance(child, Message)]


def _payload(part: Message) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _decode_header(header: str) -> str:
    """A header with its encoded words, such as `=?utf-8?q?caf=C3=A9?=`, spelled out."""

    def rewrite(found: re.Match[str]) -> str:
        try:
            pieces = decode_header(found[0])
        except HeaderParseError:
            return found[0]
        return "".join(
            decode_as(p, charset) if isinstance(p, bytes) else p for p, charset in pieces
        )

    return " ".join(_ENCODED_WORDS.sub(rewrite, header).split())


def decode_as(data: bytes, charset: str | None) -> str:
    """Decode with the declared charset, or detect one if that is missing, unknown or wrong."""
    if charset:
        with suppress(LookupError, ValueError):
            return clean_text(data.decode(_SUPERSETS.get(codecs.lookup(charset).name, charset)))
    try:
        return decode(data)
    except Unreadable:
        return "\ufffd"  # one garbled part must not cost the whole message
