"""Puts the words of a line into reading order, in scripts of either direction.

This undoes Unicode's bidirectional algorithm, which libraries only run forwards.
"""

import re
from collections.abc import Sequence
from itertools import groupby

RIGHT_TO_LEFT = (
    "\u0591-\u05f4\u0610-\u061a\u0620-\u065f\u066e-\u06ef\u06fa-\u07bf\u0860-\u08ff"
    "\ufb1d-\ufdff\ufe70-\ufefc"
)
# Chinese and Japanese, which are written without spaces.
UNSPACED = (
    "\u2e80-\u2fdf\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\ufe10-\ufe4f\uff01-\uff9f"
    "\U00020000-\U0003ffff\ud840-\ud8bf"  # the rare ones, and their first surrogates
)

_RIGHT_LETTER = re.compile(f"[{RIGHT_TO_LEFT}]")
_LEFT_LETTER = re.compile(f"[^\\W\\d_{RIGHT_TO_LEFT}]")
_LEFT = f"[^\\W_{RIGHT_TO_LEFT}]"
_LEFT_RUN = re.compile(f"{_LEFT}+(?:[-.,:/@_&'+\u066b\u066c]+{_LEFT}+)*")
_BRACKETS = {"(": ")", "[": "]", "{": "}", "«": "»"}
_ENCLOSING = "".join([*_BRACKETS, *_BRACKETS.values()]) + '"“”'
_STOPS = ".,:;!?\u060c\u061b\u061f"
# A lone character or a stop is not a word of its own.
_NEEDLESS_SPACE = re.compile(
    f"(?<=[{UNSPACED}]) (?=[{UNSPACED}](?!\\S)|[、。，）」])"
    f"|(?:(?<=(?<!\\S)[{UNSPACED}])|(?<=[、。，（「])) (?=[{UNSPACED}])"
)


def is_right_to_left(text: str) -> bool:
    """Whether most of the text is in a script that is read from the right."""
    if text.isascii() or not _RIGHT_LETTER.search(text):
        return False
    # Counted in words, because those of Arabic and Hebrew have fewer letters.
    words = text.split()
    right = sum(1 for word in words if _RIGHT_LETTER.search(word))
    return right >= sum(1 for word in words if _LEFT_LETTER.search(word))


def turned_round(word: str) -> str:
    """A word in reading order, given its characters from left to right, or the other way about."""
    if not _RIGHT_LETTER.search(word):
        return word
    return _LEFT_RUN.sub(lambda run: run[0][::-1], word[::-1])


def joined(words: Sequence[str]) -> str:
    """The text of a line whose words are given as they stand, from left to right."""
    text = " ".join(words)
    if text.isascii():
        return text
    if not _RIGHT_LETTER.search(text):
        return _NEEDLESS_SPACE.sub("", text)
    at_both_ends = _RIGHT_LETTER.search(words[0]) and _RIGHT_LETTER.search(words[-1])
    ordered = _from_right(words) if at_both_ends or is_right_to_left(text) else _from_left(words)
    return _with_brackets_facing(" ".join(ordered))


def _from_right(words: Sequence[str]) -> list[str]:
    """Latin phrases keep their order, with the numbers in them."""
    parts: list[str] = []
    for is_right, group in groupby(words, lambda word: bool(_RIGHT_LETTER.search(word))):
        run = list(group)
        if is_right:
            parts += run
        elif any(map(_LEFT_LETTER.search, run)):
            solid = [n for n, word in enumerate(run) if any(map(str.isalnum, word))]
            start, end = solid[0], solid[-1] + 1
            parts += [*run[:start], _ends_swapped(" ".join(run[start:end])), *run[end:]]
        else:
            parts += map(_ends_swapped, run)
    return parts[::-1]


def _ends_swapped(phrase: str) -> str:
    """In a line read from the right, the punctuation on the left of a phrase comes after it."""
    rest = phrase.lstrip(_STOPS + _ENCLOSING + "%\u066a")
    core = rest.rstrip(_ENCLOSING)
    after, before = phrase[: len(phrase) - len(rest)], rest[len(core) :]
    if sum(map(core.count, "()")) % 2:  # the bracket's other half is inside the phrase
        return core + before + after[::-1] if before else phrase
    return before[::-1] + core + after[::-1]


def _from_left(words: Sequence[str]) -> list[str]:
    """Each Arabic or Hebrew phrase is turned round, with the numbers in it."""
    parts: list[str] = []
    for is_left, group in groupby(words, lambda word: bool(_LEFT_LETTER.search(word))):
        run = list(group)
        right = [n for n, word in enumerate(run) if _RIGHT_LETTER.search(word)]
        if right and not is_left:
            start, end = right[0], right[-1] + 1
            phrase = " ".join(_from_right(run[start:end]))
            # A stop on the phrase's right belongs to the sentence around it.
            stops = re.match(f"[{_STOPS}]*", phrase)
            count = stops.end() if stops else 0
            run[start:end] = [phrase[count:] + phrase[:count][::-1]]
        parts += run
    return parts


def _with_brackets_facing(text: str) -> str:
    """Some programs store a bracket's shape and others its meaning, so its place must decide."""
    characters = list(text)
    for opening, closing in _BRACKETS.items():
        is_open = False
        for found in re.finditer(f"[\\{opening}\\{closing}]", text):
            at = found.start()
            starts = not text[at - 1 : at].strip(" " + _ENCLOSING)
            ends = not text[at + 1 : at + 2].strip(" " + _ENCLOSING + _STOPS)
            is_open = starts if starts != ends else not is_open
            characters[at] = opening if is_open else closing
    return "".join(characters)
