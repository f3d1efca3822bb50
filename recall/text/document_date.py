"""Chooses a document's own date from those in its text, its file name and its properties."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from itertools import takewhile, tee
from typing import Literal, NamedTuple

from .date_order import is_year_first, order_shown, year_shown
from .dates import Date, Order, dates, with_times_apart
from .digits import ascii_digits
from .languages import ENGLISH
from .link_addresses import without_addresses
from .passages import Passage
from .struck_text import without_struck
from .year_order import OpenYear

# A labelled date is looked for in the opening, and an unlabelled one only near the top.
OPENING_CHARS = 2000
_TOP_CHARS = 500
# A bill may have its date anywhere. If it is longer than a receipt, the date needs a label or a
# time beside it, and if it is longer than a bill, it counts as any other document.
_RECEIPT_CHARS = 3000
_BILL_CHARS = 12_000
_TILL_LINE_CHARS = 50
_TILL_LINE_WORDS = 6
_MAX_DATES_IN_A_LINE = 20
_MAX_DATES_OF_A_BILL = 6

_BILL = re.compile(
    r"\b(?:invoice|receipt|bill|credit note|rechnung|quittung|kassenbon|fa[ckt]+uu?r[ae]?|fattura"
    r"|ticket|reçu|recibo|ricevuta|scontrino|paragon|kvitto|kassabon|сч[её]т|чек)\b"
    r"|发票|收据|請求書|領収|영수증",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"\b(?:(?:sub)?tota+l[et]?|amount|balance|cash|summ[ae]|gesamt\w*|betrag|suma|razem|итого?)\b"
    r"|合[计計]|합계",
    re.IGNORECASE,
)
_PRICE = re.compile(r"\d[.,]\d\d(?![.,]?\d)|[$£€¥₹] ?\d|\d ?[€円元원]|(?i:total)\W{1,4}\d")
_TIME = r"[0-2]?\d[:h][0-5]\d"
_TIME_BEFORE = re.compile(rf"{_TIME}(?::\d\d)? ?(?:[ap]m)?\W{{1,4}}\Z", re.IGNORECASE)
_TIME_AFTER = re.compile(rf"\W{{0,4}}(?:[^\W\d]{{1,7}}\W{{0,4}})?{_TIME}")
_WORD = re.compile(r"[^\W\d]{2,}")

# The label of a field that gives the document's own date. Inside a sentence, "dated" often refers
# to another document, so it does not count there.
_OWN_LABEL = re.compile(
    r"(?:(?:^|[|\t,;]|\d |  )\W*(?:date[d ]?|sent|created|published|issued|datum"
    r"|fecha|dat[ao]|дата)"
    r"|(?:invoice|issue|pay|payment|statement|bill|billing|order|document|report|receipt|tax|letter"
    r"|transaction|meeting) date|(?:last )?updated|(?:rechnungs|ausstellungs|beleg|factuur)datum"
    r"|(?:purchase|sales?) date|fakturadatum|[ée]mise? le|(?:rechnung|facture|fattura)\b.{0,25}"
    r" (?:vom|du|del)"
    r"|, den|, le|日期|日付|発行日)"
    r"(?: (?:on|of issue|issued|de emisi.n|de (?:la )?factur[ae]|d.émission"
    r"|de facturation|fattura|documento|(?:di )?emissione|de emiss.o|wystawienia))?"
    r"[\s:：|*=\"']*(?:\w{3,9}day,? |\w{3}, )?(?:the )?\Z",
    re.IGNORECASE,
)
# On a bill, these give way to the date of the bill itself.
_RELATED_LABEL = re.compile(r"(?:order|pay|payment|transaction|purchase|sales?) date", re.I)
# A heading of a column of dates, in a row of headings that no bars divide.
_DATE_HEADING = re.compile(r"(?:\w+ )?date\b|\w*datum\b", re.IGNORECASE)
# A row of a sheet that labels the next cell as the sheet's own date.
_DATE_FIELD = re.compile(
    r"(?:(?:^|(?<=\| ))date:?|(?:invoice|issue|bill) date:?|rechnungsdatum:?)[ |]+\d[^|]*", re.I
)
# Words before a number that only looks like 25-06-18.
_CODE_LABEL = re.compile(
    r"\b(?:code|sort|s/c|bank|blz|account|tel|phone|fax|no|nr|ref|item|art|sku|v|ver|version)\W*\Z",
    re.IGNORECASE,
)
_ANY_LABEL = re.compile(r"(?:date|datum|fecha|data|дата)\W*\Z", re.IGNORECASE)
# What may precede the date of a letter on its line: nothing, or the name of a place.
_DATELINE = re.compile(r"\W*(?:[^\W\d]+(?: [^\W\d]+)?, )?")
# Words before a date that the document mentions, but was not written on.
_OTHER_EVENT = re.compile(
    r"\b(?:due|until|till|before|since|estd?|exp|expir\w*|valid|birth|born|d\.?o\.?b|deadline|renew\w*"
    r"|ends?|ending|start\w*|hired?|joined|next|previous|deliver\w*|effective|by(?="
    r" \Z)|bis|fällig\w*"
    r"|geburt\w*|geboren|gültig|échéance|naissance|avant|jusqu\w*|vencimiento|nacimiento|hasta"
    r"|(?:liefer|leistungs|lever|förfallo)dat\w*|livraison|entrega|consegna|vencimento|limite"
    r"|termin(?: p\w+)?|uiterlijk|shipp?(?:ed|ing)?|return by|check.?(?:in|out) date"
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
    order: Order = ""  # which part of its date comes first, if that is in numbers and is shown
    has_dollars: bool = False
    year_first: str = ""  # what 25-06-18 means if the year comes first, unless that is ruled out
    has_hyphens: bool = False

    def pack(self) -> str:
        return json.dumps(self)

    @classmethod
    def unpack(cls, packed: str) -> "ContentDates":
        source, interpretations, *rest = json.loads(packed)
        return cls(source, tuple(interpretations), *rest)


class FileDates(NamedTuple):
    """The dates by which a file is filtered and ranked. Each is in ISO form, or empty.

    The field names are those of the columns that store them.
    """

    date: str
    other_date: str  # the other interpretation, while the order of its parts is a guess
    name_date: str


class Readings(NamedTuple):
    """What a file's date can be, going by the file alone."""

    usual: tuple[str, ...]  # with the day first, and then with the month first
    open_year: OpenYear | None
    name_date: str


class _Mention(NamedTuple):
    """A date in a document, and what stands around it."""

    date: Date
    position: int
    line: str
    label: str
    is_timed: bool  # a time of day stands beside it
    is_certain: bool  # it cannot be a code, as 25-06-18 with no label can

    @property
    def before(self) -> str:
        return self.line[: self.date.start]


class _Rank(IntEnum):
    """How likely a date is to be the document's own. The likeliest comes first."""

    LABELLED = auto()
    RELATED = auto()
    TIMED = auto()
    LIKELY = auto()
    ANYWHERE = auto()
    MAYBE_A_CODE = auto()


def opening_of(passages: Iterable[Passage]) -> tuple[list[Passage], str]:
    """A document's first passages, and their text."""
    first = list(takewhile(lambda passage: passage.start < OPENING_CHARS, passages))
    return first, without_addresses("\n".join(each.searched for each in first))[:OPENING_CHARS]


def content_dates(passages: Iterable[Passage], created: str) -> ContentDates:
    """The evidence in a document's first passages. `created` is the date in its properties."""
    passages, again = tee(passages)
    first = list(takewhile(lambda passage: passage.start <= _BILL_CHARS, passages))
    if not first:
        return ContentDates(created=created)
    if first[0].days:  # a chat is dated by its last message
        return ContentDates("label", (max(day for each in again for day in each.days[:1]),))
    text = "\n".join(without_struck(without_addresses(each.searched)) for each in first)
    if first[0].unit == "row":
        text = _above_the_table(text[:OPENING_CHARS])
    return dates_in_text(text, created, first[0].language, is_whole=first[-1].end <= _BILL_CHARS)


def _above_the_table(sheet: str) -> str:
    """A sheet's title rows, and a bill's labelled date. The dates in its table are not its own."""
    rows = sheet.split("\n")
    title = list(takewhile(lambda row: row.count("|") < 2, rows[:12]))
    fields = [found[0] for row in rows[len(title) :] if (found := _DATE_FIELD.search(row))]
    return "\n".join(title + fields * (len(fields) == 1))


def dates_in_text(
    text: str, created: str, language: str = ENGLISH, *, is_whole: bool = True
) -> ContentDates:
    """Picks the first of the dates that are most likely to be the document's own."""
    is_bill = _is_bill(text := ascii_digits(text))
    text = text[: _BILL_CHARS if is_bill and is_whole else OPENING_CHARS]
    mentions = list(_mentions(text, is_bill))
    if len({each.date.interpretations for each in mentions}) > _MAX_DATES_OF_A_BILL:
        # A statement, whose entries have dates of their own.
        is_bill, mentions = False, [each for each in mentions if each.position < OPENING_CHARS]
    ranked = [(rank, each) for each in mentions if (rank := _rank(each, is_bill, len(text)))]
    if not ranked:
        return ContentDates(created=created)
    rank, best = min(ranked, key=lambda pair: pair[0])
    date = best.date
    source: Source = "label" if rank <= _Rank.TIMED else "text"
    others = [each.date for each in mentions if each.is_certain or _rank(each, is_bill, 0)]
    year = year_shown(date, others)
    if date.year_first and (year == "first" or is_year_first(text, language)):
        return ContentDates(source, (date.year_first,), created)
    order = order_shown(date, best.before, others, text, language)
    readings = date.interpretations
    if order and len(readings) > 1:
        readings = (readings[order == "month"],)
    has_dollars = "$" in text or "USD" in text
    year_first, has_hyphens = "" if year else date.year_first, _has_hyphens(date, best.line)
    return ContentDates(source, readings, created, order, has_dollars, year_first, has_hyphens)


def _has_hyphens(date: Date, line: str) -> bool:
    return "-" in line[date.start : date.end]


def _is_bill(text: str) -> bool:
    """Whether it has a price, and either is called a bill or has a total and few sentences."""
    if _BILL.search(text, 0, _TOP_CHARS):
        return bool(_PRICE.search(text))
    is_terse = len(text) < _TILL_LINE_CHARS * (text.count("\n") + 1)
    return is_terse and bool(_PRICE.search(text) and _TOTAL.search(text))


def _mentions(text: str, is_bill: bool) -> Iterator[_Mention]:
    # Most lines have no date, so searching line by line lets `dates` rule them out quickly.
    for line in _LINE_WITH_A_DIGIT.finditer(text):
        words = with_times_apart(line[0][:OPENING_CHARS])
        ordinary = found = dates(words)
        if is_bill or ":" in words:
            found = dates(words, till=True)
        is_brief = not found and "dat" in words.lower()
        found = dates(words, brief=True) if is_brief else found
        for number, date in enumerate(found[:_MAX_DATES_IN_A_LINE]):
            before, after = words[: date.start], words[date.end :]
            label = _label_of(text, line, before, number, len(found))
            is_timed = bool(_TIME_BEFORE.search(before[-20:]) or _TIME_AFTER.match(after))
            is_certain = date in ordinary or (
                len(date.interpretations[0]) > len("2026")
                and bool(_ANY_LABEL.search(label) or _OWN_LABEL.search(label))
            )
            is_a_tills = is_timed or (is_bill and not _CODE_LABEL.search(label))
            if is_certain or (is_a_tills and not is_brief):
                position = line.start() + date.start
                yield _Mention(date, position, words, label, is_timed, is_certain)


def _rank(mention: _Mention, is_bill: bool, length: int) -> _Rank | None:
    """None if the date is unlikely to be that of the document, which has `length` characters."""
    date, position, line, label, is_timed, is_certain = mention
    before, after = mention.before, line[date.end :]
    iso, is_near_top = date.interpretations[0], position < _TOP_CHARS
    is_a_day = len(iso) > len("2026-03")
    if _OTHER_EVENT.search(label):
        return None
    if _OWN_LABEL.search(label):
        return _Rank.RELATED if is_bill and _RELATED_LABEL.search(label) else _Rank.LABELLED
    if is_near_top and is_a_day and is_certain and len(after) < 4 and _DATELINE.fullmatch(before):
        return _Rank.LABELLED
    if iso < "1970":
        return None
    if is_bill and is_a_day and is_timed:
        return _Rank.TIMED
    if (is_near_top and (is_certain or is_timed)) or _ANY_LABEL.search(label):
        # On a bill, 2025/03 is more often its number than its month.
        is_a_number = is_bill and not is_a_day and not _WORD.search(line, date.start, date.end)
        return _Rank.MAYBE_A_CODE if is_a_number else _Rank.LIKELY
    is_in_a_sentence = len(_WORD.findall(before + after)) > _TILL_LINE_WORDS
    if is_bill and is_a_day and length <= _RECEIPT_CHARS and not is_in_a_sentence:
        return _Rank.ANYWHERE if is_certain else _Rank.MAYBE_A_CODE
    return None


def _label_of(text: str, line: re.Match[str], before: str, number: int, count: int) -> str:
    """The text before a date, or above it in a table or a form. Its line has `count` dates."""
    above = text[max(line.start() - 300, 0) : line.start()].rstrip().rpartition("\n")[2]
    cells = before.split("|")
    if not re.search(r"\d", above):
        if "|" in above and above.count("|") == line[0].count("|") and not cells[-1].strip():
            heading = above.split("|")[len(cells) - 1].strip()
            # A column of dates dates its rows, not the document.
            below = text[line.end() + 1 : line.end() + 300].partition("\n")[0].split("|")
            is_column = len(below) == line[0].count("|") + 1 and dates(below[len(cells) - 1])
            return "" if is_column and _ANY_LABEL.fullmatch(heading) else heading
        headings = _DATE_HEADING.findall(above)
        if len(headings) == count > 1:
            return str(headings[number])
    is_under_label = not before.strip() and (above.endswith(":") or _ANY_LABEL.search(above))
    return (above if is_under_label else before).rstrip("| ").rpartition("|")[2][-60:] + " "


def file_dates(name: str, mtime_ns: int, content: ContentDates) -> FileDates:
    """A file's dates before its folder has been asked."""
    usual, open_year, name_date = readings_of(name, mtime_ns, content)
    ordered = past_first(usual, mtime_ns)
    if open_year and open_year.first not in usual and open_year.is_in_doubt(day_after(mtime_ns)):
        ordered.append(open_year.first)
    date, other, *_ = *ordered, "", ""
    return FileDates(date, other, name_date)


def readings_of(name: str, mtime_ns: int, content: ContentDates) -> Readings:
    """Combines the evidence for a file's date.

    A date on which the text and the name agree wins. Then come a labelled date, the date in the
    name, a date near the top of the text, and the date in the properties.
    """
    # In a name, "Mar 26" is a month of 2026.
    found = dates(name, brief=True)
    if not found and (joined := re.sub(r" (?=2\d\b)", "-", name)) != name:
        found = dates(joined, brief=True)
    named = max(found, key=lambda date: len(date.interpretations[0]), default=None)
    saved = day_after(mtime_ns)
    in_name = named.interpretations if named else ()
    # A bare number in a name is no year if it lies in the future: "scan 2041" is a counter.
    if in_name and len(in_name[0]) == 4 and not "1970" <= in_name[0] <= saved:
        in_name = ()
    in_text, year_first = content.interpretations, content.year_first
    if "" < year_first <= saved:
        is_named = year_first.startswith(in_name) and not in_text[0].startswith(in_name)
        # Only a label makes a date of next year credible.
        last_year = int(saved[:4]) + (content.source == "label" or not content.has_hyphens)
        if is_named or int(in_text[0][:4]) > last_year:
            in_text = (year_first,)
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
    usual = agreed or labelled or in_name or in_text or created
    open_year = None
    if named and named.year_first and usual == in_name and (not agreed or year_first):
        open_year = OpenYear(named.year_first, usual[0], _has_hyphens(named, name))
    elif year_first and usual and usual == in_text and not agreed:
        open_year = OpenYear(year_first, content.interpretations[0], content.has_hyphens)
    return Readings(usual, open_year, in_name[0] if in_name else "")


def past_first(interpretations: Iterable[str], mtime_ns: int) -> list[str]:
    """In the same order, except that one after the file's last save comes last."""
    saved = day_after(mtime_ns)
    return sorted(interpretations, key=lambda iso: iso > saved)


def day_after(mtime_ns: int) -> str:
    """The day after a modification time, which allows for any time zone."""
    days = mtime_ns // 86_400_000_000_000
    return (datetime.date(1970, 1, 2) + datetime.timedelta(days)).isoformat()
