"""Reads a document of the current format, by following its objects down from the root.

Templates, master slides and the undo history are objects too, but nothing here leads to them.
"""

from collections.abc import Iterable, Iterator

from ..common.links import with_address
from ..common.number_formats import general
from ..common.properties import day_of
from ..common.tables import table_row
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
from .iwa import Message
from .iwa_tables import Cells
from .iwa_text import SECTIONS, Text, comments_in, has_tracked_changes, objects_in

# Types of object.
_PAGES_ROOT, _METADATA, _SHEET = 10000, 11006, 2
_DRAWABLE_ATTACHMENT, _FOOTNOTE = 2003, 2008
_PLACEHOLDER, _CAPTION, _SHAPE, _STICKY_NOTE = 7, 633, 2011, 2014
_IMAGE, _GROUP, _CHART, _TABLE, _TABLE_IN_TEXT = 3005, 3008, 5021, 6000, 6007
# How many base classes down the fields are that all drawables have. For the rest it is one.
_DEPTHS = {_PLACEHOLDER: 3, 12: 3, _CAPTION: 3, _STICKY_NOTE: 3, _SHAPE: 2, _TABLE_IN_TEXT: 2}
_EXTENSION = 10000


class Reader:
    def __init__(self, objects: dict[int, Message], load_picture: PictureLoader) -> None:
        self._root, self._load_picture = objects[1], load_picture
        metadata = (each for each in objects.values() if each.kind == _METADATA)
        self._files = {
            file.number(1): file.string(4) for each in metadata for file in each.parts(4)
        }
        self._seen: set[Message] = set()
        self._is_tracked = self._has_unread_cells = False

    def document(self) -> Document:
        if self._root.kind == _PAGES_ROOT:
            created = day_of(self._root.target(7).string(26))
            document = Document(self._pages(), created=created)
        elif self._root.has(1):
            document = Document([each for s in self._root.targets(1) for each in self._sheet(s)])
        elif show := self._root.target(2):
            tree = show.part(3)
            nodes = tree.targets(2) or tree.target(1).targets(1)
            document = Document(deck_sections(self._slides(nodes)))
        else:
            raise Unreadable("damaged")
        document.tracked = [""] * self._is_tracked
        document.gaps = ["cells that are shown as ?"] * self._has_unread_cells
        return document

    def _pages(self) -> list[Section]:
        body, storage = Content(), self._root.target(4)
        self._add_text(storage, body)
        floating: dict[int, Content] = {}
        for page in self._root.target(3).parts(1):
            content = floating.setdefault(page.number(1) + 1, body.aside())
            entries = (entry for layer in (2, 3, 4) for entry in page.parts(layer))
            self._add_drawables((entry.target(1) for entry in entries), content)
        headers, footers = [], []
        for section in objects_in(storage, SECTIONS) + self._root.targets(5):
            # First and even pages keep their own headers while those are turned off.
            is_used = {23: section.number(18), 24: section.number(19), 25: True}
            for template in (section.target(field) for field in is_used if is_used[field]):
                headers += self._lines(template.targets(1), body)
                footers += self._lines(template.targets(2), body)
                self._add_drawables(template.targets(3), repeated := body.aside())
                headers += repeated.lines()  # such as a letterhead
        return text_sections(body, floating, headers, footers)

    def _sheet(self, sheet: Message) -> list[Section]:
        if sheet.kind != _SHEET:  # a form, which shows a table of another sheet
            return []
        self._add_drawables(sheet.targets(2), content := Content())
        headers = self._lines(sheet.targets(18) or sheet.targets(15), content)
        footers = self._lines(sheet.targets(19) or sheet.targets(16), content)
        return canvas_sections(sheet.string(1), content, headers, footers)

    def _slides(self, nodes: list[Message]) -> Iterator[tuple[Slide, bool]]:
        for node in filter(self._is_new, nodes):
            slide, body = node.target(2), Content()
            title, notes = body.aside(), body.aside()
            # A title or body that is turned off keeps its text, but is not among these.
            shown = slide.targets(42) or slide.targets(7)
            self._add_drawables([each for each in shown if each is slide.target(5)], title)
            self._add_drawables([each for each in shown if each is not slide.target(20)], body)
            self._add_text(slide.target(27).target(1), notes)
            yield slide_of(title, body, notes), bool(node.number(4))
            yield from self._slides(node.targets(1))

    def _is_new(self, message: Message) -> bool:
        """Linked text boxes share one text, and a damaged file may refer in a circle."""
        is_new = message not in self._seen
        self._seen.add(message)
        return is_new

    def _lines(self, storages: Iterable[Message], content: Content) -> list[str]:
        aside = content.aside()
        for storage in storages:
            self._add_text(storage, aside)
        return aside.lines()

    def _add_text(self, storage: Message, content: Content) -> None:
        if not self._is_new(storage):
            return
        self._is_tracked |= has_tracked_changes(storage)
        for text, level, attachments in Text(storage).paragraphs():
            content.items.append((text, level))
            for attached in attachments:
                if attached.kind == _FOOTNOTE:
                    content.footnotes.append("\n".join(self._lines(attached.targets(2), content)))
                elif attached.kind == _DRAWABLE_ATTACHMENT:
                    self._add_drawables(attached.targets(1), content)
        for comment in filter(self._is_new, comments_in(storage)):
            content.comments.append(_thread(comment))

    def _add_drawables(self, drawables: Iterable[Message], content: Content) -> None:
        """From the top down, and then from the left."""
        for drawable in filter(self._is_new, sorted(drawables, key=_position)):
            base = _base(drawable)
            self._add_drawables([] if base.number(12) else base.targets(10), content)  # its title
            self._add_drawable(drawable, content)
            self._add_drawables([] if base.number(13) else base.targets(11), content)  # its caption
            content.comments += map(_thread, filter(self._is_new, base.targets(6)))

    def _add_drawable(self, drawable: Message, content: Content) -> None:
        kind = drawable.kind
        if kind == _STICKY_NOTE:
            content.comments += map(_thread, filter(self._is_new, drawable.targets(2)))
        elif kind in (_TABLE, _TABLE_IN_TEXT):
            self._add_table((drawable if kind == _TABLE else drawable.part(1)).target(2), content)
        elif kind in _DEPTHS:
            shape, count = drawable if kind == _SHAPE else drawable.part(1), len(content.items)
            self._add_text(shape.target(3).target(1) or shape.target(4) or shape.target(2), content)
            if len(content.items) > count and not isinstance(last := content.items[-1], Table):
                content.items[-1] = with_address(last[0], _base(drawable).string(4)), last[1]
        elif kind == _GROUP:
            self._add_drawables(drawable.targets(2), content)
        elif kind == _CHART:
            # In Numbers, a chart's values are in the cells already.
            lines = _chart_lines(drawable.part(_EXTENSION), with_values=not self._root.has(1))
            content.items += [(line, 0) for line in lines]
        elif kind == _IMAGE and (name := self._files.get(drawable.part(11).number(1))):
            content.pictures += self._load_picture(f"Data/{name}")

    def _add_table(self, model: Message, content: Content) -> None:
        cells = Cells(model, lambda storage: " ".join(self._lines([storage], content)))
        content.items.append(Table(model.string(8), bool(model.number(22)), cells.rows()))
        self._has_unread_cells |= cells.has_unread
        for row, column, comment in cells.comments:
            content.add_cell_comment(model.string(8), row, column, _thread(comment))


def _base(drawable: Message) -> Message:
    return drawable.part(*[1] * _DEPTHS.get(drawable.kind, 1))


def _position(drawable: Message) -> tuple[float, float]:
    point = _base(drawable).part(1, 1)
    return point.real(2), point.real(1)


def _thread(comment: Message) -> str:
    """A comment and its replies."""
    thread = (comment, *comment.targets(4))
    return "\n".join(with_author(each.target(3).string(1), each.string(1)) for each in thread)


def _chart_lines(chart: Message, *, with_values: bool) -> list[str]:
    settings, grid = chart.target(10).part(_EXTENSION), chart.part(7)
    lines = [settings.string(23)] if settings.number(21) else []
    if with_values:
        lines.append(table_row(["", *grid.strings(2)]))
        for name, row in zip(grid.strings(1), grid.parts(3), strict=False):
            values = (general(each.real(1)) if each.has(1) else "" for each in row.parts(1))
            lines.append(table_row([name, *values]))
    return lines
