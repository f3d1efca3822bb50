"""Makes the reply to `recall_list`: a page of rows, with the totals of all."""

import json
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple, cast

from ...errors import BadArgument
from ...profile import Profile
from ...results import Group, ListResult, Row
from ...search.best_line import LineFinder
from ...search.query.people import split_people
from ...store.filters import Filter
from ...store.schema import StoredFields
from ...support.paths import display_path
from ...support.wording import add_note, local_time, plural, shortened
from ..visible_index import Visible, visible
from .caveats import Caveats
from .drafts import drafts_among
from .selection import Listed, Selection
from .totals import GROUPINGS, SORTS, groups_of, in_order, summary, sums_of

MAX_ROWS = 200
# Hermes cuts a result of over 38,000 characters. The rest is for notes that are added later.
_REPLY_CHARS = 36_500
_GROUP_CHARS = 16_000
# A page's texts, and its lists of other paths, are cut to the first of these at which it fits.
_DETAIL = ((200, 10), (80, 3), (40, 1))


class Layout(NamedTuple):
    """What a list shows of the documents that fit, as the arguments of `recall_list`."""

    sort: str
    limit: int | None  # None for every row and group, whatever their size
    offset: int
    line: str
    with_sums: bool
    group_by: str


def list_documents(profile: Profile, words: str, filters: Filter, layout: Layout) -> ListResult:
    validate(layout)
    words, people = split_people(words)
    filters = replace(filters, people=people)
    with visible(profile) as index:
        selection = Selection(profile, index, filters, words)
        documents = in_order(selection.documents, layout.sort)
        drafts = drafts_among(index, documents)
        result = ListResult(total=len(documents), rows=[], next_offset=None)
        if layout.with_sums:
            result["sums"] = sums_of(documents)
        if layout.group_by == "sender":
            selection.add_senders()
        if layout.group_by:
            result["groups"] = _groups(documents, layout)
        add_note(result, *notes_on(selection, drafts, layout))
        add_note(result, f"limit is at most {MAX_ROWS}." * ((layout.limit or 0) > MAX_ROWS))
        size = layout.limit and min(layout.limit, MAX_ROWS)
        rows = rows_of(index, documents[layout.offset :][:size], drafts, layout)
    result["rows"] = _fitted(rows, _REPLY_CHARS - _size(result)) if layout.limit else rows
    if (end := layout.offset + len(result["rows"])) < len(documents):
        result["next_offset"] = end
    return result


def validate(layout: Layout) -> None:
    if layout.sort not in SORTS:
        raise BadArgument(f"sort must be one of {', '.join(SORTS)}, not {layout.sort[:80]!r}.")
    if layout.group_by not in ("", *GROUPINGS):
        choices = ", ".join(GROUPINGS)
        raise BadArgument(f"group_by must be one of {choices}, not {layout.group_by[:80]!r}.")
    if layout.offset < 0 or (layout.limit is not None and layout.limit < 1):
        raise BadArgument("offset must be 0 or more, and limit 1 or more.")


def notes_on(selection: Selection, drafts: dict[int, list[Listed]], layout: Layout) -> list[str]:
    caveats = Caveats(selection)
    is_by_period = selection.has_period or layout.group_by in ("month", "year")
    return [
        *(caveats.of_the_sums() if layout.with_sums else ()),
        *caveats.of_the_drafts(drafts, layout.with_sums),
        *caveats.of_the_copies(),
        *caveats.of_the_dates(is_by_period),
        *caveats.of_the_words(),
        *caveats.of_the_archives(layout.with_sums or is_by_period),
        *caveats.of_the_mailboxes(),
        *caveats.of_the_unread(),
        *caveats.of_the_index(),
    ]


def _groups(documents: list[Listed], layout: Layout) -> list[Group]:
    """Those that do not fit become one last group, so that the counts still add up."""
    every, room = groups_of(documents, layout.group_by), _GROUP_CHARS
    groups: list[Group] = []
    for at, (key, members) in enumerate(every):
        group = summary(key, members, layout.with_sums)
        if layout.limit and (room := room - _size(group)) < 0:
            rest = [each for _, others in every[at:] for each in others]
            label = f"({plural(len(every) - at, 'other group')})"
            return [*groups, summary(label, rest, layout.with_sums)]
        groups.append(group)
    return groups


def rows_of(
    index: Visible, page: list[Listed], drafts: dict[int, list[Listed]], layout: Layout
) -> list[Row]:
    finder = LineFinder(index, layout.line) if layout.line else None
    fields = index.fields.of(each.file.document for each in page if not each.file.reason)
    return [
        _row(
            each,
            fields.get(each.file.document, StoredFields()),
            drafts.get(each.file.id, []),
            finder,
            layout,
        )
        for each in page
    ]


def _row(
    each: Listed,
    fields: StoredFields,
    drafts: list[Listed],
    finder: LineFinder | None,
    layout: Layout,
) -> Row:
    file = each.file
    message = f"message {file.message}" if file.message else ""
    line = None
    if finder and file.document and not file.reason:
        line = finder.line_in(file.document, favourite=fields.amount_line)
    optional = {
        "where": _place(message, line.where if line else ""),
        "date": file.date,
        "other_date": file.other_date,
        "title": fields.title or fields.subject,
        "sender": fields.sender,
        "line": line and line.text,
        "copies": sorted(
            {display_path(copy.path) for copy in each.copies if copy.path != file.path}
        ),
        "versions": [display_path(other.file.label) for other in drafts if other is not each],
        "state": each.state,
    }
    if fields.amount and not each.is_repeat and (layout.with_sums or layout.sort == "amount"):
        optional |= {
            "amount": fields.amount,
            "currency": fields.currency,
            "amount_line": fields.amount_line,
            "amount_where": _place(message, fields.amount_where),
        }
    row = {"path": display_path(file.path), "modified": local_time(file.mtime_ns / 1e9)}
    return cast(Row, row | {key: value for key, value in optional.items() if value})


def _place(message: str, where: str) -> str:
    return ", ".join(filter(None, [message, where]))


def _fitted(rows: list[Row], room: int) -> list[Row]:
    """The rows with as much detail as fits, or else as many of the first as fit."""
    for chars, paths in _DETAIL:
        brief = [_shortened(row, chars, paths) for row in rows]
        if _size(brief) <= room:
            return brief
    sizes = accumulate(_size(row) + len(", ") for row in brief)
    return brief[: max(1, sum(size <= room for size in sizes))]


def _shortened(row: Row, chars: int, paths: int) -> Row:
    brief = row.copy()
    for text in ("title", "sender", "line", "amount_line"):
        if text in brief:
            brief[text] = shortened(brief[text], chars)
    for others in ("copies", "versions"):
        if others in brief:
            brief[others] = brief[others][:paths]
    return brief


def _size(part: object) -> int:
    return len(json.dumps(part, ensure_ascii=False))
