"""Keeps other sites away from `recall ui`, and tells the browser to run only the page's code."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..api.wire import is_loopback
from ..server.guard import host_of, is_same_origin, json_response

_CONTENT_POLICY = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
]
_HEADERS = {
    "Content-Security-Policy": "; ".join(_CONTENT_POLICY),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def protected(app: ASGIApp) -> ASGIApp:
    """The app, with the host and origin of every request checked and the policy on every reply."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request, answer = Request(scope), app
        if not is_loopback(host_of(request)):
            answer = json_response({"error": "Use the address that `recall ui` printed."}, 421)
        elif not is_same_origin(request):
            answer = json_response({"error": "Requests from other sites are refused."}, 403)
        await answer(scope, receive, send_with_headers)

    return serve
