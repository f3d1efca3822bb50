"""The types that every reader takes and returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

Unit = Literal["", "line", "row", "paragraph"]
Reason = Literal["damaged", "empty", "encrypted", "picture", "too_large", "unknown_type"]
Role = Literal[
    "heading",  # one without a label only ends the headings above it
    "table",
    "rows",  # of a table that began earlier
    "contents",  # entries of a table of contents or an index, which point to other pages
    "running",  # a running header or footer, where it first appears
    "repeat",  # one that the pages before have too, or a page number
    "note",  # recall's remark, which is not printed on the page
]


@dataclass(frozen=True, slots=True)
class Picture:
    """An image that may show text. It is decoded only when OCR calls `load`."""

    load: Callable[[], "Image"]
    identity: Callable[[], bytes]  # a hash of the content, which keys the OCR cache
    # A scanned page is assumed to hold text, and is reported as a gap until OCR has read it.
    is_scan: bool = False
    # The page's text layer is a scanner's poor OCR, and is left out.
    replaces_text: bool = False


class Span(NamedTuple):
    """Lines of a page that are not ordinary text. A bookmark that is not printed has no lines."""

    role: Role
    first: int  # counted from 0
    end: int
    label: str = ""  # a heading's title, or a table's column headings
    level: int = 0  # of a heading, from 1


class Source(NamedTuple):
    """A file that was read, which may be inside another."""

    name: str
    extension: str  # the one that fits its content
    data: bytes  # empty unless `Limits.keeps_sources` names its format
    pages: int


class Member(NamedTuple):
    """An attachment or archive member that has been listed and not yet read."""

    name: str
    size: int  # as it declares it
    load: Callable[[], bytes] | None  # None for an Outlook item, which is no file of its own
    read: Callable[["Limits"], "Document"]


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
    # The context that a passage needs: the headings above it, or its sheet's column headings. It is
    # searched, but is not part of the text.
    heading: str = ""
    # Their text is added to `text` once OCR has read them. A section may have nothing else.
    pictures: tuple[Picture, ...] = ()
    # The structure of a laid-out page, in order. It is None for any other text.
    spans: tuple[Span, ...] | None = field(default=None, compare=False)
    printed_page: str = ""  # the page's own number, where that is not the one in `where`
    source: Source | None = None  # on request, an empty section marks where each file begins
    member: Member | None = None  # with `Limits.lists_members`, it stands in for its text


class Amount(NamedTuple):
    """The total of a receipt, bill or invoice."""

    value: str  # a decimal, such as "1284.50"; negative for a credit note
    currency: str  # an ISO code; else the sign as printed, such as "$"; else empty
    line: str  # the line that says so
    where: str


@dataclass(slots=True)
class Fields:
    """What a document says of itself, besides its title and its date."""

    author: str = ""
    sender: str = ""
    recipients: str = ""  # To, Cc and Bcc, with commas between them
    subject: str = ""
    message_id: str = ""  # without its angle brackets
    references: tuple[str, ...] = ()  # the ids in a message's References and In-Reply-To
    amount: Amount | None = None


@dataclass(slots=True)
class Document:
    """A file's text in reading order."""

    sections: list[Section] = field(default_factory=list)
    title: str = ""
    # A short phrase for each part that a person can see in the file and that was not read.
    gaps: list[str] = field(default_factory=list)
    created: str = ""  # the creation date in its properties, as 2026-03-14
    pages: int = 0  # how many pages or slides it has, blank ones too
    # The places of the attachments that have tracked changes, and "" if it has some itself.
    tracked: list[str] = field(default_factory=list)
    fields: Fields = field(default_factory=Fields)
    # How often each name has been given to an attachment.
    attachment_names: dict[str, int] = field(default_factory=dict, compare=False, repr=False)


@dataclass(slots=True)
class Usage:
    """How much of its limits one file has used so far, with everything nested in it."""

    members: int = 0
    unpacked_bytes: int = 0
    outer_bytes: int = 0  # its own size, which the packing ratio is judged against
    zipped_bytes: int = 0  # what its archives and Office packages unpack to, at every depth
    readers: set[str] = field(default_factory=set)
    password: bool = False  # whether it has opened anything
    user_names: dict[str, str] = field(default_factory=dict)  # by id, from Slack's users.json


@dataclass(frozen=True, slots=True)
class Limits:
    """How much one file may cost. Time and memory are the caller's to enforce."""

    unpacked_bytes: int = 1_000_000_000
    characters: int = 100_000_000
    nesting: int = 6
    members: int = 20_000
    pixels: int = 250_000_000
    # Whether the privacy policy refuses an attachment or archive member of this name.
    refuses: Callable[[str], bool] = lambda name: False
    file_name: str = ""  # of the file that is being read, which `extract` sets
    # The fallback for a text too short for detection. A zip sets it from its members' names.
    likely_encoding: str = "cp1252"
    # The formats whose bytes are needed to draw their pages. With any, sources are marked.
    keeps_sources: frozenset[str] = frozenset()
    # Whether to leave each member unread, refused or not, as one section that has its `member`.
    lists_members: bool = False
    password: str = field(default="", repr=False)  # to try on a locked PDF or Office file
    used: Usage = field(default_factory=Usage)


class Unreadable(Exception):
    """The file gives no text, for a reason that a person can be told."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail
