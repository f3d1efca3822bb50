"""Finds the words of a PDF page, and where each stands.

Most are taken as PDFium gives them, from their first and last character. Those whose measurements
are in doubt, and pages in scripts that PDFium gets wrong, are put together from their glyphs.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from operator import itemgetter
from statistics import median_low

import pypdfium2 as pdfium

from ...common.characters import unusual_characters
from ...common.hyphens import LINE_END_HYPHEN
from ...layout.direction import RIGHT_TO_LEFT, UNSPACED, joined, turned_round
from ...layout.model import Box, Word
from ..frame import Frame
from .actual_text import drawn_text
from .characters import Characters
from .glyphs import (
    ACCENTS,
    INDIC_OR_THAI,
    SHADOW,
    Glyph,
    GlyphReader,
    is_parallel,
    stacked_characters,
)
from .plain_lines import plain_lines
from .spacing import NARROW_SPACE, WIDEST_TRACKING, words_of
from .spelling import spelled_out

_ASCENT, _DESCENT = 0.8, 0.2
_TOKEN = re.compile(f"[^\\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
_SHAPED = re.compile(f"[{RIGHT_TO_LEFT}{INDIC_OR_THAI}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACCENT = re.compile(f"[{re.escape(''.join(ACCENTS))}\u0300-\u036f]")
# By quarter turns, which of a character's edges are behind it, above it, ahead of it and below it.
_SIDES = ((0, 1, 2, 3), (3, 0, 1, 2), (2, 3, 0, 1), (1, 2, 3, 0))
_CHARACTERS_SAMPLED = 16
_SHORT_WORDS = frozenset(f"{word} a" for word in "as at by if in is of on or to".split())

_Placed = tuple[int, Word]  # with the index of its first character


def page_words(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> tuple[Frame, list[Word]]:
    """The words in drawing order, on the page turned upright."""
    characters, rotation = Characters(layer), page.get_rotation()
    rare = unusual_characters(characters.text)
    is_unspaced = len(_UNSPACED.findall(rare)) > 2
    angle = _main_angle(characters, is_unspaced)
    angle = rotation if angle is None else angle
    frame = Frame(round(angle / 90) % 4, page.get_bbox())
    if is_unspaced or _SHAPED.search(rare):
        glyphs = GlyphReader(characters, frame, angle).as_drawn(drawn_text(page))
        placed = list(_placed(glyphs, frame, angle))
    elif rotation == 90 * frame.turns:
        placed = _spaced_words(characters, frame, angle)
    else:  # PDFium shuffles the lines of a page that is not shown upright
        page.set_rotation(90 * frame.turns)
        with closing(page.get_textpage()) as upright:
            page.set_rotation(rotation)
            placed = _spaced_words(Characters(upright), frame, angle)
    words = spelled_out([word for _, word in placed])
    return frame, _levelled(_on_page(words, page, frame))


def _main_angle(characters: Characters, may_be_stacked: bool) -> float | None:
    """The direction in which most of the text runs, if there is any."""
    text = characters.text
    sample = range(0, len(text), 1 if may_be_stacked else len(text) // _CHARACTERS_SAMPLED + 1)
    indexes = [index for index in sample if not text[index].isspace()]
    styles = characters.styles(indexes, characters.owners(indexes))
    if may_be_stacked:
        sizes = [style.size for style in styles]
        stacked = stacked_characters(text, indexes, characters.origins(indexes), sizes)
        if len(stacked) > len(indexes) / 2:
            return 270
    angles = [(style.angle + 45) % 360 - 45 for style in styles]
    square = [angle for angle in angles if is_parallel(angle, 90 * round(angle / 90))]
    for turns, _ in Counter(round(angle / 90) for angle in square).most_common(1):
        return median_low(angle for angle in square if round(angle / 90) == turns) % 360
    return None


def _spaced_words(characters: Characters, frame: Frame, angle: float) -> list[_Placed]:
    """The words of a page in a script that has spaces, and a glyph for each letter."""
    text, reader = characters.text, GlyphReader(characters, frame, angle)
    lines = [] if angle else list(plain_lines(characters))
    spans: list[tuple[int, int]] = []
    numbers, done = [], 0
    for start, end, _, _ in lines:
        spans += [token.span() for token in _TOKEN.finditer(text, done, start)]
        numbers.append(len(spans))
        spans.append((start, done := end))
    spans += [token.span() for token in _TOKEN.finditer(text, done)]
    words, doubted = _measured(characters, frame, spans)
    for number, (_, _, lefts, rights) in zip(numbers, lines, strict=True):
        word, last = words[number], [spans[number][1] - 1]
        is_bold = word.is_bold and characters.styles(last, characters.owners(last))[0].is_bold
        words[number] = Word(*word[:6], is_bold, word.is_sideways, lefts, rights)
    if angle % 90 or _has_copies(words):
        return list(_placed(reader.at(range(len(text))), frame, angle))
    doubted |= _too_close(words, spans, characters)
    for index in _loose_accents(characters, frame):
        number = bisect_right(spans, index, key=itemgetter(0)) - 1
        doubted.update((number - 1, number, number + 1))
    placed = [(spans[n][0], word) for n, word in enumerate(words) if n not in doubted]
    if indexes := [i for n in sorted(doubted) if 0 <= n < len(spans) for i in range(*spans[n])]:
        placed += _placed(reader.at(indexes), frame, angle)
    return sorted(placed, key=itemgetter(0))


def _measured(
    characters: Characters, frame: Frame, spans: list[tuple[int, int]]
) -> tuple[list[Word], set[int]]:
    """A word for each span, and the numbers of those that are not simply a row of letters."""
    text, upright = characters.text, 90 * frame.turns
    axes = frame.axes(upright)
    sign, across = axes.cos + axes.sin, axes.right
    behind, over, ahead, under = _SIDES[frame.turns]
    starts = [start for start, _ in spans]
    firsts, lasts = characters.boxes(starts), characters.boxes([end - 1 for _, end in spans])
    # Words of one font whose boxes are level have one style and one baseline.
    fonts = characters.fonts(starts)
    levels = list(zip(fonts, map(itemgetter(over, under), firsts), strict=True))
    sample = dict(zip(levels, starts, strict=True))
    indexes = list(sample.values())
    styles = characters.styles(indexes, characters.owners(indexes))
    settings = {}
    for level, style, origin in zip(sample, styles, characters.origins(indexes), strict=True):
        size, baseline = style.size, axes.point(*origin)[1]
        top, bottom = baseline - _ASCENT * size, baseline + _DESCENT * size
        settings[level] = top, bottom, size, style.is_bold, style.angle != upright
    words: list[Word] = []
    doubted = set()
    for (start, end), first, last, level in zip(spans, firsts, lasts, levels, strict=True):
        letters, count = text[start:end], end - start
        top, bottom, size, is_bold, is_sideways = settings[level]
        left, right = first[behind] * sign + across, last[ahead] * sign + across
        ems = (right - left) / size
        if letters[-1] in ".,;:" and letters[-2:-1].isdigit():  # it may be a raised one
            [last] = characters.boxes([end - 2])
        if (
            is_sideways
            or (ems > 0.58 * count + 0.4 and (ems > 0.7 * count + 0.4 or not letters.isalpha()))
            or (ems < 0.27 * count - 0.1 and "...." not in letters)
            or abs(first[over] - last[over]) + abs(first[under] - last[under]) > 0.15 * size
        ):
            doubted.add(len(words))
        words.append(Word(letters, left, top, right, bottom, size, is_bold, is_sideways))
    return words, doubted


def _loose_accents(characters: Characters, frame: Frame) -> Iterator[int]:
    """The indexes of the accents that may belong to a letter.

    A backtick, caret or tilde that has a place of its own in the line is only itself.
    """
    text = characters.text
    for found in _ACCENT.finditer(text):
        index = found.start()
        before = index - 1 - (text[index - 1 : index] == " ")
        after = index + 1 + (text[index + 1 : index + 2] == " ")
        is_inside_line = before >= 0 and text[before].strip() and text[after : after + 1].strip()
        if found[0].isascii() and is_inside_line and not frame.turns:
            previous, (left, _, right, _), following = characters.boxes([before, index, after])
            if previous[2] < (3 * left + right) / 4 and following[0] > (left + 3 * right) / 4:
                continue
        yield index


def _has_copies(words: list[Word]) -> bool:
    """Whether a word is printed twice in one place, for a shadow or for bold type."""
    last: dict[str, Word] = {}
    for word in words:
        other = last.get(word.text)
        if (
            other
            and abs(other.top - word.top) < SHADOW * word.size
            and abs(other.left - word.left) < min(SHADOW * word.size, (word.right - word.left) / 2)
        ):
            return True
        last[word.text] = word
    return False


def _too_close(words: list[Word], spans: list[tuple[int, int]], characters: Characters) -> set[int]:
    """The numbers of the words that may be parts of one."""
    close: set[int] = set()
    by_place = sorted([(word.bottom // 1, word.left, n) for n, word in enumerate(words)])
    out_of_turn = [
        (a, b) for (y0, _, a), (y1, _, b) in pairwise(by_place) if b != a + 1 and y0 == y1
    ]
    for a, b in out_of_turn:
        if words[b].left - words[a].right < 0.1 * words[a].size:
            close.update((a, b))
    for number, (before, after) in enumerate(pairwise(words)):
        gap = (after.left - before.right) / before.size
        if gap > 2 * WIDEST_TRACKING or abs(after.bottom - before.bottom) > 0.7 * before.size:
            continue
        if gap < (NARROW_SPACE / 2 if before.text[-1] == "f" else NARROW_SPACE):  # an f overhangs
            if gap < -0.3 or not characters.is_drawn_space(spans[number][1]):
                close.update((number, number + 1))
        elif len(pair := f"{before.text} {after.text}") < 5 and pair not in _SHORT_WORDS:
            close.update((number, number + 1))
    return close


def _placed(glyphs: list[Glyph], frame: Frame, angle: float) -> Iterator[_Placed]:
    for run in _sideways_joined(words_of(glyphs), angle):
        first, size = run[0], run[0].size
        top, bottom = first.baseline - _ASCENT * size, first.baseline + _DESCENT * size
        box = Box(first.left, top, max(first.left, run[-1].right), bottom)
        if first.angle != angle:
            own, upright = frame.axes(first.angle), frame.axes(angle)
            corners = (upright.point(*own.back(x, y)) for x in box[::2] for y in box[1::2])
            xs, ys = zip(*corners, strict=True)
            box = Box(min(xs), min(ys), max(xs), max(ys))
        texts = [turned_round(word.text) for word in run]
        text = joined(texts) if len(texts) > 1 else texts[0]
        yield first.index, Word(text, *box, size, first.is_bold, first.angle != angle)


def _sideways_joined(words: list[Glyph], angle: float) -> list[list[Glyph]]:
    """Each word alone, but for those that run in another direction: they stay in their lines."""
    runs: list[list[Glyph]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        if (
            last
            and angle != word.angle == last.angle
            and abs(word.baseline - last.baseline) < word.size / 2
            and -word.size < word.left - last.right < word.size
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _on_page(words: list[Word], page: pdfium.PdfPage, frame: Frame) -> list[Word]:
    """Drop what is cropped away or lies beside the page. Text that only overflows it stays."""
    _, _, width, height = frame.bounds
    is_cropped = frame.box(*page.get_mediabox()).bottom > height + 1
    lowest = height if is_cropped else float("inf")
    kept: list[Word] = []
    for word in words:
        if (word.right > 0 and word.left < width and word.bottom > 0 and word.top < lowest) or (
            kept and kept[-1].top == word.top and 0 < word.left - kept[-1].right < word.size
        ):
            kept.append(word)
    return kept


def _levelled(words: list[Word]) -> list[Word]:
    """Straighten the OCR layer of a crooked scan whose words are each set level."""
    slopes = [
        (b.bottom - _DESCENT * b.size - a.bottom + _DESCENT * a.size) / (b.left - a.left)
        for a, b in pairwise(words[:200])
        if 0 < b.left - a.right < 2 * a.size and a.left < b.left and abs(b.top - a.top) < a.size / 2
    ]
    slope = median_low(slopes) if len(slopes) > 10 else 0
    if abs(slope) < 0.002:
        return words
    middle = median_low(word.top for word in words)
    return [
        word._replace(
            left=word.left + slope * (word.top - middle),
            top=word.top - slope * word.left,
            right=word.right + slope * (word.top - middle),
            bottom=word.bottom - slope * word.left,
        )
        for word in words
    ]
