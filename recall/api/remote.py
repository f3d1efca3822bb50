"""A client that uses another machine's `recall serve --http` in place of a local index.

`http.client` follows no redirect and uses no proxy, so the token goes to the named host alone.
"""

import http.client
import json
import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import urlsplit

from ..errors import BadArgument, RecallError, ServerError
from ..hints.classifier import is_worth_a_search
from ..hints.cues import find_cues, trim_middle
from ..hints.files import Hint, Offer
from ..hints.sentences import exchange_if_needed, may_need_memory
from ..operations.references import opening_for
from ..profile import Profile, Speaker
from ..store.atomic_files import make_private
from ..support.threads import in_thread
from ..support.wording import add_note
from .responses import Result
from .tools import NOTE, Tool
from .wire import MCP_ROUTE, RECALL_ROUTE, is_loopback, read_token

logger = logging.getLogger(__name__)

_CONNECT_SECONDS = 3
HINT_SECONDS, _REFERENCE_SECONDS, _TOOL_SECONDS = 1.4, 15, 240
RETRY_SECONDS = 10
_MAX_RESPONSE_BYTES = 5_000_000
_MAX_ALREADY_CHARS = 60_000
_STATUS_MESSAGES = {
    401: "it does not accept the token. Set RECALL_TOKEN to the server's",
    404: "there is no recall at that address. Check the server_url setting",
}

_warned: set[tuple[str, str]] = set()


class RemoteService:
    """Answers from the server in `server_url`. Once it is down, turns stop waiting for it."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self._url = profile, profile.settings.server_url.strip()
        try:
            self._parts = parts = urlsplit(self._url)
            self._host, self._port = parts.hostname or "", parts.port
        except ValueError:
            self._host = ""
        if not self._host or parts.scheme not in ("http", "https") or parts.username or parts.query:
            raise BadArgument("The recall setting server_url must be like http://laptop:7733.")
        # Holds the URL of a server that is down. It is a file since a turn may be a new process.
        self._down_marker = profile.data / "recall-server-down"

    def call(self, tool: Tool, arguments: Mapping[str, object]) -> Result:
        if self._is_marked_down():
            self._request("ping", _CONNECT_SECONDS)  # gives up in seconds, a call in minutes
        result = self._request("call", _TOOL_SECONDS, name=tool.name, arguments=dict(arguments))
        add_note(result, self._plain_http_warning("result"))
        return result

    def hint(self, message: str, already: str, earlier: Sequence[str] = ()) -> Hint | None:
        if not (earlier or is_worth_a_search(find_cues(message)) or may_need_memory(message)):
            return None
        settings, is_down = self._profile.settings, self._is_marked_down()
        if is_down and not self._claim_retry():
            return None
        fields = {
            "message": trim_middle(message),
            "already": already[-_MAX_ALREADY_CHARS:],
            "earlier": [trim_middle(each) for each in earlier],
            "exchange": exchange_if_needed(message, self._profile.last_exchange),
            "max_hints": settings.max_hints,
            "quiet_paths": [*settings.quiet_paths, *settings.excludes],
        }
        # On a thread, since a socket's timeout covers neither DNS nor a response that trickles in.
        answer = in_thread("remote", lambda: self._request("hint", _REFERENCE_SECONDS, **fields))
        # Few people read the log, so a tool's result still says it too.
        if warning := self._plain_http_warning("log"):
            logger.warning("%s", warning)
        if is_down:
            return None  # the request is only a retry: if it succeeds, the next turn has a hint
        try:
            reply = answer.result(HINT_SECONDS)
        except (TimeoutError, ServerError) as error:
            logger.warning("recall has no hint from its server. %s", error)
            self._mark_down()
            return None
        offers = [Offer(*each) for each in reply.get("offers", ())]
        return Hint(*found)._replace(offers=offers) if (found := reply.get("hint")) else None

    def attach(self, target: str, room: int, already: str) -> str:
        fields = {"target": target[:2000], "room": room, "already": already[-_MAX_ALREADY_CHARS:]}
        try:
            if self._check_down():
                raise self._error("it does not answer, or did not a moment ago")
            answer = self._request("attach", _REFERENCE_SECONDS, **fields)
        except ServerError as error:
            answer = {"error": str(error)}
        return str(answer.get("text") or f"{opening_for(target)}: {answer.get('error')}")[:room]

    def complete(self, typed: str, limit: int) -> list[str]:
        if self._check_down():
            return []
        answer = self._request("complete", HINT_SECONDS, typed=typed, limit=limit)
        return list(answer.get("paths", []))

    def ping(self) -> str:
        """Raises unless the server answers, and marks nothing. Returns any warning about it."""
        self._post("ping", _CONNECT_SECONDS, {})
        return self._plain_http_warning("result")

    def _request(self, route: str, seconds: float, **fields: object) -> dict[str, Any]:
        """The server's answer. A failure marks it as down, and a quick answer clears that."""
        started = time.monotonic()
        try:
            answer = self._post(route, seconds, fields)
        except ServerError:
            self._mark_down()
            raise
        if time.monotonic() - started < HINT_SECONDS:
            with suppress(OSError):
                self._down_marker.unlink()
        return answer

    def _post(self, route: str, seconds: float, fields: dict[str, object]) -> dict[str, Any]:
        profile, speaker = self._profile, self._profile.speaker or Speaker()
        if not (token := read_token(profile.data, profile.token)):
            raise self._error("there is no token here. Set RECALL_TOKEN to the server's")
        speaker = speaker if profile.person else replace(speaker, sender="")
        # Only a note is checked against the person's message.
        said = speaker.message if fields.get("name") == NOTE.name else None
        speaker = replace(speaker, message=said and trim_middle(said))
        body = json.dumps(fields | {"speaker": asdict(speaker)}).encode()
        path = self._parts.path.rstrip("/").removesuffix(MCP_ROUTE) + RECALL_ROUTE + route
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        is_secure = self._parts.scheme == "https"
        connection_class = http.client.HTTPSConnection if is_secure else http.client.HTTPConnection
        try:
            connection = connection_class(self._host, self._port, timeout=_CONNECT_SECONDS)
            with closing(connection):
                connection.connect()
                connection.sock.settimeout(seconds)
                connection.request("POST", path, body, headers)
                response = connection.getresponse()
                status, data = response.status, response.read(_MAX_RESPONSE_BYTES)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", "") or type(error).__name__
            advice = "Check that `recall serve --http` runs there"
            raise self._error(f"it does not answer ({cause}). {advice}") from error
        if 300 <= status < 400:
            raise self._error("it redirects, and the token is not sent on. Give the final address")
        answer = None
        with suppress(ValueError):
            answer = json.loads(data)
        if status == 200 and isinstance(answer, dict):
            return answer
        message = isinstance(answer, dict) and str(answer.get("error"))[:200].rstrip(".")
        raise self._error(
            _STATUS_MESSAGES.get(status) or message or f"its answer ({status}) is not recall's"
        )

    def _error(self, reason: str) -> ServerError:
        return ServerError(f"The recall server at {self._url} cannot be used: {reason}.")

    def _check_down(self) -> bool:
        """Whether the server is marked as down. If a retry is due, it starts in the background."""
        if (is_down := self._is_marked_down()) and self._claim_retry():
            in_thread("remote", self._request, "ping", HINT_SECONDS)
        return is_down

    def _is_marked_down(self) -> bool:
        with suppress(OSError, ValueError):
            return self._down_marker.read_text("utf-8") == self._url
        return False

    def _claim_retry(self) -> bool:
        """Whether a retry is due. If so, the wait for the next one starts again."""
        with suppress(OSError):
            if abs(time.time() - self._down_marker.stat().st_mtime) < RETRY_SECONDS:
                return False
        self._mark_down()
        return True

    def _mark_down(self) -> None:
        with suppress(OSError, RecallError):
            make_private(self._profile.data)
            self._down_marker.write_text(self._url, "utf-8")

    def _plain_http_warning(self, destination: str) -> str:
        """The warning, once in a process for each destination, and "" after that."""
        key = self._url, destination
        if self._parts.scheme == "https" or is_loopback(self._host) or key in _warned:
            return ""
        _warned.add(key)
        return (
            f"{self._url} is plain HTTP, so the network can read the token, the messages and the "
            "documents. Use HTTPS, a tunnel or a private network."
        )
