"""Reads a text or source file, to be cited by line, unless it is JSON or a WhatsApp chat."""

import re

from .base64_files import Base64Files
from .common.decoding import decode
from .exports import whatsapp
from .formats import JSON
from .json.reader import read_text as read_json
from .model import Document, Limits, Section

_JSON_OPENING = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:')


def read(data: bytes, limits: Limits) -> Document:
    text = decode(data, limits.likely_encoding)
    if _JSON_OPENING.match(text):
        limits.used.readers.add(JSON.name)
        return read_json(text, limits)
    files = Base64Files(limits)
    text = files.take_from_source(text)
    chat = whatsapp.read(text, limits.file_name)
    # Blank lines at the top stay, so that line numbers are the ones an editor shows.
    return files.add_to(chat or Document([Section(text.rstrip(), unit="line")]))
