"""Chooses what a request shows of a person's pages: whole pages, single lines, and names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...notes.page_store import LESSONS_PAGE, PROFILE_PAGE
from ..claims import claim_in
from ..turns.turn import Turn
from .relevance import Line, PageRanker, words_on

# The room for whole pages grows with the batch, since each turn may be about another subject.
_PAGES_CHARS, _CHARS_PER_TURN = 32_000, 600
_ASKED_CHARS = 16_000  # more room, for pages that the model asks for
_UNCHECKED_CHARS = 8000  # of changed pages, which go before the relevant ones
_LINES_CHARS, _MAX_LINE_CHARS = 8000, 300
_SIZE_EXPONENT = 0.7  # a long page takes the room of several, and must score higher


def room_for_pages(turns: int) -> int:
    return _PAGES_CHARS + _CHARS_PER_TURN * turns


class Selection(NamedTuple):
    """The pages of a request, by name."""

    whole: list[str]
    lines: dict[str, list[str]]  # the relevant lines of other pages
    others: list[str]  # all that are not shown whole, the most relevant first


class PageSelector:
    """Chooses among the pages, given by name, for one batch of turns."""

    def __init__(
        self, pages: Mapping[str, str], unchecked: Sequence[str], turns: Sequence[Turn]
    ) -> None:
        self._pages, self._unchecked = pages, unchecked
        self._room = room_for_pages(len(turns))
        self._scores = PageRanker(pages).rank(turns)

    def select(self, asked: Sequence[str]) -> Selection:
        """The selection, in which the pages that were `asked` for come first."""

        def worth(line: Line) -> float:
            return float(self._scores[line] / len(self._pages[line.page]) ** _SIZE_EXPONENT)

        ranked = [line.page for line in sorted(self._scores, key=worth, reverse=True)]
        order = [
            *asked,
            *(page for page in self._pages if page.lower() in (PROFILE_PAGE, LESSONS_PAGE)),
            # However long it is, a page that is a turn's best match goes before lesser ones.
            *(line.page for line, score in self._scores.items() if score >= 1),
            *self._fitting(self._unchecked, _UNCHECKED_CHARS),
            *ranked,
            *self._unchecked,
            *self._pages,
        ]
        extra = min(sum(len(self._pages[page]) for page in set(asked)), _ASKED_CHARS)
        whole = self._fitting(order, self._room + extra)
        others = [page for page in dict.fromkeys(order) if page not in whole]
        return Selection(whole, self._best_lines(set(others)), others)

    def _fitting(self, pages: Iterable[str], room: int) -> list[str]:
        fitting = []
        for page in dict.fromkeys(pages):
            if len(self._pages[page]) <= room:
                room -= len(self._pages[page])
                fitting.append(page)
        return fitting

    def _best_lines(self, pages: set[str]) -> dict[str, list[str]]:
        """Claims from tools are left out, since without a citation they pass for the person's."""
        lines: dict[str, list[str]] = {}
        room = _LINES_CHARS
        for line in self._scores:
            claim, text = claim_in(line.text), words_on(line.text)
            is_from_a_tool = claim and claim.cites_a_tool
            if line.page in pages and len(text) <= _MAX_LINE_CHARS and not is_from_a_tool:
                if (room := room - len(line.page) - len(text)) < 0:
                    break
                lines.setdefault(line.page, []).append(text)
        return lines
