"""Cites pages that have names and no numbers, as those of a notebook or a diagram."""

from collections import Counter

_MAX_NAME = 80


class PageNames:
    """Gives each page a place of its own: "page Budget", then "page Budget (2)"."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def place(self, name: str) -> str:
        name = " ".join(name.split()) or "Untitled"
        if len(name) > _MAX_NAME:
            name = name[:_MAX_NAME].rsplit(" ", 1)[0] + "…"
        if name.isdecimal() or ", " in name:  # it would pass for a number, or a part of a page
            name = f"“{name}”"
        return f"page {self._unique(name)}"

    def _unique(self, name: str) -> str:
        self._counts[name.casefold()] += 1
        count = self._counts[name.casefold()]
        return name if count == 1 else self._unique(f"{name} ({count})")
