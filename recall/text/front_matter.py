"""Parses the YAML front matter at the top of a Markdown file."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from .normalisation import normalised

_BLOCK = re.compile(r"---[ \t\r]*\n(.*?)^(?:---|\.\.\.)[ \t\r]*$\n?", re.DOTALL | re.MULTILINE)
_UNCLOSED = re.compile(r"--- *\n[\w -]+:")
_MAX_CHARACTERS = 50_000
_MAX_VALUES = 1000  # YAML's anchors can make a few lines into billions
_MAX_DEPTH = 4
_PLURALS = {"tag": "tags", "alias": "aliases"}


class FrontMatter(NamedTuple):
    """A page's fields, or the reason why they could not be parsed."""

    fields: list[tuple[str, str]]  # a list gives a pair for each item; nested keys are dotted
    problem: str = ""


def split(text: str) -> tuple[str, str]:
    """The front matter with its dashes, and the rest."""
    end = found.end() if (found := _BLOCK.match(text)) else 0
    return text[:end], text[end:]


def front_matter_of(text: str) -> FrontMatter:
    if not (found := _BLOCK.match(text)):
        return FrontMatter([], "it has no closing ---" if _UNCLOSED.match(text) else "")
    if len(found[1]) > _MAX_CHARACTERS:
        return FrontMatter([], f"it is over {_MAX_CHARACTERS:,} characters")
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # Every value stays the text that was typed: 007 is not 7, and no date is invalid.
        loaded = YAML(typ="base").load(found[1].replace("\xa0", " "))
    except (YAMLError, RecursionError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        return FrontMatter(
            [], "it is not valid YAML" + (f" near line {mark.line + 2}" if mark else "")
        )
    if not isinstance(loaded, dict):
        return FrontMatter([], "it must hold `key: value` lines" if loaded else "")
    return FrontMatter([pair for pair in islice(_flatten("", loaded, 0), _MAX_VALUES) if pair[0]])


def field(key: str, value: str) -> tuple[str, str]:
    """Normalise a key and value, for storing and for searching."""
    key = _PLURALS.get(normalised(key), normalised(key))
    value = re.sub(r"^\[\[([^]|]*).*\]\]$", r"\1", normalised(value))
    return key, value.lstrip("#") if key == "tags" else value


def comparable_fields(fields: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Each pair that a filter may ask for. One value can hold several tags or aliases."""
    for key, value in fields:
        key = field(key, "")[0]
        if key != "tags":
            yield field(key, value)
            yield from (field(key, each) for each in value.split(",") if key == "aliases")
            continue
        for tag in [*value.split(","), *value.replace(",", " ").split()]:
            # The nested tag a/b also counts as the tag a.
            for above in accumulate(tag.split("/"), "{}/{}".format):
                yield field(key, above)


def _flatten(key: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    if depth > _MAX_DEPTH or not value:
        yield key, ""
    elif isinstance(value, dict):
        for inner, item in value.items():
            yield from _flatten(f"{key}.{inner}" if key else str(inner), item, depth + 1)
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(key, item, depth + 1)
    else:
        yield key, str(value)
