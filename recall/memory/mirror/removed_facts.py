"""Keeps a fact that the person removed out of new entries.

Hermes's files are small, so its agent often rewords entries and merges them.
"""

import re
from collections.abc import Iterable

from ..fact_words import has_most_of
from ..forgetting.withdrawn import Withdrawals

_AFTER_A_SENTENCE = re.compile(r"(?<=[.!?;↵] )|(?<=[。！？；])")
_UNSALTED = Withdrawals(salt="")


def hashed_words(text: str) -> list[str]:
    return sorted(_UNSALTED.hashed(text))


class RemovedFacts:
    """The imported entries, given by `hashed_words`, and the claims that the person removed."""

    def __init__(self, entries: Iterable[list[str]], claims: Withdrawals) -> None:
        self._kinds = [
            (_UNSALTED, [set(words) for words in entries]),
            (claims, [each.words for each in claims.withdrawn]),
        ]

    def taken_from(self, text: str) -> str:
        """The text without the sentences that state one. Empty if the rest still does."""
        if not self._is_in(text):
            return text
        kept = "".join(each for each in _AFTER_A_SENTENCE.split(text) if not self._is_in(each))
        return "" if self._is_in(kept) else kept.strip(" ;↵")

    def _is_in(self, text: str) -> bool:
        for hasher, facts in self._kinds:
            words = hasher.hashed(text) if facts else set()
            # A text that lacks a word of the fact, and has another, may be its correction.
            if any(
                (len(fact) > 1 and fact <= words) or (words <= fact and has_most_of(fact, words))
                for fact in facts
            ):
                return True
        return False
