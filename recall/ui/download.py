"""A file for the browser to save."""

from typing import NamedTuple


class Download(NamedTuple):
    """A file's name and its bytes."""

    name: str
    data: bytes
