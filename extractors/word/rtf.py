"""Reads an RTF document, with one section for each heading."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..common.code_pages import MACINTOSH, WESTERN, codec_for, join_surrogates
from ..common.links import add_address, field_address
from ..common.numerals import mark_exponent
from ..common.outline import Block, heading_level
from ..common.struck_text import add_run
from ..common.table_builder import TableBuilder
from ..model import Document, Limits, Unreadable
from ..office.collector import EMBEDDED_OBJECTS, with_author, word_sections
from ..office.ole_properties import Properties, build_document
from . import rtf_tokens
from .fields import ruby_word
from .rtf_fonts_and_styles import decoded, font_codecs, style_levels

_CHARACTERS = {
    b"tab": "\t",
    b"line": "\n",
    b"column": "\n",
    b"emdash": "—",
    b"endash": "–",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
    b"bullet": "•",
    b"emspace": " ",
    b"enspace": " ",
    b"qmspace": " ",
    b"~": "\xa0",
    b"_": "-",
    b"zwj": "\u200d",
    b"zwnj": "\u200c",
}
_PARAGRAPH_ENDS = frozenset((b"par", b"sect", b"page", b"\n", b"\r"))
_CHARACTER_SETS = {b"mac": MACINTOSH, b"pc": "cp437", b"pca": "cp850"}
# Groups with text that is not part of the paragraph around them, and what kind it is.
_DESTINATIONS = {
    **{b"header" + side: "header" for side in (b"", b"l", b"r", b"f")},
    **{b"footer" + side: "footer" for side in (b"", b"l", b"r", b"f")},
    b"footnote": "footnote",
    b"annotation": "comment",
    b"atnauthor": "author",
    b"shptxt": "box",
    b"dptxbxtext": "box",
    b"listtext": "number",
    b"pntext": "number",
    b"title": "title",
    b"author": "creator",
    b"subject": "subject",
    b"sn": "property",
    b"sv": "value",
}
# A group that starts with \* is normally skipped. These ones contain visible text.
_CONTAINERS = frozenset(b"shpinst shppict do ud nesttableprops moMath moMathPara".split())
# Tables, properties, index entries, and second copies of things for older programs.
_NOT_SHOWN = frozenset(
    b"""
    colortbl listtable listoverridetable revtbl filetbl operator keywords comment
    doccomm manager company category hlinkbase xe tc txe rxe pn pntxta pntxtb bkmkstart bkmkend
    ftnsep ftnsepc ftncn aftnsep aftnsepc aftncn shprslt nonshppict nonesttables mmathPict objdata
    atnid mctrlPr mrPr mfPr mdPr mnaryPr mradPr moMathParaPr
    """.split()
)
_SPECIAL_GROUPS = frozenset(b"fonttbl stylesheet pict fldinst upr".split())
_GROUPS = _SPECIAL_GROUPS | _NOT_SHOWN | _DESTINATIONS.keys()
_READ_VALUES = ("gtextUNICODE", "pib")  # of a shape's properties: WordArt and its picture
_FORM_SETTING = re.compile(rb"\\ff(type|res|defres)(\d{1,3})")
_FORM_CHOICE = re.compile(rb"\\ffl[ \r\n]([^{}]*)")
_TICK_BOX, _DROP_DOWN, _UNSET = 1, 2, 25
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\xad\uf000-\uf0ff]")
_MAX_DEPTH = 5000


@dataclass(slots=True)
class _Story:
    """The text of the body, or of one header, note, comment or text box."""

    kind: str
    builder: TableBuilder = field(default_factory=TableBuilder)
    words: list[str] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)


@dataclass(slots=True)
class _State:
    """The formatting that a group inherits, and that is restored when the group ends."""

    story: _Story
    font: int | None = None
    fallback_bytes: int = 1  # how many bytes follow a Unicode escape, for older programs
    is_hidden: bool = False
    is_deleted: bool = False
    is_struck: bool = False
    level: int = 0
    depth: int = 0
    is_superscript: bool = False
    # Of a field's own group: where its result begins among the words, and where it leads.
    link: tuple[int, str] | None = None


def read(data: bytes, limits: Limits) -> Document:
    start = data.find(b"{\\rt", 0, 1024)
    if start < 0:
        raise Unreadable("damaged", "it is not RTF")
    reader = _Reader(data, start + 1)
    sections = word_sections(reader.body(), reader.side_stories)
    files = rtf_tokens.picture_files(reader.pictures)
    latest = reader.latest
    properties = Properties(latest["title"], author=latest["creator"], subject=latest["subject"])
    document = build_document(sections, properties, reader.gaps, files, limits)
    document.tracked = [""] if reader.has_revisions else []
    return document


class _Reader:
    """Interprets the tokens of an RTF file."""

    def __init__(self, data: bytes, start: int) -> None:
        self._data = data
        self._pos = start
        self._state = _State(_Story("body"))
        self._outer: list[_State] = []
        self._codec, self._default_font = WESTERN, 0
        self._fonts: dict[int, str] = {}
        self._styles: dict[int, int] = {}
        self._to_drop = 0
        self.side_stories: dict[str, list[str]] = defaultdict(list)
        self.latest: dict[str, str] = defaultdict(str)
        self.pictures: list[bytes] = []
        self.gaps: set[str] = set()
        self.has_revisions = False

    def body(self) -> list[Block]:
        while token := rtf_tokens.TOKEN.match(self._data, self._pos):
            self._pos, kind = token.end(), token.lastgroup
            if kind == "number":
                self._setting(token["word"], int(token[kind]))
            elif kind in ("word", "sign"):
                self._word(token[kind])
            elif kind == "text":
                self._text(rtf_tokens.unescaped(token[kind]))
            elif kind == "open":
                self._open()
            elif kind == "starred":
                self._starred(token[kind])
            elif self._outer:
                self._close()
            elif self._data.find(b"\\par", self._pos) < 0:
                break  # the document has ended; if paragraphs follow, the brace was a stray one
            else:
                self._pos = self._data.find(b"\\", self._pos)
        while self._outer:
            self._close()
        self._end_paragraph()
        return self._state.story.builder.blocks()

    def _open(self) -> None:
        if len(self._outer) > _MAX_DEPTH:
            raise Unreadable("damaged", "its groups never end")
        self._outer.append(self._state)
        self._state, self._to_drop = replace(self._state, link=None), 0

    def _close(self) -> None:
        story, outer = self._state.story, self._outer.pop()
        if self._state.link:
            add_address(story.words, *self._state.link)
        if story is not outer.story:
            self._end_paragraph()
            if not outer.is_deleted:
                self._place(story, outer.story)
        self._state, self._to_drop = outer, 0

    def _place(self, story: _Story, around: _Story) -> None:
        blocks = story.builder.blocks()
        lines = [text for text, _ in blocks]
        if story.kind in ("box", "value"):
            around.anchored += blocks
        elif story.kind == "number":
            number = " ".join(lines)
            if number != "o" and any(map(str.isalnum, number)):  # not a bullet
                around.words.append(f"{number} ")
        elif story.kind in ("author", "title", "creator", "subject", "property"):
            self.latest[story.kind] = " ".join(lines)
        elif story.kind in ("header", "footer"):
            self.side_stories[story.kind] += lines
        else:
            author = self.latest.pop("author", "") if story.kind == "comment" else ""
            self.side_stories[story.kind].append(with_author(author, "\n".join(lines)))

    def _text(self, text: bytes) -> None:
        if self._to_drop:
            text, self._to_drop = text[self._to_drop :], max(self._to_drop - len(text), 0)
        if text:
            self._write(self._decoded(text))

    def _decoded(self, text: bytes, state: _State | None = None) -> str:
        font = (state or self._state).font
        font = self._default_font if font is None else font
        return decoded(text, self._fonts.get(font, self._codec))

    def _write(self, text: str) -> None:
        state = self._state
        if not state.is_hidden and not state.is_deleted:
            words = state.story.words
            text = mark_exponent("".join(words[-9:]), text) if state.is_superscript else text
            add_run(words, text, state.is_struck)

    def _setting(self, word: bytes, number: int) -> None:
        state = self._state
        match word:
            case b"f":
                state.font = number
            case b"u":
                self._write(chr(number if 0 <= number <= 0x10FFFF else number & 0xFFFF))
                self._to_drop = state.fallback_bytes
            case b"uc":
                state.fallback_bytes = max(number, 0)
            case b"s":
                state.level = self._styles.get(number, 0)
            case b"outlinelevel":
                state.level = heading_level(number)
            case b"itap":
                state.depth = number
            case b"v":
                state.is_hidden = bool(number)
            case b"deleted":
                state.is_deleted = bool(number)
                self.has_revisions |= bool(number)
            case b"strike" | b"striked":
                state.is_struck = bool(number)
            case b"revised":
                self.has_revisions |= bool(number)
            case b"ansicpg":
                self._codec = codec_for(number)
            case b"deff":
                self._default_font = number
            case b"bin":
                self._pos += max(number, 0)

    def _word(self, word: bytes) -> None:
        state = self._state
        if self._to_drop and word in _CHARACTERS:
            self._to_drop -= 1
        elif word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph()
        elif word in _GROUPS:
            self._group(word)
        elif word == b"pard":
            state.level = state.depth = 0
        elif word == b"plain":
            state.font, state.is_hidden, state.is_deleted = None, False, False
            state.is_superscript = state.is_struck = False
        elif word in (b"super", b"sub", b"nosupersub"):
            state.is_superscript = word == b"super"
        elif word == b"intbl":
            state.depth = max(state.depth, 1)
        elif word in (b"cell", b"nestcell"):
            state.depth = 1 if word == b"cell" else max(state.depth, 2)
            self._end_paragraph()
            state.story.builder.end_cell()
        elif word in (b"row", b"nestrow"):
            state.story.builder.end_row(1 if word == b"row" else max(state.depth, 2))
        elif word in (b"v", b"deleted", b"revised", b"strike", b"striked"):
            self._setting(word, 1)
        elif word == b"ftnalt" and state.story.kind == "footnote":
            state.story.kind = "endnote"
        elif word == b"objemb":
            self.gaps.add(EMBEDDED_OBJECTS)
        elif word in _CHARACTER_SETS:
            self._codec = _CHARACTER_SETS[word]

    def _starred(self, word: bytes) -> None:
        if word in _GROUPS:
            self._group(word)
        # Some programs star a character style in the middle of shown text.
        elif word not in _CONTAINERS and word != b"cs":
            self._rest_of_group()

    def _group(self, word: bytes) -> None:
        state = self._state
        if not self._outer:  # no group has begun
            return
        if word in _NOT_SHOWN or (word == b"sv" and self.latest["property"] not in _READ_VALUES):
            self._rest_of_group()
        elif word in _DESTINATIONS:
            state.story, state.level, state.depth = _Story(_DESTINATIONS[word]), 0, 0
            state.is_hidden = False
        elif word == b"fonttbl":
            self._fonts |= font_codecs(self._rest_of_group())
        elif word == b"stylesheet":
            self._styles |= style_levels(self._rest_of_group())
        elif word == b"fldinst":
            code = self._rest_of_group()
            self._write(self._form_value(code))
            if address := field_address(self._code_text(code)):
                self._outer[-1].link = len(state.story.words), address
            elif b"\\\\up" in code:
                self._write(ruby_word(self._code_text(code)))
        elif word == b"upr":  # a group in the code page, then the same in Unicode
            first_group = self._data.find(b"{", self._pos) + 1 or self._pos
            self._pos = rtf_tokens.group_end(self._data, first_group) + 1
        elif state.is_deleted:
            self._rest_of_group()
        else:
            self.pictures.append(self._rest_of_group())

    def _rest_of_group(self) -> bytes:
        if not self._outer:
            return b""
        start, self._pos = self._pos, rtf_tokens.group_end(self._data, self._pos)
        return self._data[start : self._pos]

    def _code_text(self, code: bytes) -> str:
        text, to_drop = "", 0
        state, outer = replace(self._state), []
        for token in rtf_tokens.TOKEN.finditer(code):
            word, number = token["word"], int(token["number"] or 0)
            if token["open"]:
                outer.append(replace(state))
            elif token["close"] and outer:
                state = outer.pop()
            elif word == b"f":
                state.font = number
            elif word == b"uc":
                state.fallback_bytes = max(number, 0)
            elif word == b"u":
                text, to_drop = text + chr(number & 0xFFFF), state.fallback_bytes
            elif token["text"]:
                text += self._decoded(rtf_tokens.unescaped(token[0])[to_drop:], state)
                to_drop = 0
        return text

    def _form_value(self, code: bytes) -> str:
        """What a tick box or drop-down list shows: unlike other fields, these keep no result."""
        settings = {name: int(value) for name, value in _FORM_SETTING.findall(code)}
        choice = settings.get(b"res", _UNSET)
        if choice == _UNSET:
            choice = settings.get(b"defres", 0)
        if settings.get(b"type") == _TICK_BOX:
            return "☒" if choice else "☐"
        choices = _FORM_CHOICE.findall(code) if settings.get(b"type") == _DROP_DOWN else []
        return self._decoded(rtf_tokens.unescaped(b"".join(choices[choice : choice + 1])))

    def _end_paragraph(self) -> None:
        state, story = self._state, self._state.story
        text = _CONTROL.sub("", join_surrogates("".join(story.words))).strip()
        story.builder.add([(text, state.level), *story.anchored], state.depth)
        story.words, story.anchored = [], []
