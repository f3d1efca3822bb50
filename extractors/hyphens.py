"""Is the hyphen at a line's end part of the word, or only where the word was split?"""

import re
from itertools import chain

# Stands for a hyphen and the line break after it, as PDFium writes them.
LINE_END_HYPHEN = "\ufffe"

_FIRST_PARTS = frozenset(
    "self non well full half long short high low cross third ill all year tax first second".split()
)
_LAST_PARTS = frozenset("based related owned free term time friendly specific known old up".split())
# No words by themselves, so only hyphenation leaves them at the start of a line.
_ENDING = re.compile(
    r"(ing|ed|e[nr]|est|ly|ish|ness|less|ful|ments?|[ts]ions?|[ae]nce|ity|ties|ous|ive|ble|tur?es?"
    r"|ary|ies|ung|ungen|keit|lich|sense|ways?|lights?|ships?)"
)
_WORD = re.compile(r"\w+")
# Without hyphenation, about one compound in eight happens to meet the end of a line.
_COMPOUNDS_PER_SPLIT = 3


def marked(text: str) -> str:
    return re.sub(r"(?<=\w)-\n(?=\w)", LINE_END_HYPHEN, text)


def rejoin_hyphens(texts: list[str]) -> list[str]:
    """Mend the words split in one document. "INV-4471" and "self-made" keep their own hyphen."""
    if not any(LINE_END_HYPHEN in text for text in texts):
        return texts
    usage = _Usage(set(chain.from_iterable(map(str.split, texts))))

    def rejoin(text: str) -> str:
        first, *rest = text.split(LINE_END_HYPHEN)
        parts = [first]
        for part in rest:
            parts += ["-" if usage.has_own_hyphen(*_halves(parts[-1], part)) else "", part]
        return "".join(parts)

    return [rejoin(text) for text in texts]


def _halves(before: str, after: str) -> tuple[str, str]:
    return re.split(r"\W", before[-30:])[-1], re.split(r"\W", after[:30])[0]


class _Usage:
    """How the document writes its words where no line ends in them."""

    def __init__(self, tokens: set[str]) -> None:
        whole = [token for token in tokens if LINE_END_HYPHEN not in token]
        self._words = set(_WORD.findall(" ".join(whole).lower()))
        joined = " ".join(token for token in tokens if "-" in token).lower()
        self._compounds = set(re.findall(r"\b([^\W\d]+)-(?=([^\W\d]+))", joined))
        splits = [
            _halves(*token.lower().split(LINE_END_HYPHEN)[:2])
            for token in tokens
            if LINE_END_HYPHEN in token
        ]
        has_few_splits = len(self._compounds) > _COMPOUNDS_PER_SPLIT * len(splits) + 1
        self._hyphenates = not has_few_splits or any(self._is_one_word(*each) for each in splits)

    def has_own_hyphen(self, before: str, after: str) -> bool:
        if not (before[-1:] + after[:1]).isalpha() or (
            before[-1:].islower() and after[:1].isupper()
        ):
            return True
        before, after = before.lower(), after.lower()
        if (before, after) in self._compounds:
            return True
        if self._is_one_word(before, after):
            return False
        return (
            not self._hyphenates
            or (len(before) == 1 and before.isascii())
            or (before in _FIRST_PARTS and len(after) > 2)
            or (after in _LAST_PARTS and len(before) > 3)
            or (before == "co" and after.startswith(("own", "found", "work", "auth", "sign")))
        )

    def _is_one_word(self, before: str, after: str) -> bool:
        if (before, after) in self._compounds:
            return False
        return before + after in self._words or bool(_ENDING.fullmatch(after))
