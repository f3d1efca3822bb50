"""Finds the secrets in JSON and YAML that stand apart from their label.

As in {"name": "password", "value": "…"}, "token": {"value": "…"} and "passwords": ["…"].
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .labelled_values import secrets_in_sentences
from .labels import Label, labels_in
from .rows import Span

_STRING = r""""(?>(?:\\.|[^"\\\n])*)"|`[^`\n]{1,200}+`|'[^'\n]{1,200}+'|«[^»\n]{1,200}+»"""
# The JSON reader writes keys without their quotes.
_TOKEN = re.compile(
    rf"(?<![\w\\])(?:(?P<key>{_STRING}|[\w.-]{{1,80}}+(?>(?: [\w.-]{{1,20}}+){{0,3}}))[ \t]*+:"
    rf"|(?P<scalar>{_STRING}|(?<!\w )\d++(?=\s*+[,}}\]])))|\[masked\]|(?P<open>[{{\[])|[}}\]]"
)
# Apart, since `re` finds a literal start quickly.
_NESTING = re.compile(r":\s*+[{\[]")
_VALUE_KEYS = re.compile(r"alues?\W?\s*+:"), re.compile(r"ALUES?\W?\s*+:")
_PLURAL_ENDING = re.compile(r"s(?![^\W_])")
_NAME_KEY = re.compile(r"(?:parameter|field)?_?(?:name|key)|label|id", re.IGNORECASE)
_VALUE_KEY = re.compile(r"(?:parameter|field|current|initial|default)?_?values?", re.IGNORECASE)
_YAML_PAIR = re.compile(
    r"\b(?:name|key): ++[\"']?(?P<name>[\w. -]{1,80}+)[\"']?\n *+value: ++(?P<value>.++)"
)
_NAME_CHARS = 80


@dataclass
class _Container:
    """An object or a list, with the names that apply to its values."""

    names: list[str]
    is_list: bool
    key: str = ""
    values: list[Span] = field(default_factory=list)


def secrets_in_records(text: str, labels: list[Label]) -> Iterator[Span]:
    for pair in _YAML_PAIR.finditer(text) if labels and "value: " in text else ():
        yield from _secret_in(text, pair.span("value"), pair["name"])
    for container in _containers(text) if _may_have_a_record(text, labels) else ():
        for name in container.names[:4] if container.values else ():
            for label in filter(_has_label, {name, name.removesuffix("s")}):
                for value in container.values:
                    yield from _secret_in(text, value, label)


def _may_have_a_record(text: str, labels: list[Label]) -> bool:
    """Nearly every text has none, and parsing it would take longer than all other masking."""
    if any(key.search(text) for key in _VALUE_KEYS):
        return bool(labels or labels_in(_PLURAL_ENDING.sub("", text)))
    ends = (opening.start() for opening in _NESTING.finditer(text))
    keys = "\n".join({text[max(end - _NAME_CHARS, 0) : end] for end in ends})
    return bool(keys and (labels_in(keys) or labels_in(_PLURAL_ENDING.sub("", keys))))


def _containers(text: str) -> Iterator[_Container]:
    """Also those that the text ends in the middle of."""
    stack = [_Container([], is_list=False)]
    for token in _TOKEN.finditer(text):
        inner = stack[-1]
        holds_value = inner.is_list or _VALUE_KEY.fullmatch(inner.key)
        if token["open"]:
            names = inner.names[:2] if holds_value else [inner.key]
            stack.append(_Container(names, is_list=token["open"] == "["))
        elif token["key"]:
            inner.key = token["key"].strip("\"'")[-_NAME_CHARS:]
        elif token["scalar"]:
            if holds_value:
                inner.values.append(token.span())
            elif _NAME_KEY.fullmatch(inner.key):
                inner.names.append(token["scalar"][1:-1][-_NAME_CHARS:])
        elif token[0] in "}]" and len(stack) > 1:
            yield stack.pop()
        if not token["key"]:
            inner.key = ""
    yield from stack[1:]


def _has_label(name: str) -> bool:
    return any(label.end == len(name) for label in labels_in(name))


def _secret_in(text: str, value: Span, name: str) -> Iterator[Span]:
    """The value is judged as if it came right after its name."""
    label = f'"{name}": '
    line, shift = label + text[slice(*value)], value[0] - len(label)
    for start, end in secrets_in_sentences(line, labels_in(label)):
        if start >= len(label):
            yield start + shift, end + shift
