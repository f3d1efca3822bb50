"""Guesses the dates that their documents leave open, such as 03/10/2025, a folder at a time.

A guess rests only on what the folder's documents show for themselves, never on another guess, so
the order of indexing does not matter. It uses no other folder, which an asker may be kept out of.
"""

from ..store.date_guesses import Guess
from ..store.index import Index
from ..support.region import Region, region
from ..text.date_order import Neighbours
from ..text.dates import Order
from ..text.document_date import past_first


def current_region(index: Index) -> Region:
    """The person's region. A run that has none, as under cron, keeps that of the run before."""
    stored = Region._make(bool(index.catalog.meta(name)) for name in Region._fields)
    if (current := region() or stored) != stored:
        with index.transaction():
            index.date_guesses.unsettle_all()
            for name, value in current._asdict().items():
                index.catalog.set_meta(name, value)
    return current


def settle_folder(index: Index, home: Region, folder: int) -> None:
    """Call this inside a transaction."""
    guesses, neighbours = index.date_guesses.in_folder(folder), Neighbours()
    for order, has_dollars, likeness in index.date_guesses.orders_in(folder) if guesses else []:
        neighbours.add(order, has_dollars, likeness)
    swapped = [each.file for each in guesses if _best_date(each, neighbours, home) != each.date]
    index.date_guesses.settle(folder, swapped)


def _best_date(guess: Guess, neighbours: Neighbours, home: Region) -> str:
    month_first = guess.other_date if guess.date == guess.day_first else guess.date
    readings = [guess.day_first, month_first]
    if _order(guess, neighbours, home) == "month":
        readings.reverse()
    return past_first(readings, guess.mtime_ns)[0]


def _order(guess: Guess, neighbours: Neighbours, home: Region) -> Order:
    if order := neighbours.of_look_alikes(guess.likeness) or neighbours.of_most(guess.has_dollars):
        return order
    if guess.has_dollars and not home.has_own_dollars:
        return "month"
    return neighbours.of_most(not guess.has_dollars) or ("month" if home.is_month_first else "day")
