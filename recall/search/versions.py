"""Finds a result's other drafts, and tells them from the members of a series such as invoices."""

import datetime
from collections.abc import Iterable
from functools import cache
from os.path import dirname

from ..store.index import Index
from ..store.schema import File
from ..support.paths import display_path
from ..text.near_duplicates import FINAL_TAGS, NearDuplicateKey, parse_file_name
from .match import Match

# A family is the files whose names differ only by numbers, dates and tags such as "draft" or "v2".
_MAX_FAMILY_COMPARED = 40
# The share of their wording that two drafts must have in common, by how their names compare.
_SIMILARITY_TAGGED_FAMILY, _SIMILARITY_FAMILY, _SIMILARITY_OTHER_NAME = 0.15, 0.4, 0.5
# How far apart their dates may be. A yearly renewal is not a draft, nor is next month's letter.
_MAX_DAYS_TAGGED, _MAX_DAYS_UNTAGGED = 270, 20

_Keys = dict[File, NearDuplicateKey]


class VersionFinder:
    """Finds versions for the results of one search.

    Numbered names (scan0041) put every result in one family, so each family is read only once.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        self._unpack = cache(NearDuplicateKey.unpack)
        self._families: dict[str, _Keys] = {}

    def versions_of(self, match: Match, other_matches: Iterable[Match]) -> list[File]:
        """Return the drafts among its family and the search's other matches, newest first."""
        if not match.duplicate_key or match.files[0].message:
            return []
        file, key = match.files[0], self._unpack(match.duplicate_key)
        candidates = self._family_of(file) | {
            other.files[0]: self._unpack(other.duplicate_key)
            for other in other_matches
            if other.files is not match.files  # it may be a copy that stands for another passage
            and not other.files[0].message
            and _names_are_related(file, other.files[0])
        }
        drafts = [other for other, its in candidates.items() if are_drafts(file, key, other, its)]
        # Dates order them only if all have one. Their times may be those of a bulk copy.
        are_dated = all(len(other.date) == len("2026-03-14") for other in drafts)
        return sorted(drafts, key=lambda f: (f.date * are_dated, *age(f), f.path), reverse=True)

    def _family_of(self, file: File) -> _Keys:
        """Return the newest files of its family that have other content."""
        if not file.family:
            return {}
        if file.family not in self._families:
            # No document has the id 0, so none is left out.
            self._families[file.family] = self._read_family(file._replace(document=0))
        newest = self._families[file.family]
        others = {other: key for other, key in newest.items() if other.document != file.document}
        # If its own files filled places in a full list, older files must take those places.
        is_short = len(others) < len(newest) == _MAX_FAMILY_COMPARED
        return self._read_family(file) if is_short else others

    def _read_family(self, file: File) -> _Keys:
        family = list(self._index.catalog.family(file, _MAX_FAMILY_COMPARED))
        features = self._index.documents.ranking_features(other.document or 0 for other in family)
        return {other: self._unpack(features[other.document or 0].likeness) for other in family}


def _names_are_related(one: File, other: File) -> bool:
    a, b = one.family, other.family
    return one.version_tags != other.version_tags or a.startswith(b) or b.startswith(a)


def age(file: File) -> tuple[int, bool, list[int]]:
    """Return a sort key: the minute it was saved, whether it is final, and its version numbers."""
    tags = set(file.version_tags.split())
    numbers = sorted(int(tag[1:]) for tag in tags if tag[1:].isdecimal())
    return file.mtime_ns // (60 * 10**9), bool(tags & FINAL_TAGS), numbers


def are_drafts(one: File, own: NearDuplicateKey, other: File, its: NearDuplicateKey) -> bool:
    same_family, tags_differ = one.family == other.family, one.version_tags != other.version_tags
    in_family = _SIMILARITY_TAGGED_FAMILY if tags_differ else _SIMILARITY_FAMILY
    needed = in_family if same_family else _SIMILARITY_OTHER_NAME
    # This upper bound on the similarity is cheap, and rules out most files.
    at_most = len(own.minhash & its.minhash) / max(len(own.minhash), 1)
    if at_most < needed or own.similarity(its) < needed:
        return False
    if own.reference and its.reference and own.reference != its.reference:
        return False
    a, b = parse_file_name(display_path(one.path)), parse_file_name(display_path(other.path))
    if a.numbers and b.numbers and a.numbers != b.numbers and own.figures != its.figures:
        return False
    # Different proper names suggest one form filled in twice, unless the file names say "draft".
    if own.names - its.names and its.names - own.names and not (same_family and tags_differ):
        return False
    days = _days_apart(one.date, other.date)
    if not (own.is_recurring and its.is_recurring):
        return days <= (_MAX_DAYS_TAGGED if tags_differ else _MAX_DAYS_UNTAGGED)
    # Bills and statements share most of their wording anyway, so they need more evidence.
    if one.date and other.date:
        return days == 0 and (same_family or own.figures == its.figures)
    is_sibling = dirname(one.path) == dirname(other.path)
    same_stamps = a.numbers == b.numbers and a.days == b.days
    return same_family and (
        own.figures == its.figures or (tags_differ and is_sibling and same_stamps)
    )


def _days_apart(one: str, other: str) -> int:
    """Either date may be only a month or a year, or empty. One inside the other gives 0."""
    if one.startswith(other) or other.startswith(one):
        return 0
    first, second = (datetime.date.fromisoformat(f"{day}-01-01"[:10]) for day in (one, other))
    return abs((first - second).days)
