"""Times listing and summing 10,000 of 100,000 documents, against 20 searches of the same index.

    python benchmarks/list_speed.py FOLDER [--documents N]

The receipts and their index are made once, in FOLDER. Every list's count and sum are checked.
"""

import argparse
import datetime
import random
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api.responses import Result, to_json
from hermes_recall.recall.api.tools import LIST, SEARCH, Tool
from labelled_sets import index_whole

ROUNDS, SEARCHES, FILES_PER_FOLDER = 7, 20, 200
SETTINGS = Settings(ocr=False)
SHOPS = "Alder Birch Cedar Damson Elder Fennel Ginkgo Hazel Juniper Larch".split()
GOODS = (
    "apples batteries bread butter cable candles cheese coffee compost flour gloves glue hammer "
    "honey kettle ladder lamp lemons milk nails notebook olives paint pasta pencils rice rope "
    "screws seeds soap socks sugar tape tea towels varnish"
).split()


class Receipt(NamedTuple):
    shop: str
    day: datetime.date
    prices: dict[str, Decimal]


def receipts(count: int) -> Iterator[Receipt]:
    """Ten years of them, in order, from ten shops in turn."""
    chance = random.Random(1)
    for number in range(count):
        year, part = divmod(number * 10 * 365 // count, 365)
        day = datetime.date(2015 + year, 1, 1) + datetime.timedelta(part)
        prices = {each: Decimal(chance.randint(50, 4000)) / 100 for each in chance.sample(GOODS, 3)}
        yield Receipt(SHOPS[number % 10], day, prices)


def write(folder: Path, papers: list[Receipt]) -> None:
    for number, (shop, day, prices) in enumerate(papers):
        path = folder / f"box{number // FILES_PER_FOLDER:03}" / f"scan{number:06}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = [f"{shop} Stores", f"Receipt no. {100_000 + number}", f"Date: {day}"]
        lines += [f"{name}  {price:.2f}" for name, price in prices.items()]
        path.write_text("\n".join([*lines, f"Total  £{sum(prices.values()):.2f}\n"]), "utf-8")


def seconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def measure(kept: Path, count: int) -> None:
    folder, papers = kept / "receipts", list(receipts(count))
    if not folder.exists():
        write(folder, papers)
    index_whole(Library(kept / "home", SETTINGS), [folder])

    def call(tool: Tool, **arguments: object) -> Result:
        to_json(result := tool.call(Library(kept / "home", SETTINGS), arguments))
        return result

    def search() -> None:
        for shop, day, prices in random.Random(2).sample(papers, SEARCHES):
            call(SEARCH, query=f"what did the {min(prices)} cost at {shop} in {day:%B %Y}?")

    def check(fitting: list[Receipt], **arguments: object) -> None:
        result = call(LIST, sum=True, **arguments)
        assert (result["total"], result["sums"]["no_amount"]) == (len(fitting), 0), result["sums"]
        assert Decimal(result["sums"]["GBP"]) == truths[id(fitting)]

    of_shop = [each for each in papers if each.shop == "Hazel"]
    of_year = [each for each in papers if each.day.year == 2020]
    truths = {id(some): sum(sum(r.prices.values()) for r in some) for some in (of_shop, of_year)}
    actions: dict[str, Callable[[], None]] = {
        f"{SEARCHES} searches": search,
        "one shop": partial(check, of_shop, words="Hazel"),
        "one year": partial(check, of_year, after="2020", before="2020"),
        "one shop, by month": partial(check, of_shop, words="Hazel", group_by="month"),
    }
    # In turns, since a shared machine's speed drifts from minute to minute.
    rounds = [[seconds(action) for action in actions.values()] for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print(f"{len(of_shop):,} of {count:,} documents; processor time, median of {ROUNDS}")
    for label, taken in zip(actions, times, strict=True):
        print(f"{label:20}{taken * 1000:8.0f} ms{taken / times[0] * SEARCHES:8.1f} searches")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--documents", type=int, default=100_000)
    given = parser.parse_args()
    measure(given.folder.resolve(), given.documents)
