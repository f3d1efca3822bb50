"""Makes a list for a person to browse: its rows, and all its counts and sums, from one pass."""

from dataclasses import replace
from typing import NamedTuple, TypedDict

from ...profile import Profile
from ...results import Group, Row, Sums
from ...search.query.people import split_people
from ...store.filters import Filter
from ..visible_index import visible
from .drafts import drafts_among
from .reply import Layout, notes_on, rows_of, validate
from .selection import Selection
from .totals import groups_of, in_order, summary, sums_of

FACETS = ("month", "ext", "sender")


class Order(NamedTuple):
    """Which rows to give."""

    sort: str
    is_reversed: bool
    limit: int | None  # None for all


class Overview(TypedDict):
    """The first rows of the documents that fit, with the totals and the groups of them all."""

    total: int
    rows: list[Row]
    sums: Sums
    groups: dict[str, list[Group]]  # for each of `FACETS`
    notes: list[str]


def overview_of(profile: Profile, words: str, filters: Filter, order: Order) -> Overview:
    layout = Layout(order.sort, order.limit, offset=0, line="", with_sums=True, group_by="month")
    validate(layout)
    words, people = split_people(words)
    with visible(profile) as index:
        selection = Selection(profile, index, replace(filters, people=people), words)
        selection.add_senders()
        documents = in_order(selection.documents, order.sort)
        if order.is_reversed:
            documents.reverse()
            if order.sort == "amount":
                documents.sort(key=lambda each: not each.file.amount)
        drafts = drafts_among(index, documents)
        return Overview(
            total=len(documents),
            rows=rows_of(index, documents[: order.limit], drafts, layout),
            sums=sums_of(documents),
            groups={
                facet: [summary(*each, facet == "month") for each in groups_of(documents, facet)]
                for facet in FACETS
            },
            notes=notes_on(selection, drafts, layout),
        )
