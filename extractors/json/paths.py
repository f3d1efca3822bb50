"""Cuts JSON that is all on one line into parts, each with the path at which it begins."""

import re
from collections.abc import Iterator

from .escapes import STRING, unescaped

_PART_CHARS = 2000
_MAX_KEY_CHARS = 40
_MAX_STEPS = 8
_TOKEN = re.compile(
    rf"{STRING}(?P<colon>\s*+:)?|(?P<open>[{{\[])|(?P<close>[}}\]])|(?P<comma>,)\s*+"
)


def parts_of(line: str) -> Iterator[tuple[str, str]]:
    """Each part's path, such as orders[12], and its text. The first part has no path."""
    steps: list[int | str] = []
    path, start, has_closed = "", 0, False
    for token in _TOKEN.finditer(line):
        cut = 0
        if token["open"]:
            steps.append(0 if token["open"] == "[" else "")
        elif token["close"]:
            del steps[-1:]
        elif token["comma"] and steps and isinstance(steps[-1], int):
            steps[-1] += 1
            cut = token.end()
        elif token["colon"] and steps:
            steps[-1] = unescaped(token["body"])
            cut = token.start()
        # A cut follows an object, so that no label is parted from its secret.
        if has_closed and cut - start >= _PART_CHARS:
            yield path, line[start:cut]
            path, start = _path(steps), cut
        has_closed = token["close"] == "}" or (has_closed and bool(token["comma"]))
    yield path, line[start:]


def _path(steps: list[int | str]) -> str:
    return "".join(
        f"[{step}]" if isinstance(step, int) else f".{step if len(step) <= _MAX_KEY_CHARS else '…'}"
        for step in steps[:_MAX_STEPS]
    ).removeprefix(".")
