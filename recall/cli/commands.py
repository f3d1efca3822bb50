"""Runs each command of the command line, and prints its result."""

import io
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from threading import Event
from typing import TYPE_CHECKING, Any

from ..api.responses import Result, to_json
from ..api.service import service_for
from ..api.tools import FORGET, INDEX, LIST, OPEN, SEARCH, TOOLS, Tool
from ..api.whole_list import all_rows, as_csv, marked_as_utf8
from ..errors import BadArgument
from ..profile import Profile
from ..support import coercion
from ..support.wording import listed, plural
from ..text.passages import printable
from .image_file import save_image
from .render import render
from .table import totals

if TYPE_CHECKING:
    from ..indexing.report import Report
    from ..memory.dream.draft import Model

_NO_LIMIT = {"budget_s": 1e9, "max_files": 10**9}


@dataclass(frozen=True, slots=True)
class Command:
    """One parsed command. A command that is not a tool runs the method named after it.

    Each imports what it needs when it runs, so that all start quickly.
    """

    verb: str  # empty if no command was given
    as_json: bool
    arguments: dict[str, Any]
    load_profile: Callable[[], Profile]  # `watch` and `serve` call it again for new settings
    model: "Model | None"  # only `hermes recall` has one
    importer: Callable[[Profile, bool], Result] | None  # likewise; the flag is --dry-run

    def run(self) -> Result:
        if self.verb == "doctor":  # it must work where no profile loads
            return self._doctor()
        profile = replace(self.load_profile(), exits_after_call=True)
        if not self.verb:
            from .welcome import welcome

            print(welcome(profile, "hermes recall" if self.model else "recall"), flush=True)
            return {}
        if tool := next((tool for tool in TOOLS if tool.verb == self.verb), None):
            return self._call(profile, tool)
        if self.verb not in ("ui", "config", "import"):
            profile.require_local()
        run_command: Callable[[Profile], Result] = getattr(self, f"_{self.verb}")
        return run_command(profile)

    def _call(self, profile: Profile, tool: Tool) -> Result:
        from ..operations import last_search
        from . import numbered

        arguments = dict(self.arguments)
        if tool is SEARCH:
            arguments["query"] = " ".join(each.strip() for each in arguments["query"])
            return numbered.remember(profile, service_for(profile).call(tool, arguments))
        if tool is OPEN:
            arguments = numbered.with_result(profile, arguments)
        if tool is FORGET and profile.settings.server_url:
            last_search.clear(profile.data)  # the server cannot
        if tool is LIST:
            arguments["words"] = " ".join(each.strip() for each in arguments["words"])
            if arguments.pop("csv"):
                if self.as_json or arguments["group_by"]:
                    raise BadArgument("--csv gives rows only, so it takes no --json or --group-by.")
                if not arguments["limit"]:
                    return all_rows(profile, arguments)
        if file := arguments.get("image"):
            return save_image(service_for(profile).call(tool, arguments | {"image": True}), file)
        if tool is not INDEX or profile.settings.server_url:
            return service_for(profile).call(tool, arguments)
        limits = {name: limit for name, limit in _NO_LIMIT.items() if arguments[name] is None}
        return _index_with_progress(profile, arguments | limits)

    def _doctor(self) -> Result:
        from ..doctor.report import examine

        in_hermes, only_install = bool(self.model), self.arguments["install"]
        return examine(self.load_profile, in_hermes=in_hermes, only_install=only_install)

    def _watch(self, profile: Profile) -> Result:
        import psutil

        from ..api.day_timer import DayTimer
        from ..operations.watch import watch
        from ..workers.supervisor import lower_priority

        lower_priority(psutil.Process())
        with DayTimer(self.load_profile, _say):
            for number, result in enumerate(watch(self.load_profile, _say, Event())):
                if not number:
                    _say(f"Watching {listed(result['roots'])}. Ctrl-C stops.")
                if not number or result["indexed"] or result["skipped"] or result["removed"]:
                    show("index", result, self.as_json)
        return {}

    def _unlock(self, profile: Profile) -> Result:
        from getpass import getpass

        from ..operations.unlock import STORED_UNENCRYPTED, unlock

        def ask_password(count: int) -> str:
            _say(f"{plural(count, 'file')} to try. {STORED_UNENCRYPTED} The password is not.")
            return getpass("Password: ")

        # Through a pipe, it could come from a chat and stay in that chat's history.
        if not sys.stdin.isatty():
            raise BadArgument("A password is only taken at a terminal. Run this in one yourself.")
        return unlock(profile, self.arguments["path"], ask_password)

    def _ocr(self, profile: Profile) -> Result:
        from ..operations import ocr

        if self.arguments["state"] == "off":
            return ocr.turn_off(profile)
        if waiting := ocr.set_up(profile, _say)["waiting"]:
            _say(f"Reading {plural(waiting, 'file')}. If you stop this, index runs go on with it.")
            _index_with_progress(profile, _NO_LIMIT)
        return ocr.status(profile)

    def _semantic(self, profile: Profile) -> Result:
        from ..operations import semantic

        if self.arguments["state"] == "off":
            return semantic.turn_off(profile)
        return semantic.turn_on(profile, _say)

    def _config(self, profile: Profile) -> Result:
        from ..operations.config import config

        return config(profile)

    def _lint(self, profile: Profile) -> Result:
        from ..library import Library

        return Library.for_profile(profile).lint()

    def _dream(self, profile: Profile) -> Result:
        if not profile.settings.memory:
            raise BadArgument("There is nothing to dream of, since the memory setting is off.")
        is_dry, is_forced = self.arguments["dry_run"], self.arguments["force"]
        of_imported, passes = self.arguments["imported"], self.arguments["passes"]
        if self.arguments["undo"] and (is_dry or is_forced or of_imported):
            raise BadArgument("Give --undo alone.")
        if (is_forced and of_imported) or (passes and not of_imported):
            raise BadArgument("--passes goes only with --imported, and --force only without it.")
        from ..memory.dream.imported import DEFAULT_PASSES, dream_imported
        from ..memory.dream.run import dream, undo

        if self.arguments["undo"]:
            return undo(profile)
        if not self.model:
            raise BadArgument("A dream uses Hermes's model. Run `hermes recall dream`.")
        if of_imported:
            count = coercion.as_int("--passes", passes) if passes else DEFAULT_PASSES
            return dream_imported(profile, self.model, count, _say, is_dry=is_dry)
        return dream(profile, self.model, is_dry=is_dry, is_forced=is_forced)

    def _import(self, profile: Profile) -> Result:
        if not self.importer:
            raise BadArgument("An import reads Hermes's store. Run `hermes recall import`.")
        if not profile.settings.memory:
            raise BadArgument(
                "Memory is off, so there is nowhere to import to. Turn it on with `hermes config "
                "set plugins.entries.recall.settings.memory true`."
            )
        return self.importer(profile, self.arguments["dry_run"])

    def _drafts(self, profile: Profile) -> Result:
        from ..memory.archivist.review import review

        return review(profile, self.arguments["action"], self.arguments["numbers"])

    def _ui(self, profile: Profile) -> Result:
        from ..ui.server import serve_page

        given = self.arguments["port"]
        port = coercion.as_int("--port", given) if given else None
        serve_page(self.load_profile, _say, port, opens=not self.arguments["no_open"])
        return {}

    def _serve(self, profile: Profile) -> Result:
        from ..server.serve import serve

        serve(self.load_profile, _say, self.model, **self.arguments)
        return {}


def _index_with_progress(profile: Profile, arguments: dict[str, Any]) -> Result:
    """Shows a bar on a terminal. Elsewhere it only says if the run has to wait for another."""
    from tqdm import tqdm

    from ..library import Library

    say_once = cache(lambda line: tqdm.write(line, file=sys.stderr))

    def show_progress(report: "Report") -> None:
        if report.waiting_for_lock:
            say_once("Another index run is under way. Waiting for it to end.")
        if report.to_process and report.to_process != bar.total:
            bar.set_description("Reading", refresh=False)
            bar.reset(total=report.to_process)
        bar.update((report.processed if report.to_process else report.seen) - bar.n)

    with tqdm(desc="Looking", unit=" files", disable=None, leave=False) as bar:
        return INDEX.call(Library.for_profile(profile, show_progress), arguments)


def _say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def set_output_encoding(as_json: bool) -> None:
    """A terminal shows what it can. JSON, pipes and files get UTF-8, which loses nothing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if as_json or not stream.isatty() else None
            stream.reconfigure(encoding=encoding, errors="replace")


def show(verb: str, result: Result, as_json: bool, *, links: bool = False) -> None:
    """Print a result, or its error. `links` says that its paths are this machine's."""
    if as_json:
        print(to_json(result), flush=True)
    elif "error" in result:
        print(f"recall: {render(verb, result)}", file=sys.stderr)
    elif verb == "csv":
        text = as_csv(result)
        print(text if sys.stdout.isatty() else marked_as_utf8(text), end="", flush=True)
        _say(f"{totals(result)} {result.get('note', '')}".strip())
    else:
        takes_escapes = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        colour = takes_escapes and not os.environ.get("NO_COLOR")
        print(render(verb, result, colour=colour, links=takes_escapes and links), flush=True)
        if verb == "list" and result["next_offset"]:
            _say(f"More follows: add --offset {result['next_offset']}, or --csv for all.")
        if verb == "open":
            more = result["truncated"] and f"More follows: add --offset {result['next_offset']}"
            if footer := " ".join(filter(None, [result.get("note"), more])):
                _say(footer)
