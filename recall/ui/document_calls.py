"""The calls of the document pane."""

from collections.abc import Callable, Mapping

from ..api.responses import Result
from ..api.service import service_for
from ..api.tools import OPEN
from ..errors import BadArgument
from ..operations import save
from ..operations.arguments import MAX_QUERY_CHARS
from ..operations.viewing.changes import changes_in, note_for_a_person
from ..operations.viewing.document import view_document, view_span
from ..operations.viewing.picture import view_picture
from ..profile import Profile
from ..support.coercion import as_int, as_text
from .download import Download

Arguments = Mapping[str, object]


def document(profile: Profile, arguments: Arguments) -> Result:
    if profile.settings.server_url:
        return {"is_remote": True}
    path, where, find = _texts(profile, arguments, "where", "find")
    return view_document(profile, path, where, as_int("offset", arguments.get("offset", 0)), find)


def span(profile: Profile, arguments: Arguments) -> Result:
    path, message, find = _texts(profile, arguments, "message", "find")
    return view_span(profile, path, message, find, as_int("number", arguments.get("number")))


def picture(profile: Profile, arguments: Arguments) -> Result:
    path, where, find = _texts(profile, arguments, "where", "find")
    return view_picture(profile, path, where, as_int("offset", arguments.get("offset", 0)), find)


def download(profile: Profile, arguments: Arguments) -> Download:
    saved = save.download(profile, *_texts(profile, arguments, "where"))
    return Download(saved.name, saved.data)


def changes(profile: Profile, arguments: Arguments) -> Result:
    asked = {name: arguments.get(name) for name in ("path", "compare", "offset")}
    if not as_text("compare", asked["compare"]).strip():
        raise BadArgument("Choose a document to compare it with.")
    result = service_for(profile).call(OPEN, asked)
    if "error" in result:
        return result
    return {
        "count": result["changes"],
        "changes": list(changes_in(result["text"])),
        "next_offset": result["next_offset"],
        "note": note_for_a_person(result.get("note", "")),
    }


def _texts(profile: Profile, arguments: Arguments, *names: str) -> list[str]:
    """The path, and these other arguments."""
    profile.require_local()
    others = [as_text(name, arguments.get(name, "")).strip() for name in names]
    if max(map(len, others)) > MAX_QUERY_CHARS:
        raise BadArgument(f"{' and '.join(names)} take {MAX_QUERY_CHARS:,} characters at most.")
    return [as_text("path", arguments.get("path")), *others]


DOCUMENT_CALLS: dict[str, Callable[[Profile, Arguments], Result | Download]] = {
    "document": document,
    "document_span": span,
    "document_picture": picture,
    "document_changes": changes,
    "download": download,
}
