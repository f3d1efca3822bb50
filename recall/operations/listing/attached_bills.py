"""Finds the bills of a list that are attached to a message, and also saved or forwarded."""

import datetime
import os
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise

from ...store.index import Index
from ...store.schema import PASSAGE_BITS
from .selection import Listed

# A place up to its innermost attachment, and that one's name.
_MEMBER = re.compile(r"(?:.*, )?attachment (.+?)(?=, |$)")
_MAX_DAYS_TO_SEND = 5  # less than lies between two weekly bills


class AttachedBills:
    """Pairs each message whose amount is in an attachment with others that have that bill."""

    def __init__(self, index: Index, documents: list[Listed]) -> None:
        mailed = [each for each in documents if each.file.is_mail and each.file.amount]
        fields = index.fields.of(each.file.document for each in mailed)
        places = {m.file.id: _MEMBER.match(fields[m.file.document].amount_where) for m in mailed}
        self._index, self._places = index, {key: place for key, place in places.items() if place}
        attached = [each for each in mailed if each.file.id in self._places]
        amounts = {each.file.amount for each in attached}
        saved = [d for d in documents if d.file.amount in amounts and not d.file.is_mail]
        self._bills = sorted(attached, key=_age) + sorted(saved, key=_age)

    def with_one_text(self) -> Iterator[tuple[Listed, Listed]]:
        """Whatever their names and days. The first of a pair is a message."""
        counts = Counter(each.file.amount for each in self._bills)
        latest: dict[str, Listed] = {}
        for each in (bill for bill in self._bills if counts[bill.file.amount] > 1):
            place = self._places.get(each.file.id)
            text = _text_at(self._index, each.file.document, place[0] if place else "")
            if text in latest:
                yield latest[text], each
            if place:
                latest[text] = each

    def with_one_name(self) -> Iterator[tuple[Listed, Listed]]:
        """With one amount and file name, within days."""
        alike: dict[Hashable, list[Listed]] = defaultdict(list)
        for each in self._bills:
            place = self._places.get(each.file.id)
            name = place[1] if place else os.path.basename(each.file.path)
            if (key := (name, each.file.amount, each.file.currency)) in alike or place:
                alike[key].append(each)
        for bills in alike.values():
            yield from (p for p in pairwise(sorted(bills, key=_age)) if are_close_in_date(*p))


def are_close_in_date(earlier: Listed, later: Listed) -> bool:
    days = datetime.date.fromisoformat(later.date) - datetime.date.fromisoformat(earlier.date)
    return days.days <= _MAX_DAYS_TO_SEND


def _age(each: Listed) -> tuple[str, str, int]:
    return each.date, each.file.path, each.file.message


def _text_at(index: Index, document: int, member: str) -> str:
    passages = index.documents.passages_from(document << PASSAGE_BITS)
    inside = (each for each in passages if not member or f"{each.where},".startswith(f"{member},"))
    return " ".join(word for each in inside for word in each.text.split())
