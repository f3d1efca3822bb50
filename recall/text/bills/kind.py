"""Tells from a document's headings whether it is a bill, a credit note or neither."""

import re
from enum import Enum, auto

from ..dates import dates
from . import words
from .money import figures
from .rows import Row

_OPENING_ROWS = 30
_MAX_HEADING_WORDS = 12
_SENTENCE_END = re.compile(r"[^\W\d_]{3}\.(?:$| \D)|\?$")
_NOT_THE_SUBJECT = re.compile(r"(?:from|to|cc|bcc|date|attachments): ")
_NUMBER = re.compile(
    r"[ .:#|-]*(?:(?:n[or°]?|number|nummer|numero)\b[ .:#|°o]*)?([\w/-]*\d[\w/-]*)"
)


class Kind(Enum):
    """What a document says that it is."""

    BILL = auto()
    CREDIT = auto()
    OTHER = auto()
    UNNAMED = auto()


_NAMES = ((words.NOT_A_BILL, Kind.OTHER), (words.CREDIT, Kind.CREDIT), (words.BILL, Kind.BILL))


def kind_of(rows: list[Row]) -> Kind:
    """The first heading that names a kind decides, since an invoice may go on to cite a quote."""
    headings = [
        (cell, row)
        for number, row in enumerate(rows[:_OPENING_ROWS])
        if not _heads_a_table(rows, number)
        for cell in _headings(row)
    ]
    titles = [cell.strip(" *-=#") for cell, _ in headings]
    for heading, row in headings:
        named = [(m.start(), kind) for names, kind in _NAMES if (m := names.search(heading))]
        if not named:
            continue
        kind = min(named, key=lambda each: each[0])[1]
        if kind is Kind.OTHER and _is_reference(heading, row) and any(map(_is_title, titles)):
            continue
        if kind is not Kind.BILL:
            return kind
        if words.NOT_FINAL.search(heading):
            return Kind.OTHER
        is_refund = words.CREDIT.search(heading) or any(map(words.CREDIT.fullmatch, titles))
        return Kind.CREDIT if is_refund else kind
    return Kind.UNNAMED


def _is_reference(heading: str, row: Row) -> bool:
    """A letterhead may list "Quote: 331" above the title."""
    is_labelled = ":" in heading or heading != row.cells[-1]
    return (
        is_labelled and not row.text.startswith("subject: ") and not words.NOT_FINAL.search(heading)
    )


def _is_title(cell: str) -> bool:
    """Whether it is just the name of a bill, with or without its number."""
    name = words.BILL.search(cell)
    if not name or len(cell[: name.start()].split()) > 1:
        return False
    return name.end() == len(cell) or bool(_NUMBER.match(cell, name.end()))


def bill_numbers(rows: list[Row]) -> list[tuple[int, str, str]]:
    """The row, name and number of each line that begins like "Invoice no. 102"."""
    return [
        (at, name[0], number[1])
        for at, row in enumerate(rows)
        if (name := words.BILL.match(row.text)) and (number := _NUMBER.match(row.text, name.end()))
        if not dates(row.text[number.start(1) : number.end(1)])
    ]


def _headings(row: Row) -> list[str]:
    is_subject = row.text.startswith("subject: ")
    is_item = not is_subject and any(each.is_money for each in figures(row.text))
    if is_item or _NOT_THE_SUBJECT.match(row.text):
        return []
    return [
        cell
        for cell in row.cells
        if len(cell.split()) <= _MAX_HEADING_WORDS and not _SENTENCE_END.search(cell)
    ]


def _heads_a_table(rows: list[Row], number: int) -> bool:
    """A list of invoices has a column headed "Invoice"."""
    width, below = len(rows[number].cells), rows[number + 1 : number + 3]
    return (
        width > 2
        and len(below) == 2
        and all(len(row.cells) == width and any(figures(row.cells[-1])) for row in below)
    )
