"""Which files may a search return?"""

import datetime
import json
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass

from .database import UNDER, under


@dataclass(frozen=True, slots=True)
class Filter:
    path: str = ""  # a substring of the folded path
    extensions: tuple[str, ...] = ()  # folded, without the dot
    # Inclusive, on the file's own date, or without one on the day it was modified.
    after: datetime.date | None = None
    before: datetime.date | None = None
    inside: str = ""  # a folder
    outside: tuple[str, ...] = ()
    # Keys and values of front matter, folded. An empty value asks only for the key.
    fields: tuple[tuple[str, str], ...] = ()


def passing(db: sqlite3.Connection, only: Filter) -> dict[int, int]:
    """The document of each file that passes, or 0 for a file that has none."""
    conditions, values = zip(("1", []), *_conditions(only), strict=True)
    files, documents = db.execute(
        "SELECT json_group_array(id), json_group_array(ifnull(document, 0)) FROM files"
        f" WHERE {' AND '.join(conditions)}",
        [value for group in values for value in group],
    ).fetchone()
    return dict(zip(json.loads(files), json.loads(documents), strict=True))


def _conditions(only: Filter) -> Iterator[tuple[str, list[object]]]:
    if only.path:
        yield "instr(folded, ?)", [only.path]
    if only.inside:
        yield UNDER, list(under(only.inside))
    for folder in only.outside:
        yield f"NOT {UNDER}", list(under(folder))
    for key, value in only.fields:
        having = "SELECT document FROM facts WHERE kind = 'field' AND key = ? AND ? IN (value, '')"
        yield f"document IN ({having})", [key, value]
    if only.extensions:
        endings = [f".{each}" for each in only.extensions]
        tests = " OR ".join(f"substr(folded, -{len(ending)}) = ?" for ending in endings)
        yield f"({tests})", list(endings)
    if only.after or only.before:
        first, last = only.after or datetime.date.min, only.before or datetime.date.max
        # A month or a year passes if any day of it does.
        within = "({0} || '~' > ? AND {0} BETWEEN '0' AND ?)"
        own = f"{within.format('date')} OR {within.format('other_date')}"
        days = [first.isoformat(), last.isoformat()]
        # As floats, because a far date overflows an integer of nanoseconds.
        times = [_midnight(first, 0) * 1e9 if only.after else -1e30, _midnight(last, 1) * 1e9]
        yield f"iif(date = '', mtime_ns >= ? AND mtime_ns < ?, {own})", [*times, *days, *days]


def _midnight(day: datetime.date, days_later: int) -> float:
    # Outside these years Windows has no local time, and no file has a date.
    day = min(max(day, datetime.date(1970, 1, 3)), datetime.date(2999, 1, 1))
    return time.mktime((day + datetime.timedelta(days_later)).timetuple())
