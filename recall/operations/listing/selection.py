"""Selects every document that fits a list's words and filters, each once."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from ...profile import Profile
from ...results import State
from ...search.all_words import AllWords, Word
from ...store.filters import Filter
from ...store.list_catalog import Kind, ListFile
from ...support.wording import local_time
from ..visible_index import Visible
from .admission import Admission

_Admitted = list[tuple[ListFile, State | None]]


@dataclass(slots=True)
class Listed:
    """One document of a list, with the file that stands for it."""

    file: ListFile
    state: State | None
    copies: Sequence[ListFile] = ()
    sender: str = ""  # filled in only to group by it

    @property
    def date(self) -> str:
        """The day by which the filters place it: the first of its own date, or else of its time."""
        own = self.file.date
        return f"{own}-01-01"[:10] if own else local_time(self.file.mtime_ns / 1e9)[:10]


class Selection:
    """The documents that pass the filters and the gate, and have the words."""

    def __init__(self, profile: Profile, index: Visible, filters: Filter, words: str) -> None:
        self.index, self.words = index, AllWords(index, words)
        self.filters = replace(filters, is_exact=True)
        self.at_any_date = replace(self.filters, after=None, before=None)
        self.has_period = self.filters != self.at_any_date
        self.admitted = Admission(profile, index).admitted
        admitted = list(self.admitted(self.files(self.filters)))
        # All that passed, with those that turn out to be copies of a file of another period.
        self.file_ids = {file.id for file, _ in admitted}
        self.states = Counter(state for _, state in admitted)
        # Copies may differ in date, by their names or times. The one that stands for all decides.
        elsewhere = list(self.admitted(self._copies_at_other_dates(admitted)))
        merged = _merged(admitted + elsewhere)
        self.documents = [each for each in merged if each.file.id in self.file_ids]
        self.file_ids.update(file.id for file, _ in elsewhere)

    def files(
        self, filters: Filter, kind: Kind = "any", without: Word | None = None
    ) -> Iterator[ListFile]:
        """The files that pass these filters and have the words, before the gate."""
        required = (word for word in self.words.required if word is not without)
        rarest = min(required, key=lambda word: len(word.documents), default=None)
        among = (rarest.documents, rarest.named_files) if rarest else None
        files = self.index.list_catalog.files_passing(filters, kind, among)
        if not (self.words.required or self.words.excluded):
            return files
        return (file for file in files if self.words.allow(file, without))

    def add_senders(self) -> None:
        mail = [each for each in self.documents if each.file.is_mail]
        fields = self.index.fields.of(each.file.document for each in mail)
        for each in mail:
            each.sender = fields[each.file.document].sender

    def _copies_at_other_dates(self, admitted: _Admitted) -> list[ListFile]:
        if not self.has_period:
            return []
        catalog = self.index.list_catalog
        shared = catalog.with_copies({file.document for file, _ in admitted})
        copies = catalog.files_passing(self.at_any_date, "any", (shared, ()))
        return [file for file in copies if file.id not in self.file_ids and self.words.allow(file)]


def _merged(admitted: _Admitted) -> list[Listed]:
    """One document for each set of copies."""
    first: dict[Hashable, Listed] = {}
    later: dict[Hashable, list[Listed]] = defaultdict(list)
    for file, state in admitted:
        if first.setdefault(file.identity, each := Listed(file, state)) is not each:
            later[file.identity].append(each)
    for identity, copies in later.items():
        first[identity] = _with_copies([first[identity], *copies])
    return list(first.values())


def _with_copies(copies: list[Listed]) -> Listed:
    """The original stands for all: one that is online, has a date, and was saved first."""
    first, *others = sorted(
        copies,
        key=lambda each: (
            each.state is not None,
            -len(each.file.date),
            bool(each.file.other_date),
            each.file.mtime_ns,
            len(os.path.basename(each.file.path)),
            each.file.path,
            each.file.id,
        ),
    )
    first.copies = [each.file for each in others]
    return first
