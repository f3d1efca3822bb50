"""Runs `recall serve`: one transport, and a watcher that keeps the index current."""

import asyncio
from collections.abc import Callable

from ..api import intake
from ..errors import BadArgument, ServerError
from ..profile import Profile
from ..support import coercion
from ..support.requirements import pip_command
from .endpoints import Endpoints
from .staying_current import keep_memory, watching

DEFAULT_PORT = 7733


def serve(
    load_profile: Callable[[], Profile],
    say: Callable[[str], None],
    model: "intake.Model | None",
    *,
    allow_write: bool,
    http: bool,
    host: str | None,
    port: str | None,
    allow_host: list[str] | None,
) -> None:
    """Serve until stopped. `say` prints a line for whoever started the server."""
    if not http and (host or port or allow_host):
        raise BadArgument("--host, --port and --allow-host need --http.")
    port_number = coercion.as_int("--port", port or DEFAULT_PORT)
    try:
        from .http import serve_http
        from .mcp_adapter import serve_stdio
    except ImportError as error:
        raise ServerError(
            f"recall serve needs the MCP SDK. Run: {pip_command('', 'serve')} (if Hermes manages "
            "that Python, use another, and run its `recall`)."
        ) from error
    endpoints = Endpoints(load_profile, allow_write=allow_write, can_dream=bool(model))
    with watching(endpoints.profile, say, endpoints.has_pending_work):
        if http:
            if allow_write:
                keep_memory(endpoints.profile, say, endpoints.has_new_turns, model)
            address = (host or "127.0.0.1").strip("[]")
            asyncio.run(serve_http(endpoints, address, port_number, allow_host or [], say))
        else:
            asyncio.run(serve_stdio(endpoints))
