"""Defines the filters of a search, and their SQL. A new one is a field and a condition here.

Its argument is declared in `api/tools.py`, and `Library.search` puts it into the `Filter`. If it
depends only on the path, apply it to left-out files too, in `operations/omissions.py`.
"""

import datetime
import json
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..text.normalisation import normalised
from ..text.people import compared_form
from .database import UNDER, under
from .schema import PASSAGE_BITS

_MODIFIED = "mtime_ns >= ? AND mtime_ns < ?"
_ON_DAYS = "SELECT document FROM facts WHERE kind = 'day' AND key BETWEEN ? AND ?"
# The keys of `meta` that are fields of any document, and the SQL for their compared form.
_FIELDS = {
    "title": "compared_form(title)",
    "author": "compared_form(author)",
    "subject": "compared_form(subject)",
    "sender": "folded_sender",
    "recipient": "folded_recipients",
    "recipients": "folded_recipients",
}


class Person(NamedTuple):
    """A condition on a message's sender or recipients."""

    part: str  # of a name or address, in its `compared_form`
    is_sender: bool
    is_excluded: bool = False


@dataclass(frozen=True, slots=True)
class Filter:
    """Conditions that a file must all meet. "Folded" means without case or accents."""

    path: str = ""  # a substring of the folded path
    extensions: tuple[str, ...] = ()  # folded, without the dot
    # Inclusive. They apply to the document's own date, or else to the day it was modified.
    after: datetime.date | None = None
    before: datetime.date | None = None
    # Inclusive too. They apply to the day that the file was modified, whatever its own date.
    modified_after: datetime.date | None = None
    modified_before: datetime.date | None = None
    sender: str = ""  # a substring of a message's folded From
    recipient: str = ""  # likewise, of its To, Cc and Bcc
    people: tuple[Person, ...] = ()  # more of those, from a query's `from:` and `to:`
    project: str = ""  # a page has its tag
    inside: str = ""  # a folder
    outside: tuple[str, ...] = ()  # folders
    # Keys and values of front matter or of `_FIELDS`. An empty value asks only for the key.
    fields: tuple[tuple[str, str], ...] = ()

    @property
    def all_people(self) -> list[Person]:
        given = Person(self.sender, is_sender=True), Person(self.recipient, is_sender=False)
        return [person for person in (*given, *self.people) if person.part]

    @property
    def needs_fields(self) -> bool:
        return bool(self.all_people) or any(key in _FIELDS for key, _ in self.fields)

    # Whether a file passes in exactly one of any adjoining periods: that of the first day of its
    # `date`. Otherwise any day of a month or a year will do, and so will `other_date` or
    # the day of any message of a chat.
    is_exact: bool = False


def passing(db: sqlite3.Connection, filters: Filter) -> dict[int, int]:
    """Map the id of each file that passes to the id of its document, or to 0 if it has none."""
    # A mailbox's messages stand for it.
    conditions, values = zip(
        ("(document NOT NULL OR NOT is_mailbox)", []), *conditions_of(filters), strict=True
    )
    files, documents = db.execute(
        "SELECT json_group_array(id), json_group_array(ifnull(document, 0)) FROM files"
        f" WHERE {' AND '.join(conditions)}",
        [value for group in values for value in group],
    ).fetchone()
    return dict(zip(json.loads(files), json.loads(documents), strict=True))


def conditions_of(filters: Filter) -> Iterator[tuple[str, list[object]]]:
    if filters.path:
        yield "instr(folded, ?)", [filters.path]
    if filters.inside:
        yield UNDER, list(under(filters.inside))
    for folder in filters.outside:
        yield f"NOT {UNDER}", list(under(folder))
    tags = [("tags", normalised(f"project/{filters.project}"))] * bool(filters.project)
    for key, value in (*filters.fields, *tags):
        having = "SELECT document FROM facts WHERE kind = 'field' AND key = ? AND ? IN (value, '')"
        if key in _FIELDS:
            yield (
                f"document IN ({having} UNION {_with_part(key)})",
                [key, value, compared_form(value)],
            )
        else:
            yield f"document IN ({having})", [key, value]
    for part, is_sender, is_excluded in filters.all_people:
        having = _with_part("sender" if is_sender else "recipient")
        yield f"ifnull(document, 0) {'NOT IN' if is_excluded else 'IN'} ({having})", [part]
    if filters.modified_after or filters.modified_before:
        yield _MODIFIED, _times(filters.modified_after, filters.modified_before)
    if filters.extensions:
        endings = [f".{each}" for each in filters.extensions]
        tests = " OR ".join(f"substr(folded, -{len(ending)}) = ?" for ending in endings)
        yield f"({tests})", list(endings)
    if filters.after or filters.before:
        first, last = filters.after or datetime.date.min, filters.before or datetime.date.max
        # A month or a year passes if any day of it does: '~' sorts after every day of it.
        # The lower bound '0' leaves out an empty date.
        within = "({0} || '~' > ? AND {0} BETWEEN '0' AND ?)"
        own = f"{within.format('date')} OR {within.format('other_date')}"
        days = [first.isoformat(), last.isoformat()] * 2
        if filters.is_exact:
            own, days = "substr(date || '-01-01', 1, 10) BETWEEN ? AND ?", days[:2]
        times = _times(filters.after, filters.before)
        dated = f"iif(date = '', {_MODIFIED}, {own})"
        if filters.is_exact:
            yield dated, [*times, *days]
        else:
            yield f"({dated} OR document IN ({_ON_DAYS}))", [*times, *days, *days[:2]]


def passages_of_other_days(db: sqlite3.Connection, filters: Filter) -> set[int]:
    """The ids of the passages outside the period, in the chats that have a message in it."""
    if not (filters.after or filters.before):
        return set()
    first, last = filters.after or datetime.date.min, filters.before or datetime.date.max
    rows = db.execute(
        f"SELECT (document << {PASSAGE_BITS}) + value FROM facts WHERE kind = 'day'"
        f" AND document IN ({_ON_DAYS}) GROUP BY 1 HAVING NOT max(key BETWEEN ? AND ?)",
        [first.isoformat(), last.isoformat()] * 2,
    )
    return {passage for (passage,) in rows}


def _with_part(key: str) -> str:
    column = "recipients" if key == "recipient" else key
    return f"SELECT document FROM fields WHERE {column} != '' AND instr({_FIELDS[key]}, ?)"


def _times(first: datetime.date | None, last: datetime.date | None) -> list[object]:
    """The bounds for `_MODIFIED`. They are floats: a far date overflows integer nanoseconds."""
    end = _midnight(last or datetime.date.max, 1) * 1e9
    return [_midnight(first, 0) * 1e9 if first else -1e30, end]


def _midnight(day: datetime.date, days_later: int) -> float:
    # Outside these years Windows has no local time, and no file has a date.
    day = min(max(day, datetime.date(1970, 1, 3)), datetime.date(2999, 1, 1))
    return time.mktime((day + datetime.timedelta(days_later)).timetuple())
