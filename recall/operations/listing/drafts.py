"""Finds the documents of a list that are drafts of one another, such as of one invoice."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from itertools import chain

from ...search.versions import age, are_drafts
from ...store.list_catalog import ListFile
from ...store.schema import File
from ...support.paths import display_path
from ...text.near_duplicates import NearDuplicateKey, parse_file_name
from ..visible_index import Visible
from .attached_bills import AttachedBills, are_close_in_date
from .forwards import bills_also_quoted
from .selection import Listed

# Each document is compared with so many of those that were saved next and are of its kind.
_NEIGHBOURS = 4
_SERIES = 30  # so many of one kind are a series, such as the bills of one account
_SIMILARITY_SAME_NUMBER = 0.4


def drafts_among(index: Visible, documents: list[Listed]) -> dict[int, list[Listed]]:
    """For the id of each file with other drafts in the list, all of them, the earliest first.

    Where two are the very same bill, one is marked as a repeat.
    """
    whole = cache(index.list_catalog.whole)

    @cache
    def key_of(document: int) -> NearDuplicateKey:
        return NearDuplicateKey.unpack(
            index.documents.ranking_features([document])[document].likeness
        )

    drafts: dict[int, list[Listed]] = {}
    for one, other in _likely_pairs(documents):
        own, its = key_of(one.file.document), key_of(other.file.document)
        if _are_one_document(whole(one.file), own, whole(other.file), its):
            _join(drafts, one, other)
    attached = AttachedBills(index, documents)
    unchanged = list(attached.with_one_text())
    for one, other in unchanged:
        # Messages that are weeks apart may be separate bills with one text. A saved file is a copy.
        other.is_repeat = not other.file.is_mail or are_close_in_date(one, other)
    for one, other in chain(
        unchanged, attached.with_one_name(), bills_also_quoted(index, documents)
    ):
        _join(drafts, one, other)
    for alike in {id(each): each for each in drafts.values()}.values():
        alike.sort(key=lambda each: (age(whole(each.file)), each.file.path))
    return drafts


def _likely_pairs(documents: list[Listed]) -> Iterator[tuple[Listed, Listed]]:
    """Pairs of one kind. Comparing every pair of a long list would take minutes."""
    read = [each for each in documents if each.file.numbers and not each.file.is_mail]
    tagged = {each.file.family for each in read if each.file.version_tags}
    # Most are the only one of their kind, and need no list.
    first: dict[Hashable, Listed] = {}
    later: dict[Hashable, list[Listed]] = defaultdict(list)
    for each in read:
        for kind in _kinds(each.file, each.file.family in tagged):
            if first.setdefault(kind, each) is not each:
                later[kind].append(each)
    for kind, others in later.items():
        if len(others) >= _SERIES:
            continue
        alike = sorted(
            [first[kind], *others], key=lambda each: (each.file.mtime_ns, each.file.path)
        )
        for at, one in enumerate(alike):
            yield from ((one, other) for other in alike[at + 1 : at + 1 + _NEIGHBOURS])


def _kinds(file: ListFile, has_tagged_relative: bool) -> Iterator[Hashable]:
    """What drafts are likely to share."""
    reference, figures = NearDuplicateKey.numbers_in(file.numbers)
    if figures:
        yield figures
    if reference:
        yield reference, file.date
    if has_tagged_relative:
        yield "name", file.family, parse_file_name(display_path(file.path)).numbers
    if reference and (has_tagged_relative or file.version_tags):
        yield "reference", reference


def _are_one_document(one: File, own: NearDuplicateKey, other: File, its: NearDuplicateKey) -> bool:
    if are_drafts(one, own, other, its):
        return True
    # An invoice keeps its number when its draft is given a new date and a new total.
    names = [parse_file_name(display_path(each.path)) for each in (one, other)]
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
