"""Finds the text that a reader has marked as struck through, as in ~~450~~."""

import re
from collections.abc import Iterable, Iterator

# In Markdown it may run over the lines of a paragraph. In a program, "x=~~y" ends nothing.
_STRUCK = re.compile(
    r"(?<!~)~~(?=[^\s~])(?>(?:(?!~~|\n\s*\n).)+)(?<=[^\s~])(?!(?<=[=(\[,+*])~~[A-Za-z(])~~(?!~)",
    re.DOTALL,
)
MARK = "~~"


def struck_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each stretch with its marks."""
    return (found.span() for found in (_STRUCK.finditer(text) if MARK in text else ()))


def without_struck(text: str) -> str:
    return _STRUCK.sub("", text) if MARK in text else text


def with_own_marks(pieces: Iterable[str], text: str) -> Iterator[str]:
    """The pieces of a text. Each is read by itself, so struck text is marked again at a cut."""
    spans, cut, first, last, opening = struck_spans(text), 0, 0, 0, ""
    for piece in pieces:
        cut += len(piece)
        while last <= cut:
            first, last = next(spans, (len(text), len(text) + 1))
        closing = MARK if first + len(MARK) < cut < last - len(MARK) else ""
        before, core, after = piece.partition(piece.strip() or piece)
        yield before + opening + core + closing + after
        opening = closing


def mark_at(text: str, cut: int) -> str:
    """The mark to add where an excerpt begins or ends, so that it does not read as current."""
    return MARK if any(start < cut < end for start, end in struck_spans(text)) else ""
