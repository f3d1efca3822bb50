"""Reads a document of iWork '09 or earlier, which is one XML file."""

from collections.abc import Iterable

from ..common.links import after_label
from ..common.numerals import mark_exponent
from ..common.outline import heading_level
from ..common.properties import day_of, real_fields, real_title
from ..common.safe_zip import Element
from ..common.struck_text import add_run
from ..model import Document, Section, Unreadable
from ..office.collector import with_author
from ..office.slides import Slide
from .content import (
    Content,
    PictureLoader,
    Table,
    canvas_sections,
    deck_sections,
    slide_of,
    text_sections,
)
from .xml_index import SF, SFA, Index
from .xml_tables import read_rows

_SL, _LS, _KEY = (
    f"{{http://developer.apple.com/namespaces/{name}}}" for name in ("sl", "ls", "keynote2")
)
_SPACES = {SF + "tab": "\t", SF + "lnbr": "\n", SF + "crbr": "\n", SF + "intratopicbr": "\n"}
_NOT_TEXT = {SF + name for name in ("page-number", "page-count", "footnote-mark")}
_PLACEHOLDER_TEXT = (SF + "ghost-text", SF + "ghost-text-ref")
# Parts of a drawable or a slide that are not its content.
_PASSED_OVER = {
    *(SF + name for name in ("style", "stylesheet", "geometry", "path", "proxy-master-layer")),
    *(SF + "slide-number-placeholder-ref", _KEY + "slide-number-placeholder"),
}


class Reader:
    def __init__(self, root: Element, load_picture: PictureLoader) -> None:
        self._root, self._index, self._load_picture = root, Index(root), load_picture
        self._seen: set[Element] = set()
        self._gaps: set[str] = set()
        self._is_tracked = False

    def document(self) -> Document:
        root = self._root
        if root.tag == _SL + "document":
            sections = self._pages()
        elif root.tag == _LS + "document":
            sheets = root.iterfind(f"{_LS}workspace-array/{_LS}workspace")
            sections = [each for sheet in sheets for each in self._sheet(sheet)]
        elif root.tag == _KEY + "presentation":
            slides = root.iterfind(f"{_KEY}slide-list/{_KEY}slide")
            sections = deck_sections(map(self._slide, slides))
        else:
            raise Unreadable("unknown_type")
        dates = root.iterfind(f"{_SL}publication-info/{_SL}SLCreationDateProperty/*")
        return Document(
            sections,
            real_title(self._property("title")),
            sorted(self._gaps),
            next((day_of(date.get(SF + "val", "")) for date in dates), ""),
            tracked=[""] * self._is_tracked,
            fields=real_fields(self._property("authors")),
        )

    def _property(self, name: str) -> str:
        values = self._root.iterfind(f"{{*}}metadata/{{*}}{name}//{{*}}string")
        return ", ".join(value.get(SFA + "string", "") for value in values)

    def _pages(self) -> list[Section]:
        root, body = self._root, Content()
        self._add(root.iterfind(SF + "text-storage"), body)
        floating: dict[int, Content] = {}
        for page in root.iterfind(f"{_SL}drawables/{_SL}page-group"):
            self._add([page], floating.setdefault(int(page.get(_SL + "page", 1)), body.aside()))
        for note in root.iterfind(f".//{SF}annotations/{SF}annotation"):
            text = "\n".join(self._lines(note, body))
            body.comments.append(with_author(note.get(SF + "author"), text))
        headers = self._lines(root.iterfind(f"{SF}headers/*"), body)
        headers += self._lines(root.iterfind(_SL + "drawables"), body)  # such as a letterhead
        footers = self._lines(root.iterfind(f"{SF}footers/*"), body)
        return text_sections(body, floating, headers, footers)

    def _sheet(self, sheet: Element) -> list[Section]:
        self._add(sheet.iterfind("{*}page-info"), content := Content())
        headers = self._lines(sheet.iterfind("{*}header-storage"), content)
        footers = self._lines(sheet.iterfind("{*}footer-storage"), content)
        return canvas_sections(sheet.get(_LS + "workspace-name", ""), content, headers, footers)

    def _slide(self, slide: Element) -> tuple[Slide, bool]:
        body = Content()
        title, notes = body.aside(), body.aside()
        self._add(slide.iterfind(f"{_KEY}page//{SF}title-placeholder-ref"), title)
        self._add(slide.iterchildren(_KEY + "page", _KEY + "sticky-notes"), body)
        self._add(slide.iterfind(_KEY + "notes"), notes)
        return slide_of(title, body, notes), slide.get(_KEY + "hidden") == "true"

    def _lines(self, elements: Iterable[Element], content: Content) -> list[str]:
        self._add(elements, aside := content.aside())
        return aside.lines()

    def _add(self, elements: Iterable[Element], content: Content) -> None:
        for element in map(self._index.resolve, elements):
            if element.tag in _PASSED_OVER or element in self._seen:
                continue
            self._seen.add(element)
            name = str(element.tag).rpartition("}")[2]
            if name == "p":
                self._add_paragraph(element, content)
            elif name == "tabular-model":
                self._add_table(element, content)
            elif name in ("sticky-note", "cell-comment-drawable-info"):
                content.comments.append("\n".join(self._lines(element, content)))
            elif name in ("chart-info", "table-info"):
                self._gaps.add("charts" if name == "chart-info" else "tables of iWork '06")
            elif name == "unfiltered":
                for data in element.iter(SF + "data"):
                    content.pictures += self._load_picture(data.get(SF + "path", ""))
            elif (text := element.find(SF + "text-body")) is not None:
                self._add([text], content)  # the attachments beside it come where it has them
                self._add_footnotes(element, content)
            elif name in ("drawables", "page-group", "group"):
                self._add(sorted(map(self._index.resolve, element), key=_position), content)
            else:
                self._add(element, content)

    def _add_footnotes(self, storage: Element, content: Content) -> None:
        """They share one text, in which each begins with its mark."""
        for paragraph in storage.iterfind(f"{SF}footnotes//{SF}text-body//{SF}p"):
            text = "\n".join(self._lines([paragraph], content))
            if paragraph.find(f".//{SF}footnote-mark") is not None or not content.footnotes:
                content.footnotes.append(text)
            elif text:
                content.footnotes[-1] += f"\n{text}"

    def _add_table(self, model: Element, content: Content) -> None:
        rows = read_rows(model, self._index, lambda text: " ".join(self._lines(text, content)))
        shows_name = model.get(SF + "name-is-visible") == "true"
        content.items.append(Table(model.get(SF + "name", ""), shows_name, rows))
        self._add(model.iterfind(f"{SF}cell-comment-mapping//{SFA}value-ref"), content)

    def _add_paragraph(self, paragraph: Element, content: Content) -> None:
        words: list[str] = []
        attachments: list[Element] = []
        self._add_words(paragraph, [], words, attachments)
        outline = self._index.number([paragraph.get(SF + "style")], "outlineLevel")
        content.items.append(("".join(words), heading_level(int(outline or -1))))
        self._add(attachments, content)

    def _add_words(
        self,
        element: Element,
        styles: list[str | None],
        words: list[str],
        attachments: list[Element],
    ) -> None:
        def add(text: str | None) -> None:
            if text and self._index.number(styles, "superscript") == "1":
                text = mark_exponent("".join(words[-9:]), text)
            if text:
                add_run(words, text, self._index.number(styles, "strikethru") not in ("", "0"))

        change = self._index.resolve(element).get(SF + "kind")
        self._is_tracked |= change in ("insertion", "deletion")
        # Keynote shows placeholder text only while the slide is edited.
        is_unshown = element.tag in _PLACEHOLDER_TEXT and self._root.tag == _KEY + "presentation"
        if change == "deletion" or is_unshown or element.tag in _NOT_TEXT:
            return
        if element.tag in (SF + "attachment", SF + "attachment-ref"):
            attachments.append(element)
            return
        styles, before = [element.get(SF + "style"), *styles], len("".join(words))
        add(_SPACES.get(str(element.tag)) or element.text)
        for child in element:
            self._add_words(child, styles, words, attachments)
            add(child.tail)
        if element.tag in (SF + "link", SF + "link-ref"):
            address = self._index.resolve(element).get("href", "")
            words.append(after_label("".join(words)[before:], address))


def _position(drawable: Element) -> tuple[float, float]:
    for point in drawable.iterfind(f"{SF}geometry/{SF}position"):
        return float(point.get(SFA + "y", 0)), float(point.get(SFA + "x", 0))
    return 0, 0
