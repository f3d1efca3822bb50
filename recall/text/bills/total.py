"""Chooses a bill's total among its labelled figures, or none if they leave it in doubt."""

from decimal import Decimal
from itertools import accumulate, pairwise

from . import words
from .rows import Entry, Meaning, Row

_TOTALS = (Meaning.GRAND_TOTAL, Meaning.TOTAL, Meaning.DUE)
_PAYMENTS = (Meaning.PAYMENT, Meaning.PAID, Meaning.CHANGE)
# These words also stand before the numbers of cards and of credit notes.
_NEVER_BARE = (Meaning.REFUNDED, Meaning.PAYMENT, Meaning.SOME_TOTAL)
_MAX_TRIED = 20
_MAX_TAX_SHARE = Decimal("0.25")
_MAX_ROUNDING = Decimal("0.5")


def total_of(rows: list[Row], entries: list[Entry], *, is_credit: bool = False) -> Entry | None:
    largest = max((each.size for each in entries if each.figure.is_money), default=0)
    # A bare number that is less than the prices is a count.
    entries = [
        each
        for each in entries
        if each.figure.is_money or (each.size >= largest and each.meaning not in _NEVER_BARE)
    ]
    if is_credit and (refunds := _meaning(entries, Meaning.REFUNDED)):
        return max(refunds, key=lambda each: each.size)
    total = _last_total(_before_payment(rows, entries)) or _only_total(entries)
    if total is None or _is_only_a_part(total, entries):
        return None
    return _without_old_balance(total, entries)


def is_paid_at_a_till(entries: list[Entry], total: Entry) -> bool:
    """Whether a payment follows that is the total, or that is the total and the change."""
    later = [each for each in entries if each.row > total.row]
    changes = {each.size for each in later if each.meaning is Meaning.CHANGE} or {Decimal(0)}
    payments = _meaning(later, Meaning.PAYMENT, Meaning.PAID)
    return any(each.size - total.size in changes for each in payments)


def _meaning(entries: list[Entry], *meanings: Meaning) -> list[Entry]:
    return [each for each in entries if each.meaning in meanings and each.size]


def _before_payment(rows: list[Row], entries: list[Entry]) -> list[Entry]:
    """After a payment come the change, what is left to pay, and the totals of the tax table."""
    totals = _meaning(entries, Meaning.GRAND_TOTAL, Meaning.TOTAL) or _meaning(entries, *_TOTALS)
    changes = [each.row for each in entries if each.meaning is Meaning.CHANGE]
    if not totals or _is_tax_line(totals[0], rows, changes):
        return []
    first = totals[0].row
    ends = [each.row for each in _meaning(entries, *_PAYMENTS) if each.row > first]
    ends += [at for at in range(first + 1, len(rows)) if words.TAX_TABLE.search(rows[at].text)]
    return [each for each in entries if each.row < min(ends, default=len(rows))]


def _is_tax_line(total: Entry, rows: list[Row], changes: list[int]) -> bool:
    """After the change, "Total includes tax 1.42" gives the tax."""
    is_late = any(row < total.row for row in changes)
    return is_late and bool(words.TAX.search(rows[total.label_row].text))


def _last_total(entries: list[Entry]) -> Entry | None:
    """A total replaces an earlier one if it is larger, or follows a discount or rounding."""
    total, reductions, is_rounded = None, [], False
    for entry in entries:
        is_near = total is not None and abs(entry.size - total.size) <= _MAX_ROUNDING
        is_result = is_near and (
            entry.meaning is Meaning.ROUNDING
            or (is_rounded and entry.meaning in (Meaning.UNLABELLED, Meaning.SOME_TOTAL))
        )
        is_rounded = entry.meaning is Meaning.ROUNDING
        if entry.meaning is Meaning.DISCOUNT:
            reductions.append(entry.size)
        elif entry.size and (entry.meaning in _TOTALS or is_result):
            if total is None or entry.size > total.size or is_near or any(reductions):
                total, reductions = total if total and total.size == entry.size else entry, []
            elif total.meaning is Meaning.TOTAL and entry.meaning is Meaning.GRAND_TOTAL:
                # "Total including tax" is also how some tills give the tax itself.
                total = total if _MAX_TAX_SHARE * total.size > entry.size else entry
    return total


def _only_total(entries: list[Entry]) -> Entry | None:
    """With no plain total: the new charges, what was paid, or a total that is borne out."""
    for meaning in (Meaning.NEW_CHARGES, Meaning.PAID):
        found = _meaning(entries, meaning)
        if len({each.size for each in found}) == 1 and not _meaning(entries, Meaning.CHANGE):
            return found[0]
    totals = _meaning(entries, Meaning.SOME_TOTAL)
    # Some tills print only a subtotal, which the cash and the change then confirm.
    has_change = any(each.meaning is Meaning.CHANGE for each in entries)
    others = _meaning(entries, Meaning.OTHER) if has_change else []
    last = [*others[-_MAX_TRIED:], *totals[-_MAX_TRIED:]]
    paid = [each for each in last if is_paid_at_a_till(entries, each)]
    is_largest = len(totals) == 1 and totals[0].size == max(each.size for each in entries)
    return paid[-1] if paid else totals[0] if is_largest else None


def _is_only_a_part(total: Entry, entries: list[Entry]) -> bool:
    """Whether the figures show that the bill comes to more, under a label that is not known."""
    if is_paid_at_a_till(entries, total):
        return False
    later = [each for each in entries if each.row > total.row and each.figure.is_money]
    sizes = [each.size for each in later]
    with_tax = {total.size + each.size for each in _meaning(later, Meaning.TAX)}
    running = zip(accumulate(sizes, initial=total.size), later, strict=False)
    is_added_to = any(
        each.size == so_far > total.size and each.meaning not in _PAYMENTS
        for so_far, each in running
    )
    earlier = [each for each in entries if each.row < total.row]
    is_remainder = total.meaning is Meaning.DUE and any(
        each.size == total.size + paid.size and each.meaning is not Meaning.BROUGHT_FORWARD
        for paid in _meaning(earlier, Meaning.PAYMENT, Meaning.PAID)[-1:]
        for each in earlier
    )
    return (
        is_added_to
        or is_remainder
        or not with_tax.isdisjoint(sizes)
        or _is_of_a_section(total, entries)
    )


def _is_of_a_section(total: Entry, entries: list[Entry]) -> bool:
    """Whether it is one of two totals, of which the second adds only the items between them."""
    for first, second in pairwise(_meaning(entries, Meaning.TOTAL)):
        if total in (first, second) and first.size != second.size:
            between = [each for each in entries if first.row < each.row < second.row]
            items = {each.row: each.size for each in _meaning(between, Meaning.OTHER)}
            if sum(items.values()) == second.size:
                return True
    return False


def _without_old_balance(total: Entry, entries: list[Entry]) -> Entry | None:
    """What an earlier bill left unpaid is in the accounts already."""
    old = _meaning(entries, Meaning.BROUGHT_FORWARD)
    paid = sum(each.size for each in _meaning(entries, *_PAYMENTS) if each.row < total.row)
    if not old or old[0].size == paid:
        return total
    if new := _meaning(entries, Meaning.NEW_CHARGES):
        return max(new, key=lambda each: each.size)
    earlier = [each for each in _meaning(entries, *_TOTALS) if each.row < old[0].row]
    is_paid = any(each.size == old[0].size for each in _meaning(entries, *_PAYMENTS))
    return total if is_paid else next((e for e in earlier if e.meaning is not Meaning.DUE), None)
