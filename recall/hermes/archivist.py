"""Gives two tools the archivist's arguments. Only Hermes has them, since only it has cron jobs."""

from collections.abc import Mapping
from dataclasses import replace

from ..api.responses import Result
from ..api.tools import LIST, NOTE, OPEN, SEARCH, STATS, Argument, Tool
from ..errors import BadArgument, Refused
from ..profile import Profile
from ..settings import Settings
from .access.archivist import why_not_archivist

ARGUMENTS = {
    LIST.name: (Argument("next_day", "flag", "Archivist job only: list a finished day's turns"),),
    NOTE.name: (
        Argument("turns", "list", "Archivist job only: draft this edit, citing these turn ids"),
        Argument("day_summary", "text", "Archivist job only: end the run with this one line"),
    ),
}


def as_shown(tool: Tool, settings: Settings) -> Tool:
    """The tool as the model is told of it."""
    return _extended(tool) if settings.has_archivist else tool


def answer(profile: Profile, tool: Tool, arguments: dict[str, object]) -> Result | None:
    """Answers a call with any of these arguments. From another call it removes the unused ones."""
    is_archivist = bool(profile.speaker and profile.speaker.is_archivist)
    if is_archivist and tool not in (LIST, NOTE, OPEN, SEARCH, STATS):
        raise Refused("The archivist only reads, and proposes edits with recall_note.")
    if not (profile.conversations and (own := ARGUMENTS.get(tool.name))):
        return None
    if not any(replace(tool, arguments=own).convert(arguments).values()):
        for argument in own:
            arguments.pop(argument.name, None)
        if tool is NOTE and is_archivist:
            raise BadArgument("turns is missing. Give the ids of the turns that say this.")
        return None
    if reason := why_not_archivist(profile):
        raise Refused(reason)
    return _run(profile, tool, arguments)


def _extended(tool: Tool) -> Tool:
    return replace(tool, arguments=(*tool.arguments, *ARGUMENTS.get(tool.name, ())))


def _run(profile: Profile, tool: Tool, arguments: Mapping[str, object]) -> Result:
    from ..memory.archivist.job import Run

    run, given = Run(profile), _extended(tool).convert(arguments)
    if tool is LIST:
        return run.read(given.get("offset", 0))
    edit = {name: given.get(name, "") for name in ("page", "text", "replaces", "where")}
    if "day_summary" not in given:
        return run.propose(given["turns"], **edit)
    if edit["text"] or edit["replaces"]:
        raise BadArgument("Propose each edit first, and then give day_summary alone.")
    return run.finish(given["day_summary"])
