"""Checks the arguments of a search or a list, and puts them in the form that the store compares."""

import datetime
import os
from collections.abc import Iterable, Mapping

from ..errors import BadArgument
from ..store.filters import Filter
from ..support import coercion, fs
from ..support.paths import folded, locate
from ..text.front_matter import field
from ..text.passages import printable
from ..text.people import compared_form

When = datetime.date | str | None  # a day, or a period such as "last year"

MAX_QUERY_CHARS = 4000
_MAX_OTHER_WORDINGS = 6
_MAX_EXTENSIONS = 200
_MAX_FIELDS = 50


def parse_filters(
    *,
    path: str = "",
    ext: str | Iterable[str] = (),
    after: When = None,
    before: When = None,
    modified_after: When = None,
    modified_before: When = None,
    sender: str = "",
    recipient: str = "",
    meta: Mapping[str, object] | None = None,
) -> Filter:
    after, before = _period("", after, before)
    modified_after, modified_before = _period("modified_", modified_after, modified_before)
    return Filter(
        path=_path_filter(path),
        extensions=_parse_extensions([ext] if isinstance(ext, str) else ext),
        after=after,
        before=before,
        modified_after=modified_after,
        modified_before=modified_before,
        sender=compared_form(sender),
        recipient=compared_form(recipient),
        fields=_parse_meta(meta or {}),
    )


def parse_wordings(first: str, also: str | Iterable[str]) -> list[str]:
    """A query and its other wordings, without blanks or repeats."""
    others = [also] if isinstance(also, str) else list(also)
    if len(others) > _MAX_OTHER_WORDINGS or any(len(each) > MAX_QUERY_CHARS for each in others):
        raise BadArgument(
            f"also takes at most {_MAX_OTHER_WORDINGS} wordings, "
            f"of {MAX_QUERY_CHARS:,} characters each."
        )
    return list(dict.fromkeys(filter(None, map(str.strip, [first, *others]))))


def _path_filter(path: str) -> str:
    """A search's `path` argument, in the form in which stored paths are compared."""
    expanded = os.path.expanduser(path)
    # Stored paths are resolved, so a real folder given through a link must be too.
    if os.path.isabs(expanded) and fs.isdir(expanded):
        ending = os.sep if expanded.endswith(("/", os.sep)) else ""
        expanded = fs.realpath(locate(expanded)).rstrip(os.sep) + ending
    return folded(expanded)


def _period(
    prefix: str, after: When, before: When
) -> tuple[datetime.date | None, datetime.date | None]:
    """The first and last day that two arguments allow. Their names begin with `prefix`."""
    start, end = f"{prefix}after", f"{prefix}before"
    first = coercion.as_date(start, after) if after else None
    last = coercion.as_date(end, before, last=True) if before else None
    if first and last and first > last:
        raise BadArgument(f"{start} ({first}) is later than {end} ({last}). Swap them.")
    return first, last


def _parse_meta(meta: Mapping[str, object]) -> tuple[tuple[str, str], ...]:
    given = coercion.as_fields("meta", meta)
    fields = tuple(field(printable(key), printable(each)) for key in given for each in given[key])
    if len(fields) > _MAX_FIELDS:
        raise BadArgument(f"meta takes {_MAX_FIELDS} values at most.")
    return fields


def _parse_extensions(given: Iterable[str]) -> tuple[str, ...]:
    names = (name for each in given for name in each.replace(",", " ").split())
    extensions = tuple(filter(None, (folded(name).lstrip("*.") for name in names)))
    if len(extensions) > _MAX_EXTENSIONS:
        raise BadArgument(f"ext takes {_MAX_EXTENSIONS} extensions at most.")
    return extensions
