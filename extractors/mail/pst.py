"""Lists and reads the items of an Outlook PST or OST file, through libpff."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, BinaryIO

import pypff

from ..model import Document, Limits, Unreadable
from .msg import item_document
from .msg_properties import named_properties
from .pst_items import DAMAGE, PstItem
from .stores import Listed, MessageMoved

# Property numbers, from [MS-OXPROPS] and [MS-PST].
_CLASS, _FLAGS, _SIZE, _MESSAGE_ID = 0x001A, 0x0E07, 0x0E08, 0x1035
_SUBMITTED, _DELIVERED, _CREATED = 0x0039, 0x0E06, 0x3007
_HIDDEN, _PASSWORD, _NAME_ENTRIES = 0x10F4, 0x67FF, 0x0003
_UNSENT, _HAS_ATTACHMENTS = 0x08, 0x10
# The subject, time, sender, To, Cc, Bcc and id, which every copy of a sent message shares.
_HEADER = (0x0037, _SUBMITTED, 0x0042, 0x0E04, 0x0E03, 0x0E02, _MESSAGE_ID)
# The low five bits of a node's id are its type. Search folders and views have other types.
_NODE_TYPE, _FOLDER, _MESSAGE = 0x1F, 0x02, 0x04
_PST = ord("p")
# What a person sees in Outlook. The other classes are its settings and caches.
_SHOWN_CLASSES = re.compile(
    r"(ipm)?$|report\.|ipm\.(note|post|schedule\.meeting|appointment|contact|task|stickynote"
    r"|activity|document)",
    re.IGNORECASE,
)


class _Borrowed:
    """The file as libpff sees it. It reads through whichever stream the current request opened."""

    def __init__(self) -> None:
        self.stream: BinaryIO
        self.error: OSError | None = None  # libpff reports it as it does damage
        self._position = 0

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> None:
        self.stream.seek(self._position)
        self._position = self.stream.seek(offset, whence)

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        try:
            self.stream.seek(self._position)
            data = self.stream.read(size)
        except OSError as error:
            self.error = error
            raise
        self._position += len(data)
        return data


class OutlookStore:
    """A `Store`. A message's location is its folder's id and its index among that folder's nodes.

    Messages are numbered by their nodes' ids, which rise as mail arrives.
    """

    def __init__(self) -> None:
        self.source = _Borrowed()
        self._file: Any = None
        self._folders: dict[int, Any] = {}
        self._named: dict[int, int] = {}

    def messages(self, earlier: Sequence[Listed] = ()) -> Iterator[Listed]:
        with self._reading():
            nodes = sorted(self._nodes())
        for number, (node, location) in enumerate(nodes, 1):
            try:
                with self._reading():
                    listed = _listed(self._item_at(location), number, location)
            except Unreadable:
                # It is listed all the same, so that it is reported as damaged.
                listed = Listed(number, _hash(["damaged", node]), location, 0, 0)
            if listed:
                yield listed

    def has(self, message: Listed) -> bool:
        with self._reading():
            item = self._item_at(message.location)
            return item is not None and _key(item) == message.key

    def read(self, message: Listed, limits: Limits) -> Document:
        limits.used.readers.add("outlook")
        limits.used.outer_bytes = limits.used.outer_bytes or message.size
        with self._reading():
            item = self._item_at(message.location)
            if item is None or _key(item) != message.key:
                raise MessageMoved
            document = item_document(item, limits)
        document.sections = [
            s for s in document.sections if s.text.strip() or s.pictures or s.source
        ]
        if not document.sections:
            raise Unreadable("empty", "; ".join(document.gaps))
        return document

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Opens the store if need be. A failure of the disk stays an `OSError`."""
        self.source.error = None
        try:
            if self._file is None:
                self._file = self._open()
            yield
        except (Unreadable, MessageMoved, ImportError):
            raise
        except Exception as error:
            if self.source.error:
                raise self.source.error from None
            if isinstance(error, MemoryError) and not str(error).startswith("pypff"):
                raise
            raise Unreadable("damaged", "Outlook's Inbox Repair Tool may mend it") from error

    def _open(self) -> Any:
        file = pypff.file()
        file.open_file_object(self.source)
        if file.root_folder is None or file.message_store is None:
            raise OSError("no folders")
        if file.content_type == _PST and PstItem(file.message_store, {}).number(_PASSWORD):
            raise Unreadable("encrypted")
        if (names := file.name_to_id_map) is not None:
            self._named = named_properties(PstItem(names, {}).binary(_NAME_ENTRIES))
        self._folders = _shown_folders(file.root_folder)
        return file

    def _nodes(self) -> Iterator[tuple[int, int]]:
        """Each message's id and location. A folder's table of contents would cost more memory."""
        for folder_id, folder in self._folders.items():
            node = 0
            for index in range(folder.number_of_sub_items):
                try:
                    node = folder.get_sub_item(index).identifier
                except DAMAGE:
                    node = node & ~_NODE_TYPE | _MESSAGE  # it is damaged, and follows the last
                if node & _NODE_TYPE == _MESSAGE:
                    yield node, folder_id << 31 | index

    def _item_at(self, location: int) -> PstItem | None:
        folder_id, index = divmod(location, 2**31)
        folder = self._folders.get(folder_id)
        if folder is None or index >= folder.number_of_sub_items:
            return None
        return PstItem(folder.get_sub_item(index), self._named)


def open_store(stream: BinaryIO) -> OutlookStore:
    status = os.fstat(stream.fileno())
    version = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    store = _store_for(status.st_dev, status.st_ino, *version)
    store.source.stream = stream
    return store


@lru_cache(maxsize=4)
def _store_for(*version: int) -> OutlookStore:
    """libpff reads a file's whole tree of nodes as it opens it: too much for each message."""
    return OutlookStore()


def _shown_folders(root: Any) -> dict[int, Any]:
    folders, waiting = {}, [root]
    while waiting:
        folder = waiting.pop()
        node = folder.identifier
        is_new = node & _NODE_TYPE == _FOLDER and node not in folders
        if is_new and not PstItem(folder, {}).number(_HIDDEN) & 0xFF:
            folders[node] = folder
            waiting += folder.sub_folders
    return folders


def _listed(item: PstItem | None, number: int, location: int) -> Listed | None:
    if item is None or not _SHOWN_CLASSES.match(item.text(_CLASS)):
        return None
    time = item.time(_SUBMITTED) or item.time(_DELIVERED) or item.time(_CREATED)
    seconds = max(int(time.timestamp()), 0) if time else 0
    return Listed(number, _key(item), location, item.number(_SIZE), seconds)


def _key(item: PstItem) -> bytes:
    """Sent mail is known by its header, read or unread. A draft or a contact may be edited."""
    flags = item.number(_FLAGS)
    is_mail = item.text(_CLASS).lower().startswith("ipm.note")
    if is_mail and item.text(_MESSAGE_ID) and not flags & _UNSENT:
        return _hash([item.raw(_HEADER), flags & _HAS_ATTACHMENTS])
    return _hash(item.raw())


def _hash(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()[:20]
