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
