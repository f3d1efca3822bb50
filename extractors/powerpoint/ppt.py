"""Reads a deck from PowerPoint 97 to 2003, slide by slide. The format is [MS-PPT]."""

from collections import defaultdict
from typing import NamedTuple

from ..common.code_pages import utf16
from ..common.tables import table_row
from ..model import Document, Limits, Section, Unreadable
from ..office import office_art
from ..office.collector import EMBEDDED_OBJECTS, MISSING_PARTS, with_author
from ..office.office_art import DRAWING, GROUP, NOTHING, SHAPE, Record, record_at
from ..office.ole_properties import Container, build_document, uint_at
from ..office.slides import Slide
from .ppt_text import STRING, Text, address_on, link_addresses, texts_in

_DOCUMENT, _DOCUMENT_ATOM, _SLIDE_ATOM, _PAGE_ENTRY, _PAGE_DRAWING = 1000, 1001, 1007, 1011, 1036
_OBJECTS, _EMBEDDED_OBJECT = 1033, 4044
_PLACEHOLDER, _HEADER_PLACEHOLDER = 3011, 1056
_OUTLINE_REFERENCE = 3998
_HEADERS, _HEADER_FLAGS, _PAGE_LIST, _EDIT = 4057, 4058, 4080, 4085
_TAGS, _BINARY_TAG, _TAG_DATA, _COMMENT = 5000, 5002, 5003, 12000
_TEXT_BOX, _PLACE_IN_GROUP, _SHAPE_DATA = 0xF00D, 0xF00F, 0xF011

_SLIDES, _MASTERS, _NOTES = 0, 1, 2
_SLIDE_HEADERS, _NOTES_HEADERS = 3, 4
_TITLE_KINDS, _FREE_TEXT = (0, 6), 4
_NUMBER_ROLE, _HEADER_ROLES = 8, (7, 9, 10)
_SHOWN_HEADERS = {0: 0x04, 1: 0x10, 2: 0x20}  # the switch for a typed date, a header, a footer
_SHOWS_MASTER = 0x1
_IS_TABLE = 0x039F
_ENCRYPTED = 0xF3D1C4DF


class _Page(NamedTuple):
    record: Record
    # Text that the outline view shows is kept apart from the shapes that it fills.
    outline: list[Text]
    addresses: dict[int, str]  # of the deck's links


def read(data: bytes, limits: Limits) -> Document:
    container = Container(data)
    # A file saved for both PowerPoint 95 and 97 keeps the newer copy in a storage.
    folder = "PP97_DUALSTORAGE/" if container.stream("PP97_DUALSTORAGE/Current User") else ""
    stream = container.stream(folder + "PowerPoint Document")
    if not stream or (not folder and container.stream("Header")):
        raise Unreadable("unknown_type", "it is not from PowerPoint 97 or later")
    deck = _Deck(stream, container.stream(folder + "Current User"))
    files = office_art.picture_files(container.stream(folder + "Pictures"))
    return build_document(deck.sections(), container.properties, deck.gaps, files, limits)


class _Deck:
    """Reads the slides. A footer or a master's text is included only on its first slide."""

    def __init__(self, stream: bytes, user: bytes) -> None:
        if uint_at(user, 12) == _ENCRYPTED:
            raise Unreadable("encrypted")
        self._stream = stream
        self._offsets: dict[int, int] = {}
        self._document = self._object(self._follow_edits(uint_at(user, 16)))
        if self._document.kind != _DOCUMENT:
            raise Unreadable("damaged", "its list of slides is missing")
        self._addresses = link_addresses(self._document.child(_OBJECTS))
        self._masters, self._notes = dict(self._pages(_MASTERS)), dict(self._pages(_NOTES))
        self._headers = {each.instance: each for each in self._document.children(_HEADERS)}
        self._seen_lines: set[str] = set()
        embeds = self._document.child(_OBJECTS).child(_EMBEDDED_OBJECT).kind
        self.gaps = {EMBEDDED_OBJECTS} if embeds else set()

    def sections(self) -> list[Section]:
        atom = self._document.child(_DOCUMENT_ATOM).body
        sections = []
        for number, (_, page) in enumerate(self._pages(_SLIDES), uint_at(atom, 32, 2)):
            if not page.record.kind:
                self.gaps.add(MISSING_PARTS)
            sections += self._slide(page).sections(f"slide {number}", self._seen_lines)
        return sections

    def _slide(self, page: _Page) -> Slide:
        atom = page.record.child(_SLIDE_ATOM).body
        slide = _read_shapes(page)
        own = page.record.child(_HEADERS)
        slide.headers += _header_lines(own if own.kind else self._headers.get(_SLIDE_HEADERS))
        shows_master = uint_at(atom, 20, 2) & _SHOWS_MASTER
        if shows_master and (master := self._masters.pop(uint_at(atom, 12), None)):
            slide.headers += _read_shapes(master, is_master=True).body
        if notes_page := self._notes.pop(uint_at(atom, 16), None):
            notes = _read_shapes(notes_page)
            notes.headers += _header_lines(self._headers.get(_NOTES_HEADERS))
            slide.notes = notes.lines(self._seen_lines)
        slide.comments = _comments(page.record)
        return slide

    def _follow_edits(self, pos: int) -> int:
        """Locate each object's newest copy, as a save only appends. Returns the document's id."""
        newest = edit = record_at(self._stream, pos)
        if edit.kind == _EDIT and len(edit.body) > 28 and uint_at(edit.body, 28):
            raise Unreadable("encrypted")
        while edit.kind == _EDIT:
            directory, index = record_at(self._stream, uint_at(edit.body, 12)).body, 0
            while index < len(directory):
                count, first = divmod(uint_at(directory, index), 1 << 20)
                entries = range(index + 4, min(index + 4 + 4 * count, len(directory)), 4)
                for key, entry in enumerate(entries, first):
                    self._offsets.setdefault(key, uint_at(directory, entry))
                index += 4 + 4 * count
            previous = uint_at(edit.body, 8)
            edit = record_at(self._stream, previous) if 0 < previous < pos else NOTHING
            pos = previous
        return uint_at(newest.body, 16)

    def _object(self, key: int) -> Record:
        return record_at(self._stream, self._offsets.pop(key, len(self._stream)))

    def _pages(self, which: int) -> list[tuple[int, _Page]]:
        """Slides, masters or notes pages in presentation order, each with its id."""
        entries: list[tuple[Record, list[Record]]] = []
        for listing in self._document.children(_PAGE_LIST):
            for record in listing.children() if listing.instance == which else ():
                if record.kind == _PAGE_ENTRY:
                    entries.append((record, []))
                elif entries:
                    entries[-1][1].append(record)
        pages = []
        for entry, rest in entries:
            record, outline = self._object(uint_at(entry.body, 0)), texts_in(rest, self._addresses)
            pages.append((uint_at(entry.body, 12), _Page(record, outline, self._addresses)))
        return pages


def _read_shapes(page: _Page, is_master: bool = False) -> Slide:
    """Shapes keep their stored order. A master's placeholders are prompts, and are left out."""
    slide = Slide()
    outline = dict(enumerate(page.outline))

    def text_of(shape: Record) -> Text:
        box = shape.child(_TEXT_BOX)
        if (reference := box.child(_OUTLINE_REFERENCE)).kind:
            return outline.pop(uint_at(reference.body, 0), Text(_FREE_TEXT))
        texts = texts_in(box.children(), page.addresses)
        if texts and (address := address_on(shape.child(_SHAPE_DATA), page.addresses)):
            texts[0].links = texts[0].links or [(0, len(box.body), address)]
        return texts[0] if texts else Text(_FREE_TEXT, office_art.word_art(shape))

    def add(text: Text, role: int) -> None:
        if role == _NUMBER_ROLE or (is_master and (role or text.kind != _FREE_TEXT)):
            return
        if role in _HEADER_ROLES:
            slide.headers += text.lines()
        else:
            (slide.title if text.kind in _TITLE_KINDS else slide.body).extend(text.lines())

    def walk(group: Record) -> None:
        for member in group.children():
            if member.kind == SHAPE:
                add(text_of(member), _role(member))
            elif member.kind == GROUP and office_art.properties(member.child(SHAPE)).get(_IS_TABLE):
                cells = [(cell, text_of(cell)) for cell in member.children(SHAPE)]
                slide.body += _table_rows(cells)
            elif member.kind == GROUP:
                walk(member)

    walk(page.record.child(_PAGE_DRAWING).child(DRAWING))
    for text in outline.values():
        add(text, 0)
    return slide


def _role(shape: Record) -> int:
    """The kind of placeholder that a shape fills, or 0."""
    data = shape.child(_SHAPE_DATA)
    role = uint_at(data.child(_PLACEHOLDER).body, 4, 1)
    return role or uint_at(data.child(_HEADER_PLACEHOLDER).body, 0, 1)


def _table_rows(cells: list[tuple[Record, Text]]) -> list[str]:
    """The rows of a table, which is stored as a group of text boxes with only their positions."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for cell, text in cells:
        place = cell.child(_PLACE_IN_GROUP).body
        left, top = (int.from_bytes(place[pos : pos + 4], "little", signed=True) for pos in (0, 4))
        if text.lines():  # the table's rules are boxes too
            rows[top][left] = " ".join(text.lines())
    columns = sorted({left for row in rows.values() for left in row})
    lines = (table_row(rows[top].get(left, "") for left in columns) for top in sorted(rows))
    return list(filter(None, lines))


def _header_lines(headers: Record | None) -> list[str]:
    if not headers:
        return []
    flags = uint_at(headers.child(_HEADER_FLAGS).body, 2, 2)
    return [
        text
        for string in headers.children(STRING)
        if flags & _SHOWN_HEADERS.get(string.instance, 0) and (text := utf16(string.body).strip())
    ]


def _comments(slide: Record) -> list[str]:
    comments = []
    for tag in slide.child(_TAGS).children(_BINARY_TAG):
        for comment in tag.child(_TAG_DATA).children(_COMMENT):
            strings = {each.instance: utf16(each.body) for each in comment.children(STRING)}
            if text := "\n".join(strings.get(1, "").splitlines()):
                comments.append(with_author(strings.get(0), text))
    return comments
