"""Checks every HTTP request before it is routed or parsed."""

import asyncio
import hmac
import socket
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..api.responses import Result, to_json
from ..api.wire import MAX_REQUEST_BYTES, is_loopback, parse_ip

MAX_CONCURRENT_REQUESTS = 32
BODY_TIMEOUT_SECONDS = 10
_TOO_LARGE = f"A request takes {MAX_REQUEST_BYTES:,} bytes at most."


class Guard:
    """ASGI middleware that checks a request's host, origin, token, method and size."""

    def __init__(self, app: ASGIApp, token: str, bound_to: str, hosts: Iterable[str]) -> None:
        self._app, self._token = app, token.encode()
        self._is_on_network = not is_loopback(bound_to)
        machine = socket.gethostname()
        short = machine.partition(".")[0]
        own_names = [bound_to, machine, short, f"{short}.local"] if self._is_on_network else []
        self._hosts = {_hostname(name) for name in (*hosts, *own_names)} - {""}
        self._active_requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            self._check(request)
            self._active_requests += 1
            try:
                with suppress(ClientDisconnect):
                    await self._app(scope, await _buffer_body(request), send)
            finally:
                self._active_requests -= 1
        except HTTPException as error:
            response = json_response({"error": error.detail}, error.status_code)
            response.headers.update(error.headers or {})
            await response(scope, receive, send)

    def _check(self, request: Request) -> None:
        if not self._is_known_host(host_of(request)):
            raise HTTPException(
                421, "The server does not go by that name. Start it with --allow-host."
            )
        if not is_same_origin(request):
            raise HTTPException(403, "Requests from web pages are refused.")
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        is_our_token = hmac.compare_digest(token.strip().encode("latin-1"), self._token)
        if not (is_our_token and scheme.lower() == "bearer"):
            challenge = {"WWW-Authenticate": "Bearer"}
            raise HTTPException(401, "The bearer token is missing or wrong.", challenge)
        if request.method != "POST":
            raise HTTPException(
                405, "The server keeps no streams or sessions. Use POST.", {"Allow": "POST"}
            )
        if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        if self._active_requests >= MAX_CONCURRENT_REQUESTS:
            raise HTTPException(
                503, "The server is busy. Try again in a moment.", {"Retry-After": "1"}
            )

    def _is_known_host(self, name: str) -> bool:
        # This stops DNS rebinding, in which a web page points its own domain at this machine.
        # A page cannot do that with an IP address.
        is_address = self._is_on_network and parse_ip(name) is not None
        return is_loopback(name) or name in self._hosts or is_address


def host_of(request: Request) -> str:
    return _hostname(request.headers.get("host", ""))


def is_same_origin(request: Request) -> bool:
    """False for a request that another site's page made."""
    host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
    return origin is None or origin.lower() in (f"http://{host}", f"https://{host}")


def json_response(result: Result, status: int = 200) -> Response:
    return Response(to_json(result), status, media_type="application/json")


async def _buffer_body(request: Request) -> Receive:
    """Read the whole body within the limits, and return an ASGI `receive` that gives it again."""
    body = b""
    try:
        async with asyncio.timeout(BODY_TIMEOUT_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_REQUEST_BYTES:
                    raise HTTPException(413, _TOO_LARGE)
    except TimeoutError:
        raise HTTPException(408, "The request took too long to arrive.") from None
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return receive


def _hostname(authority: str) -> str:
    """The host of a `host:port` text, in lower case. Empty if the text is malformed."""
    try:
        return "" if "@" in authority else urlsplit(f"//{authority}").hostname or ""
    except ValueError:
        return ""
