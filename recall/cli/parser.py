"""Parses the command line of `recall` and `hermes recall`, and gives the exit status."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ..api.responses import Result, attempt
from ..api.tools import LIST, OPEN, SEARCH, TOOLS, Argument
from ..profile import Profile
from ..settings import Settings
from ..support.hermes_home import default_home
from ..support.version import version

if TYPE_CHECKING:
    from ..memory.dream.draft import Model

DONE, NO_MATCH, ERROR = 0, 1, 2
INTERRUPTED = 130
DESCRIPTION = "Find the document you mean, and the page."

_EXAMPLES = {
    "index": "recall index ~/Documents",
    "search": "recall search how much notice do I give my landlord",
    "list": "recall list Tesco --after 2025 --before 2025 --sum",
    "open": 'recall open lease.pdf --where "page 3", or after a search: recall open 2',
    "stats": "recall stats ~/Documents/lease.pdf",
    "forget": "recall forget ~/Documents/Medical",
    "note": 'recall note "The boiler is serviced in May" --page House',
}
_JSON = Argument("json", "flag", "Print the result as JSON")
_CSV = Argument("csv", "flag", "Print every row as CSV, for a spreadsheet")
_IMAGE = Argument("image", "text", "Save the page or picture to this new file")
# The commands that are not tools.
_OTHER_COMMANDS = {
    "watch": ("Keep the remembered folders current until stopped.", [_JSON]),
    "unlock": ("Ask for a password, and index the locked files that it opens.", [_JSON]),
    "ocr": ("Read scans and pictures of text, with an engine that is downloaded once.", [_JSON]),
    "semantic": ("Also search by meaning, with a small model that is downloaded once.", [_JSON]),
    "lint": ("List what is amiss in the notes, such as links that lead nowhere.", [_JSON]),
    "config": ("Print the settings that are in force, and the folders in use.", [_JSON]),
    "dream": (
        "Fold new conversations into the notes, with Hermes's model.",
        [
            Argument("dry_run", "flag", "Show the changes as a diff, and make none"),
            Argument("force", "flag", "Go over the pages again, even with nothing new"),
            Argument("imported", "flag", "Dream over imported conversations, oldest first"),
            Argument("passes", "text", "With --imported: how many passes to make, 5 by default"),
            Argument("undo", "flag", "Take back the last dream"),
            _JSON,
        ],
    ),
    "import": (
        "Take in Hermes's past conversations, and its own memory.",
        [Argument("dry_run", "flag", "Say what would be imported, and save nothing"), _JSON],
    ),
    "drafts": ("List, show, accept or reject the archivist's edits to your pages.", [_JSON]),
    "doctor": (
        "Check that recall works, and say how to mend what does not.",
        [Argument("install", "flag", "Check only the install, which is quick"), _JSON],
    ),
    "ui": (
        "See your documents in the browser.",
        [
            Argument("port", "text", "By default 7734, or a free one if that is busy"),
            Argument("no_open", "flag", "Only print the address"),
        ],
    ),
    "serve": (
        "Offer the index to other agents and machines, as an MCP server.",
        [
            Argument("allow_write", "flag", "Also offer index, forget and note"),
            Argument("http", "flag", "Speak HTTP, with a token, instead of stdio"),
            Argument("host", "text", "The address to listen on: 127.0.0.1 by default"),
            Argument("port", "text", "7733 by default; 0 for any that is free"),
            Argument("allow_host", "list", "A further name by which clients reach it"),
        ],
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="recall", description=DESCRIPTION)
    add_commands(parser)

    def load_profile() -> Profile:
        home = default_home()
        return Profile(home, Settings.load(home))

    return run(parser.parse_args(argv), load_profile)


class _Parser(argparse.ArgumentParser):
    """A parser that lets the words of a search or a list start with a hyphen."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.prog.endswith((" search", " list")):
            # `-hotel` excludes a word. After a space, argparse does not take it for a flag.
            args = [f" {each}" if re.match(r"-(?!h$)[^-\d]", each) else each for each in args]
        return super().parse_known_args(args, namespace)


def add_commands(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="version", version=f"recall {version()}")
    # Destinations are prefixed, because `hermes` parses into the same namespace.
    commands = parser.add_subparsers(dest="recall_verb", metavar="COMMAND", parser_class=_Parser)
    for tool in TOOLS:
        example = f"Example: {_EXAMPLES[tool.verb]}"
        command = commands.add_parser(
            tool.verb, help=tool.summary, description=tool.summary, epilog=example
        )
        first, *flags = tool.arguments
        nargs = "*" if tool in (SEARCH, LIST) or first.kind == "list" else "?"
        command.add_argument(
            f"recall_{first.name}",
            metavar=first.name.upper(),
            nargs=None if tool is OPEN else nargs,
            help=first.description,
        )
        for flag in (*flags, *[_CSV] * (tool is LIST), _JSON):
            _add_flag(command, _IMAGE if flag.name == "image" else flag)
    for verb, (summary, flags) in _OTHER_COMMANDS.items():
        command = commands.add_parser(verb, help=summary, description=summary)
        if verb == "unlock":
            command.add_argument("recall_path", metavar="PATH", help="A file or a folder")
        if verb == "drafts":
            actions = ["list", "show", "accept", "reject"]
            command.add_argument("recall_action", nargs="?", default="list", choices=actions)
            command.add_argument("recall_numbers", metavar="NUMBER", nargs="*", help="Which drafts")
        if verb in ("ocr", "semantic"):
            command.add_argument("recall_state", metavar="on|off", choices=["on", "off"])
        for flag in flags:
            _add_flag(command, flag)


def _add_flag(command: argparse.ArgumentParser, flag: Argument) -> None:
    spellings = dict.fromkeys([f"--{flag.name.replace('_', '-')}", f"--{flag.name}"])
    options: dict[str, Any] = {"dest": f"recall_{flag.name}", "help": flag.description}
    if flag.kind == "flag":
        options["action"] = "store_true"
    else:
        options["action"] = "append" if flag.kind in ("list", "fields") else "store"
        options["metavar"] = "FILE" if flag is _IMAGE else flag.name.upper()
    command.add_argument(*spellings, **options)


def run(
    namespace: argparse.Namespace,
    load_profile: Callable[[], Profile],
    model: "Model | None" = None,
    importer: Callable[[Profile, bool], Result] | None = None,
) -> int:
    """Carry out a parsed command, and return its exit status. Only Hermes gives the last two."""
    # Imported late: Hermes loads this module at every start, for its parser.
    from .commands import Command, set_output_encoding, show

    arguments = {k.removeprefix("recall_"): v for k, v in vars(namespace).items() if "recall_" in k}
    verb, as_json = arguments.pop("verb") or "", arguments.pop("json", False)
    command = Command(verb, as_json, arguments, load_profile, model, importer)
    set_output_encoding(command.as_json)
    try:
        if result := attempt(command.run):
            has_paths = "results" in result or "rows" in result
            is_local = has_paths and not load_profile().settings.server_url
            show("csv" if arguments.get("csv") else verb, result, command.as_json, links=is_local)
    except KeyboardInterrupt:
        goes_on = verb in ("index", "import") or arguments.get("imported")
        kept = " What was done is kept; run it again to go on." if goes_on else ""
        print(f"Stopped.{kept}", file=sys.stderr)
        return DONE if verb in ("watch", "serve", "ui") else INTERRUPTED
    except BrokenPipeError:
        # The pipe's reader, such as `head`, has gone. Python must not flush to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # noqa: TID251
        return DONE
    return _exit_status(verb, result)


def _exit_status(verb: str, result: Result) -> int:
    if "error" in result or result.get("faults") or (verb == "index" and not result["roots"]):
        return ERROR
    if verb == "unlock" and result["still_locked"] and not result["unlocked"]:
        return NO_MATCH
    found_nothing = 0 in (result.get("count"), result.get("total")) or (
        verb == "open"
        and not any(map(result.get, ("text", "outline", "neighbours", "route")))
        and not {"image", "changes", "saved"} & result.keys()
    )
    return NO_MATCH if found_nothing else DONE
