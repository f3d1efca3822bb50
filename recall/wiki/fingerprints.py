"""Does a document still hold the passage that a note cited? Told without keeping the passage.

A fingerprint is the file's size, the passage's length and first characters, and its hash. It does
not depend on where the passage stands, how its lines wrap, or where the document is cut.
"""

import hashlib
import re
from collections.abc import Iterable

from ..text.passages import Passage

_ANCHOR_CHARS = 3


def fingerprint(passages: list[Passage], cited: list[Passage], file_size: int) -> str:
    """`cited` is a run of `passages`."""
    whole, piece = _flat(passages), _flat([cited[0]._replace(lead=""), *cited[1:]]).strip()
    start = max(whole.find(piece), 0)
    # With the space on either side, or 950 would still be found in 9500.
    start, end = start - whole[start - 1].isspace(), start + len(piece)
    piece = whole[start : end + whole[end : end + 1].isspace()]
    anchor = piece[:_ANCHOR_CHARS].encode().hex()
    return f"{file_size:x}.{len(piece):x}.{anchor}.{_hash(piece)}"


def file_size_in(fingerprint: str) -> int:
    return int(fingerprint.partition(".")[0] or "0", 16)


def is_in(fingerprint: str, passages: Iterable[Passage]) -> bool:
    try:
        _, size, opening, wanted = fingerprint.split(".")
        length, anchor = int(size, 16), bytes.fromhex(opening).decode()
    except ValueError:
        return False  # someone has edited it
    whole = _flat(passages)
    starts = (found.start() for found in re.finditer(f"(?={re.escape(anchor)})", whole))
    last = len(whole) - length
    return any(_hash(whole[at : at + length]) == wanted for at in starts if at <= last)


def _flat(passages: Iterable[Passage]) -> str:
    """One space between words, and one line feed around each paragraph."""
    text = "".join(("\n\n" if passage.lead else "") + passage.text for passage in passages)
    paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", text))
    return "\n" + "\n".join(filter(None, paragraphs)) + "\n"


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
