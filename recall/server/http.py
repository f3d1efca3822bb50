"""The HTTP transport: MCP's streamable HTTP, and the routes that another recall calls."""

import secrets
from collections.abc import Callable
from pathlib import Path

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from ..api.wire import (
    MCP_ROUTE,
    RECALL_ROUTE,
    TOKEN_VARIABLE,
    environment_token,
    is_loopback,
    read_token,
    token_path,
)
from ..store.atomic_files import locked, replace_file
from .endpoints import Endpoints
from .guard import Guard, json_response
from .listening import listen, run_app
from .mcp_adapter import mcp_server, run_in_thread

_MIN_SAFE_TOKEN_CHARS = 16


async def serve_http(
    endpoints: Endpoints, host: str, port: int, allowed_hosts: list[str], say: Callable[[str], None]
) -> None:
    mcp = StreamableHTTPSessionManager(mcp_server(endpoints), json_response=True, stateless=True)
    data = endpoints.profile().data
    token = _read_or_create_token(data)
    app = Guard(_router(endpoints, mcp), token, host, allowed_hosts)
    with listen(host, port, "--host or --port") as listener:
        address = f"{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        token_source = TOKEN_VARIABLE if environment_token() else token_path(data)
        say(f"Serving http://{address}{MCP_ROUTE} with the token in {token_source}")
        if len(token) < _MIN_SAFE_TOKEN_CHARS:
            say("That token is short enough to guess. Unset it, and a good one is made.")
        if not is_loopback(host):
            say(
                "This is plain HTTP, which the network can read. Use a tunnel or a private network."
            )
        async with mcp.run():
            await run_app(app, listener)


def _router(endpoints: Endpoints, mcp: StreamableHTTPSessionManager) -> Router:
    async def mcp_route(request: Request) -> ASGIApp:
        response: ASGIApp = mcp.handle_request  # to Starlette, any ASGI application is a response
        return response

    async def recall_route(request: Request) -> Response:
        try:
            body = await request.json()
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            return json_response({"error": "The request is not a JSON object."}, 400)
        name = request.path_params["name"]
        return json_response(await run_in_thread(endpoints.answer, name, body))

    routes = [
        Route(MCP_ROUTE, mcp_route, methods=["POST"]),
        Route(MCP_ROUTE + "/", mcp_route, methods=["POST"]),
        Route(RECALL_ROUTE + "{name:path}", recall_route, methods=["POST"]),
    ]
    not_found = json_response({"error": f"MCP is at {MCP_ROUTE}."}, 404)
    return Router(routes, redirect_slashes=False, default=not_found)


def _read_or_create_token(data: Path) -> str:
    with locked(data, "recall-token", 10, "Another server is starting. Try again."):
        if not read_token(data):
            replace_file(token_path(data), secrets.token_urlsafe(32).encode())
        return read_token(data)
