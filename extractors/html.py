"""Reads the visible text of an HTML page, with one section for each heading."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from lxml import etree

from .base64_files import Base64Files
from .common.decoding import decode_markup
from .common.link_choice import WEB_ALLOWANCE, names_an_action, with_chosen_addresses
from .common.links import after_label, resolved
from .common.numerals import mark_exponent, numeral
from .common.outline import Block, outline_sections
from .common.properties import real_fields
from .common.struck_styles import StruckStyles
from .common.struck_text import add_run
from .common.tables import table_row
from .model import Document, Limits, Section

_INVISIBLE = set("script style template title xml rp desc metadata annotation datalist".split())
_NOT_DISPLAYED = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
_NAVIGATION = re.compile(
    r"(?:(?:main|top|site)[_-]?)?(?:nav(?:igation|bar)?|menu(?:bar)?|breadcrumbs?|sidebar)", re.I
)
_LISTS = ("ol", "ul", "menu")
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_NAMES = """
    address article aside blockquote body br caption center dd details dialog div dl dt fieldset
    figcaption figure footer form header hr legend li main nav noscript ol p section summary ul
"""
_BLOCKS = frozenset(_BLOCK_NAMES.split())
_LINK_ENDS = _BLOCKS | _HEADINGS.keys() | {"td", "th"}
# These elements get a space around them. Any other inline tag may be in the middle of a word.
_BOXES = {"button", "img", "input", "label", "option", "select", "text", "textarea"}
_VALUE_NOT_SHOWN = {"checkbox", "hidden", "password", "radio"}
# A cell longer than this is there for layout, and its paragraphs are kept apart.
_MAX_DATA_CELL = 200
_MAX_COLSPAN = 50
# Browsers go on showing what follows these, but libxml2 before 2.14 stops reading there.
_END_OF_PAGE = re.compile(r"</(?:body|html)(?:[\s/][^<>]*)?>", re.IGNORECASE)
# The attributes that may hold a whole file, as a data: URI.
_FILE_ATTRIBUTES = {
    **dict.fromkeys(["img", "embed", "iframe"], ("src",)),
    **dict.fromkeys(["a", "image"], ("href", "xlink:href")),
    "object": ("data",),
}


def read(data: bytes, limits: Limits) -> Document:
    return html_document(decode_markup(data), limits)


def html_sections(html: str, limits: Limits | None = None) -> list[Section]:
    """Without `limits` there is no policy to ask, so no attachment is read."""
    return html_document(html, limits or Limits(nesting=0)).sections


def html_document(
    html: str, limits: Limits, linked_styles: str = "", address: str = ""
) -> Document:
    """`address` is where the page was saved from."""
    files = Base64Files(limits)
    page = _Page(files, address)
    page.struck_styles.add(linked_styles)
    # Events rather than a tree: a tree silently ends where unclosed tags nest too deeply. The
    # encoding is given so that the page's own declaration is not applied a second time.
    target = cast(Any, page)  # lxml's stubs demand the handlers that lxml treats as optional
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    parser.feed(_END_OF_PAGE.sub("<br>", html).encode("utf-8", "replace") or b" ")
    parser.close()
    blocks = ((files.take_uris(text), level) for text, level in page.blocks)
    sections = with_chosen_addresses(outline_sections(blocks), WEB_ALLOWANCE)
    title = " ".join(page.title.split())
    return files.add_to(Document(sections, title, fields=real_fields(page.author)))


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("html", "body"):  # hidden only until a script has run
        return False
    is_marked = attributes.get("hidden", "until-found") != "until-found"
    return is_marked or bool(_NOT_DISPLAYED.search(attributes.get("style", "")))


def _is_navigation(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("div", "ul") and attributes:
        # Only the first class: the others often describe a layout, as in "page has-sidebar".
        names = (attributes.get(name, "").partition(" ")[0] for name in ("role", "id", "class"))
        return any(map(_NAVIGATION.fullmatch, names))
    return tag == "nav"


class _Inherited(NamedTuple):
    """What an open element passes on to those inside it."""

    is_struck: bool = False
    is_navigation: bool = False


@dataclass(slots=True)
class _Link:
    address: str
    label: str = ""
    picture_label: str = ""


@dataclass(slots=True)
class _Option:
    is_selected: bool
    text: str = ""


class _Page:
    """An lxml parser target that gathers the text into blocks. A table row is one block."""

    def __init__(self, files: Base64Files, address: str) -> None:
        self.blocks: list[Block] = []
        self.title = self.author = ""
        self._files = files
        self._base = address
        self._hidden_tags: list[str] = []
        self._open = dict.fromkeys(["pre", "sup", "svg", "td"], 0)
        self._inherited = [_Inherited()]
        self.struck_styles = StruckStyles()
        self._style_sheet: list[str] = []
        self._link: _Link | None = None
        self._level = 0
        self._cells: list[str] = []
        self._pieces: list[str] = []
        self._length = 0
        self._after_link = False
        self._tables = [Columns()]
        self._lists: list[Numbering] = []
        self._label = ""  # the number of a list item, until its text begins
        self._options: list[_Option] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "meta" and attributes.get("name", "").lower() == "author":
            self.author = attributes.get("content", "")
        elif tag == "base":
            self._base = resolved(attributes.get("href", ""), self._base) or self._base
        if self._hidden_tags or tag in _INVISIBLE or (attributes and _is_hidden(tag, attributes)):
            # A drawing's title is a tooltip, and only the first title names the page.
            is_tooltip = tag == "title" and (self._open["svg"] or self.title)
            self._hidden_tags.append("tooltip" if is_tooltip else tag)
            return
        self._end_link(tag)
        self._boundary(tag, 1)
        self._inherit(tag, attributes)
        self._begin_link(tag, attributes)
        if tag in ("td", "th"):
            self._cells += [""] * self._tables[-1].skipped_before(attributes)
        elif tag == "tr":
            self._tables[-1].begin_row()
        elif tag == "table":
            self._tables.append(Columns())
        elif tag in _LISTS:
            self._lists.append(Numbering(tag, attributes))
        elif tag == "li" and self._lists:
            self._label = self._lists[-1].label(attributes)
        elif tag == "select" and not {"multiple", "size"} & attributes.keys():
            self._options = []
        elif tag == "option" and self._options is not None:
            self._options.append(_Option("selected" in attributes))
        elif tag == "input" and attributes.get("type", "").lower() not in _VALUE_NOT_SHOWN:
            self.data(attributes.get("value", ""))
        for name in _FILE_ATTRIBUTES.get(tag, ()):
            if ";base64," in (address := attributes.get(name, "")):
                self._files.take_value(address, attributes.get("download", ""))

    def end(self, tag: str) -> None:
        if self._hidden_tags:
            if self._hidden_tags.pop() == "style":
                self.struck_styles.add("".join(self._style_sheet))
                self._style_sheet = []
            return
        self._end_link(tag)
        if len(self._inherited) > 1:
            self._inherited.pop()
        if tag == "select":
            options, self._options = self._options, None
            if options:  # a drop-down shows the selected option, or else the first
                self.data(max(options, key=lambda option: option.is_selected).text)
        elif tag == "table" and len(self._tables) > 1:
            self._tables.pop()
        elif tag in _LISTS:
            del self._lists[-1:]
        elif tag == "li":
            self._label = ""
        self._boundary(tag, -1)

    def data(self, text: str) -> None:
        if self._hidden_tags:
            self.title += text if self._hidden_tags == ["title"] else ""
            self._style_sheet += [text] if self._hidden_tags[-1] == "style" else []
        elif self._options:
            self._options[-1].text += text
        else:
            if self._open["sup"]:
                text = mark_exponent("".join(self._pieces[-9:]), text)
            if self._label and text.strip():
                self._pieces.append(self._label)
                self._length, self._label = self._length + len(self._label), ""
            add_run(self._pieces, text, self._inherited[-1].is_struck)
            if self._link:
                self._link.label += text
            self._length += len(text.strip())
            self._after_link = False

    def close(self) -> None:
        self._end_line()

    def _inherit(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._inherited[-1]
        is_struck = outer.is_struck or self.struck_styles.strikes(tag, attributes)
        is_navigation = outer.is_navigation or _is_navigation(tag, attributes)
        self._inherited.append(_Inherited(is_struck, is_navigation))

    def _begin_link(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "a" and not (self._inherited[-1].is_navigation or self._open["pre"]):
            # Outlook keeps there the address that Safe Links replaced.
            address = attributes.get("originalsrc") or attributes.get("href", "")
            self._link = _Link(resolved(address, self._base))
        elif tag == "img" and self._link:
            self._link.picture_label += attributes.get("alt", "")

    def _end_link(self, tag: str) -> None:
        """A link around several lines or cells has its address after the first."""
        link = self._link
        if not link or not (tag == "a" or (tag in _LINK_ENDS and link.label.strip())):
            return
        if not link.label.strip() and names_an_action(link.picture_label):  # a button
            self.data(link.picture_label)
        if address := after_label(link.label, link.address):
            is_spaced = bool(self._pieces) and not "".join(self._pieces[-2:])[-1:].strip()
            self._pieces.append(address + " " * is_spaced)
        self._link = None

    def _boundary(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            if self._open["pre"]:
                self._pieces.append("\n" if step < 0 else "")
            elif self._length > _MAX_DATA_CELL or not (self._level or self._open["td"]):
                self._end_line()
            else:
                self._pieces.append(" ")
        elif tag in ("td", "th"):
            self._end_cell(even_if_empty=step < 0)
            self._open["td"] += step
        elif tag in _HEADINGS:
            self._end_line()
            self._level = _HEADINGS[tag] if step > 0 else 0
        elif tag in ("tr", "table", "pre"):
            self._end_line()
        elif tag in _BOXES or (tag == "a" and step > 0 and self._after_link):
            self._pieces.append(" ")  # adjacent links are often separated only by CSS
        if tag == "a":
            self._after_link = step < 0
        if tag in ("pre", "sup", "svg"):
            self._open[tag] += step

    def _end_cell(self, even_if_empty: bool = False) -> None:
        text = "".join(self._pieces).replace("\xad", "").replace("\u200b", "")
        if even_if_empty or text.strip():
            self._cells.append(text.rstrip() if self._open["pre"] else " ".join(text.split()))
        self._pieces, self._length = [], 0

    def _end_line(self) -> None:
        self._end_cell()
        cells, self._cells = self._cells, []
        # Text by itself keeps the line breaks that it had as preformatted text.
        line = table_row(cells) if sum(map(bool, cells)) > 1 else "".join(cells)
        if self._level and line:
            # Documentation sites end each heading with a link to itself.
            self.blocks.append((line.removesuffix("¶"), self._level))
            self._level = 0
        elif line:
            self.blocks.append((line, 0))


class Numbering:
    """Numbers the items of one list."""

    def __init__(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_plain = re.search(r"list-style(-type)?\s*:\s*none", attributes.get("style", ""))
        self._series = attributes.get("type") or "1" if tag == "ol" and not is_plain else ""
        self._next = _number(attributes, "start", 1)

    def label(self, item: Mapping[str, str]) -> str:
        number = _number(item, "value", self._next)
        self._next = number + 1
        return f"{numeral(number, self._series)}. " if self._series else ""


class Columns:
    """Tracks the columns of one table, so that cells that span several keep the rest in place."""

    def __init__(self) -> None:
        self._row = self._column = self._next = 0
        self._taken_until: dict[int, int] = {}

    def begin_row(self) -> None:
        self._row, self._column, self._next = self._row + 1, 0, 0

    def skipped_before(self, cell: Mapping[str, str]) -> int:
        """How many columns before this cell are covered by cells to its left or above."""
        column = self._next
        while self._taken_until.get(column, 0) > self._row:
            column += 1
        skipped, self._column = column - self._column, column + 1
        self._next = column + min(max(_number(cell, "colspan", 1), 1), _MAX_COLSPAN)
        if (rows := _number(cell, "rowspan", 1)) > 1:
            self._taken_until |= dict.fromkeys(range(column, self._next), self._row + rows)
        return skipped


def _number(attributes: Mapping[str, str], name: str, default: int) -> int:
    found = name in attributes and re.match(r"\s*(\d{1,9})", attributes[name])
    return int(found[1]) if found else default
