"""What a server's clients may ask for: the same as a chat, within the remembered folders."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Event
from typing import Any, get_args

from ..api import intake
from ..api.responses import Result, attempt
from ..api.service import LocalService
from ..api.tools import INDEX, TOOLS, Tool, is_enabled
from ..api.wire import MAX_CHAT_LINES
from ..errors import BadArgument, Refused
from ..operations.references import MOST_CHARS
from ..profile import Kind, Profile, Role, Speaker
from ..settings import Settings
from ..support import coercion
from .staying_current import cached_until_changed

_MAX_COMPLETIONS = 50
_MAX_HINTS = 25
_MAX_QUIET_PATHS = 200
NO_MODEL = (
    "This server has no model, so turns are dreamt of only when a chat starts in its own Hermes. "
    "Start it as `hermes recall serve` to have it dream."
)


class Endpoints:
    """Answers the requests of a server's clients, whatever their transport."""

    def __init__(
        self, load_profile: Callable[[], Profile], *, allow_write: bool, can_dream: bool = False
    ) -> None:
        self._allow_write, self.profile = allow_write, cached_until_changed(load_profile)
        # Tells the watcher to finish what a client's index run has left.
        self.has_pending_work = Event()
        self._can_dream, self.has_new_turns = can_dream, Event()

    def tools(self) -> list[tuple[Tool, dict[str, Any]]]:
        """The tools that clients may call, each with its schema."""
        try:
            settings = self.profile().settings
        except BadArgument:
            settings = Settings()  # the first call says what is wrong
        offered = (tool for tool in TOOLS if self._allow_write or not tool.writes)
        return [
            (tool, tool.schema(settings)) for tool in offered if is_enabled(tool.needs, settings)
        ]

    def call(self, name: str, arguments: Mapping[str, object]) -> Result:
        """Call a tool for an MCP client, which has the owner's role."""
        return attempt(lambda: self._call(self._client_profile(Speaker()), name, arguments))

    def answer(self, route: str, request: Mapping[str, Any]) -> Result:
        """Answer another recall's request to one of the routes under `RECALL_ROUTE`."""
        return attempt(lambda: self._answer(route, request))

    def _answer(self, route: str, request: Mapping[str, Any]) -> Result:
        def text(name: str) -> str:
            return coercion.as_text(name, request.get(name, ""))

        def count(name: str, default: int) -> int:
            return coercion.as_int(name, request.get(name, default))

        profile = self._client_profile(_parse_speaker(request.get("speaker")))
        profile = replace(profile, settings=replace(profile.settings, project=text("project")))
        match route:
            case "call":
                result = self._call(profile, text("name"), request.get("arguments"))
                if result.get("memory", {}).get("sessions_pending") and self._dream_note(profile):
                    result["memory"].setdefault("problem", NO_MODEL)
                return result
            case "hint":
                settings = profile.settings
                quiet = coercion.as_list("quiet_paths", request.get("quiet_paths", []))
                narrower = replace(
                    settings,
                    max_hints=min(count("max_hints", settings.max_hints), _MAX_HINTS),
                    quiet_paths=(*settings.quiet_paths, *quiet[:_MAX_QUIET_PATHS]),
                )
                exchange = tuple(coercion.as_list("exchange", request.get("exchange", [])))
                lines = coercion.as_list("chat_lines", request.get("chat_lines", []))
                profile = replace(profile, chat_lines=frozenset(lines[-MAX_CHAT_LINES:]))
                service = LocalService(replace(profile, settings=narrower, last_exchange=exchange))
                earlier = coercion.as_list("earlier", request.get("earlier", []))
                if not (hint := service.hint(text("message"), text("already"), earlier)):
                    return {"hint": None}
                return {"hint": [hint.text, hint.paths, hint.keys], "offers": hint.offers}
            case "attach":
                room = count("room", MOST_CHARS)
                return {"text": LocalService(profile).attach(text("target"), room, text("already"))}
            case "complete":
                limit = min(count("limit", 10), _MAX_COMPLETIONS)
                return {"paths": LocalService(profile).complete(text("typed"), limit)}
            case "opening":
                is_shared = profile.speaker and profile.speaker.is_shared
                opening = LocalService(replace(profile, client_name=text("profile"))).opening
                return {"text": "" if is_shared else opening(text("already"), count("room", 0))}
            case "turn" | "forget" | "correct" | "import":
                if problem := self._why_not_taken(route, profile):
                    raise Refused(problem)
                if route == "import":
                    return intake.handle_import(profile, request)
                answer = intake.handle_queued(profile, route, request)
                self.has_new_turns.set()
                return answer
            case "ping":
                return {
                    "memory": profile.settings.memory,
                    "problem": self._why_not_taken("turn", profile),
                    "note": self._dream_note(profile),
                }
        raise BadArgument("This server does not know that request. Update recall on it.")

    def _why_not_taken(self, route: str, profile: Profile) -> str:
        if not self._allow_write:
            return "The server is read-only. Start it with --allow-write."
        if route != "forget" and not profile.settings.memory:
            return "Memory is off on the server. Turn it on there, or off here."
        return ""

    def _dream_note(self, profile: Profile) -> str:
        takes_turns = not self._why_not_taken("turn", profile)
        return NO_MODEL * (takes_turns and profile.settings.auto_dream and not self._can_dream)

    def _client_profile(self, speaker: Speaker) -> Profile:
        home = os.path.expanduser("~")
        return replace(self.profile(), cwd=home, speaker=speaker, always_confined=True)

    def _call(self, profile: Profile, name: str, arguments: object) -> Result:
        if not (tool := next((tool for tool in TOOLS if tool.name == name), None)):
            raise BadArgument(f"There is no tool called {name[:80]!r}.")
        if tool.writes and not self._allow_write:
            raise Refused(f"This server is read-only. Start it with --allow-write for {name}.")
        given = dict(arguments) if isinstance(arguments, Mapping) else {}
        if tool is INDEX:
            max_seconds = profile.settings.budget_s
            given["budget_s"] = min(tool.convert(given).get("budget_s", max_seconds), max_seconds)
        result = LocalService(profile).call(tool, given)
        if tool is INDEX and result.get("partial"):
            self.has_pending_work.set()
        return result


def _parse_speaker(fields: object) -> Speaker:
    """The speaker that a request names. A client with the token is trusted to name it truly."""
    if not isinstance(fields, Mapping):
        return Speaker()
    return Speaker(
        fields["kind"] if fields.get("kind") in get_args(Kind) else "helper",
        bool(fields.get("is_shared")),
        str(fields.get("sender", ""))[:200],
        str(fields.get("session", ""))[:200],
        role if (role := fields.get("role", "owner")) in get_args(Role) else "stranger",
        message=message if isinstance(message := fields.get("message"), str) else None,
    )
