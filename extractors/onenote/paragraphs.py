"""Gives the text of a OneNote paragraph, with its links, to-do boxes and list number."""

import re
import struct
from itertools import groupby

from ..common.links import after_label, field_address
from ..common.numerals import mark_exponent, numeral
from ..common.struck_text import add_run
from .objects import Properties, Space

TEXT, _NARROW_TEXT, _RUN_ENDS, _RUN_STYLES, _STYLE = 0x1C22, 0x3498, 0x1E12, 0x1E13, 0x342C
_STRUCK, _SUPERSCRIPT, _LINK, _HIDDEN = 0x1C07, 0x1C08, 0x1E14, 0x1E16
_TAGS, _TAG_DEFINITION, _TAG_SHAPE, _TAG_LABEL, _TAG_STATUS = 0x3489, 0x3488, 0x3464, 0x3468, 0x3470
_LIST, _LIST_FORMAT, _LIST_RESTART = 0x1C26, 0x1C1A, 0x1CB7

# The shapes of tags that can be ticked: boxes, and the flags of Outlook's tasks.
_BOXES = {*range(1, 13), 28, 30, 32, 48, 50, 52, 69, 71, 73, *range(89, 100)}
_FIELD = re.compile('\ufddf(HYPERLINK "[^"]*")')
# They frame the parts of an equation, or stand for ink.
_MARKS = re.compile("[\0\ufdd0-\ufdef\ufffc]+")
_NUMBER = re.compile("\ufffd(.)", re.DOTALL)
_SERIES = {"\1": "I", "\2": "i", "\3": "A", "\4": "a"}


def paragraph_text(space: Space, paragraph: Properties) -> str:
    pieces: list[str] = []
    address = ""
    for is_link, runs in groupby(_runs(space, paragraph), lambda run: bool(run[1].get(_LINK))):
        start = len(pieces)
        for text, style in runs:
            if field := _FIELD.search(text):
                pieces.append(after_label("".join(pieces[start:]), address))
                address, start = field_address(field[1]), len(pieces)
                text = _FIELD.sub("", text)
            if not style.get(_HIDDEN):
                if style.get(_SUPERSCRIPT):
                    text = mark_exponent("".join(pieces[-9:]), text)
                add_run(pieces, text, bool(style.get(_STRUCK)))
        if is_link:
            pieces.append(after_label("".join(pieces[start:]), address))
            address = ""
    lines = _MARKS.sub(" ", "".join(pieces)).splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def _runs(space: Space, paragraph: Properties) -> list[tuple[str, Properties]]:
    if TEXT in paragraph:
        data, width, encoding = paragraph[TEXT], 2, "utf-16-le"
    else:
        data, width, encoding = paragraph.get(_NARROW_TEXT, b""), 1, "cp1252"
    ends = [width * end for (end,) in struct.iter_unpack("<I", paragraph.get(_RUN_ENDS, b""))]
    base = space.first(paragraph, _STYLE).properties
    styles = (Properties(base | each.properties) for each in space.linked(paragraph, _RUN_STYLES))
    return [
        (str(data[start:end], encoding, "replace"), next(styles, base))
        for start, end in zip([0, *ends], [*ends, len(data)], strict=True)
    ]


def tag_marks(space: Space, tagged: Properties) -> list[str]:
    """A box for each to-do tag, and the name of any other, as "[Important]"."""
    marks = []
    for tag in tagged.get(_TAGS, ()):
        # A task has its shape itself, and no definition.
        definition = space.first(tag, _TAG_DEFINITION).properties or tag
        if definition.number(_TAG_SHAPE) in _BOXES:
            marks.append("☒" if tag.number(_TAG_STATUS) & 1 else "☐")
        elif label := definition.text(_TAG_LABEL):
            marks.append(f"[{label}]")
    return marks


class ListCounter:
    """Numbers the outline elements under one parent."""

    def __init__(self) -> None:
        self._format, self._number = "", 0

    def mark(self, space: Space, element: Properties) -> str:
        item = space.first(element, _LIST).properties
        pattern = str(item.get(_LIST_FORMAT, b""), "utf-16-le", "replace")[1:]  # after its length
        if not _NUMBER.search(pattern):
            self._format = ""
            return "-" if item else ""
        self._number = self._number + 1 if pattern == self._format else 1
        self._format = pattern
        if _LIST_RESTART in item:
            self._number = item.number(_LIST_RESTART)
        return _NUMBER.sub(lambda code: numeral(self._number, _SERIES.get(code[1], "1")), pattern)
