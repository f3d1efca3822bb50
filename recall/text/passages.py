"""Splits text into passages, and says how a position in one is cited."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .link_addresses import past_address

# From the best place to cut to the worst: a paragraph, a line that ends a sentence, any line,
# a sentence, a word.
_BREAKS = ("\n\n", ".\n", "\n", ". ", "。", "? ", "! ", "; ", "，", " ")

# A section longer than this is cited in parts, so that opening a citation always shows the passage.
PART_CHARS = 12_000

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# extractors/exports/ writes these places, and begins each message with its time.
_DATED_PLACE = re.compile(
    r"(?:^|, )(?:sent|edited) (\d{4}-\d\d-\d\d)(?: or ([\d-]{10}))?(?: \(\d+\))?$"
)
_MESSAGE_TIME = re.compile(r"^\d{4}-\d\d-\d\d (\d\d:\d\d) ", re.MULTILINE)
# What memory/turns/turn.py adds to a transcript: the speakers' names, and what the hint offered.
TRANSCRIPT_TITLE = "Conversations of "
_TRANSCRIPT_LABELS = re.compile(
    r"^- hinted: .*|^\*Interrupted: .*|(?:(?<=^\*\*Person)|(?<=^\*\*Agent)): (?:\\.|[^*\\\n])*",
    re.MULTILINE,
)


class Span(NamedTuple):
    """Lines of a passage that are not ordinary text. extractors/model.py describes the roles."""

    role: str
    first: int  # counted from 0
    end: int
    label: str = ""  # a heading's title, or a table's column headings
    level: int = 0  # of a heading, from 1


class Passage(NamedTuple):
    """A piece of a document, and the unit of search.

    Joining the `lead` and `text` of all passages, in order, gives the whole document.
    """

    lead: str  # what stands between the passage before and this one, such as "[page 3]"
    start: int  # where `text` begins in the document
    text: str
    where: str  # the section's place, such as "page 3" or "sheet Costs"
    unit: str  # what a line of `text` is, where lines are numbered: "row", "line", "paragraph"
    number: int  # the number of the first line
    part: int  # which part of a very long section or line this is, from 1
    heading: str
    language: str  # the language that it is stemmed as
    spans: tuple[Span, ...] = ()  # only a PDF's passages have them
    printed_page: str = ""  # the page's own number, where that is not the one in `where`

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def searched(self) -> str:
        """The text without recall's notes, and without headers and footers that are repeated."""
        if self.heading.startswith(TRANSCRIPT_TITLE):
            return _TRANSCRIPT_LABELS.sub("", self.text)
        return self._without("note", "repeat") if self.spans else self.text

    @property
    def body(self) -> str:
        """The text without recall's notes and any running header or footer."""
        return self._without("note", "repeat", "running") if self.spans else self.text

    @property
    def context(self) -> str:
        """What is searched beside the text: the headings above it, and those of its columns."""
        columns = self.columns() if self.spans else ""
        return f"{self.heading}\n{columns}" if columns else self.heading

    @property
    def is_contents(self) -> bool:
        """Whether it is mostly a table of contents or an index."""
        entries = sum(span.end - span.first for span in self.spans if span.role == "contents")
        return bool(entries) and 2 * entries > len(self.body.splitlines())

    @property
    def days(self) -> tuple[str, ...]:
        """The day of a chat's messages or of an exported note, and any other that it may be."""
        found = _DATED_PLACE.search(self.where)
        return tuple(filter(None, found.groups())) if found else ()

    def message_times(self) -> list[tuple[int, str]]:
        """The position and the time of each message of a chat that begins in this passage."""
        found = _MESSAGE_TIME.finditer(self.text) if self.days else ()
        return [(each.start(), each[1]) for each in found]

    def columns(self, position: int = 0) -> str:
        """The column headings that someone who starts to read a table at `position` has missed."""
        if self.unit == "row":
            is_inside = position or (self.number > 1 and self.start > len(self.lead))
            return self.heading if is_inside else ""
        line = self.text.count("\n", 0, position)
        for role, first, end, label, _ in self.spans:
            if role in ("table", "rows") and end > line:
                is_missed = role == "rows" or first < line
                return label if is_missed and label not in self.text[position:].split("\n") else ""
        return ""

    def _without(self, *roles: str) -> str:
        lines = self.text.split("\n")
        for span in reversed(self.spans):
            if span.role in roles:
                del lines[span.first : span.end]
        return "\n".join(lines)

    def cite(self, position: int = 0) -> str:
        """The place of the character at `position` in this passage."""
        if times := [time for start, time in self.message_times() if start <= position]:
            return f"{self.where}, {times[-1]}"
        lines = self.text.count("\n", 0, position) if self.unit else 0
        numbered = f"{self.unit} {self.number + lines}" if self.unit else ""
        part = f"part {self.part}" if self.part > 1 and not lines else ""
        return ", ".join(filter(None, [self.where, numbered, part]))


def printable(text: str) -> str:
    """The text with spaces in place of terminal controls and of what cannot be encoded."""
    return _UNPRINTABLE.sub(" ", text)


def split_text(text: str, size: int) -> Iterator[str]:
    """Splits text at natural breaks into pieces of at most `size` characters, losing none.

    A piece is longer if it would otherwise end in a link's address.
    """
    start = 0
    while len(text) - start > size:
        # Near the end, split earlier, so that the last piece is not tiny.
        remaining = len(text) - start
        end = _break_before(
            text, start, start + (size if remaining > size * 1.3 else remaining * 2 // 3)
        )
        end = past_address(text, end)
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def _break_before(text: str, start: int, limit: int) -> int:
    """The best offset to split at, in the second half of the range from `start` to `limit`."""
    earliest = start + (limit - start) // 2
    for separator in _BREAKS:
        if (found := text.rfind(separator, earliest, limit)) >= 0:
            return found + len(separator)
    return limit
