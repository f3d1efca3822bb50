"""Chooses a document's own date from those in its text, its file name and its properties."""

import datetime
import json
import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal, NamedTuple

from .dates import Date, dates
from .languages import ENGLISH
from .passages import Passage

# A labelled date is looked for in the opening, and an unlabelled one only near the top.
OPENING_CHARS = 2000
_TOP_CHARS = 500

# The label of a field that gives the document's own date. Inside a sentence, "dated" often refers
# to another document, so it does not count there.
_OWN_LABEL = re.compile(
    r"(?:(?:^|[|\t,;]|\d |  )\W*(?:date[d ]?|sent|created|published|issued|datum"
    r"|fecha|dat[ao]|дата)"
    r"|(?:invoice|issue|pay|payment|statement|bill|billing|order|document|report|receipt|tax|letter"
    r"|transaction|meeting) date|(?:last )?updated|(?:rechnungs|ausstellungs|beleg|factuur)datum"
    r"|, den|, le|日期|日付|発行日)"
    r"(?: (?:on|of issue|issued|de emisi.n|de (?:la )?factur[ae]|d.émission))?"
    r"[\s:：|*=\"']*(?:\w{3,9}day,? |\w{3}, )?(?:the )?\Z",
    re.IGNORECASE,
)
_ANY_LABEL = re.compile(r"(?:date|datum|fecha|data|дата)\W*\Z", re.IGNORECASE)
# What may precede the date of a letter on its line: nothing, or the name of a place.
_DATELINE = re.compile(r"\W*(?:[^\W\d]+(?: [^\W\d]+)?, )?")
# Words before a date that the document mentions, but was not written on.
_OTHER_EVENT = re.compile(
    r"\b(?:due|until|till|before|since|exp|expir\w*|valid|birth|born|d\.?o\.?b|deadline|renew\w*"
    r"|ends?|ending|start\w*|hired?|joined|next|previous|deliver\w*|effective|by(?="
    r" \Z)|bis|fällig\w*"
    r"|geburt\w*|geboren|gültig|échéance|naissance|avant|jusqu\w*|vencimiento|nacimiento|hasta"
    r"|scadenza|verval\w*|your (?:letter|e-?mail|order))(?:\W+[^\W\d]{1,5}){0,2}\W*\Z",
    re.IGNORECASE,
)
_LINE_WITH_A_DIGIT = re.compile(r"(?m)^[^\n\d]*+\d.*")

# Where the date was found: after a label (or alone on a line, as in a letter), or elsewhere in the
# text.
Source = Literal["", "label", "text"]


class ContentDates(NamedTuple):
    """The evidence for a document's date that is in its content. It is stored with the document."""

    source: Source = ""
    interpretations: tuple[str, ...] = ()
    created: str = ""  # the creation date in the file's properties

    def pack(self) -> str:
        return json.dumps(self)

    @classmethod
    def unpack(cls, packed: str) -> "ContentDates":
        source, interpretations, created = json.loads(packed)
        return cls(source, tuple(interpretations), created)


class FileDates(NamedTuple):
    """The dates by which a file is filtered and ranked. Each is in ISO form, or empty.

    The field names are those of the columns that store them.
    """

    date: str
    other_date: str  # the other interpretation, if day and month may be swapped
    name_date: str


def opening_of(passages: Iterable[Passage]) -> tuple[list[Passage], str]:
    """A document's first passages, and their text."""
    first = list(takewhile(lambda passage: passage.start < OPENING_CHARS, passages))
    return first, "\n".join(passage.searched for passage in first)[:OPENING_CHARS]


def content_dates(passages: Iterable[Passage], created: str) -> ContentDates:
    """The evidence in a document's opening passages. `created` is the date in its properties."""
    first, opening = opening_of(passages)
    if not first:
        return ContentDates(created=created)
    if first[0].unit == "row":  # the dates in a table's rows are not the document's
        opening = "\n".join(takewhile(lambda row: row.count("|") < 2, opening.split("\n")[:12]))
    return dates_in_opening(opening, created, first[0].language == ENGLISH)


def dates_in_opening(opening: str, created: str, is_english: bool) -> ContentDates:
    """Picks the first date that is labelled as the document's own, or else the first likely one."""
    labelled: list[Date] = []
    likely: list[Date] = []
    found: list[Date] = []
    # Most lines have no date, so searching line by line lets `dates` rule them out quickly.
    for line in _LINE_WITH_A_DIGIT.finditer(opening, 0, OPENING_CHARS):
        ordinary = dates(line[0])
        has_label = not ordinary and "dat" in line[0].lower()
        for date in dates(line[0], brief=True) if has_label else ordinary:
            iso, label = date.interpretations[0], _label_of(opening, line, date)
            is_near_top = line.start() + date.start < _TOP_CHARS
            if has_label and not (len(iso) > len("2026") and _ANY_LABEL.search(label)):
                continue
            found.append(date)
            if _OTHER_EVENT.search(label):
                continue
            is_alone = _DATELINE.fullmatch(line[0], 0, date.start) and len(line[0]) - date.end < 4
            if _OWN_LABEL.search(label) or (is_alone and is_near_top and len(iso) > len("2026-03")):
                labelled.append(date)
            elif (is_near_top or _ANY_LABEL.search(label)) and iso >= "1970":
                likely.append(date)
    if not (best := labelled or likely):
        return ContentDates(created=created)
    source: Source = "label" if labelled else "text"
    return ContentDates(source, _disambiguate(best[0], found, is_english), created)


def _label_of(text: str, line: re.Match[str], date: Date) -> str:
    """The text before the date on its line, or above it in a table or a form."""
    before = line[0][: date.start]
    above = text[: line.start()].rstrip().rpartition("\n")[2]
    cells = before.split("|")
    is_under_headings = "|" in above and above.count("|") == line[0].count("|")
    if is_under_headings and not (cells[-1].strip() or re.search(r"\d", above)):
        return above.split("|")[len(cells) - 1].strip()
    is_under_label = not before.strip() and (above.endswith(":") or _ANY_LABEL.search(above))
    return (above if is_under_label else before)[-60:]


def file_dates(name: str, mtime_ns: int, content: ContentDates) -> FileDates:
    """Combines the evidence for a file's date.

    A date on which the text and the name agree wins. Then come a labelled date, the date in the
    name, a date near the top of the text, and the date in the properties.
    """
    # In a name, "Mar 26" is a month of 2026.
    found = dates(name, brief=True)
    if not found and (joined := re.sub(r" (?=2\d\b)", "-", name)) != name:
        found = dates(joined, brief=True)
    named = max(found, key=lambda date: len(date.interpretations[0]), default=None)
    saved = _day_after(mtime_ns)
    in_name = named.interpretations if named else ()
    # A bare number in a name is no year if it lies in the future: "scan 2041" is a counter.
    if in_name and len(in_name[0]) == 4 and not "1970" <= in_name[0] <= saved:
        in_name = ()
    in_text = content.interpretations
    if content.source == "text" and in_text[0][:4] > saved[:4]:
        in_text = ()
    # A creation date after the last save comes from a converter or a wrong clock.
    created = (content.created,) if "" < content.created <= saved else ()
    agreed = tuple(
        max(one, other, key=len)
        for one in in_text
        for other in in_name
        if one.startswith(other) or other.startswith(one)
    )
    labelled = in_text if content.source == "label" else ()
    interpretations = agreed or labelled or in_name or in_text or created
    # Of two interpretations, prefer the one that is not after the last save.
    date, other, *_ = *sorted(interpretations, key=lambda iso: iso > saved), "", ""
    return FileDates(date, other, in_name[0] if in_name else "")


def _disambiguate(date: Date, found: list[Date], is_english: bool) -> tuple[str, ...]:
    """Narrows a date such as 03/04/2026 by the document's other dates and by its language."""
    if len(date.interpretations) == 1:
        return date.interpretations
    orders = {other.leading_part for other in found if other.leading_part}
    if not orders and not is_english:
        orders = {"day"}
    if len(orders) == 1:
        return (date.interpretations["month" in orders],)
    months = {other.interpretations[0][:7] for other in found if len(other.interpretations) == 1}
    in_known_months = tuple(iso for iso in date.interpretations if iso[:7] in months)
    return in_known_months or date.interpretations


def _day_after(mtime_ns: int) -> str:
    """The day after a modification time, which allows for any time zone."""
    days = mtime_ns // 86_400_000_000_000
    return (datetime.date(1970, 1, 2) + datetime.timedelta(days)).isoformat()
