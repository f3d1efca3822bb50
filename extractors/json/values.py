"""Writes JSON with its strings unescaped, each value on the line where the file has it.

Only strings are rewritten, so numbers stay as written, and comments or a missing end do no harm.
Values keep their quotes, by which masking tells where a password with spaces or commas ends.
"""

import re
from collections.abc import Iterator

from ..base64_files import Base64Files
from ..common.decoding import clean_text
from ..model import Document, Limits, Section
from .escapes import STRING, unescaped
from .paths import parts_of

_TOKEN = re.compile(
    rf"{STRING}(?P<colon>[ \t]*+:[ \t]*+)?|(?<![^\s,\[{{])(?://.*+|/\*.*?(?:\*/|$))|(?P<edge>[{{}}])"
)
_NESTED = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_MAX_NESTING = 4
_NAMING_KEY = re.compile(r"(?:file_?)?name", re.IGNORECASE)
_QUOTES = ('""', "``", "''", "«»")
_SHORTEST_BASE64 = 40
_SHORT_VALUE_CHARS = 200
_LONG_LINE_CHARS = 4000


def read_values(text: str, limits: Limits) -> Document:
    files = Base64Files(limits)
    return files.add_to(Document(list(_sections(text.rstrip().split("\n"), _Writer(files)))))


def _sections(lines: list[str], writer: "_Writer") -> Iterator[Section]:
    """Lines are counted as in the file, so one that becomes several is a section of its own."""
    run: list[str] = []
    for number, line in enumerate(lines, 1):
        parts = parts_of(line) if _is_long(line) else [("", line)]
        written = [(path, writer.values(part)) for path, part in parts]
        if len(written) == 1 and "\n" not in written[0][1]:
            run.append(written[0][1])
            continue
        yield Section("\n".join(run), unit="line", first=number - len(run))
        run = []
        for path, text in written:
            yield Section(text, f"line {number}, from {path}" if path else f"line {number}")
    yield Section("\n".join(run), unit="line", first=len(lines) + 1 - len(run))


def _is_long(line: str) -> bool:
    """Whether the line is a whole JSON text, and too long for its number to be a useful place."""
    return len(line) > _LONG_LINE_CHARS and line.startswith(("{", "["))


class _Writer:
    """Rewrites one file's strings in order, and hands their base64 to `files`."""

    def __init__(self, files: Base64Files) -> None:
        self._files = files
        self._key = ""
        self._name = ""  # of the file that the current object may hold
        self._nesting = 0

    def values(self, text: str) -> str:
        return _TOKEN.sub(self._token, text)

    def _token(self, token: re.Match[str]) -> str:
        if token["body"] is None:
            self._name = "" if token["edge"] else self._name
            return token[0]
        value = unescaped(token["body"])
        if token["colon"]:
            self._key = value
            return f"{_one_line(value)}: "
        if _NAMING_KEY.fullmatch(self._key):
            self._name = value
        elif len(value) >= _SHORTEST_BASE64:
            if (shown := self._files.take_value(value, self._name)) is not None:
                return f"[{shown or 'base64'}]"
            value = self._files.take_uris(value)
        if _NESTED.match(value) and self._nesting < _MAX_NESTING:
            self._nesting += 1
            value = self.values(value)
            self._nesting -= 1
        opening, closing = _quotes_for(value)
        # Masking needs a table's rows apart, and a short secret on one line with its quotes.
        keeps_lines = len(value) > _SHORT_VALUE_CHARS or "|" in value or "\t" in value
        value = clean_text(value) if keeps_lines else _one_line(value)
        return opening + value + closing * bool(token["closed"])


def _one_line(value: str) -> str:
    return value if value.isprintable() else re.sub(r"[\n\t]+", " ", clean_text(value))


def _quotes_for(value: str) -> tuple[str, str]:
    """Quotes that the value does not have itself, so that it needs no escapes."""
    if '"' not in value and not value.endswith("\\"):
        return '"', '"'
    quotes = next((pair for pair in _QUOTES[1:] if pair[1] not in value), _QUOTES[-1])
    return quotes[0], quotes[1]
