"""Finds the messages of a list that repeat a bill in their text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial

from ...store.index import Index
from ...text.mail_text import is_reply
from .copies import body_words
from .selection import Listed

_MAX_EARLIER = 24  # two years of monthly bills with one amount
_SHARE_REPEATED = 0.9  # of the words, as a mail program may drop a link or a footer


def bills_also_quoted(index: Index, documents: list[Listed]) -> Iterator[tuple[Listed, Listed]]:
    """Pairs of a bill and a forward of it, or a reply that quotes it."""
    mailed = {each.file.document for each in documents if each.file.is_mail and each.file.amount}
    replies = {
        document
        for document, fields in index.fields.of(mailed).items()
        if is_reply(fields.subject) or len(index.fields.message_ids(document)) > 1
    }
    by_amount: dict[tuple[str, str], list[Listed]] = defaultdict(list)
    for each in documents if replies else ():
        if each.file.amount:
            by_amount[each.file.amount, each.file.currency].append(each)
    words = cache(partial(body_words, index))
    for bills in by_amount.values():
        bills.sort(key=lambda b: (b.date, b.file.document in replies, b.file.mtime_ns, b.file.id))
        for at, later in enumerate(bills):
            if later.file.document not in replies:
                continue
            for earlier in reversed(bills[max(at - _MAX_EARLIER, 0) : at]):
                if _repeats(words(later.file.document), words(earlier.file.document)):
                    yield earlier, later
                    break


def _repeats(later: Counter[str], earlier: Counter[str]) -> bool:
    """The bills of a series differ in little but their numbers, so none of those may be missing."""
    missing = earlier - later
    has_numbers = not any(char.isdigit() for word in missing for char in word)
    return has_numbers and missing.total() <= (1 - _SHARE_REPEATED) * earlier.total()
