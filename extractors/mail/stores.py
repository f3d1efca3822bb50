"""Opens the files that hold many messages, so that each message can be read alone.

A new kind of store is a module with `open_store(stream) -> Store`, and a line in `store_kind`.
"""

import importlib
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple, Protocol

from ..detect import true_extension
from ..formats import extension_of
from ..model import Document, Limits

HEAD_BYTES = 16_384
_MBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From [^\r\n]*\r?\n[!-9;-~]+:")


class Listed(NamedTuple):
    """A message of a store, as far as it is known without parsing it."""

    number: int  # its place in the store, from 1
    key: bytes  # a hash of 20 bytes. Messages with one key share their text, in any store.
    location: int  # where the store finds it, such as an offset or a node's id
    size: int  # in bytes, with its attachments
    time: int  # when it was sent, in seconds since 1970; 0 if unknown
    checksum: int = 0  # for the store's own use, to recognise it in an earlier listing


class MessageMoved(Exception):
    """The store changed between `has` and `read`."""


class Store(Protocol):
    """An open mailbox. Its memory does not grow with the size of the file."""

    def messages(self, earlier: Sequence[Listed] = ()) -> Iterator[Listed]:
        """Those that are not deleted, by number. An `earlier` listing may save some work."""

    def has(self, message: Listed) -> bool:
        """Whether the message is still where it was listed."""

    def read(self, message: Listed, limits: Limits) -> Document:
        """One message, with places such as "body". Raises `Unreadable` if it gives no text."""


def store_kind(head: bytes, name: str) -> str:
    """The module that reads a file with this name and first `HEAD_BYTES`. Empty if none does."""
    if _MBOX_START.match(head) and true_extension(head, extension_of(name)) == "mbox":
        return "mbox_store"
    # A store with a damaged header is still Outlook's, and its reader says what is wrong.
    if b"\0" in head and (head.startswith(b"!BDN") or extension_of(name) in ("pst", "ost")):
        return "pst"
    return ""


def open_store(stream: BinaryIO, kind: str) -> Store:
    store: Store = importlib.import_module(f".{kind}", __package__).open_store(stream)
    return store
