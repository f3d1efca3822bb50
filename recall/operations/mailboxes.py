"""Finds the messages that `where` names in a mailbox, even if it has changed since it was indexed.

A number means what it meant in the index, since that is what a search result cites.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from ...extractors.mail.stores import Listed
from ..errors import BadArgument, CannotRead, StoreError
from ..indexing import mailboxes
from ..profile import Profile
from ..search.pipeline import rank
from ..store.filters import Filter
from ..store.index import open_for_read
from ..support import file_status, fs
from ..support.paths import display_path
from ..support.skip_reasons import explain
from ..support.wording import plural, shortened
from ..text.passages import Passage
from ..workers.messages import Job
from ..workers.pool import opening_pool
from .visible_index import visible

# An offset in a mailbox also names its message: message 12 begins at 12,000,000,000.
OFFSETS_PER_MESSAGE = 10**9
# The most that one call reads.
_MAX_MESSAGES, _MAX_FOUND, _MAX_BYTES = 50, 10, 20_000_000
_NUMBERS = re.compile(
    r"(?:from )?(?:(?:.* (?:of|in) )??messages? ?|(?=\d+(?:,|$| ?-)))(?P<first>\d{1,9})"
    r"(?: ?(?:[-\u2010-\u2015\u2212]+|\.\.|to|through) ?(?:message ?)?(?P<last>\d{1,9}|end))?"
)

# The last listing made here, so that paging through a mailbox that is not indexed makes one.
_cache: dict[tuple[object, ...], list[Listed]] = {}


def numbers_in(where: str) -> range | None:
    """The messages that a place such as "message 3, body" or "messages 2-5" names."""
    if not (found := _NUMBERS.match(" ".join(where.lower().split()))):
        return None
    first, last = int(found["first"]), found["last"] or found["first"]
    if last != "end" and int(last) < first:
        raise BadArgument(f"The range runs backwards. Give “messages {last}-{first}”.")
    return range(first, 10**9 if last == "end" else int(last) + 1)


def as_cited(passage: Passage, message: int) -> Passage:
    """A passage of a message's document, with its place in the mailbox."""
    if not message:
        return passage
    return passage._replace(where=", ".join(filter(None, [f"message {message}", passage.where])))


def joined(messages: list[tuple[int, Iterable[Passage]]]) -> list[Passage]:
    """One text of these numbered messages. With several, each begins with its place."""
    whole: list[Passage] = []
    for number, passages in messages:
        shift = whole[-1].end if whole else 0
        for index, passage in enumerate(passages):
            cited = as_cited(passage, number)
            if not index and len(messages) > 1:
                lead = "\n\n" * bool(whole) + f"[{cited.where}]\n"
                cited, shift = cited._replace(lead=lead), shift + len(lead) - len(passage.lead)
            whole.append(cited._replace(start=passage.start + shift))
    return whole


class Mailbox:
    """A mailbox that the asker may open, for one request."""

    def __init__(self, profile: Profile, path: str, job: Job) -> None:
        self._profile, self._path, self._job = profile, path, job

    def select(self, where: str, find: str = "") -> tuple[list[Listed], str]:
        """The messages to read, and a note on those that are left out."""
        numbers = numbers_in(where)
        if numbers and len(numbers) == 1 and (indexed := self._indexed(numbers.start)):
            return [indexed], ""
        if not (everything := list(self._current.values())):
            raise CannotRead(f"{display_path(self._path)} is a mailbox with no messages.")
        span = f"from “message {everything[0].number}” to “message {everything[-1].number}”"
        if not numbers:
            if len(chosen := _first_that_fit(everything[::-1])) == len(everything):
                return everything, ""
            if find and (best := self._best_for(find)):
                best = _first_that_fit(best)
                return best, f"Only its best matches were read: {plural(len(best), 'message')}."
            return chosen, (
                f"This mailbox has {plural(len(everything), 'message')}, {span}. Only the last "
                f"{len(chosen)} were read here, the last first. Give `where` for any message or a "
                "range, or use recall_search or recall_list with this `path`."
            )
        if not (wanted := [each for each in everything if each.number in numbers]):
            place = shortened(where, 200)
            raise BadArgument(f"This mailbox has no text at “{place}”; its places run {span}.")
        chosen = _first_that_fit(wanted)
        rest = f"Only up to message {chosen[-1].number} was read. Give a later range for the rest."
        return chosen, rest if len(chosen) < len(wanted) else ""

    def find_again(self, message: Listed) -> Listed:
        """Where a message is that was not at its listed place."""
        if found := self._current.get(message.number):
            return found
        raise CannotRead(
            f"Message {message.number} of {display_path(self._path)} has been deleted or moved to "
            "another mailbox. Search for it again."
        )

    def _best_for(self, words: str) -> list[Listed]:
        with visible(self._profile) as index:
            inside = Filter(inside=self._path)
            ranking = rank(index, words, inside, _MAX_FOUND, "lightweight", lambda *_: None)
            numbers = [match.files[0].message for match in islice(ranking.matches(), _MAX_FOUND)]
        return [self._current[number] for number in numbers if number in self._current]

    def _indexed(self, number: int) -> Listed | None:
        with suppress(StoreError), open_for_read(self._profile.data) as index:
            if number and (file := index.catalog.file(self._path, number)):
                return mailboxes.listed(file)
        return None

    @cached_property
    def _current(self) -> dict[int, Listed]:
        """What the file holds, by the index's numbers. New mail is numbered after those."""
        stored = [Listed(*each) for each in mailboxes.stored_listing(self._profile, self._path)]
        numbers: dict[bytes, deque[int]] = defaultdict(deque)
        for each in stored:
            numbers[each.key].append(each.number)
        listing = self._list(stored)
        keys = {each.key for each in listing}
        edited = {(each.number, each.time) for each in stored if each.key not in keys}
        found, highest = {}, stored[-1].number if stored else 0
        for each in listing:
            if numbers.get(each.key):
                number = numbers[each.key].popleft()
            elif (each.number, each.time) in edited:
                number = each.number
            else:
                number = highest = max(highest + 1, each.number)
            found[number] = each._replace(number=number)
        return dict(sorted(found.items()))

    def _list(self, stored: list[Listed]) -> list[Listed]:
        status = fs.stat(self._job.path)
        stamp = self._job.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if (known := _cache.get(stamp)) is not None:
            return known
        with suppress(StoreError), open_for_read(self._profile.data) as index:
            file = index.catalog.file(self._path)
            now = status.st_size, file_status.mtime_ns(status), status.st_ctime_ns
            is_listed = file and file.is_mailbox and not file.pending
            if file and is_listed and (file.size, file.mtime_ns, file.ctime_ns) == now:
                return stored

        def answer(question: str) -> Any:
            return [each[:] for each in stored] if question == "earlier_listing" else None

        pool = opening_pool(self._profile)
        outcome = pool.submit(self._job._replace(lists_messages=True), answer).result()
        if outcome.messages is None:
            why = explain(outcome.failure or "it changed as it was being opened", outcome.detail)
            raise CannotRead(f"{display_path(self._path)} cannot be read: {why}.")
        _cache.clear()
        listing = _cache[stamp] = [Listed(*each) for each in outcome.messages]
        return listing


def _first_that_fit(messages: list[Listed]) -> list[Listed]:
    chosen, size = messages[:1], messages[0].size
    for each in messages[1:_MAX_MESSAGES]:
        if (size := size + each.size) > _MAX_BYTES:
            break
        chosen.append(each)
    return chosen
