"""Adds to the cells of xlsx, xls and xlsb files what is struck through, and where they link to."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..common.links import with_address
from ..common.struck_text import add_run
from ..common.tables import Row

# Where each run of a text begins, and whether it is struck. With None it is as its cell is.
Runs = Sequence[tuple[int, bool | None]]

_MAX_LINKED_ROWS = 200


class CellLink(NamedTuple):
    """A link on a range of cells, numbered as the reader numbers them."""

    first_row: int
    last_row: int
    column: int
    address: str
    anchor: str


def with_strikes(text: str, is_struck: bool, runs: Runs = ()) -> str:
    words: list[str] = []
    done, is_on = 0, is_struck
    for start, own in [*runs, (len(text), None)]:
        add_run(words, text[done:start], is_on)
        done, is_on = max(start, done), is_struck if own is None else own
    return "".join(words)


def add_links(rows: Mapping[int, Row], links: Iterable[CellLink]) -> None:
    linked = {
        (row, column): f"{address}#{anchor}" if anchor else address
        for first, last, column, address, anchor in links
        for row in range(first, min(last + 1, first + _MAX_LINKED_ROWS))
        if address and column in rows.get(row, ())
    }
    for (row, column), address in linked.items():
        rows[row][column] = with_address(rows[row][column], address)
