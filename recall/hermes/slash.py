"""Parses and runs the `/recall` chat command."""

import asyncio
import os
import re
from concurrent.futures import wait
from typing import Any

from ..api import background
from ..api.responses import Result, attempt
from ..api.service import service_for
from ..api.tools import FORGET, INDEX, LIST, SEARCH, STATS
from ..cli.render import render
from ..errors import BadArgument
from ..profile import Profile, Speaker
from ..support import fs
from ..support.paths import looks_like_path
from .access.permissions import GuardedService, is_private, require_owner
from .access.speakers import Speakers
from .delivery import as_reply, as_written
from .host import current_profile

ARGUMENTS = (
    "<query> | list [words] | index [path] | forget <path> | stats | ocr on|off | semantic on|off"
    " | help"
)
WAIT_SECONDS = 10.0
_LIST_ROWS = 20
_CONVERSATION = re.compile(
    r"(?:day )?(?P<day>\d{4}-\d\d-\d\d)|session (?P<session>\S+)"
    r"|(?:(?:--|—)?turn |(?=\d{4}-\d\d-\d\d-[0-9a-f]{6}$))(?P<turn>\S+)"
)
_DRAFTS = re.compile(r"(?:list|(?P<action>show|accept|reject)(?P<numbers>[\d ,]*| all))?")

HELP = """\
/recall <query>: search your documents
/recall list [words] [--after DATE] [--before DATE] [--sum]: list, count and total all that fit
/recall index [path] [--rebuild]: index a folder, or bring the remembered ones up to date
/recall forget <path> | all: remove a file or folder from the index, or clear the index
/recall forget conversations | turn <id>: delete your kept conversations, or one turn, for good
/recall stats [path]: what is indexed, or why a file is not findable
/recall drafts [show | accept | reject <number>]: the archivist's proposed edits to your pages
/recall config: the settings that are in force
/recall recent: with memory on, what was said and remembered last
/recall hubs: with notes on, the pages that are linked with the most others
/recall ocr on | off: read scans and pictures of text, with an engine that is downloaded once
/recall semantic on | off: also search by meaning, with a small model that is downloaded once
In a message, @recall:<query> or @recall:<path> brings in the matching passages."""


def make_handler(ctx: Any, speakers: Speakers) -> Any:
    # Async, because a gateway runs a plain handler on its event loop.
    async def handle(raw_args: str = "", platform: str = "", source: Any = None) -> str:
        line = as_written((raw_args or "").strip())
        speaker = speakers.of_command(line, platform, source)

        def work() -> Result:
            return {"text": _run_command(current_profile(ctx, speaker), line)}

        result = await asyncio.to_thread(attempt, work)
        text = str(result.get("text") or render("", result))
        return as_reply(text) if speaker.sender else text

    return handle


def _run_command(profile: Profile, line: str) -> str:
    call = GuardedService(profile).call
    if not line and is_private(profile.speaker or Speaker()):
        from ..cli.welcome import IN_CHAT, is_first_use, welcome

        if is_first_use(profile):
            return welcome(profile, IN_CHAT)
    verb, *others = line.split(maxsplit=1) or ["stats"]
    verb, rest = verb.lower(), "".join(others)
    # A verb counts only if what follows fits it: "index cards order" is a search.
    if verb == "help" and not rest:
        return HELP
    if verb in ("stats", "status") and (path := _as_path(profile, rest)) is not None:
        stats = render("stats", call(STATS, {"path": path}))
        progress = background.progress(profile) if profile.may_know_hidden_files else []
        return "\n".join([*progress, stats])
    if verb == "config" and not rest and profile.may_know_hidden_files:
        from ..operations.config import config

        return render("config", config(profile))
    if verb == "recent" and not rest and profile.settings.memory:
        return render("search", call(SEARCH, {}))
    if verb == "hubs" and not rest and (profile.vault or profile.settings.server_url):
        return render("stats", call(STATS, {"hubs": True}))
    if verb == "drafts" and profile.conversations and (asked := _DRAFTS.fullmatch(rest.lower())):
        return _drafts(profile, asked["action"] or "list", asked["numbers"] or "")
    if verb == "list" and not rest.lower().startswith("of "):
        return _list(call(LIST, {"limit": _LIST_ROWS} | _list_arguments(rest)))
    if verb == "index":
        # Phones turn two hyphens into a dash.
        flag = next((f for f in ("--rebuild", "—rebuild") if f in rest.split()), "")
        if (path := _as_path(profile, rest.replace(flag, "").strip())) is not None:
            return _index(profile, path, bool(flag))
    if verb == "forget":
        if rest.lower() in ("all", "--all"):
            return render("forget", call(FORGET, {"all": True}))
        # Deleting cannot be undone, so a folder of that name comes first.
        if rest.lower().lstrip("-—") == "conversations" and not _as_path(profile, rest):
            return render("forget", call(FORGET, {"conversations": True}))
        has_turns = profile.settings.memory or profile.settings.server_url
        if has_turns and (found := _CONVERSATION.fullmatch(rest)):
            return render("forget", call(FORGET, found.groupdict()))
        if (path := _as_path(profile, rest)) is not None:
            return render("forget", call(FORGET, {"path": path}))
    if verb == "unlock" and _as_path(profile, next(iter(rest.split()), "")) is not None:
        return "Never type a password in a chat. Run `recall unlock PATH` in a terminal."
    if verb in ("ocr", "semantic") and rest.lower() in ("on", "off"):
        return _switch(profile, verb, rest.lower() == "on")
    return render("search", call(SEARCH, {"query": line, "limit": 5}))


def _drafts(profile: Profile, action: str, numbers: str) -> str:
    from ..memory.archivist.review import review

    require_owner(profile)
    if not is_private(profile.speaker or Speaker()):
        raise BadArgument("Drafts quote your conversations. Ask in a private chat.")
    return render("drafts", review(profile, action, [numbers]))


def _list_arguments(text: str) -> dict[str, object]:
    """The words, and then each flag with all that follows it: `--after last year`."""
    # Phones turn two hyphens into a dash.
    words, *flags = re.split(r"(?:^|\s)(?:--|—)(?=[a-z])", text)
    arguments: dict[str, object] = {"words": words.strip()}
    known = {argument.name for argument in LIST.arguments}
    for flag in flags:
        name, *value = re.split(r"[\s=]+", flag.strip(), maxsplit=1)
        if (key := name.replace("-", "_")) not in known:
            raise BadArgument(f"/recall list has no --{name[:40]}.")
        if key == "sum":
            arguments |= {"sum": True, "words": " ".join([str(arguments["words"]), *value])}
        elif value:
            arguments[key] = value[0].strip("\"'“”‘’")
        else:
            raise BadArgument(f"--{name} needs a value.")
    return arguments


def _list(result: Result) -> str:
    more = result.get("next_offset") and f"More follows: add --offset {result['next_offset']}"
    return "\n".join(filter(None, [render("list", result), more]))


def _as_path(profile: Profile, text: str) -> str | None:
    """The path that `text` names, "" if it is empty, or None if it is just words."""
    if len(text) > 1 and text[0] in "\"'“‘" and text[-1] in "\"'”’":
        text = text[1:-1]
    # A server's paths are not on this machine, and only the owner may learn which exist here.
    may_check_disk = profile.may_know_hidden_files and not profile.settings.server_url
    folders = [profile.cwd or ".", os.path.expanduser("~")] if may_check_disk else []
    # A file dragged into a terminal has its spaces escaped.
    for spelling in (text, text.replace("\\ ", " ")):
        for folder in folders:
            if spelling and fs.lexists(path := os.path.join(folder, os.path.expanduser(spelling))):
                return path
    is_a_name = re.fullmatch(r"\S+[/\\]\S*|\S+\.[A-Za-z]{2,4}", text)
    return text if not text or looks_like_path(text) or is_a_name else None


def _index(profile: Profile, path: str, rebuild: bool) -> str:
    require_owner(profile)
    if profile.settings.server_url:
        given = {"path": path, "rebuild": rebuild, "budget_s": WAIT_SECONDS}
        return render("index", service_for(profile).call(INDEX, given))
    from ..operations.choose_roots import choose_roots

    job = background.IndexJob(profile, choose_roots(profile, [path] if path else [], rebuild))
    if wait([job.future], WAIT_SECONDS).done:
        return render("index", job.future.result())
    return f"{job.progress()} It goes on to the end; /recall stats shows how far it is."


def _switch(profile: Profile, verb: str, enabled: bool) -> str:
    from ..operations import ocr, semantic

    require_owner(profile)
    profile.require_local()
    feature = ocr if verb == "ocr" else semantic
    if not enabled:
        return render(verb, feature.turn_off(profile))
    notice = feature.download_notice(profile)
    job = background.start_setup(profile, "ocr" if verb == "ocr" else "semantic")
    # A download is announced at once, not when it is over.
    if not notice and wait([job.future], WAIT_SECONDS).done:
        return render(verb, job.future.result())
    return f"{notice} {job.name} is being set up; /recall stats shows how far it is.".strip()
