"""Applies the -word and -"a phrase" of `find`: to a table by rows, and elsewhere by passages."""

from ..search.query.operators import split_operators
from ..text.passages import Passage
from ..text.tokenizer import exact_tokens, terms


class Exclusions:
    """The words and phrases that a match must not have."""

    def __init__(self, find: str) -> None:
        operators = split_operators(find)
        self._words, self._phrases = operators.excluded_words, operators.excluded_phrases

    def are_in(self, text: str, language: str) -> bool:
        return any(
            f" {terms(word, language).main} " in f" {terms(text, language).main} "
            for word in self._words
        ) or any(_spaced(phrase) in _spaced(text) for phrase in self._phrases)

    def blanked(self, passage: Passage) -> Passage:
        """The passage with spaces for what is excluded, so that its offsets still hold."""
        if not self.are_in(passage.text, passage.language):
            return passage
        lines = passage.text.split("\n")
        found = [line for line in lines if self.are_in(line, passage.language)]
        by_row = found and (passage.unit == "row" or all(" | " in line for line in found))
        kept = (line if by_row and line not in found else " " * len(line) for line in lines)
        return passage._replace(text="\n".join(kept))


def _spaced(text: str) -> str:
    return f" {' '.join(exact_tokens(text))} "
