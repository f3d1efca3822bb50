"""Reads an mbox as one document, as when it is inside an archive. mbox_store.py streams one."""

from collections.abc import Iterator

from ..attachments import include
from ..model import Document, Limits
from . import eml
from .identity import split_headers
from .mbox_store import SEPARATOR, is_deleted, unescaped


def read(data: bytes, limits: Limits) -> Document:
    document = Document()
    members_before = limits.used.members
    for number, text in enumerate(_messages(data), 1):
        # The member limit is for one message: years of mail hold more attachments than that.
        limits.used.members = members_before
        try:
            include(document, _message(text, limits), f"message {number}")
        except (ImportError, MemoryError):
            raise
        except Exception:  # noqa: BLE001 - one broken message must not cost the rest
            document.gaps.append(f"message {number} (damaged)")
    return document


def _messages(data: bytes) -> Iterator[bytes]:
    data = b"\n" + eml.normalise_bytes(data)
    start = 0
    for separator in SEPARATOR.finditer(data):
        if (text := data[start : separator.start()]).strip():
            yield text
        start = separator.end()
    yield data[start:]


def _message(text: bytes, limits: Limits) -> Document:
    if is_deleted(split_headers(text)[0]):
        return Document()
    return eml.message_document(eml.parse(unescaped(text)), limits)
