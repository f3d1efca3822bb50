"""Decides what is kept of a tool call, so that a procedure can be learnt from it."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TypedDict

from ...privacy.masking.commands import mask_command, names_a_secret
from ...privacy.masking.mask import MASK
from ...profile import Profile
from ...support.wording import shortened
from ...text.passages import printable

_VALUE_CHARS, _CALL_CHARS = 500, 800
# Masking reads this far, so that the cut cannot leave half of a secret unmasked.
_MASKED_CHARS = 4000
_MAX_DEPTH = 3
# These arguments hold what was written, sent or typed, and not how a thing is done. A copy would
# outlive the file, and what is typed into a form or a prompt may be a password with no label.
_CONTENT = re.compile(
    r"(?:^|[_-]|(?<=[a-z])(?=[A-Z]))"
    r"(?i:content|body|text|str|string|patch|diff|edit|code|data|input|stdin|value|message|prompt)"
    r"[sS]?$"
)
_HERE_DOCUMENT = re.compile(r"""(<<-? ?["']?(\w+)["']?[^\n]*)\n.*?(?:^\s*\2$|\Z)""", re.S | re.M)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


class Call(TypedDict):
    """A call that the agent made. The keys are those in the journal."""

    tool: str
    arguments: dict[str, str]
    failed: bool


def kept_call(tool: str, arguments: Mapping[str, object], *, failed: bool) -> Call:
    """The call with its arguments masked and shortened, and without those that hold content."""
    kept, room = {}, _CALL_CHARS
    for name, value in _flattened(arguments, _MAX_DEPTH):
        text = MASK if any(map(names_a_secret, name.split("."))) else _masked_start(value)
        name = shortened(_masked_start(name), 60)
        if text and (room := room - len(name) - len(text)) >= 0:
            kept[name] = text
    return Call(tool=shortened(printable(tool), 100), arguments=kept, failed=failed)


def described(call: Call) -> str:
    """The call as a person or the model reads it."""
    arguments = ", ".join(f"{name} `{value}`" for name, value in call["arguments"].items())
    return f"{call['tool']}{' (failed)' * call['failed']}: {arguments}"


def without_memory_pages(profile: Profile, tool: str, result: str) -> str:
    """recall's result without memory's pages, whose names would outlast their being forgotten."""

    def kept(path: re.Match[str]) -> str:
        with suppress(ValueError):
            if any(each.is_in_memory(json.loads(path[0])) for each in profile.all_memories):
                return ""
        return path[0]

    return _QUOTED.sub(kept, result) if "recall_" in tool else result


def _flattened(arguments: Mapping[str, object], depth: int) -> Iterator[tuple[str, str]]:
    """Each argument as text, with those of nested objects among them."""
    for name, value in arguments.items():
        if _CONTENT.search(name) or value is None:
            continue
        items = value if isinstance(value, list) else [value]
        if words := [item for item in items if not isinstance(item, dict | list)]:
            yield name, " ".join(w if isinstance(w, str) else json.dumps(w) for w in words)
        for item in items if depth else ():
            if isinstance(item, dict):
                yield from ((f"{name}.{n}", text) for n, text in _flattened(item, depth - 1))


def _masked_start(text: str) -> str:
    start = _HERE_DOCUMENT.sub(r"\1 …", "\n".join(text[:_MASKED_CHARS].splitlines()))
    masked = mask_command(printable(re.sub(r" *\\\n\s*", " ", start)))
    if len(text) > _MASKED_CHARS:  # the last word may be half of a secret
        masked = re.sub(r"\S*\Z", "…", masked[:_VALUE_CHARS], count=1)
    return shortened(masked.strip(), _VALUE_CHARS)
