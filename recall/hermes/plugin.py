"""What does recall register with Hermes?"""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .. import cli
from ..tools import TOOLS, Result, Tool, attempt, to_json
from . import slash
from .audience import note_arrival, require_private
from .hooks import Hooks
from .host import current_profile
from .reference import make_provider

_SKILL = Path(__file__).parents[2] / "skills" / "documents" / "SKILL.md"


def register(ctx: Any) -> None:
    for tool in TOOLS:
        ctx.register_tool(
            name=tool.name, toolset="recall", schema=tool.schema(), handler=_handler(ctx, tool)
        )
    hooks = Hooks(ctx)
    ctx.register_hook("pre_llm_call", hooks.pre_llm_call)
    ctx.register_hook("on_session_start", hooks.on_session_start)
    ctx.register_hook("pre_gateway_dispatch", note_arrival)
    ctx.register_command(
        "recall", slash.make_handler(ctx), description=cli.DESCRIPTION, args_hint=slash.ARGUMENTS
    )

    def run_command(namespace: argparse.Namespace) -> None:
        raise SystemExit(cli.run(namespace, lambda: current_profile(ctx)))

    ctx.register_cli_command("recall", cli.DESCRIPTION, cli.add_commands, run_command)
    ctx.register_skill("documents", _SKILL, "Find, read and cite the user's own documents.")
    if hasattr(ctx, "register_context_reference"):
        ctx.register_context_reference(make_provider(ctx))


def _handler(ctx: Any, tool: Tool) -> Callable[..., str]:
    def call(arguments: object) -> Result:
        from ..library import library_for

        profile = current_profile(ctx)
        require_private(profile.settings)
        return tool.call(library_for(profile), arguments if isinstance(arguments, Mapping) else {})

    return lambda arguments=None, **_: to_json(attempt(lambda: call(arguments)))
