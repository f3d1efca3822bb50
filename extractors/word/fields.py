"""Follows the fields of a docx or doc paragraph, which have a hidden code and then a result."""

from dataclasses import dataclass

from ..common.links import add_address, field_address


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
        if self._open and (field := self._open.pop()).result is not None:
            add_address(words, field.result, field_address(field.code))

    def end_all(self, words: list[str]) -> None:
        """A field that is never closed must not swallow the rest of the document."""
        while self._open:
            self.end(words)
