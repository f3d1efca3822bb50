"""Registers recall's tools, hooks, commands and skills with Hermes."""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..api.responses import Result, attempt, split_image, to_json
from ..api.tools import TOOLS, Tool, is_enabled
from ..cli import parser
from ..errors import RecallError
from ..profile import Profile, Speaker
from ..settings import Settings
from ..support.wording import add_note
from . import archivist, interruptions, slash
from .access.permissions import GuardedService
from .access.speakers import Speakers
from .config import current_settings, is_agent_sandboxed
from .delivery import as_written, for_model
from .hooks import Hooks
from .host import ask_model, current_profile
from .reference import make_provider
from .turns import Turns

_SKILLS = Path(__file__).parents[2] / "skills"
_CANNOT_SEE = "The image was not delivered, as this model cannot see. Only its text is here."


def register(ctx: Any) -> None:
    settings, turns = _settings_at_start(ctx), Turns()
    speakers = Speakers(turns)
    for tool in TOOLS:
        if is_enabled(tool.needs, settings):
            schema = archivist.as_shown(tool, settings).schema(settings)
            handler = _tool_handler(ctx, tool, speakers, turns)
            ctx.register_tool(name=tool.name, toolset="recall", schema=schema, handler=handler)
    hooks = Hooks(ctx, turns, speakers)
    ctx.register_hook("pre_llm_call", hooks.pre_llm_call)
    ctx.register_hook("post_llm_call", hooks.post_llm_call)
    ctx.register_hook("on_session_start", hooks.on_session_start)
    ctx.register_hook("pre_gateway_dispatch", hooks.pre_gateway_dispatch)
    for name in ("on_session_end", "on_session_finalize"):
        ctx.register_hook(name, partial(interruptions.turn_or_session_ended, ctx))
    ctx.register_hook("subagent_start", speakers.subagent_start)
    ctx.register_command(
        "recall",
        slash.make_handler(ctx, speakers),
        description=parser.DESCRIPTION,
        args_hint=slash.ARGUMENTS,
    )

    def run_command(namespace: argparse.Namespace) -> None:
        load_profile, model = partial(current_profile, ctx), partial(ask_model, ctx)
        raise SystemExit(parser.run(namespace, load_profile, model, _import_all))

    ctx.register_cli_command("recall", parser.DESCRIPTION, parser.add_commands, run_command)
    skills = {"documents": "Find, read and cite the user's own documents."}
    if settings.has_notes:
        skills["notes"] = "Read the user's notes, and know when to write one."
    if settings.memory and not settings.server_url:
        skills["archivist"] = "For a nightly cron job: draft edits to the user's own pages."
    for name, description in skills.items():
        ctx.register_skill(name, _SKILLS / name / "SKILL.md", description)
    if hasattr(ctx, "register_context_reference"):
        ctx.register_context_reference(make_provider(ctx, speakers))


def _import_all(profile: Profile, is_dry: bool) -> Result:
    from .moving_in import import_all

    return import_all(profile, is_dry)


def _settings_at_start(ctx: Any) -> Settings:
    try:
        return current_settings(ctx)
    except (RecallError, ImportError):
        return Settings()  # the first use says what is wrong


def _tool_handler(ctx: Any, tool: Tool, speakers: Speakers, turns: Turns) -> Callable[..., object]:
    """The function that Hermes calls for a tool. It returns JSON, and errors in that too."""

    def call(arguments: object, speaker: Speaker) -> Result:
        profile = replace(current_profile(ctx, speaker), agent_is_sandboxed=is_agent_sandboxed())
        given = dict(arguments) if isinstance(arguments, Mapping) else {}
        if isinstance(path := given.get("path"), str):
            given["path"] = as_written(path)
        return archivist.answer(profile, tool, given) or GuardedService(profile).call(tool, given)

    def handle(
        arguments: object = None, task_id: str = "", session_id: str = "", **_: Any
    ) -> object:
        speaker = speakers.of_tool(task_id, session_id)
        result = attempt(lambda: call(arguments, speaker))
        interruptions.tool_answered(ctx, turns.find(task_id, session_id), result)
        return _for_hermes(result, speaker)

    return handle


def _for_hermes(result: Result, speaker: Speaker) -> str | dict[str, object]:
    """JSON, or with an image both what a model that can see gets and what any other does."""
    result, image = split_image(result)
    text = for_model(to_json(result), speaker)
    if not image:
        return text
    unseen = {key: value for key, value in result.items() if key != "image"}
    add_note(unseen, _CANNOT_SEE)
    url = f"data:{image['mime_type']};base64,{image['data']}"
    return {
        "_multimodal": True,
        "content": [
            {"type": "text", "text": text},
            {"type": "image_url", "image_url": {"url": url}},
        ],
        "text_summary": for_model(to_json(unseen), speaker),
    }
