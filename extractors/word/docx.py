"""Reads a Word document, with one section for each heading."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ..common.links import add_address, field_address
from ..common.numerals import mark_exponent
from ..common.outline import Block
from ..common.safe_zip import Element
from ..common.struck_text import add_run
from ..common.tables import row_blocks
from ..formats import extension_of, extract
from ..model import Document, Limits, Unreadable
from ..office.charts import MATH, MATH_TEXT, A, paragraph_text
from ..office.collector import with_author, word_sections
from ..office.drawingml import ALTERNATIVES, GRAPHICS, graphic_lines
from ..office.ooxml import Package, Part, R
from .docx_styles import OFF, VAL, Styles, W
from .fields import OpenFields, ruby_word

_VML = "{urn:schemas-microsoft-com:vml}"
_OBJECT = "{urn:schemas-microsoft-com:office:office}OLEObject"
_PARAGRAPH, _RUN, _TEXT, _ROW, _CELL = (W + name for name in ("p", "r", "t", "tr", "tc"))
_PARAGRAPH_FORMAT, _RUN_FORMAT, _HIDDEN = W + "pPr", W + "rPr", W + "vanish"
_POSITION = W + "vertAlign"
_FIELD_CODE = W + "instrText"
_CHARACTERS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "-",
}
# Deleted text, pronunciation guides and formatting.
_NOT_SHOWN = frozenset(
    W + name
    for name in (
        *("del", "moveFrom", "rt", "pPr", "rPr"),
        *("sdtPr", "sectPr", "tblPr", "tblGrid", "tcPr"),
    )
)
# Without these, a half would read as 12.
_MATH_SIGNS = {MATH + "den": "/", MATH + "sup": "^"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_REVISIONS = tuple(W + name for name in ("ins", "del", "moveFrom", "moveTo"))


def read(data: bytes, limits: Limits) -> Document:
    package = Package(data, limits)
    main = package.main
    document = main.xml()
    if not str(document.tag).startswith(W):
        raise Unreadable("unknown_type", "it is not a Word document")
    styles = Styles(main)
    body = _Story(main, styles, limits)
    blocks = body.blocks(document)

    stories: dict[str, list[str]] = defaultdict(list)
    roots = [document]
    for kind, cited in body.notes.items():
        for part in main.related(kind + "s"):
            story = _Story(part, styles, limits)
            roots.append(root := part.xml())
            notes = {note.get(W + "id"): note for note in root}
            stories[kind] += ["\n".join(story.lines(notes.get(key, ()))) for key in cited]
    for part in main.related("comments"):
        story = _Story(part, styles, limits)
        for comment in part.xml().iterchildren(W + "comment"):
            text = "\n".join(story.lines(comment))
            stories["comment"].append(with_author(comment.get(W + "author"), text))
    for kind in ("header", "footer"):
        for part in main.related(kind):
            roots.append(root := part.xml())
            stories[kind] += _Story(part, styles, limits).lines(root)
    result = package.collector.document(word_sections(blocks, stories), package.title())
    return replace(result, tracked=[""] if any(map(_has_revisions, roots)) else [])


def _has_revisions(root: Element) -> bool:
    return next(root.iter(*_REVISIONS), None) is not None


class _Story:
    """Reads the running text of one part: the body, a header, the footnotes."""

    def __init__(self, part: Part, styles: Styles, limits: Limits) -> None:
        self._part = part
        self._styles = styles
        self._limits = limits
        self._fields = OpenFields()
        self._in_struck_paragraph = False
        # The ids of the notes, in the order they are cited, which is how Word numbers them.
        self.notes: dict[str, dict[str | None, None]] = {"footnote": {}, "endnote": {}}

    def lines(self, elements: Iterable[Element]) -> list[str]:
        return [text for text, _ in self.blocks(elements)]

    def blocks(self, elements: Iterable[Element]) -> list[Block]:
        blocks: list[Block] = []
        loose: list[str] = []
        self._walk(elements, loose, blocks)
        if text := "".join(loose).strip():
            blocks.append((text, 0))
        return blocks

    def _walk(self, elements: Iterable[Element], words: list[str], blocks: list[Block]) -> None:
        """Add to the current paragraph's `words`, and to the `blocks` that will follow it."""
        is_superscript, is_struck = False, self._in_struck_paragraph
        for element in elements:
            tag = element.tag
            if tag in (_TEXT, MATH_TEXT):
                text = element.text or ""
                if self._fields.in_code:
                    self._fields.add_code(text)
                else:
                    if is_superscript:
                        text = mark_exponent("".join(words[-9:]), text)
                    add_run(words, text, is_struck)
            elif tag == _RUN:
                self._walk(element, words, blocks)
            elif tag == _RUN_FORMAT:
                is_struck = self._styles.strikes(element, is_struck)
                for setting in element.iterchildren(_HIDDEN, _POSITION):
                    if setting.tag == _POSITION:
                        is_superscript = setting.get(VAL) == "superscript"
                    elif _hides_its_run(setting, element):
                        return
            elif tag == _PARAGRAPH:
                blocks += self._paragraph(element)
            elif tag in _NOT_SHOWN:
                continue
            elif tag in _CHARACTERS:
                words.append(_CHARACTERS[tag])
            elif tag == _ROW:
                blocks += self._row(element)
            else:
                self._other(element, words, blocks)

    def _other(self, element: Element, words: list[str], blocks: list[Block]) -> None:
        tag = element.tag
        if tag == W + "fldChar":
            self._field(element, words)
        elif tag == _FIELD_CODE:
            self._fields.add_code(element.text or "")
        elif tag in (W + "hyperlink", W + "fldSimple"):
            start = len(words)
            self._walk(element, words, blocks)
            add_address(words, start, self._address(element))
            if len(words) == start and (word := ruby_word(element.get(W + "instr", ""))):
                words.append(word)
        elif tag in _NOTES:
            self.notes[_NOTES[tag]][element.get(W + "id")] = None
        elif tag == ALTERNATIVES:
            # The alternatives have the same content, so only the first that has text is read.
            before = len(words) + len(blocks)
            for version in element:
                if len(words) + len(blocks) == before:
                    self._walk(version, words, blocks)
        elif tag in GRAPHICS:
            blocks += [(line, 0) for line in graphic_lines(element, self._part)]
        elif tag in (A + "p", _VML + "textpath"):  # shapes, and WordArt from before 2010
            if text := element.get("string") or paragraph_text(element, self._part.addresses):
                blocks.append((text, 0))
        elif tag in (A + "blip", _VML + "imagedata"):
            self._part.collect_picture(element)
        elif tag == _OBJECT:
            self._part.collect_object(element)
        elif tag in _MATH_SIGNS:
            words.append(_MATH_SIGNS[tag] if len(element) else "")
            self._walk(element, words, blocks)
        elif tag == W + "altChunk":
            blocks += self._inserted(element)
        else:
            self._walk(element, words, blocks)

    def _address(self, link: Element) -> str:
        address, anchor = self._part.addresses.get(link.get(R + "id")), link.get(W + "anchor")
        if not address:
            return field_address(link.get(W + "instr", ""))
        return f"{address}#{anchor}" if anchor else address

    def _paragraph(self, paragraph: Element) -> list[Block]:
        level, number = 0, ""
        properties = next(paragraph.iterchildren(_PARAGRAPH_FORMAT), None)
        words: list[str] = []
        anchored: list[Block] = []
        outer = self._in_struck_paragraph
        self._in_struck_paragraph = self._styles.strikes(properties, inherited=False)
        self._walk(paragraph, words, anchored)
        self._in_struck_paragraph = outer
        self._fields.end_all(words)
        text = "".join(words).strip()
        if properties is not None and (text or not _is_removed(properties.find(_RUN_FORMAT))):
            level, number = self._styles.level_and_number(properties)
        if not text:
            return anchored
        return [(f"{number} {text}" if number else text, level), *anchored]

    def _row(self, row: Element) -> list[Block]:
        if _is_removed(next(row.iterchildren(W + "trPr"), None)):
            return []
        return row_blocks([self.blocks(cell) for cell in _cells(row)])

    def _field(self, mark: Element, words: list[str]) -> None:
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            self._fields.begin()
            words += _form_value(mark)
        elif kind == "separate":
            self._fields.begin_result(words)
        else:
            self._fields.end(words)

    def _inserted(self, chunk: Element) -> list[Block]:
        """A file in another format, which Word merges into the text when it opens."""
        part = self._part.follow(chunk)
        if not part:
            return []
        data, name = part.read(), part.name
        if extension_of(name) in ("mht", "mhtml"):
            data, name = _archived_page(data), "page.html"
        elif data.startswith(b"PK"):
            name = "inserted.docx"
        gaps = self._part.package.collector.gaps
        limits = replace(self._limits, nesting=self._limits.nesting - 1)
        try:
            if limits.nesting < 0:
                raise Unreadable("too_large")
            inserted = extract(data, name, limits)
        except Unreadable as error:
            if error.reason != "empty":
                gaps.add("text inserted from another file")
            return []
        gaps.update(inserted.gaps)
        blocks = []
        for section in inserted.sections:
            trail = section.heading.split(" > ")
            for line in filter(None, section.text.split("\n")):
                title = line if line in trail else line.rpartition(" <")[0] or line
                blocks.append((line, trail.index(title) + 1 if title in trail else 0))
        return blocks


def _archived_page(data: bytes) -> bytes:
    import email.policy  # slow to import, and seldom needed

    page = email.message_from_bytes(data, policy=email.policy.default).get_body(("html", "plain"))
    if page is None:
        return b""
    if not page.get_content_charset():
        page.set_param("charset", "utf-8")
    # The byte order mark overrules any encoding that the page itself declares.
    return str(page.get_content()).encode("utf-8-sig")


def _hides_its_run(hidden: Element, run_format: Element) -> bool:
    owner = run_format.getparent()
    return hidden.get(VAL) not in OFF and owner is not None and owner.tag == _RUN


def _is_removed(properties: Element | None) -> bool:
    if properties is None:
        return False
    return next(properties.iterchildren(W + "del", W + "moveFrom"), None) is not None


def _cells(row: Element) -> list[Element]:
    """The cells of a row, those wrapped in content controls too."""
    return [cell for child in row for cell in ([child] if child.tag == _CELL else _cells(child))]


def _form_value(mark: Element) -> list[str]:
    """What a tick box or drop-down list shows: unlike other fields, these keep no result text."""
    for box in mark.iter(W + "checkBox"):
        states = box.findall(W + "checked") or box.findall(W + "default")
        return ["☒" if states and states[0].get(VAL) not in OFF else "☐"]
    for choices in mark.iter(W + "ddList"):
        picked = choices.findall(W + "result") or choices.findall(W + "default")
        index = int(picked[0].get(VAL, 0)) if picked else 0
        return [entry.get(VAL, "") for entry in choices.findall(W + "listEntry")[index : index + 1]]
    return []
