"""Where is a text cut, and how is a spot in it cited?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# From the best place to cut to the worst: a paragraph, a line that ends a sentence, any line,
# a sentence, a word.
_BREAKS = ("\n\n", ".\n", "\n", ". ", "。", "? ", "! ", "; ", "，", " ")

# A place this long is cited in parts, so that opening a citation always shows the passage.
PART_CHARS = 12_000

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_PLAIN = bytes(range(32, 127)) + b"\t\n"


class Passage(NamedTuple):
    """A piece of a document. Each `lead` and `text`, joined in order, are the whole of it."""

    lead: str  # what stands between the passage before and this one, such as "[page 3]"
    start: int  # where `text` begins in the document
    text: str
    where: str  # the section's place, such as "page 3" or "sheet Costs"
    unit: str  # what a line of `text` is, where lines are numbered: "row", "line", "paragraph"
    number: int  # the number of the first line
    part: int  # which part of a very long section or line this is, from 1
    heading: str
    language: str  # whose stems its terms are

    def cite(self, position: int = 0) -> str:
        """The place of the character at `position` in this passage."""
        lines = self.text.count("\n", 0, position) if self.unit else 0
        numbered = f"{self.unit} {self.number + lines}" if self.unit else ""
        part = f"part {self.part}" if self.part > 1 and not lines else ""
        return ", ".join(filter(None, [self.where, numbered, part]))


def printable(text: str) -> str:
    """The text without characters that would steer a terminal or cannot be encoded."""
    # Taking out the plain bytes is five times quicker than a search, and few texts have any.
    unusual = text.encode(errors="surrogatepass").translate(None, _PLAIN)
    is_clean = not _UNPRINTABLE.search(unusual.decode(errors="surrogatepass"))
    return text if is_clean else _UNPRINTABLE.sub(" ", text)


def cut(text: str, size: int) -> Iterator[str]:
    """Pieces of about `size` characters at most, which join to give the text again."""
    start = 0
    while len(text) - start > size:
        # Halving what is left spares the last piece from being a scrap.
        left = len(text) - start
        end = _break_before(text, start, start + (size if left > size * 1.3 else left * 2 // 3))
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def _break_before(text: str, start: int, limit: int) -> int:
    earliest = start + (limit - start) // 2
    for mark in _BREAKS:
        if (found := text.rfind(mark, earliest, limit)) >= 0:
            return found + len(mark)
    return limit
