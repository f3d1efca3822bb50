"""The calls of the Browse view: a list with its counts, its CSV, and thumbnails."""

from collections import Counter
from collections.abc import Mapping

from ..api.responses import Result
from ..api.service import service_for
from ..api.tools import LIST
from ..api.whole_list import all_rows, as_csv, marked_as_utf8
from ..errors import ServerError
from ..library import Library
from ..operations.listing.overview import FACETS, Order, Overview
from ..operations.thumbnail import thumbnail
from ..profile import Profile
from ..results import Group
from ..support import coercion
from .download import Download

_FILTERS = ("words", "after", "before", "ext", "path", "sender")
_MAX_SENDERS = 100


def browse(profile: Profile, arguments: Mapping[str, object]) -> Result:
    """`kinds` maps the name of each kind to its extensions. Without a `limit`, all rows come."""
    overview = _overview(profile, arguments, coercion.as_int("limit", arguments.get("limit", 0)))
    groups = overview["groups"]
    kinds = coercion.as_fields("kinds", arguments.get("kinds", {}))
    return {
        **overview,
        "groups": {
            "month": groups["month"],
            "kind": _by_kind(groups["ext"], kinds),
            "sender": [each for each in groups["sender"] if each["key"]][:_MAX_SENDERS],
        },
    }


def export(profile: Profile, arguments: Mapping[str, object]) -> Download:
    text = marked_as_utf8(as_csv(_overview(profile, arguments, limit=0)))
    return Download("documents.csv", text.encode(errors="replace"))


def thumbnail_of(profile: Profile, arguments: Mapping[str, object]) -> Result:
    profile.require_local()
    return {"image": thumbnail(profile, coercion.as_text("path", arguments.get("path")))}


def _overview(profile: Profile, arguments: Mapping[str, object], limit: int) -> Overview:
    filters = {name: arguments.get(name) for name in _FILTERS}
    sort = coercion.as_text("sort", arguments.get("sort", "date"))
    order = Order(sort, coercion.as_bool("reverse", arguments.get("reverse", False)), limit or None)
    if profile.settings.server_url:
        return _from_server(profile, filters, order)
    return Library.for_profile(profile).overview(order, **LIST.convert(filters))


def _from_server(profile: Profile, filters: dict[str, object], order: Order) -> Overview:
    """A server has only the tool, which groups in one way at a time and sorts in one direction."""
    service, asked = service_for(profile), filters | {"sum": True, "sort": order.sort}
    lists = {by: _checked(service.call(LIST, asked | {"group_by": by})) for by in FACETS}
    first = lists["month"]
    is_enough = not first["next_offset"] or (order.limit and not order.is_reversed)
    rows = first["rows"] if is_enough else _checked(all_rows(profile, asked))["rows"]
    if order.is_reversed:
        rows.reverse()
        rows.sort(key=lambda row: order.sort == "amount" and "amount" not in row)
    # The groups that did not fit come last as one, by which nothing can be filtered.
    groups = {
        by: [group for group in each["groups"] if not group["key"].startswith("(")]
        for by, each in lists.items()
    }
    notes = [first["note"]] if "note" in first else []
    return Overview(total=first["total"], rows=rows, sums=first["sums"], groups=groups, notes=notes)


def _checked(result: Result) -> Result:
    if "error" in result:
        raise ServerError(result["error"])
    return result


def _by_kind(extensions: list[Group], kinds: dict[str, list[str]]) -> list[Group]:
    """An extension that is of no kind stands for itself."""
    kind_of = {extension: kind for kind, own in kinds.items() for extension in own}
    counts: Counter[str] = Counter()
    for group in extensions:
        counts[kind_of.get(group["key"], group["key"])] += group["count"]
    return [Group(key=kind, count=count) for kind, count in counts.most_common() if kind]
