"""The command line, as `recall` and as `hermes recall`."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from .errors import BadArgument
from .home import default_home
from .profile import Profile
from .render import render
from .settings import Settings
from .text.passages import printable
from .tools import INDEX, OPEN, SEARCH, TOOLS, Argument, Result, attempt, to_json
from .wording import listed

if TYPE_CHECKING:
    from .memory.batches import Model

DONE, NO_MATCH, ERROR = 0, 1, 2
INTERRUPTED = 130
DESCRIPTION = "Find the document you mean, and the page."

_EXAMPLES = {
    "index": "recall index ~/Documents",
    "search": "recall search how much notice do I give my landlord",
    "open": 'recall open lease.pdf --where "page 3"',
    "stats": "recall stats ~/Documents/lease.pdf",
    "forget": "recall forget ~/Documents/Medical",
    "note": 'recall note "The boiler is serviced in May" --page House',
}
_NO_LIMIT = {"budget_s": 1e9, "max_files": 10**9}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="recall", description=DESCRIPTION)
    add_commands(parser)

    def profile() -> Profile:
        home = default_home()
        return Profile(home, Settings.load(home))

    return run(parser.parse_args(argv), profile)


class _Command(argparse.ArgumentParser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.prog.endswith(" search"):
            # `-hotel` excludes a word. After a space, argparse does not take it for a flag.
            args = [f" {each}" if re.match(r"-(?!h$)[^-\d]", each) else each for each in args]
        return super().parse_known_args(args, namespace)


def add_commands(parser: argparse.ArgumentParser) -> None:
    # Destinations are prefixed, because `hermes` parses into the same namespace.
    commands = parser.add_subparsers(
        dest="recall_verb", required=True, metavar="COMMAND", parser_class=_Command
    )
    for tool in TOOLS:
        example = f"Example: {_EXAMPLES[tool.verb]}"
        command = commands.add_parser(
            tool.verb, help=tool.summary, description=tool.summary, epilog=example
        )
        first, *flags = tool.arguments
        many = "*" if tool is SEARCH or first.kind == "list" else "?"
        command.add_argument(
            f"recall_{first.name}",
            metavar=first.name.upper(),
            nargs=None if tool is OPEN else many,
            help=first.meaning,
        )
        for flag in flags:
            _add_flag(command, flag)
        _add_flag(command, Argument("json", "flag", "Print the tool's own result"))
    summary = "Keep the remembered folders current until stopped."
    command = commands.add_parser("watch", help=summary, description=summary)
    _add_flag(command, Argument("json", "flag", "Print each run's result as a line of JSON"))
    summary = "List the notes' dangling links, orphans, ambiguous names and out-of-date notes."
    command = commands.add_parser("lint", help=summary, description=summary)
    _add_flag(command, Argument("json", "flag", "Print the result as JSON"))
    summary = "Fold new conversations into the notes, with Hermes's model."
    command = commands.add_parser("dream", help=summary, description=summary)
    _add_flag(command, Argument("dry_run", "flag", "Show the changes as a diff, and make none"))
    _add_flag(command, Argument("undo", "flag", "Take back the last dream"))
    _add_flag(command, Argument("json", "flag", "Print the result as JSON"))
    summary = "Also search by meaning, with a small model that is downloaded once."
    command = commands.add_parser("semantic", help=summary, description=summary)
    command.add_argument("recall_state", metavar="on|off", choices=["on", "off"])
    _add_flag(command, Argument("json", "flag", "Print the result as JSON"))


def _add_flag(command: argparse.ArgumentParser, flag: Argument) -> None:
    spellings = dict.fromkeys([f"--{flag.name.replace('_', '-')}", f"--{flag.name}"])
    options: dict[str, Any] = {"dest": f"recall_{flag.name}", "help": flag.meaning}
    if flag.kind == "flag":
        options["action"] = "store_true"
    else:
        options |= {"action": "append" if flag.kind in ("list", "fields") else "store"}
        options |= {"metavar": flag.name.upper()}
    command.add_argument(*spellings, **options)


def run(
    namespace: argparse.Namespace, profile: Callable[[], Profile], model: "Model | None" = None
) -> int:
    """Carry out a parsed command, and return its exit status. Only Hermes has a `model`."""
    verb = namespace.recall_verb
    command = partial(_dream, model) if verb == "dream" else _COMMANDS.get(verb, _call_tool)
    try:
        result = attempt(lambda: command(namespace, profile))
        _print(verb, result, namespace.recall_json)
    except KeyboardInterrupt:
        kept = " What was done is kept; run it again to go on." if verb == "index" else ""
        print(f"Stopped.{kept}", file=sys.stderr)
        return DONE if verb == "watch" else INTERRUPTED
    except BrokenPipeError:
        # Whoever was reading has had enough, and Python must not flush to them again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    return _status(verb, result)


def _call_tool(namespace: argparse.Namespace, load: Callable[[], Profile]) -> Result:
    # Imported late: Hermes loads this module at every start, for its parser.
    from .library import library_for

    profile = replace(load(), exits_after_call=True)
    tool = next(tool for tool in TOOLS if tool.verb == namespace.recall_verb)
    given = {each.name: getattr(namespace, f"recall_{each.name}") for each in tool.arguments}
    if tool is SEARCH:
        given["query"] = " ".join(each.strip() for each in given["query"])
    if tool is not INDEX:
        return tool.call(library_for(profile), given)
    from .progress import ProgressBar

    limits = {name: limit for name, limit in _NO_LIMIT.items() if given[name] is None}
    with ProgressBar() as bar:
        return tool.call(library_for(profile, bar.show), given | limits)


def _semantic(namespace: argparse.Namespace, load: Callable[[], Profile]) -> Result:
    from .operations import semantic

    profile = load()
    if namespace.recall_state == "off":
        return semantic.turn_off(profile)
    if notice := semantic.download_notice(profile):
        print(notice, file=sys.stderr, flush=True)
    return semantic.turn_on(profile)


def _watch(namespace: argparse.Namespace, load: Callable[[], Profile]) -> Result:
    import psutil

    from .indexing.pool import lower_priority
    from .operations.watch import watch

    def say(line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    lower_priority(psutil.Process())
    for number, result in enumerate(watch(load, say)):
        if not number:
            say(printable(f"Watching {listed(result['roots'])}. Ctrl-C stops."))
        if not number or result["indexed"] or result["skipped"] or result["removed"]:
            _print("index", result, namespace.recall_json)
    return {}


def _lint(namespace: argparse.Namespace, load: Callable[[], Profile]) -> Result:
    from .library import library_for

    return library_for(replace(load(), exits_after_call=True)).lint()


def _dream(
    model: "Model | None", namespace: argparse.Namespace, load: Callable[[], Profile]
) -> Result:
    if not (profile := load()).settings.memory:
        raise BadArgument("There is nothing to dream of, since the memory setting is off.")
    if namespace.recall_undo and namespace.recall_dry_run:
        raise BadArgument("Give --undo or --dry-run, not both.")
    from .memory.dream import dream, undo

    if namespace.recall_undo:
        return undo(profile)
    if not model:
        raise BadArgument("A dream uses Hermes's model. Run `hermes recall dream`.")
    return dream(profile, model, is_dry=namespace.recall_dry_run)


_COMMANDS = {"lint": _lint, "semantic": _semantic, "watch": _watch}


def _print(verb: str, result: Result, as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON is UTF-8 everywhere; a terminal shows what it can.
        sys.stdout.reconfigure(encoding="utf-8" if as_json else None, errors="replace")
    if as_json:
        print(to_json(result), flush=True)
    elif "error" in result:
        print(f"recall: {render(verb, result)}", file=sys.stderr)
    else:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(render(verb, result, colour=colour), flush=True)
        if verb == "open":
            _print_after_text(result)


def _print_after_text(result: Result) -> None:
    more = f"More follows: add --offset {result['next_offset']}" if result["truncated"] else ""
    if aside := " ".join(filter(None, [result.get("note"), more])):
        print(aside, file=sys.stderr)


def _status(verb: str, result: Result) -> int:
    if "error" in result or (verb == "index" and not result["roots"]):
        return ERROR
    found_nothing = result.get("count") == 0 or (verb == "open" and not result["text"])
    return NO_MATCH if found_nothing else DONE
