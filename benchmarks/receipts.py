"""Counts how many totals and dates of receipts and bills an index gets right.

    python benchmarks/receipts.py RECEIPTS.jsonl [FOLDER...]

Each line of RECEIPTS.jsonl has a receipt's `id`, `text`, `company`, `date` and `total`. The
invented bills of bills.txt and dated_bills.py are measured too. Last it lists the files that get an
amount in the generated household and in each FOLDER, to be checked by eye.
"""

import datetime
import json
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from statistics import mode

sys.path.append(str(Path(__file__).parents[1] / "examples"))

from bills import bills
from dated_bills import BILLS
from hermes_recall.recall import Library, Settings
from household import write_household
from labelled_sets import index_whole


def indexed(folder: Path, home: Path) -> Library:
    library = Library(home, Settings(ocr=False))
    index_whole(library, [folder])
    return library


def amounts(library: Library) -> dict[str, tuple[str, str]]:
    """The amount and currency of each file that has one, by its name."""
    return {
        Path(path).name: (row["amount"], row.get("currency", ""))
        for row in library.list(sum=True, limit=None)["rows"]
        if "amount" in row
        for path in [row["path"], *row.get("copies", [])]
    }


def report(name: str, verdicts: Iterable[str]) -> None:
    counts = Counter(verdicts)
    shares = (
        f"{counts[v]} {v} ({counts[v] / counts.total():.1%})" for v in ("right", "wrong", "none")
    )
    print(f"{name}: {', '.join(shares)}")


def verdict(found: object, wanted: object) -> str:
    return "right" if found == wanted else "none" if found is None else "wrong"


def measure_receipts(receipts: list[dict[str, str]], scratch: Path) -> None:
    (folder := scratch / "receipts").mkdir()
    for receipt in receipts:
        (folder / f"r{receipt['id']}.txt").write_text(receipt["text"], "utf-8")
    library = indexed(folder, scratch / "a")
    found = {name: Decimal(value) for name, (value, _) in amounts(library).items()}
    verdicts = [verdict(found.get(f"r{r['id']}.txt"), Decimal(r["total"])) for r in receipts]
    report("Totals of receipts", verdicts)
    measure_shops(library, receipts)


def measure_shops(library: Library, receipts: list[dict[str, str]]) -> None:
    """One call for each of the shops and years with most receipts. Copies count once."""
    distinct = {receipt["text"]: receipt for receipt in receipts}.values()
    # The labels spell and end a shop's name in several ways.
    keys = [(re.sub(r"(?:\(|SDN).*|\W", "", r["company"]), int(r["date"][:4])) for r in distinct]
    for (name, year), count in Counter(keys).most_common(5):
        own = [r for r, key in zip(distinct, keys, strict=True) if key == (name, year)]
        shop = " ".join(mode(receipt["company"] for receipt in own).split()[:2])
        listed = library.list(
            f'"{shop}"',
            after=datetime.date(year, 1, 1),
            before=datetime.date(year, 12, 31),
            sum=True,
        )
        wanted = sum(Decimal(receipt["total"]) for receipt in own)
        print(f"  {shop}, {year}: {count} for {wanted}; listed {listed['total']}, {listed['sums']}")


def measure_bills(scratch: Path, *, held_out: bool) -> None:
    (folder := scratch / f"bills {held_out}").mkdir()
    cases = {f"b{at}{bill.suffix}": bill for at, bill in enumerate(bills(held_out=held_out))}
    for name, bill in cases.items():
        (folder / name).write_bytes(bill.content())
    found = amounts(indexed(folder, scratch / f"b {held_out}"))
    real = {name: (bill.amount, bill.currency) for name, bill in cases.items() if bill.amount}
    title = "Bills held out" if held_out else "Bills that the rules were tried on"
    report(title, (verdict(found.get(name), wanted) for name, wanted in real.items()))
    print(f"  {len(found.keys() - real)} of {len(cases) - len(real)} look-alikes have an amount")


def measure_dates(title: str, cases: list[tuple[str, str]], scratch: Path) -> None:
    """Each case is a text and its date. The files are named by letters, which give no date."""
    (folder := scratch / title).mkdir()
    letters = str.maketrans("0123456789", "bcdfghjklm")
    wanted = {}
    for number, (text, date) in enumerate(dict(cases).items()):  # a list has copies once
        path = folder / f"{str(number).translate(letters)}.txt"
        path.write_text(text, "utf-8")
        wanted[str(path)] = date
    for locale in ("en_US", "en_GB"):
        os.environ["LC_ALL"] = f"{locale}.UTF-8"
        rows = indexed(folder, scratch / f"{title} {locale}").list(limit=None)["rows"]
        found = {row["path"]: row.get("date") for row in rows}
        report(f"{title}, {locale}", (verdict(found.get(path), wanted[path]) for path in wanted))
        print(f"  guesses among them: {sum('other_date' in row for row in rows)}")


def list_amounts(folder: Path, home: Path) -> None:
    """Files whose names differ only in their digits are counted together."""
    names = Counter(re.sub(r"\d+", "N", name) for name in amounts(indexed(folder, home)))
    print(f"With an amount in {folder.name}: {dict(names)}")


def main(scratch: Path, receipts: str, *folders: str) -> None:
    lines = Path(receipts).read_text("utf-8").splitlines()
    measure_receipts([json.loads(line) for line in lines], scratch)
    measure_bills(scratch, held_out=False)
    measure_bills(scratch, held_out=True)
    dated = [(receipt["text"], receipt["date"]) for receipt in map(json.loads, lines)]
    measure_dates("Dates of receipts", dated, scratch)
    measure_dates("Dates of bills", BILLS, scratch)
    write_household(scratch / "household", datetime.date.today())
    for number, folder in enumerate([scratch / "household", *map(Path, folders)]):
        list_amounts(folder.resolve(), scratch / f"c {number}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary).resolve(), *sys.argv[1:])
