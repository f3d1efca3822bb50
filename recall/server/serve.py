"""Runs `recall serve`: one transport, and a watcher that keeps the index current."""

import asyncio
from collections.abc import Callable
from concurrent.futures import wait
from threading import Event

from ..api.responses import error_message_of
from ..errors import BadArgument, ServerError
from ..operations.watch import watch
from ..profile import Profile
from ..support import coercion
from ..support.requirements import pip_command
from ..support.threads import in_thread
from .endpoints import Endpoints

DEFAULT_PORT = 7733
_RETRY_SECONDS = 3


def serve(
    load_profile: Callable[[], Profile],
    say: Callable[[str], None],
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
    endpoints, stop = Endpoints(load_profile, allow_write=allow_write), Event()
    watcher = in_thread("watcher", _watch_until_stopped, endpoints, say, stop)
    try:
        if http:
            address = (host or "127.0.0.1").strip("[]")
            asyncio.run(serve_http(endpoints, address, port_number, allow_host or [], say))
        else:
            asyncio.run(serve_stdio(endpoints))
    finally:
        stop.set()
        wait([watcher], 1)  # Python must not exit while this thread waits inside watchfiles


def _watch_until_stopped(endpoints: Endpoints, say: Callable[[str], None], stop: Event) -> None:
    """Restart the watcher after an error: there may be no folder yet, or a full disk."""

    def run() -> None:
        for _ in watch(endpoints.profile, say, stop, endpoints.has_pending_work):
            pass

    last_error = ""
    while not stop.is_set():
        if (error := error_message_of(run)) and error != last_error:
            say(last_error := error)
        stop.wait(_RETRY_SECONDS)
