"""Of all the dates in a document, its name and its properties, which is its own?"""

import datetime
import json
import re
from typing import Literal, NamedTuple

from .dates import Date, dates

# How much of a document is searched for a labelled date, and for one that merely stands there.
OPENING_CHARS = 2000
_HEAD_CHARS = 500

_LABEL = re.compile(
    r"(?:\bdated?|\bissued?|\bsent|\bsigned|\bcreated|\bpublished|datum|\bvom|, den|, le|\bfecha"
    r"|\bdata|\bdato|\bдата|日期|日付|発行日)"
    r"(?: (?:on|of issue|issued|de emisi.n|de (?:la )?factur[ae]|d.émission))?"
    r"[\s:：|*=\"']*(?:\w{3,9}day,? |\w{3}, )?(?:the )?$",
    re.IGNORECASE,
)
# A date that the document speaks of, and was not written on.
_OTHER_EVENT = re.compile(
    r"(?:\b(?:due|by|until|till|before|since|expir\w*|valid|birth|born|dob|deadline|renew\w*|end\w*"
    r"|start\w*|next|previous|last|deliver\w*|effective|bis|fällig\w*|geburt\w*|geboren|gültig"
    r"|échéance|naissance|avant|jusqu\w*|vencimiento|nacimiento|hasta|scadenza|verval\w*)\b"
    r"[^\n\d.;]{0,16})$",
    re.IGNORECASE,
)

Source = Literal["", "label", "text"]


class Dating(NamedTuple):
    """What a document's content says of its date."""

    source: Source = ""
    readings: tuple[str, ...] = ()
    created: str = ""  # from its properties

    def pack(self) -> str:
        return json.dumps(self)

    @classmethod
    def unpack(cls, packed: str) -> "Dating":
        source, readings, created = json.loads(packed)
        return cls(source, tuple(readings), created)


class FileDates(NamedTuple):
    date: str
    other_date: str  # the other reading, where day and month may be swapped
    name_date: str


def dating_of(opening: str, created: str, is_english: bool) -> Dating:
    # Lines are searched one by one, since most have no date and are quickly passed over.
    found = [
        date._replace(start=line.start() + date.start)
        for line in re.finditer(r"(?m)^[^\n0-9]*+[0-9].*", opening[:OPENING_CHARS])
        for date in dates(line[0])
    ]
    before = {date: opening[max(date.start - 50, 0) : date.start] for date in found}
    own = [date for date in found if not _OTHER_EVENT.search(before[date])]
    labelled = [date for date in own if _LABEL.search(before[date])]
    heading = [date for date in own if date.start < _HEAD_CHARS and date.readings[0] >= "1970"]
    if not (labelled or heading):
        return Dating(created=created)
    readings = _settled((labelled or heading)[0], found, is_english)
    return Dating("label" if labelled else "text", readings, created)


def file_dates(name: str, mtime_ns: int, dating: Dating) -> FileDates:
    """A labelled date comes first, then the name's, then one near the top, then the properties'."""
    named = max(dates(name, brief=True), key=lambda date: len(date.readings[0]), default=None)
    saved = _day_after(mtime_ns)
    in_name = named.readings if named else ()
    # A bare number in a name is a year only if the year has come: "scan 2041" is a counter.
    if in_name and len(in_name[0]) == 4 and not "1970" <= in_name[0] <= saved:
        in_name = ()
    in_text = dating.readings
    if dating.source == "text" and in_text[0][:4] > saved[:4]:
        in_text = ()
    # Nothing is made after it was last saved. Such a stamp is a converter's or a wrong clock's.
    created = (dating.created,) if "" < dating.created <= saved else ()
    agreed = tuple(
        max(one, other, key=len)
        for one in in_text
        for other in in_name
        if one.startswith(other) or other.startswith(one)
    )
    labelled = in_text if dating.source == "label" else ()
    readings = agreed or labelled or in_name or in_text or created
    # Of two readings, show the one that it could have been written on.
    date, other, *_ = *sorted(readings, key=lambda reading: reading > saved), "", ""
    return FileDates(date, other, in_name[0] if in_name else "")


def _settled(date: Date, found: list[Date], is_english: bool) -> tuple[str, ...]:
    if len(date.readings) == 1:
        return date.readings
    habits = {other.first for other in found if other.first} or (set() if is_english else {"day"})
    if len(habits) == 1:
        return (date.readings["month" in habits],)
    months = {other.readings[0][:7] for other in found if len(other.readings) == 1}
    spelled = tuple(reading for reading in date.readings if reading[:7] in months)
    return spelled or date.readings


def _day_after(mtime_ns: int) -> str:
    return (
        datetime.date(1970, 1, 2) + datetime.timedelta(mtime_ns // 86_400_000_000_000)
    ).isoformat()
