"""Names projects, and reads and writes the tag that says which one a claim or a note is from.

It is a tag as Obsidian knows them, so the person can search for it and type it too:

    - The database is Postgres. #project/shop (turn 2026-03-14-7f3a9c)
"""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from ..errors import BadArgument

_Item = TypeVar("_Item")

_MAX_NAME_CHARS = 40
# Besides letters and digits, the marks with which Indic scripts and Thai write their vowels.
_NAME = r"[\w\u0900-\u0963\u0966-\u0e4e-]+"
_TAG = re.compile(rf"(?:^| )#project/({_NAME})")


def project_name(label: str, typed: str) -> str:
    """The name as a tag spells it, so that "My Shop" is my-shop. `label` begins any error."""
    words = unicodedata.normalize("NFC", typed).lower().strip().removeprefix("#project/")
    name = "-".join(words.replace(".", " ").split())
    if name and not (re.fullmatch(_NAME, name) and len(name) <= _MAX_NAME_CHARS):
        raise BadArgument(
            f"{label} must be a name of up to {_MAX_NAME_CHARS} letters, digits and hyphens, "
            "such as web-shop."
        )
    return name


def project_of(text: str) -> str:
    """The project that a line is tagged with, or empty."""
    return next((name.lower() for name in reversed(_TAG.findall(text))), "")


def untagged(text: str) -> str:
    return _TAG.sub("", text)


def tagged(text: str, project: str) -> str:
    """The text with this project's tag and no other. An empty text stays so."""
    bare = untagged(text)
    return f"{bare} #project/{project}" if bare and project else bare


def narrowed_to_project(
    items: list[_Item], text_of: Callable[[_Item], str], project: str
) -> list[_Item]:
    """Those with this project's tag, or all of them if none has it."""
    return [item for item in items if project and project_of(text_of(item)) == project] or items


def remark_on(project: str) -> str:
    """A sentence for the preface of a block that may have tags. Empty with no project."""
    return project and f" This chat is in #project/{project}; another's lines may not hold here."
