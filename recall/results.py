"""What the operations return, which is also the tools' JSON. docs/reference.md has each field."""

from typing import Literal, NotRequired, TypedDict

State = Literal["offline", "changed", "name_only"]
# From a page to the next: it links there, it is linked from there, or both.
Direction = Literal["link", "backlink", "both"]


class RefusedRoot(TypedDict):
    """A folder or file that was named for indexing, and why it may not be indexed."""

    path: str
    reason: str


class IndexResult(TypedDict):
    """What one index run did, and the size of the index after it."""

    indexed: int
    unchanged: int
    skipped: int
    removed: int
    errors: int
    refused: int
    skipped_folders: int
    skip_reasons: dict[str, int]
    roots: list[str]
    roots_refused: list[RefusedRoot]
    roots_missing: list[str]
    seconds: float
    partial: bool
    files: int
    chunks: int
    note: NotRequired[str]


class UnlockResult(TypedDict):
    """The files that a password opened, and those that need another."""

    unlocked: list[str]
    still_locked: list[str]
    note: NotRequired[str]


class OtherPlace(TypedDict):
    """One more place in a document that a search found."""

    where: str
    offset: int
    snippet: str


class Hit(TypedDict):
    """One document that a search found, with its best passage, or one turn or claim."""

    path: str
    name: str
    modified: str
    score: float
    snippet: str
    chunk: int
    where: str
    offset: int
    printed_page: NotRequired[str]
    more: NotRequired[list[OtherPlace]]
    date: NotRequired[str]
    title: NotRequired[str]
    sender: NotRequired[str]
    copies: NotRequired[list[str]]
    versions: NotRequired[list[str]]
    explain: NotRequired[dict[str, float]]
    state: NotRequired[State]
    source: NotRequired[str]
    turn: NotRequired[str]
    session: NotRequired[str]
    past: NotRequired[bool]
    project: NotRequired[str]
    glimpse: NotRequired[str]
    folder_glimpse: NotRequired[str]
    stale: NotRequired[bool]
    note: NotRequired[str]


class SearchResult(TypedDict):
    """The documents that a search found, best first."""

    query: str
    count: int
    indexed_files: int
    has_more: bool
    results: list[Hit]
    note: NotRequired[str]


# The sum in each currency as a decimal string, and as "no_amount" how many documents had none.
Sums = dict[str, str | int]


class Row(TypedDict):
    """One document of a list."""

    path: str
    modified: str
    where: NotRequired[str]
    date: NotRequired[str]
    other_date: NotRequired[str]
    title: NotRequired[str]
    sender: NotRequired[str]
    line: NotRequired[str]
    copies: NotRequired[list[str]]
    versions: NotRequired[list[str]]
    state: NotRequired[State]
    amount: NotRequired[str]
    currency: NotRequired[str]
    amount_line: NotRequired[str]
    amount_where: NotRequired[str]


class Group(TypedDict):
    """The documents of a list that share a period, a folder, an extension or a sender."""

    key: str
    count: int
    sums: NotRequired[Sums]


class ListResult(TypedDict):
    """One page of the documents that fit, with the totals of them all."""

    total: int
    rows: list[Row]
    next_offset: int | None
    sums: NotRequired[Sums]
    groups: NotRequired[list[Group]]
    note: NotRequired[str]


class OutlineEntry(TypedDict):
    """A heading, sheet, slide or attachment, and the place at which to open it."""

    title: str
    level: int
    where: str


class Image(TypedDict):
    """A page or a picture, as a PNG or a JPEG in base64."""

    data: str
    mime_type: str
    width: int
    height: int


class ThreadEntry(TypedDict):
    """Another message in the thread of the one that was opened."""

    path: str
    sender: str
    where: NotRequired[str]  # in a mailbox
    date: NotRequired[str]


class Embed(TypedDict):
    """What a page shows of another page, at the place where `embed` stands in its text."""

    embed: str
    path: str
    text: str
    note: NotRequired[str]


class LinkedPage(TypedDict):
    """A file of the notes, and how links lead to it."""

    path: str
    glimpse: str
    direction: Direction
    distance: int
    via: NotRequired[str]  # the page before it, unless that is the first
    note: NotRequired[str]


class Hub(TypedDict):
    """A page, with the numbers of pages that it is linked with."""

    path: str
    glimpse: str
    neighbours: int
    links: int
    backlinks: int


class Hubs(TypedDict):
    """The pages that are linked with the most others."""

    hubs: list[Hub]
    note: NotRequired[str]


class OpenResult(TypedDict):
    """A part of one file's text, and where the next part starts."""

    path: str
    text: str
    offset: int
    returned: int
    chars_total: int
    truncated: bool
    next_offset: int | None
    where: str
    printed_page: NotRequired[str]
    pages: NotRequired[int]
    outline: NotRequired[list[OutlineEntry]]
    thread: NotRequired[list[ThreadEntry]]
    changes: NotRequired[int]
    image: NotRequired[Image]
    images: NotRequired[list[str]]
    saved: NotRequired[str]
    title: NotRequired[str]
    sender: NotRequired[str]
    date: NotRequired[str]
    links: NotRequired[list[str]]
    backlinks: NotRequired[list[str]]
    neighbours: NotRequired[list[LinkedPage]]
    route: NotRequired[list[LinkedPage]]
    embeds: NotRequired[list[Embed]]
    glimpse: NotRequired[str]
    stale: NotRequired[bool]
    note: NotRequired[str]


class Tally(TypedDict):
    """A number of files, with the paths of a few."""

    count: int
    samples: list[str]


class Ocr(TypedDict):
    """Whether OCR is on, its engine, and the files that wait for it."""

    enabled: bool
    engine: str | None
    waiting: int
    failed: Tally
    install: NotRequired[str]
    problem: NotRequired[str]


class Semantic(TypedDict):
    """Whether search by meaning is on, and how many passages have vectors."""

    enabled: bool
    model: NotRequired[str]
    done: NotRequired[int]
    waiting: NotRequired[int]
    problem: NotRequired[str]


class StandingPage(TypedDict):
    """A place for a standing page."""

    path: str
    state: str  # given, empty, absent or unused
    reason: NotRequired[str]  # why it is unused


class Notes(TypedDict):
    """The size and the problems of the vault."""

    path: str
    pages: int
    broken_front_matter: Tally
    standing_pages: NotRequired[list[StandingPage]]
    problem: NotRequired[str]


class Memory(TypedDict):
    """How many sessions are kept, and how many wait to be consolidated."""

    path: str
    sessions: int
    sessions_pending: int
    last_dream: str | None
    log: str
    drafts: NotRequired[int]  # the archivist's, if any wait
    problem: NotRequired[str]
    sender: NotRequired[str]


class QueueStatus(TypedDict):
    """What a client has not been able to give its server."""

    path: str
    turns: int
    requests: int  # to forget or correct
    refused: int
    missed: int  # turns that found the queue full
    problem: NotRequired[str]


class Stats(TypedDict):
    """What is indexed, what is not, and what work is left."""

    files: int
    chunks: int
    skipped_files: int
    skip_reasons: dict[str, int]
    failed: dict[str, Tally]
    partly_read: Tally
    refused: dict[str, Tally]
    skipped_folders: dict[str, Tally]
    pending: dict[str, int]
    last_index: str | None
    roots: list[str]
    roots_missing: list[str]
    forgotten: list[str]
    db: str
    ocr: Ocr
    semantic: Semantic
    notes: NotRequired[Notes]
    memory: NotRequired[Memory]
    queue: NotRequired[QueueStatus]


class Lint(TypedDict):
    """The problems in the notes, by kind."""

    dangling_links: list[dict[str, str]]
    orphans: list[str]
    ambiguous_names: list[dict[str, object]]
    stale_notes: list[dict[str, str]]
    broken_front_matter: list[dict[str, str]]


class NoteResult(TypedDict):
    """The page that a note went to, and whether it changed."""

    path: str
    written: bool
    withdrawn: NotRequired[str]  # "corrected" or "removed", if memory keeps the old fact away
    note: NotRequired[str]


class PathStatus(TypedDict):
    """Whether one file or folder can be found, and why."""

    path: str
    status: str
    reason: str


class ForgetResult(TypedDict):
    """How much was removed, and how much remains."""

    files_removed: int
    files_remaining: int
    cleared: NotRequired[bool]
    turns_removed: NotRequired[int]
    note: NotRequired[str]


class Config(TypedDict):
    settings: dict[str, object]
    changed: list[str]  # the names of those that differ from their defaults
    folders: dict[str, str]


class DreamCost(TypedDict):
    """What consolidating some turns would take, and how many tokens it would send."""

    turns: int
    passes: int
    calls: int
    least_tokens: int
    most_tokens: int


class ImportResult(TypedDict):
    """The past turns that an import took in, and how many it left out for each reason."""

    turns: int
    sessions: int
    first_day: str | None
    last_day: str | None
    left_out: dict[str, int]
    dreaming: DreamCost
    dry_run: bool
    note: NotRequired[str]


class DreamResult(TypedDict):
    """What one consolidation of conversations into the notes changed."""

    turns: int
    turns_pending: int
    changed: list[str]
    diff: NotRequired[str]
    note: NotRequired[str]
