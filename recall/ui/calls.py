"""What the page may ask for. Each call hands its arguments to a tool or an operation."""

from collections.abc import Callable, Mapping

from ..api.responses import Result
from ..api.service import service_for
from ..api.tools import FORGET, LIST, OPEN, Tool
from ..profile import Profile
from ..support.hermes_home import profile_name
from ..support.paths import display_path
from . import browsing, features, folders, searching
from .document_calls import DOCUMENT_CALLS
from .download import Download
from .memory_calls import MEMORY_CALLS

Arguments = Mapping[str, object]
Call = Callable[[Profile, Arguments], Result | Download]


def _of_tool(tool: Tool) -> Call:
    return lambda profile, arguments: service_for(profile).call(tool, arguments)


def _about(profile: Profile, arguments: Arguments) -> Result:
    home = profile.home
    return {
        "home": display_path(str(home)),
        "profile": profile_name(home) or "default",
        "memory": profile.has_local_memory,
        "is_remote": bool(profile.settings.server_url),
    }


CALLS: dict[str, Call] = {
    **{tool.verb: _of_tool(tool) for tool in (LIST, OPEN, FORGET)},
    "about": _about,
    **DOCUMENT_CALLS,
    "results": searching.results,
    "folder_names": searching.folder_names,
    **MEMORY_CALLS,
    "browse": browsing.browse,
    "export": browsing.export,
    "thumbnail": browsing.thumbnail_of,
    "folders": folders.folders,
    "index": folders.start_index,
    "subfolders": folders.look_in,
    "unread": folders.not_read,
    "features": features.features,
    "download_notice": features.download_notice,
    "turn": features.turn,
}
