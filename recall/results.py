"""What do the operations return? These are the tools' JSON results too."""

from typing import Literal, NotRequired, TypedDict

State = Literal["offline", "changed", "name_only"]


class RefusedRoot(TypedDict):
    path: str
    reason: str


class IndexResult(TypedDict):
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


class Hit(TypedDict):
    path: str
    name: str
    modified: str
    score: float
    snippet: str
    chunk: int
    where: str
    offset: int
    date: NotRequired[str]
    copies: NotRequired[list[str]]
    versions: NotRequired[list[str]]
    explain: NotRequired[dict[str, float]]
    state: NotRequired[State]
    source: NotRequired[str]
    session: NotRequired[str]
    glimpse: NotRequired[str]
    folder_glimpse: NotRequired[str]
    stale: NotRequired[bool]
    note: NotRequired[str]


class SearchResult(TypedDict):
    query: str
    count: int
    indexed_files: int
    results: list[Hit]
    note: NotRequired[str]


class OpenResult(TypedDict):
    path: str
    text: str
    offset: int
    returned: int
    chars_total: int
    truncated: bool
    next_offset: int | None
    where: str
    links: NotRequired[list[str]]
    backlinks: NotRequired[list[str]]
    glimpse: NotRequired[str]
    stale: NotRequired[bool]
    note: NotRequired[str]


class Tally(TypedDict):
    count: int
    samples: list[str]


class Semantic(TypedDict):
    enabled: bool
    model: NotRequired[str]
    done: NotRequired[int]
    waiting: NotRequired[int]
    problem: NotRequired[str]


class Notes(TypedDict):
    path: str
    pages: int
    broken_front_matter: Tally
    problem: NotRequired[str]


class Memory(TypedDict):
    path: str
    sessions: int
    sessions_pending: int
    last_dream: str | None
    log: str
    problem: NotRequired[str]
    sender: NotRequired[str]


class Stats(TypedDict):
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
    ocr: dict[str, object]
    semantic: Semantic
    notes: NotRequired[Notes]
    memory: NotRequired[Memory]


class Lint(TypedDict):
    dangling_links: list[dict[str, str]]
    orphans: list[str]
    ambiguous_names: list[dict[str, object]]
    stale_notes: list[dict[str, str]]
    broken_front_matter: list[dict[str, str]]


class NoteResult(TypedDict):
    path: str
    written: bool
    note: NotRequired[str]


class PathStatus(TypedDict):
    path: str
    status: str
    reason: str


class ForgetResult(TypedDict):
    files_removed: int
    files_remaining: int
    cleared: NotRequired[bool]
    turns_removed: NotRequired[int]
    note: NotRequired[str]


class DreamResult(TypedDict):
    turns: int
    turns_pending: int
    changed: list[str]
    diff: NotRequired[str]
    note: NotRequired[str]
