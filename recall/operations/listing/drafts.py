"""Finds the documents of a list that are drafts of one another, such as of one invoice."""

import datetime
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import pairwise

from ...search.versions import are_drafts
from ...store.index import Index
from ...support.paths import display_path
from ...text.near_duplicates import NearDuplicateKey, parse_file_name
from .selection import Listed

# Each document is compared with so many of those that were saved next and are of its kind.
_NEIGHBOURS = 4
_SIMILARITY_SAME_NUMBER = 0.4
_MAX_DAYS_TO_SEND = 5  # less than lies between two weekly bills
_ATTACHMENT = re.compile(r"attachment (.+?)(?:, |$)")


def drafts_among(index: Index, documents: list[Listed]) -> dict[int, list[Listed]]:
    """For the id of each file that has other drafts in the list, all those drafts and itself."""
    read = [each for each in documents if each.file.document and not each.fields.sender]
    features = index.documents.ranking_features(each.file.document or 0 for each in read)
    tagged = {each.file.family for each in read if each.file.version_tags}
    # Most are the only one of their kind, and need no list.
    first: dict[Hashable, Listed] = {}
    later: dict[Hashable, list[Listed]] = defaultdict(list)
    for each in read:
        if likeness := features[each.file.document or 0].likeness:
            for kind in _kinds(each, likeness, each.file.family in tagged):
                if first.setdefault(kind, each) is not each:
                    later[kind].append(each)

    @cache
    def key_of(document: int) -> NearDuplicateKey:
        return NearDuplicateKey.unpack(features[document].likeness)

    drafts: dict[int, list[Listed]] = {}
    for kind, others in later.items():
        alike = sorted(
            [first[kind], *others], key=lambda each: (each.file.mtime_ns, each.file.path)
        )
        for at, one in enumerate(alike):
            for other in alike[at + 1 : at + 1 + _NEIGHBOURS]:
                own, its = key_of(one.file.document), key_of(other.file.document)
                if _are_one_document(one, own, other, its):
                    _join(drafts, one, other)
    for one, other in _bills_also_attached(documents):
        _join(drafts, one, other)
    return drafts


def _bills_also_attached(documents: list[Listed]) -> Iterator[tuple[Listed, Listed]]:
    """Pairs with one amount and file name within days: an attached bill, saved or forwarded."""
    alike: dict[Hashable, list[Listed]] = defaultdict(list)
    for each in documents:
        if each.fields.sender and (attached := _ATTACHMENT.findall(each.fields.amount_where)):
            alike[attached[-1], each.fields.amount, each.fields.currency].append(each)
    for each in documents if alike else ():
        key = os.path.basename(each.file.path), each.fields.amount, each.fields.currency
        if key in alike and not each.fields.sender:
            alike[key].append(each)
    for bills in alike.values():
        for one, other in pairwise(sorted(bills, key=lambda each: each.date)):
            days = datetime.date.fromisoformat(other.date) - datetime.date.fromisoformat(one.date)
            if days.days <= _MAX_DAYS_TO_SEND:
                yield one, other


def _kinds(each: Listed, likeness: bytes, has_tagged_relative: bool) -> Iterator[Hashable]:
    """What drafts are likely to share. Comparing every pair of a long list would take minutes."""
    file, (reference, figures) = each.file, NearDuplicateKey.numbers_in(likeness)
    if figures:
        yield "figures", figures
    if reference:
        yield "reference", reference, file.date
    if has_tagged_relative:
        yield "name", file.family, parse_file_name(display_path(file.path)).numbers
    if reference and (has_tagged_relative or file.version_tags):
        yield "reference", reference


def _are_one_document(
    one: Listed, own: NearDuplicateKey, other: Listed, its: NearDuplicateKey
) -> bool:
    if are_drafts(one.file, own, other.file, its):
        return True
    # An invoice keeps its number when its draft is given a new date and a new total.
    names = [parse_file_name(display_path(each.file.path)) for each in (one, other)]
    return (
        0 != own.reference == its.reference
        and names[0].version_tags != names[1].version_tags
        and (names[0].family, names[0].numbers) == (names[1].family, names[1].numbers)
        and own.similarity(its) >= _SIMILARITY_SAME_NUMBER
    )


def _join(drafts: dict[int, list[Listed]], one: Listed, other: Listed) -> None:
    ours, theirs = (drafts.setdefault(each.file.id, [each]) for each in (one, other))
    if ours is not theirs:
        ours += theirs
        drafts.update((each.file.id, ours) for each in theirs)
