"""The part of a text that `open` returns, and the limit on its size."""

import re
from typing import NamedTuple

from ..results import OpenResult
from ..support.paths import display_path

# Hermes cuts a result of over 38,000 characters down to a preview, and JSON doubles some.
MOST_CHARS = 34_000
# For reading a document through, a range of it, or the differences between two.
READING_CHARS = 24_000
_ESCAPED = re.compile(r'["\\\n\t]')


class Excerpt(NamedTuple):
    """The part of a text that was selected, and where it lies."""

    text: str
    start: int
    end: int | None = None  # where to read on; None for matches, and at the end of a range
    where: str = ""
    note: str = ""
    printed_page: str = ""


def result_for(path: str, excerpt: Excerpt, chars_total: int) -> OpenResult:
    """The fields that every result of `recall_open` has."""
    is_truncated = excerpt.end is not None and excerpt.end < chars_total
    result = OpenResult(
        path=display_path(path),
        text=excerpt.text,
        offset=excerpt.start,
        returned=len(excerpt.text),
        chars_total=chars_total,
        truncated=is_truncated,
        next_offset=excerpt.end if is_truncated else None,
        where=excerpt.where,
    )
    if excerpt.printed_page:
        result["printed_page"] = excerpt.printed_page
    return result


def escaped_length(text: str) -> int:
    return len(text) + len(_ESCAPED.findall(text))


def fitted(text: str, most: int = MOST_CHARS) -> str:
    """The text, cut so that it is within the limit once JSON has escaped it."""
    while (over := escaped_length(text) - most) > 0:
        text = text[: -(over + 1) // 2]
    return text
