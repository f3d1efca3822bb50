"""Treats a package, a folder that macOS shows as one Pages, Numbers or Keynote document, as a file.

All its text is in one index file inside. That file's bytes, size and time stand for the package's.
"""

import os
import re

from . import fs
from .file_status import is_placeholder

NAME = re.compile(r"(?<=[^\\/])\.(?:pages|numbers|key)(?=[\\/]|\Z)", re.IGNORECASE)
# Each index file, and what must be beside it if other programs use its name too.
_INDEXES = {
    "Index.zip": "",
    "index.xml.gz": "",
    "index.apxl.gz": "",
    "index.apxl": "",
    "index.xml": "buildVersionHistory.plist",
}
_EXTENSIONS = (".pages", ".numbers", ".key")


def _index_of(path: str) -> str:
    """Empty if this is no package. One in the cloud gives itself: a look inside would fetch it."""
    if not (path[-8:].lower().endswith(_EXTENSIONS) and NAME.search(path[-9:]) and fs.isdir(path)):
        return ""
    try:
        if is_placeholder(fs.stat(path)):
            return path
    except OSError:
        return ""
    for name, beside in _INDEXES.items():
        if all(fs.lexists(os.path.join(path, each)) for each in (name, beside)):
            return os.path.join(path, name)
    return ""


def is_package(path: str) -> bool:
    return bool(_index_of(path))


def is_file(path: str) -> bool:
    return fs.isfile(path) or is_package(path)


def is_folder(path: str) -> bool:
    return fs.isdir(path) and not is_package(path)


def content_path(path: str) -> str:
    """The file to open for a document's bytes. Open it without following a link."""
    return _index_of(path) or path


def stat(path: str) -> os.stat_result:
    """`fs.stat` for a document. A link inside a package is not followed."""
    return fs.lstat(index) if (index := _index_of(path)) else fs.stat(path)


def enclosing(path: str) -> str:
    """The package that a path is inside, if any."""
    above = (path[: found.end()] for found in NAME.finditer(path) if found.end() < len(path) - 1)
    return next(filter(is_package, above), "")
