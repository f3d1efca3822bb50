"""What is kept of a page beside its text? Facts, each of a kind, with a key and a value."""

import re

from .links import plain

FIELD = "field"  # a key of the front matter, and one of its values, both as `field` gives them
ALIAS = "alias"  # as compared, and as typed
LINK = "link"  # the name that it leads to, and JSON of the `Link`
HEADING = "heading"  # as compared, or ^ and the id of a block
GLIMPSE = "glimpse"  # no key
PROBLEM = "problem"  # no key; what is wrong with the front matter
NOTE = "note"  # no key; JSON of the `Note`

_PLURALS = {"tag": "tags", "alias": "aliases"}


def field(key: str, value: str) -> tuple[str, str]:
    """The form in which front matter is stored and sought."""
    key = _PLURALS.get(plain(key), plain(key))
    value = re.sub(r"^\[\[([^]|]*).*\]\]$", r"\1", plain(value))
    return key, value.lstrip("#") if key == "tags" else value
