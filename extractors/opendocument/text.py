"""Reads the paragraphs, tables and embedded objects inside OpenDocument elements."""

import posixpath
from collections.abc import Iterable
from zipfile import ZipFile

from ..common.links import add_address, with_address
from ..common.numerals import mark_exponent
from ..common.outline import Block
from ..common.safe_zip import Element, parse_xml, read_member
from ..common.struck_text import add_run
from ..common.tables import table_row
from ..model import Limits
from ..office.collector import EMBEDDED_OBJECTS, PartCollector, with_author

OFFICE, TEXT, TABLE, DRAW, STYLE, PRESENTATION, SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing", "style", "presentation", "svg-compatible")
)
DC = "{http://purl.org/dc/elements/1.1/}"
PARAGRAPH, HEADING = TEXT + "p", TEXT + "h"
ROW, CELL = TABLE + "table-row", TABLE + "table-cell"

_LINK = "{http://www.w3.org/1999/xlink}href"
_CHARACTERS = {TEXT + "s": " ", TEXT + "tab": "\t", TEXT + "line-break": "\n"}
_COMMENTS = (OFFICE + "annotation", "{http://openoffice.org/2009/office}annotation")
# Deleted text, descriptions for screen readers, templates for indexes, and page numbers.
_NOT_SHOWN = frozenset(
    {
        *(TEXT + name for name in ("tracked-changes", "ruby-text", "index-title-template")),
        *(TEXT + name for name in ("page-number", "page-count", "script")),
        *(SVG + "title", SVG + "desc", OFFICE + "binary-data", PRESENTATION + "notes"),
    }
)


def _address_on(shape: Element) -> str:
    """Where a click on the whole shape leads."""
    link = shape if shape.tag == DRAW + "a" else shape.find(f"{OFFICE}event-listeners/*")
    return "" if link is None else link.get(_LINK, "")


class TextReader:
    """Reads running text, and collects notes and comments so that they can be cited separately."""

    def __init__(self, archive: ZipFile, limits: Limits) -> None:
        self._archive = archive
        self._members = set(archive.namelist())
        self._seen_objects: set[str] = set()
        self._comments: list[str] = []
        self.collector = PartCollector(archive, limits)
        self.notes: list[tuple[str, str]] = []  # place and text
        self.chart_numbers = True
        self.paragraph_numbers: dict[Element, str] = {}
        self.superscript_styles: set[str | None] = set()
        self.struck_styles: dict[str | None, bool] = {}

    def xml(self, name: str) -> Element | None:
        return parse_xml(read_member(self._archive, name)) if name in self._members else None

    def take_comments(self) -> list[str]:
        comments, self._comments = self._comments, []
        return comments

    def lines(self, elements: Iterable[Element], is_struck: bool = False) -> list[str]:
        return [text for text, _ in self.blocks(elements, is_struck)]

    def blocks(self, elements: Iterable[Element], is_struck: bool = False) -> list[Block]:
        """`is_struck` is for a cell or a shape whose own style strikes its text."""
        blocks: list[Block] = []
        for element in elements:
            tag = element.tag
            if tag in (PARAGRAPH, HEADING):
                anchored: list[Block] = []
                if text := self._inline_text(element, anchored, is_struck).strip():
                    level = int(element.get(TEXT + "outline-level") or 1) if tag == HEADING else 0
                    number = self.paragraph_numbers.get(element)
                    if number and element.find(TEXT + "number") is None:
                        text = f"{number} {text}"
                    blocks.append((text, level))
                blocks += anchored
            elif tag == ROW:
                cells = (" ".join(self.lines(cell)) for cell in element.iterchildren(CELL))
                if line := table_row(cells):
                    blocks.append((line, 0))
            elif tag in _COMMENTS:
                if text := "\n".join(self.lines(element)):
                    self._comments.append(with_author(element.findtext(DC + "creator"), text))
            elif tag == TEXT + "note":
                mark = element.findtext(TEXT + "note-citation", "")
                place = f"{element.get(TEXT + 'note-class', 'footnote')} {mark}".strip()
                self.notes.append((place, "\n".join(self.lines(element))))
            elif tag in (DRAW + "object", DRAW + "object-ole"):
                blocks += [(line, 0) for line in self._object(element)]
            elif tag not in _NOT_SHOWN and element.get(TEXT + "display") != "none":
                if tag == DRAW + "image" and element.get(_LINK) in self._members:
                    self.collector.picture(element.get(_LINK, ""))
                style = element.get(DRAW + "style-name") or element.get(PRESENTATION + "style-name")
                inner = self.blocks(element, self.struck_styles.get(style, is_struck))
                if inner and (address := _address_on(element)):
                    inner[-1] = with_address(inner[-1][0], address), inner[-1][1]
                blocks += inner
        return blocks

    def _inline_text(self, element: Element, anchored: list[Block], is_struck: bool = False) -> str:
        words: list[str] = []
        self._add_inline(element, words, anchored, is_struck)
        return "".join(words)

    def _add_inline(
        self, element: Element, words: list[str], anchored: list[Block], is_struck: bool
    ) -> None:
        is_struck = self.struck_styles.get(element.get(TEXT + "style-name"), is_struck)
        start = len(words)
        # Line ends in the XML are layout; those in the text are elements.
        add_run(words, (element.text or "").replace("\n", " "), is_struck)
        for child in element:
            tag = child.tag
            if tag in _CHARACTERS:
                words.append(_CHARACTERS[tag])
            elif tag == TEXT + "number":
                words.append(f"{child.text or ''} ")
            elif tag == TEXT + "note" or not str(tag).startswith(TEXT):
                anchored += self.blocks([child])
            elif tag in _NOT_SHOWN:
                pass
            elif child.get(TEXT + "style-name") in self.superscript_styles:
                raised = mark_exponent("".join(words[-30:]), self._inline_text(child, anchored))
                add_run(words, raised, is_struck)
            else:
                self._add_inline(child, words, anchored, is_struck)
            add_run(words, (child.tail or "").replace("\n", " "), is_struck)
        if element.tag == TEXT + "a":
            add_address(words, start, element.get(_LINK, ""))

    def _object(self, element: Element) -> list[str]:
        """A chart, formula or sheet, which is a document of its own in a folder of the file."""
        folder = element.get(_LINK, "")
        name = posixpath.normpath(f"{folder}/content.xml")
        if name in self._seen_objects:
            return []
        content = self.xml(name)
        if content is None:
            self.collector.gaps.add(EMBEDDED_OBJECTS)
            return []
        if formula := content.findtext(".//{http://www.w3.org/1998/Math/MathML}annotation"):
            return [formula]
        if not self.chart_numbers:
            for rows in content.findall(f".//{{*}}chart/{TABLE}table/{TABLE}table-rows"):
                rows.clear()
        self._seen_objects.add(name)
        return self.lines(content.iterchildren(OFFICE + "body"))
