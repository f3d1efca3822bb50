"""Tells which elements of a web page are struck through, by their tag or by CSS."""

import re
from collections.abc import Mapping

_TAGS = ("s", "strike", "del")
_DECORATION = re.compile(r"text-decoration(?:-line)?\s*:([^;]*)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
# A selector that depends on other elements or on a state is passed over.
_SIMPLE_SELECTOR = re.compile(r"([a-z][a-z\d]*)?((?:[.#][\w-]+)+)", re.IGNORECASE)


class StruckStyles:
    """The rules of a page's style sheets that strike text."""

    def __init__(self) -> None:
        # The tag, classes and id that each selector asks for, by one of the classes or the id.
        self._selectors: dict[str, set[frozenset[str]]] = {}

    def add(self, sheet: str) -> None:
        if "line-through" not in sheet:
            return
        for rule in _COMMENT.sub("", sheet).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            if "{" in selectors or not _strikes(declarations):
                continue
            for selector in selectors.rpartition(";")[2].split(","):
                if found := _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                    names = re.findall(r"[.#][\w-]+", found[2])
                    wanted = frozenset([*names, (found[1] or "").lower()])
                    self._selectors.setdefault(names[0], set()).add(wanted)

    def strikes(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if not attributes:
            return tag in _TAGS
        if (inline := _strikes(attributes.get("style", ""))) is not None:
            return inline
        if tag in _TAGS or not self._selectors:
            return tag in _TAGS
        classes = (f".{name}" for name in attributes.get("class", "").split())
        own = {"", tag, f"#{attributes.get('id', '')}", *classes}
        return any(wanted <= own for name in own for wanted in self._selectors.get(name, ()))


def _strikes(declarations: str) -> bool | None:
    """None if they say nothing of it."""
    values = _DECORATION.findall(declarations)
    return "line-through" in values[-1].lower() if values else None
