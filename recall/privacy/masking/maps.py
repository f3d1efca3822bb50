"""Finds the values that stand anywhere under a key such as "passwords", in JSON, YAML or TOML.

As in {"passwords": {"bank": "…"}}. Their own keys say what they are for, and are no labels.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .labels import Kind, labels_in
from .rows import Span
from .values import is_random, is_secret, looks_like_a_password

_QUOTED = r""""(?>(?:\\.|[^"\\\n])*)"|'[^'\n]{0,200}+'|`[^`\n]{1,200}+`|«[^»\n]{1,200}+»"""
# What ends a key whose value is a map or a list. Apart, since `re` finds a literal start quickly.
_OPENINGS = (
    re.compile(r":(?:\s{0,200}+(?P<bracket>[{\[])|(?: &\w++)? {0,80}+(?:#.{0,200}+)?\r?\n)"),
    re.compile(r"= ?(?P<bracket>[{\[])"),
    re.compile(r"\]\r?\n"),
)
_PARENT = re.compile(
    r"(?P<section>^\[)?(?<![\w.-])(?P<name>\w[\w.-]*+(?: [\w.-]++){0,2}) ?[\"']? ?\Z", re.M
)
_IN_BRACKETS = re.compile(
    rf"(?P<key>{_QUOTED}|\w[\w.@ -]{{0,80}}+)[ \t]*+(?::(?![\w/])|(?<=[\"']):|= )"
    rf"|(?P<value>\[masked\]|{_QUOTED}|[^\s,{{}}[\]][^\n,{{}}[\]]*+)|(?P<open>[{{\[])|[}}\]]"
)
_LINE = re.compile(
    rf"(?P<indent>[ \t]*+)(?P<dash>- ++)?"
    rf"(?:(?P<key>{_QUOTED}|\w[^\n:=#]{{0,80}}+(?>(?:://[^\s:]{{1,80}}+)?))"
    r"[ ]*+(?::(?!\S)|=(?<= =)|=(?=\S\S))[ \t]*+)?"
    rf"(?P<value>{_QUOTED}|(?!#)\S++(?>(?: (?!#)\S++)*))?.*+\n?"
)
_PLURALS = {"passwörter": "password", "credentials": "secret", "logins": "secret"}
# Keys that describe a secret, as in a schema, a form or a policy.
_DESCRIBES = re.compile(
    r"(?i)(?:.*[_. -])?(?:type|title|label|description|placeholder|hint|help|error|message|format"
    r"|pattern|regex|algorithm|hasher|encoding|policy|provider|driver|table|file|path|url|uri|env"
    r"|version|length|iterations|rounds|timeout|expir\w+|created\w*|updated\w*|modified\w*"
    r"|(?:min|max)(?:imum)?(?:_?len\w*)?|comments?|notes?|required|enum|\$?ref|from|image|region)"
)
# Directly under "passwords", these are what a password is for. Deeper, they are its other details.
_IDENTIFIES = re.compile(
    r"(?i)(?:.*[_. -])?(?:user|login|account|(?:web)?site|service|host|port|domain|server|database"
    r"|category|folder|group|tags?|owner|ssid|key)|.*(?:name|id)"
)
_NAME_CHARS, _LABEL_CHARS = 80, 20


class _Parent(NamedTuple):
    kind: Kind
    is_plural: bool  # so every value is one of them, even a plain word


class _Value(NamedTuple):
    span: Span
    key: str
    is_nested: bool


_Scanned = tuple[list[_Value], int]  # the values of a map or list, and where it ends


def secrets_in_maps(text: str) -> Iterator[Span]:
    yield from _secrets_in(text)
    if '\\"' in text:  # JSON within a string, as in a tool's result. The offsets stay the same.
        yield from _secrets_in(text.replace('\\"', ' "').replace("\\n", " \n"))


def _secrets_in(text: str) -> Iterator[Span]:
    openings = [each for pattern in _OPENINGS for each in pattern.finditer(text)]
    # Nearly every text has no such key, which one search of them all tells.
    ends = {text[max(each.start() - _LABEL_CHARS, 0) : each.start()] for each in openings}
    keys = "\n".join(end.rstrip("\"' ").lower().removesuffix("s") for end in ends)
    if not (ends and (labels_in(keys) or any(name[:-1] in keys for name in _PLURALS))):
        return
    done: dict[_Parent, int] = {}  # so that nothing is scanned twice for one kind of key
    for opening in sorted(openings, key=lambda each: each.start()):
        start = opening.start()
        before = text[max(start - _NAME_CHARS, 0) : start].rpartition("\n")[2]
        named = _PARENT.search(before)
        if not (named and (parent := _parent(named["name"]))) or start < done.get(parent, 0):
            continue
        if opening[0].startswith("]"):
            values, end = _in_section(text, opening.end()) if named["section"] else ([], start)
        elif opening["bracket"]:
            values, end = _in_brackets(text, opening.start("bracket"), len(text))
        else:
            values, end = _in_block(text, opening.end(), len(before) - len(before.lstrip(" \t-")))
        done[parent], is_prose = end, named["name"][0].isupper()
        yield from filter(None, (_secret_in(text, each, parent, is_prose) for each in values))


@lru_cache(maxsize=1000)
def _parent(name: str) -> _Parent | None:
    """What the key's values are, if it ends in a label."""
    name = name.lower()
    singular = _PLURALS.get(name, name.removesuffix("s"))
    for spelling in (singular, name):
        for label in labels_in(spelling):
            if label.end == len(spelling) and label.kind is not Kind.LOGIN:
                return _Parent(label.kind, singular != name and singular != "secret")
    return None


def _in_brackets(text: str, start: int, end: int) -> _Scanned:
    values = []
    keys = [""]  # the last key at each depth, which also applies to the items of a list
    for token in _IN_BRACKETS.finditer(text, start + 1, end):
        if token["key"]:
            keys[-1] = token["key"]
        elif token["open"]:
            keys.append(keys[-1])
        elif token["value"]:
            if keys[-1] or text[start] == "[":
                values.append(_Value(token.span(), keys[-1], len(keys) > 1))
        elif len(keys) > 1:
            keys.pop()
        else:
            return values, token.end()
    return values, end


def _in_block(text: str, start: int, indent: int) -> _Scanned:
    """The values on the lines that are indented further, or are items of a list."""
    values: list[_Value] = []
    first, key = 0, ""
    for line in _LINE.finditer(text, start):
        if not (line["key"] or line["value"]):
            continue
        is_outside = len(line["indent"]) + bool(line["dash"]) <= indent
        if is_outside or not (first or line["key"] or line["dash"]):
            return values, line.start()
        depth = len(line["indent"]) + len(line["dash"] or "")
        first = first or depth
        key = line["key"] or (key if depth > first else "")
        if line["value"] and line["value"][0] + line["value"][-1] in ("{}", "[]"):
            inner, _ = _in_brackets(text, *line.span("value"))
            values += (_Value(each.span, each.key or key, is_nested=True) for each in inner)
        elif line["value"] and (key or line["dash"]):
            is_nested = depth > first or bool(line["dash"] and line["key"])
            values.append(_Value(line.span("value"), key, is_nested))
    return values, len(text)


def _in_section(text: str, start: int) -> _Scanned:
    values = []
    for line in _LINE.finditer(text, start):
        if line["key"] and line["value"]:
            values.append(_Value(line.span("value"), line["key"], is_nested=False))
        elif line["value"]:
            return values, line.start()
    return values, len(text)


def _secret_in(text: str, value: _Value, parent: _Parent, is_prose: bool) -> Span | None:
    start, end = value.span
    end = start + len(text[start:end].rstrip())
    if is_quoted := text[start] in "\"'`«" and end - start > 1:
        start, end = start + 1, start + len(text[start : end - 1].rstrip())
    found, key = text[start:end], value.key.strip("\"' ")
    is_detail = (value.is_nested or not parent.is_plural) and _IDENTIFIES.fullmatch(key)
    if is_detail or _DESCRIBES.fullmatch(key):
        return None
    # Under "Passwords:", a list may well be one of rules.
    may_be_plain = parent.is_plural and (is_quoted or key or not is_prose)
    if may_be_plain and (is_quoted or len(found.split()) <= 5):
        return (start, end) if is_secret(found, parent.kind) else None
    is_evident = looks_like_a_password(found) or is_random(found) or parent.kind is Kind.CODE
    return (start, end) if is_evident and is_secret(found, parent.kind) else None
