"""Says what a list could not count, and which of its rows are in doubt."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from ...store.filters import Filter
from ...store.list_catalog import ListFile
from ...store.schema import NEEDS_EXTRACTION
from ...support.paths import display_path
from ...support.wording import listed, local_time, plural, shortened
from ...text.languages import ENGLISH, stop_words
from ..unlistable import advice
from .selection import Listed, Selection
from .totals import UNKNOWN_CURRENCY, sums_of

# Each file that is counted costs a look at the disk, so those outside the list are counted so far.
_MAX_COUNTED = 500
_STALE_SECONDS = 3600
# People name a kind of paper by these, though many such papers do not have the word.
_KINDS = ("receipt", "invoice", "bill", "email", "mail", "letter", "document", "file", "statement")


class Caveats:
    """The sentences of one list's note. They count only files that the gate admits."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self._index = selection, selection.index
        self._filters, self._documents = selection.filters, selection.documents

    def of_the_sums(self) -> Iterator[str]:
        if missing := [each.file for each in self._documents if not each.file.amount]:
            yield f"Not in the sums, as no amount was found: {_named(missing, 'document')}."
        if any(each.file.amount and not each.file.currency for each in self._documents):
            yield f"The amounts under “{UNKNOWN_CURRENCY}” name no currency, and may be in several."

    def of_the_drafts(self, drafts: dict[int, list[Listed]], with_sums: bool) -> Iterator[str]:
        if not drafts:
            return
        sets = {id(each): each for each in drafts.values()}.values()
        yield (
            f"{len(drafts):,} rows look like drafts or duplicates of "
            f"{plural(len(sets), 'document')}, and each is listed (see `versions`): "
            f"{_paths([draft.file for each in sets for draft in each])}."
        )
        if with_sums and (repeats := [d.file for each in sets for d in each if d.is_repeat]):
            yield f"Not added again, as a message has the same bill: {_named(repeats, 'row')}."
        summed = ([draft for draft in each if not draft.is_repeat] for each in sets)
        earlier = [draft for each in summed for draft in each[:-1]]
        sums = [f"{s} {name}" for name, s in sums_of(earlier).items() if isinstance(s, str)]
        if with_sums and sums:
            yield f"The sums include {', '.join(sums)} from the earlier ones."

    def of_the_copies(self) -> Iterator[str]:
        files = [each.file for each in self._documents if not each.file.is_mail]
        counts = Counter(file.identity for file in files)
        if len(counts) < len(files):
            apart = _named([file for file in files if counts[file.identity] > 1], "file")
            yield f"The same content under different dates, and counted apart: {apart}."

    def of_the_dates(self, is_by_period: bool) -> Iterator[str]:
        files = [each.file for each in self._documents]
        if guessed := [file for file in files if file.other_date]:
            yield f"The date is a guess (see `other_date`) for {_named(guessed, 'document')}."
        if not is_by_period:
            return
        if undated := [file for file in files if not file.date]:
            yield f"Undated, and placed by the day it was saved: {_named(undated, 'document')}."
        if vague := [file for file in files if 0 < len(file.date) < len("2026-03-14")]:
            yield f"Placed on the first day of its month or year: {_named(vague, 'document')}."
        if not self._selection.has_period:
            return
        outside = self._left_out(self._selection.files(self._selection.at_any_date, "undated"))
        if outside:
            yield f"Undated, and left out by the day it was saved: {_at_least(outside, 'file')}."
        loosely = replace(self._filters, is_exact=False)
        doubtful = self._left_out(self._selection.files(loosely, "vaguely dated"))
        if doubtful:
            yield f"Left out by a guessed or partial date: {_at_least(doubtful, 'file')}."
        if chats := self._left_out(self._selection.files(loosely, "chat")):
            yield (
                "Chats that are dated otherwise but have messages in this period, which a search "
                f"with the same dates finds: {_at_least(chats, 'file')}."
            )

    def of_the_words(self) -> Iterator[str]:
        """A word that was meant to describe the papers may have cost some of them."""
        selection = self._selection
        if any(word.text in ("OR", "or") for word in selection.words.required):
            yield (
                "A list needs all its words, and takes “or” as one of them. "
                "For alternatives, make one list for each."
            )
        for word in selection.words.required:
            if word.doubtful:
                others = selection.files(self._filters, without=word)
                if more := self._left_out(f for f in others if f.document in word.doubtful):
                    yield (
                        f"Left out, with only a spelling of “{word.text}” that may be another "
                        f"word: {_at_least(more, 'file')}."
                    )
            plain = word.text.lower()
            is_weak = plain in stop_words(ENGLISH) or plain.removesuffix("s") in _KINDS
            in_folders = selection.words.in_folder_names(word)
            if not (is_weak or in_folders):
                continue
            others = selection.files(self._filters, without=word)
            if is_weak and len(selection.words.required) > 1:
                if more := self._left_out(others):
                    yield f"Left out only for lack of “{word.text}”: {_at_least(more, 'file')}."
            elif more := self._left_out(file for file in others if file.id in in_folders):
                yield (
                    f"Left out, with “{word.text}” only in a folder's name (`path` finds those): "
                    f"{_at_least(more, 'file')}."
                )

    def of_the_archives(self, is_by_date_or_sum: bool) -> Iterator[str]:
        """An archive is one row with one date, and with an amount only if it holds one bill."""
        selection = self._selection
        if not (is_by_date_or_sum or self._filters.needs_fields):
            return
        loosely = replace(selection.at_any_date, sender="", recipient="", people=(), fields=())
        archives = selection.files(loosely, "archive")
        uncounted = (f for f in archives if not (f.amount and f.id in selection.file_ids))
        if found := self._admitted(uncounted):
            yield (
                "The files inside an archive are not dated, counted or summed one by one. "
                f"Open these, which may hold more: {_at_least(found, 'archive')}."
            )

    def of_the_mailboxes(self) -> Iterator[str]:
        """Mail that has no rows yet. It may have any words, date and sender."""
        given = self._filters
        place = Filter(given.path, given.extensions, inside=given.inside, outside=given.outside)
        files = partial(self._index.list_catalog.files_passing, place, among=None)
        boxes = (file for file in files("mailbox or empty") if file.size or file.is_empty_mailbox)
        if changed := [f for f, state in self._selection.admitted(boxes) if state == "changed"]:
            yield (
                "New mail is missing until the next index run, from mailboxes that have changed: "
                f"{_named(changed, 'file')}."
            )
        if unsplit := self._admitted(files("unsplit mailbox")):
            yield (
                "Mailboxes whose messages are not counted, summed or found by sender or date until "
                f"an index run can reach them: {_at_least(unsplit, 'file')}."
            )

    def of_the_unread(self) -> Iterator[str]:
        """Files whose text is not known, and which might fit if it were."""
        by_name = replace(
            self._selection.at_any_date, sender="", recipient="", people=(), fields=()
        )
        files = partial(self._index.list_catalog.files_passing, by_name, among=None)
        if waiting := self._left_out(files("pending")):
            yield f"Pending, not read yet, so not counted: {_at_least(waiting, 'file')}."
        has_unread = self._index.list_catalog.has_unread()
        if has_unread and (scans := self._left_out(files("scanned"))):
            yield f"Unread scans and pictures, not counted: {_at_least(scans, 'file')}."
        if has_unread and (others := self._left_out(files("unreadable"))):
            reasons = ", ".join(sorted({file.reason.replace("_", " ") for file in others}))
            yield f"Unread ({reasons}), so not counted: {_at_least(others, 'file')}."
        if partly_read := self._admitted(files("partly scanned")):
            yield f"With scanned pages that are unread: {_at_least(partly_read, 'file')}."
        states = self._selection.states
        if states["name_only"]:
            yield f"Unread, and listed by name only: {plural(states['name_only'], 'file')}."
        if states["changed"]:
            yield f"Changed, and listed as last read: {plural(states['changed'], 'file')}."
        if states["offline"]:
            yield f"Offline, and listed as last read: {plural(states['offline'], 'file')}."

    def of_the_index(self) -> Iterator[str]:
        index = self._index
        if not index.roots:
            yield "Nothing is indexed yet. Index a folder with recall_index or `recall index`."
        if index.missing_roots:
            yield f"Offline, as last indexed: {listed(index.missing_roots)}."
        if folders := index.unlistable():
            yield advice(folders)
        if missing := index.fields.count_missing():
            yield (
                "Fields (amounts, titles, senders) are still being filled in for "
                f"{plural(missing, 'document')}, so sums and filters on them are incomplete. "
                "An index run finishes that."
            )
        if index.catalog.count_pending(NEEDS_EXTRACTION) or index.is_unfinished():
            yield "Indexing is not finished, so some files may be pending."
        elif 0 < (last := index.catalog.meta("last_index")) < time.time() - _STALE_SECONDS:
            yield f"Any file saved since the last index run, at {local_time(last)}, is missing."

    def _left_out(self, files: Iterable[ListFile]) -> list[ListFile]:
        return self._admitted(file for file in files if file.id not in self._selection.file_ids)

    def _admitted(self, files: Iterable[ListFile]) -> list[ListFile]:
        return [file for file, _ in islice(self._selection.admitted(files), _MAX_COUNTED + 1)]


def _named(files: list[ListFile], noun: str) -> str:
    """Such as "5 files (`a`, `b`, `c`, …)"."""
    return f"{plural(len(files), noun)} ({_paths(files)})"


def _at_least(files: list[ListFile], noun: str) -> str:
    """Like `_named`, for files that were counted only up to the limit."""
    return "over " * (len(files) > _MAX_COUNTED) + _named(files[:_MAX_COUNTED], noun)


def _paths(files: list[ListFile]) -> str:
    paths = sorted({file.label for file in files})
    shown = ", ".join(f"`{shortened(display_path(path), 200)}`" for path in paths[:3])
    return shown + ", …" * (len(paths) > 3)
