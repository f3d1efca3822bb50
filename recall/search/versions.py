"""Which other files are drafts of this document? Two of a series, such as invoices, are not."""

import re
from collections.abc import Iterable
from os.path import basename, dirname

from ..store.index import Index
from ..store.schema import File
from ..text.likeness import FINAL, Likeness, taken_apart
from .match import Match

_FAMILY_COMPARED = 40
# The share of their wording that they must have in common: with one name and a mark such as
# "draft"; with one name; with a mark only.
_MARKED_FAMILY, _FAMILY, _MARKED = 0.15, 0.4, 0.5


def versions_of(index: Index, match: Match, rivals: Iterable[Match]) -> list[File]:
    """Newest first. Files of its name are compared, and whatever else the search came upon."""
    file = match.files[0]
    if not match.likeness:
        return []
    family = list(index.catalog.family(file, _FAMILY_COMPARED)) if file.family else []
    family = [other for other in family if not _are_a_series(file, other)]
    traits = index.documents.traits(other.document or 0 for other in family) if family else {}
    others = {other: traits[other.document or 0].likeness for other in family}
    for rival in rivals:
        other = rival.files[0]
        if other.marks != file.marks:
            others[other] = b"" if _are_a_series(file, other) else rival.likeness
    own = Likeness.unpack(match.likeness)
    found = [
        other
        for other, likeness in others.items()
        if likeness and _are_drafts(file, own, other, Likeness.unpack(likeness))
    ]
    # A day's date orders them only if all have one; their times may be those of a bulk copy.
    are_dated = all(len(other.date) == len("2026-03-14") for other in found)
    found.sort(key=lambda other: (other.date * are_dated, *_age(other), other.path), reverse=True)
    return found


def _age(file: File) -> tuple[int, bool, list[int]]:
    marks = set(file.marks.split())
    numbers = sorted(int(mark[1:]) for mark in marks if mark[1:].isdecimal())
    return file.mtime_ns // (60 * 10**9), bool(marks & FINAL), numbers


def _are_a_series(one: File, other: File) -> bool:
    """By what their names and dates say."""
    a, b = taken_apart(basename(one.path)), taken_apart(basename(other.path))
    if a.numbers != b.numbers and ((a.numbers and b.numbers) and one.family == other.family):
        return True
    if a.marks != b.marks:
        # The drafts of a document are months apart at most, and a yearly renewal is not one.
        return _months_apart(one.date, other.date) > 9
    # A date that is only the name's may be the day of saving; the text then decides.
    are_own = all(file.date not in ("", file.name_date) for file in (one, other))
    return are_own and one.date != other.date


def _are_drafts(one: File, own: Likeness, other: File, its: Likeness) -> bool:
    a, b = taken_apart(basename(one.path)), taken_apart(basename(other.path))
    if own.reference and its.reference and own.reference != its.reference:
        return False
    share, has_same_figures = own.share_with(its), own.figures == its.figures
    if one.family != other.family:
        is_same_period = one.date[:7] == other.date[:7] and bool(one.date)
        are_related = bool(set(one.family.split()) & set(other.family.split()))
        are_numbered = bool(a.numbers and b.numbers and a.numbers != b.numbers)
        is_plausible = has_same_figures or is_same_period or (are_related and not are_numbered)
        return a.marks != b.marks and share >= _MARKED and is_plausible
    if a.marks != b.marks:
        return share >= _MARKED_FAMILY
    is_stamped_alike = (a.days, a.numbers, _folder_numbers(one)) == (
        b.days,
        b.numbers,
        _folder_numbers(other),
    )
    return share >= _FAMILY and (has_same_figures or is_stamped_alike)


def _folder_numbers(file: File) -> list[str]:
    return re.findall(r"\d+", basename(dirname(file.path)))


def _months_apart(one: str, other: str) -> int:
    if min(len(one), len(other)) < len("2026-03"):
        return 0
    return abs((int(one[:4]) - int(other[:4])) * 12 + int(one[5:7]) - int(other[5:7]))
