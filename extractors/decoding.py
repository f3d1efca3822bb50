"""Which characters do these bytes stand for?"""

import chardet

from .model import Unreadable


def decode(data: bytes) -> str:
    """The text of a file in any common encoding, with every line ending as a line feed."""
    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True, compat_names=False)
    if found["encoding"] is None:
        raise Unreadable("unknown_type", "it is not text")
    text = data.decode(found["encoding"], errors="replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
