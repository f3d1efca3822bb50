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
from .copies import sets_of_copies

_Admitted = list[tuple[ListFile, State | None]]


@dataclass(slots=True)
class Listed:
    """One document of a list, with the file that stands for it."""

    file: ListFile
    state: State | None
    copies: Sequence[ListFile] = ()
    sender: str = ""  # filled in only to group by it
    is_repeat: bool = False  # another row has this very bill, so its amount is not added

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
        files = (file for file in self.files(self.filters) if not file.is_empty_mailbox)
        admitted = list(self.admitted(files))
        # All that passed, with those that turn out to be copies of a file of another period.
        self.file_ids = {file.id for file, _ in admitted}
        self.states = Counter(state for _, state in admitted)
        # Copies may differ in date, by their names or times. The one that stands for all decides.
        elsewhere = list(self.admitted(self._copies_at_other_dates(admitted)))
        merged = _merged(index, admitted + elsewhere)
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


def _merged(index: Visible, admitted: _Admitted) -> list[Listed]:
    """One document for each set of copies."""
    first: dict[Hashable, Listed] = {}
    later: dict[Hashable, list[Listed]] = defaultdict(list)
    for file, state in admitted:
        if first.setdefault(file.identity, each := Listed(file, state)) is not each:
            later[file.identity].append(each)
    apart = []
    for identity, others in later.items():
        alike = sorted([first[identity], *others], key=_precedence)
        sets = sets_of_copies(index, alike, lambda each: each.file)
        first[identity], *more = map(_with_copies, sets)
        apart += more
    return [*first.values(), *apart]


def _precedence(each: Listed) -> tuple[object, ...]:
    """The fullest date first, since the others are compared with it. Then the first saved."""
    file = each.file
    name = os.path.basename(file.path)
    return -len(file.date), bool(file.other_date), file.mtime_ns, len(name), file.path, file.id


def _with_copies(copies: list[Listed]) -> Listed:
    """The first that is online and unchanged stands for all."""
    first, *others = sorted(copies, key=lambda each: each.state is not None)
    first.copies = [each.file for each in others]
    return first
