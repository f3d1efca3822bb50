"""Reads a JSON file as a program's export if it is one, and otherwise as its values."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from ..base64_files import Base64Files
from ..common.decoding import decode
from ..exports import facebook, keep, slack, telegram
from ..model import Document, Limits
from .escapes import with_utf8_repaired
from .values import read_values

# Each export has one of these keys. Other files are not parsed, which takes much memory.
_EXPORT_KEY = re.compile(
    r'"(?:ts|real_name|messages|timestamp|(?:userEdited|created)TimestampUsec)"\s*:'
)
_EXPORTS = (slack.read, telegram.read, facebook.read, keep.read)
# A file that does not parse, or that only resembles an export.
_MISFITS = (ValueError, TypeError, LookupError, AttributeError, OverflowError, OSError)


def read(data: bytes, limits: Limits) -> Document:
    return read_text(decode(data, limits.likely_encoding), limits)


def read_text(text: str, limits: Limits) -> Document:
    text = with_utf8_repaired(text)
    if not (document := _export(text, limits)):
        return read_values(text, limits)
    files = Base64Files(limits)
    document.sections = [replace(s, text=files.take_uris(s.text)) for s in document.sections]
    return files.add_to(document)


def _export(text: str, limits: Limits) -> Document | None:
    with suppress(RecursionError, *_MISFITS):
        if _EXPORT_KEY.search(text):
            root = json.loads(text, strict=False)
            document = next(filter(None, (each(root, limits) for each in _EXPORTS)), None)
            return document if document and document.sections else None
    return None
