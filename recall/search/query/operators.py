"""Separates the operators from a query: "a phrase", -word, -"a phrase" and word*."""

import re
from typing import NamedTuple

from ...text.tokenizer import exact_tokens

_MAX_OPERATORS = 12

_QUOTED = r"""["“„«](?P<phrase>[^"“”„«»]+)["”“»]"""
_OPERATOR = re.compile(
    rf"(?P<minus>(?<!\S)-)?(?<![A-Za-z0-9]){_QUOTED}(?![A-Za-z0-9])"
    # A minus before a digit belongs to the number.
    r"|(?<!\S)-(?P<word>[^\W\d_][^\s\"]*)"
)
PREFIX = re.compile(r"[(]?([^\W_]{2,}|(?=.*[0-9])[A-Za-z0-9]+[-/][-/A-Za-z0-9]*)\*[,.;:?!)]?")


class Operators(NamedTuple):
    """A query's required phrases and exclusions, and the rest of its text."""

    text: str  # the words to search for, including those of the required phrases
    phrases: tuple[str, ...] = ()
    excluded_words: tuple[str, ...] = ()
    excluded_phrases: tuple[str, ...] = ()


def split_operators(text: str) -> Operators:
    phrases: list[str] = []
    excluded_words: list[str] = []
    excluded_phrases: list[str] = []

    def take(found: re.Match[str]) -> str:
        inner = found["phrase"] or found["word"]
        if not exact_tokens(inner):
            return found[0]
        if found["word"] or found["minus"]:
            (excluded_words if found["word"] else excluded_phrases).append(inner)
            return " "
        phrases.append(inner)
        return f" {inner.replace('*', ' ')} "

    rest = _OPERATOR.sub(take, text, _MAX_OPERATORS)
    if not exact_tokens(rest):
        return Operators(text)  # a query that is only "-rf" searches for that
    return Operators(rest, tuple(phrases), tuple(excluded_words), tuple(excluded_phrases))


def only_excludes(text: str) -> bool:
    """Whether the text has exclusions and nothing else."""
    rest = _OPERATOR.sub(lambda found: " " if found["word"] or found["minus"] else found[0], text)
    return rest != text and not exact_tokens(rest)
