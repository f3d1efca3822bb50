"""Guesses the dates that their documents leave open, such as 03/10/2025, a folder at a time.

A guess rests only on what the folder's documents show for themselves, never on another guess, so
the order of indexing does not matter. It uses no other folder, which an asker may be kept out of.
"""

from ..store.date_guesses import Guess
from ..store.index import Index
from ..support.region import Region, region
from ..text.date_order import Neighbours
from ..text.dates import Order
from ..text.document_date import Readings, day_after, past_first, readings_of
from ..text.year_order import FolderYears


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
    readings = [readings_of(each.name, each.mtime_ns, each.content) for each in guesses]
    open_years = [each.open_year for each in readings if each.open_year]
    years = FolderYears(open_years, index.date_guesses.years_in(folder) if open_years else set())
    changed = []
    for guess, own in zip(guesses, readings, strict=True):
        is_month_first = len(own.usual) > 1 and _order(guess, neighbours, home) == "month"
        date, other, *_ = *_likeliest_first(own, guess.mtime_ns, is_month_first, years), "", ""
        if (date, other) != (guess.date, guess.other_date):
            changed.append((date, other, guess.file))
    index.date_guesses.settle(folder, changed)


def _likeliest_first(
    readings: Readings, mtime_ns: int, is_month_first: bool, years: FolderYears
) -> list[str]:
    usual = past_first(readings.usual[:: -1 if is_month_first else 1], mtime_ns)
    year, saved = readings.open_year, day_after(mtime_ns)
    if not year or year.first in usual or year.first > saved:
        return usual
    place = years.place_in(year)
    if place == "first" or (not place and year.is_first_by_time(saved)):
        return [year.first, *usual]
    return [*usual, year.first] if not place and year.is_in_doubt(saved) else usual


def _order(guess: Guess, neighbours: Neighbours, home: Region) -> Order:
    has_dollars = guess.content.has_dollars
    if order := neighbours.of_look_alikes(guess.likeness) or neighbours.of_most(has_dollars):
        return order
    if has_dollars and not home.has_own_dollars:
        return "month"
    return neighbours.of_most(not has_dollars) or ("month" if home.is_month_first else "day")
