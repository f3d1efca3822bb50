"""Posts a request to the server in `server_url`, and says why if that fails.

`http.client` follows no redirect and uses no proxy, so the token goes to the named host alone.
"""

import http.client
import json
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any
from urllib.parse import urlsplit

from ..errors import BadArgument, ServerError, TooLarge
from ..profile import Profile
from .wire import MAX_REQUEST_BYTES, MCP_ROUTE, RECALL_ROUTE, is_loopback, read_token

CONNECT_SECONDS = 3
_MAX_RESPONSE_BYTES = 5_000_000
_STATUS_MESSAGES = {
    401: "it does not accept the token. Set RECALL_TOKEN to the server's",
    404: "there is no recall at that address. Check the server_url setting",
}

_warned: set[tuple[str, str]] = set()


class Connection:
    """One server's address, and this profile's token for it."""

    def __init__(self, profile: Profile) -> None:
        self._profile, self.url = profile, profile.settings.server_url.strip()
        try:
            self._parts = parts = urlsplit(self.url)
            self._host, self._port = parts.hostname or "", parts.port
        except ValueError:
            self._host = ""
        if not self._host or parts.scheme not in ("http", "https") or parts.username or parts.query:
            raise BadArgument("The recall setting server_url must be like http://laptop:7733.")

    def post(self, route: str, seconds: float, fields: Mapping[str, object]) -> dict[str, Any]:
        if not (token := read_token(self._profile.data, self._profile.token)):
            raise self.error("there is no token here. Set RECALL_TOKEN to the server's")
        body = json.dumps(fields).encode()
        if len(body) > MAX_REQUEST_BYTES:
            raise TooLarge("The request is over 1 MB, which the recall server does not take.")
        path = self._parts.path.rstrip("/").removesuffix(MCP_ROUTE) + RECALL_ROUTE + route
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        is_secure = self._parts.scheme == "https"
        connection_class = http.client.HTTPSConnection if is_secure else http.client.HTTPConnection
        try:
            connection = connection_class(self._host, self._port, timeout=CONNECT_SECONDS)
            with closing(connection):
                connection.connect()
                connection.sock.settimeout(seconds)
                connection.request("POST", path, body, headers)
                response = connection.getresponse()
                status, data = response.status, response.read(_MAX_RESPONSE_BYTES)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "strerror", "") or type(error).__name__
            advice = "Check that `recall serve --http` runs there"
            raise self.error(f"it does not answer ({cause}). {advice}") from error
        if 300 <= status < 400:
            raise self.error("it redirects, and the token is not sent on. Give the final address")
        if status == 413:
            raise TooLarge(f"The recall server at {self.url} takes no request that is so large.")
        answer = None
        with suppress(ValueError):
            answer = json.loads(data)
        if status == 200 and isinstance(answer, dict):
            return answer
        message = isinstance(answer, dict) and str(answer.get("error"))[:200].rstrip(".")
        raise self.error(
            _STATUS_MESSAGES.get(status) or message or f"its answer ({status}) is not recall's"
        )

    def error(self, reason: str) -> ServerError:
        return ServerError(f"The recall server at {self.url} cannot be used: {reason}.")

    def plain_http_warning(self, destination: str) -> str:
        """The warning, once in a process for each destination, and "" after that."""
        key = self.url, destination
        if self._parts.scheme == "https" or is_loopback(self._host) or key in _warned:
            return ""
        _warned.add(key)
        return (
            f"{self.url} is plain HTTP, so the network can read the token, the messages and the "
            "documents. Use HTTPS, a tunnel or a private network."
        )
