"""Reads a file's title, author, subject and date from its properties, without template defaults."""

import datetime
import re
from contextlib import suppress
from html import unescape
from zipfile import BadZipFile, ZipFile

from ..model import Fields

_PROPERTIES = ("docProps/core.xml", "meta.xml")
_CREATED = re.compile(rb"<(?:\w+:created|meta:creation-date)\b[^>]*>\s*([^<]*)")
# OpenDocument's `creator` is whoever saved it last, so `initial-creator` comes first.
_AUTHORS = [
    re.compile(rb"<\w+:%b\b[^>]*(?<!/)>([^<]*)" % tag) for tag in (b"initial-creator", b"creator")
]
_SUBJECT = re.compile(rb"<\w+:subject\b[^>]*(?<!/)>([^<]*)")
_STAMP = re.compile(r"(?:D:)?(\d{4})-?(\d\d)-?(\d\d)")
# The creation dates in the blank templates of python-docx, python-pptx, Excel and PowerPoint.
_TEMPLATE_DAYS = frozenset(
    "2013-12-23 2013-01-27 2006-09-16 2006-08-16 2015-06-05 1996-10-14 1996-12-17".split()
)
_EARLIEST = "1985"  # an earlier date means that the computer's clock was not set
# What programs and templates put in the title property when the author has not.
_STOCK_TITLE = re.compile(
    r"(untitled|anonymous|unspecified|title|no slide title|default|normal|blank|document"
    r"|word document|presentation|slide|book|workbook|sheet|folie|diapositiv[ae]|dia)[\W\d]*"
    r"|(\S+[ -]){0,2}powerpoint([ -]\S+)?|microsoft word - .*"
    r"|.*\.(doc|dot|xls|ppt|pot|od|rtf|tmp)\w?|\[.*\]|[\W\d]*",
    re.IGNORECASE,
)
_STOCK_AUTHOR = re.compile(
    r"\(?(anonymous|unknown|unspecified|author|admin(istrator)?|owner|(\w+ (office )?)?user"
    r"|python-\w+|openpyxl|apache poi|steve canny)?\)?",  # the last wrote python-pptx's template
    re.IGNORECASE,
)


def real_fields(author: str, subject: str = "") -> Fields:
    """The author and the subject, without defaults such as "Windows User"."""
    author = " ".join(author.split())
    is_stock = _STOCK_AUTHOR.fullmatch(author)
    return Fields(
        author="" if is_stock else author, subject=real_title(subject.replace("(unspecified)", ""))
    )


def real_title(title: str) -> str:
    """The title, or an empty string if it is a default such as "Untitled"."""
    title = " ".join(title.split())
    return "" if _STOCK_TITLE.fullmatch(title) else title


def day_of(stamp: str) -> str:
    """The ISO date of an XML or PDF time stamp; empty if it is invalid or a template's."""
    with suppress(ValueError):
        if found := _STAMP.match(stamp):
            day = datetime.date(*map(int, found.groups())).isoformat()
            return day if day >= _EARLIEST and day not in _TEMPLATE_DAYS else ""
    return ""


def day_of_windows_time(ticks: int) -> str:
    """`day_of` for a Windows FILETIME, which counts 100 nanoseconds from the year 1601."""
    days = min(ticks // 864_000_000_000, 1_000_000)
    return day_of((datetime.date(1601, 1, 1) + datetime.timedelta(days)).isoformat())


def created_in(archive: ZipFile) -> str:
    """The creation date of an Office or OpenDocument package, or an empty string."""
    return day_of(_property(archive, _CREATED))


def fields_in(archive: ZipFile) -> Fields:
    """The author and the subject of an Office or OpenDocument package."""
    authors = (_property(archive, pattern) for pattern in _AUTHORS)
    return real_fields(next(filter(None, authors), ""), _property(archive, _SUBJECT))


def _property(archive: ZipFile, pattern: re.Pattern[bytes]) -> str:
    for name in _PROPERTIES:
        with suppress(KeyError, BadZipFile), archive.open(name) as member:
            if found := pattern.search(member.read(20_000)):
                return unescape(found[1].decode("utf-8", "replace"))
    return ""
