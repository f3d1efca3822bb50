"""The one HTTP route by which the page calls recall, in both of its homes."""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from ..api.responses import Result, attempt
from ..profile import Profile, Speaker
from ..server.guard import json_response
from .calls import CALLS
from .download import Download

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


async def respond(request: Request, name: str, load_profile: Callable[[], Profile]) -> Response:
    try:
        arguments = await request.json()
    except (ValueError, RecursionError):
        arguments = None
    if name not in CALLS or not isinstance(arguments, dict):
        return json_response({"error": "The page has no such call."}, 400)

    def answer() -> Result:
        # The owner, in private: other people's conversations are not shown.
        outcome = CALLS[name](replace(load_profile(), speaker=Speaker()), arguments)
        return {"download": outcome} if isinstance(outcome, Download) else outcome

    result = await run_in_threadpool(attempt, answer)
    response = _attachment(result["download"]) if "download" in result else json_response(result)
    response.headers.update(_HEADERS)
    return response


def _attachment(file: Download) -> Response:
    name = quote(file.name, safe="", errors="replace")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(file.data, headers=headers, media_type="application/octet-stream")
