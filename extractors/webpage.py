"""What does a web page show, and under which heading?"""

import re
from base64 import b64decode
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, cast
from urllib.parse import unquote

from lxml import etree

from .decoding import decode
from .model import Document, Limits, Section
from .outline import Outline
from .pictures import SMALLEST_BYTES, picture

_UNSEEN = {"script", "style", "template", "title", "xml", "rp", "desc", "metadata", "annotation"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_NAMES = """
    address article aside blockquote body br caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hr legend li main nav ol p section summary ul
"""
_BLOCKS = frozenset(_BLOCK_NAMES.split())
# Set apart from their neighbours without starting a line. Any other tag may be inside a word.
_BOXES = {"button", "img", "input", "label", "option", "select", "text", "textarea"}
_VALUE_NOT_SHOWN = {"checkbox", "hidden", "password", "radio"}
# A cell longer than this is there for layout, and its paragraphs are kept apart.
_LONGEST_DATA_CELL = 200
_HELD_PICTURE = re.compile(r"\s*data:image/(?!svg)[^,]*;base64,", re.IGNORECASE)


def read(data: bytes, limits: Limits) -> Document:
    return _parse(decode(data), limits)


def html_sections(html: str, limits: Limits | None = None) -> list[Section]:
    return _parse(html, limits or Limits()).sections


def held_pictures(encoded: Iterable[str], limits: Limits) -> list[Section]:
    """A section for each picture, given in base64, that is large enough to show text."""
    large = (each for each in dict.fromkeys(encoded) if len(each) * 3 // 4 >= SMALLEST_BYTES)
    return [
        Section("", f"picture {number}", pictures=(picture(partial(_unpacked, each), limits),))
        for number, each in enumerate(large, 1)
    ]


def _unpacked(encoded: str) -> bytes:
    return b64decode(unquote(encoded) + "==")  # browsers do not insist on the padding


def _parse(html: str, limits: Limits) -> Document:
    page = _Page()
    # Events rather than a tree: a tree silently ends where unclosed tags nest too deeply. The
    # encoding is given so that the page's own declaration is not applied a second time.
    target = cast(Any, page)  # lxml's stubs demand the handlers that lxml treats as optional
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    parser.feed(html.encode("utf-8", "replace") or b" ")
    parser.close()
    sections = page.outline.sections() + held_pictures(page.pictures, limits)
    return Document(sections, " ".join(page.title.split()))


class _Page:
    """Takes the parser's events and gathers them into lines, a table row being one line."""

    def __init__(self) -> None:
        self.outline = Outline()
        self.title = ""
        self.pictures: list[str] = []
        self._unseen: list[str] = []
        self._open = dict.fromkeys(["pre", "svg", "td"], 0)
        self._level = 0
        self._cells: list[str] = []
        self._pieces: list[str] = []
        self._length = 0
        self._after_link = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _UNSEEN:
            # A drawing's title is a tooltip, and only the first title names the page.
            is_tooltip = tag == "title" and (self._open["svg"] or self.title)
            self._unseen.append("tooltip" if is_tooltip else tag)
        elif not self._unseen:
            self._boundary(tag, 1)
            if tag == "input" and attributes.get("type", "").lower() not in _VALUE_NOT_SHOWN:
                self.data(attributes.get("value", ""))
            elif tag == "img" and (held := _HELD_PICTURE.match(attributes.get("src", ""))):
                self.pictures.append(held.string[held.end() :])

    def end(self, tag: str) -> None:
        if not self._unseen:
            self._boundary(tag, -1)
        elif tag in _UNSEEN:
            self._unseen.pop()

    def data(self, text: str) -> None:
        if not self._unseen:
            self._pieces.append(text)
            self._length += len(text.strip())
            self._after_link = False
        elif self._unseen == ["title"]:
            self.title += text

    def close(self) -> None:
        self._end_line()

    def _boundary(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            if self._open["pre"]:
                self._pieces.append("\n" if step < 0 else "")
            elif self._length > _LONGEST_DATA_CELL or not (self._level or self._open["td"]):
                self._end_line()
            else:
                self._pieces.append(" ")
        elif tag in ("td", "th"):
            self._end_cell()
            self._open["td"] += step
        elif tag in _HEADINGS:
            self._end_line()
            self._level = _HEADINGS[tag] if step > 0 else 0
        elif tag in ("tr", "table", "pre"):
            self._end_line()
        elif tag in _BOXES or (tag == "a" and step > 0 and self._after_link):
            self._pieces.append(" ")  # a menu's links are spaced by its style sheet alone
        if tag == "a":
            self._after_link = step < 0
        if tag in ("pre", "svg"):
            self._open[tag] += step

    def _end_cell(self) -> None:
        if self._length:
            text = "".join(self._pieces).replace("\xad", "").replace("\u200b", "")
            if text.strip():
                self._cells.append(text.rstrip() if self._open["pre"] else " ".join(text.split()))
        self._pieces, self._length = [], 0

    def _end_line(self) -> None:
        self._end_cell()
        line, self._cells = " | ".join(self._cells), []
        if self._level and line:
            # Documentation sites end each heading with a link to itself.
            self.outline.heading(line.removesuffix("¶"), self._level)
            self._level = 0
        elif line:
            self.outline.paragraph(line)
