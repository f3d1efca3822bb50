"""Puts document text into a prompt inside a tagged block that the text cannot close."""

import re
import unicodedata
from functools import lru_cache

from ..text.passages import printable

_BRACKET = re.compile(
    "[<\u02c2\u1438\u16b2\u226a\u226e\u227a\u2329\u276c\u276e\u2770\u27e8\u29fc\u3008\ufe64\uff1c]"
)
# Any character beyond ASCII may pass for our slash; or for a letter, if a hyphen follows the word.
_ANY = r"\x80-\U0010ffff"
_LOOK_ALIKE = rf"[r{_ANY}][e{_ANY}][c{_ANY}][a{_ANY}][l1i|{_ANY}]{{2}}"
_HYPHEN = r"[-_\u02d7\u2010-\u2015\u2043\u2212\u2500\u30fc]"
_OUR_TAG = re.compile(
    rf"{_BRACKET.pattern}(?=[\W_]{{0,20}}[{_ANY}]?(?:recall|{_LOOK_ALIKE}{_HYPHEN}))", re.IGNORECASE
)
# Letters and symbols that show as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"
_BLOCK = re.compile(r"<(recall-[a-z]+)>\n.{0,10000}?\n</\1>", re.DOTALL)


def fenced(tag: str, preface: str, data: str) -> str:
    """`preface` is our own words, and stands outside the block."""
    return f"{preface}\n<recall-{tag}>\n{inert(data)}\n</recall-{tag}>"


def blocks_in(text: str) -> str:
    """Only what we put there ourselves."""
    return "\n".join(found[0] for found in _BLOCK.finditer(text))


def latest_blocks(text: str, limit: int) -> str:
    """The last `limit` characters, after the latest block of each tag that they have none of."""
    end = text[-limit:]
    latest = {found[1]: found for found in _BLOCK.finditer(text)}.values()
    return "\n".join([*(each[0] for each in latest if each.start() < len(text) - limit), end])


def inert(text: str) -> str:
    """The text with nothing in it that reads as a tag of ours. Its length is unchanged."""
    text = printable(text)
    if not _BRACKET.search(text):
        return text
    seen = [(at, each) for at, character in enumerate(text) for each in _as_seen(character)]
    characters = list(text)
    for tag in _OUR_TAG.finditer("".join(each for _, each in seen)):
        characters[seen[tag.start()][0]] = "‹"
    return "".join(characters)


@lru_cache(maxsize=4096)
def _as_seen(character: str) -> str:
    """Its plain form, without accents. Empty for a space or an invisible character."""
    parts = unicodedata.normalize("NFKD", character)
    return "".join(c for c in parts if unicodedata.category(c)[0] not in "CMZ" and c not in _BLANKS)


def one_line(text: str) -> str:
    return text.replace("\n", " ")
