"""Runs `recall ui`: the page's files, and its calls behind a token, on loopback."""

import asyncio
import secrets
import webbrowser
from collections.abc import Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ..profile import Profile
from ..server.guard import Guard
from ..server.listening import listen, run_app
from .routes import respond

DEFAULT_PORT = 7734
_HOST = "127.0.0.1"
_FILES = Path(__file__).parents[2] / "dashboard"


def serve_page(
    load_profile: Callable[[], Profile], say: Callable[[str], None], port: int, *, opens: bool
) -> None:
    token = secrets.token_urlsafe(32)
    with listen(_HOST, port) as listener:
        address = f"http://{_HOST}:{listener.getsockname()[1]}/#token={token}"
        say(f"recall is at {address}\nCtrl-C stops it.")
        if opens:
            webbrowser.open(address)
        asyncio.run(run_app(_app(load_profile, token), listener))


def _app(load_profile: Callable[[], Profile], token: str) -> ASGIApp:
    async def call(request: Request) -> Response:
        return await respond(request, request.path_params["name"], load_profile)

    calls = Guard(Router([Route("/{name}", call, methods=["POST"])]), token, _HOST, [])
    return Router([Mount("/api", calls), Mount("/", StaticFiles(directory=_FILES, html=True))])
