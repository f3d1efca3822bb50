"""Orders the documents of a list, groups them, and adds up their amounts."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from ...results import Group, Sums
from ...support.paths import display_path, folded
from .selection import Listed

NO_AMOUNT, UNKNOWN_CURRENCY = "no_amount", "unknown"
_ADDRESS = re.compile(r'[^\s<>()",;]+@[^\s<>()",;]+')


def _name(each: Listed) -> str:
    return folded(os.path.basename(each.file.path))


def _sender(each: Listed) -> str:
    """The address, since one person's name is written in several ways."""
    # A stored name has lost its quotes, so a parser of headers would stop at a comma in it.
    address = _ADDRESS.search(each.sender.rpartition("<")[2])
    return address[0].lower() if address else each.sender


# Each with whether it runs from the largest down.
SORTS: dict[str, tuple[Callable[[Listed], Any], bool]] = {
    "date": (lambda each: each.date, True),
    "modified": (lambda each: each.file.mtime_ns, True),
    "name": (_name, False),
    "amount": (lambda each: Decimal(each.file.amount or "-Infinity"), True),
}
GROUPINGS: dict[str, Callable[[Listed], str]] = {
    "month": lambda each: each.date[:7],
    "year": lambda each: each.date[:4],
    "folder": lambda each: display_path(os.path.dirname(each.file.path)),
    "ext": lambda each: os.path.splitext(_name(each))[1][1:],
    "sender": _sender,
}


def in_order(documents: Iterable[Listed], sort: str) -> list[Listed]:
    """No two documents tie, so every page of a list is cut from the same order."""
    key, is_descending = SORTS[sort]
    by_path = sorted(documents, key=lambda each: (each.file.path, -each.file.message))
    return sorted(by_path, key=key, reverse=is_descending)


def sums_of(documents: Iterable[Listed]) -> Sums:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    missing = 0
    for each in documents:
        if each.is_repeat:
            continue
        if each.file.amount:
            sums[each.file.currency or UNKNOWN_CURRENCY] += Decimal(each.file.amount)
        else:
            missing += 1
    return {**{currency: f"{sums[currency]:f}" for currency in sorted(sums)}, NO_AMOUNT: missing}


def groups_of(documents: Iterable[Listed], group_by: str) -> list[tuple[str, list[Listed]]]:
    """Periods come newest first, and other groups largest first."""
    members = defaultdict(list)
    for each in documents:
        members[GROUPINGS[group_by](each)].append(each)
    if group_by in ("month", "year"):
        return sorted(members.items(), key=lambda group: group[0], reverse=True)
    return sorted(members.items(), key=lambda group: (-len(group[1]), group[0]))


def summary(key: str, members: list[Listed], with_sums: bool) -> Group:
    group = Group(key=key, count=len(members))
    if with_sums:
        group["sums"] = sums_of(members)
    return group
