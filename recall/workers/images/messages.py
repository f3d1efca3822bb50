"""The request for an image, and the reply. Hermes's process imports only this module."""

from collections.abc import Sequence
from typing import Any, NamedTuple

# The formats whose pages are drawn. LibreOffice lays out all but the first.
PAGED_FORMATS = frozenset("pdf word legacy_word rtf slides legacy_slides opendocument".split())
# Failures, besides the reasons for which a file cannot be read.
MASKED = "masked"  # the detail is the place
UNCHECKED = "unchecked"
NO_PLACE, NOT_DRAWN = "no_place", "not_drawn"  # the detail is a sentence


class Wanted(NamedTuple):
    """The place to show. With neither `where` nor a `passage`, it is the first that there is."""

    where: str  # as the caller gave it
    text_at: str  # the place of the text that the caller's arguments select, if they do
    passage: str  # some of that text, which finds its page where places are not pages
    allows_unchecked: bool  # whether to show print that OCR has not checked for secrets
    folder: bytes  # for temporary files. The parent removes it, even if the worker is killed.
    is_thumbnail: bool = False
    with_words: bool = False


class Shown(NamedTuple):
    """An image, or why there is none."""

    where: str = ""
    text_at: str = ""  # the place in the document's text that has its words, if one does
    text: str = ""  # otherwise its words, masked
    image: dict[str, Any] | None = None  # the fields of an `Encoded`
    pages: int = 0
    others: Sequence[str] = ()  # the file's other pictures, and attachments that have pages
    words: Sequence[tuple[str, float, float, float, float]] = ()  # the fields of `PlacedWord`s
    series: Sequence[str] = ()  # the places of all the pages, slides or tiles that it is one of
    is_checked: bool = True
    note: str = ""
    digest: bytes = b""
    failure: str = ""
    detail: str = ""
