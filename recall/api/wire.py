"""What a server and its clients share: the routes, the size limit and the token."""

import ipaddress
import os
from pathlib import Path

from ..errors import ServerError

MCP_ROUTE = "/mcp"
# Another recall does not use MCP: it needs more than the tools, and its Hermes may lack the SDK.
RECALL_ROUTE = "/recall/v1/"
MAX_REQUEST_BYTES = 1_000_000
MAX_CHAT_LINES = 5000
TOKEN_VARIABLE = "RECALL_TOKEN"  # the only secret that recall takes from the environment


def token_path(data: Path) -> Path:
    return data / "recall-token"


def environment_token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def read_token(data: Path, variable: str | None = None) -> str:
    """The token in `RECALL_TOKEN`, else in the token file, else "".

    `variable` stands in for the environment's value, which may be another Hermes profile's.
    """
    token = environment_token() if variable is None else variable.strip()
    try:
        token = token or token_path(data).read_text("utf-8-sig", "replace").strip()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise ServerError(f"{token_path(data)} cannot be read: {error.strerror}.") from error
    if not (token.isascii() and token.isprintable()):
        raise ServerError(f"RECALL_TOKEN and {token_path(data)} take one line of plain ASCII.")
    return token


def parse_ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := parse_ip(host)) else host == "localhost"
