"""Which number has this item of a web page's list, and which column this cell of its table?"""

import re
from collections.abc import Mapping

from .numerals import numeral

_WIDEST_CELL = 50


class Numbering:
    def __init__(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_plain = re.search(r"list-style(-type)?\s*:\s*none", attributes.get("style", ""))
        self._series = attributes.get("type") or "1" if tag == "ol" and not is_plain else ""
        self._next = _number(attributes, "start", 1)

    def label(self, item: Mapping[str, str]) -> str:
        number = _number(item, "value", self._next)
        self._next = number + 1
        return f"{numeral(number, self._series)}. " if self._series else ""


class Columns:
    def __init__(self) -> None:
        self._row = self._column = self._next = 0
        self._taken_until: dict[int, int] = {}

    def begin_row(self) -> None:
        self._row, self._column, self._next = self._row + 1, 0, 0

    def skipped_before(self, cell: Mapping[str, str]) -> int:
        """How many columns before this cell are covered by cells to its left or above."""
        column = self._next
        while self._taken_until.get(column, 0) > self._row:
            column += 1
        skipped, self._column = column - self._column, column + 1
        self._next = column + min(max(_number(cell, "colspan", 1), 1), _WIDEST_CELL)
        if (rows := _number(cell, "rowspan", 1)) > 1:
            self._taken_until |= dict.fromkeys(range(column, self._next), self._row + rows)
        return skipped


def _number(attributes: Mapping[str, str], name: str, default: int) -> int:
    found = name in attributes and re.match(r"\s*(\d{1,9})", attributes[name])
    return int(found[1]) if found else default
