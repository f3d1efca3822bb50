"""What does recall register with Hermes?"""

import argparse
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from .. import cli
from ..edge import Result, attempt, to_json
from ..errors import RecallError
from ..service import service_for
from ..settings import Settings
from ..tools import TOOLS, Tool, is_met
from . import slash
from .audience import note_arrival, require_private, speaker_of
from .hooks import Hooks
from .host import ask_model, current_profile, current_settings
from .reference import make_provider
from .turns import Turns

_SKILLS = Path(__file__).parents[2] / "skills"


def register(ctx: Any) -> None:
    settings, turns = _settings_at_start(ctx), Turns()
    for tool in TOOLS:
        if is_met(tool.needs, settings):
            schema, handler = tool.schema(settings), _handler(ctx, tool, turns)
            ctx.register_tool(name=tool.name, toolset="recall", schema=schema, handler=handler)
    hooks = Hooks(ctx, turns)
    ctx.register_hook("pre_llm_call", hooks.pre_llm_call)
    ctx.register_hook("post_llm_call", hooks.post_llm_call)
    ctx.register_hook("on_session_start", hooks.on_session_start)
    ctx.register_hook("pre_gateway_dispatch", note_arrival)
    ctx.register_command(
        "recall", slash.make_handler(ctx), description=cli.DESCRIPTION, args_hint=slash.ARGUMENTS
    )

    def run_command(namespace: argparse.Namespace) -> None:
        raise SystemExit(cli.run(namespace, lambda: current_profile(ctx), partial(ask_model, ctx)))

    ctx.register_cli_command("recall", cli.DESCRIPTION, cli.add_commands, run_command)
    skills = {"documents": "Find, read and cite the user's own documents."}
    if settings.has_notes:
        skills["notes"] = "Read the user's notes, and know when to write one."
    for name, description in skills.items():
        ctx.register_skill(name, _SKILLS / name / "SKILL.md", description)
    if hasattr(ctx, "register_context_reference"):
        ctx.register_context_reference(make_provider(ctx))


def _settings_at_start(ctx: Any) -> Settings:
    try:
        return current_settings(ctx)
    except (RecallError, ImportError):
        return Settings()  # the first use says what is wrong


def _handler(ctx: Any, tool: Tool, turns: Turns) -> Callable[..., str]:
    def call(arguments: object, task_id: str, session_id: str) -> Result:
        turn = turns.find(task_id, session_id)
        profile = current_profile(ctx, turn.speaker if turn else speaker_of(session=session_id))
        require_private(profile.settings)
        return service_for(profile).call(tool, arguments if isinstance(arguments, Mapping) else {})

    def handle(arguments: object = None, task_id: str = "", session_id: str = "", **_: Any) -> str:
        return to_json(attempt(lambda: call(arguments, task_id, session_id)))

    return handle
