"""Listens on a port, and serves an ASGI application there."""

import socket

import uvicorn
from starlette.types import ASGIApp

from ..errors import ServerError

_MAX_CONNECTIONS = 256


def listen(host: str, port: int, flags: str) -> socket.socket:
    """`flags` are those of the command line with which to choose another address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        advice = f"Give another {flags}."
        raise ServerError(f"recall cannot listen on {host}:{port} ({error}). {advice}") from error
    # Without this, Nagle's algorithm holds each response's body for 40 ms after its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def run_app(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        limit_concurrency=_MAX_CONNECTIONS,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=2,
    )
    await uvicorn.Server(config).serve([listener])
