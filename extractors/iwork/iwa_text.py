"""Reads a text storage of the current format: one string, and tables of what applies where."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..common.links import after_label
from ..common.numerals import mark_exponent, numeral
from ..common.outline import heading_level
from ..common.struck_text import add_run
from .iwa import Message

# A storage's tables.
_PARAGRAPH_STYLES, _LIST_LEVELS, _LIST_STYLES, _CHARACTER_STYLES, _ATTACHMENTS = 5, 6, 7, 8, 9
_FIELDS, _LIST_STARTS, _FOOTNOTES, _INSERTIONS, _DELETIONS = 11, 14, 16, 21, 22
_HIGHLIGHTS, _OVERLAPPING_HIGHLIGHTS = 23, 25
SECTIONS = 17
# A style's groups of properties, and the properties.
_CHARACTER, _PARAGRAPH = 11, 12
_SUPERSCRIPT, _STRIKETHROUGH, _OUTLINE_LEVEL = 10, 12, 27
_NUMBERED = 3
_HYPERLINK = 2032
_MAX_STYLE_DEPTH = 20

# The ends of a paragraph, section, page, layout and column.
_BREAK = re.compile("[\n\r\x04\x05\x0b\x0c\u2029]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# The last two stand for a footnote and an attachment.
_CHARACTERS = {0x2028: "\n", 0x0E: "", 0xFFFC: ""}


class Paragraph(NamedTuple):
    text: str
    level: int  # of a heading; 0 for body text
    attachments: list[Message]  # tables, shapes, pictures and footnotes


class _Runs:
    """One of a storage's tables. Each entry applies from its position to that of the next."""

    def __init__(self, storage: Message, table: int, *, skips_empty: bool = False) -> None:
        entries = storage.part(table).parts(1)
        self._entries = [each for each in entries if each.has(2) or not skips_empty]
        self.starts = [entry.number(1) for entry in self._entries]

    def at(self, position: int) -> Message:
        index = bisect_right(self.starts, position)
        return self._entries[index - 1] if index else Message(b"", {})

    def within(self, start: int, end: int) -> list[Message]:
        return self._entries[bisect_left(self.starts, start) : bisect_left(self.starts, end)]


def objects_in(storage: Message, table: int) -> list[Message]:
    return [target for entry in storage.part(table).parts(1) for target in entry.targets(2)]


def has_tracked_changes(storage: Message) -> bool:
    return bool(objects_in(storage, _INSERTIONS) or objects_in(storage, _DELETIONS))


def comments_in(storage: Message) -> list[Message]:
    highlights = objects_in(storage, _HIGHLIGHTS) + objects_in(storage, _OVERLAPPING_HIGHLIGHTS)
    return [comment for each in highlights for comment in each.targets(1)]


class Text:
    """The paragraphs of a storage, as if all tracked changes were accepted."""

    def __init__(self, storage: Message) -> None:
        # Positions count UTF-16 units, so a character outside them is split in two for now.
        self._text = _ASTRAL.sub(_surrogates, storage.string(3))
        self._styles = _Runs(storage, _PARAGRAPH_STYLES, skips_empty=True)
        self._list_styles = _Runs(storage, _LIST_STYLES, skips_empty=True)
        self._levels, self._starts = _Runs(storage, _LIST_LEVELS), _Runs(storage, _LIST_STARTS)
        self._runs, self._fields = _Runs(storage, _CHARACTER_STYLES), _Runs(storage, _FIELDS)
        self._deletions = _Runs(storage, _DELETIONS)
        self._attached = _Runs(storage, _ATTACHMENTS), _Runs(storage, _FOOTNOTES)
        self._cuts = sorted({*self._runs.starts, *self._fields.starts, *self._deletions.starts})
        self._counts: dict[int, int] = {}  # of the numbered list, by level

    def paragraphs(self) -> Iterator[Paragraph]:
        breaks = (found.start() for found in _BREAK.finditer(self._text))
        start = 0
        for end in (*(at for at in breaks if not self._is_deleted(at)), len(self._text)):
            style = self._styles.at(start).target(2)
            text = self._words(start, end, style)
            entries = (entry for table in self._attached for entry in table.within(start, end))
            attached = [each.target(2) for each in entries if not self._is_deleted(each.number(1))]
            level = heading_level(_property([style], _PARAGRAPH, _OUTLINE_LEVEL, -1))
            yield Paragraph(text.strip() and self._list_label(start) + text, level, attached)
            start = end + 1

    def _is_deleted(self, position: int) -> bool:
        return self._deletions.at(position).has(2)

    def _words(self, start: int, end: int, paragraph_style: Message) -> str:
        cuts = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, end)]
        words: list[str] = []
        label = ""
        for first, last in pairwise([start, *cuts, end]):
            text = "" if self._is_deleted(first) else self._text[first:last].translate(_CHARACTERS)
            styles = [self._runs.at(first).target(2), paragraph_style]
            if _property(styles, _CHARACTER, _SUPERSCRIPT) == 1:
                text = mark_exponent("".join(words[-9:]), text)
            add_run(words, text, bool(_property(styles, _CHARACTER, _STRIKETHROUGH)))
            if (link := self._fields.at(first).target(2)).kind == _HYPERLINK:
                label += text
                if last == end or self._fields.at(last).target(2) is not link:
                    words.append(after_label(label, link.string(2)))
                    label = ""
        return "".join(words).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _list_label(self, start: int) -> str:
        """The number before an item of a list. Bullets are left out."""
        styles = list(_with_parents(self._list_styles.at(start).target(2)))
        level = self._levels.at(start).number(2)

        def setting(field: int) -> int:
            by_level = next(filter(None, (style.numbers(field) for style in styles)), [])
            return by_level[level] if level < len(by_level) else 0

        if setting(11) != _NUMBERED:
            return ""
        restart = sum(entry.number(2) for entry in self._starts.within(start, start + 1))
        self._counts = {above: count for above, count in self._counts.items() if above <= level}
        self._counts[level] = restart or self._counts.get(level, 0) + 1
        series, punctuation = divmod(setting(15), 3)
        number = numeral(self._counts[level], "1IiAa"[series] if series < 5 else "1")
        if setting(25):  # tiered, as in 2.1
            number = ".".join(str(self._counts.get(above, 1)) for above in range(level + 1))
        return ("{}. ", "({}) ", "{}) ")[punctuation].format(number)


def _surrogates(found: re.Match[str]) -> str:
    high, low = divmod(ord(found[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _with_parents(style: Message) -> Iterator[Message]:
    for _ in range(_MAX_STYLE_DEPTH):
        if style:
            yield style
            style = style.part(1).target(3)


def _property(styles: list[Message], group: int, field: int, default: int = 0) -> int:
    """The value in the first of these styles that sets it or inherits it."""
    groups = (each.part(group) for style in styles for each in _with_parents(style))
    return next((each.number(field) for each in groups if each.has(field)), default)
