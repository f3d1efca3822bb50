"""Keeps what the model asks for before it answers: pages by name, and searches of earlier turns."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from ...support.paths import display_path
from ...wiki.links import name_of
from .validation import InvalidProposal, json_in

MAX_LOOKUPS, MAX_NAMES, MAX_QUERIES = 2, 10, 5  # for a batch, and then in each lookup
_MAX_TEXT_CHARS = 200


@dataclass
class Lookups:
    """All that the model has asked for in one batch."""

    showable: Collection[str]  # the names of the pages that it may be given
    left: int = MAX_LOOKUPS
    pages: list[str] = field(default_factory=list)  # those last asked for come first
    unknown: list[str] = field(default_factory=list)  # names that are no such page
    queries: list[str] = field(default_factory=list)

    def take(self, reply: str) -> bool:
        """Whether the reply asks for more, which is then noted. Pages beside that are ignored."""
        answer = json_in(reply)
        if not (answer.get("read") or answer.get("search")):
            return False
        if not self.left:
            raise InvalidProposal("Nothing more can be read or searched.")
        names, queries = _texts(answer.get("read")), _texts(answer.get("search"))
        for name in names[:MAX_NAMES]:
            found = self._named(name.strip("[] "))
            self.pages = found + self.pages
            self.unknown += [] if found else [name]
        self.queries = queries[:MAX_QUERIES] + self.queries
        self.left -= 1
        return True

    def for_model(self, shown: Collection[str]) -> dict[str, object]:
        """Its part of a request that has the pages `shown`."""
        missing = [*self.unknown, *(page for page in self.pages if page not in shown)]
        done = {"searched": self.queries, "not_available": missing}
        return {"lookups_left": self.left} | {key: each for key, each in done.items() if each}

    def _named(self, name: str) -> list[str]:
        """The page with this name, or else those with it in any folder, as for a link."""
        exact = [page for page in self.showable if page.lower() == name.lower()]
        return exact or [page for page in self.showable if name_of(page) == name_of(name)]


def _texts(value: object) -> list[str]:
    texts: list[Any] = value if isinstance(value, list) else [value] if value else []
    if not all(isinstance(text, str) for text in texts):
        raise InvalidProposal("`read` and `search` must be lists of text.")
    return [display_path(text[:_MAX_TEXT_CHARS]) for text in texts]
