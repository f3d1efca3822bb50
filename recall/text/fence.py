"""How does document text enter a prompt? Inside a block that it cannot close."""

import re

from .passages import printable

_OUR_TAG = re.compile(r"[<＜](?=[\W_]{0,20}recall)", re.IGNORECASE)
_BLOCK = re.compile(r"<(recall-[a-z]+)>\n.{0,10000}?\n</\1>", re.DOTALL)


def fenced(tag: str, preface: str, data: str) -> str:
    """`preface` is our own words, and stands outside the block."""
    return f"{preface}\n<recall-{tag}>\n{inert(data)}\n</recall-{tag}>"


def blocks_in(text: str) -> str:
    """Only what we put there ourselves."""
    return "\n".join(found[0] for found in _BLOCK.finditer(text))


def inert(text: str) -> str:
    """The text with no tag of ours in it. Its length is unchanged."""
    return _OUR_TAG.sub("‹", printable(text))


def one_line(text: str) -> str:
    return text.replace("\n", " ")
