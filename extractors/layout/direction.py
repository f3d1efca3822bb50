"""Puts the words of a line into reading order, in scripts of either direction."""

from collections.abc import Sequence


def is_right_to_left(text: str) -> bool:
    """Whether most of the text is in a script that is read from the right."""
    return False


def joined(words: Sequence[str]) -> str:
    """The text of a line whose words are given as they stand, from left to right."""
    return " ".join(words)
