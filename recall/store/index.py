"""Opens the index, and gives access to each of its parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import DamagedIndex
from .catalog import Catalog
from .catalog_writer import CatalogWriter
from .database import connect
from .date_guesses import DateGuesses
from .documents import Documents
from .facts import Facts
from .fields import FieldTable
from .filters import Filter, passages_of_other_days, passing
from .mailboxes import Mailboxes
from .ocr_cache import OcrCache
from .postings import Postings
from .term_writer import TermWriter
from .vectors import Vectors
from .writer import SECONDS_PER_TRY, RetryPolicy, Writer, default_retry_policy

_TRIES_TO_EMPTY_LOG = 20


class Index:
    """The open index: one connection, for one thread. Each attribute wraps some of the tables."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._db = db = writer.db
        self.catalog = Catalog(db)
        self.catalog_writer = CatalogWriter(db, self.catalog)
        self.term_writer = TermWriter(db)
        self.fields = FieldTable(db)
        self.documents = Documents(db, self.term_writer, self.fields)
        self.date_guesses = DateGuesses(db)
        self.facts = Facts(db)
        self.mailboxes = Mailboxes(db)
        self.ocr_cache = OcrCache(db)
        self.vectors = Vectors(db)
        self.postings = Postings(db)

    def passing(self, filters: Filter) -> dict[int, int]:
        return passing(self._db, filters)

    def passages_of_other_days(self, filters: Filter) -> set[int]:
        return passages_of_other_days(self._db, filters)

    def is_unfinished(self) -> bool:
        """Whether a run has work left. Even outside a run, removing a document may unindex all."""
        documents = self.documents
        return bool(
            self.catalog.meta("partial")
            or documents.count_unindexed()
            or documents.with_outdated_masking()
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with self._writer.transaction():
                yield
                self.term_writer.flush()
        finally:
            self.term_writer.discard_buffered()

    def save_meta(self, key: str, value: float) -> None:
        """Set one value of `meta`, in a transaction of its own."""
        with self.transaction():
            self.catalog.set_meta(key, value)

    def vacuum_step(self) -> bool:
        """Return some free pages to the disk. Returns False once none is left."""
        self._writer.run("PRAGMA incremental_vacuum(2000)")
        return bool(self._db.execute("PRAGMA freelist_count").fetchone()[0])

    def empty_log(self) -> bool:
        """Checkpoint the write-ahead log. Returns False if another connection prevents it."""
        return self._writer.empty_log()

    def scrub_files(self) -> bool:
        """Rewrite the database and empty its log. False if a reader holds the log open.

        `secure_delete` would not do: pages that SQLite rearranges keep scraps of old rows.
        """
        self._writer.run("VACUUM")
        return any(self.empty_log() for _ in range(_TRIES_TO_EMPTY_LOG))

    def check(self) -> None:
        """Read the whole database, and raise `DamagedIndex` if it is not sound."""
        if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamagedIndex("The index is damaged.")


@contextmanager
def open_for_read(folder: Path) -> Iterator[Index]:
    """A snapshot of the index. It never waits for a writer and creates nothing."""
    with connect(folder, default_retry_policy, create=False) as connection:
        connection.db.execute("BEGIN")
        yield Index(connection)


@contextmanager
def open_for_write(
    folder: Path, retry: RetryPolicy = default_retry_policy, *, create: bool = True
) -> Iterator[Index]:
    with connect(folder, retry, create=create) as writer:
        writer.db.execute(f"PRAGMA busy_timeout = {SECONDS_PER_TRY * 1000:.0f}")
        yield Index(writer)
