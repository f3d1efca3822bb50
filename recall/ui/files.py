"""Serves the page's own files, and nothing else that is in their folder."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

_FOLDER = Path(__file__).parents[2] / "dashboard"
_PATTERNS = ["icon.svg", "app/**/*.js", "styles/*.css"]
# Not `mimetypes`, which on Windows asks the registry, where scripts are often plain text.
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def file_routes() -> list[Route]:
    files = [file for pattern in _PATTERNS for file in _FOLDER.glob(pattern)]
    routes = [_route(f"/{file.relative_to(_FOLDER).as_posix()}", file) for file in files]
    return [_route("/", _FOLDER / "index.html"), *routes]


def _route(path: str, file: Path) -> Route:
    async def send(request: Request) -> Response:
        return FileResponse(file, media_type=_TYPES[file.suffix])

    return Route(path, send)
