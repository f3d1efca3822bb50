"""What every reader takes and returns."""

from dataclasses import dataclass, field
from typing import Literal

Unit = Literal["", "line", "row", "paragraph"]
Reason = Literal["damaged", "empty", "encrypted", "picture", "scan", "too_large", "unknown_type"]


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of text with one place to cite. No passage spans two sections.

    With a `unit`, each line of `text` is one such unit, numbered from `first`, and the number
    joins the citation: `where="sheet Costs", unit="row"` is cited as "sheet Costs, row 120".
    """

    text: str
    where: str = ""
    unit: Unit = ""
    first: int = 1
    # What a passage from the middle needs in order to be understood: the headings above it,
    # or its sheet's column headings. It is searched, but is not part of the text.
    heading: str = ""


@dataclass(slots=True)
class Document:
    """A file's text in reading order."""

    sections: list[Section] = field(default_factory=list)
    title: str = ""
    # What a person can see in the file and we did not read, a short phrase each.
    gaps: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Limits:
    """How much one file may cost. Time and memory are the caller's to enforce."""

    unpacked_bytes: int = 1_000_000_000
    characters: int = 100_000_000


class Unreadable(Exception):
    """The file gives no text, for a reason that a person can be told."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.reason = reason
        self.detail = detail
