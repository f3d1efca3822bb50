"""Runs `recall ui`: the page's files, and its calls behind a token, on loopback."""

import asyncio
import secrets
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route, Router
from starlette.types import ASGIApp

from ..errors import ServerError
from ..profile import Profile
from ..server.guard import Guard
from ..server.listening import listen, run_app
from ..server.staying_current import cached_until_changed, watching
from .browser import opening
from .files import file_routes
from .protection import protected
from .routes import respond

DEFAULT_PORT = 7734
_HOST = "127.0.0.1"


def serve_page(
    load_profile: Callable[[], Profile],
    say: Callable[[str], None],
    port: int | None,
    *,
    opens: bool,
) -> None:
    """Serve until stopped. With no `port` it takes the default one, or any if that is busy."""
    load_profile = cached_until_changed(load_profile)
    token, has_arrived = secrets.token_urlsafe(32), Event()
    with _listen(port) as listener, ExitStack() as beside:
        address = f"http://{_HOST}:{listener.getsockname()[1]}/#token={token}"
        say(f"recall is at {address}\nCtrl-C stops it.")
        if opens:
            beside.enter_context(opening(address, has_arrived))
        if not load_profile().settings.server_url:
            beside.enter_context(watching(load_profile, say, expects_folders=False))
        asyncio.run(run_app(_app(load_profile, token, has_arrived), listener))


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(ServerError):
            return listen(_HOST, DEFAULT_PORT, "--port")
    return listen(_HOST, port or 0, "--port")


def _app(load_profile: Callable[[], Profile], token: str, has_arrived: Event) -> ASGIApp:
    async def call(request: Request) -> Response:
        has_arrived.set()
        return await respond(request, request.path_params["name"], load_profile)

    calls = Guard(Router([Route("/{name}", call, methods=["POST"])]), token, _HOST, [])
    return protected(Router([Mount("/api", calls), *file_routes()], redirect_slashes=False))
