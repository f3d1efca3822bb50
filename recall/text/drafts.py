"""Reduces a document to its words and sentences, without what its format and layout add."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby

from .dates import MONTHS
from .normalisation import UNSPACED, fold
from .running_text import FOOTNOTE, PART_NAME
from .struck_text import MARK
from .tables import Line

# A figure with its sign, a word, an empty cell, or any other mark. Quotes, dashes, round bullets,
# rules and Markdown's marks are styling, except where they may be a sign or a unit.
_TOKEN = re.compile(
    r"<(?:https?://|mailto:|tel:)[^\s<>]+>"  # a link's address
    r"|(?:(?<![\w\-–—.,%)])[-−–](?=[$€£¥]?\d))?[$€£¥]?\d+(?:[.,]\d+)*"
    r"|(?<=[|:] )[-–](?= [$€£¥]?\d)|(?<!\S)[-–](?=[$€£¥] \d)|(?<=\d[.,]\d\d)-(?=\s|$)"
    r"|(?<!\S)(?<!\d )[-–](?= [$€£¥]?\d[\d.,]*+(?! [^\W\d_]{2}[a-z]))"  # not in "- 2 keys"
    r"|(?:(?<=\b[A-Z])|(?<=\b[A-Z]{2})|(?<=\b[A-Z]{3}))[-\u2010\u2011–]"  # a grade, such as AA-
    r"|(?<=\d)['\"’”]"  # feet and inches
    rf"|[^\W\d_{UNSPACED}]+|(?<=\|) (?=\|)|\.(?: ?\.){{2,}}"
    r"|[^\s\-\u2010-\u2015\u00ad\u200b-\u200f\ufeff\"'`´‘-‟«»‹›*_#|\\\[\]•·◦‣⁃∙➢➤\uf0b7]"
)
_SAME_MARKS = str.maketrans("−–\u2010\u2011’′”″", "----''\"\"")
# A bullet, or else a box that is ticked or not. Symbol fonts have theirs in the private range.
_SHAPE = re.compile(r"^\s*[■□▪▫●○◆◇►▶▸]|[\ue000-\uf8ff]")
_LIST_NUMBER = re.compile(
    r"[\s>#*_]*(\(?(?:(\d{1,3}(?:\.\d{1,3})*)|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]"
    r"|(\d{1,2}(?:\.\d{1,2})+)(?=\s+[A-Z])|[o+](?=\s+[A-Z]))[*_]*\s+(?=\S)"
)
_BULLET = re.compile(r"\s*(?:[-*•·◦‣■-◿\ue000-\uf8ff]|#+)\s")
# A quotation's marks, a link's address, Markdown's footnote mark, a rule, and the marks
# between two stretches of struck text.
_MARKUP = re.compile(
    r"^[\s>]*>(?!=|\s*[-−$€£¥]?\d)|(?<=\])\([^()\s]+\)|(?<=\[)\^\d{1,3}|^[\s|:=-]{3,}$"
    r"|(?<=\S )<(?=https?://|mailto:|tel:)|~~ *~~"
)
# After a figure or a letter or two, it is an exponent.
_PDF_FOOTNOTE_MARK = re.compile(r"(?<!\d)(?<!\b\w)(?<!\b\w\w)\^\d{1,3}")
_PAGE_REFERENCE = re.compile(r"\d{1,4}\s*$")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)\]*_]*(?:\^\d+)?(?=\s|$)|[。！？]")
_AFTER_A_DAY = re.compile(r"(?<=\d)(?<!\d{3})\. +(\w+)")
_ABBREVIATION = re.compile(r"(?:\b[A-Za-z]|\b(?:Mrs?|Ms|Dr|St|Nos?|Art|Sec|Fig|Inc|Ltd|Co|vs))$")
# Text without full stops is split all the same: at a line's end, and then anywhere.
_LONG_SENTENCE, _MAX_SENTENCE = 120, 240

EMPTY_CELL = " "


class Draft:
    """A document as a list of words, in which figures and punctuation count as words too."""

    def __init__(self, lines: Iterable[Line], keeps_empty_cells: bool, is_pdf: bool) -> None:
        self.words: list[str] = []
        self.styling: set[int] = set()  # the words that are list numbers or markup
        self.shapes: set[int] = set()  # those of them that may be bullets or tick boxes
        self.is_pdf = is_pdf
        self.breaks = {0}  # the words that begin a sentence, and the end of the last
        self._keeps_empty_cells = keeps_empty_cells
        self._lines: list[Line] = []
        self._first_words: list[int] = []  # of each line
        self._columns: list[int] = []  # where each word begins in its line
        self._list_numbers: dict[str, int] = {}  # the latest, by the number above it
        self._list_labels: set[str] = set()  # all so far, and the letters too
        self._last_break = 0
        above, is_ended = None, True
        for _, group in groupby(lines, lambda line: line.passage.where):
            place = [line._replace(text=unicodedata.normalize("NFC", line.text)) for line in group]
            width = max(len(line.text) for line in place)
            for line in place:
                is_ended = self._add(line, above, is_ended, width)
                above = line
        self.breaks.add(len(self.words))

    def line_of(self, word: int) -> Line:
        return self._lines[max(bisect_right(self._first_words, word) - 1, 0)]

    def sentences(self, words: range) -> list[range]:
        starts = [word for word in words if word in self.breaks or word == words.start]
        return [range(a, b) for a, b in zip(starts, [*starts[1:], words.stop], strict=False)]

    def content(self, words: range) -> list[str]:
        return [self.words[word] for word in words if word not in self.styling]

    def gaps(self, words: range) -> dict[int, bool]:
        """The count of letters before each word, and whether a line's end may have split it off."""
        gaps, letters = {}, 0
        for word in words:
            if word not in self.styling and self.words[word].isalpha():
                before = self.line_of(word).text[: self._columns[word]]
                gaps[letters] = not before.strip("> \t") or before[-1] in "\u00ad\u200b"
                letters += len(self.words[word].upper())
        return gaps

    def text_of(self, words: range) -> str:
        """The words as the document writes them, on one line."""
        first, last = (bisect_right(self._first_words, w) - 1 for w in (words[0], words[-1]))
        texts = [line.text for line in self._lines[first : last + 1]]
        if words.stop < len(self.words) and self.line_of(words.stop) is self._lines[last]:
            texts[-1] = texts[-1][: self._opening(words.stop)]
        if words.start > self._first_words[first]:
            texts[0] = texts[0][self._opening(words.start) :]
        line = self._lines[first]
        if first == last and texts[0] == line.text and (cells := line.labelled_cells()):
            return " | ".join(cells)
        return " ".join(" ".join(texts).split())

    def _opening(self, word: int) -> int:
        """Where a word begins in its line, with any quotation mark before it."""
        return len(self.line_of(word).text[: self._columns[word]].rstrip("\"'“‘«[*_"))

    def _add(self, line: Line, above: Line | None, is_ended: bool, width: int) -> bool:
        """Adds a line's words. Takes and returns whether the text so far ends a sentence."""
        text, is_row = line.text, line.is_row
        follows_clause = is_ended or not above or above.text.rstrip()[-1:] in ("", ":", ";")
        number_end = 0 if is_row else self._list_number_end(text, follows_clause)
        if line.role == FOOTNOTE:
            number_end = text.find(" ") + 1
        is_long = len(self.words) - self._last_break > _LONG_SENTENCE
        if number_end or is_long or (above and _stands_apart(line, above, is_ended, width)):
            self._break()
        tokens = [
            token
            for token in _TOKEN.finditer(text)
            if not token[0].startswith(("..", ". "))
            and (token[0] != EMPTY_CELL or self._keeps_empty_cells)
        ]
        if not tokens:
            return is_ended
        self._lines.append(line)
        self._first_words.append(len(self.words))
        shapes = _positions(_SHAPE, text)
        styled = shapes | _positions(_MARKUP, text)
        if text.startswith(MARK) and self.words[-2:] == [*MARK]:  # a PDF marks each line
            self.styling |= {len(self.words) - 2, len(self.words) - 1}
            styled |= {0, 1}
        if self.is_pdf:
            styled |= _positions(_PDF_FOOTNOTE_MARK, text)
        if line.role == "contents" and (page := _PAGE_REFERENCE.search(text)):
            styled.add(page.start())
        ends = [] if is_row else list(_sentence_ends(text, number_end))[::-1]
        for token in tokens:
            start, word = token.start(), token[0]
            is_too_long = not is_row and len(self.words) - self._last_break > _MAX_SENTENCE
            if is_too_long or (ends and ends[-1] <= start):
                self._break()
            while ends and ends[-1] <= start:
                ends.pop()
            if start < number_end or start in styled:
                self.styling.add(len(self.words))
            if start in shapes:
                self.shapes.add(len(self.words))
            self.words.append(_plain(word))
            self._columns.append(start)
        return bool(ends)

    def _break(self) -> None:
        self._last_break = len(self.words)
        self.breaks.add(self._last_break)

    def _list_number_end(self, text: str, follows_clause: bool) -> int:
        """A figure that only happens to begin a line is told by not fitting the numbering."""
        if not (found := _LIST_NUMBER.match(text)):
            return 0
        fits, label = True, found[1].strip("(.)")
        if number := found[2] or found[3]:
            if _is_day(text, found.end(1) - 1):
                return 0
            outer, dot, last = number.rpartition(".")
            is_next = int(last) == self._list_numbers.get(outer, 0) + 1 or number == "1"
            if not (is_next or (follows_clause and found[2])):
                return 0
            fits = is_next or f"{outer}{dot}{int(last) - 1}" in self._list_labels
            self._list_numbers[outer] = int(last)
        elif len(label) == 1 and label != found[1]:
            before = {"v": "iv", "x": "ix"}.get(label.lower(), ""), chr(ord(label.lower()) - 1)
            fits = label in "aAiI" or not self._list_labels.isdisjoint(before)
        self._list_labels.add(label.lower())
        return found.end() if fits else 0


def _positions(pattern: re.Pattern[str], text: str) -> set[int]:
    return {at for found in pattern.finditer(text) for at in range(*found.span())}


def _plain(word: str) -> str:
    if word.isascii():
        return word
    # Not NFKC for all, which would turn 10² into 102.
    plain = unicodedata.normalize("NFKC", word) if word.isalpha() else word
    return plain.translate(_SAME_MARKS)


def _is_day(text: str, stop: int) -> bool:
    """Whether the full stop at this offset is that of a date such as "15. März"."""
    found = _AFTER_A_DAY.match(text, stop)
    return bool(found and fold(found[1]) in MONTHS and found[1] != "May")


def _sentence_ends(text: str, start: int) -> Iterator[int]:
    for found in _SENTENCE_END.finditer(text, start):
        before, after = (
            text[max(found.start() - 5, 0) : found.start()],
            text[found.end() : found.end() + 3],
        )
        if _is_day(text, found.start()):
            continue
        if not (after.lstrip()[:1].islower() or (found[0] == "." and _ABBREVIATION.search(before))):
            yield found.end()


def _stands_apart(line: Line, above: Line, is_ended: bool, width: int) -> bool:
    """Whether a line begins something new, rather than continuing the line above."""
    if line.is_row or above.is_row or not above.text.strip() or _BULLET.match(line.text):
        return True
    if PART_NAME in (line.role, above.role):
        return True
    if (line.role == "heading") != (above.role == "heading") or above.passage.unit == "paragraph":
        return True
    if line.passage.where != above.passage.where:
        is_next_page = line.passage.where.rpartition(", ")[2].startswith("page ")
        return is_ended or not is_next_page
    return not line.text.lstrip()[:1].islower() and (is_ended or len(above.text) < 0.6 * width)
