"""Reads a text or source file, to be cited by line."""

from .base64_files import Base64Files
from .common.decoding import decode
from .model import Document, Limits, Section


def read(data: bytes, limits: Limits) -> Document:
    files = Base64Files(limits)
    text = files.take_from_source(decode(data, limits.likely_encoding))
    # Blank lines at the top stay, so that line numbers are the ones an editor shows.
    return files.add_to(Document([Section(text.rstrip(), unit="line")]))
