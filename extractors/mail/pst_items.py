"""Gives the items of a PST or OST file, as libpff reads them, the interface of a .msg file's."""

from collections.abc import Iterator
from typing import Any

from .msg_properties import Item

# libpff raises the second for any item that it cannot make sense of.
DAMAGE = (OSError, MemoryError)

_SUBJECT = 0x0037
_FIXED_SIZE_TYPES = frozenset({0x0002, 0x0003, 0x000B, 0x0014, 0x0040})
_WIDE_TEXT = 0x001F


class PstItem(Item):
    """One row of properties. `owner` is libpff's folder, message, attachment or recipients."""

    def __init__(self, owner: Any, named: dict[int, int], charset: str = "", row: int = 0) -> None:
        self._owner = owner
        self._entries = {entry.entry_type: entry for entry in owner.get_record_set(row).entries}
        numbers = {
            key: int.from_bytes(entry.data or b"", "little")
            for key, entry in self._entries.items()
            if entry.value_type in _FIXED_SIZE_TYPES
        }
        super().__init__(numbers, named, charset)

    def binary(self, key: int, kind: str = "0102") -> bytes:
        entry = self._entries.get(self._key(key))
        if entry is None or entry.value_type != int(kind, 16):
            return b""
        data: bytes = entry.data or b""
        if key == _SUBJECT and data.startswith(b"\1"):
            # Two characters give the length of a prefix such as "Re: ".
            return data[4 if entry.value_type == _WIDE_TEXT else 2 :]
        return data

    def raw(self, keys: tuple[int, ...] = ()) -> list[tuple[int, bytes]]:
        """These properties as they are stored, or else all of them."""
        present = (key for key in keys or sorted(self._entries) if key in self._entries)
        return [(key, self._entries[key].data or b"") for key in present]

    def recipients(self) -> list[Item]:
        table = getattr(self._owner, "recipients", None)
        rows = range(0 if table is None else table.number_of_record_sets)
        return [PstItem(table, self._named, self._charset, row) for row in rows]

    def attachments(self) -> Iterator[Item | None]:
        for index in range(getattr(self._owner, "number_of_attachments", 0)):
            try:
                yield PstItem(self._owner.get_attachment(index), self._named, self._charset)
            except DAMAGE:
                yield None

    def message(self, key: int) -> None:
        """libpff's Python binding cannot open a message that is attached to another."""
