"""Brings the imported pages into line with Hermes's stores, but for what the person changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from ...notes.page_store import PageStore, page_lock
from ...profile import Profile
from ...store.choices import load_choices
from ...wiki.bullets import Note, note_in, note_key
from ...wiki.escaping import escaped_outside_code
from ..claims import digest
from ..forgetting.withdrawn import facts_in, withdrawals
from .folder import FOLDER, is_imported
from .ledger import Record, append_to_ledger, load_ledger, replace_ledger
from .removed_facts import RemovedFacts, hashed_words
from .sources import FACTS, Entry, Source

_PAGE_CHARS = 20_000


@dataclass
class Outcome:
    """The numbers of entries, by source, and the pages that changed."""

    added: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    kept_out: Counter[str] = field(default_factory=Counter)  # since the person removed them
    paths: list[str] = field(default_factory=list)


def update_pages(profile: Profile, sources: Sequence[Source], *, is_dry: bool = False) -> Outcome:
    """Adds the sources' new entries, and removes those that have left. It does not index them.

    A page is written before the ledger, so a run that is interrupted can simply be repeated.
    """
    update = _Update(PageStore(profile, ""), sources, is_dry)
    if is_dry:
        return update.run()
    with page_lock(profile):
        return update.run()


class _Update:
    def __init__(self, pages: PageStore, sources: Sequence[Source], is_dry: bool) -> None:
        self._pages, self._profile, self._is_dry = pages, pages.profile, is_dry
        self._sources, self._outcome = sources, Outcome()
        # The slow part, done before the lock is taken.
        known = load_ledger(self._profile)
        texts = {entry.text for source in sources for entry in source.entries}
        self._words = {text: hashed_words(text) for text in texts if digest(text) not in known}
        self._withdrawals = withdrawals(self._profile, "")
        self._choices = load_choices(self._profile.data)

    def run(self) -> Outcome:
        self._ledger, self._texts = load_ledger(self._profile), self._pages.texts()
        self._unedited = self._notes_as_written(self._imported_pages())
        self._drop_records_of_old_vault()
        self._remove_departed()
        self._add_new()
        return self._outcome

    def _imported_pages(self) -> dict[str, str]:
        return {path: t for path, t in self._texts.items() if is_imported(self._profile, path)}

    def _notes_as_written(self, pages: Mapping[str, str]) -> dict[str, str]:
        """The page of each imported note that the person has left alone, by the note's digest."""
        return {
            key: path
            for path, text in pages.items()
            if not self._choices.is_forgotten(path)
            for key in filter(None, map(_untouched_note, text.split("\n")))
        }

    def _drop_records_of_old_vault(self) -> None:
        """After a change of vault, an entry that is still in the old one is taken again."""
        folders = {record.folder for record in self._ledger.values()} - {"", self._profile.memory}
        if not folders or self._imported_pages():
            return
        paths = (path for folder in folders for path in Path(folder, FOLDER).rglob("*.md"))
        left = self._notes_as_written({str(p): p.read_text("utf-8", "replace") for p in paths})
        for record in list(self._ledger.values()):
            if record.folder in folders and record.written in left:
                del self._ledger[record.key]
        if not self._is_dry:
            replace_ledger(self._profile, self._ledger.values())

    def _remove_departed(self) -> None:
        present = {digest(entry.text) for source in self._sources for entry in source.entries}
        names = {source.name for source in self._sources}
        departed = [
            record
            for record in self._ledger.values()
            if record.source in names
            and record.key not in present
            and record.written in self._unedited
        ]
        by_page = defaultdict(set)
        for record in departed:
            del self._ledger[record.key]
            by_page[self._unedited[record.written]].add(record.written)
            self._outcome.removed[record.source] += 1
        for path, keys in by_page.items():
            self._change(path, partial(_without_notes, keys))
        if departed:
            self._unedited = self._notes_as_written(self._imported_pages())
        if departed and not self._is_dry:
            replace_ledger(self._profile, self._ledger.values())

    def _add_new(self) -> None:
        gone = [r for r in self._ledger.values() if r.written and r.written not in self._unedited]
        removed = RemovedFacts((record.words for record in gone), self._withdrawals)
        gone_keys = {record.key for record in gone}
        lines = (line for text in self._texts.values() for line in text.splitlines())
        known = set(map(note_key, facts_in(lines)))
        unwritten: list[Record] = []
        by_page: dict[str, dict[str, Record]] = defaultdict(dict)
        for source, entry in self._entries():
            if (key := digest(entry.text)) in self._ledger:
                self._outcome.kept_out[source] += key in gone_keys
                continue
            # Leaving out a sentence may have opened a code span.
            text = removed.taken_from(entry.text)
            text = text if text == entry.text else escaped_outside_code(text)
            words = self._words.get(text) or hashed_words(text)
            record = Record(key, source, digest(text), words, self._profile.memory)
            self._ledger[key] = record
            if record.written in self._unedited:  # an interrupted run wrote it
                unwritten.append(record)
            elif not text or note_key(text) in known:
                unwritten.append(record._replace(written="", words=[]))
                self._outcome.kept_out[source] += not text
            else:
                by_page[entry.page][Note(entry.day, text).line()] = record
        if unwritten and not self._is_dry:
            append_to_ledger(self._profile, unwritten)
        for page, records in by_page.items():
            self._fill(page, records)

    def _entries(self) -> Iterator[tuple[str, Entry]]:
        return ((source.name, entry) for source in self._sources for entry in source.entries)

    def _fill(self, page: str, records: Mapping[str, Record]) -> None:
        """Puts the lines on the page, and on as many numbered ones as they need."""
        waiting = list(records)[::-1]
        for number in count(1):
            path = self._pages.path_of(name := f"{page} {number}" if number > 1 else page)
            if self._choices.is_forgotten(path):
                if number > 1 and path in self._texts:
                    continue
                self._outcome.kept_out.update(records[line].source for line in waiting)
                return
            size, lines = len(self._texts.get(path, "")), []
            while waiting and size < _PAGE_CHARS:
                lines.append(waiting.pop())
                size += len(lines[-1])
            if lines:
                head = _head(name, records[lines[0]].source)
                self._change(path, partial(_with_lines, head, lines))
                self._outcome.added.update(records[line].source for line in lines)
                if not self._is_dry:
                    append_to_ledger(self._profile, map(records.__getitem__, lines))
            if not waiting:
                return

    def _change(self, path: str, edit: Callable[[str], str]) -> None:
        self._texts[path] = edit(self._texts.get(path, ""))
        if not self._is_dry:
            self._pages.change(path, edit)
        if path not in self._outcome.paths:
            self._outcome.paths.append(path)


def _untouched_note(line: str) -> str:
    """The digest of the note's text. Empty for any other line, and for one that was edited."""
    note = note_in(line)
    return digest(note.text) if note and not (note.is_edited or note.tail) else ""


def _without_notes(keys: Set[str], page: str) -> str:
    return "\n".join(line for line in page.split("\n") if _untouched_note(line) not in keys)


def _with_lines(head: str, lines: list[str], page: str) -> str:
    page, end = page or head, "\r\n" if "\r\n" in page else "\n"
    return page + end * (not page.endswith("\n")) + "".join(line + end for line in lines)


def _head(name: str, source: str) -> str:
    origin = "Hermes's holographic provider" if source == FACTS else f"Hermes's {source}"
    return f"# {name.rpartition('/')[2]}\n\nImported from {origin}, which the agent wrote.\n\n"
