"""Finds a heading by its words, also where the document does not mark it as one."""

import re
from collections.abc import Iterator, Sequence

from ..text.normalisation import UNSPACED, fold
from ..text.passages import Passage
from ..text.tables import Line, lines_of
from .outline import Heading, headings_of

# "7A" and "7.1" are single words, so that "Item 7" is neither.
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:\.\d+)+|[^\W_{UNSPACED}]+")
_NUMBERING = re.compile(
    r"^ (?:(?:item|part|section|chapter|article|note) )?(?:[\d.]+[a-z]?|[ivx]+) "
)
_PAGE_NUMBER = re.compile(r"(?:[\s.|]\d{1,4}|\]\(#[^)]*\))\s*$")
_PLURAL_ENDING = re.compile(r"(?:ies|y|(?<=[sxzh])es?|(?<!s)s)$")
_PREFIXED = re.compile(r"\w+-\w+")
_LINKS = {"of", "the", "and", "for"}
_MAX_LINE_CHARS = 160
_MIN_PROSE_CHARS = 60


def headings_like(passages: Sequence[Passage], wanted: str) -> list[Heading]:
    """The headings that fit, the closest first.

    A line that only looks like a heading comes after the marked ones, unless it fits exactly and
    none of them begins with the words.
    """
    if not (words := _words(wanted)).strip():
        return []
    contents = [range(p.start, p.end) for p in passages if p.is_contents]
    marked = [
        heading
        for heading in headings_of(passages)
        if _has_words(heading.title, words)
        and not (_is_entry(heading.title, words) and any(heading.start in at for at in contents))
    ]
    marked.sort(key=lambda heading: _distance(heading.title, wanted))
    if any(_is_named(h.title, words) or _words(h.title).startswith(words) for h in marked):
        return marked
    lines = _unmarked(passages, words)
    exact = [line for line in lines if _is_named(line.title, words)]
    return exact + marked if exact else marked or lines


def _words(text: str) -> str:
    return f" {' '.join(_singular(fold(word)) for word in _WORD.findall(text))} "


def _singular(word: str) -> str:
    """A form that a noun shares with its plural. Stems would join "accounts" and "accounting"."""
    return _PLURAL_ENDING.sub("", word) if word.isalpha() and len(word) > 2 else word


def _has_words(title: str, words: str) -> bool:
    """Words without a number may come in any order: "Statements of Income"."""
    own, needed = _words(title), set(words.split()) - _LINKS
    is_loose = bool(needed) and all(word.isalpha() and len(word) > 1 for word in needed)
    return words in own or (is_loose and needed <= set(own.split()))


def _is_named(title: str, words: str) -> bool:
    """Whether the words are the whole title, or all but its number, or just its number."""
    own = _words(title)
    is_number = _NUMBERING.fullmatch(words) and own.startswith(words)
    return bool(is_number) or words in (own, _NUMBERING.sub(" ", own))


def _distance(title: str, wanted: str) -> tuple[int, ...]:
    """A sort key. Equals stay in the document's order."""
    words = _words(wanted)
    if _is_named(title, words):
        return 0, fold(wanted) not in fold(title)
    own = _words(title)
    extra = set(_NUMBERING.sub(" ", own).split()) - set(words.split()) - _LINKS
    # "Off-balance sheet" and "non-current assets" are other things than their last words.
    is_compound = words in own and words not in _words(_PREFIXED.sub("", title))
    return 1, is_compound and "-" not in wanted, len(extra), not own.startswith(words)


def _is_entry(line: str, words: str) -> bool:
    """Whether the line points to a heading elsewhere, as in a table of contents."""
    found = _PAGE_NUMBER.search(line)
    return bool(found and words in _words(line[: found.start()]))


def _unmarked(passages: Sequence[Passage], words: str) -> list[Heading]:
    """Short lines that begin with the words. One above prose is likelier than one in a list."""
    found = list(_lines_like(passages, words))
    return [heading for heading, over_prose in found if over_prose] or [h for h, _ in found[::-1]]


def _ends_a_sentence(line: Line, above: Line) -> bool:
    """Whether the line is what was left over when the one above it was wrapped."""
    text, before = line.text.strip(), above.text.rstrip()
    is_wrapped = len(before) >= _MIN_PROSE_CHARS and before[-1] not in ".!?:" and not above.is_row
    is_next = line.start <= above.end + 1 and line.passage.unit != "paragraph"
    is_prose = text[0].islower() or text[-1] in ".,;"
    return is_wrapped and is_next and is_prose and not _NUMBERING.match(_words(text))


def _lines_like(passages: Sequence[Passage], words: str) -> Iterator[tuple[Heading, bool]]:
    lines = [line for line in lines_of(passages) if line.text.strip()]
    for number, line in enumerate(lines):
        text, below = line.text.strip(), lines[min(number + 1, len(lines) - 1)]
        if number and _ends_a_sentence(line, lines[number - 1]):
            continue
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
