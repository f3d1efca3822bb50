"""Does a document still hold the passage that a note cited? Told without keeping the passage.

A fingerprint is the file's size, the passage's length and first characters, and its hash. It does
not depend on where the passage stands, how its lines wrap, or where the document is cut.
"""

import hashlib
import re
from collections.abc import Iterable

from ..text.passages import Passage

_ANCHOR_CHARS = 3


def fingerprint(cited: str, file_size: int) -> str:
    """`cited` has the character on either side if that is a space, or 950 would be in 9500."""
    piece = _flat(cited)
    anchor = piece[:_ANCHOR_CHARS].replace("\n", " ").encode().hex()
    return f"{file_size:x}.{len(piece):x}.{anchor}.{_hash(piece)}"


def text_of(passages: Iterable[Passage]) -> str:
    """The document with its marks of place blanked. An offset into it is one more."""
    return "\n" + "".join("\n" * len(p.lead) + p.text for p in passages) + "\n"


def file_size_in(fingerprint: str) -> int:
    return int(fingerprint.partition(".")[0] or "0", 16)


def is_in(fingerprint: str, passages: Iterable[Passage]) -> bool:
    try:
        _, size, opening, wanted = fingerprint.split(".")
        length, anchor = int(size, 16), bytes.fromhex(opening).decode()
    except ValueError:
        return False  # someone has edited it
    whole = _flat(text_of(passages))
    openings = re.finditer(f"(?={re.escape(anchor)})", whole.replace("\n", " "))
    starts = (found.start() for found in openings if found.start() + length <= len(whole))
    return any(_hash(whole[start : start + length]) == wanted for start in starts)


def _flat(text: str) -> str:
    return re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)


def _hash(piece: str) -> str:
    """Only the last line break counts: it tells that nothing was added to the end."""
    return hashlib.sha256((piece[:-1].replace("\n", " ") + piece[-1:]).encode()).hexdigest()[:12]
