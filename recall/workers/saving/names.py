"""Turns the name that a sender chose for a member into one that is safe for a file."""

import re
import unicodedata

from ..labels import masked_label

_MAX_STEM_BYTES = 100
_EXTENSION = re.compile(r"(.*?)(\.[A-Za-z0-9]{1,10})?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def safe_name(name: str, usual_extension: str = "") -> str:
    """One name that every system takes, with `usual_extension` if it has none.

    It has no spaces or punctuation, at which Hermes's gateway would end the path in a reply.
    """
    last = masked_label(re.split(r"[/\\]", name)[-1][-400:])
    plain = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFKC", last))
    parts = _EXTENSION.fullmatch(re.sub(r"\.{2,}", ".", plain).rstrip("._"))
    assert parts
    stem = parts[1].encode()[:_MAX_STEM_BYTES].decode(errors="ignore").strip("._-") or "attachment"
    extension = parts[2] or (usual_extension and f".{usual_extension}")
    return ("_" if _DEVICE.match(stem) else "") + stem + extension
