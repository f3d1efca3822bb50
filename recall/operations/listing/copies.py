"""Tells true copies from documents that only share their bytes or their Message-ID."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from ...store.index import Index
from ...store.list_catalog import ListFile
from ...store.schema import PASSAGE_BITS

_T = TypeVar("_T")
_WORD = re.compile(r"\w+")


def sets_of_copies(
    index: Index, alike: list[_T], file_of: Callable[[_T], ListFile]
) -> list[list[_T]]:
    """Splits files of one `identity`. Each joins the first set whose first file it is a copy of."""

    @cache
    def words(document: int) -> Counter[str]:
        subject = index.fields.of([document])[document].subject
        return body_words(index, document) + Counter(_WORD.findall(subject.lower()))

    def are_copies(one: ListFile, other: ListFile) -> bool:
        if one.document == other.document or not (one.is_mail and other.is_mail):
            return _may_have_one_date(one, other)
        if (one.amount, one.currency) != (other.amount, other.currency):
            return False
        # Delivery may add a tag to the subject, and a warning or a footer to the body.
        own, its = words(one.document), words(other.document)
        return own <= its or its <= own

    sets: list[list[_T]] = []
    for each in alike:
        for copies in sets:
            if are_copies(file_of(copies[0]), file_of(each)):
                copies.append(each)
                break
        else:
            sets.append([each])
    return sets


def body_words(index: Index, document: int) -> Counter[str]:
    """The words of a document, without a message's header."""
    passages = index.documents.passages_from(document << PASSAGE_BITS)
    text = " ".join(each.text for each in passages if each.where != "header")
    return Counter(_WORD.findall(text.lower()))


def _may_have_one_date(one: ListFile, other: ListFile) -> bool:
    """No date fits every date, and a year or a month fits each of its days."""
    return any(a.startswith(b) or b.startswith(a) for a in _dates(one) for b in _dates(other))


def _dates(file: ListFile) -> Iterable[str]:
    return file.date, file.other_date or file.date
