"""The calls behind the Search view and the filters."""

from collections.abc import Mapping

from ..api.responses import Result
from ..api.service import service_for
from ..api.tools import LIST, SEARCH
from ..library import MAX_RESULTS, Library
from ..operations.page_search.folders import folders_named
from ..profile import Profile
from ..support.coercion import as_int, as_text

_FILTERS = ("path", "ext", "after", "before", "sender")
_MAX_OFFSET = 10**9  # past the end of any index, and small enough for `islice`


def results(profile: Profile, arguments: Mapping[str, object]) -> Result:
    typed = as_text("query", arguments.get("query", ""))
    filters = {name: as_text(name, arguments.get(name) or "") for name in _FILTERS}
    if profile.settings.server_url:
        return _from_the_server(profile, typed, filters)
    offset = min(as_int("offset", arguments.get("offset", 0)), _MAX_OFFSET)
    return Library.for_profile(profile).search_for_page(typed, offset, **filters)


def folder_names(profile: Profile, arguments: Mapping[str, object]) -> Result:
    typed = as_text("typed", arguments.get("typed", ""))
    return {"folders": [] if profile.settings.server_url else folders_named(profile, typed)}


def _from_the_server(profile: Profile, typed: str, filters: dict[str, str]) -> Result:
    """A server offers only the tools: whole words, one page, and brackets for marks."""
    tool, asked = (SEARCH, {"query": typed}) if typed.strip() else (LIST, {"sort": "modified"})
    reply = service_for(profile).call(tool, {**asked, **filters, "limit": MAX_RESULTS})
    if "error" in reply:
        return reply
    return {
        "results": reply.get("results") or reply.get("rows", []),
        "next_offset": None,
        "find": typed.strip(),
        "has_folders": True,
        "remarks": [{"text": reply["note"]}] if "note" in reply else [],
    }
