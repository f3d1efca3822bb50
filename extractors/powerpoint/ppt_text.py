"""Reads the text of a ppt shape, with its struck runs and its links."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from ..common.code_pages import utf16
from ..common.links import add_address
from ..common.struck_text import add_run
from ..office.office_art import Record
from ..office.ole_properties import uint_at

STRING = 4026
_TEXT_KIND, _WIDE_TEXT, _TEXT_STYLES, _NARROW_TEXT = 3999, 4000, 4001, 4008
_LINK_ID, _LINK, _LINK_RANGE, _ACTION, _ACTION_ATOM = 4051, 4055, 4063, 4082, 4083
_TARGET, _ANCHOR = 1, 3
# Slide numbers, dates, headers and footers, which stand in the text as an asterisk.
_FIELDS = frozenset((4056, 4087, 4088, 4089, 4090, 4117))

# A run's mask says which settings follow it. These are their bits, and their sizes in bytes.
_BEFORE_TABS = {
    0x20: 4,
    **dict.fromkeys((0xF, 0x10, 0x40, 0x80, 0x100, 0x400, 0x800), 2),
    **dict.fromkeys((0x1000, 0x2000, 0x4000, 0x8000), 2),
}
_TABS = 0x100000
_AFTER_TABS = dict.fromkeys((0x10000, 0xE0000, 0x200000), 2)
_OF_CHARACTERS = {
    0x40000: 4,
    **dict.fromkeys((0xFFFF, 0x10000, 0x20000, 0x80000, 0x200000, 0x400000, 0x800000), 2),
}
# [MS-PPT] calls this bit unused. LibreOffice and Apache POI keep strikethrough in it.
_STRUCK = 0x100


@dataclass(slots=True)
class Text:
    """The text of one shape. Positions count UTF-16 units."""

    kind: int
    text: str = ""
    fields: set[int] = field(default_factory=set)
    styles: bytes = b""
    links: list[tuple[int, int, str]] = field(default_factory=list)  # start, end and address

    def lines(self) -> list[str]:
        struck = set(_struck_positions(self.styles, len(self.text.encode("utf-16-le")) // 2))
        text = self._marked(struck) if struck or self.fields or self.links else self.text
        return [line for part in text.replace("\0", "").splitlines() if (line := part.strip())]

    def _marked(self, struck: set[int]) -> str:
        units = [unit for c in self.text for unit in ([c, ""] if c > "\uffff" else [c])]
        addresses, done = [""] * len(units), 0
        for start, end, address in sorted(self.links):
            start, done = max(start, done), max(min(end, len(units)), done)
            addresses[start:done] = [address] * (done - start)
        words: list[str] = []
        for address, linked in groupby(range(len(units)), addresses.__getitem__):
            first = len(words)
            for is_struck, run in groupby(linked, struck.__contains__):
                shown = (units[at] for at in run if units[at] != "*" or at not in self.fields)
                add_run(words, "".join(shown).replace("\r", "\n").replace("\v", "\n"), is_struck)
            add_address(words, first, address)
        return "".join(words)


def link_addresses(objects: Record) -> dict[int, str]:
    """The address of each link in the deck, by its id."""
    addresses = {}
    for link in objects.children(_LINK):
        strings = {each.instance: utf16(each.body).strip("\0") for each in link.children(STRING)}
        address = "#".join(strings.get(part, "") for part in (_TARGET, _ANCHOR))
        addresses[uint_at(link.child(_LINK_ID).body, 0)] = address.rstrip("#")
    return addresses


def address_on(shape_data: Record, addresses: Mapping[int, str]) -> str:
    """Where a click on the whole shape leads."""
    return _address(shape_data.child(_ACTION), addresses)


def texts_in(records: list[Record], addresses: Mapping[int, str]) -> list[Text]:
    texts: list[Text] = []
    address = ""
    for record in records:
        kind, _, body = record
        if kind == _TEXT_KIND:
            texts.append(Text(uint_at(body, 0)))
        elif not texts:
            continue
        elif kind == _WIDE_TEXT:
            texts[-1].text = utf16(body)
        elif kind == _NARROW_TEXT:
            texts[-1].text = str(body, "latin-1")
        elif kind == _TEXT_STYLES:
            texts[-1].styles = bytes(body)
        elif kind in _FIELDS:
            texts[-1].fields.add(uint_at(body, 0))
        elif kind == _ACTION:
            address = _address(record, addresses)
        elif kind == _LINK_RANGE and address:
            texts[-1].links.append((uint_at(body, 0), uint_at(body, 4), address))
    return texts


def _address(action: Record, addresses: Mapping[int, str]) -> str:
    return addresses.get(uint_at(action.child(_ACTION_ATOM).body, 4), "") if action.kind else ""


def _struck_positions(styles: bytes, length: int) -> Iterator[int]:
    """The runs of paragraphs come first, then those of characters. Each kind covers the text."""
    pos = done = 0
    while done <= length and pos < len(styles):
        done, mask = done + uint_at(styles, pos), uint_at(styles, pos + 6)
        pos += 10 + _size(mask, _BEFORE_TABS)
        pos += 2 + 4 * uint_at(styles, pos, 2) if mask & _TABS else 0
        pos += _size(mask, _AFTER_TABS)
    done = 0
    while done < length and pos < len(styles):
        end, mask = min(done + uint_at(styles, pos), length), uint_at(styles, pos + 4)
        if mask & uint_at(styles, pos + 8, 2) & _STRUCK:
            yield from range(done, end)
        done, pos = end, pos + 8 + _size(mask, _OF_CHARACTERS)


def _size(mask: int, sizes: Mapping[int, int]) -> int:
    return sum(size for bits, size in sizes.items() if mask & bits)
