"""Finds a heading by its words, also where the document does not mark it as one."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..text.normalisation import UNSPACED, fold
from ..text.passages import Passage
from ..text.tables import lines_of
from .outline import Heading, headings_of

# "7A" and "7.1" are single words, so that "Item 7" is neither.
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:\.\d+)+|[^\W_{UNSPACED}]+")
_NUMBERING = re.compile(
    r"^ (?:(?:item|part|section|chapter|article|note) )?(?:[\d.]+[a-z]?|[ivx]+) "
)
_PAGE_NUMBER = re.compile(r"(?:[\s.|]\d{1,4}|\]\(#[^)]*\))\s*$")
_MAX_LINE_CHARS = 160
_MIN_PROSE_CHARS = 60


def headings_like(passages: Sequence[Passage], wanted: str) -> list[Heading]:
    """The headings that fit best, in the document's order.

    Those that begin with the words come first, then lines that look like such a heading, and last
    headings that have the words further on.
    """
    if not (words := _words(wanted)).strip():
        return []
    contents = [range(p.start, p.end) for p in passages if p.is_contents]
    marked = [
        (heading, title)
        for heading in headings_of(passages)
        if words in (title := _words(heading.title))
    ]
    marked = [
        (heading, title)
        for heading, title in marked
        if not (_is_entry(heading.title, words) and any(heading.start in at for at in contents))
    ]
    whole = [h for h, title in marked if words in (title, _NUMBERING.sub(" ", title))]
    begun = [h for h, title in marked if title.startswith(words)]
    if _NUMBERING.fullmatch(words):  # a bare "Item 7" is no better than one with its title
        whole = begun
    return whole or begun or _unmarked(passages, words) or [heading for heading, _ in marked]


def _words(text: str) -> str:
    return f" {' '.join(map(fold, _WORD.findall(text)))} "


def _is_entry(line: str, words: str) -> bool:
    """Whether the line points to a heading elsewhere, as in a table of contents."""
    found = _PAGE_NUMBER.search(line)
    return bool(found and words in _words(line[: found.start()]))


def _unmarked(passages: Sequence[Passage], words: str) -> list[Heading]:
    """Short lines that begin with the words. One above prose is likelier than one in a list."""
    found = list(_lines_like(passages, words))
    return [heading for heading, over_prose in found if over_prose] or [h for h, _ in found[::-1]]


def _lines_like(passages: Sequence[Passage], words: str) -> Iterator[tuple[Heading, bool]]:
    lines = [line for line in lines_of(passages) if line.text.strip()]
    for line, below in pairwise([*lines, *lines[-1:]]):
        text = line.text.strip()
        if len(text) > _MAX_LINE_CHARS or line.role in ("contents", "repeat", "note"):
            continue
        title = _words(text)
        is_whole = words in (title, _NUMBERING.sub(" ", title))
        if not (is_whole or title.startswith(words)) or _is_entry(text, words):
            continue
        # In a sentence that merely begins so, a word in lower case or a comma comes next.
        rest = text[[*_WORD.finditer(text)][len(words.split()) - 1].end() :]
        if is_whole or not (
            rest.lstrip()[:1].islower() or rest.startswith(",") or text[0].islower()
        ):
            is_sibling = _words(below.text).split()[:1] == words.split()[:1]
            over_prose = len(below.text) >= _MIN_PROSE_CHARS and not is_sibling
            yield Heading(text, 1, line.place, line.start), over_prose
