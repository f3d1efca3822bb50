"""Finds where in a PDF page's lines the address of each link belongs."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from ..common.hyphens import LINE_END_HYPHEN
from ..common.links import added, is_printed, usable_address
from ..layout.model import Box, Line, Word
from .annotations import Link
from .boxes import middle, overlaps
from .text.word_map import WordMap

_MAX_LINKS, _MAX_UNPLACED, _MAX_LABEL_WORDS = 300, 12, 8
# A link over more lines than this lies on a picture or an advertisement.
_MAX_LABEL_LINES = 4


class Placed(NamedTuple):
    """An address, with the line and the offset in it where its label ends."""

    line: int
    offset: int
    address: str


def place_links(
    links: list[Link], words: WordMap, lines: list[Line], text: str
) -> tuple[list[Placed], list[str]]:
    """The addresses that the page does not print, and a line for each that has no place."""
    areas: dict[str, list[Box]] = defaultdict(list)
    for link in links[:_MAX_LINKS]:
        areas[usable_address(link.address)].append(link.box)
    placed, unplaced = [], []
    for address, boxes in areas.items():
        if not address or is_printed(address, text):
            continue
        labels = [_covered(box, words) for box in boxes]
        ends = sorted(filter(None, (_end_of(label, words, lines) for label in labels if label)))
        # A label that wraps has an area on each of its lines.
        last = [end for end, after in pairwise(ends) if after[0] > end[0] + 1] + ends[-1:]
        placed += [Placed(*end, added(address)) for end in last]
        if not last:
            label = " ".join([word.text for each in labels for word in each][:_MAX_LABEL_WORDS])
            unplaced.append((f"[Link: {label}]" if label else "[Link]") + added(address))
    return placed, unplaced[:_MAX_UNPLACED]


def add_addresses(lines: list[Line], placed: list[Placed]) -> None:
    for number, offset, address in sorted(placed, reverse=True):
        text = lines[number].text
        lines[number].text = text[:offset] + address + text[offset:]


def _covered(box: Box, words: WordMap) -> list[Word]:
    near = words.between(box.top, box.bottom)
    covered = [w for w in near if overlaps(w._replace(left=w.left + 2, right=w.right - 2), box)]
    return sorted(covered, key=lambda word: (round(word.bottom / 4), word.left))


def _end_of(label: list[Word], words: WordMap, lines: list[Line]) -> tuple[int, int] | None:
    """The line and the offset after the label's last word, before any punctuation."""
    if len({round(word.bottom / 4) for word in label}) > _MAX_LABEL_LINES:
        return None
    last = next((word for word in reversed(label) if _bare(word)), None)
    if not last:
        return None
    spelled = re.compile(rf"(?<!\w){re.escape(_bare(last))}(?![\w{LINE_END_HYPHEN}])")
    for number, line in enumerate(lines):
        box = line.box
        if not (box.top <= middle(last) <= box.bottom and overlaps(box, last)):
            continue
        # The line may have the same word more than once.
        same = [w for w in words.inside(box) if spelled.search(w.text)]
        found = list(spelled.finditer(line.text))
        if last in same and len(found) == len(same):
            return number, found[same.index(last)].end()
    return None


def _bare(word: Word) -> str:
    return word.text.rstrip(".,;:!?")
