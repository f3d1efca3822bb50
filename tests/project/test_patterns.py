"""Regular expressions must mean the same on every Python that recall supports."""

import importlib
import pkgutil
import re
from re import _constants, _parser

import hermes_recall.extractors
import hermes_recall.recall

ONE_CHARACTER = {_constants.LITERAL, _constants.NOT_LITERAL, _constants.IN, _constants.ANY}


def repeats_a_group_possessively(node):
    if not isinstance(node, tuple | list | _parser.SubPattern):
        return False
    if len(node) == 2 and node[0] is _constants.POSSESSIVE_REPEAT:
        body = node[1][2]
        if len(body) > 1 or body[0][0] not in ONE_CHARACTER:
            return True
    return any(map(repeats_a_group_possessively, node))


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, tuple | list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from patterns_in(each)


def test_no_group_is_repeated_possessively():
    # Before 3.11.5, and so on Debian 12, `(?:ab)*+` can match wrongly. `(?>(?:ab)*)` does not.
    assert repeats_a_group_possessively(_parser.parse("x(?:a|bc)*+"))
    found = [
        (module.name, name)
        for package in (hermes_recall.extractors, hermes_recall.recall)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if not module.name.endswith(".hermes.provider")  # it can be imported only in Hermes
        for name, value in vars(importlib.import_module(module.name)).items()
        for pattern in patterns_in(value if name != "__builtins__" else None)
        if repeats_a_group_possessively(_parser.parse(pattern.pattern, pattern.flags))
    ]
    assert found == []
