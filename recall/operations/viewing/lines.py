"""Says what each line of a text is: a heading, a row, an item, a message's field or plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from typing import Any

from ...text.passages import Passage
from ...text.snippets import HighlightTerms
from ...text.tables import COLUMNS, Line, cells, lines_of
from ..outline import Heading
from .pieces import Piece, Styles

Fields = dict[str, Any]

_HASHES = re.compile(r"(?:#{1,6} +)?")
_ITEM = re.compile(r"( *)(?:[-*+] \[([ xX])\]|(?:[-*+•] )?([☐☒])|[-*+•▪◦]) +")
_TICKS = {" ": "☐", "x": "☒", "X": "☒"}
_FIELD = re.compile(r"([\w-]+): ")
_QUOTE = re.compile(r"(?:> ?)+")
_RULE = re.compile(r"\|?(?: *:?-{3,}:? *\|?)+")
_FILE_NAME = re.compile(r"(?:^|, )(.+?\.\w{1,8}(?=, |$)|[^,]+)")


def set_lines(
    passages: list[Passage],
    span: range,
    headings: list[Heading],
    highlights: HighlightTerms,
    *,
    is_markdown: bool,
) -> list[Fields]:
    """The lines of the passages that begin in `span`."""
    own = [passage for passage in passages if passage.start in span]
    if not own:
        return []
    start, stop, places = own[0].start, own[-1].end, {passage.where for passage in own}
    setter = _Setter(Styles(own, highlights, is_markdown=is_markdown), headings, is_markdown)
    lines = lines_of(p for p in passages if p.where in places)
    ahead = dropwhile(lambda line: line.end < start, lines)
    found = []
    for line in takewhile(lambda line: line.start < stop, ahead):
        if line.start < start or line.end > stop:  # it runs on into another span
            if line.passage.unit == "row" or line.columns:
                if line.start >= start:
                    found.append(setter.set(line))
                continue
            first = max(line.start, start)
            line = line._replace(
                start=first, text=line.text[first - line.start : stop - line.start]
            )
        found.append(setter.set(line))
    return found


class _Setter:
    def __init__(self, styles: Styles, headings: list[Heading], is_markdown: bool) -> None:
        self._styles, self._is_markdown = styles, is_markdown
        self._headings = {heading.start: heading for heading in headings}

    def set(self, line: Line) -> Fields:
        passage = line.passage
        return {"start": line.start, "where": line.place, "place": passage.where} | self._kind(line)

    def _kind(self, line: Line) -> Fields:
        text, passage = line.text, line.passage
        if not text.strip():
            return {"kind": "blank"}
        if self._is_markdown and (_RULE.fullmatch(text) or text.startswith("```")):
            return {"kind": "sign"}
        if line.role in ("running", "repeat", "note"):
            return {"kind": "aside", "pieces": self._from(line)}
        if passage.where.rpartition(", ")[2] == "header" and (field := _FIELD.match(text)):
            return self._field(line, field)
        is_code = passage.unit == "line" and not self._is_markdown
        if line.is_row and not is_code:
            return self._row(line)
        if level := self._level(line):
            hashes = _HASHES.match(text)
            return {"kind": "heading", "level": level, "pieces": self._from(line, hashes)}
        if item := _ITEM.match(text):
            tick = _TICKS.get(item[2], item[3])
            depth = min(len(item[1]) // 2, 6)
            return {"kind": "item", "tick": tick, "level": depth, "pieces": self._from(line, item)}
        if (quote := _QUOTE.match(text)) and (self._is_markdown or "body" in passage.where):
            return {"kind": "quote", "pieces": self._from(line, quote)}
        is_paragraph = not (passage.spans or passage.unit == "line") and len(text) > 120
        return {"kind": "paragraph" if is_paragraph else "line", "pieces": self._from(line)}

    def _from(self, line: Line, sign: re.Match[str] | None = None) -> list[Piece]:
        skipped = sign.end() if sign else 0
        return self._styles.pieces(line.text[skipped:], line.start + skipped)

    def _level(self, line: Line) -> int:
        heading = self._headings.get(line.start)
        if line.role == "heading":
            return heading.level if heading else 3
        title = " ".join(line.text.lstrip("# ").split())
        return heading.level if heading and heading.title.rpartition(" > ")[2] == title else 0

    def _field(self, line: Line, field: re.Match[str]) -> Fields:
        found = {"kind": "field", "label": field[1], "pieces": self._from(line, field)}
        if field[1] != "Attachments":
            return found
        message = line.passage.where.removesuffix("header")
        return found | {"attachments": list(_attachments(message, line.text[field.end() :]))}

    def _row(self, line: Line) -> Fields:
        values, columns = cells(line.text), cells(line.columns) if line.columns else []
        is_sheet = line.passage.unit == "row"
        # A row that has lost its blank cells must not stand under headings that are not its own.
        is_shifted = (
            not line.labelled_cells()
            if line.is_wide
            else not is_sheet and len(values) != len(columns)
        )
        if columns and is_shifted:
            row, is_spanning = [self._from(line)], True
        else:
            row, is_spanning, at = [], False, 0
            for value in values:
                at = line.text.index(value, at)
                row.append(self._styles.pieces(value, line.start + at))
                at += len(value)
        if self._is_markdown and line.text.startswith("|") and not is_spanning:
            row, columns = row[1:-1] if line.text.endswith("|") else row[1:], columns[1:-1]
        return {
            "kind": "row",
            "cells": row,
            "columns": columns,
            "is_heading": line.role == COLUMNS,
            "is_spanning": is_spanning,
            "number": int(line.place.rpartition("row ")[2].partition(",")[0]) if is_sheet else None,
        }


def _attachments(message: str, names: str) -> Iterator[dict[str, str]]:
    """A second attachment of one name is cited with its number."""
    seen = Counter[str]()
    for name in _FILE_NAME.findall(names):
        seen[name.casefold()] += 1
        number = f" ({count})" if (count := seen[name.casefold()]) > 1 else ""
        yield {"name": name, "where": f"{message}attachment {name}{number}"}
