"""Checks that a document still holds the passage that a note cited, without storing the passage.

A fingerprint is the file's size, and the passage's length, first characters and hash. It does not
depend on the passage's position, on how its lines wrap, or on how the document is split. A PDF's
also has a hash of the file, since another reader may lay out the same bytes differently.
"""

import hashlib
import re
from collections.abc import Iterable

from ..text.passages import Passage

_ANCHOR_CHARS = 3


def fingerprint(cited: str, file_size: int, file_digest: bytes = b"") -> str:
    """`cited` must include any white space on either side, so that 950 does not match 9500."""
    piece = _collapse_spaces(cited)
    anchor = piece[:_ANCHOR_CHARS].replace("\n", " ").encode().hex()
    return f"{file_size:x}.{len(piece):x}.{anchor}.{_hash(piece)}.{_short(file_digest)}".rstrip(".")


def text_of(passages: Iterable[Passage]) -> str:
    """The document's text, with place labels blanked. A leading newline shifts offsets by 1."""
    return "\n" + "".join("\n" * len(p.lead) + p.text for p in passages) + "\n"


def file_size_in(fingerprint: str) -> int:
    return int(fingerprint.partition(".")[0] or "0", 16)


def is_of_file(fingerprint: str, file_digest: bytes) -> bool | None:
    """Whether it was made from these very bytes. None if it does not say."""
    parts = fingerprint.split(".")
    return parts[4] == _short(file_digest) if parts[4:] else None


def is_in(fingerprint: str, text: str) -> bool:
    """Whether a `text_of` a document still contains the text that has this fingerprint."""
    try:
        _, size, opening, digest = fingerprint.split(".")[:4]
        length, anchor = int(size, 16), bytes.fromhex(opening).decode()
    except ValueError:
        return False  # the fingerprint was edited by hand
    whole = _collapse_spaces(text)
    openings = re.finditer(f"(?={re.escape(anchor)})", whole.replace("\n", " "))
    starts = (found.start() for found in openings if found.start() + length <= len(whole))
    return any(_hash(whole[start : start + length]) == digest for start in starts)


def _short(file_digest: bytes) -> str:
    return file_digest[:4].hex()


def _collapse_spaces(text: str) -> str:
    return re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)


def _hash(piece: str) -> str:
    """Line breaks count as spaces, except a final one, which shows that nothing was appended."""
    return hashlib.sha256((piece[:-1].replace("\n", " ") + piece[-1:]).encode()).hexdigest()[:12]
