"""Reads a document from Word 6 to 2003. The format is [MS-DOC]."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, cycle, groupby

from ..common.code_pages import join_surrogates, utf16
from ..common.outline import Block
from ..common.struck_text import add_run
from ..common.table_builder import TableBuilder
from ..model import Document, Limits
from ..office import office_art
from ..office.collector import EMBEDDED_OBJECTS, with_author, word_sections
from ..office.ole_properties import Container, build_document, uint_at
from .doc_file import Span, Story, Table, WordFile
from .doc_formatting import Formatting
from .doc_lists import Lists
from .fields import OpenFields

_FORM_DATA, _ENDS_CELL, _ANCHOR = "\x01", "\x07", "\x08"
_FIELD_BEGINS, _FIELD_RESULT, _FIELD_ENDS = "\x13", "\x14", "\x15"
_BEFORE_EXPONENT = re.compile(r"\d(?=[-−+\d])")
_MARK = re.compile("[\x01\x07\x08\x0c\r\x13-\x15]|\\Z")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\uf000-\uf0ff]")
_CONTROL_MEANINGS = {"\x0b": "\n", "\x0e": "\n", "\x1e": "-"}
_EMBEDDING = re.compile(r"\x13\s*EMBED\s")
_NOTES = (
    ("footnote", Story.FOOTNOTES, Table.FOOTNOTES, Table.FOOTNOTE_MARKS),
    ("endnote", Story.ENDNOTES, Table.ENDNOTES, Table.ENDNOTE_MARKS),
)
# The header story starts with six note separators. Then come each section's headers and footers,
# for even, odd and first pages.
_NOTE_SEPARATORS = 6
_HEADER_KINDS = ("header", "header", "footer", "footer", "header", "footer")
_MARK_SIZE, _COMMENT_SIZE, _ANCHOR_SIZE, _BOX_SIZE = 2, 30, 26, 22
_TICK_BOX, _DROP_DOWN, _UNSET = 1, 2, 25


def read(data: bytes, limits: Limits) -> Document:
    container = Container(data)
    file = WordFile(container)
    reader = _Reader(file)
    body = reader.blocks(file.stories[Story.BODY])
    sections = word_sections(body + reader.unplaced_boxes(Story.BOXES), reader.side_stories())
    gaps = {EMBEDDED_OBJECTS} if _EMBEDDING.search(reader.text) else set()
    # Pictures in a line of text are in one stream, and floating ones in the other.
    files = chain(office_art.picture_files(file.data), office_art.picture_files(file.main))
    document = build_document(sections, container.properties, gaps, files, limits)
    document.tracked = [""] if reader.has_revisions else []
    return document


class _Reader:
    """Reads the stories of a doc file as paragraphs."""

    def __init__(self, file: WordFile) -> None:
        self._file = file
        self._formatting = Formatting(file)
        self._lists = Lists(file)
        self.text = self._formatting.visible(self._formatting.decoded(file.text()))
        self.has_revisions = self._formatting.has_revisions
        # Each box is taken from here when it is read, so that none is read twice.
        self._boxes = {
            Story.BOXES: self._box_spans(Story.BOXES, Table.BOXES),
            Story.HEADER_BOXES: self._box_spans(Story.HEADER_BOXES, Table.HEADER_BOXES),
        }
        self._shapes = {} if file.is_old else _shapes(file.table(Table.DRAWINGS))
        self._anchors = {
            file.stories[story][0] + position: uint_at(detail, 0)
            for story, table in ((Story.BODY, Table.ANCHORS), (Story.HEADERS, Table.HEADER_ANCHORS))
            for position, _, detail in file.entries(table, _ANCHOR_SIZE)
        }

    def blocks(self, span: Span) -> list[Block]:
        builder, (pos, end) = TableBuilder(), span
        words: list[str] = []
        anchored: list[Block] = []
        fields = OpenFields()
        for found in _MARK.finditer(self.text, pos, end):
            mark, position = found[0], found.start()
            if fields.in_code:
                fields.add_code(self.text[pos:position].replace("\0", ""))
            else:
                self._add_text(words, pos, position)
            pos = position + 1
            if mark == _FIELD_BEGINS:
                fields.begin()
            elif mark == _FIELD_RESULT:
                fields.begin_result(words)
            elif mark == _FIELD_ENDS:
                fields.end(words)
            elif mark == _FORM_DATA:
                offset = self._formatting.data_offset(position)
                if len(fields) == 1 and fields.in_code and offset is not None:
                    words.append(_form_value(self._file.data, offset))
            elif mark == _ANCHOR:
                anchored += self._drawn_at(position)
            else:
                fields.end_all(words)
                self._end_paragraph(builder, "".join(words), anchored, mark, position)
                words, anchored = [], []
        return builder.blocks()

    def _add_text(self, words: list[str], start: int, end: int) -> None:
        if not self._formatting.has_struck:
            words.append(self._with_exponents(start, end))
            return
        for is_struck, run in groupby(range(start, end), self._formatting.is_struck):
            positions = list(run)
            text = self._with_exponents(positions[0], positions[-1] + 1)
            add_run(words, text.replace("\0", "").replace("\x0b", "\n"), is_struck)

    def _with_exponents(self, start: int, end: int) -> str:
        is_superscript, text = self._formatting.is_superscript, ""
        if self._formatting.has_superscript:
            for digit in _BEFORE_EXPONENT.finditer(self.text, start, end):
                if is_superscript(digit.end()) and not is_superscript(digit.start()):
                    text, start = f"{text}{self.text[start : digit.end()]}^", digit.end()
        return text + self.text[start:end]

    def side_stories(self) -> dict[str, list[str]]:
        """The notes, the comments and the lines of headers and footers, by kind."""
        stories: dict[str, list[str]] = defaultdict(list)
        for kind, story, table, marks in _NOTES:
            entries = self._file.entries(marks, _MARK_SIZE)
            for mark, span in zip(entries, self._spans(story, table), strict=False):
                if not self.text.startswith("\0", mark.start):  # not deleted or hidden
                    stories[kind].append("\n".join(self._lines(span)))
        stories["comment"] += self._comments()
        if self._file.is_old:  # Word 6 does not say which are headers and which are footers
            stories["header"] += self._lines(self._file.stories[Story.HEADERS])
        else:
            spans = self._spans(Story.HEADERS, Table.HEADERS)[_NOTE_SEPARATORS:]
            for kind, span in zip(cycle(_HEADER_KINDS), spans):
                stories[kind] += self._lines(span)
        stories["header"] += [text for text, _ in self.unplaced_boxes(Story.HEADER_BOXES)]
        return stories

    def _comments(self) -> Iterator[str]:
        authors = {} if self._file.is_old else _authors(self._file.table(Table.AUTHORS))
        marks = self._file.entries(Table.COMMENT_MARKS, _COMMENT_SIZE)
        signatures = (authors.get(uint_at(mark.detail, 20, 2)) for mark in marks)
        for span in self._spans(Story.COMMENTS, Table.COMMENTS):
            yield with_author(next(signatures, None), "\n".join(self._lines(span)))

    def unplaced_boxes(self, story: Story) -> list[Block]:
        spans, self._boxes[story] = self._boxes[story], {}
        return [block for span in spans.values() for block in self.blocks(span)]

    def _end_paragraph(
        self, builder: TableBuilder, text: str, anchored: list[Block], mark: str, position: int
    ) -> None:
        paragraph = self._formatting.paragraph(position)
        depth = paragraph.depth or int(mark == _ENDS_CELL)
        if mark and paragraph.ends_row:
            builder.end_row(depth)
            return
        text = join_surrogates(text)
        text = _CONTROL.sub(lambda found: _CONTROL_MEANINGS.get(found[0], ""), text).strip()
        if text and paragraph.list_number:
            number = self._lists.advance(paragraph.list_number, paragraph.list_depth)
            text = f"{number} {text}".lstrip()
        builder.add([(text, paragraph.level), *anchored], depth)
        if mark == _ENDS_CELL or paragraph.ends_inner_cell:
            builder.end_cell()

    def _drawn_at(self, position: int) -> list[Block]:
        blocks = []
        for shape in self._shapes.pop(self._anchors.get(position, 0), []):
            blocks.append((office_art.word_art(shape), 0))
            for boxes in self._boxes.values():
                if span := boxes.pop(office_art.shape_id(shape), None):
                    blocks += self.blocks(span)
        return blocks

    def _lines(self, span: Span) -> list[str]:
        return [text for text, _ in self.blocks(span)]

    def _spans(self, story: Story, table: Table, size: int = 0) -> list[Span]:
        """The parts of a story. They never overlap, whatever a broken table says."""
        first, last = self._file.stories[story]
        spans, done = [], first
        for start, end, _ in self._file.entries(table, size):
            start = max(first + start, done)
            done = max(start, min(first + end, last))
            spans.append((start, done))
        return spans

    def _box_spans(self, story: Story, table: Table) -> dict[int, Span]:
        """The text of each box, by the id of its shape."""
        if self._file.is_old:
            return {0: self._file.stories[story]}
        details = [entry.detail for entry in self._file.entries(table, _BOX_SIZE)]
        spans = self._spans(story, table, _BOX_SIZE)
        # The last entry, and any marked for reuse, belong to no shape.
        return {
            uint_at(detail, 14) or -index: span
            for index, (detail, span) in enumerate(zip(details[:-1], spans, strict=False))
            if not uint_at(detail, 8, 2)
        }


def _shapes(table: bytes) -> dict[int, list[office_art.Record]]:
    """The shapes that each anchor stands for, by the id of the outermost."""
    found = {}
    pos = 0
    while (record := office_art.record_at(table, pos)).kind:
        pos += 8 + len(record.body) + 1  # a byte before each drawing names its story
        for outermost in record.child(office_art.GROUP).children():
            if members := list(office_art.shapes(outermost)):
                found[office_art.shape_id(members[0])] = members
    return found


def _authors(table: bytes) -> dict[int, str]:
    names, pos = [], 0
    while pos < len(table):
        name, pos = _string(table, pos)
        names.append(name)
    return dict(enumerate(names))


def _string(data: bytes, pos: int) -> tuple[str, int]:
    end = pos + 2 + 2 * uint_at(data, pos, 2)
    return utf16(data[pos + 2 : end]), end


def _form_value(data: bytes, offset: int) -> str:
    """What a tick box or drop-down list shows: unlike other fields, these keep no result text."""
    pos = offset + uint_at(data, offset + 4, 2)
    flags = uint_at(data, pos + 4, 2)
    kind, choice = flags & 0x3, flags >> 2 & 0x1F
    if uint_at(data, pos) != 0xFFFFFFFF or kind not in (_TICK_BOX, _DROP_DOWN):
        return ""
    pos = _string(data, pos + 10)[1] + 2  # its name
    if choice == _UNSET:
        choice = uint_at(data, pos, 1)
    if kind == _TICK_BOX:
        return "☒" if choice else "☐"
    pos += 2
    for _ in range(5):  # its format, two help texts and two macros
        pos = _string(data, pos)[1] + 2
    if choice >= uint_at(data, pos + 2, 2):
        return ""
    pos += 6
    for _ in range(choice):
        pos = _string(data, pos)[1]
    return _string(data, pos)[0]
