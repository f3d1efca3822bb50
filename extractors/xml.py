"""Reads the values of an XML file, labelled with their elements' names and cited by line."""

import re
from dataclasses import dataclass, field, replace
from xml.parsers import expat

from . import office_xml
from .base64_files import Base64Files
from .common.decoding import decode_markup
from .common.tables import row_text, sheet_sections
from .model import Document, Limits, Section

_BREAK = "\0"  # between two values on one line; XML cannot hold this character
# These element names only mark text as prose, so they are not used as labels.
_PROSE = frozenset("p para simpara h h1 h2 h3 h4 li td th div text line l seg t".split())
_INLINE = frozenset("a b i u em strong span sub sup emphasis hi".split())
_NAMING = ("key", "name")
_VALUES = frozenset("value val string integer real date data".split())
_TECHNICAL_ATTRIBUTE = re.compile(
    r"xmlns|xsi:|xml:|(?:.*:)?(?:class|style|style-name|schemaLocation)$"
)
# What names a file: UBL's filename, FatturaPA's NomeAttachment, and the like.
_FILE_NAME = re.compile(r"name|nome|nombre|nom(?![a-z])|naam|nazwa", re.IGNORECASE)
_MARKUP_IN_TEXT = re.compile(r"</?(?:p|br|div|span|a|b|i|ul|ol|li|img|em|strong|h\d)\b[^<>]*>")


def read(data: bytes, limits: Limits) -> Document:
    text = decode_markup(data)
    if document := office_xml.read(text, limits):
        return document
    try:
        return _Reader(limits).read(text)
    except expat.ExpatError:
        return _as_typed(text, limits)


def _as_typed(text: str, limits: Limits) -> Document:
    files = Base64Files(limits)
    return files.add_to(Document([Section(files.take_from_source(text).rstrip(), unit="line")]))


@dataclass(slots=True)
class _OpenElement:
    """An element that has not ended yet."""

    label: str
    start: int  # the index of the piece that is kept for its label
    is_prose: bool = False
    has_text: bool = False
    child_edges: list[int] = field(default_factory=list)
    last_name: str = ""  # what a <key> or <name> child has just said
    file_name: str = ""  # what an attribute or an earlier child may have called a file in it


@dataclass(slots=True)
class _Piece:
    line: int
    text: str


class _Reader:
    """Gathers pieces of text with their line numbers. Labels are filled in as elements end."""

    def __init__(self, limits: Limits) -> None:
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._data
        self._parser.CommentHandler = self._comment
        self._parser.EntityDeclHandler = self._refuse_entities
        self._parser.SkippedEntityHandler = lambda name, _: self._data(f"&{name};")
        self._pieces: list[_Piece] = []
        self._stack = [_OpenElement("", 0)]
        self._limits, self._files = limits, Base64Files(limits)
        self._skipped_lines = 0

    def read(self, text: str) -> Document:
        body = text.lstrip()
        self._skipped_lines = text.count("\n", 0, len(text) - len(body))
        self._parser.Parse(body, True)
        lines: dict[int, list[str]] = {}
        for piece in self._pieces:
            lines.setdefault(piece.line, []).append(piece.text)
        rows = (
            (number, {0: row_text(_MARKUP_IN_TEXT.sub(" ", "".join(lines[number])).split(_BREAK))})
            for number in sorted(lines)
        )
        sections = [replace(each, unit="line", heading="") for each in sheet_sections(rows)]
        # A file that has only tags is indexed as it is, so that it can be found by them.
        return self._files.add_to(Document(sections)) if sections else _as_typed(text, self._limits)

    def _add(self, text: str) -> None:
        self._pieces.append(_Piece(self._parser.CurrentLineNumber + self._skipped_lines, text))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, parent = tag.rpartition(":")[2], self._stack[-1]
        label = parent.last_name if name in _VALUES and parent.last_name else name
        # In <add key="password" value="x"/> it is the first value that labels the second.
        given = next((attributes[key] for key in _NAMING if key in attributes), "")
        file_name = next((v for key, v in attributes.items() if _names_a_file(key, v)), "")
        shown = [
            f"{(given or label) if key in _VALUES else key.rpartition(':')[2]}: {value}"
            for key, typed in attributes.items()
            if not _TECHNICAL_ATTRIBUTE.match(key) and (value := self._shown(typed, file_name))
            if not (key in _NAMING and "value" in attributes)
        ]
        if name in _INLINE and not shown and (parent.has_text or parent.is_prose):
            self._stack.append(_OpenElement("", len(self._pieces), is_prose=True))
            self._add("")
            return
        if shown:
            self._add(_BREAK + _BREAK.join(shown) + _BREAK)
        parent.child_edges.append(len(self._pieces))
        self._stack.append(_OpenElement(given or label, len(self._pieces), name in _PROSE))
        self._stack[-1].file_name = file_name
        self._add(_BREAK)

    def _end(self, tag: str) -> None:
        element, name = self._stack.pop(), tag.rpartition(":")[2]
        parent, pieces = self._stack[-1], self._pieces
        if not element.label:
            parent.has_text |= element.has_text
            return
        parent.last_name = ""
        if element.has_text and element.child_edges:
            # In mixed content the child elements are inline markup, and must not break the
            # sentence.
            for index in element.child_edges:
                pieces[index].text = _separator(pieces, index)
        elif element.has_text:
            inside = pieces[element.start + 1 :]
            text = "".join(piece.text for piece in inside).strip()
            line = next(piece.line for piece in inside if piece.text.strip())
            if _names_a_file(name, text):
                parent.file_name = text
            elif (shown := self._shown(text, element.file_name or parent.file_name)) != text:
                lines = enumerate(shown.split("\n"), line)
                pieces[element.start + 1 :] = [_Piece(*each) for each in lines]
                text, parent.file_name = shown, ""
            if text and not element.is_prose and name not in _INLINE:
                pieces[element.start] = _Piece(line, f"{_BREAK}{element.label}: ")
                parent.last_name = text if name in _NAMING else ""
        parent.child_edges.append(len(pieces))
        self._add(_BREAK)

    def _data(self, text: str) -> None:
        self._add(text)
        if not text.isspace():
            self._stack[-1].has_text = True

    def _comment(self, text: str) -> None:
        first = self._parser.CurrentLineNumber + self._skipped_lines
        lines = enumerate(text.split("\n"), first)
        self._pieces += [_Piece(number, f"{_BREAK}{line}{_BREAK}") for number, line in lines]

    def _shown(self, value: str, file_name: str) -> str:
        """The value, with the place of each file in base64 instead of the file."""
        place = self._files.take_value(value, file_name)
        return self._files.take_uris(value) if place is None else place

    def _refuse_entities(self, *declaration: object) -> None:
        raise expat.ExpatError("entities are never expanded")


def _names_a_file(label: str, value: str) -> bool:
    return "." in value and len(value) < 256 and bool(_FILE_NAME.search(label))


def _separator(pieces: list[_Piece], index: int) -> str:
    """What replaces the break at this piece: a space, except before a punctuation mark."""
    following = pieces[min(index + 1, len(pieces) - 1)].text
    return "" if following.startswith(tuple(".,;:!?)")) else " "
