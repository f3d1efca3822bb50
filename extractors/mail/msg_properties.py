"""Reads the MAPI properties of Outlook's messages, recipients and attachments."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from ..common.code_pages import LANGUAGES_BY_CODE_PAGE
from ..common.ole import open_compound
from ..model import Unreadable
from .eml import decode_as

_FIRST_DAY = datetime(1601, 1, 1, tzinfo=UTC)
_LAST_TICK = 2898 * 365 * 864 * 10**9  # Outlook writes the year 4501 for "none"
_FIRST_NAMED = 0x8000
_MESSAGE_CODE_PAGE, _INTERNET_CODE_PAGE, _LOCALE = 0x3FFD, 0x3FDE, 0x3FF1
_WINDOWS_CODE_PAGES = {874, 932, 936, 949, 950, *range(1250, 1259)}
_CHARSETS = {
    20127: "ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso2022_jp_ext",
    50221: "iso2022_jp_ext",
    51932: "euc_jp",
    51949: "cp949",
    54936: "gb18030",
    65001: "utf-8",
    **{28590 + part: f"iso8859-{part}" for part in range(1, 16)},
}

Path = tuple[str, ...]


def named_properties(entries: bytes) -> dict[int, int]:
    """The number of each named property, by its fixed name. Each file numbers them differently."""
    return {
        name: _FIRST_NAMED + index
        for name, kind, index in struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8])
        if not kind & 1
    }


class Store:
    """The compound file of a message, with an index of its folders and named properties."""

    def __init__(self, data: bytes) -> None:
        self._file, self._size = open_compound(data), len(data)
        self.folders: dict[Path, set[str]] = {}
        for path in self._file.listdir(storages=True):
            self.folders.setdefault(tuple(map(str.lower, path[:-1])), set()).add(path[-1].lower())
        self.named = named_properties(self.stream(("__nameid_version1.0",), "__substg1.0_00030102"))

    def stream(self, folder: Path, name: str) -> bytes:
        if name not in self.folders.get(folder, ()):
            return b""
        if self._file.get_size([*folder, name]) > self._size:
            raise Unreadable("damaged", "it is cut short")
        return self._file.openstream([*folder, name]).read()


class Item(ABC):
    """The properties of a message, a recipient or an attachment, in a .msg or a .pst file.

    A key from 0x8000 up is the fixed name of a named property, as appointments and contacts have.
    """

    def __init__(self, numbers: dict[int, int], named: dict[int, int], charset: str) -> None:
        self._numbers, self._named = numbers, named
        self._charset = self._own_charset() or charset

    @abstractmethod
    def binary(self, key: int, kind: str = "0102") -> bytes:
        """The bytes of a property of this type. Empty if there is none."""

    @abstractmethod
    def recipients(self) -> Sequence["Item"]: ...

    @abstractmethod
    def attachments(self) -> Iterable["Item | None"]:
        """None stands for one that is damaged."""

    @abstractmethod
    def message(self, key: int) -> "Item | None":
        """The message that a property holds, if it holds one."""

    def number(self, key: int) -> int:
        return self._numbers.get(self._key(key), 0) & 0xFFFFFFFF

    def time(self, key: int) -> datetime | None:
        ticks = self._numbers.get(self._key(key), 0)
        return _FIRST_DAY + timedelta(seconds=ticks // 10**7) if 0 < ticks < _LAST_TICK else None

    def text(self, *keys: int) -> str:
        """The text of the first of these properties that is not empty."""
        for key in keys:
            if wide := self.binary(key, "001f"):
                text = decode_as(wide.decode("utf-16-le", "replace").encode(), "utf-8")
            else:
                narrow = self.binary(key, "001e").rstrip(b"\0")
                text = decode_as(narrow, "ascii" if _is_plain(narrow) else self._charset)
            if text.strip():
                return text.rstrip()
        return ""

    def internet_text(self, key: int) -> str:
        """A property that is kept as it was sent, rather than in the mailbox's code page."""
        page = self.number(_INTERNET_CODE_PAGE)
        if data := self.binary(key).rstrip(b"\0"):
            return decode_as(data, _CHARSETS.get(page, f"cp{page}"))
        return self.text(key)

    def _key(self, key: int) -> int:
        return self._named.get(key, -1) if key >= _FIRST_NAMED else key

    def _own_charset(self) -> str:
        language = self.number(_LOCALE) & 0xFF
        pages = [self.number(_MESSAGE_CODE_PAGE)]
        pages += [
            page for page, languages in LANGUAGES_BY_CODE_PAGE.items() if language in languages
        ]
        pages.append(self.number(_INTERNET_CODE_PAGE))
        return next((f"cp{page}" for page in pages if page in _WINDOWS_CODE_PAGES), "")


class MsgItem(Item):
    """An item of a .msg file, which keeps each in a folder."""

    def __init__(self, store: Store, path: Path, header_bytes: int, charset: str = "") -> None:
        self._store, self._path = store, path
        table = store.stream(path, "__properties_version1.0")[header_bytes:]
        rows = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        super().__init__({key: value for _, key, _, value in rows}, store.named, charset)

    def binary(self, key: int, kind: str = "0102") -> bytes:
        return self._store.stream(self._path, f"__substg1.0_{self._key(key):04x}{kind}")

    def recipients(self) -> list[Item]:
        return self._children("__recip_version1.0_")

    def attachments(self) -> list[Item]:
        return self._children("__attach_version1.0_")

    def message(self, key: int) -> Item | None:
        path = (*self._path, f"__substg1.0_{key:04x}000d")
        if "__properties_version1.0" not in self._store.folders.get(path, ()):
            return None
        return MsgItem(self._store, path, 24, self._charset)

    def _children(self, prefix: str) -> list[Item]:
        names = sorted(self._store.folders.get(self._path, ()))
        paths = [(*self._path, name) for name in names if name.startswith(prefix)]
        return [MsgItem(self._store, path, 8, self._charset) for path in paths]


def _is_plain(text: bytes) -> bool:
    return text.isascii() and b"\x1b" not in text
