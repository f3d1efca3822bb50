"""Finds the text that a reader has marked as struck through, as in ~~450~~."""

import re
from collections.abc import Iterator

# A passage may begin or end inside struck text, and then has only one of its marks.
_STRUCK = re.compile(
    r"(?<!~)~~(?=[^\s~]).*?(?<=[^\s~])~~(?!~)"
    r"|(?<!\S)~~(?=[^\s~]).*+(?=\s*\Z)|\A(?:(?!~~).)+(?<=[^\s~])~~(?![^\s.,;:)])"
)
MARK = "~~"


def struck_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each stretch with its marks."""
    return (found.span() for found in (_STRUCK.finditer(text) if MARK in text else ()))


def without_struck(text: str) -> str:
    return _STRUCK.sub("", text) if MARK in text else text


def with_both_marks(passage: str) -> str:
    """Adds the mark that struck text lacks where the passage begins or ends inside it."""
    if MARK not in passage:
        return passage
    return _STRUCK.sub(lambda found: f"{MARK}{found[0].strip('~ ')}{MARK}", passage)


def mark_at(text: str, cut: int) -> str:
    """The mark to add where an excerpt begins or ends, so that it does not read as current."""
    return MARK if any(start < cut < end for start, end in struck_spans(text)) else ""
