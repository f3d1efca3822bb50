"""Reads a bill's lines as labelled figures, and says what each label means."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from ..link_addresses import without_addresses
from ..struck_text import without_struck
from ..tables import Line
from . import words
from .money import SIGN, Figure, figures
from .plain_text import WORD, plain

_MAX_LABEL_WORDS = 9
_MAX_LINE_CHARS = 1000
_CELL_BREAK = re.compile(r"(?:\s*\|)+\s*|\t+| {2,}")
# Another label and its count may stand to the left: "Qty: 1 Total: 11.60".
_LABEL_BREAK = re.compile(rf"{_CELL_BREAK.pattern}|: ?[0-9]+ (?=[a-z])")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{5})[.!?] +(?=\w)|, ?(?=(?:\w+ ){4})")
_CODE = re.compile(r"""[{}"`]|\w_\w|^[a-z.]+ [-+]?= |==|;$|\w\(\w+[=,]""")


class Meaning(Enum):
    """What a figure is, going by its label."""

    GRAND_TOTAL = auto()
    TOTAL = auto()
    SOME_TOTAL = auto()  # with other words, so perhaps of a part: "Total labour"
    DUE = auto()
    PAID = auto()
    REFUNDED = auto()
    NEW_CHARGES = auto()
    BROUGHT_FORWARD = auto()
    PAYMENT = auto()
    CHANGE = auto()
    TAX = auto()
    ROUNDING = auto()
    DISCOUNT = auto()
    UNLABELLED = auto()
    OTHER = auto()


class Row(NamedTuple):
    """A line that is not blank."""

    line: Line
    text: str  # plain

    @property
    def cells(self) -> list[str]:
        return _CELL_BREAK.split(self.text.strip(" |"))


class Entry(NamedTuple):
    """A figure and what its label makes of it."""

    meaning: Meaning
    figure: Figure
    row: int
    label_row: int

    @property
    def size(self) -> Decimal:
        return abs(self.figure.value)


def rows_of(lines: Iterator[Line]) -> list[Row]:
    """Leaves out quoted mail, source code and lines too long to be a bill's."""
    # A struck figure is no longer asked for, and a link's address has no figures of the bill's.
    lines = (each._replace(text=without_struck(without_addresses(each.text))) for each in lines)
    return [
        Row(line, plain(text))
        for line in lines
        if (text := line.text.strip()) and len(text) <= _MAX_LINE_CHARS
        if line.role != "note" and not text.startswith(">") and not _CODE.search(text)
    ]


def entries_of(rows: list[Row]) -> list[Entry]:
    return [
        entry
        for number in range(len(rows))
        for entry in list(_under_labels(rows, number)) or _beside_labels(rows[number], number)
    ]


def _beside_labels(row: Row, number: int) -> Iterator[Entry]:
    found = list(figures(row.text))
    # A bare number may be an amount only at the end of its line.
    found = [each for each in found if each.is_money or not row.text[each.end :].strip(" |*")]
    start = 0
    while found:
        run = [found.pop(0)]
        while found and not WORD.search(row.text, run[-1].end, found[0].start):
            run.append(found.pop(0))
        meaning, chosen = _meaning(row.text[start : run[0].start]), _sum_among(run)
        if chosen or meaning in (Meaning.PAYMENT, Meaning.CHANGE):
            yield Entry(meaning, chosen or run[0], number, number)
        else:
            yield from (Entry(Meaning.OTHER, each, number, number) for each in run)
        start = run[-1].end


def _sum_among(run: list[Figure]) -> Figure | None:
    """Which of several figures in a row their label means: of net, tax and gross, the last."""
    run = [each for each in run if each.is_money] or run
    *others, last = run
    if len({each.currency for each in run} - {""}) > 1:
        return run[0]  # the others are conversions
    is_repeated = all(each.value in (0, last.value) for each in others)
    return last if is_repeated or sum(each.value for each in others) == last.value else None


def _under_labels(rows: list[Row], number: int) -> Iterator[Entry]:
    if not number or not (found := list(figures(rows[number].text))):
        return
    above, row = rows[number - 1], rows[number]
    if any(each.is_money for each in figures(above.text)):
        return
    labels, cells = above.cells, row.cells
    if _is_only_figures(row.text) and len(labels) == 1:
        if (figure := _sum_among(found)) and figure.is_money:
            # Where cells have run together, the last label is the last figure's.
            label = " ".join(labels[0].split()[-2:]) if len(found) > 2 else labels[0]
            yield Entry(_meaning(label), figure, number, number - 1)
    elif len(labels) == len(cells) > 1:
        # A column of items may be headed "Total" too.
        below = rows[number + 1 : number + 2]
        has_more = any(len(r.cells) == len(cells) and _is_only_figures(r.text) for r in below)
        is_item = has_more or not _is_only_figures(row.text)
        for label, cell in zip(labels, cells, strict=True):
            inside = [each for each in figures(cell) if each.is_money]
            if len(inside) == 1 and _is_only_figures(cell):
                meaning = _meaning(label)
                if meaning is Meaning.DUE or not is_item:
                    yield Entry(meaning, inside[0], number, number - 1)


def _is_only_figures(text: str) -> bool:
    return not WORD.search(SIGN.sub("", text))


def _meaning(label: str) -> Meaning:
    label = SIGN.sub(" ", _SENTENCE_BREAK.split(label)[-1])
    cells = [cell for cell in _LABEL_BREAK.split(label) if WORD.search(cell)]
    if not cells:
        return Meaning.UNLABELLED
    # An address or a remark may stand to the left of the totals.
    meaning = _meaning_of_words(cells[-1].strip(" *#"))
    if len(cells) > 1 and (meaning is Meaning.OTHER or not re.search("[|:]", label)):
        return _meaning_of_words(" ".join(cells))
    return meaning


def _meaning_of_words(label: str) -> Meaning:
    if len(WORD.findall(label)) > _MAX_LABEL_WORDS:
        return Meaning.OTHER
    if words.BROUGHT_FORWARD.search(label):
        return Meaning.PAYMENT if words.PAYMENT.search(label) else Meaning.BROUGHT_FORWARD
    if words.CHANGE.search(label):
        return Meaning.CHANGE
    is_due, is_grand = words.DUE.search(label), words.GRAND_TOTAL.search(label)
    total = is_grand or is_due or words.TOTAL.search(label)
    including = words.WITH.search(label)
    includes = bool(total and including and total.start() < including.start())
    if words.PART.search(label) and not (is_due and re.search("netto|neto|before", label)):
        return Meaning.PAYMENT if "tender" in label else Meaning.OTHER
    if words.TAX.search(label) and not includes:
        return Meaning.TAX
    if words.DISCOUNT.search(label) and not includes:
        return Meaning.DISCOUNT
    for pattern, meaning in (
        (words.NEW_CHARGES, Meaning.NEW_CHARGES),
        (words.PAID, Meaning.PAID),
        (words.DUE, Meaning.DUE),
        (words.PAYMENT, Meaning.PAYMENT),
        (words.REFUNDED, Meaning.REFUNDED),
    ):
        if pattern.search(label):
            return meaning
    if words.ROUNDING.search(label):
        return Meaning.GRAND_TOTAL if total else Meaning.ROUNDING
    if is_grand or includes:
        return Meaning.GRAND_TOTAL
    if not total:
        return Meaning.OTHER
    has_other_words = WORD.search(words.FILLER.sub("", words.TOTAL.sub("", label)))
    return Meaning.SOME_TOTAL if has_other_words else Meaning.TOTAL
