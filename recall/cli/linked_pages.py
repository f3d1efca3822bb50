"""Sets out a page's neighbours, the route between two pages, and the hubs, as lines of text."""

from collections.abc import Iterator

from ..api.responses import Result
from ..support.wording import plural

_ARROWS = {"link": "->", "backlink": "<-", "both": "<->"}


def linked_lines(result: Result) -> Iterator[str]:
    """An arrow shows which way the link runs between a page and the one before it."""
    if "hubs" in result:
        for number, hub in enumerate(result["hubs"], 1):
            counts = f"{hub['links']:,} out, {hub['backlinks']:,} in"
            yield f"{number}. {hub['path']} ({plural(hub['neighbours'], 'neighbour')}: {counts})"
            yield from [f"   {hub['glimpse']}"] * bool(hub["glimpse"])
        return
    yield _page(result)
    yield from (f"{_ARROWS[page['direction']]:3} {_page(page)}" for page in result.get("route", ()))
    yield from _tree(result.get("neighbours", []), None)


def _tree(pages: list[Result], via: str | None) -> Iterator[str]:
    for page in (each for each in pages if each.get("via") == via):
        yield f"{'    ' * (page['distance'] - 1)}{_ARROWS[page['direction']]:3} {_page(page)}"
        yield from _tree(pages, page["path"])


def _page(page: Result) -> str:
    remark = page.get("note") if "direction" in page else ""
    about = " ".join(filter(None, [remark and f"({remark})", page.get("glimpse")]))
    return f"{page['path']}: {about}".removesuffix(": ")
