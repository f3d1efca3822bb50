"""The open index, with each of its parts."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from ..errors import DamagedIndex
from .catalog import Catalog
from .database import connect, transaction
from .documents import Documents
from .filters import Filter, passing
from .pictures import Pictures
from .postings import Postings
from .vectors import Vectors


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.catalog = Catalog(db)
        self.documents = Documents(db)
        self.pictures = Pictures(db)
        self.vectors = Vectors(db)
        self.postings = Postings(db)

    def passing(self, only: Filter) -> dict[int, int]:
        return passing(self._db, only)

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self._db)

    def check(self) -> None:
        """Read the whole database, and raise `DamagedIndex` if it is not sound."""
        if self._db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamagedIndex("The index is damaged.")


@contextmanager
def reading(folder: Path) -> Iterator[Index]:
    """One unchanging view of the index, which never waits for a writer and creates nothing."""
    with connect(folder, create=False, is_reader=True) as db:
        db.execute("BEGIN")
        yield Index(db)


@contextmanager
def writing(folder: Path, wait_s: float = 10, *, create: bool = True) -> Iterator[Index]:
    with connect(folder, create=create, wait_s=wait_s) as db:
        yield Index(db)
