"""Follows the fields of a docx or doc paragraph, which have a hidden code and then a result."""

import re
from dataclasses import dataclass

from ..common.links import add_address, field_address

# Word sets a pronunciation guide as an equation: EQ \o\ad(\s\up 9(guide),word).
_RUBY = re.compile(
    r"\s*EQ\b[^()]*(?:\([^()]*\)[^()]*)??\\o(?:\s*\\a[a-z])?\s*\(\s*\\s\s*\\up[ \d-]*"
    r"\((?:\\.|[^\\)])*\)\s*[,;](?!\s*\\s\s*\\do)(?P<word>(?:\\.|[^\\)])*)\)",
    re.IGNORECASE,
)


def ruby_word(code: str) -> str:
    """The word under a pronunciation guide. It is in the field's code, and there is no result."""
    found = _RUBY.match(code[:2000])
    return re.sub(r"\\(.)", r"\1", found["word"]) if found else ""


@dataclass(slots=True)
class _Field:
    code: str = ""
    result: int | None = None  # where it begins among the paragraph's pieces


class OpenFields:
    """The fields that have begun and not ended. Fields may be inside each other."""

    def __init__(self) -> None:
        self._open: list[_Field] = []

    def __len__(self) -> int:
        return len(self._open)

    @property
    def in_code(self) -> bool:
        return bool(self._open) and any(field.result is None for field in self._open)

    def begin(self) -> None:
        self._open.append(_Field())

    def add_code(self, text: str) -> None:
        if field := next((each for each in reversed(self._open) if each.result is None), None):
            field.code += text

    def begin_result(self, words: list[str]) -> None:
        if self._open:
            self._open[-1].result = len(words)

    def end(self, words: list[str]) -> None:
        if not self._open:
            return
        field = self._open.pop()
        if field.result is not None:
            add_address(words, field.result, field_address(field.code))
        has_result = field.result is not None and any(words[field.result :])
        if not (has_result or self.in_code) and (word := ruby_word(field.code)):
            words.append(word)

    def end_all(self, words: list[str]) -> None:
        """A field that is never closed must not swallow the rest of the document."""
        while self._open:
            self.end(words)
