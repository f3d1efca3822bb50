"""Lets `recall open 2` name a result of the command line's last search."""

import os
import re
from typing import Any

from ..api.responses import Result
from ..api.service import service_for
from ..api.tools import OPEN
from ..errors import BadArgument
from ..operations import last_search
from ..profile import Profile
from ..support import fs
from ..support.wording import plural


def remember(profile: Profile, result: Result) -> Result:
    places = [(hit["path"], hit["offset"]) for hit in result.get("results", ())]
    last_search.save(profile.data, places)
    return result


def with_result(profile: Profile, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `open`, with a result's path and place where they give its number."""
    typed = arguments["path"]
    if not re.fullmatch("[1-9][0-9]?", typed) or fs.lexists(os.path.join(profile.cwd or "", typed)):
        return arguments
    places = last_search.load(profile.data)
    if int(typed) > len(places):
        if profile.settings.has_notes and not places:
            return arguments  # it may name a page
        had = f"the last search had {plural(len(places), 'result')}"
        why = had if places else "no search's results are kept. Run `recall search` first"
        raise BadArgument(f"There is no file named {typed} here, and {why}.")
    path, offset = places[int(typed) - 1]
    return arguments | {"path": path} | _place(profile, arguments, path, offset)


def _place(profile: Profile, arguments: dict[str, Any], path: str, offset: int) -> dict[str, Any]:
    from ..operations.mailboxes import OFFSETS_PER_MESSAGE

    if arguments["where"] or arguments["offset"] or arguments["compare"]:
        return {}
    if arguments["find"] or arguments["outline"]:  # the whole document, or the whole message
        return {"offset": offset - offset % OFFSETS_PER_MESSAGE}
    if arguments["image"] or arguments["save"]:  # these take a place by its name only
        opened = service_for(profile).call(OPEN, {"path": path, "offset": offset, "max_chars": 1})
        return {"where": opened.get("where")}
    return {"offset": offset}
