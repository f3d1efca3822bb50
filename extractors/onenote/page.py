"""Reads what one OneNote page shows: its title, outlines, tables, pictures and files."""

from functools import partial

from ..common.links import with_address
from ..common.properties import day_of_windows_time
from ..common.tables import row_blocks
from ..images import MIN_PICTURE_BYTES, picture
from ..model import Limits, Picture
from .objects import CONTENT_ROOT, METADATA_ROOT, Data, Id, Object, Properties, Space
from .paragraphs import TEXT, ListCounter, paragraph_text, tag_marks

# The kinds of object.
_ELEMENT, _PARAGRAPH, _IMAGE, _INK, _ROW, _FILE = 0x0D, 0x0E, 0x11, 0x14, 0x23, 0x35

CHILDREN, PAGES, _CONTENT, _TITLE = 0x1C20, 0x1D63, 0x1C1F, 0x1D5F
_LEFT, _TOP, _IS_DATE, _IS_TIME = 0x1C14, 0x1C15, 0x1CB5, 0x1C87
_LISTED_TITLE, _CREATED, _AUTHOR, _IS_DELETED = 0x1CF3, 0x1C65, 0x1D75, 0x1DE9
_PICTURE, _DESCRIPTION, _ADDRESS, _INLINE_INK = 0x1C3F, 0x1E58, 0x1E20, 0x3458
_FILE_DATA, _FILE_NAME = 0x1D9B, 0x1D9C

_INK_GAP = "handwriting and drawings"


class Page:
    """One page, as its current revision has it."""

    def __init__(self, space: Space, limits: Limits) -> None:
        self._space, self._limits = space, limits
        self._seen: set[Id] = set()
        self.pictures: list[Picture] = []
        self.files: list[tuple[str, Data]] = []
        self.gaps: set[str] = set()
        manifest = space.root(CONTENT_ROOT).properties
        metadata = space.root(METADATA_ROOT).properties
        page = space.first(manifest, _CONTENT).properties
        self.is_deleted = bool(metadata.get(_IS_DELETED))
        if not (page or self.is_deleted):
            raise ValueError("the page has no content")
        self.author = page.text(_AUTHOR)
        self.created = day_of_windows_time(metadata.number(_CREATED))
        if manifest.get(PAGES):
            self.gaps.add("versions of a page with changes that OneNote could not merge")
        title, stamp = self._title(space.first(page, _TITLE).properties)
        # A page without a title is listed by its first words.
        self.title = title or metadata.text(_LISTED_TITLE)
        # They are stored in the order in which they were made.
        items = sorted(self._unread(page, CHILDREN), key=_position)
        self.lines = [*filter(None, [title, stamp]), *self._lines(items)]

    def _title(self, node: Properties) -> tuple[str, str]:
        """The title, and the date and time under it."""
        title: list[str] = []
        stamp: list[str] = []
        for outline in self._unread(node, CHILDREN):
            is_stamp = outline.properties.get(_IS_DATE) or outline.properties.get(_IS_TIME)
            (stamp if is_stamp else title).extend(self._lines([outline]))
        return " ".join(title), " ".join(stamp)

    def _unread(self, parent: Properties, key: int) -> list[Object]:
        """Each object is read once, as those of a damaged file may lead back to each other."""
        names = [name for name in dict.fromkeys(parent.get(key, ())) if name not in self._seen]
        self._seen.update(names)
        if any(name and name not in self._space.loaders for name in names):
            self.gaps.add("parts that are missing from the file")
        return [self._space.get(name) for name in names]

    def _lines(self, items: list[Object]) -> list[str]:
        lines: list[str] = []
        counter = ListCounter()
        for kind, properties, _ in items:
            own = self._own_lines(kind, properties)
            marks = [counter.mark(self._space, properties)] if kind == _ELEMENT and own else []
            marks += tag_marks(self._space, properties)
            if own:
                lines += [" ".join([*filter(None, marks), own[0]]), *own[1:]]
            if kind == _ELEMENT:
                lines += self._lines(self._unread(properties, CHILDREN))
        return lines

    def _own_lines(self, kind: int, properties: Properties) -> list[str]:
        if kind == _INK or properties.get(_INLINE_INK):
            self.gaps.add(_INK_GAP)
        if kind == _PARAGRAPH:
            return paragraph_text(self._space, properties).splitlines()
        if kind == _IMAGE:
            return self._image(properties)
        if kind == _FILE:
            return self._file(properties)
        if kind == _ROW:
            cells = [self._lines([cell]) for cell in self._unread(properties, CHILDREN)]
            return [text for text, _ in row_blocks([[(t, 0) for t in cell] for cell in cells])]
        return self._lines(self._unread(properties, _CONTENT if kind == _ELEMENT else CHILDREN))

    def _image(self, image: Properties) -> list[str]:
        """The text that OneNote found in a picture or printout. Without any, OCR looks at it."""
        text = image.text(TEXT).strip()
        data = self._space.first(image, _PICTURE).file
        if not text and data and len(data) >= MIN_PICTURE_BYTES:
            self.pictures.append(picture(partial(bytes, data), self._limits))
        text = with_address(text or image.text(_DESCRIPTION), image.text(_ADDRESS))
        return [line.strip() for line in text.splitlines() if line.strip()]

    def _file(self, file: Properties) -> list[str]:
        name = " ".join(file.text(_FILE_NAME).split()) or "unnamed"
        if (data := self._space.first(file, _FILE_DATA).file) is None:
            self.gaps.add(f"attachment {name} (missing from the file)")
        else:
            self.files.append((name, data))
        return [f"attachment {name}"]


def _position(item: Object) -> tuple[float, float]:
    """To the nearest half inch down the page, so that notes side by side read from the left."""
    return item.properties.decimal(_TOP) // 1, item.properties.decimal(_LEFT)
