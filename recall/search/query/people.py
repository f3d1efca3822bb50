"""Separates the operators `from:` and `to:` from a query."""

import re

from ...store.filters import Person
from ...text.people import compared_form

_MAX_OPERATORS = 12
_OPERATOR = re.compile(
    r"(?<!\S)(?P<minus>-)?(?P<header>from|to):"
    r"""(?:["“„«](?P<name>[^"“”„«»]+)["”“»]|(?P<word>[^\s"“„«]+))""",
    re.IGNORECASE,
)


def split_people(text: str) -> tuple[str, tuple[Person, ...]]:
    """The query without its `from:` and `to:` operators, and the conditions that they set."""
    people = []

    def take(found: re.Match[str]) -> str:
        part = compared_form(found["name"] or found["word"].strip("'‘’()*,.;?!"))
        if not any(map(str.isalpha, part)):
            return found[0]  # "from:2020 to:2021" names nobody
        people.append(Person(part, found["header"].lower() == "from", bool(found["minus"])))
        return " "

    return _OPERATOR.sub(take, text, _MAX_OPERATORS), tuple(people)
